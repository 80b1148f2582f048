"""The card within a picture: taking it out, and putting it back."""

import base64
import binascii
import re
from contextlib import suppress

from persona_tui.formats.card.png import DAMAGE_MEND, Chunk, chunks, packed, plain_picture
from persona_tui.formats.card.twin import carried, older_twin
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_IMAGE_BYTES, check_file_size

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
        raise PersonaError(f"the picture's `{keyword.decode()}` chunk fails its checksum", DAMAGE_MEND)
    # Hosts put up with line breaks, the URL alphabet and missing padding.
    digits = encoded.translate(None, b" \t\r\n\0").rstrip(b"=")
    try:
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), b"-_", validate=True)
    except binascii.Error as error:
        raise PersonaError(f"the picture's `{keyword.decode()}` chunk is not base64", DAMAGE_MEND) from error
