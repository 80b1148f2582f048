"""Text as a sequence of comparable words, each of which knows where it stands."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# Thai, Lao, Burmese, Khmer, kana and Chinese have no spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_LETTERS = rf"(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])--?)?{_LETTERS}(?:['’‘´._]{_LETTERS})*+"
    + r"|[\r\n]\s*+"
    # A hyphen inside a word counts as a space, and an emoji's style selector as nothing.
    + r"|(?!(?<=\w)[-‐‑]\w|[\ufe0e\ufe0f\ufeff\u200b])(?:\w|(\S)\1*+)"
)
_APOSTROPHES = str.maketrans("’‘´ʼ", "''''")
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_NEGATED = "do does did is are was were has have had could should would must".split()  # noqa: SIM905
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATED},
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
_LONGEST_WORD = 200

SENTENCE_ENDS = frozenset(".!?…\n。！？")
BREAKS = SENTENCE_ENDS | frozenset(",;:—–-，、；：")
_BREAK_WORDS = frozenset(mark * count for mark in BREAKS for count in (1, 2, 3))

Token = tuple[str, int, int]


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Words and marks with their spans. Both halves of a contraction get its whole span."""
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        first, last = match.span()
        for word in _spell(match[0][:_LONGEST_WORD]):
            yield word, first, last


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for word, _, _ in tokens(text))


def is_break(word: str) -> bool:
    """Whether a token is punctuation that ends a clause."""
    return word in _BREAK_WORDS


def is_word(word: str) -> bool:
    return word[0].isalnum() or word[-1].isalnum()


@lru_cache(maxsize=4096)
def _spell(written: str) -> tuple[str, ...]:
    if written[0] in "\r\n":
        return ("\n",)
    if not is_word(written):
        # `!!!` says more than `!`, but a row of one emoji is still that emoji.
        return (written[: 3 if written.isascii() else 1],)
    word = unicodedata.normalize("NFKC", written.translate(_APOSTROPHES)).casefold()
    if known := _CONTRACTIONS.get(word.replace("'", "")):
        return known
    stem, _, ending = word.rpartition("'")
    return (stem, _ENDINGS[ending]) if stem and ending in _ENDINGS else (word,)
