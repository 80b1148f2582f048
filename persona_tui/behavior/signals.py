"""Finding the phrases and patterns in a message that are evidence for each label."""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress, islice
from typing import NamedTuple, TypeVar

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Signal
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.phrases import (
    UNSPACED,
    PhraseMatcher,
    ends_sentence,
    is_break,
    is_word,
    literal_slot,
    slots_of,
    tokens,
    words_of,
)

T = TypeVar("T")
CUSTOM_SIGNAL = "your signal"
"""The rule name for a phrase from the author's `behavior.yaml`."""

# Where a word stands. Each position also counts as the ones before it.
_ANYWHERE, _CLAUSE_START, _MESSAGE_START = range(3)
_ANCHORS = {"^": _CLAUSE_START, "^^": _MESSAGE_START}
_PHRASE_OPTIONS = ("phrases", "unless", "after")

_QUOTED = re.compile(r'```.*?(?:```|\Z)|`[^`\n]++`|(?<!\w)"[^"\n]++"|“[^“”\n]++”', re.DOTALL)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHARACTERS_PER_WORD = 1.5
_NEGATION_DISTANCE = 3
_MAX_SHAPE_MATCHES = 1000
_SHAPES = {
    "capitals": r"(?<![\w'’])[A-Z][A-Z'’]++(?:,? [A-Z][A-Z'’]*+\b)++"
    r"|\b(?:AGAIN|STILL|NOT|NEVER|NOTHING|WHY|STOP)\b",
    "exception": r"\b[A-Z][A-Za-z]{1,40}(?:Error|Exception)\b"
    r"|\bE(?:CONN[A-Z]{4,8}|NOENT|ACCES|PERM|ADDRINUSE)\b"
    r"|\bERR_[A-Z_]++|\bSIG(?:SEGV|ABRT|KILL)\b|\bCrashLoopBackOff\b|\bOOMKilled\b",
    "log line": r'(?m)^ {0,8}(?:File "[^"\n]{1,200}", line \d++|at [\w.$<>]{1,200}+ ?\([^()\n]{1,200}:\d++\)'
    r"|(?i:fatal|panic|error|warning)(?:\[\w{1,9}\])?:|npm ERR!|E: )",
    "code": r"`[^`\n]++`|```|(?<![\w-])--[a-z][\w-]++|(?<![\w/.:])[~.]?/[\w.-]++/[\w./-]*+"
    r"|\b[A-Za-z][A-Za-z0-9]*+(?:_\w++|\(\))|\b[a-z]{2,}+[A-Z][a-z]\w*+|\bv\d++(?:\.\d++)*+\b"
    r"|\b\d{1,4}+(?:\.\d{1,4}+){2,3}+\b"
    r"|\b\w++\.(?:py|js|ts|tsx|jsx|json|ya?ml|toml|sh|rs|go|java|cpp|rb|php|sql|conf|ini|env|lock|log)\b",
    # Only hints, because brands are written like this too.
    "code-like": r"\b(?:[A-Z][a-z]++){2,}+\b|\bhttps?://|(?<!\S)/[a-z]{2,}+\b|[=!<>]=|[=-]>|::|&&|[{}]"
    r"|\b[a-z]{2,}+\.[a-z]{2,}+[.(]",
}
_SHOUTED_WORDS = frozenset(
    "THE THIS THAT YOU YOUR IS ARE WAS IT I MY ME WHY WHAT HOW NOT NEVER NOTHING AGAIN STILL STOP "  # noqa: SIM905
    "JUST DO DON'T DON’T WON'T WON’T FIX WORK WORKS WORKING SO NO COME".split()
)
_SQL_WORDS = frozenset(["SELECT", "NULL", "EXISTS", "FOUND", "IN", "LIKE", "TABLE", "EDIT"])


class Message:
    """A tokenized message. Each list or array that it starts with has one entry for each token."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        self.positions = bytearray()
        self.is_sentence_end = bytearray()
        lead_ins = builtin.vocabulary().word_list("lead-in")
        position = _MESSAGE_START
        for word, start, end in tokens(text):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
            self.positions.append(position)
            is_end = ends_sentence(text, word, start)
            self.is_sentence_end.append(is_end)
            if is_break(word) and (is_end or word != "."):
                position = max(position, _CLAUSE_START)
            elif position != _ANYWHERE and word not in lead_ins and is_word(word):
                position = _ANYWHERE

    @cached_property
    def length(self) -> int:
        """The number of words, estimated for scripts that have no spaces."""
        runs = _UNSPACED_RUN.findall(self.text)
        extra_words = sum(max(0, round(len(run) / _CHARACTERS_PER_WORD) - 1) for run in runs)
        return len(self.text.split()) + extra_words

    @cached_property
    def in_quotes(self) -> bytearray:
        """For each token, whether it is inside quotes or code. A wholly quoted message does not count."""
        flags = bytearray(len(self.words))
        for match in _QUOTED.finditer(self.text):
            first, last = self.token_range(*match.span())
            flags[first:last] = b"\1" * (last - first)
        return bytearray(len(flags)) if all(flags) else flags

    @cached_property
    def in_question(self) -> bytearray:
        """For each token, whether it is inside a question, where a bare verb is not a command."""
        flags = bytearray(len(self.words))
        question_words = builtin.vocabulary().word_list("asker")
        openers = question_words | builtin.vocabulary().word_list("auxiliary")
        first = None
        for index, word in enumerate([*self.words, "."]):
            if index == len(self.words) or self.is_sentence_end[index]:
                if first is not None and (word[0] == "?" or self.words[first] in question_words):
                    flags[first:index] = b"\1" * (index - first)
                first = None
            elif first is None and self.positions[index] != _ANYWHERE and word in openers:
                first = index
        return flags

    @cached_property
    def sentence_numbers(self) -> Sequence[int]:
        """For each token, how many sentences have ended before it."""
        return array("q", accumulate(self.is_sentence_end, initial=0))

    @cached_property
    def clause_starts(self) -> Sequence[int]:
        return array("q", compress(range(len(self.words)), self.positions))

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """Convert a span of characters to a range of tokens."""
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def clause_ends_at(self, index: int) -> bool:
        return index == len(self.words) or not (is_word(self.words[index]) or self.words[index] in '"“`')

    def is_negated(self, index: int) -> bool:
        negators = builtin.vocabulary().word_list("negator")
        skipped = builtin.vocabulary().word_list("negation-carrier")
        for word in reversed(self.words[max(0, index - _NEGATION_DISTANCE) : index]):
            if word not in skipped:
                return word in negators
        return False


@lru_cache(maxsize=1)  # Tone, intent and urgency all read the same message.
def tokenize_message(text: str) -> Message:
    return Message(text)


class Hit(NamedTuple):
    """A rule's match, as the range `first:last` of the message's tokens."""

    signal: Signal
    first: int
    last: int


class _PhraseRole(NamedTuple):
    signal: Signal
    option: str
    must_end_clause: bool


class SignalMatcher:
    """The compiled rules for one kind of label: tone, intent or urgency."""

    def __init__(
        self, kind: str, custom: Iterable[Sequence[str]], ignore: Iterable[str], disable: Collection[str]
    ) -> None:
        self._signals = [signal for signal in builtin.signals(kind) if signal.name not in disable]
        self._labels = tuple(dict.fromkeys(signal.label for signal in self._signals))
        self._with_shapes = [signal for signal in self._signals if signal.shape]
        by_position: dict[int, list[tuple[Sequence[str], _PhraseRole]]] = defaultdict(list)
        for signal in self._signals:
            for option in _PHRASE_OPTIONS:
                for slots in map(slots_of, getattr(signal, option)):
                    role = _PhraseRole(signal, option, must_end_clause=slots[-1] == "$")
                    word_slots = [slot for slot in slots if slot not in ("^", "^^", "$")]
                    by_position[_ANCHORS.get(slots[0], _ANYWHERE)].append((word_slots, role))
        slot = builtin.vocabulary().slot
        self._built_in = {position: PhraseMatcher(group, slot) for position, group in by_position.items()}
        signals = {label: Signal(CUSTOM_SIGNAL, label) for label in TEACHABLE[kind]}
        own = [(words_of(phrase), signals[label]) for its_kind, label, phrase in custom if its_kind == kind]
        self._custom = PhraseMatcher(own, literal_slot)
        self._ignored = PhraseMatcher([(words_of(phrase), None) for phrase in ignore], literal_slot)

    def find(self, message: Message) -> dict[str, list[Hit]]:
        """Return the hits by label: custom hits first, then built-in hits in the message's order."""
        custom = [Hit(*match) for match in _scan(self._custom, message)]
        ignored = _covered_tokens((first, last) for _, first, last in _scan(self._ignored, message))
        # A custom phrase replaces the built-in meaning of the same words.
        replaced = _covered_tokens((hit.first, hit.last) for hit in custom)
        built_in = []
        for hit in self._built_in_hits(message):
            span = range(hit.first, hit.last)
            if ignored.isdisjoint(span) and not replaced.issuperset(span):
                built_in.append(hit)
        found = _by_label(custom)
        for label, hits in self._drop_yielding(_by_label(built_in), set(found)).items():
            found.setdefault(label, []).extend(sorted(hits, key=lambda hit: (hit.first, -hit.last)))
        return found

    def _built_in_hits(self, message: Message) -> Iterator[Hit]:
        hits = []
        cancelled: dict[Signal, set[int]] = defaultdict(set)
        # For each rule and sentence, where the first of the rule's `after` phrases starts.
        cues: dict[tuple[Signal, int], int] = {}
        for position, matcher in self._built_in.items():
            for role, first, last in _scan(matcher, message, position):
                if role.must_end_clause and not message.clause_ends_at(last):
                    continue
                if role.option == "unless":
                    cancelled[role.signal].update(range(first, last))
                elif role.option == "after":
                    key = role.signal, message.sentence_numbers[first]
                    cues[key] = min(first, cues.get(key, first))
                else:
                    hits.append(Hit(role.signal, first, last))
        for signal in self._with_shapes:
            for start, end in find_shape(signal.shape, message.text):
                hits.append(Hit(signal, *message.token_range(start, end)))
        for hit in hits:
            if hit.signal.after:
                cue = cues.get((hit.signal, message.sentence_numbers[hit.first]))
                if cue is None or cue > hit.first:
                    continue
            span = range(hit.first, hit.last)
            if cancelled[hit.signal].isdisjoint(span) and not _is_ruled_out(hit, message):
                yield hit

    def _drop_yielding(self, found: dict[str, list[Hit]], custom_labels: set[str]) -> dict[str, list[Hit]]:
        """Drop each hit whose `yields_to` names a label that other words signal."""
        # A rule yields only to later labels, so those are decided first.
        for label in reversed(self._labels):
            hits = found.pop(label, [])
            if hits and any(hit.signal.yields_to for hit in hits):
                own = _covered_tokens((hit.first, hit.last) for hit in hits)
                rivals = {other for other in found if any(hit.first not in own for hit in found[other])}
                rivals |= custom_labels - {label}
                hits = [hit for hit in hits if rivals.isdisjoint(hit.signal.yields_to)]
            if hits:
                found[label] = hits
        return found


def find_shape(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans that match a rule's `shape`."""
    for match in islice(re.finditer(_SHAPES[name], text), _MAX_SHAPE_MATCHES):
        if name != "capitals" or _is_shouted(match[0]):
            yield match.span()


def _is_shouted(capitals: str) -> bool:
    """Whether words in capitals are everyday words, rather than acronyms or SQL."""
    words = capitals.replace(",", "").split()
    everyday = _SHOUTED_WORDS.intersection(words)
    # One short word is not enough: "the API, I think", "IT HR".
    return sum(map(len, everyday)) > 2 and _SQL_WORDS.isdisjoint(words)


def _scan(matcher: PhraseMatcher[T], message: Message, at: int = _ANYWHERE) -> Iterator[tuple[T, int, int]]:
    """Yield the value and token range of each phrase that starts at a token in position `at`."""
    words, first_words = message.words, matcher.start.next_words
    any_start = matcher.start.takes_unlisted_words
    if not first_words and not any_start:
        return
    candidates = range(len(words)) if at == _ANYWHERE else message.clause_starts
    for first in candidates:
        word = words[first]
        if (any_start or word in first_words) and message.positions[first] >= at:
            last = first + 1
            state = matcher.start.step(word)
            while state:
                for value in state.matches:
                    yield value, first, last
                state = state.step(words[last]) if last < len(words) else None
                last += 1


def _is_ruled_out(hit: Hit, message: Message) -> bool:
    """Whether the hit is empty, or one of its rule's options rejects it."""
    signal, first, last = hit
    return bool(
        first >= last
        or (signal.max_words and message.length > signal.max_words)
        or (not signal.in_quotes and message.in_quotes[first])
        or (signal.negatable and message.is_negated(first))
        or (signal.not_in_questions and first > 0 and message.in_question[first - 1])
    )


def _covered_tokens(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {index for span in spans for index in range(*span)}


def _by_label(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    found: dict[str, list[Hit]] = {}
    for hit in hits:
        found.setdefault(hit.signal.label, []).append(hit)
    return found
