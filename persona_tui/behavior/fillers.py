"""Recognises a filler at the start of a sentence: the whole of it, or a lead-in that it can do without."""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Filler
from persona_tui.behavior.capitals import takes_capital
from persona_tui.behavior.context import is_mentioned
from persona_tui.behavior.phrases import Phrases, State, literal, slots_of
from persona_tui.behavior.tuning import MAX_PHRASE, Tuning
from persona_tui.behavior.words import SENTENCE_ENDS, is_break, is_word, tokens, words_of

TAUGHT = Filler("your phrase", "anywhere")

_LONGEST = MAX_PHRASE + 100
_WORDS_AHEAD = 16
_EMOJI = "[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]"
_EMPHASIS = re.compile(r"[*_]{0,3}")
_STOP = re.compile(r" ?(?:[.!?…]{1,9}(?![^\s*_])|[。！？]{1,9})")
_PAUSE = re.compile(r" ?(?:[,:](?![^\s*_])|[，：、—–]|--?(?=\s))")
_EMOJIS = re.compile(rf"(?: ?{_EMOJI}){{0,12}}")
_NEW_LINE = re.compile(r"[ \t]*+[\r\n]\s*+(?![a-z])")
_BEFORE_LETTER = re.compile(r"\s*+[*_]{0,3}")


class Match(NamedTuple):
    filler: Filler
    start: int
    end: int
    is_sentence: bool
    capital: int | None = None
    """The offset of the letter that starts the sentence once a lead-in is gone, if it needs raising."""


class _Form(NamedTuple):
    filler: Filler
    sentence: bool
    lead_in: bool


class Fillers:
    def __init__(self, tuning: Tuning) -> None:
        self._vocabulary = builtin.vocabulary()
        phrases = [
            (slots_of(phrase), _Form(filler, whole, not whole))
            for filler in builtin.fillers()
            if filler.name not in tuning.disable
            for whole, group in ((True, filler.sentences), (False, filler.lead_ins))
            for phrase in group
        ]
        taught = [(words, _Form(TAUGHT, True, True)) for words in map(_bare, tuning.strip) if words]
        self._starts = [Phrases(phrases, self._vocabulary.slot).start, Phrases(taught, literal).start]
        self._ignored = Phrases(((words, None) for words in map(_bare, tuning.ignore) if words), literal)

    def match(self, text: str, start: int, limit: int, places: tuple[str, ...]) -> Match | None:
        """The longest filler at `start` that ends by `limit` and belongs in one of `places`."""
        marks = _text_at(_EMPHASIS, text, start, limit)
        for form, end in reversed(self._phrases(text, start + len(marks), limit)):
            if form.filler.place not in places:
                continue
            if form.filler is not TAUGHT and self._is_ignored(text[start:end]):
                continue
            if found := self._complete(form, text, start, end, limit, marks):
                return found
        return None

    def _phrases(self, text: str, start: int, limit: int) -> list[tuple[_Form, int]]:
        """Every phrase that starts here and where it ends: shortest first, an author's after its equals."""
        found: list[tuple[_Form, int]] = []
        states = self._starts
        for word, _, end in tokens(text, start, min(limit, start + _LONGEST)):
            if word != "\n":
                states = [after for state in states if (after := state.step(word))]
                if not states:
                    break
                found += [(form, end) for state in states for form in state.found]
        return found

    def _is_ignored(self, phrase: str) -> bool:
        states: list[State[None]] = []
        for word in words_of(phrase) if self._ignored.phrases else ():
            states = [after for state in [*states, self._ignored.start] if (after := state.step(word))]
            if any(state.found for state in states):
                return True
        return False

    def _complete(self, form: _Form, text: str, start: int, end: int, limit: int, marks: str) -> Match | None:
        """Take in the punctuation and emphasis after a phrase, if they show that it stands apart."""
        closed = bool(marks) and text.startswith(marks, end, limit)
        end += len(marks) * closed
        stop = _text_at(_STOP, text, end, limit)
        pause = "" if stop else _text_at(_PAUSE, text, end, limit)
        end += len(stop or pause)
        if marks and not closed:
            if text.startswith(marks, end, limit):
                end += len(marks)
            else:
                start += len(marks)  # The emphasis goes on past the filler, so it stays.
        if not pause:
            emojis = _text_at(_EMOJIS, text, end, limit)
            after = end + len(emojis)
            if stop or after == limit or _NEW_LINE.match(text, after, limit):
                # "Sure?" asks something, unlike "Sure!".
                asks = "?" in stop and form.filler.place == "opening"
                whole = form.sentence and not asks and text[after : after + 1] not in ("*", "_")
                return Match(form.filler, start, after, True) if whole else None
        set_off = bool(pause) or text.endswith(" but", 0, end)
        if form.lead_in and self._stands_apart(form.filler, _rest_of_sentence(text, end, limit), set_off):
            return _with_capital(Match(form.filler, start, end, False), text, limit)
        return None

    def _stands_apart(self, filler: Filler, following: list[str], set_off: bool) -> bool:
        """Whether the words after a lead-in make a sentence without it."""
        if not following or is_break(following[0]):
            return False
        first = following[0]
        if filler is TAUGHT:
            return set_off
        if filler.before:
            return first in filler.before and (set_off or first == "i")
        if filler.place == "opening" and is_mentioned(following):
            return False
        # In "Of course, Ada." and "Sure, if you have root." the lead-in is the answer.
        if first in self._vocabulary.named("conditional"):
            return set_off and "," in following
        has_clause = len(following) > 1 and not is_break(following[1])
        return set_off and has_clause and first not in self._vocabulary.named("dependent")


def _with_capital(match: Match, text: str, limit: int) -> Match | None:
    """A lead-in with the letter to raise after it, or None if the sentence would start badly."""
    letter = match.end + len(_text_at(_BEFORE_LETTER, text, match.end, limit))
    if not text[letter : letter + 1].islower() or text[match.start : match.end].lstrip("*_")[0].islower():
        return match
    if takes_capital(text, letter, limit):
        return match._replace(capital=letter)
    return match if match.filler is TAUGHT else None


def _rest_of_sentence(text: str, start: int, limit: int) -> list[str]:
    words = (word for word, _, _ in tokens(text, start, min(limit, start + _LONGEST)) if word != "\n")
    return list(takewhile(lambda word: word[0] not in SENTENCE_ENDS, islice(words, _WORDS_AHEAD)))


def _text_at(pattern: re.Pattern[str], text: str, start: int, limit: int) -> str:
    match = pattern.match(text, start, limit)
    return match[0] if match else ""


def _bare(phrase: str) -> tuple[str, ...]:
    """An author's phrase, without the emphasis and final punctuation that may have been copied with it."""
    words = list(words_of(phrase.strip("*_ ")))
    while any(map(is_word, words)) and not is_word(words[-1]) and words[-1] not in ")]\"'”’%+#":
        words.pop()
    return tuple(words)
