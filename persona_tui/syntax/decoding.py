"""Turning a file's bytes into text."""

import codecs
import json
import warnings
from collections import Counter
from os import PathLike

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size
from persona_tui.model.patches import line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import quoted

_NOT_ASCII = lazy_pattern(r"[^\x00-\x7f]+")
_BAD_BYTE = lazy_pattern(r"[\udc80-\udcff]")  # As `surrogateescape` decodes it.
_LONG_CHARACTER = lazy_pattern(r"[^\x00-\u07ff\udc80-\udcff]")  # Three or four bytes in UTF-8.
_SAMPLE_LEAD = 15  # How many characters a sample shows before the first guessed one.
_LONGEST_BOM = 4


class GuessedEncodingWarning(UserWarning):
    """A file is not Unicode, so the way in which it was read may be wrong."""


def decode(data: bytes, limit: int = MAX_FILE_BYTES, legacy_codec: str | None = None) -> tuple[str, Encoding]:
    """Return a file's text, and the encoding that turns it back into the same bytes.

    Uniform line ends become LF; mixed ones stay. Text that is not Unicode is read as `legacy_codec`,
    or else as a guess.
    """
    check_file_size(len(data), limit)
    codec = _detect_codec(data)
    if Encoding(codec).is_guessed:
        _refuse_damaged_unicode(data, is_codec_given=legacy_codec is not None)
        codec = codecs.lookup(legacy_codec or codec).name
    bom = _byte_order_mark(data, codec)
    body = data[len(bom) :]
    text = _strictly_decoded(body, codec)
    if text.encode(codec, "replace") != body:
        problem = f"read as {Encoding(codec).name}, it could not be saved unchanged"
        raise PersonaError(problem, "save the file as UTF-8")
    newline = _newline(text)
    return text.replace(newline, "\n"), Encoding(codec, bom, newline)


def decode_file(data: bytes, path: str | PathLike[str], first_line: int = 1) -> tuple[str, Encoding]:
    """Decode, naming the file in an error, and warning if its encoding is a guess."""
    try:
        text, encoding = decode(data)
    except PersonaError as error:
        error.path = path
        if error.line:
            error.line += first_line - 1
        raise
    if encoding.is_guessed:
        line, message = describe_guess(text, encoding)
        place = f"{path}:{line + first_line - 1}"
        warnings.warn(f"{place}: {message}; save it as UTF-8", GuessedEncodingWarning, stacklevel=2)
    return text, encoding


def describe_guess(text: str, encoding: Encoding) -> tuple[int, str]:
    """Return the first line that depends on a guessed encoding, and a message that shows how it was read."""
    first_guessed = _NOT_ASCII.search(text)
    offset = first_guessed.start() if first_guessed else 0
    sample_start = max(line_start(text, offset), offset - _SAMPLE_LEAD)
    sample = text[sample_start : line_end(text, offset)]
    message = f"this is not UTF-8, and was read as {encoding.name}, a guess that gives {quoted(sample)}"
    return text.count("\n", 0, offset) + 1, message


def splits_a_letter(old: str, new: str) -> bool:
    """Return whether an edit has trimmed a "space" from a word that is not ASCII.

    Under a wrong guess at the encoding, the bytes 0x85 and 0xA0 read as spaces but are parts of letters.
    """
    old_words = Counter(_NOT_ASCII.findall(old))
    new_words = Counter(_NOT_ASCII.findall(new))
    added = new_words - old_words
    removed = old_words - new_words
    return any(word.strip() in added or word.rstrip() in added for word in removed)


def _byte_order_mark(data: bytes, codec: str) -> bytes:
    """Return the mark that the data starts with, if it has one."""
    if Encoding(codec).is_guessed:
        return b""
    mark = "\ufeff".encode(codec)
    return mark if data.startswith(mark) else b""


def _detect_codec(data: bytes) -> str:
    """Return the codec to read with. Text that is not Unicode is taken for Windows-1252."""
    if _needs_no_detection(data):
        return "utf-8"
    from bs4 import UnicodeDammit

    # The library misreads a byte order mark that has no text after it.
    sample = data if len(data) > _LONGEST_BOM else data * 2
    # Latin-1 takes the five bytes that Windows-1252 lacks. As it never fails, the library never goes on
    # to ask chardet or charset-normalizer, so the result is the same whether or not they are installed.
    detected = UnicodeDammit(sample, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"])
    return codecs.lookup(str(detected.original_encoding)).name


def _needs_no_detection(data: bytes) -> bool:
    """Return True for valid UTF-8 and for binary files. The detector takes 0.1 s to import."""
    if not json.detect_encoding(data).startswith("utf-8"):
        return False
    is_binary = b"\0" in data
    return is_binary or data.decode(errors="ignore").encode() == data


def _refuse_damaged_unicode(data: bytes, is_codec_given: bool) -> None:
    """A file that starts as Unicode, or is mostly UTF-8, must not be read on a guess."""
    announced = json.detect_encoding(data)
    if announced != "utf-8":
        _strictly_decoded(data, announced)
    good_characters, bad_bytes = _utf8_evidence(data)
    # In a tie, the user's word on the encoding decides.
    if good_characters > bad_bytes or (good_characters == bad_bytes and not is_codec_given):
        _strictly_decoded(data, "utf-8", "the rest is UTF-8, so retype or delete that character")


def _utf8_evidence(data: bytes) -> tuple[int, int]:
    """Count the characters beyond ASCII that are valid UTF-8, and the bytes that are not."""
    good_characters = 0
    bad_bytes = 0
    for run in _NOT_ASCII.findall(data.decode(errors="surrogateescape")):
        bad_in_run = len(_BAD_BYTE.findall(run))
        bad_bytes += bad_in_run
        if bad_in_run:
            # In GBK or Shift JIS, two bytes are often valid UTF-8 by chance. Three seldom are.
            good_characters += len(_LONG_CHARACTER.findall(run))
        else:
            good_characters += len(run)
    return good_characters, bad_bytes


def _strictly_decoded(data: bytes, codec: str, hint: str = "save the file as UTF-8") -> str:
    try:
        return data.decode(codec)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(codec)
        problem = f"byte 0x{error.object[error.start]:02x} is not {Encoding(codec).name} text"
        raise error_at(before, len(before), problem, hint) from error


def _newline(text: str) -> str:
    """Return the line end that a text uses throughout. A mixture counts as LF, so that nothing changes."""
    if "\r" not in text:
        return "\n"
    if "\n" not in text:
        return "\r"
    return "\r\n" if text.count("\r\n") == text.count("\n") else "\n"
