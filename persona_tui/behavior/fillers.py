"""Recognising a filler phrase at a given place in a reply, and the contexts in which it must stay.

A filler is a whole sentence ("Sure!") or a lead-in ("Of course, ..."). Some sentences go on to name a
topic ("Good luck with the move!"). `clean` decides where to look.
"""

import re
from collections.abc import Collection, Iterable
from itertools import dropwhile, islice, pairwise, takewhile
from typing import Literal, NamedTuple

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Filler
from persona_tui.behavior.phrases import (
    MAX_PHRASE_LENGTH,
    PhraseMatcher,
    State,
    ends_sentence,
    is_break,
    is_word,
    literal_slot,
    slots_of,
    tokens,
    words_of,
)
from persona_tui.prose.sentences import EMOJI, Stop, read_stop

CUSTOM_FILLER = Filler("your phrase", "anywhere")
"""The rule for a phrase under `strip` in the author's `behavior.yaml`."""

MAX_FILLER_LENGTH = MAX_PHRASE_LENGTH + 100

_LOOKAHEAD_WORDS, _LOOKAHEAD_CHARACTERS = 16, 200
_MAX_LIST_ITEM_WORDS = 4
_MAX_TOPIC_WORDS = 28

_EMPHASIS = re.compile(r"[*_]{0,3}")
_FULL_STOP = re.compile(rf" ?(?:[.!?…]{{1,9}}(?=[\s*_]|{EMOJI}|$)|[。！？]{{1,9}})")
_PAUSE = re.compile(r" ?(?:[,:](?![^\s*_])|[，：、—–]|--?(?=\s))")
_EMOJIS = re.compile(rf"(?: ?{EMOJI}| [:;]-?\)){{0,12}}")
_LEADING_EMOJIS = re.compile(rf"(?:{EMOJI} ?){{0,12}}")
# Plain words only: a number, a link, a colon or a dash is a sign of real content.
_TOPIC = re.compile(
    r"(?:[ ,(/*'’-]{0,4}+(?:e\.g\.|etc\.(?=[,)])|[A-Z](?:\.[A-Z])++(?=\.)|[^\W\d_]++)"
    r"(?:\*{0,2}\)|\*{1,2}(?=[ ,]))?)*+"
)
_BRACKETED = re.compile(r"\([^()]*+\)")
_NAME = re.compile(r"\s*+[*_]{0,3}(?:(?:[A-Z][\w'’-]{1,30}+|of|the) ?){1,5}+[*_]{0,3}[,.!?:]")
_NEXT_SENTENCE = re.compile(r"\s++[*_]{0,3}[A-Z]")
_NEW_LINE = re.compile(r"[ \t]*+[\r\n]\s*+(?![a-z])")
_SPACE_AND_EMPHASIS = re.compile(r"\s*+[*_]{0,3}")
_SPACE = re.compile(r"\s*+")
_CONNECTIVE_PHRASE = re.compile(
    r"(?:that (?:being )?said|having said that|with that said|even so|then again|on the other hand|in fact"
    r"|(?:as|so) long as|(?:just|only|even) (?:not|if|when|do not)|that is why) "
)
_DEFINING_WORDS = frozenset(["like", "unlike", "as", "which", "also", "meaning", "a", "an"])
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
    form: Literal["sentence", "start", "lead-in", "sentence or lead-in"]


class FillerMatcher:
    """The compiled filler rules."""

    def __init__(self, strip: Iterable[str], ignore: Iterable[str], disable: Collection[str]) -> None:
        built_in = []
        for filler in builtin.fillers():
            if filler.name not in disable:
                built_in += [(slots_of(each), _PhraseRole(filler, "start")) for each in filler.starts]
                built_in += [(slots_of(each), _PhraseRole(filler, "sentence")) for each in filler.sentences]
                built_in += [(slots_of(each), _PhraseRole(filler, "lead-in")) for each in filler.lead_ins]
        either = _PhraseRole(CUSTOM_FILLER, "sentence or lead-in")
        custom = [(words, either) for words in map(_custom_phrase_words, strip) if words]
        ignored = [(words, None) for words in map(_custom_phrase_words, ignore) if words]
        self._built_in = PhraseMatcher(built_in, builtin.vocabulary().slot)
        self._custom = PhraseMatcher(custom, literal_slot)
        self._ignored = PhraseMatcher(ignored, literal_slot)

    def match(self, text: str, start: int, limit: int, places: tuple[str, ...]) -> FillerMatch | None:
        """Return the longest filler at `start` that ends by `limit` and belongs in one of `places`."""
        emojis = _text_at(_LEADING_EMOJIS, text, start, limit)
        emphasis = _text_at(_EMPHASIS, text, start + len(emojis), limit)
        phrases = self._phrases_at(text, start, limit) if emojis else []  # An author's phrase may have one.
        phrases += self._phrases_at(text, start + len(emojis + emphasis), limit)
        for role, phrase_end in reversed(phrases):
            if role.filler.place not in places:
                continue
            end = phrase_end
            if role.form == "start":
                end = _topic_end(text, end, min(limit, start + MAX_FILLER_LENGTH))
            match = _with_punctuation(role, text, start, end, limit, emphasis)
            if match is None or (emojis and not match.is_sentence):
                continue
            if role.filler is CUSTOM_FILLER:
                return match
            phrase, topic = words_of(text[start:phrase_end]), words_of(text[phrase_end:end])
            if not self._is_ignored(text[start:end]) and not _has_content(role.filler, phrase, topic):
                return match
        return None

    def _phrases_at(self, text: str, start: int, limit: int) -> list[tuple[_PhraseRole, int]]:
        """Return each phrase that starts here, with its end: shortest first, built-in before custom."""
        found: list[tuple[_PhraseRole, int]] = []
        states = [self._built_in.start, self._custom.start]
        for word, _, end in tokens(text, start, min(limit, start + MAX_FILLER_LENGTH)):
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


def _topic_end(text: str, start: int, limit: int) -> int:
    """Return where a topic's plain words end. They go on past an abbreviation."""
    end = start + len(_text_at(_TOPIC, text, start, limit))
    while text.startswith(". ", end, limit) and read_stop(text, end) is Stop.CONTINUES:
        end += 1 + len(_text_at(_TOPIC, text, end + 1, limit))
    return end


def _custom_phrase_words(phrase: str) -> tuple[str, ...]:
    """Split an author's phrase into words, dropping any emphasis and final punctuation."""
    words = list(words_of(phrase.strip("*_ ")))
    while any(map(is_word, words)) and not is_word(words[-1]) and words[-1] not in ")]\"'”’%+#":
        words.pop()
    return tuple(words)


def _has_content(filler: Filler, phrase: tuple[str, ...], topic: tuple[str, ...]) -> bool:
    """Whether a sentence that is worded like a filler also says something that the reader needs."""
    vocabulary = builtin.vocabulary()
    if filler.place == "closing":
        words = phrase + topic
        if any(word[0].isdigit() or word in vocabulary.word_list("caveat") for word in words):
            return True
        # "Shall I write it in C or Go?" asks for a choice, but "... or add more tests?" only offers more.
        if "or" in topic and vocabulary.word_list("more").isdisjoint(words):
            return True
    if not topic:
        return False
    banned = vocabulary.slot("|".join(["<caveat>", *filler.unless])).words or frozenset()
    return len(topic) > _MAX_TOPIC_WORDS or not banned.isdisjoint(topic) or _has_second_clause(topic)


def _has_second_clause(topic: tuple[str, ...]) -> bool:
    """Whether a topic runs on, as in "with the move, the van is booked" or "with it and check the logs"."""
    word_list = builtin.vocabulary().word_list
    if any(first == "and" and second in word_list("verb") for first, second in pairwise(topic)):
        return True
    outside_brackets = _BRACKETED.sub("", " ".join(topic))
    _, *parts = (part.split() for part in outside_brackets.replace("e.g . ,", "e.g").split(","))
    is_list = len(parts) > 1 and parts[-1][:1] in (["and"], ["or"])
    for words in parts:
        is_item = is_list and len(words) <= _MAX_LIST_ITEM_WORDS
        adds_to_offer = words[:2] == ["and", "i"] or not word_list("for-example").isdisjoint(words[:1])
        if not is_item and not adds_to_offer:
            return True
    return False


def _with_punctuation(
    role: _PhraseRole, text: str, start: int, end: int, limit: int, emphasis: str
) -> FillerMatch | None:
    """Extend a phrase over its punctuation and emphasis. Return None unless it is a sentence or a lead-in."""
    is_emphasis_closed = text.startswith(emphasis, end, limit)
    if is_emphasis_closed:
        end += len(emphasis)
    stop = _text_at(_FULL_STOP, text, end, limit)
    if stop == "." and end + 1 < limit and read_stop(text, end) is not Stop.ENDS:
        return None  # Cutting here could leave half a sentence.
    pause = "" if stop else _text_at(_PAUSE, text, end, limit)
    end += len(stop or pause)
    if not is_emphasis_closed:
        emojis = _text_at(_EMOJIS, text, end, limit)
        if text.startswith(emojis + emphasis, end, limit):
            end += len(emojis + emphasis)
        elif text.startswith(emphasis, start):
            start += len(emphasis)  # The emphasis continues past the filler, so it stays.
        else:
            return None
    if not pause:
        after = end + len(_text_at(_EMOJIS, text, end, limit))
        ends_with_emoji = after > end and _NEXT_SENTENCE.match(text, after, limit)
        if stop or after == limit or ends_with_emoji or _NEW_LINE.match(text, after, limit):
            is_question = "?" in stop and role.filler.place == "opening"  # "Sure?" is not "Sure!".
            is_advice = role.filler.is_exclaimed and stop == "."
            if role.form == "lead-in" or is_question or is_advice or text.startswith(("*", "_"), after):
                return None
            return FillerMatch(role.filler, start, after, is_sentence=True)
    if role.form in ("sentence", "start"):
        return None
    # Without its lead-in, "Certainly, Master Developer!" would be a bare name.
    if role.filler.place == "opening" and _NAME.match(text, end, limit):
        return None
    has_pause = bool(pause) or text.endswith((" but", ", and"), 0, end)
    if _is_removable(role.filler, _rest_of_sentence(text, end, limit), has_pause):
        return _with_capital(FillerMatch(role.filler, start, end, is_sentence=False), text, limit)
    return None


def _rest_of_sentence(text: str, start: int, limit: int) -> list[str]:
    limit = min(limit, start + MAX_FILLER_LENGTH)
    words: list[str] = []
    for word, offset, _ in tokens(text, start, limit):
        if word == "\n":
            continue
        if ends_sentence(text, word, offset) or len(words) == _LOOKAHEAD_WORDS:
            break
        if word != ".":
            words.append(word)
    return words


def _is_removable(lead_in: Filler, following: list[str], has_pause: bool) -> bool:
    """Whether the words after a lead-in make a sentence without it."""
    if not following or is_break(following[0]):
        return False
    first = following[0]
    if lead_in is CUSTOM_FILLER:
        return has_pause
    if lead_in.before:
        return first in lead_in.before and (has_pause or first == "i")
    if lead_in.place == "opening" and (_discusses_opener(following) or _is_address(following)):
        return False
    # In "Of course, Ada." and "Sure, if you have root." the lead-in is the answer.
    if first in builtin.vocabulary().word_list("conditional"):
        return has_pause and "," in following
    has_clause = len(following) > 1 and not is_break(following[1])
    return has_pause and has_clause and first not in builtin.vocabulary().word_list("dependent")


def _is_address(following: list[str]) -> bool:
    """Whether the words after an opener only address the reader, as in "Sure, my friend!"."""
    clause = list(takewhile(lambda word: not is_break(word), following))
    return len(clause) <= _MAX_LIST_ITEM_WORDS and clause[-1] in builtin.vocabulary().word_list("addressee")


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
    all_tokens = tokens(text, start, start + _LOOKAHEAD_CHARACTERS)
    ahead = list(islice(dropwhile(lambda token: token[0][0] in "*_(", all_tokens), _LOOKAHEAD_WORDS))
    words = [word for word, _, _ in ahead]
    if not words:
        return False
    word_list = builtin.vocabulary().word_list
    if words[0] in word_list("connective") or _CONNECTIVE_PHRASE.match(" ".join(words)):
        return True
    # A condition with no main clause reaches its full stop before any comma.
    if words[0] in word_list("conditional"):
        for word, offset, _ in ahead:
            if word in ",:" or ends_sentence(text, word, offset):
                return word in (".", "!")
    return False


def skip_space(text: str, position: int) -> int:
    return position + len(_text_at(_SPACE, text, position, len(text)))


def _text_at(pattern: re.Pattern[str], text: str, start: int, limit: int) -> str:
    match = pattern.match(text, start, limit)
    return match[0] if match else ""
