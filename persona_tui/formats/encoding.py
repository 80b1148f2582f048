"""Bytes to text and back, in the encoding and line ends that the file came with."""

import codecs
import re
from dataclasses import dataclass, replace

from persona_tui.model.errors import error_at
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size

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
class TextForm:
    """How text is laid down in a file."""

    encoding: str = "utf-8"
    mark: bytes = b""
    newline: str = "\n"
    companions: tuple[tuple[str, "TextForm"], ...] = ()
    """The forms of a persona's other files, by name, where they are not plain UTF-8."""

    def of(self, companion: str) -> "TextForm":
        return dict(self.companions).get(companion, TextForm())

    def with_companion(self, name: str, form: "TextForm") -> "TextForm":
        forms = {**dict(self.companions), name: form}
        return replace(self, companions=tuple((n, forms[n]) for n in sorted(forms) if forms[n] != TextForm()))

    @property
    def encoding_name(self) -> str:
        return "Windows-1252" if self.encoding == "cp1252" else self.encoding[:6].upper()

    def can_hold(self, text: str) -> bool:
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            return False
        return True

    def encode(self, text: str) -> bytes:
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError as error:
            problem = f"this {self.encoding_name} file cannot hold {text[error.start]!r}"
            raise error_at(text, error.start, problem, "convert it with `check --fix`") from error
        return self.mark + text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes, limit: int = MAX_FILE_BYTES) -> tuple[str, TextForm]:
    """The text with uniform line ends turned into LF. Mixed ones stay, so `encode` gives `data` back."""
    check_file_size(len(data), limit)
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), None) or (b"", _guess(data))
    body = data[len(mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        before = body[: error.start].decode(encoding)
        problem = f"byte 0x{body[error.start]:02x} is not {TextForm(encoding).encoding_name} text"
        raise error_at(before, len(before), problem, "save the file as UTF-8") from error
    newline = _newline(text)
    return text.replace(newline, "\n"), TextForm(encoding, mark, newline)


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
