"""An Ollama Modelfile."""

import re

from persona_tui.formats.base import Clue, Format
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.modelfile.fields import FIELDS
from persona_tui.formats.modelfile.reading import ModelfileReading
from persona_tui.formats.modelfile.syntax import COMMENT, FROM, SYSTEM, as_kept, instructions
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, PROSE, Values
from persona_tui.model.prompt import Part, Prompt

__all__ = ["MODELFILE", "recognise", "variant"]

# A name or a path, and so not the rest of "From now on" or of a Python import.
_MODEL = re.compile(r"\S+(?:\s+#.*)?|(?:[./~]|[A-Za-z]:\\).*")


class ModelfileFormat(Format):
    name = "modelfile"
    title = "an Ollama Modelfile"
    language = "docker"
    fields = FIELDS
    file_name = "Modelfile"
    notes = {"Core": "A change takes effect once `ollama create` is run again."}
    caveat = "Ollama sets this text in the model's template. With no SYSTEM, the base model's own is used."

    def read(self, text: str, form: TextForm) -> ModelfileReading:
        return ModelfileReading(text, form)

    def default_text(self) -> str:
        return ""

    def prompt(self, values: Values) -> Prompt:
        system = as_kept(str(values[PROSE] or ""))
        return Prompt((Part(SYSTEM, system, PROSE),) if system else ())

    def required(self, values: Values) -> Values:
        if not str(values.get(MODEL) or "").strip():
            raise PersonaError(
                "a Modelfile needs a model for its FROM line",
                "name one with `convert --model`, or set capabilities.model",
            )
        return {}


MODELFILE = ModelfileFormat()


def recognise(clue: Clue) -> Format | None:
    name = clue.path.name.lower()
    if name.endswith("modelfile") and (clue.text or not clue.content) and not clue.text.startswith("#!"):
        return MODELFILE
    # Any other name is only a hint, as modelfile.py and modelfile.md have it too.
    is_hinted = "modelfile" in name and "dockerfile" not in name
    has_model = has_more = False
    try:
        for one in instructions(clue.text):
            has_model |= one.word == FROM and _MODEL.fullmatch(one.value) is not None
            has_more |= one.word not in (FROM, COMMENT)
            if has_model and (has_more or is_hinted):
                return MODELFILE
    except PersonaError:
        return None
    return MODELFILE if is_hinted and has_more else None


def variant(clue: Clue) -> Format:
    return MODELFILE
