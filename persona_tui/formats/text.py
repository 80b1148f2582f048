"""A file's text: decoding and encoding it, finding its lines, and replacing spans of it."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from persona_tui.model.errors import MAX_FILE_BYTES, check_file_size, error_at

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")


@dataclass(frozen=True)
class Encoding:
    """How text is laid down in a file."""

    codec: str = "utf-8"
    bom: bytes = b""
    newline: str = "\n"
    companions: tuple[tuple[str, "Encoding"], ...] = ()
    """The forms of a persona's other files, by name, where they are not plain UTF-8."""

    def of(self, companion: str) -> "Encoding":
        return dict(self.companions).get(companion, Encoding())

    def with_companion(self, name: str, encoding: "Encoding") -> "Encoding":
        forms = {**dict(self.companions), name: encoding}
        return replace(self, companions=tuple((n, forms[n]) for n in sorted(forms) if forms[n] != Encoding()))

    @property
    def name(self) -> str:
        return "Windows-1252" if self.codec == "cp1252" else self.codec[:6].upper()

    def can_hold(self, text: str) -> bool:
        try:
            text.encode(self.codec)
        except UnicodeEncodeError:
            return False
        return True

    def encode(self, text: str) -> bytes:
        try:
            text.encode(self.codec)
        except UnicodeEncodeError as error:
            problem = f"this {self.name} file cannot hold {text[error.start]!r}"
            raise error_at(text, error.start, problem, "convert it with `check --fix`") from error
        return self.bom + text.replace("\n", self.newline).encode(self.codec)


def decode(data: bytes, limit: int = MAX_FILE_BYTES) -> tuple[str, Encoding]:
    """The text with uniform line ends turned into LF. Mixed ones stay, so `encode` gives `data` back."""
    check_file_size(len(data), limit)
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), None) or (b"", _guess(data))
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(encoding)
        problem = f"byte 0x{body[error.start]:02x} is not {Encoding(encoding).name} text"
        raise error_at(before, len(before), problem, "save the file as UTF-8") from error
    newline = _newline(text)
    return text.replace(newline, "\n"), Encoding(encoding, mark, newline)


def _guess(data: bytes) -> str:
    if re.match(rb"(?:[^\0]\0){2}", data):
        return "utf-16-le"
    if re.match(rb"(?:\0[^\0]){2}", data):
        return "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Damaged UTF-8 read as Windows-1252 would be garbled without a word.
        return "utf-8" if _UTF8_SEQUENCE.search(data) else "cp1252"
    return "utf-8"


def _newline(text: str) -> str:
    feeds = text.count("\n")
    if feeds:
        return "\r\n" if text.count("\r\n") == feeds else "\n"
    return "\r" if "\r" in text else "\n"


class Patch(NamedTuple):
    start: int
    end: int
    text: str


def patched(text: str, patches: Iterable[Patch]) -> str:
    """Apply patches in order of position, skipping any that overlaps an earlier one."""
    pieces, done = [], 0
    for patch in sorted(patches, key=lambda patch: (patch.start, patch.end)):
        if patch.start >= done:
            pieces += [text[done : patch.start], patch.text]
            done = patch.end
    return "".join(pieces) + text[done:]


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


class LineNumbers:
    """For asking of many offsets in one text, which is scanned once."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self._text))]

    def at(self, offset: int) -> int:
        """Counted from 1."""
        return bisect_right(self._starts, offset)
