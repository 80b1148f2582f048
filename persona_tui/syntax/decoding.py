"""Turning a file's bytes into text."""

import codecs
import json
import re
import warnings
from collections import Counter
from os import PathLike

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size
from persona_tui.model.patches import line_end, line_start
from persona_tui.model.text import quoted

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_BAD_BYTE = re.compile(r"[\udc80-\udcff]")  # As `surrogateescape` decodes it.
_LONG_CHARACTER = re.compile(r"[^\x00-\u07ff\udc80-\udcff]")  # Three or four bytes in UTF-8.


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
    bom = b"" if Encoding(codec).is_guessed else "\ufeff".encode(codec)
    if not data.startswith(bom):
        bom = b""
    body, name = data[len(bom) :], Encoding(codec).name
    text = _strictly_decoded(body, codec)
    if text.encode(codec, "replace") != body:
        raise PersonaError(f"read as {name}, it could not be saved unchanged", "save the file as UTF-8")
    newline = _newline(text)
    return text.replace(newline, "\n"), Encoding(codec, bom, newline)


def decode_file(data: bytes, path: str | PathLike[str], first_line: int = 1) -> tuple[str, Encoding]:
    """Decode, naming the file in an error, and warning if its encoding is a guess."""
    try:
        text, encoding = decode(data)
    except PersonaError as error:
        error.path, error.line = path, error.line and error.line + first_line - 1
        raise
    if encoding.is_guessed:
        line, message = describe_guess(text, encoding)
        place = f"{path}:{line + first_line - 1}"
        warnings.warn(f"{place}: {message}; save it as UTF-8", GuessedEncodingWarning, stacklevel=2)
    return text, encoding


def describe_guess(text: str, encoding: Encoding) -> tuple[int, str]:
    """Return the first line that depends on a guessed encoding, and a message that shows how it was read."""
    offset = next((index for index, character in enumerate(text) if not character.isascii()), 0)
    sample = text[max(line_start(text, offset), offset - 15) : line_end(text, offset)]
    message = f"this is not UTF-8, and was read as {encoding.name}, a guess that gives {quoted(sample)}"
    return text.count("\n", 0, offset) + 1, message


def splits_a_letter(old: str, new: str) -> bool:
    """Return whether an edit has trimmed a "space" from a word that is not ASCII.

    Under a wrong guess at the encoding, the bytes 0x85 and 0xA0 read as spaces but are parts of letters.
    """
    old_words, new_words = Counter(_NOT_ASCII.findall(old)), Counter(_NOT_ASCII.findall(new))
    gained = new_words - old_words
    return any(word.strip() in gained or word.rstrip() in gained for word in old_words - new_words)


def _detect_codec(data: bytes) -> str:
    """Return the codec to read with. Text that is not Unicode is taken for Windows-1252."""
    if _needs_no_detection(data):
        return "utf-8"
    from bs4 import UnicodeDammit

    sample = data if len(data) > 4 else data * 2  # The library misreads a byte order mark with no text.
    # Latin-1 takes the five bytes that Windows-1252 lacks. As it never fails, the library never goes on
    # to ask chardet or charset-normalizer, so the result is the same whether or not they are installed.
    detected = UnicodeDammit(sample, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"])
    return codecs.lookup(str(detected.original_encoding)).name


def _needs_no_detection(data: bytes) -> bool:
    """Spare valid UTF-8, and binary files such as pictures, an import that takes 0.1 s."""
    is_wide = not json.detect_encoding(data).startswith("utf-8")
    return not is_wide and (b"\0" in data or data.decode(errors="ignore").encode() == data)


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
    if "\n" not in text:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text.count("\r\n") == text.count("\n") else "\n"
