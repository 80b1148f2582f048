"""Splitting text into words, and finding many phrases in it at once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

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


T = TypeVar("T")
_Place = tuple[int, int]
"""Which phrase, and how many of its slots are filled."""


class Slot(NamedTuple):
    words: frozenset[str] | None
    """None takes any word."""
    optional: bool = False
    repeats: bool = False


class Vocabulary:
    """Turns the notation into slots, given the named word lists and the other spellings of a word."""

    def __init__(self, lists: Mapping[str, str], spellings: Mapping[str, str]) -> None:
        self._lists = lists
        self._spellings = spellings
        self._slots: dict[str, Slot] = {}

    def named(self, name: str) -> frozenset[str]:
        return self.slot(f"<{name}>").words or frozenset()

    def slot(self, written: str) -> Slot:
        if written not in self._slots:
            repeats = written.endswith("*")
            optional = repeats or written.startswith("(")
            choices = written.strip("()*") if optional else written
            words = None if choices == "_" else frozenset(self._expand(choices.split("|")))
            self._slots[written] = Slot(words, optional, repeats)
        return self._slots[written]

    def _expand(self, choices: Iterable[str]) -> Iterable[str]:
        for choice in choices:
            if choice.startswith("<"):
                yield from self._expand(self._lists[choice[1:-1]].split())
            elif choice.endswith("+"):
                yield from _inflections(choice[:-1])
            else:
                yield choice
                yield from self._spellings.get(choice, "").split()


def _inflections(word: str) -> list[str]:
    """The regular forms, and some misspelt ones that do no harm."""
    stems = [word.removesuffix("e"), word + word[-1]]
    forms = [word, word + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
    return [*forms, word[:-1] + "ies", word[:-1] + "ied"] if word.endswith("y") else forms


def slots_of(phrase: str) -> list[str]:
    return phrase.replace(" .. ", " (_) (_) (_) ").split()


def literal(word: str) -> Slot:
    """The slot for one of an author's words, which no notation applies to."""
    return Slot(frozenset([word]))


class Phrases(Generic[T]):
    """An automaton whose states are built on first use. Racing threads at worst build one twice."""

    def __init__(self, phrases: Iterable[tuple[Sequence[str], T]], slot: Callable[[str], Slot]) -> None:
        self.phrases = list(phrases)
        self.slot = slot
        self._states: dict[frozenset[_Place], State[T]] = {}
        self.start = self.state((index, 0) for index in range(len(self.phrases)))

    def state(self, places: Iterable[_Place]) -> "State[T]":
        key = frozenset(places)
        if key not in self._states:
            self._states[key] = State(self, key)
        return self._states[key]


class State(Generic[T]):
    """`found` holds the values of the phrases that end here; `takes`, the words that can come next."""

    def __init__(self, owner: Phrases[T], places: frozenset[_Place]) -> None:
        self._owner = owner
        self._next: dict[str, State[T]] = {}
        self._any: list[_Place] = []
        self.takes: dict[str, list[_Place]] = {}
        finished = {index for index, filled in places if self._add(index, filled)}
        self.found = tuple(owner.phrases[index][1] for index in sorted(finished))

    def _add(self, index: int, filled: int) -> bool:
        """Note the ways on from a place, and say whether its phrase can end there."""
        slots = self._owner.phrases[index][0]
        for position in range(filled, len(slots)):
            slot = self._owner.slot(slots[position])
            after = (index, position if slot.repeats else position + 1)
            if slot.words is None:
                self._any.append(after)
            for word in slot.words or ():
                self.takes.setdefault(word, []).append(after)
            if not slot.optional:
                return False
        return True

    def step(self, word: str) -> "State[T] | None":
        if word not in self.takes:
            if not self._any or is_break(word):
                return None
            word = ""
        if word not in self._next:
            places = self.takes.get(word, []) + ([] if is_break(word) else self._any)
            self._next[word] = self._owner.state(places)
        return self._next[word]
