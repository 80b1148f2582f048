"""Recognising filler phrases in a reply."""

import re
from itertools import dropwhile, islice, pairwise, takewhile
from typing import NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Filler
from persona_tui.behavior.layout import Prose, Spans
from persona_tui.behavior.phrases import (
    SENTENCE_ENDS,
    Phrases,
    State,
    is_break,
    is_word,
    literal,
    slots_of,
    tokens,
    words_of,
)
from persona_tui.behavior.tuning import MAX_PHRASE, Tuning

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


_CONTEXT_SPACE = re.compile(r"\s*+")
_REACH = 200
_FRAGMENT_WORDS = 16
_ITEM_WORDS = 4
_LEANING_PHRASE = re.compile(
    r"(?:that (?:being )?said|having said that|with that said|even so|then again|on the other hand|in fact"
    r"|(?:as|so) long as|(?:just|only|even) (?:not|if|when|do not)|that is why) "
)
_GLOSSES = frozenset(["like", "unlike", "as", "which", "also", "meaning", "a", "an"])

_DRAFT_MARK = re.compile(
    r"(?<![^\r\n])[ *_]{0,6}+(?:"
    r"(?P<salutation>Dear \S|Subject[*_]{0,2}:|To [Ww]hom [Ii]t [Mm]ay"
    r"|(?:Hi|Hello|Hey|Greetings|Good (?:morning|afternoon|evening))\b[^\r\n,.!?]{0,40}+,"
    r"[ *_]{0,6}+(?![^\r\n]))"
    r"|(?P<signature>(?i:(?:(?:best|kind|warm|many|with|yours|all the) ){0,2}"
    r"(?:best|regards|wishes|sincerely|faithfully|truly|yours|thanks|thank you|cheers|love|warmly)),"
    r"[ *_]{0,6}+(?![^\r\n]))"
    r")"
    r"|(?P<introduction>\b(?i:e-?mail|letter|memo|draft|(?<!error )message|note to|reply to)\b"
    r"[^\r\n.:]{0,60}+:[*_]{0,2}[ \t]*+(?![^\r\n]))"
)
_DIVIDER = re.compile(r"(?<![^\r\n])(?:-{3,}+|\*{3,}+|_{3,}+)[ \t]*+[\r\n]")


def leans_back(text: str, start: int) -> bool:
    """Whether the sentence after `start` needs the one before, as "But back up first" does."""
    start = _skip_space(text, start)
    ahead = (word for word, _, _ in tokens(text, start, start + _REACH))
    words = list(islice(dropwhile(lambda word: word[0] in "*_(", ahead), _FRAGMENT_WORDS))
    if not words:
        return False
    named = builtin.vocabulary().named
    if words[0] in named("leaning") or _LEANING_PHRASE.match(" ".join(words)):
        return True
    # A condition with no main clause reaches its full stop before any comma.
    first_mark = next((word for word in words if word in ",:" or word[0] in SENTENCE_ENDS), "")
    return words[0] in named("conditional") and first_mark in (".", "!")


def is_mentioned(following: list[str]) -> bool:
    """Whether the words after an opener talk about it, as in "Okay, OK and O.K. are all accepted"."""
    named = builtin.vocabulary().named
    about_words = not named("about-words").isdisjoint(following)
    if following[0] in _GLOSSES:
        # "Certainly, like surely, is an adverb."
        resumes = any(mark == "," and word in ("is", "means") for mark, word in pairwise(following))
        if about_words and (resumes or not named("about-words").isdisjoint(following[1:2])):
            return True
    for length, word in enumerate(following[: _ITEM_WORDS + 1]):
        if word in ("and", "or", ",") and length:
            return about_words or (length == 1 and following[0] in named("reply-word"))
        if word in named("auxiliary") or not is_word(word):
            break
    return False


def ends_in_draft(text: str, prose: list[Prose], protected: Spans, end: int) -> bool:
    """Whether a letter begun in the reply is still open at `end`, and so owns a sign-off there."""
    starts = {block.start for block in prose if block.is_plain}
    opened = None
    for block in prose:
        for mark in _DRAFT_MARK.finditer(text, block.start, min(block.end, end)):
            if protected.touch(*mark.span()):
                continue
            if mark.lastgroup == "signature":
                opened = None if _skip_space(text, mark.end()) < end else opened
            elif mark.lastgroup == "salutation":
                opened = mark.end()
            else:
                # A draft in a fence, a list or quotation marks ends where they do.
                body = _skip_space(text, mark.end())
                if (body in starts or body < block.end) and not protected.touch(body, body + 1):
                    opened = body
    return opened is not None and not _DIVIDER.search(text, opened)


def _skip_space(text: str, position: int) -> int:
    match = _CONTEXT_SPACE.match(text, position)
    return match.end() if match else position


_FIRST_WORDS = re.compile(r"([^\W\d_]{1,40}+)(['’][a-z]{1,2})?(?![\w/=(]|[.:-]\w)[*_]{0,3} ?([a-z]{0,9})")
_ENGLISH_ENDING = re.compile(r"[a-z]{3,}(?:ing|tions?|sions?|ments?|ness|ity|ly|ed|ous|ful|ance|ence|ism)")


def takes_capital(text: str, start: int, limit: int) -> bool:
    """Only an ordinary word does: the name of a program, such as `iptables`, must keep its case."""
    match = _FIRST_WORDS.match(text, start, limit)
    if not match:
        return False
    word, contraction, following = match.groups()
    if not word.islower() or word[0].upper().lower() != word[0]:
        return False
    named = builtin.vocabulary().named
    if word in named("program") and not contraction:
        return following in named("object")
    return not word.isascii() or word in named("ordinary") or _ENGLISH_ENDING.fullmatch(word) is not None
