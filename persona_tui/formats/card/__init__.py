"""Character Cards: V1, V2, V3 and the older dialect, as JSON or within a PNG."""

import re
from contextlib import suppress
from typing import Self

from persona_tui.formats.base import FileProbe, Format
from persona_tui.formats.card import png
from persona_tui.formats.card.png import SIGNATURE
from persona_tui.formats.card.reading import (
    LORE_AFTER,
    LORE_BEFORE,
    NOTES,
    SPECS,
    ParsedCard,
    Version,
    fields_of,
    likeliest_version,
    may_be_card,
    places_of,
    version_of,
    version_of_broken,
)
from persona_tui.formats.syntax.json_splice import splice
from persona_tui.formats.syntax.json_tree import object_in, object_text, parse
from persona_tui.formats.text import Encoding
from persona_tui.model.errors import MAX_IMAGE_BYTES, MAX_JSON_BYTES, PersonaError
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.persona import nested
from persona_tui.model.prompt import Part, Prompt

CAVEAT = (
    "SillyTavern's default order. The host adds its own wording, the user's persona, keyed lore and the chat."
)

_USER = "User"
_HOST_PROMPT = "Write the next reply of {{char}} in a chat with {{user}}."
"""It stands in for the host's own system prompt."""
_LONGEST_NAME = 100
"""So that a name repeated by placeholders cannot make the prompt outgrow memory."""
_ORIGINAL = re.compile(r"\{\{original\}\}", re.IGNORECASE)
_START = re.compile("<START>", re.IGNORECASE)
_SECTIONS = (
    ("System prompt", "system_prompt", ""),
    ("Lore", LORE_BEFORE, ""),
    ("Description", PROSE, ""),
    ("Personality", "personality", "{{char}}'s personality: "),
    ("Scenario", "scenario", "Scenario: "),
    ("Lore", LORE_AFTER, ""),
    ("Examples", "mes_example", ""),
    ("Greeting", "first_mes", "{{char}}: "),
    ("After the chat", "post_history_instructions", ""),
)


def card_prompt(values: Values) -> Prompt:
    texts = {name: str(values.get(name) or "").replace("\r\n", "\n").strip() for _, name, _ in _SECTIONS}
    own = texts["system_prompt"]
    texts["system_prompt"] = _ORIGINAL.sub(_HOST_PROMPT, own)
    sections = [(title, name, lead + texts[name]) for title, name, lead in _SECTIONS if texts[name]]
    if not own and values["name"]:
        sections.insert(0, ("Host's prompt", "name", _HOST_PROMPT))
    parts = (
        Part(title, filled(text, values).strip(), name, opens_section=True) for title, name, text in sections
    )
    return Prompt(tuple(part for part in parts if part.text))


def filled(text: str, values: Values) -> str:
    """With no placeholder left. What {{original}} stands for is the host's to give."""
    text = _START.sub("[Example chat]", _ORIGINAL.sub("", text))
    name = str(values.get("nickname") or values["name"])[:_LONGEST_NAME]
    # Only V3, which is what has a nickname, knows <char>.
    character = r"\{\{char\}\}|<bot>" + ("|<char>" if "nickname" in values else "")
    placeholder = re.compile(rf"({character})|\{{\{{user\}}\}}|<user>", re.IGNORECASE)
    return placeholder.sub(lambda found: name if found[1] else _USER, text)


class CardFormat(Format):
    name = "card"
    title = "a character card"
    label = "Character card"
    summary = "JSON, or end the name in .png"
    file_name = "card.json"
    patterns = ("*.json",)
    language = "json"
    notes = NOTES
    caveat = CAVEAT
    text_limit = file_limit = MAX_JSON_BYTES
    export_path = "{}.json"

    def __init__(self, version: Version = Version.V2) -> None:
        self.version = version
        self.fields = fields_of(version)
        self.title = f"a Character Card {version.name}" if version else "a character card of the older kind"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        text = object_text(probe)
        if not may_be_card(text):
            return False
        if (card := object_in(text)) is not None:
            return version_of(card) is not None
        # Under another name it may be valid as something else: a template, a script, or a card a line.
        return probe.suffix == ".json" and version_of_broken(text) is not None

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return probe.suffix != ".png" and not _is_png(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        text = object_text(probe)
        card = object_in(text)
        version = version_of_broken(text) if card is None else likeliest_version(card)
        return cls() if version is None else cls(version)

    def read(self, text: str, encoding: Encoding) -> ParsedCard:
        return ParsedCard(text, encoding, self.fields)

    def default_text(self) -> str:
        places = places_of(self.version)
        required = (field for field in self.fields if not field.is_optional)
        card = SPECS.get(self.version, {}) | nested(
            (places[f.name][0], () if f.is_list else "") for f in required
        )
        blank = self.read(splice(parse("{}\n"), card, Encoding()), Encoding())
        return blank.spliced(blank.missing()).text

    def prompt(self, values: Values) -> Prompt:
        return card_prompt(values)

    def expand(self, text: str, values: Values) -> str:
        return filled(text, values)


class PictureFormat(CardFormat):
    title = "a card in a PNG"
    file_name = "card.png"
    patterns = ("*.png",)
    container = "picture"
    file_limit = MAX_IMAGE_BYTES
    export_path = ""

    def __init__(self, version: Version = Version.V2) -> None:
        super().__init__(version)
        self.title += " in a PNG"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return _is_png(probe) and png.mentions_card(probe.content or b"")

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return True

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        with suppress(PersonaError):
            probe = FileProbe(probe.path, png.unwrap(probe.content or b""))
        return super().for_file(probe)

    def unwrap(self, content: bytes) -> bytes:
        return png.unwrap(content)

    def wrap(self, data: bytes, content: bytes | None) -> bytes:
        return png.wrap(data, content)


def _is_png(probe: FileProbe) -> bool:
    return (probe.content or b"").startswith(SIGNATURE)
