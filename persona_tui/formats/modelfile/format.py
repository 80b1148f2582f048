"""An Ollama Modelfile."""

import re

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.modelfile.fields import FIELDS
from persona_tui.formats.modelfile.parsing import ParsedModelfile
from persona_tui.formats.modelfile.request import request_of
from persona_tui.formats.modelfile.syntax import COMMENT, FROM, PATH_PATTERN, parse
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, Values
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.request import Chat, Request

# A model's name, perhaps with a comment, or a path. Not the rest of "From now on" or of a Python import.
_LIKELY_MODEL = lazy_pattern(rf"\S+(?:\s+#.*)?|{PATH_PATTERN}")


class _ModelfileLayout(FileLayout):
    def default_slug(self, file_name: str, folder_name: str) -> str:
        # A dot that remains, as in Modelfile-llama3.1, is part of the name and starts no suffix.
        rest = re.sub(r"(?i)\.?modelfile\.?|\.txt$", "", file_name)
        return super().default_slug(rest.replace(".", "-"), folder_name)


class ModelfileFormat(Format):
    name = "modelfile"
    runtime = "ollama"
    title = "an Ollama Modelfile"
    label = "Modelfile"
    key_facts = "persona_tui.formats.modelfile.key_facts:MODELFILE"
    layout: FileLayout = _ModelfileLayout("Modelfile", patterns=("*modelfile*",), is_name_conclusive=True)
    export = ExportOption("{}.Modelfile", "for Ollama", model_help="Its FROM line, such as llama3.2.")
    fields = FIELDS
    language = "docker"
    notes = dict.fromkeys(
        ("Core", "Examples", "Parameters"), "A change takes effect once `ollama create` is run again."
    )
    caveat = "Ollama sets this in the model's template."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        name = probe.path.name.lower()
        is_text = probe.text or not probe.content
        if name.endswith("modelfile") and is_text and not probe.text.startswith("#!"):
            return True
        # Any other name is only a hint, as modelfile.py and modelfile.md have it too.
        is_hinted = "modelfile" in name and "dockerfile" not in name
        has_model = False
        has_other_instruction = False
        try:
            for instruction in parse(probe.text):
                if instruction.keyword == FROM and _LIKELY_MODEL.fullmatch(instruction.value):
                    has_model = True
                elif instruction.keyword not in (FROM, COMMENT):
                    has_other_instruction = True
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
        return request_of(state.values, parsed.template, chat)

    def required(self, values: Values) -> Values:
        if not str(values.get(MODEL) or "").strip():
            raise PersonaError(
                "a Modelfile needs a model for its FROM line",
                "name one with `convert --model`, or set capabilities.model",
            )
        return {}
