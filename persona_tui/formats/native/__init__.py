"""The native format: Missy's `persona.yaml`."""

from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.fields import DEFAULTS, FIELDS
from persona_tui.formats.native.reading import FILE_NAME, NativeReading
from persona_tui.formats.yaml_text.splice import splice
from persona_tui.formats.yaml_text.tree import parse
from persona_tui.model.assigning import persona_of
from persona_tui.model.config import PersonaConfig
from persona_tui.model.fields import Values

__all__ = ["FILE_NAME", "NATIVE"]


class NativeFormat:
    name = "missy"
    language = "yaml"
    fields = FIELDS

    def read(self, text: str, form: TextForm) -> NativeReading:
        return NativeReading(text, form, parse(text))

    def persona(self, values: Values) -> PersonaConfig:
        return persona_of(FIELDS, values)

    def default_text(self) -> str:
        return splice("", None, {"version": 1, **DEFAULTS})[0]


NATIVE = NativeFormat()
