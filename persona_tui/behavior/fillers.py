"""Recognises a filler at the start of a sentence: the whole of it, or a lead-in that it can do without."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Filler
from persona_tui.behavior.phrases import Phrases, State, literal, slots_of
from persona_tui.behavior.tuning import MAX_PHRASE, Tuning
from persona_tui.behavior.words import is_break, is_word, tokens, words_of

TAUGHT = Filler("your phrase", "anywhere")

_LONGEST = MAX_PHRASE + 100
_EMOJI = "[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]"
_EMPHASIS = re.compile(r"[*_]{0,3}")
_STOP = re.compile(r" ?(?:[.!?…]{1,9}(?![^\s*_])|[。！？]{1,9})")
_PAUSE = re.compile(r" ?(?:[,:](?![^\s*_])|[，：、—–]|--?(?=\s))")
_EMOJIS = re.compile(rf"(?: ?{_EMOJI}){{0,12}}")
_NEW_LINE = re.compile(r"[ \t]*+[\r\n]\s*+(?![a-z])")
_SPACE = re.compile(r"\s*+")
_NEXT_WORD = re.compile(r"[*_]{0,3}([^\W\d_]{1,40}+)(?:['’][a-z]{1,2})?(?![\w/=(]|[.:-]\w)")
_ENGLISH_ENDING = re.compile(r"[a-z]{3,}(?:ing|tions?|sions?|ments?|ness|ity|ly|ed|ous|ful|ance|ence|ism)")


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
        self._starts = [Phrases(taught, literal).start, Phrases(phrases, self._vocabulary.slot).start]
        self._ignored = Phrases(((words, None) for words in map(_bare, tuning.ignore) if words), literal)

    def match(self, text: str, start: int, limit: int, places: tuple[str, ...]) -> Match | None:
        """The longest filler at `start` that ends by `limit` and belongs in one of `places`."""
        marks = _text_at(_EMPHASIS, text, start, limit)
        for form, end in sorted(self._phrases(text, start + len(marks), limit), key=lambda pair: -pair[1]):
            if form.filler.place not in places:
                continue
            if form.filler is not TAUGHT and self._is_ignored(text[start:end]):
                continue
            if found := self._complete(form, text, start, end, limit, marks):
                return found
        return None

    def _phrases(self, text: str, start: int, limit: int) -> Iterator[tuple[_Form, int]]:
        states = self._starts
        for word, _, end in tokens(text, start, min(limit, start + _LONGEST)):
            if word == "\n":
                continue
            states = [after for state in states if (after := state.step(word))]
            if not states:
                return
            yield from ((form, end) for state in states for form in state.found)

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
        return self._lead_in(form.filler, text, start, end, limit, pause) if form.lead_in else None

    def _lead_in(
        self, filler: Filler, text: str, start: int, end: int, limit: int, pause: str
    ) -> Match | None:
        rest = end + len(_text_at(_SPACE, text, end, limit))
        following = [word for word, _, _ in islice(tokens(text, rest, min(limit, rest + _LONGEST)), 2)]
        if not following or is_break(following[0]):
            return None
        joined = text[start:end].endswith(" but")
        if filler is TAUGHT:
            stands_apart = bool(pause)
        elif filler.before:
            stands_apart = following[0] in filler.before and (bool(pause) or joined or following[0] == "i")
        else:
            # One word is likely a name, as in "Of course, Ada."
            has_clause = len(following) == 2 and not is_break(following[1])
            dependent = following[0] in self._vocabulary.named("dependent")
            stands_apart = (bool(pause) or joined) and has_clause and not dependent
        if not stands_apart:
            return None
        letter = rest + len(_text_at(_EMPHASIS, text, rest, limit))
        if not text[letter : letter + 1].islower() or text[start:end].lstrip("*_")[0].islower():
            return Match(filler, start, end, False)
        if self._takes_capital(text, rest, limit):
            return Match(filler, start, end, False, letter)
        return Match(filler, start, end, False) if filler is TAUGHT else None

    def _takes_capital(self, text: str, start: int, limit: int) -> bool:
        """Only for an ordinary word: the name of a program, such as `iptables`, must keep its case."""
        match = _NEXT_WORD.match(text, start, limit)
        if not match or not (word := match[1]).islower() or word[0].upper().lower() != word[0]:
            return False
        return (
            not word.isascii()
            or word in self._vocabulary.named("ordinary")
            or _ENGLISH_ENDING.fullmatch(word) is not None
        )


def _text_at(pattern: re.Pattern[str], text: str, start: int, limit: int) -> str:
    match = pattern.match(text, start, limit)
    return match[0] if match else ""


def _bare(phrase: str) -> tuple[str, ...]:
    """An author's phrase, without the emphasis and final punctuation that may have been copied with it."""
    words = list(words_of(phrase.strip("*_ ")))
    while any(map(is_word, words)) and not is_word(words[-1]) and words[-1] not in ")]\"'”’%+#":
        words.pop()
    return tuple(words)
