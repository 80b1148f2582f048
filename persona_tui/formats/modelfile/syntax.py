"""Splitting a Modelfile into instructions, by the rules of Ollama 0.24's own parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.modelfile.characters import printable
from persona_tui.model.errors import error_at
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.model.text import quoted

FROM = "FROM"
SYSTEM = "SYSTEM"
TEMPLATE = "TEMPLATE"
PARAMETER = "PARAMETER"
MESSAGE = "MESSAGE"
LICENSE = "LICENSE"
REQUIRES = "REQUIRES"
COMMENT = "#"

TRIPLE_QUOTE = '"""'
BLANKS = " \t"
PATH_PATTERN = r"(?:[./~]|[A-Za-z]:\\).*"
"""A value that starts like a path, on Unix or on Windows."""
MODEL_NAME = lazy_pattern(rf"\S+|{PATH_PATTERN}|.*\.(?:gguf|bin|safetensors)")
"""A model's name, or the path of its weights, which may have spaces."""

_KEYWORDS = (
    FROM,
    SYSTEM,
    TEMPLATE,
    PARAMETER,
    MESSAGE,
    "ADAPTER",
    LICENSE,
    "DRAFT",
    "RENDERER",
    "PARSER",
    REQUIRES,
)
_SUBJECTS = {
    PARAMETER: (lazy_pattern(r"[ \t]+([A-Za-z0-9_]+)(?=[ \t])"), "a name"),
    MESSAGE: (lazy_pattern(r"[ \t]+(system|user|assistant)(?=[ \t])"), "system, user or assistant"),
}
"""For each keyword that takes a subject, its pattern and its description for an error."""
_LINE_CONTENT = lazy_pattern(r"[^ \t\r\n][^\r\n]*")
_LETTERS = lazy_pattern("[A-Za-z]+")


class ModelfileInstruction(NamedTuple):
    keyword: str
    """In capitals, or COMMENT."""
    start: int
    end: int
    value: str
    """As written, without its quotes. It still has the characters that Ollama drops."""
    value_start: int
    """The offset of the value's opening quote, or of the bare value."""
    quote: str = ""
    subject: str = ""
    """A parameter's name, or a message's role."""


def parse(text: str) -> Iterator[ModelfileInstruction]:
    """Yield the instructions up to the first error, including one with an unclosed quote, then raise it."""
    offset = 0
    while line := _LINE_CONTENT.search(text, offset):
        if line[0].startswith(COMMENT):
            yield ModelfileInstruction(
                COMMENT, line.start(), line.end(), line[0].rstrip(BLANKS), line.start()
            )
            offset = line.end()
            continue
        keyword = _keyword_of(line)
        subject, offset = _subject_after(keyword, text, line.start() + len(keyword))
        if not text.startswith(tuple(BLANKS), offset):
            hint = "start the value on the same line, after a space"
            raise error_at(text, offset, f"{keyword} has no value", hint)

        rest_of_line = text[offset : line.end()]
        value_start = line.end() - len(rest_of_line.lstrip(BLANKS))
        first_line = printable(rest_of_line).strip(BLANKS)
        quote = _opening_quote(first_line)
        closes_on_first_line = len(first_line) >= 2 * len(quote) and first_line.endswith(quote)
        value_end = line.end() if closes_on_first_line else _closing_line_end(text, line.end(), quote)
        written = text[value_start:value_end].rstrip(BLANKS)
        offset = value_start + len(written)
        yield ModelfileInstruction(
            keyword, line.start(), offset, _unquoted(written, quote), value_start, quote, subject
        )
        if value_end is None:
            hint = f"end its last line with {quote}, and put nothing after that, not even a comment"
            raise error_at(text, value_start, f"the quote after {keyword} is never closed", hint)


def _keyword_of(line: re.Match[str]) -> str:
    letters = _LETTERS.match(line[0])
    word = letters[0].upper() if letters else ""
    if word in _KEYWORDS:
        return word
    problem = f"{quoted(line[0])} is not an instruction that Ollama knows"
    hint = f"start the line with one, such as SYSTEM, or put {TRIPLE_QUOTE} around a text of several lines"
    if meant := nearest(word, _KEYWORDS, VERY_LIKELY):
        hint = did_you_mean(meant)
    raise error_at(line.string, line.start(), problem, hint)


def _subject_after(keyword: str, text: str, offset: int) -> tuple[str, int]:
    """Return the subject, which is empty if the keyword takes none, and the offset after it."""
    if keyword not in _SUBJECTS:
        return "", offset
    pattern, wanted = _SUBJECTS[keyword]
    match = pattern.match(text, offset)
    if match is None:
        hint = f"follow it with {wanted}, and then a value"
        raise error_at(text, offset, f"{keyword} is incomplete or misspelt", hint)
    return match[1], match.end()


def _opening_quote(value: str) -> str:
    for quote in (TRIPLE_QUOTE, '"'):
        if value.startswith(quote):
            return quote
    return ""


def _closing_line_end(text: str, offset: int, quote: str) -> int | None:
    """Return the end of the first line that ends with the quote."""
    for line in _LINE_CONTENT.finditer(text, offset):
        if printable(line[0]).rstrip(BLANKS).endswith(quote):
            return line.end()
    return None


def _unquoted(written: str, quote: str) -> str:
    """Remove the quotes, by counting them, as unprintable characters may be among them."""
    after_opening = written.split('"', len(quote))[-1]
    return after_opening.rsplit('"', len(quote))[0]
