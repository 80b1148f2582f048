"""Character Cards: V1, V2, V3 and the older dialect, as JSON or within a PNG."""

from contextlib import suppress
from typing import Self

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.card import parsing
from persona_tui.formats.card.containers import (
    PNG_SIGNATURE,
    mentions_card,
    unwrap_charx,
    unwrap_png,
    wrap_charx,
    wrap_png,
)
from persona_tui.formats.card.parsing import SPECS, ParsedCard, Version
from persona_tui.formats.card.request import START, RequestBuilder, expanded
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
from persona_tui.syntax.json_tree import parse


class CardFormat(Format):
    name = "card"
    title = "a character card"
    label = "Character card"
    layout = FileLayout("card.json", patterns=("*.json",), file_limit=MAX_JSON_BYTES)
    export: ExportOption | None = ExportOption("{}.json", "JSON, or end the name in .png")
    language = "json"
    notes = {
        "Prompts": "These replace the runtime's own. {{original}} stands for what they replace.",
        "Lore": "Facts that are sent only when the chat comes to them.",
        "About": "For people who use the card. None of it is in the prompt.",
    }
    caveat = "As SillyTavern sends it by default. Lore comes in when the chat has its keys."
    text_limit = MAX_JSON_BYTES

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
        return probe.suffix not in (".png", ".charx") and not _is_png(probe)

    @classmethod
    def near_miss(cls, probe: FileProbe) -> PersonaError | None:
        if (probe.content or b"")[8:12] == b"WEBP":
            return PersonaError(
                "this is a WebP picture, and a WebP card cannot be edited", "export it as PNG or JSON"
            )
        if {"bio", "messageExamples"} <= set(object_in(object_text(probe)) or ()):
            return PersonaError(
                "this is an ElizaOS character, which cannot be edited", "copy its text into a SOUL.md"
            )
        return None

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

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedCard)
        return RequestBuilder(state.values, parsed.root.value).request(chat)

    def expand(self, text: str, values: Values) -> str:
        return START.sub("[Example chat]", expanded(text, values))


class PictureFormat(CardFormat):
    title = "a card in a PNG"
    layout = FileLayout("card.png", patterns=("*.png",), file_limit=MAX_IMAGE_BYTES)
    container = Container("picture", unwrap_png, wrap_png)
    export = None

    def __init__(self, version: Version = Version.V2) -> None:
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

    def __init__(self, version: Version = Version.V3) -> None:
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
        return super().for_file(probe) if probe.content else cls()


def _is_png(probe: FileProbe) -> bool:
    return (probe.content or b"").startswith(PNG_SIGNATURE)
