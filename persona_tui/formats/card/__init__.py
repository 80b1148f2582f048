"""Character Cards: V1, V2, V3 and the older dialect, as JSON or within a PNG."""

from contextlib import suppress
from functools import cache

from persona_tui.formats.base import Clue, Format
from persona_tui.formats.card import picture
from persona_tui.formats.card.fields import NOTES, fields_of, places_of
from persona_tui.formats.card.png import SIGNATURE
from persona_tui.formats.card.prompt import CAVEAT, card_prompt, filled
from persona_tui.formats.card.reading import CardReading
from persona_tui.formats.card.versions import (
    SPECS,
    Version,
    likeliest_version,
    may_be_card,
    version_of,
    version_of_broken,
)
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.json_text.sniffing import object_in, object_text
from persona_tui.formats.json_text.splice import splice
from persona_tui.formats.json_text.tree import parse
from persona_tui.model.assigning import nested
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.limits import MAX_IMAGE_BYTES, MAX_JSON_BYTES
from persona_tui.model.prompt import Prompt

__all__ = ["recognise", "variant"]


class CardFormat(Format):
    name = "card"
    language = "json"
    file_name = "card.json"
    notes = NOTES
    caveat = CAVEAT
    text_limit = file_limit = MAX_JSON_BYTES

    def __init__(self, version: Version) -> None:
        self.version = version
        self.fields = fields_of(version)
        self.title = f"a Character Card {version.name}" if version else "a character card of the older kind"

    def read(self, text: str, form: TextForm) -> CardReading:
        return CardReading(text, form, self.fields)

    def default_text(self) -> str:
        places = places_of(self.version)
        required = (field for field in self.fields if not field.is_optional)
        card = SPECS.get(self.version, {}) | nested(
            (places[f.name][0], () if f.is_list else "") for f in required
        )
        blank = self.read(splice(parse("{}\n"), card, TextForm()), TextForm())
        return blank.spliced(blank.missing()).text

    def prompt(self, values: Values) -> Prompt:
        return card_prompt(values)

    def spelt_out(self, text: str, values: Values) -> str:
        return filled(text, values)


class PictureFormat(CardFormat):
    file_name = "card.png"
    file_limit = MAX_IMAGE_BYTES

    def __init__(self, version: Version) -> None:
        super().__init__(version)
        self.title += " in a PNG"

    def unwrap(self, content: bytes) -> bytes:
        return picture.unwrap(content)

    def wrap(self, data: bytes, content: bytes | None) -> bytes:
        return picture.wrap(data, content)


def recognise(clue: Clue) -> Format | None:
    if clue.content and clue.content.startswith(SIGNATURE):
        return variant(clue) if picture.mentions_card(clue.content) else None
    if not may_be_card(text := object_text(clue)):
        return None
    if (card := object_in(text)) is not None:
        version = version_of(card)
    else:
        # Under another name it may be sound: a template, a script, or a card on each line.
        version = version_of_broken(text) if clue.suffix == ".json" else None
    return None if version is None else _format(version, is_picture=False)


def variant(clue: Clue) -> Format:
    content = clue.content or b""
    is_picture = content.startswith(SIGNATURE) or clue.suffix == ".png"
    if is_picture:
        clue = Clue(clue.path, None)
        with suppress(PersonaError):
            clue = Clue(clue.path, picture.unwrap(content))
    text = object_text(clue)
    version = likeliest_version(card) if (card := object_in(text)) is not None else version_of_broken(text)
    return _format(Version.V2 if version is None else version, is_picture=is_picture)


@cache
def _format(version: Version, *, is_picture: bool) -> Format:
    return PictureFormat(version) if is_picture else CardFormat(version)
