"""Splitting text into tokens, and matching many phrases against the tokens at once.

A phrase is a row of slots, each filled by one word. `data/words.yaml` explains the notation.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from persona_tui.prose.sentences import Stop, read_stop

MAX_PHRASE_LENGTH = 200
# Thai, Lao, Burmese, Khmer, kana and Chinese have no spaces, so each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_LETTERS = rf"(?:[^\W_{UNSPACED}]++|[{_MARKS}]++)++"
_TOKEN = re.compile(
    rf"(?:(?<![\w-])--?)?{_LETTERS}(?:['’‘´._]{_LETTERS}|(?<=n)`t\b)*+"
    + r"|[\r\n]\s*+"
    # A hyphen inside a word counts as a space, and an emoji's style selector as nothing.
    + r"|(?!(?<=\w)[-‐‑]\w|[\ufe0e\ufe0f\ufeff\u200b])(?:\w|(\S)\1*+)"
)
_APOSTROPHES = str.maketrans("’‘´ʼ`", "'''''")
_CONTRACTED_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_NEGATABLE_VERBS = "do does did is are was were has have had could should would must".split()  # noqa: SIM905
_CONTRACTIONS = {
    **{f"{verb}nt": (verb, "not") for verb in _NEGATABLE_VERBS},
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
_MAX_STEM_LENGTH = 12

WORD_FORMS = ("_ing", "_ed", "_ly", "_s", "_bare")
"""Slots that match a word by its ending, so that a phrase can cover verbs that no list holds."""
# The vowel keeps out "bring" and "shed"; the exceptions keep out "feed", "apply" and "process".
_ENDING = re.compile(r"[aeiouy].*?(ing|(?<!e)ed|(?<!p)ly|(?<![su])s)$")

_END_MARKS = frozenset(".!?…\n。！？")
BREAKS = _END_MARKS | frozenset(",;:—–-，、；：")
_BREAK_WORDS = frozenset(mark * count for mark in BREAKS for count in (1, 2, 3))

T = TypeVar("T")
Token = tuple[str, int, int]
_Progress = tuple[int, int]
"""The index of a phrase, and how many of its slots are filled."""


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Yield each word or punctuation mark with its span. A contraction gives two words with one span."""
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        first, last = match.span()
        for word in _normalize_token(match[0][:_MAX_WORD_LENGTH]):
            yield word, first, last


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for word, _, _ in tokens(text))


def is_break(word: str) -> bool:
    """Whether a token is punctuation that ends a clause."""
    return word in _BREAK_WORDS


def ends_sentence(text: str, word: str, start: int) -> bool:
    """Whether the token at `start` may end a sentence, as the full stop in "vs." does not."""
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
        return (raw[:3] if raw.isascii() else raw[0],)
    word = unicodedata.normalize("NFKC", raw.translate(_APOSTROPHES)).casefold()
    if known := _CONTRACTIONS.get(word.replace("'", "")):
        return known
    stem, _, ending = word.rpartition("'")
    if stem and ending in _CONTRACTED_ENDINGS:
        return stem, _CONTRACTED_ENDINGS[ending]
    return (word,)


@lru_cache(maxsize=4096)
def word_form(word: str) -> str:
    """Return which of `WORD_FORMS` a word has, or "" for a number, a symbol or another script."""
    if not (word.isascii() and word.isalpha()):
        return ""
    ending = _ENDING.search(word[-_MAX_STEM_LENGTH:])
    return f"_{ending[1]}" if ending else "_bare"


class Slot(NamedTuple):
    words: frozenset[str] | None
    """None matches any word."""
    optional: bool = False
    repeats: bool = False


class Vocabulary:
    """Compiles the notation into slots, using the named word lists and the alternative spellings."""

    def __init__(self, lists: Mapping[str, str], spellings: Mapping[str, str]) -> None:
        self._lists = lists
        self._spellings = spellings
        self._slots: dict[str, Slot] = {}

    def word_list(self, name: str) -> frozenset[str]:
        return self.slot(f"<{name}>").words or frozenset()

    def slot(self, raw: str) -> Slot:
        if raw not in self._slots:
            repeats = raw.endswith("*")
            optional = repeats or raw.startswith("(")
            choices = raw.strip("()*") if optional else raw
            words = None if choices == "_" else frozenset(self._expand(choices.split("|")))
            self._slots[raw] = Slot(words, optional, repeats)
        return self._slots[raw]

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
    """Return the word's regular forms, along with some harmless misspellings."""
    stems = [word.removesuffix("e"), word + word[-1]]
    forms = [word, word + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
    if word.endswith("y"):
        forms += [word[:-1] + "ies", word[:-1] + "ied"]
    return forms


def slots_of(phrase: str) -> list[str]:
    return phrase.replace(" ... ", " (_)" * 8 + " ").replace(" .. ", " (_)" * 3 + " ").split()


def literal_slot(word: str) -> Slot:
    """Return a slot for exactly this word. Authors' phrases do not use the notation."""
    return Slot(frozenset([word]))


class PhraseMatcher(Generic[T]):
    """A state machine over words. States are built on first use; racing threads at worst build one twice."""

    def __init__(self, phrases: Iterable[tuple[Sequence[str], T]], slot: Callable[[str], Slot]) -> None:
        self.phrases = list(phrases)
        self.slot = slot
        self._states: dict[frozenset[_Progress], State[T]] = {}
        self.start = self.state((index, 0) for index in range(len(self.phrases)))

    def state(self, progress: Iterable[_Progress]) -> "State[T]":
        key = frozenset(progress)
        if key not in self._states:
            self._states[key] = State(self, key)
        return self._states[key]


class State(Generic[T]):
    """`matches` holds the values of the phrases that end here, and `next_words` the words that can follow."""

    def __init__(self, matcher: PhraseMatcher[T], progress: frozenset[_Progress]) -> None:
        self._matcher = matcher
        self._transitions: dict[str, State[T] | None] = {}
        self._on_any_word: list[_Progress] = []
        self.next_words: dict[str, list[_Progress]] = {}
        finished = {index for index, filled in progress if self._add_transitions(index, filled)}
        self.matches = tuple(matcher.phrases[index][1] for index in sorted(finished))
        self.takes_unlisted_words = bool(self._on_any_word) or not self.next_words.keys().isdisjoint(
            WORD_FORMS
        )

    def _add_transitions(self, index: int, filled: int) -> bool:
        """Record the words that can continue a phrase, and return whether it can end here."""
        slots = self._matcher.phrases[index][0]
        for position in range(filled, len(slots)):
            slot = self._matcher.slot(slots[position])
            after = (index, position if slot.repeats else position + 1)
            if slot.words is None:
                self._on_any_word.append(after)
            for word in slot.words or ():
                self.next_words.setdefault(word, []).append(after)
            if not slot.optional:
                return False
        return True

    def step(self, word: str) -> "State[T] | None":
        """Return the state after a word, or None if no phrase continues with it."""
        if word not in self.next_words:
            if not self.takes_unlisted_words or is_break(word):
                return None
            word = word_form(word)  # All unlisted words of one form share one transition.
        if word not in self._transitions:
            progress = self.next_words.get(word, [])
            if not is_break(word):
                progress = progress + self.next_words.get(word_form(word), []) + self._on_any_word
            self._transitions[word] = self._matcher.state(progress) if progress else None
        return self._transitions[word]
