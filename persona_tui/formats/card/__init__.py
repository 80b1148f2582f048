"""Character Cards: V1, V2, V3 and the older dialect, as JSON or within a PNG."""

import re
from contextlib import suppress
from typing import Self

from persona_tui.formats.base import FileProbe, Format
from persona_tui.formats.card import parsing, png
from persona_tui.formats.card.parsing import LORE_AFTER, LORE_BEFORE, SPECS, ParsedCard, Version
from persona_tui.formats.syntax.json_splice import splice
from persona_tui.formats.syntax.json_tree import object_in, object_text, parse
from persona_tui.formats.text import Encoding
from persona_tui.model.errors import MAX_IMAGE_BYTES, MAX_JSON_BYTES, PersonaError
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.persona import nested
from persona_tui.model.prompt import Part, Prompt

_USER = "User"
_HOST_PROMPT = "Write the next reply of {{char}} in a chat with {{user}}."
"""Shown in place of the host's own system prompt."""
_LONGEST_NAME = 100
"""Limits the prompt's size when many placeholders repeat a long name."""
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


class CardFormat(Format):
    name = "card"
    title = "a character card"
    label = "Character card"
    summary = "JSON, or end the name in .png"
    file_name = "card.json"
    patterns = ("*.json",)
    language = "json"
    notes = {
        "Prompts": "These replace the host's own. {{original}} stands for what they replace.",
        "About": "For people who use the card. None of it is in the prompt.",
    }
    caveat = (
        "SillyTavern's default order. "
        "The host adds its own wording, the user's persona, keyed lore and the chat."
    )
    text_limit = file_limit = MAX_JSON_BYTES
    export_path = "{}.json"

    def __init__(self, version: Version = Version.V2) -> None:
        self.version = version
        self.fields = parsing.fields_of(version)
        self.title = f"a Character Card {version.name}" if version else "a character card of the older kind"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        text = object_text(probe)
        if not parsing.may_be_card(text):
            return False
        if (card := object_in(text)) is not None:
            return parsing.version_of(card) is not None
        # Under another name it may be valid as something else: a template, a script or JSON Lines.
        return probe.suffix == ".json" and parsing.version_of_broken(text) is not None

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return probe.suffix != ".png" and not _is_png(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        text = object_text(probe)
        card = object_in(text)
        version = parsing.version_of_broken(text) if card is None else parsing.likeliest_version(card)
        return cls() if version is None else cls(version)

    def read(self, text: str, encoding: Encoding) -> ParsedCard:
        return ParsedCard(text, encoding, self.fields)

    def default_text(self) -> str:
        paths = parsing.paths_of(self.version)
        required = [(paths[f.name][0], () if f.is_list else "") for f in self.fields if not f.is_optional]
        card = SPECS.get(self.version, {}) | nested(required)
        blank = self.read(splice(parse("{}\n"), card, Encoding()), Encoding())
        return blank.spliced(blank.missing()).text

    def prompt(self, values: Values) -> Prompt:
        texts = {name: str(values.get(name) or "").replace("\r\n", "\n").strip() for _, name, _ in _SECTIONS}
        texts["system_prompt"] = _ORIGINAL.sub(_HOST_PROMPT, texts["system_prompt"])
        sections = [(title, name, prefix + texts[name]) for title, name, prefix in _SECTIONS if texts[name]]
        if not texts["system_prompt"] and values["name"]:
            sections.insert(0, ("Host's prompt", "name", _HOST_PROMPT))
        expanded = ((title, name, self.expand(text, values).strip()) for title, name, text in sections)
        return Prompt(
            tuple(Part(title, text, name, opens_section=True) for title, name, text in expanded if text)
        )

    def expand(self, text: str, values: Values) -> str:
        """Fill in the placeholders. {{original}} is removed, as only the host knows its text."""
        text = _START.sub("[Example chat]", _ORIGINAL.sub("", text))
        name = str(values.get("nickname") or values["name"])[:_LONGEST_NAME]
        is_v3 = "nickname" in values
        character = r"\{\{char\}\}|<bot>" + ("|<char>" if is_v3 else "")
        placeholder = re.compile(rf"({character})|\{{\{{user\}}\}}|<user>", re.IGNORECASE)
        return placeholder.sub(lambda found: name if found[1] else _USER, text)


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
    return (probe.content or b"").startswith(png.SIGNATURE)
