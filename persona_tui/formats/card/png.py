"""The card inside a PNG: taking it out, and putting it back. Pixels are never decoded."""

import base64
import binascii
import re
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from persona_tui.formats.card.reading import SPEC_KEYS, SPECS, V3_KEYS, ParsedCard, Version, fields_of
from persona_tui.formats.syntax.json_tree import Keys
from persona_tui.formats.text import decode
from persona_tui.model.errors import MAX_IMAGE_BYTES, MAX_JSON_BYTES, PersonaError, check_file_size

SIGNATURE = b"\x89PNG\r\n\x1a\n"
DAMAGE_HINT = "download or export it again"
_HEAD = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4


class Chunk(NamedTuple):
    kind: bytes
    start: int
    end: int

    def body(self, content: bytes) -> bytes:
        return content[self.start + _HEAD.size : self.end - _CHECKSUM_BYTES]

    def is_intact(self, content: bytes) -> bool:
        return packed(self.kind, self.body(content)) == content[self.start : self.end]


def chunks(content: bytes) -> Iterator[Chunk]:
    """Up to and including IEND."""
    if not content.startswith(SIGNATURE):
        raise PersonaError("this is not a PNG picture", "export the card as PNG or JSON")
    at = len(SIGNATURE)
    while at + _HEAD.size <= len(content):
        length, kind = _HEAD.unpack_from(content, at)
        end = at + _HEAD.size + length + _CHECKSUM_BYTES
        if end > len(content):
            break
        yield Chunk(kind, at, end)
        if kind == b"IEND":
            return
        at = end
    raise PersonaError(f"the picture is cut short or damaged at byte {at:,}", DAMAGE_HINT)


def packed(kind: bytes, body: bytes) -> bytes:
    return _HEAD.pack(len(body), kind) + body + zlib.crc32(kind + body).to_bytes(_CHECKSUM_BYTES)


def plain_picture() -> bytes:
    """Grey, and of a card's usual shape."""
    width, height = 400, 600
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * width) * height)
    return SIGNATURE + packed(b"IHDR", header) + packed(b"IDAT", pixels) + packed(b"IEND", b"")


_TEXT = b"tEXt"
_KEYWORD = re.compile(rb"(?i:chara|ccv3)\0")
_ANY_CARD_CHUNK = re.compile(rb"Xt" + _KEYWORD.pattern)


def mentions_card(content: bytes) -> bool:
    """Also in a damaged picture, or in a kind of text chunk that hosts do not read."""
    return bool(_ANY_CARD_CHUNK.search(content))


def unwrap(content: bytes) -> bytes:
    check_file_size(len(content), MAX_IMAGE_BYTES)
    cards, _ = _survey(content)
    if cards:
        return _card_in(cards[0], content)
    if mentions_card(content):
        raise PersonaError("the card is in a kind of chunk that hosts do not read", "export it again as JSON")
    raise PersonaError("this picture holds no character card", "get the original: many sites strip the card")


def wrap(data: bytes, content: bytes | None) -> bytes:
    content = content or plain_picture()
    cards, last = _survey(content)
    if cards:
        result = _replaced(content, _updates(data, cards, content))
    else:
        twin = older_twin(data)
        added = _chunk(b"chara", twin) + _chunk(b"ccv3", data) if twin else _chunk(b"chara", data)
        result = content[: last.start] + added + content[last.start :]
    check_file_size(len(result), MAX_IMAGE_BYTES)
    return result


def _survey(content: bytes) -> tuple[list[Chunk], Chunk]:
    """The chunks with a card, the one that wins first; and IEND."""
    cards = []
    for chunk in chunks(content):
        if chunk.kind == _TEXT and _KEYWORD.match(chunk.body(content)):
            cards.append(chunk)
    return sorted(cards, key=lambda card: _keyword(card, content).lower() != b"ccv3"), chunk


def _updates(data: bytes, cards: list[Chunk], content: bytes) -> dict[Chunk, bytes]:
    winner, *others = cards
    before = b""
    with suppress(PersonaError):
        before = _card_in(winner, content)
        if before == data:
            return {}
    updates = {winner: data}
    # No host reads past the first chunk with a keyword.
    for other in [chunk for chunk in others if _keyword(chunk, content).lower() == b"chara"][:1]:
        with suppress(PersonaError):  # A card that cannot be read cannot be kept in step, so it stays.
            held = _card_in(other, content)
            if (updated := carried(before, data, held)) != held:
                updates[other] = updated
    return updates


def _replaced(content: bytes, updates: dict[Chunk, bytes]) -> bytes:
    for old in sorted(updates, key=lambda chunk: -chunk.start):
        content = content[: old.start] + _chunk(_keyword(old, content), updates[old]) + content[old.end :]
    return content


def _keyword(chunk: Chunk, content: bytes) -> bytes:
    return chunk.body(content).partition(b"\0")[0]


def _chunk(keyword: bytes, data: bytes) -> bytes:
    return packed(_TEXT, keyword + b"\0" + base64.b64encode(data))


def _card_in(chunk: Chunk, content: bytes) -> bytes:
    keyword, _, encoded = chunk.body(content).partition(b"\0")
    if not chunk.is_intact(content):
        raise PersonaError(f"the picture's `{keyword.decode()}` chunk fails its checksum", DAMAGE_HINT)
    # Hosts put up with line breaks, the URL alphabet and missing padding.
    digits = encoded.translate(None, b" \t\r\n\0").rstrip(b"=")
    try:
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), b"-_", validate=True)
    except binascii.Error as error:
        raise PersonaError(f"the picture's `{keyword.decode()}` chunk is not base64", DAMAGE_HINT) from error


def older_twin(data: bytes) -> bytes | None:
    """A V3 card under the label of V2, as SillyTavern writes it. Other cards need no twin."""
    with suppress(PersonaError):
        if (card := _read(data)).version is Version.V3:
            return _bytes(_labelled(card, SPECS[Version.V2]))
    return None


def carried(before: bytes, after: bytes, held: bytes) -> bytes:
    """The card `held`, with the change from `before` to `after` made in it too."""
    new, other = _read(after), _read(held)
    try:
        old = _read(before)
    except PersonaError:
        # What changed cannot be told, so every field is brought into line.
        return _bytes(_with_fields(other, new, other))
    if all(card.version in SPECS for card in (old, new, other)):
        label = {key: other.root.entries[key].node for key in SPEC_KEYS if key in other.root.entries}
        if _labelled(old, label).text == other.text:
            return _bytes(_labelled(new, label))
        other = other.spliced(list(_shared_changes(old, new, other)))
    return _bytes(_with_fields(old, new, other))


def _shared_changes(old: ParsedCard, new: ParsedCard, other: ParsedCard) -> Iterator[tuple[Keys, object]]:
    """The changed entries, such as the lorebook, on which the two cards agreed."""
    for parent, skipped in (((), (*SPEC_KEYS, "data")), (("data",), ())):
        was, now, own = (c.objects[parent].entries if parent in c.objects else {} for c in (old, new, other))
        for key in was | now:
            earlier, later, held = ([side[key].node.value] if key in side else [] for side in (was, now, own))
            is_foreign = not held and key in V3_KEYS and other.version < Version.V3
            if held == earlier != later and key not in skipped and not is_foreign:
                yield (*parent, key), now[key].node if later else None


def _with_fields(old: ParsedCard, new: ParsedCard, other: ParsedCard) -> ParsedCard:
    shared = (name for name in new.places if name in other.places)
    return other.write({name: new.values[name] for name in shared if new.values[name] != old.values[name]})


def _labelled(card: ParsedCard, label: Mapping[str, object]) -> ParsedCard:
    return card.spliced([((key,), value) for key, value in label.items()])


def _read(data: bytes) -> ParsedCard:
    return ParsedCard(*decode(data, MAX_JSON_BYTES), fields_of(Version.V3))


def _bytes(card: ParsedCard) -> bytes:
    return card.encoding.encode(card.text)
