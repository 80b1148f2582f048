"""The files that carry a card, a PNG or a CHARX: taking it out, and putting it back.

A picture can hold two cards. Runtimes that know V3 read the `ccv3` chunk, the main card, and the others
read the `chara` chunk, the fallback. The history stores only the main card, so a change reaches the
fallback only where that overwrites nothing which the main card lacked.
"""

import base64
import binascii
import io
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import IO, NamedTuple

from persona_tui.formats.card.parsing import SPEC_KEYS, SPECS, V3_KEYS, ParsedCard, Version, fields_of
from persona_tui.formats.json_fields import has_content
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES, MAX_JSON_BYTES, check_file_size
from persona_tui.syntax.decoding import decode
from persona_tui.syntax.encoder import encode_text
from persona_tui.syntax.json_tree import Keys

_MAX_PARTS = 100_000
"""Of a picture's chunks or an archive's files. Each takes far more memory than its few bytes."""

# PNG. Its pixels are never decoded

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_DAMAGE_HINT = "download or export it again"
_HEAD = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
_MAX_BASE64_BYTES = MAX_JSON_BYTES * 3 // 2  # A third more, and room for line breaks.
_TEXT, _COMPRESSED = b"tEXt", b"zTXt"
_KEYWORD = re.compile(rb"(?i:chara|ccv3)\0")
_ANY_CARD_CHUNK = re.compile(rb"Xt" + _KEYWORD.pattern)


class _CardChunk(NamedTuple):
    start: int
    end: int
    keyword: bytes
    encoded: bytes
    is_intact: bool
    kind: bytes

    def card(self) -> bytes:
        name = f"the picture's `{self.keyword.decode()}` chunk"
        if not self.is_intact:
            raise PersonaError(f"{name} fails its checksum", _DAMAGE_HINT)
        # Hosts accept line breaks, the URL alphabet and missing padding.
        try:
            digits = self._text().translate(None, b" \t\r\n\0").rstrip(b"=")
            return base64.b64decode(digits + b"=" * (-len(digits) % 4), b"-_", validate=True)
        except (binascii.Error, zlib.error) as error:
            raise PersonaError(f"{name} is not base64", _DAMAGE_HINT) from error

    def _text(self) -> bytes:
        if self.kind == _TEXT:
            return self.encoded
        # The first byte names the compression. The limit stops a small chunk from filling the memory.
        text = zlib.decompressobj().decompress(self.encoded[1:], _MAX_BASE64_BYTES + 1)
        if len(text) > _MAX_BASE64_BYTES:
            raise _unpacked_size_error()
        return text


def _unpacked_size_error() -> LimitError:
    problem = f"unpacked, the card is over the limit of {MAX_JSON_BYTES // MAX_FILE_BYTES} MB"
    return LimitError(problem, "shorten it, or export it again")


def mentions_card(content: bytes) -> bool:
    """Return whether there is a card, even in a damaged picture or in a chunk that hosts do not read."""
    return bool(_ANY_CARD_CHUNK.search(content))


def unwrap_png(content: bytes) -> bytes:
    check_file_size(len(content), MAX_IMAGE_BYTES)
    chunks, _ = _scan(content)
    if chunks:
        return chunks[0].card()
    if mentions_card(content):
        raise PersonaError("the card is in a kind of chunk that hosts do not read", "export it again as JSON")
    raise PersonaError("this picture holds no character card", "get the original: many sites strip the card")


def wrap_png(data: bytes, content: bytes | None) -> bytes:
    content = content or plain_picture()
    chunks, end = _scan(content)
    if chunks:
        # Last first, so that the earlier offsets stay valid.
        for old, card in sorted(_updates(data, chunks).items(), reverse=True):
            content = content[: old.start] + _text_chunk(old.keyword, card, old.kind) + content[old.end :]
    else:
        content = content[:end] + _new_chunks(data) + content[end:]
    check_file_size(len(content), MAX_IMAGE_BYTES)
    return content


def packed(kind: bytes, body: bytes) -> bytes:
    return _HEAD.pack(len(body), kind) + body + zlib.crc32(kind + body).to_bytes(_CHECKSUM_BYTES)


def plain_picture() -> bytes:
    """Return a grey picture in a card's usual shape."""
    width, height = 400, 600
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x80" * width) * height)
    return PNG_SIGNATURE + packed(b"IHDR", header) + packed(b"IDAT", pixels) + packed(b"IEND", b"")


def _scan(content: bytes) -> tuple[list[_CardChunk], int]:
    """Return the chunks that hold a card, the main one first, and the offset of the IEND chunk."""
    if not content.startswith(PNG_SIGNATURE):
        raise PersonaError("this is not a PNG picture", "export the card as PNG or JSON")
    chunks: list[_CardChunk] = []
    start = len(PNG_SIGNATURE)
    chunk_count = 0
    while start + _HEAD.size <= len(content):
        chunk_count += 1
        if chunk_count > _MAX_PARTS:
            raise LimitError(f"the picture is over the limit of {_MAX_PARTS:,} chunks", _DAMAGE_HINT)
        length, kind = _HEAD.unpack_from(content, start)
        end = start + _HEAD.size + length + _CHECKSUM_BYTES
        if end > len(content):
            break
        if kind == b"IEND":
            return sorted(chunks, key=lambda chunk: chunk.keyword.lower() != b"ccv3"), start
        if kind in (_TEXT, _COMPRESSED) and _KEYWORD.match(
            body := content[start + _HEAD.size : end - _CHECKSUM_BYTES]
        ):
            keyword, _, encoded = body.partition(b"\0")
            chunks.append(
                _CardChunk(start, end, keyword, encoded, packed(kind, body) == content[start:end], kind)
            )
        start = end
    raise PersonaError(f"the picture is cut short or damaged at byte {start:,}", _DAMAGE_HINT)


def _text_chunk(keyword: bytes, data: bytes, kind: bytes = _TEXT) -> bytes:
    text = base64.b64encode(data)
    return packed(kind, keyword + b"\0" + (text if kind == _TEXT else b"\0" + zlib.compress(text)))


def _new_chunks(data: bytes) -> bytes:
    """Return a card's chunks. As in SillyTavern, a V3 card also gets a fallback that is labelled V2."""
    with suppress(PersonaError):
        if (card := _read(data)).version is Version.V3:
            fallback = _bytes(_labelled(card, SPECS[Version.V2]))
            return _text_chunk(b"chara", fallback) + _text_chunk(b"ccv3", data)
    return _text_chunk(b"chara", data)


def _updates(data: bytes, chunks: list[_CardChunk]) -> dict[_CardChunk, bytes]:
    """Return the new card for each chunk that must change."""
    main, *others = chunks
    before = main.card()
    if before == data:
        return {}
    updates = {main: data}
    # No runtime reads past the first chunk with a keyword.
    if chunk := next((other for other in others if other.keyword.lower() == b"chara"), None):
        with suppress(PersonaError):  # If any of the cards is broken, the fallback stays as it is.
            fallback = chunk.card()
            updated = _bytes(_updated_fallback(_read(before), _read(data), _read(fallback)))
            if updated != fallback:
                updates[chunk] = updated
    return updates


def _updated_fallback(old: ParsedCard, new: ParsedCard, fallback: ParsedCard) -> ParsedCard:
    """Return the fallback with the main card's change from `old` to `new` made in it too."""
    changes = {
        name: new.values[name]
        for name in new.paths
        if name in fallback.paths and new.values[name] != old.values[name]
        if not _has_own_value(fallback, old, name)
    }
    if all(card.version in SPECS for card in (old, new, fallback)):
        label = {key: fallback.root.entries[key].node for key in SPEC_KEYS if key in fallback.root.entries}
        if _labelled(old, label).text == fallback.text:
            return _labelled(new, label)
        fallback = fallback.spliced(list(_shared_changes(old, new, fallback)))
    return fallback.write(changes)


def _has_own_value(fallback: ParsedCard, main: ParsedCard, name: str) -> bool:
    """Return whether a field of the fallback, or a mirror of it, holds what the main card does not."""
    in_main = [copy.node.value for copy in main.copies.get(name, [])]
    return any(has_content(node) and node.value not in in_main for _, _, node in fallback.copies[name])


def _shared_changes(old: ParsedCard, new: ParsedCard, fallback: ParsedCard) -> Iterator[tuple[Keys, object]]:
    """Yield the changes to the entries, such as the lorebook, that were the same in both cards."""
    for parent in ((), ("data",)):
        objects = (card.objects[parent] for card in (old, new) if parent in card.objects)
        for key in dict.fromkeys(key for node in objects for key in node.entries):
            keys = (*parent, key)
            if not parent and key in (*SPEC_KEYS, "data"):
                continue
            is_v3_only = key in V3_KEYS and fallback.version < Version.V3 and not fallback.root.find(keys)
            if not is_v3_only and _value_at(fallback, keys) == _value_at(old, keys) != _value_at(new, keys):
                member = new.root.find(keys)
                yield keys, member.node if member else None


def _value_at(card: ParsedCard, keys: Keys) -> object:
    """Return the value there, or Ellipsis if there is no such key. None is JSON's null."""
    member = card.root.find(keys)
    return member.node.value if member else ...


def _labelled(card: ParsedCard, label: Mapping[str, object]) -> ParsedCard:
    return card.spliced([((key,), value) for key, value in label.items()])


def _read(data: bytes) -> ParsedCard:
    return ParsedCard(*decode(data, MAX_JSON_BYTES), fields_of(Version.V3))


def _bytes(card: ParsedCard) -> bytes:
    return encode_text(card.text, card.encoding)


# CHARX: a ZIP with `card.json` at its root, beside the card's assets

_CARD = "card.json"
_DIRECTORY_ENTRY = b"PK\x01\x02"
_MAX_UNPACKED = 8 * MAX_IMAGE_BYTES


@contextmanager
def _opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    if content.count(_DIRECTORY_ENTRY) > _MAX_PARTS:
        raise LimitError(f"the archive is over the limit of {_MAX_PARTS:,} files", "remove some assets")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OSError) as error:
        raise PersonaError(
            f"this is not a whole ZIP with a {_CARD} at its root", "export it again"
        ) from error


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = f"{entry.filename} is compressed in a way that cannot be held to the limit of its size"
        raise LimitError(problem, "zip it again with the usual method, Deflate")
    return archive.open(entry)


def unwrap_charx(content: bytes) -> bytes:
    check_file_size(len(content), MAX_IMAGE_BYTES)
    with _opened(content) as archive:
        entry = copy(archive.getinfo(_CARD))
        # The stated size may be false, so what counts is how much comes out.
        entry.file_size = _MAX_UNPACKED
        with _open_entry(archive, entry) as card:
            data = card.read(MAX_JSON_BYTES + 1)
    if len(data) > MAX_JSON_BYTES:
        raise _unpacked_size_error()
    return data


def wrap_charx(data: bytes, content: bytes | None) -> bytes:
    if content and unwrap_charx(content) == data:
        return content
    output = io.BytesIO()
    if not content:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new:
            new.writestr(_CARD, data)
        return output.getvalue()
    with _opened(content) as old:
        check_file_size(sum(entry.file_size for entry in old.infolist()), _MAX_UNPACKED)
        # Some hosts put a JPEG before the ZIP, so that the file also shows as a picture.
        output.write(content[: min(entry.header_offset for entry in old.infolist())])
        with zipfile.ZipFile(output, "a") as new:
            new.comment = old.comment
            for entry in old.infolist():
                source = io.BytesIO(data) if entry.filename == _CARD else _open_entry(old, entry)
                with source, new.open(copy(entry), "w") as target:
                    shutil.copyfileobj(source, target)
                check_file_size(output.tell(), MAX_IMAGE_BYTES)
    return output.getvalue()
