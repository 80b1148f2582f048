"""Splitting text into tokens: words in a normal form, and punctuation marks."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.sentences import Stop, read_stop

# Thai, Lao, Burmese, Khmer, kana and Chinese have no spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_LETTERS = rf"(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++"
_OPTION_DASHES = r"(?:(?<![\w-])--?)?"  # As in `--force`.
_JOINED_PARTS = rf"(?:['’‘´._]{_LETTERS}|(?<=n)`t\b)*+"  # As in "it's", "e.g" and "snake_case".
_LINE_BREAKS = r"[\r\n]\s*+"
# A hyphen inside a word counts as a space, and an emoji's style selector as nothing.
_SKIPPED = r"(?<=\w)[-‐‑]\w|[\ufe0e\ufe0f\ufeff\u200b]"
_CHARACTER_OR_RUN_OF_MARKS = r"(?:\w|(\S)\1*+)"
_TOKEN = lazy_pattern(
    f"{_OPTION_DASHES}{_LETTERS}{_JOINED_PARTS}|{_LINE_BREAKS}|(?!{_SKIPPED}){_CHARACTER_OR_RUN_OF_MARKS}"
)

_APOSTROPHES = str.maketrans("’‘´ʼ`", "'''''")
_CONTRACTED_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_NEGATABLE_VERBS = "do does did is are was were has have had could should would must"
# The keys have no apostrophe, as people often leave it out.
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATABLE_VERBS.split()},
    **{f"{word}s": (word, "is") for word in ("it", "that", "what", "how", "there", "where", "here")},
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
    "aint": ("is", "not"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "youre": ("you", "are"),
    "youve": ("you", "have"),
    "lets": ("let", "us"),
}
_MAX_WORD_LENGTH = 200

_END_MARKS = ".!?…\n。！？"
_PAUSE_MARKS = ",;:—–-，、；："
_MAX_REPEATED_MARKS = 3

Token = tuple[str, int, int]
"""A word, its start and its end. A plain tuple, as a named one is slower to build for each word."""


def _clause_breaks() -> frozenset[str]:
    breaks = set()
    for mark in _END_MARKS + _PAUSE_MARKS:
        for count in range(1, _MAX_REPEATED_MARKS + 1):
            breaks.add(mark * count)
    return frozenset(breaks)


_CLAUSE_BREAKS = _clause_breaks()


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Yield each word or punctuation mark with its span. A contraction gives two words with one span."""
    if end is None:
        end = len(text)
    for match in _TOKEN.finditer(text, start, end):
        first, last = match.span()
        for word in _normalize_token(match[0][:_MAX_WORD_LENGTH]):
            yield word, first, last


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for word, _, _ in tokens(text))


def is_break(word: str) -> bool:
    """Whether a token is punctuation that ends a clause."""
    return word in _CLAUSE_BREAKS


def ends_sentence(text: str, word: str, start: int) -> bool:
    """Whether the token at `start` may end a sentence. The full stop in "vs." does not."""
    if word == ".":
        return read_stop(text, start) is not Stop.CONTINUES
    return word[0] in _END_MARKS


def is_word(word: str) -> bool:
    return word[0].isalnum() or word[-1].isalnum()


@lru_cache(maxsize=4096)
def _normalize_token(raw: str) -> tuple[str, ...]:
    if raw[0] in "\r\n":
        return ("\n",)
    if not is_word(raw):
        # `!!!` differs from `!`, but a repeated emoji counts as one.
        return (raw[:_MAX_REPEATED_MARKS] if raw.isascii() else raw[0],)
    word = unicodedata.normalize("NFKC", raw.translate(_APOSTROPHES)).casefold()
    if expansion := _CONTRACTIONS.get(word.replace("'", "")):
        return expansion
    stem, _, ending = word.rpartition("'")
    if stem and ending in _CONTRACTED_ENDINGS:
        return stem, _CONTRACTED_ENDINGS[ending]
    return (word,)
