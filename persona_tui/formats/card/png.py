"""A card inside a PNG, where it is base64 in a text chunk. The pixels are never decoded."""

import base64
import binascii
import struct
import zlib
from contextlib import suppress
from typing import NamedTuple

from persona_tui.formats.card.fallback import new_fallback, updated_fallback
from persona_tui.formats.card.limits import MAX_PARTS, unpacked_size_error
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_IMAGE_BYTES, MAX_JSON_BYTES, check_file_size
from persona_tui.model.patterns import lazy_pattern

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_CHUNK_HEADER = struct.Struct(">I4s")  # The body's length, then the chunk's type.
_CHECKSUM_BYTES = 4
_TEXT_CHUNK = b"tEXt"
_COMPRESSED_TEXT_CHUNK = b"zTXt"
_END_CHUNK = b"IEND"

_V3_KEYWORD = b"ccv3"
_V2_KEYWORD = b"chara"
_CARD_KEYWORD = lazy_pattern(rb"(?i:chara|ccv3)\0")
_ANY_CARD_CHUNK = lazy_pattern(rb"Xt" + _CARD_KEYWORD.pattern)  # Also iTXt, which hosts do not read.

_MAX_BASE64_BYTES = MAX_JSON_BYTES * 3 // 2  # Base64 adds a third; the rest is room for line breaks.
_DAMAGE_HINT = "download or export it again"


class _CardChunk(NamedTuple):
    start: int
    end: int
    chunk_type: bytes
    keyword: bytes
    payload: bytes
    has_valid_checksum: bool

    def card(self) -> bytes:
        name = f"the picture's `{self.keyword.decode()}` chunk"
        if not self.has_valid_checksum:
            raise PersonaError(f"{name} fails its checksum", _DAMAGE_HINT)
        # Hosts accept line breaks, the URL alphabet and missing padding.
        try:
            digits = self._base64().translate(bytes.maketrans(b"-_", b"+/"), b" \t\r\n\0").rstrip(b"=")
            padding = b"=" * (-len(digits) % 4)
            return base64.b64decode(digits + padding, validate=True)
        except (binascii.Error, zlib.error) as error:
            raise PersonaError(f"{name} is not base64", _DAMAGE_HINT) from error

    def _base64(self) -> bytes:
        if self.chunk_type == _TEXT_CHUNK:
            return self.payload
        # The first byte names the compression. The limit stops a small chunk from filling the memory.
        text = zlib.decompressobj().decompress(self.payload[1:], _MAX_BASE64_BYTES + 1)
        if len(text) > _MAX_BASE64_BYTES:
            raise unpacked_size_error()
        return text


class _Scan(NamedTuple):
    card_chunks: list[_CardChunk]
    """The main card comes first."""
    end_chunk_start: int


def mentions_card(content: bytes) -> bool:
    """Return whether there is a card, even in a damaged picture or in a chunk that hosts do not read."""
    return bool(_ANY_CARD_CHUNK.search(content))


def unwrap_png(content: bytes) -> bytes:
    """Return a picture's main card."""
    check_file_size(len(content), MAX_IMAGE_BYTES)
    chunks = _scan(content).card_chunks
    if chunks:
        return chunks[0].card()
    if mentions_card(content):
        raise PersonaError("the card is in a kind of chunk that hosts do not read", "export it again as JSON")
    raise PersonaError("this picture holds no character card", "get the original: many sites strip the card")


def wrap_png(card: bytes, content: bytes | None) -> bytes:
    """Return the picture with this card in it. If there is no picture, use a plain one."""
    content = content or plain_picture()
    chunks, end = _scan(content)
    if chunks:
        # Last first, so that the earlier offsets stay valid.
        for old, new_card in sorted(_changed_chunks(card, chunks).items(), reverse=True):
            new = _card_chunk(old.keyword, new_card, old.chunk_type)
            content = content[: old.start] + new + content[old.end :]
    else:
        content = content[:end] + _new_chunks(card) + content[end:]
    check_file_size(len(content), MAX_IMAGE_BYTES)
    return content


def packed(chunk_type: bytes, body: bytes) -> bytes:
    """Return a whole chunk: its header, body and checksum."""
    checksum = zlib.crc32(chunk_type + body).to_bytes(_CHECKSUM_BYTES)
    return _CHUNK_HEADER.pack(len(body), chunk_type) + body + checksum


def plain_picture() -> bytes:
    """Return a grey picture in a card's usual shape."""
    width = 400
    height = 600
    bit_depth = 8
    # The zeros mean greyscale, the standard compression and filters, and no interlacing.
    header = struct.pack(">IIBBBBB", width, height, bit_depth, 0, 0, 0, 0)
    row = b"\0" + b"\x80" * width  # The first byte says that the row is not filtered.
    pixels = zlib.compress(row * height)
    return PNG_SIGNATURE + packed(b"IHDR", header) + packed(b"IDAT", pixels) + packed(_END_CHUNK, b"")


def _scan(content: bytes) -> _Scan:
    if not content.startswith(PNG_SIGNATURE):
        raise PersonaError("this is not a PNG picture", "export the card as PNG or JSON")
    chunks: list[_CardChunk] = []
    start = len(PNG_SIGNATURE)
    chunk_count = 0
    while start + _CHUNK_HEADER.size <= len(content):
        chunk_count += 1
        if chunk_count > MAX_PARTS:
            raise LimitError(f"the picture is over the limit of {MAX_PARTS:,} chunks", _DAMAGE_HINT)
        length, chunk_type = _CHUNK_HEADER.unpack_from(content, start)
        body_start = start + _CHUNK_HEADER.size
        body_end = body_start + length
        end = body_end + _CHECKSUM_BYTES
        if end > len(content):
            break
        if chunk_type == _END_CHUNK:
            chunks.sort(key=lambda chunk: chunk.keyword.lower() != _V3_KEYWORD)
            return _Scan(chunks, start)
        is_text = chunk_type in (_TEXT_CHUNK, _COMPRESSED_TEXT_CHUNK)
        if is_text and _CARD_KEYWORD.match(content, body_start, body_end):
            body = content[body_start:body_end]
            keyword, _, payload = body.partition(b"\0")
            has_valid_checksum = packed(chunk_type, body) == content[start:end]
            chunks.append(_CardChunk(start, end, chunk_type, keyword, payload, has_valid_checksum))
        start = end
    raise PersonaError(f"the picture is cut short or damaged at byte {start:,}", _DAMAGE_HINT)


def _card_chunk(keyword: bytes, card: bytes, chunk_type: bytes = _TEXT_CHUNK) -> bytes:
    payload = base64.b64encode(card)
    if chunk_type == _COMPRESSED_TEXT_CHUNK:
        payload = b"\0" + zlib.compress(payload)
    return packed(chunk_type, keyword + b"\0" + payload)


def _new_chunks(card: bytes) -> bytes:
    """Return the chunks for a picture that has no card yet."""
    fallback = new_fallback(card)
    if fallback is None:
        return _card_chunk(_V2_KEYWORD, card)
    return _card_chunk(_V2_KEYWORD, fallback) + _card_chunk(_V3_KEYWORD, card)


def _changed_chunks(card: bytes, chunks: list[_CardChunk]) -> dict[_CardChunk, bytes]:
    """Return the new card for each chunk that must change."""
    main, *others = chunks
    old_card = main.card()
    if old_card == card:
        return {}
    changed = {main: card}
    fallback_chunks = [chunk for chunk in others if chunk.keyword.lower() == _V2_KEYWORD]
    if fallback_chunks:
        chunk = fallback_chunks[0]  # No runtime reads past the first chunk with a keyword.
        with suppress(PersonaError):  # If any of the cards is broken, the fallback stays as it is.
            fallback = chunk.card()
            updated = updated_fallback(fallback, old_card, card)
            if updated != fallback:
                changed[chunk] = updated
    return changed
