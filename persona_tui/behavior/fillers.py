"""Recognising a filler phrase at a given place in a reply.

A filler is a whole sentence ("Sure!") or a lead-in ("Of course, ..."). Some sentences go on to name a
topic ("Good luck with the move!"). `filler_finder` decides where to look.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import CUSTOM_FILLER, Filler, FillerPlace, word_list
from persona_tui.behavior.filler_context import MAX_FILLER_LENGTH, has_content, is_removable, rest_of_sentence
from persona_tui.behavior.notation import literal_slot, slots_of
from persona_tui.behavior.phrases import PhraseMatcher, State
from persona_tui.behavior.spans import text_at
from persona_tui.behavior.tokens import is_word, tokens, words_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.sentences import EMOJI, Stop, read_stop

T = TypeVar("T")
_Places = tuple[FillerPlace, ...]

_MAX_WARM_UP_WORDS = 3
_DASHES = ("—", "–", "-")

_PLAIN_WORD = lazy_pattern(r"[A-Za-z]{1,40}+(?=[ ,])")
_EMPHASIS = lazy_pattern(r"[*_]{0,3}")
_STRESS = lazy_pattern(r"(?<= )[*_]{1,2}[A-Za-z]")
_FULL_STOP = lazy_pattern(rf" ?(?:[.!?…]{{1,9}}(?=[\s*_]|{EMOJI}|$)|[。！？]{{1,9}})")
_STOP_INSIDE_QUOTES = lazy_pattern(r'[.!]["”](?!\S)')
_STRESSED_WORDS = lazy_pattern(r"(?<= )([*_]{1,2})([A-Za-z][^*_]*+)\1")
_PAUSE = lazy_pattern(r" ?(?:[,:](?![^\s*_])|[，：、—–]|--?(?=\s))")
_EMOJIS = lazy_pattern(rf"(?: ?{EMOJI}| [:;]-?\)){{0,12}}")
_LEADING_EMOJIS = lazy_pattern(rf"(?:{EMOJI} ?){{0,12}}")
# Plain words only: a number, a link, a colon or a dash is a sign of real content.
_TOPIC_GAP = r"[ ,(/*'’-]{0,4}+"
_ABBREVIATION = r"e\.g\.|etc\.(?=[,)])|[A-Z](?:\.[A-Z])++(?=\.)"
_DOTTED_NAME = r"[A-Za-z]*+\.(?:js|NET)\b"  # Node.js and ASP.NET are not links.
_QUOTED_NAME = r'["“](?:[A-Z][a-z]++ ?){1,4}+(?:["”]|(?=[.!]["”]))'  # Such as "Tower Bridge".
_TOPIC_WORD = rf"(?:{_ABBREVIATION}|{_DOTTED_NAME}|{_QUOTED_NAME}|[^\W\d_]++)"
_CLOSING_BRACKET_OR_EMPHASIS = r"(?:\*{0,2}\)|\*{1,2}(?=[ ,]))?"
_TOPIC = lazy_pattern(f"(?:{_TOPIC_GAP}{_TOPIC_WORD}{_CLOSING_BRACKET_OR_EMPHASIS})*+")
# Up to five capitalised words that end a clause, such as "Master Developer!".
_NAME = lazy_pattern(r"\s*+[*_]{0,3}(?:(?:[A-Z][\w'’-]{1,30}+|of|the) ?){1,5}+[*_]{0,3}[,.!?:]")
# The reader's name, or a word for the reader, at the end of a clause: ", Sam!" or ", my friend —".
_ADDRESS = lazy_pattern(
    rf", (?:(?P<name>[A-Z][a-zà-ÿ]{{1,20}}+)|(?:my )?friend)(?=[*_]{{0,3}} ?(?:[.!—–]|{EMOJI}|$))"
)
_LAST_CAPITALISED_WORD = lazy_pattern(r"(?<=[a-z] )[A-Z][a-z]++\Z")
_NAMES_WITH_EXCLAMATION = frozenset({"Yahoo", "Jeopardy", "Joomla", "Wham", "Panic", "Yum", "Kahoot"})
_NEXT_SENTENCE = lazy_pattern(r"\s++[*_]{0,3}[A-Z]")
_NEW_LINE = lazy_pattern(r"[ \t]*+[\r\n]\s*+(?![a-z])")
_LIST_BELOW = lazy_pattern(r"[ \t]*+[\r\n]\s*+(?:[-*+•]|\d++[.)]) ")
_SPACE_AND_EMPHASIS = lazy_pattern(r"\s*+[*_]{0,3}")
# A word, its contraction, and the start of the next word. A path, a call or a dotted name does not match.
_FIRST_WORDS = lazy_pattern(r"([^\W\d_]{1,40}+)(['’][a-z]{1,2})?(?![\w/=(]|[.:-]\w)[*_]{0,3} ?([a-z]{0,9})")
_KEPT_ENDINGS = ")]\"'”’%+#"  # Marks that belong to the word before them, as in "C++" and "100%".
_ENGLISH_ENDING = lazy_pattern(r"[a-z]{3,}(?:ing|tions?|sions?|ments?|ness|ity|ly|ed|ous|ful|ance|ence|ism)")


class FillerMatch(NamedTuple):
    filler: Filler
    start: int
    end: int
    is_sentence: bool
    capitalize_at: int | None = None
    """The offset of a letter that must become a capital once this lead-in is removed."""


class _Form(Enum):
    """How a phrase must stand in the text to be filler."""

    SENTENCE = auto()
    START = auto()
    """It starts a sentence that goes on to name a topic."""
    LEAD_IN = auto()
    SENTENCE_OR_LEAD_IN = auto()


class _FillerPhrase(NamedTuple):
    filler: Filler
    form: _Form


class _PunctuatedPhrase(NamedTuple):
    """A phrase's span with its punctuation and emphasis. At most one of `stop` and `pause` is set."""

    start: int
    end: int
    stop: str
    pause: str


class FillerMatcher:
    """The compiled filler rules."""

    def __init__(self, strip: Iterable[str], ignore: Iterable[str], disable: Collection[str]) -> None:
        self._disable = disable
        self._built_in: dict[_Places, PhraseMatcher[_FillerPhrase]] = {}
        self._custom = _compile_custom(strip, _FillerPhrase(CUSTOM_FILLER, _Form.SENTENCE_OR_LEAD_IN))
        self._ignored = _compile_custom(ignore, None)

    def match(self, text: str, start: int, limit: int, places: _Places) -> FillerMatch | None:
        """Return the longest filler at `start` that ends by `limit` and belongs in one of `places`."""
        if not self._may_start_here(text, start, limit, places):
            return None
        matches = self._matches(text, start, limit, places)
        if not self._disable:
            return next(matches, None)
        # Rules overlap. Words that a disabled rule matches stay, whichever other rule matches them too.
        found = list(matches)
        spared_ends = {match.end for match in found if match.filler.name in self._disable}
        for match in found:
            if match.end not in spared_ends or match.filler is CUSTOM_FILLER:
                return match
        return None

    def _may_start_here(self, text: str, start: int, limit: int, places: _Places) -> bool:
        """A quick test, since the first word rules out most sentences."""
        first = _PLAIN_WORD.match(text, start, limit)
        if first is None:
            return True
        word = _first_word(first[0])
        return word in word_list("warm-up") or bool(_step_all(self._start_states(places), word))

    def _start_states(self, places: _Places) -> list[State[_FillerPhrase]]:
        if places not in self._built_in:
            self._built_in[places] = _compile_built_in(places)
        return [self._built_in[places].start, self._custom.start]

    def _matches(self, text: str, start: int, limit: int, places: _Places) -> Iterator[FillerMatch]:
        """Yield every filler at `start`, longest first, including those of disabled rules."""
        emojis = text_at(_LEADING_EMOJIS, text, start, limit)
        emphasis = text_at(_EMPHASIS, text, start + len(emojis), limit)
        phrases = []
        if emojis:  # An author's phrase may start with one.
            phrases += self._phrases_at(text, start, limit, places)
        phrases += self._phrases_with_warm_up(text, start + len(emojis + emphasis), limit, places)
        for phrase, phrase_end in reversed(phrases):
            end = phrase_end
            if phrase.form is _Form.START:
                end = _topic_end(text, end, min(limit, start + MAX_FILLER_LENGTH))
            elif phrase.filler.is_social:
                end += _address_length(text, end, limit)
            punctuated = _with_punctuation(text, start, end, limit, emphasis)
            if punctuated is None:
                continue
            match = _as_sentence_or_lead_in(phrase, text, punctuated, limit)
            if match is None or (emojis and not match.is_sentence):
                continue
            if phrase.filler is CUSTOM_FILLER:
                yield match
                continue
            words = words_of(text[start:phrase_end])
            topic = words_of(text[phrase_end:end]) if phrase.form is _Form.START else ()
            if not self._is_ignored(text[start:end]) and not has_content(phrase.filler, words, topic):
                yield match

    def _phrases_with_warm_up(
        self, text: str, start: int, limit: int, places: _Places
    ) -> list[tuple[_FillerPhrase, int]]:
        """Like `_phrases_at`, but also after warm-up words such as "Oh wow,"."""
        phrases = self._phrases_at(text, start, limit, places)
        position = start
        for _ in range(_MAX_WARM_UP_WORDS):
            warm_up = _warm_up_word().match(text, position, limit)
            if warm_up is None:
                break
            position = warm_up.end()
            for phrase, end in self._phrases_at(text, position, limit, places):
                if phrase.filler.is_social or phrase.filler.place is FillerPlace.CLOSING:
                    phrases.append((phrase, end))
            phrases.sort(key=lambda found: (found[1], found[0].filler is CUSTOM_FILLER))
        return phrases

    def _phrases_at(
        self, text: str, start: int, limit: int, places: _Places
    ) -> list[tuple[_FillerPhrase, int]]:
        """Return each phrase that starts here, with its end: shortest first, built-in before custom."""
        phrases = []
        states = self._start_states(places)
        stress = ""  # The mark that opened an emphasis within the phrase: "That is *such* a good question".
        for word, word_start, end in tokens(text, start, min(limit, start + MAX_FILLER_LENGTH)):
            if word == "\n":
                continue
            if word == stress:
                stress = ""
            elif not stress and word[0] in "*_" and _STRESS.match(text, word_start, limit):
                stress = word
            else:
                states = _step_all(states, word)
            if not states:
                break
            if stress:
                continue
            for state in states:
                for phrase in state.matches:
                    phrases.append((phrase, end))
        return phrases

    def _is_ignored(self, sentence: str) -> bool:
        """Whether one of the author's `ignore` phrases is anywhere in the sentence."""
        if not self._ignored.phrases:
            return False
        states: list[State[None]] = []
        for word in words_of(sentence):
            states = _step_all([*states, self._ignored.start], word)
            if any(state.matches for state in states):
                return True
        return False


@lru_cache(maxsize=1024)
def _first_word(written: str) -> str:
    """Return a word in its normal form. That of "Im" is "i"."""
    return words_of(written)[0]


@cache
def _warm_up_word() -> re.Pattern[str]:
    words = "|".join(sorted(word_list("warm-up")))
    return re.compile(rf"(?:{words})(?:,? | ?[—–] ?| - |(?:…|\.\.\.) ?)(?=[A-Za-z])", re.IGNORECASE)


def _compile_built_in(places: _Places) -> PhraseMatcher[_FillerPhrase]:
    compiled = []
    for filler in builtin.fillers():
        if filler.place not in places:
            continue
        by_form = {
            _Form.START: filler.starts,
            _Form.SENTENCE: filler.sentences,
            _Form.LEAD_IN: filler.lead_ins,
        }
        for form, phrases in by_form.items():
            for phrase in phrases:
                compiled.append((slots_of(phrase), _FillerPhrase(filler, form)))
    return PhraseMatcher(compiled, builtin.vocabulary().slot)


def _compile_custom(phrases: Iterable[str], value: T) -> PhraseMatcher[T]:
    compiled = []
    for phrase in phrases:
        if words := _custom_phrase_words(phrase):
            compiled.append((words, value))
    return PhraseMatcher(compiled, literal_slot)


def _step_all(states: list[State[T]], word: str) -> list[State[T]]:
    """Return the states that follow these on the word."""
    next_states = []
    for state in states:
        if next_state := state.step(word):
            next_states.append(next_state)
    return next_states


def _topic_end(text: str, start: int, limit: int) -> int:
    """Return where a topic's plain words end. They go on past an abbreviation."""
    end = start + len(text_at(_TOPIC, text, start, limit))
    while text.startswith(". ", end, limit) and read_stop(text, end) is Stop.CONTINUES:
        end += 1 + len(text_at(_TOPIC, text, end + 1, limit))
    return end


def _address_length(text: str, start: int, limit: int) -> int:
    """Return the length of ", Sam" in "Great question, Sam!". In "Good catch, Fixed." it is 0."""
    address = _ADDRESS.match(text, start, limit)
    if address is None:
        return 0
    name = (address["name"] or "").lower()
    if name in word_list("ordinary") or name in word_list("reply-word") or name.endswith(("ed", "ing")):
        return 0
    return len(address[0])


def _custom_phrase_words(phrase: str) -> tuple[str, ...]:
    """Split an author's phrase into words, dropping any emphasis and final punctuation."""
    words = list(words_of(_STRESSED_WORDS.sub(r"\2", phrase).strip("*_ ")))
    if any(is_word(word) for word in words):
        while not is_word(words[-1]) and words[-1] not in _KEPT_ENDINGS:
            words.pop()
    return tuple(words)


def _is_exclamation_in_name(text: str, start: int, offset: int, limit: int) -> bool:
    """Return whether the "!" at an offset may be inside a name, as in "about Yahoo! Mail."."""
    last_word = _LAST_CAPITALISED_WORD.search(text, start, offset)
    if last_word is None or not text.startswith("! ", offset, limit):
        return False
    if last_word[0] in _NAMES_WITH_EXCLAMATION:
        return True
    rest_of_name = _NAME.match(text, offset + 1, limit)
    return rest_of_name is not None and rest_of_name[0].endswith((".", "!", "?"))


def _with_punctuation(text: str, start: int, end: int, limit: int, emphasis: str) -> _PunctuatedPhrase | None:
    """Extend a phrase over its punctuation and emphasis. Return None if it cannot be cut out cleanly."""
    is_emphasis_closed = text.startswith(emphasis, end, limit)
    if is_emphasis_closed:
        end += len(emphasis)
    stop = text_at(_FULL_STOP, text, end, limit)
    if not stop and text.count('"', start, end) + text.count("“", start, end) > 0:
        stop = text_at(_STOP_INSIDE_QUOTES, text, end, limit)
    if stop == "." and end + 1 < limit and read_stop(text, end) is not Stop.ENDS:
        return None  # Cutting here could leave half a sentence.
    if stop == "!" and _is_exclamation_in_name(text, start, end, limit):
        return None
    pause = "" if stop else text_at(_PAUSE, text, end, limit)
    end += len(stop or pause)
    if not is_emphasis_closed:
        emojis = text_at(_EMOJIS, text, end, limit)
        if text.startswith(emojis + emphasis, end, limit):
            end += len(emojis + emphasis)
        elif text.startswith(emphasis, start):
            start += len(emphasis)  # The emphasis continues past the filler, so it stays.
        else:
            return None
    return _PunctuatedPhrase(start, end, stop, pause)


def _as_sentence_or_lead_in(
    phrase: _FillerPhrase, text: str, span: _PunctuatedPhrase, limit: int
) -> FillerMatch | None:
    sentence_end = _sentence_end(text, span, limit)
    if sentence_end is None:
        return _as_lead_in(phrase, text, span, limit)
    # "Sure?" is not "Sure!".
    is_question = "?" in span.stop and phrase.filler.place in (FillerPlace.OPENING, FillerPlace.AMID_CHAT)
    is_advice = phrase.filler.is_exclaimed and span.stop == "."
    is_heading = phrase.filler.is_social and not span.stop and _LIST_BELOW.match(text, span.end)
    if is_heading:  # Such as "**Strong points**".
        return None
    if phrase.form is _Form.LEAD_IN or is_question or is_advice or text.startswith(("*", "_"), sentence_end):
        return None
    return FillerMatch(phrase.filler, span.start, sentence_end, is_sentence=True)


def _sentence_end(text: str, span: _PunctuatedPhrase, limit: int) -> int | None:
    """Return the end of the phrase and its emojis, or None if its sentence goes on."""
    if span.pause:
        return None
    end = span.end + len(text_at(_EMOJIS, text, span.end, limit))
    ends_with_emoji = end > span.end and _NEXT_SENTENCE.match(text, end, limit)
    if span.stop or end == limit or ends_with_emoji or _NEW_LINE.match(text, end, limit):
        return end
    return None


def _as_lead_in(phrase: _FillerPhrase, text: str, span: _PunctuatedPhrase, limit: int) -> FillerMatch | None:
    if phrase.form is _Form.START:
        return None
    if phrase.form is _Form.SENTENCE and not _is_remark_before_clause(phrase.filler, text, span, limit):
        return None
    # Without its lead-in, "Certainly, Master Developer!" would be a bare name.
    if phrase.filler.place is FillerPlace.OPENING and _NAME.match(text, span.end, limit):
        return None
    has_pause = bool(span.pause) or text.endswith((" but", ", and", "—and", "— and"), 0, span.end)
    if not is_removable(phrase.filler, rest_of_sentence(text, span.end, limit), has_pause):
        return None
    return _with_capital(FillerMatch(phrase.filler, span.start, span.end, is_sentence=False), text, limit)


def _is_remark_before_clause(filler: Filler, text: str, span: _PunctuatedPhrase, limit: int) -> bool:
    """Whether a social remark is set apart from a whole clause, as in "You nailed it — it was the cache"."""
    if not filler.is_social or filler.place is FillerPlace.CLOSING or not span.pause.endswith(_DASHES):
        return False
    return not word_list("subject").isdisjoint(rest_of_sentence(text, span.end, limit)[:1])


def _with_capital(match: FillerMatch, text: str, limit: int) -> FillerMatch | None:
    """Mark the letter to capitalize after a lead-in. Return None if the next word must keep its case."""
    letter = match.end + len(text_at(_SPACE_AND_EMPHASIS, text, match.end, limit))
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
    if word in word_list("program") and not contraction:
        return following in word_list("object")
    return not word.isascii() or word in word_list("ordinary") or _ENGLISH_ENDING.fullmatch(word) is not None
