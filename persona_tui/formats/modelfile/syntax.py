"""A Modelfile as instructions, by the rules of Ollama's own parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.errors import error_at
from persona_tui.model.wording import quoted

FROM, SYSTEM, COMMENT = "FROM", "SYSTEM", "#"
TRIPLE = '"""'
BLANKS = " \t"

_WORDS = f"{FROM} {SYSTEM} TEMPLATE PARAMETER MESSAGE ADAPTER LICENSE DRAFT RENDERER PARSER REQUIRES".split()
_SUBJECTS = {
    "PARAMETER": (re.compile(r"[ \t]+([A-Za-z0-9_]+)(?=[ \t])"), "a name"),
    "MESSAGE": (re.compile(r"[ \t]+(system|user|assistant)(?=[ \t])"), "system, user or assistant"),
}
_CONTENT = re.compile(r"[^ \t\r\n][^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_WORD = re.compile("[A-Za-z]*")
# Emoji newer than this Python's tables are still printable to Ollama.
_DOUBTFUL = re.compile("[^\t\n\r -~\U0001f000-\U0001faff]")


class Instruction(NamedTuple):
    word: str
    """In capitals, or COMMENT."""
    start: int
    end: int
    value: str
    """As written, without its quotes. It still has the characters that Ollama drops."""
    value_start: int
    """Where the value begins, with its quotes. It ends where the instruction does."""
    quote: str = ""
    subject: str = ""
    """A parameter's name, or a message's role."""


def dropped_from(text: str) -> list[str]:
    """The characters that Go deems unprintable."""
    return [character for character in _DOUBTFUL.findall(text) if not character.isprintable()]


def as_kept(text: str) -> str:
    return _DOUBTFUL.sub(lambda found: found[0] if found[0].isprintable() else "", text)


def instructions(text: str) -> Iterator[Instruction]:
    """Those before a fault come before its error, and so does one whose quote is never closed."""
    at = 0
    while line := _CONTENT.search(text, at):
        if line[0].startswith(COMMENT):
            yield Instruction(COMMENT, *line.span(), line[0].rstrip(BLANKS), line.start())
            at = line.end()
            continue
        word, subject, at = _head(text, line.start())
        first = text[at : line.end()]
        start, opening = line.end() - len(first.lstrip(BLANKS)), as_kept(first).strip(BLANKS)
        quote = next(filter(opening.startswith, (TRIPLE, '"')), "")
        is_closed = len(opening) >= 2 * len(quote) and opening.endswith(quote)
        closing = line.end() if is_closed else _closing(text, line.end(), quote)
        written = text[start:closing].rstrip(BLANKS)
        at = start + len(written)
        yield Instruction(word, line.start(), at, _inside(written, quote), start, quote, subject)
        if closing is None:
            mend = f"end its last line with {quote}, and put nothing after that, not even a comment"
            raise error_at(text, start, f"the quote after {word} is never closed", mend)


def _head(text: str, start: int) -> tuple[str, str, int]:
    """An instruction's word and subject, and where they end."""
    word = _matched(_WORD, text, start).upper()
    at, subject = start + len(word), ""
    if word not in _WORDS:
        problem = f"{quoted(_matched(_REST_OF_LINE, text, start))} is not an instruction that Ollama knows"
        mend = f"start the line with one, such as SYSTEM, or put {TRIPLE} around a text of several lines"
        raise error_at(text, start, problem, mend)
    if word in _SUBJECTS:
        pattern, wanted = _SUBJECTS[word]
        if not (found := pattern.match(text, at)):
            raise error_at(text, at, f"{word} is incomplete", f"follow it with {wanted}, and then a value")
        at, subject = found.end(), found[1]
    if not text.startswith(tuple(BLANKS), at):
        raise error_at(text, at, f"{word} has no value", "start the value on the same line, after a space")
    return word, subject, at


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    return found[0] if (found := pattern.match(text, at)) else ""


def _closing(text: str, at: int, quote: str) -> int | None:
    """The end of the first line that ends with the quote."""
    lines = _CONTENT.finditer(text, at)
    return next((line.end() for line in lines if as_kept(line[0]).rstrip(BLANKS).endswith(quote)), None)


def _inside(written: str, quote: str) -> str:
    """By counting quote marks, as characters that Ollama drops may stand among them."""
    return written.split('"', len(quote))[-1].rsplit('"', len(quote))[0]
