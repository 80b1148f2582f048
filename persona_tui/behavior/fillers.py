"""Recognising a filler phrase at a given place in a reply, and the contexts in which it must stay.

A filler is a whole sentence ("Sure!") or a lead-in ("Of course, ..."). `clean` decides where to look.
"""

import re
from collections.abc import Collection, Iterable
from itertools import dropwhile, islice, pairwise, takewhile
from typing import NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Filler
from persona_tui.behavior.markdown import Prose, SpanSet
from persona_tui.behavior.phrases import (
    MAX_PHRASE_LENGTH,
    SENTENCE_ENDS,
    PhraseMatcher,
    State,
    is_break,
    is_word,
    literal_slot,
    slots_of,
    tokens,
    words_of,
)

CUSTOM_FILLER = Filler("your phrase", "anywhere")
"""The rule for a phrase under `strip` in the author's `behavior.yaml`."""

_MAX_FILLER_LENGTH = MAX_PHRASE_LENGTH + 100
_LOOKAHEAD_WORDS, _LOOKAHEAD_CHARACTERS = 16, 200
_MAX_LIST_ITEM_WORDS = 4

_EMOJI = "[\u2600-\u27bf\ufe0f\u200d\U0001f300-\U0001faff]"
_EMPHASIS = re.compile(r"[*_]{0,3}")
_FULL_STOP = re.compile(r" ?(?:[.!?…]{1,9}(?![^\s*_])|[。！？]{1,9})")
_PAUSE = re.compile(r" ?(?:[,:](?![^\s*_])|[，：、—–]|--?(?=\s))")
_EMOJIS = re.compile(rf"(?: ?{_EMOJI}){{0,12}}")
_NEW_LINE = re.compile(r"[ \t]*+[\r\n]\s*+(?![a-z])")
_SPACE_AND_EMPHASIS = re.compile(r"\s*+[*_]{0,3}")
_SPACE = re.compile(r"\s*+")
_CONNECTIVE_PHRASE = re.compile(
    r"(?:that (?:being )?said|having said that|with that said|even so|then again|on the other hand|in fact"
    r"|(?:as|so) long as|(?:just|only|even) (?:not|if|when|do not)|that is why) "
)
_DEFINING_WORDS = frozenset(["like", "unlike", "as", "which", "also", "meaning", "a", "an"])
_LETTER_PART = re.compile(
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
_FIRST_WORDS = re.compile(r"([^\W\d_]{1,40}+)(['’][a-z]{1,2})?(?![\w/=(]|[.:-]\w)[*_]{0,3} ?([a-z]{0,9})")
_ENGLISH_ENDING = re.compile(r"[a-z]{3,}(?:ing|tions?|sions?|ments?|ness|ity|ly|ed|ous|ful|ance|ence|ism)")


class FillerMatch(NamedTuple):
    filler: Filler
    start: int
    end: int
    is_sentence: bool
    capitalize_at: int | None = None
    """The offset of a letter that must become a capital once this lead-in is removed."""


class _PhraseRole(NamedTuple):
    filler: Filler
    can_be_sentence: bool
    can_be_lead_in: bool


class FillerMatcher:
    """The compiled filler rules."""

    def __init__(self, strip: Iterable[str], ignore: Iterable[str], disable: Collection[str]) -> None:
        built_in = []
        for filler in builtin.fillers():
            if filler.name not in disable:
                sentence, lead_in = _PhraseRole(filler, True, False), _PhraseRole(filler, False, True)
                built_in += [(slots_of(phrase), sentence) for phrase in filler.sentences]
                built_in += [(slots_of(phrase), lead_in) for phrase in filler.lead_ins]
        either = _PhraseRole(CUSTOM_FILLER, True, True)
        custom = [(words, either) for words in map(_custom_phrase_words, strip) if words]
        ignored = [(words, None) for words in map(_custom_phrase_words, ignore) if words]
        self._built_in = PhraseMatcher(built_in, builtin.vocabulary().slot)
        self._custom = PhraseMatcher(custom, literal_slot)
        self._ignored = PhraseMatcher(ignored, literal_slot)

    def match(self, text: str, start: int, limit: int, places: tuple[str, ...]) -> FillerMatch | None:
        """Return the longest filler at `start` that ends by `limit` and belongs in one of `places`."""
        emphasis = _text_at(_EMPHASIS, text, start, limit)
        for role, end in reversed(self._phrases_at(text, start + len(emphasis), limit)):
            if role.filler.place not in places:
                continue
            if role.filler is not CUSTOM_FILLER and self._is_ignored(text[start:end]):
                continue
            if match := _with_punctuation(role, text, start, end, limit, emphasis):
                return match
        return None

    def _phrases_at(self, text: str, start: int, limit: int) -> list[tuple[_PhraseRole, int]]:
        """Return each phrase that starts here, with its end: shortest first, built-in before custom."""
        found: list[tuple[_PhraseRole, int]] = []
        states = [self._built_in.start, self._custom.start]
        for word, _, end in tokens(text, start, min(limit, start + _MAX_FILLER_LENGTH)):
            if word != "\n":
                states = [after for state in states if (after := state.step(word))]
                if not states:
                    break
                found += [(role, end) for state in states for role in state.matches]
        return found

    def _is_ignored(self, phrase: str) -> bool:
        if not self._ignored.phrases:
            return False
        states: list[State[None]] = []
        for word in words_of(phrase):
            states = [after for state in [*states, self._ignored.start] if (after := state.step(word))]
            if any(state.matches for state in states):
                return True
        return False


def _custom_phrase_words(phrase: str) -> tuple[str, ...]:
    """Split an author's phrase into words, dropping any emphasis and final punctuation."""
    words = list(words_of(phrase.strip("*_ ")))
    while any(map(is_word, words)) and not is_word(words[-1]) and words[-1] not in ")]\"'”’%+#":
        words.pop()
    return tuple(words)


def _with_punctuation(
    role: _PhraseRole, text: str, start: int, end: int, limit: int, emphasis: str
) -> FillerMatch | None:
    """Extend a phrase over its punctuation and emphasis. Return None unless it is a sentence or a lead-in."""
    is_emphasis_closed = text.startswith(emphasis, end, limit)
    if is_emphasis_closed:
        end += len(emphasis)
    stop = _text_at(_FULL_STOP, text, end, limit)
    pause = "" if stop else _text_at(_PAUSE, text, end, limit)
    end += len(stop or pause)
    if not is_emphasis_closed:
        if text.startswith(emphasis, end, limit):
            end += len(emphasis)
        else:
            start += len(emphasis)  # The emphasis continues past the filler, so it stays.
    if not pause:
        after = end + len(_text_at(_EMOJIS, text, end, limit))
        if stop or after == limit or _NEW_LINE.match(text, after, limit):
            is_question = "?" in stop and role.filler.place == "opening"  # "Sure?" is not "Sure!".
            if not role.can_be_sentence or is_question or text.startswith(("*", "_"), after):
                return None
            return FillerMatch(role.filler, start, after, is_sentence=True)
    has_pause = bool(pause) or text.endswith(" but", 0, end)
    if role.can_be_lead_in and _is_removable(role.filler, _rest_of_sentence(text, end, limit), has_pause):
        return _with_capital(FillerMatch(role.filler, start, end, is_sentence=False), text, limit)
    return None


def _rest_of_sentence(text: str, start: int, limit: int) -> list[str]:
    limit = min(limit, start + _MAX_FILLER_LENGTH)
    words = (word for word, _, _ in tokens(text, start, limit) if word != "\n")
    return list(takewhile(lambda word: word[0] not in SENTENCE_ENDS, islice(words, _LOOKAHEAD_WORDS)))


def _is_removable(lead_in: Filler, following: list[str], has_pause: bool) -> bool:
    """Whether the words after a lead-in make a sentence without it."""
    if not following or is_break(following[0]):
        return False
    first = following[0]
    if lead_in is CUSTOM_FILLER:
        return has_pause
    if lead_in.before:
        return first in lead_in.before and (has_pause or first == "i")
    if lead_in.place == "opening" and _discusses_opener(following):
        return False
    # In "Of course, Ada." and "Sure, if you have root." the lead-in is the answer.
    if first in builtin.vocabulary().word_list("conditional"):
        return has_pause and "," in following
    has_clause = len(following) > 1 and not is_break(following[1])
    return has_pause and has_clause and first not in builtin.vocabulary().word_list("dependent")


def _discusses_opener(following: list[str]) -> bool:
    """Whether the words after an opener are about it, as in "Okay, OK and O.K. are all accepted"."""
    word_list = builtin.vocabulary().word_list
    is_about_words = not word_list("about-words").isdisjoint(following)
    if is_about_words and following[0] in _DEFINING_WORDS:
        # "Certainly, like surely, is an adverb."
        resumes = any(mark == "," and word in ("is", "means") for mark, word in pairwise(following))
        if resumes or not word_list("about-words").isdisjoint(following[1:2]):
            return True
    for length, word in enumerate(following[: _MAX_LIST_ITEM_WORDS + 1]):
        if word in ("and", "or", ",") and length:
            return is_about_words or (length == 1 and following[0] in word_list("reply-word"))
        if word in word_list("auxiliary") or not is_word(word):
            break
    return False


def _with_capital(match: FillerMatch, text: str, limit: int) -> FillerMatch | None:
    """Mark the letter to capitalize after a lead-in. Return None if the next word must keep its case."""
    letter = match.end + len(_text_at(_SPACE_AND_EMPHASIS, text, match.end, limit))
    lead_in = text[match.start : match.end].lstrip("*_")
    if not text[letter : letter + 1].islower() or lead_in[0].islower():
        return match
    if _can_capitalize(text, letter, limit):
        return match._replace(capitalize_at=letter)
    return match if match.filler is CUSTOM_FILLER else None


def _can_capitalize(text: str, start: int, limit: int) -> bool:
    """Whether the word at `start` is an ordinary word, and not a program's name such as `iptables`."""
    match = _FIRST_WORDS.match(text, start, limit)
    if not match:
        return False
    word, contraction, following = match.groups()
    if not word.islower() or word[0].upper().lower() != word[0]:
        return False
    word_list = builtin.vocabulary().word_list
    if word in word_list("program") and not contraction:
        return following in word_list("object")
    return not word.isascii() or word in word_list("ordinary") or _ENGLISH_ENDING.fullmatch(word) is not None


def continues_previous_sentence(text: str, start: int) -> bool:
    """Whether the sentence after `start` needs the one before it, as "But back up first" does."""
    start = skip_space(text, start)
    ahead = (word for word, _, _ in tokens(text, start, start + _LOOKAHEAD_CHARACTERS))
    words = list(islice(dropwhile(lambda word: word[0] in "*_(", ahead), _LOOKAHEAD_WORDS))
    if not words:
        return False
    word_list = builtin.vocabulary().word_list
    if words[0] in word_list("connective") or _CONNECTIVE_PHRASE.match(" ".join(words)):
        return True
    # A condition with no main clause reaches its full stop before any comma.
    first_mark = next((word for word in words if word in ",:" or word[0] in SENTENCE_ENDS), "")
    return words[0] in word_list("conditional") and first_mark in (".", "!")


def is_inside_letter(text: str, prose: list[Prose], protected: SpanSet, end: int) -> bool:
    """Whether `end` is inside a letter that the reply drafts, so that a sign-off there belongs to it."""
    paragraph_starts = {block.start for block in prose if block.is_paragraph}
    letter_start = None
    for block in prose:
        for mark in _LETTER_PART.finditer(text, block.start, min(block.end, end)):
            if protected.overlaps(*mark.span()):
                continue
            after = skip_space(text, mark.end())
            if mark.lastgroup == "signature" and after < end:
                letter_start = None
            elif mark.lastgroup == "salutation":
                letter_start = mark.end()
            elif mark.lastgroup == "introduction":
                # A letter in a code block, a list or quotation marks ends where they do.
                is_prose = after in paragraph_starts or after < block.end
                if is_prose and not protected.overlaps(after, after + 1):
                    letter_start = after
    return letter_start is not None and not _DIVIDER.search(text, letter_start)


def skip_space(text: str, position: int) -> int:
    return position + len(_text_at(_SPACE, text, position, len(text)))


def _text_at(pattern: re.Pattern[str], text: str, start: int, limit: int) -> str:
    match = pattern.match(text, start, limit)
    return match[0] if match else ""
