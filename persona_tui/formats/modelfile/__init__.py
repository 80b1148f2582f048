"""An Ollama Modelfile."""

import re

from persona_tui.formats.base import FileProbe, Format, PersonaState
from persona_tui.formats.modelfile.parsing import FIELDS, ParsedModelfile
from persona_tui.formats.modelfile.request import request_of
from persona_tui.formats.modelfile.syntax import COMMENT, FROM, parse
from persona_tui.formats.text import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, Values
from persona_tui.model.request import Chat, Request

# A model's name or path, as opposed to the rest of "From now on" or of a Python import.
_MODEL_NAME = re.compile(r"\S+(?:\s+#.*)?|(?:[./~]|[A-Za-z]:\\).*")


class ModelfileFormat(Format):
    name, runtime = "modelfile", "ollama"
    title = "an Ollama Modelfile"
    label = "Modelfile"
    summary = "for Ollama"
    file_name = "Modelfile"
    patterns = ("*modelfile*",)
    is_name_conclusive = True
    fields = FIELDS
    language = "docker"
    notes = dict.fromkeys(
        ("Core", "Examples", "Parameters"), "A change takes effect once `ollama create` is run again."
    )
    caveat = "Ollama sets this in the model's template. With no SYSTEM, the base model's own is used."
    export_path = "{}.Modelfile"
    model_help = "Its FROM line, such as llama3.2."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        name = probe.path.name.lower()
        is_text = probe.text or not probe.content
        if name.endswith("modelfile") and is_text and not probe.text.startswith("#!"):
            return True
        # Any other name is only a hint, as modelfile.py and modelfile.md have it too.
        is_hinted = "modelfile" in name and "dockerfile" not in name
        has_model = has_other_instruction = False
        try:
            for one in parse(probe.text):
                has_model |= one.word == FROM and _MODEL_NAME.fullmatch(one.value) is not None
                has_other_instruction |= one.word not in (FROM, COMMENT)
                if has_model and (has_other_instruction or is_hinted):
                    return True
        except PersonaError:
            return False
        return is_hinted and has_other_instruction

    def read(self, text: str, encoding: Encoding) -> ParsedModelfile:
        return ParsedModelfile(text, encoding)

    def default_text(self) -> str:
        return ""

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedModelfile)
        return request_of(state.values, parsed.template.value if parsed.template else "", chat)

    def required(self, values: Values) -> Values:
        if not str(values.get(MODEL) or "").strip():
            raise PersonaError(
                "a Modelfile needs a model for its FROM line",
                "name one with `convert --model`, or set capabilities.model",
            )
        return {}

    def default_slug(self, file_name: str, folder_name: str) -> str:
        # What is left has no suffix: the dot in Modelfile-llama3.1 is a part of its name.
        rest = re.sub(r"(?i)\.?modelfile\.?|\.txt$", "", file_name)
        return super().default_slug(rest.replace(".", "-"), folder_name)
