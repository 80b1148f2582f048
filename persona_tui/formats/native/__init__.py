"""The native format: Missy's `persona.yaml`."""

from persona_tui.formats import FILE_NAME
from persona_tui.formats.base import Clue, Format
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.fields import DEFAULTS, FIELDS
from persona_tui.formats.native.reading import NativeReading
from persona_tui.formats.native.telling import may_be, surely_is
from persona_tui.formats.yaml_text.splice import splice
from persona_tui.formats.yaml_text.tree import parse

__all__ = ["NATIVE", "may_be", "recognise", "variant"]


class NativeFormat(Format):
    name = "missy"
    title = "a Missy persona"
    language = "yaml"
    fields = FIELDS
    file_name = FILE_NAME
    is_native = True

    def read(self, text: str, form: TextForm) -> NativeReading:
        return NativeReading(text, form, parse(text))

    def default_text(self) -> str:
        return splice("", None, {"version": 1, **DEFAULTS})[0]


NATIVE = NativeFormat()


def recognise(clue: Clue) -> Format | None:
    return NATIVE if surely_is(clue) else None


def variant(clue: Clue) -> Format:
    return NATIVE
