"""Character Cards: V1, V2, V3 and the older dialect, as JSON or inside a PNG or a CHARX."""

from contextlib import suppress
from typing import Self

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.card import versions
from persona_tui.formats.card.charx import unwrap_charx, wrap_charx
from persona_tui.formats.card.fields import fields_of, paths_of
from persona_tui.formats.card.macros import EXAMPLE_START, expanded
from persona_tui.formats.card.parsing import ParsedCard
from persona_tui.formats.card.png import PNG_SIGNATURE, mentions_card, unwrap_png, wrap_png
from persona_tui.formats.card.request import RequestBuilder
from persona_tui.formats.card.versions import SPECS, CardVersion
from persona_tui.formats.container import Container
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.json_probe import object_in, object_text
from persona_tui.formats.layout import FileLayout
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.limits import MAX_IMAGE_BYTES, MAX_JSON_BYTES
from persona_tui.model.persona import nested
from persona_tui.model.request import Chat, Request
from persona_tui.syntax.json_splice import splice
from persona_tui.syntax.json_tree import Keys, parse

_WEBP_TAG_OFFSET = 8
_ELIZA_KEYS = ("bio", "messageExamples")


class CardFormat(Format):
    name = "card"
    title = "a character card"
    label = "Character card"
    key_facts = "persona_tui.formats.card.key_facts:CARD"
    layout = FileLayout("card.json", patterns=("*.json",), file_limit=MAX_JSON_BYTES)
    export: ExportOption | None = ExportOption("{}.json", "JSON, or end the name in .png")
    language = "json"
    is_in_builder = True
    notes = {
        "Prompts": "These replace the runtime's own. {{original}} stands for what they replace.",
        "Lore": "Facts that are sent only when the chat comes to them.",
        "About": "For people who use the card. None of it is in the prompt.",
    }
    caveat = "As SillyTavern sends it by default. Lore comes in when the chat has its keys."
    text_limit = MAX_JSON_BYTES

    def __init__(self, version: CardVersion = CardVersion.V2) -> None:
        self.version = version
        self.fields = fields_of(version)
        if version is CardVersion.OLDER:
            self.title = "a character card of the older kind"
        else:
            self.title = f"a Character Card {version.name}"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        text = object_text(probe)
        if not versions.may_be_card(text):
            return False
        card = object_in(text)
        if card is not None:
            return versions.version_of(card) is not None
        # Broken JSON with another suffix may be valid as something else: a template, a script or JSON Lines.
        return probe.suffix == ".json" and versions.version_of_broken(text) is not None

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return probe.suffix not in (".png", ".charx") and not _is_png(probe)

    @classmethod
    def near_miss(cls, probe: FileProbe) -> PersonaError | None:
        if (probe.content or b"").startswith(b"WEBP", _WEBP_TAG_OFFSET):
            problem = "this is a WebP picture, and a WebP card cannot be edited"
            return PersonaError(problem, "export it as PNG or JSON")
        root = object_in(object_text(probe)) or {}
        if all(key in root for key in _ELIZA_KEYS):
            problem = "this is an ElizaOS character, which cannot be edited"
            return PersonaError(problem, "copy its text into a SOUL.md")
        return None

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        text = object_text(probe)
        card = object_in(text)
        if card is not None:
            return cls(versions.likeliest_version(card))
        version = versions.version_of_broken(text)
        if version is None:
            return cls()
        return cls(version)

    def read(self, text: str, encoding: Encoding) -> ParsedCard:
        return ParsedCard(text, encoding, self.fields)

    def default_text(self) -> str:
        paths = paths_of(self.version)
        empty_values: list[tuple[Keys, object]] = []
        for field in self.fields:
            if not field.is_optional:
                main_path = paths[field.name][0]
                empty_values.append((main_path, () if field.is_list else ""))
        card = SPECS.get(self.version, {}) | nested(empty_values)
        blank = self.read(splice(parse("{}\n"), card, Encoding()), Encoding())
        return blank.spliced(blank.missing_keys()).text

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedCard)
        return RequestBuilder(state.values, parsed.root.value).request(chat)

    def expand(self, text: str, values: Values) -> str:
        return EXAMPLE_START.sub("[Example chat]", expanded(text, values))


class PictureFormat(CardFormat):
    title = "a card in a PNG"
    layout = FileLayout("card.png", patterns=("*.png",), file_limit=MAX_IMAGE_BYTES)
    container = Container("picture", unwrap_png, wrap_png)
    export = None

    def __init__(self, version: CardVersion = CardVersion.V2) -> None:
        super().__init__(version)
        self.title += " in a PNG"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return _is_png(probe) and mentions_card(probe.content or b"")

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return probe.suffix != ".charx"

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        with suppress(PersonaError):
            probe = FileProbe(probe.path, unwrap_png(probe.content or b""))
        return super().for_file(probe)


class ArchiveFormat(CardFormat):
    title = "a card in a CHARX"
    layout = FileLayout("card.charx", patterns=("*.charx",), file_limit=MAX_IMAGE_BYTES)
    container = Container("archive", unwrap_charx, wrap_charx)
    export = None

    def __init__(self, version: CardVersion = CardVersion.V3) -> None:
        super().__init__(version)
        self.title += " in a CHARX"

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        return probe.suffix == ".charx"

    @classmethod
    def fits(cls, probe: FileProbe) -> bool:
        return cls.recognises(probe)

    @classmethod
    def for_file(cls, probe: FileProbe) -> Self:
        with suppress(PersonaError):
            probe = FileProbe(probe.path, unwrap_charx(probe.content or b""))
        if not probe.content:
            return cls()
        return super().for_file(probe)


def _is_png(probe: FileProbe) -> bool:
    return (probe.content or b"").startswith(PNG_SIGNATURE)
