"""A Modelfile's instructions and parameters, read by the rules of Ollama 0.24's own parser."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.errors import error_at
from persona_tui.model.fields import Field, Kind
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.model.text import quoted

# The instructions

FROM, SYSTEM, TEMPLATE, PARAMETER, MESSAGE = "FROM", "SYSTEM", "TEMPLATE", "PARAMETER", "MESSAGE"
COMMENT = "#"
TRIPLE = '"""'
BLANKS = " \t"

_WORDS = (
    FROM,
    SYSTEM,
    TEMPLATE,
    PARAMETER,
    MESSAGE,
    *["ADAPTER", "LICENSE", "DRAFT", "RENDERER", "PARSER", "REQUIRES"],
)
_SUBJECTS = {
    PARAMETER: (re.compile(r"[ \t]+([A-Za-z0-9_]+)(?=[ \t])"), "a name"),
    MESSAGE: (re.compile(r"[ \t]+(system|user|assistant)(?=[ \t])"), "system, user or assistant"),
}
_CONTENT = re.compile(r"[^ \t\r\n][^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_WORD = re.compile("[A-Za-z]*")
_BEYOND_ASCII = re.compile("[^\t\n\r -~]")
# Ollama keeps what is printable in Unicode 15.0, and Python's tables may be older or newer than that.
_EMOJI_OF_15 = re.compile(
    "[\U0001f6dc\U0001fa75-\U0001fa77\U0001fa87\U0001fa88\U0001faad-\U0001faaf\U0001fabb-\U0001fabd\U0001fabf"
    "\U0001face\U0001facf\U0001fada\U0001fadb\U0001fae8\U0001faf7\U0001faf8]"
)
_LATER_EMOJI = re.compile(
    "[\U0001f6d8\U0001fa89-\U0001fa8f\U0001fabe\U0001fac6-\U0001facd\U0001fadc-\U0001fadf\U0001fae9-\U0001faef]"
)


class Instruction(NamedTuple):
    word: str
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


def unprintable_in(text: str) -> list[str]:
    """Return the characters that Ollama drops, which are those that Go considers unprintable."""
    return [character for character in _BEYOND_ASCII.findall(text) if not _is_printable(character)]


def printable(text: str) -> str:
    return _BEYOND_ASCII.sub(lambda found: found[0] if _is_printable(found[0]) else "", text)


def describe(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _is_printable(character: str) -> bool:
    if character.isprintable():
        return not _LATER_EMOJI.match(character)
    return bool(_EMOJI_OF_15.match(character))


def parse(text: str) -> Iterator[Instruction]:
    """Yield the instructions up to the first error, including one with an unclosed quote, then raise it."""
    at = 0
    while line := _CONTENT.search(text, at):
        if line[0].startswith(COMMENT):
            yield Instruction(COMMENT, *line.span(), line[0].rstrip(BLANKS), line.start())
            at = line.end()
            continue
        word, subject, at = _parse_head(text, line.start())
        first = text[at : line.end()]
        start, opening = line.end() - len(first.lstrip(BLANKS)), printable(first).strip(BLANKS)
        quote = next(filter(opening.startswith, (TRIPLE, '"')), "")
        is_closed = len(opening) >= 2 * len(quote) and opening.endswith(quote)
        closing = line.end() if is_closed else _closing_line_end(text, line.end(), quote)
        written = text[start:closing].rstrip(BLANKS)
        at = start + len(written)
        yield Instruction(word, line.start(), at, _unquoted(written, quote), start, quote, subject)
        if closing is None:
            hint = f"end its last line with {quote}, and put nothing after that, not even a comment"
            raise error_at(text, start, f"the quote after {word} is never closed", hint)


def _parse_head(text: str, start: int) -> tuple[str, str, int]:
    """Return an instruction's word and subject, and the offset after them."""
    word = _matched(_WORD, text, start).upper()
    at, subject = start + len(word), ""
    if word not in _WORDS:
        problem = f"{quoted(_matched(_REST_OF_LINE, text, start))} is not an instruction that Ollama knows"
        hint = f"start the line with one, such as SYSTEM, or put {TRIPLE} around a text of several lines"
        if meant := nearest(word, _WORDS, VERY_LIKELY):
            hint = did_you_mean(meant)
        raise error_at(text, start, problem, hint)
    if word in _SUBJECTS:
        pattern, wanted = _SUBJECTS[word]
        if not (found := pattern.match(text, at)):
            raise error_at(
                text, at, f"{word} is incomplete or misspelt", f"follow it with {wanted}, and then a value"
            )
        at, subject = found.end(), found[1]
    if not text.startswith(tuple(BLANKS), at):
        raise error_at(text, at, f"{word} has no value", "start the value on the same line, after a space")
    return word, subject, at


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    return found[0] if (found := pattern.match(text, at)) else ""


def _closing_line_end(text: str, at: int, quote: str) -> int | None:
    """Return the end of the first line that ends with the quote."""
    lines = _CONTENT.finditer(text, at)
    return next((line.end() for line in lines if printable(line[0]).rstrip(BLANKS).endswith(quote)), None)


def _unquoted(written: str, quote: str) -> str:
    """Remove the quotes, by counting them, as unprintable characters may be among them."""
    return written.split('"', len(quote))[-1].rsplit('"', len(quote))[0]


# The parameters: their types, their fields, and their names in a request

STOP = "stop"
DEPRECATED = (
    *("mirostat", "mirostat_eta", "mirostat_tau", "penalize_newline", "low_vram", "f16_kv", "logits_all"),
    *("vocab_only", "use_mlock"),
)
"""Ollama accepts these, and ignores them."""
SYNONYMS = {"max_tokens": "num_predict", "context_length": "num_ctx", "repetition_penalty": "repeat_penalty"}

_NUMBER, _WHOLE, _SWITCH, _TEXT = "a number, such as 0.7", "a whole number", "true or false", "text"
_DIGITS = "[0-9]+(?:_[0-9]+)*"
_DECIMAL = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?")
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_LARGEST_FLOAT32 = 3.4e38
_SWITCH_WORDS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}


class Parameter(NamedTuple):
    wanted: str
    group: str
    help: str
    sent_as: str | None = ""
    """Its name in a chat request, if that differs. None if it applies when the model is loaded."""

    def value_of(self, text: str) -> float | int | bool | str | None:
        """Return what Ollama reads, or None if it rejects the text."""
        if self.wanted == _NUMBER:
            is_valid = _DECIMAL.fullmatch(text) and abs(float(text)) <= _LARGEST_FLOAT32
            return float(text) if is_valid else None
        if self.wanted == _WHOLE:
            return int(text) if _INTEGER.fullmatch(text) else None
        return _SWITCH_WORDS.get(text) if self.wanted == _SWITCH else text


PARAMETERS = {
    "temperature": Parameter(_NUMBER, "Sampling", "Higher is more varied; 0 takes the likeliest word."),
    "top_p": Parameter(_NUMBER, "Sampling", "It picks among the likeliest words that add up to this share."),
    "top_k": Parameter(_WHOLE, "Sampling", "It picks among this many of the likeliest words."),
    "min_p": Parameter(
        _NUMBER, "Sampling", "It leaves out words under this share of the likeliest one's chance."
    ),
    "typical_p": Parameter(_NUMBER, "Sampling", "Below 1, it leaves out the least typical words."),
    "seed": Parameter(_WHOLE, "Sampling", "With a seed, the same prompt gets the same reply."),
    "num_ctx": Parameter(_WHOLE, "Length", "The context, in tokens. A longer prompt loses its start.", None),
    "num_predict": Parameter(_WHOLE, "Length", "The most tokens in a reply; -1 for no limit.", "max_tokens"),
    "num_keep": Parameter(
        _WHOLE, "Length", "How many of the first tokens stay when the context is full.", None
    ),
    STOP: Parameter(_TEXT, "Length", "A reply ends at any of these texts."),
    "repeat_penalty": Parameter(_NUMBER, "Repetition", "Above 1, it avoids the words that it has just used."),
    "repeat_last_n": Parameter(_WHOLE, "Repetition", "How many tokens back the repeat penalty looks."),
    "presence_penalty": Parameter(_NUMBER, "Repetition", "Above 0, it avoids any word that it has used."),
    "frequency_penalty": Parameter(_NUMBER, "Repetition", "Above 0, it avoids a word more with each use."),
    "num_gpu": Parameter(_WHOLE, "Hardware", "How many layers run on the GPU.", None),
    "main_gpu": Parameter(_WHOLE, "Hardware", "Which GPU comes first.", None),
    "num_thread": Parameter(_WHOLE, "Hardware", "How many CPU threads it uses.", None),
    "num_batch": Parameter(_WHOLE, "Hardware", "How many of the prompt's tokens are read at once.", None),
    "use_mmap": Parameter(
        _SWITCH, "Hardware", "Whether the weights are mapped, not read, into memory.", None
    ),
}


def parameter_field_name(parameter: str) -> str:
    return f"parameters.{parameter}"


PARAMETER_FIELDS = tuple(
    Field(
        parameter_field_name(name),
        name,
        Kind.SENTENCES if name == STOP else Kind.LINE,
        parameter.help,
        "Parameters",
        parameter.group,
        unset="the base model's",
        in_prompt=False,
        aliases=(name,),
    )
    for name, parameter in PARAMETERS.items()
)
