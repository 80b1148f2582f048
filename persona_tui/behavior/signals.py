"""Finding the words and patterns in a message that point to each label."""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

from persona_tui.behavior import builtin
from persona_tui.behavior.builtin import Signal
from persona_tui.behavior.labels import TEACHABLE, Evidence, Verdict
from persona_tui.behavior.phrases import (
    SENTENCE_ENDS,
    UNSPACED,
    Phrases,
    is_break,
    is_word,
    literal,
    slots_of,
    tokens,
    words_of,
)
from persona_tui.behavior.tuning import Tuning

INSIDE, CLAUSE_START, OPENING = range(3)

_QUOTED = re.compile(r'```.*?(?:```|\Z)|`[^`\n]++`|(?<!\w)"[^"\n]++"|“[^“”\n]++”', re.DOTALL)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHARACTERS_A_WORD = 1.5
_NEGATION_REACH = 3


class Message:
    """The lists run in step, with an entry for each word or mark."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        self.positions = bytearray()
        lead_ins = builtin.vocabulary().named("lead-in")
        position = OPENING
        for word, start, end in tokens(text):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
            self.positions.append(position)
            if is_break(word):
                position = position or CLAUSE_START
            elif position and word not in lead_ins and is_word(word):
                position = INSIDE

    @cached_property
    def length(self) -> int:
        """Words between spaces, with an estimate for scripts that have no spaces."""
        runs = _UNSPACED_RUN.findall(self.text)
        return len(self.text.split()) + sum(max(0, round(len(run) / _CHARACTERS_A_WORD) - 1) for run in runs)

    @cached_property
    def quoted(self) -> bytearray:
        """Marks what stands in quotes or code, where words are mentioned rather than meant."""
        marks = bytearray(len(self.words))
        for match in _QUOTED.finditer(self.text):
            first, last = self.between(*match.span())
            marks[first:last] = b"\1" * (last - first)
        return marks if 0 in marks else bytearray(len(marks))

    @cached_property
    def asked(self) -> bytearray:
        """Marks each question, in whose later clauses a bare verb is not an order."""
        marks = bytearray(len(self.words))
        askers, auxiliaries = map(builtin.vocabulary().named, ("asker", "auxiliary"))
        first = None
        for index, word in enumerate([*self.words, "."]):
            if word[0] in SENTENCE_ENDS:
                if first is not None and (word[0] == "?" or self.words[first] in askers):
                    marks[first:index] = b"\1" * (index - first)
                first = None
            elif first is None and self.positions[index] and (word in askers or word in auxiliaries):
                first = index
        return marks

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The range of the words in a span of the text."""
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def ends_clause(self, index: int) -> bool:
        """Whether nothing of the clause is left from `index` on."""
        return index == len(self.words) or not (is_word(self.words[index]) or self.words[index] in '"“`')

    def is_negated(self, index: int) -> bool:
        negators = builtin.vocabulary().named("negator")
        carriers = builtin.vocabulary().named("negation-carrier")
        for word in reversed(self.words[max(0, index - _NEGATION_REACH) : index]):
            if word not in carriers:
                return word in negators
        return False


@lru_cache(maxsize=1)
def read_message(text: str) -> Message:
    return Message(text)


_MAX_MATCHES = 1000
_PATTERNS = {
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
}
_SHOUTED_WORDS = frozenset(
    "THE THIS THAT YOU YOUR IS ARE WAS IT I MY ME WHY WHAT HOW NOT NEVER NOTHING AGAIN STILL STOP "  # noqa: SIM905
    "JUST DO DON'T DON’T WON'T WON’T FIX WORK WORKS WORKING SO NO COME".split()
)
_SQL_WORDS = frozenset(["SELECT", "NULL", "EXISTS", "FOUND", "IN", "LIKE", "TABLE", "EDIT"])


def find_shape(name: str, text: str) -> Iterator[tuple[int, int]]:
    for match in islice(re.finditer(_PATTERNS[name], text), _MAX_MATCHES):
        if name != "capitals" or _is_shouted(match[0]):
            yield match.span()


def _is_shouted(capitals: str) -> bool:
    """Everyday words in capitals are shouted; acronyms and SQL are merely spelt that way."""
    words = capitals.replace(",", "").split()
    everyday = _SHOUTED_WORDS.intersection(words)
    # One short word proves little: "the API, I think", "IT HR".
    return sum(map(len, everyday)) > 2 and _SQL_WORDS.isdisjoint(words)


TAUGHT = "your signal"
MAX_EVIDENCE = 12

T = TypeVar("T")
_ANCHORS = {"^": CLAUSE_START, "^^": OPENING}
_MARKERS = frozenset([*_ANCHORS, "$"])


class Hit(NamedTuple):
    """A rule's match, as a range of the message's words."""

    signal: Signal
    first: int
    last: int


class _Meaning(NamedTuple):
    signal: Signal
    cancels: bool
    ends_clause: bool


class Signals:
    """The compiled rules for tone, for intent or for urgency."""

    def __init__(self, kind: str, tuning: Tuning) -> None:
        self._signals = [signal for signal in builtin.signals(kind) if signal.name not in tuning.disable]
        phrases: dict[int, list[tuple[Sequence[str], _Meaning]]] = defaultdict(list)
        for signal in self._signals:
            for cancels, written in enumerate((signal.phrases, signal.unless)):
                for slots in map(slots_of, written):
                    position = _ANCHORS.get(slots[0], INSIDE)
                    meaning = _Meaning(signal, bool(cancels), slots[-1] == "$")
                    phrases[position].append(([slot for slot in slots if slot not in _MARKERS], meaning))
        slot = builtin.vocabulary().slot
        self._phrases = {position: Phrases(group, slot) for position, group in phrases.items()}
        taught = {label: Signal(TAUGHT, label) for label in TEACHABLE[kind]}
        self._taught = Phrases(
            ((words_of(phrase), taught[label]) for of, label, phrase in tuning.signals if of == kind), literal
        )
        self._ignored = Phrases(((words_of(phrase), None) for phrase in tuning.ignore), literal)

    def find(self, message: Message) -> dict[str, list[Hit]]:
        """The hits for each label that has any: the author's first, then in the message's order."""
        taught = [Hit(*found) for found in _scan(self._taught, message)]
        ignored = _covered((first, last) for _, first, last in _scan(self._ignored, message))
        # What an author says a word means replaces what it meant before.
        claimed = _covered((hit.first, hit.last) for hit in taught)
        hits = [
            hit
            for hit in self._built_in(message)
            if ignored.isdisjoint(span := range(hit.first, hit.last)) and not claimed.issuperset(span)
        ]
        found = _by_label(taught)
        for label, kept in _settle(_by_label(hits), found, self._signals).items():
            found.setdefault(label, []).extend(sorted(kept, key=lambda hit: (hit.first, -hit.last)))
        return found

    def _built_in(self, message: Message) -> Iterator[Hit]:
        hits = []
        cancelled: dict[Signal, set[int]] = defaultdict(set)
        for position, phrases in self._phrases.items():
            for meaning, first, last in _scan(phrases, message, position):
                if meaning.ends_clause and not message.ends_clause(last):
                    continue
                if meaning.cancels:
                    cancelled[meaning.signal].update(range(first, last))
                else:
                    hits.append(Hit(meaning.signal, first, last))
        for signal in self._signals:
            if signal.shape:
                hits += [
                    Hit(signal, *message.between(*span)) for span in find_shape(signal.shape, message.text)
                ]
        for hit in hits:
            if _holds(hit, message) and cancelled[hit.signal].isdisjoint(range(hit.first, hit.last)):
                yield hit


def _scan(phrases: Phrases[T], message: Message, position: int = INSIDE) -> Iterator[tuple[T, int, int]]:
    words, positions, start = message.words, message.positions, phrases.start
    takes = start.takes
    for first, word in enumerate(words if takes else ()):
        if word in takes and positions[first] >= position:
            last = first + 1
            state = start.step(word)
            while state:
                for value in state.found:
                    yield value, first, last
                state = state.step(words[last]) if last < len(words) else None
                last += 1


def _holds(hit: Hit, message: Message) -> bool:
    signal, first, last = hit
    return not (
        first >= last
        or (signal.max_words and message.length > signal.max_words)
        or (not signal.in_quotes and message.quoted[first])
        or (signal.negatable and message.is_negated(first))
        or (signal.not_in_questions and first > 0 and message.asked[first - 1])
    )


def _covered(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {index for span in spans for index in range(*span)}


def _by_label(hits: Iterable[Hit]) -> dict[str, list[Hit]]:
    found: dict[str, list[Hit]] = {}
    for hit in hits:
        found.setdefault(hit.signal.label, []).append(hit)
    return found


def _settle(
    found: dict[str, list[Hit]], taught: dict[str, list[Hit]], signals: Sequence[Signal]
) -> dict[str, list[Hit]]:
    """Drop the hits that yield to a label signalled by other words. The last labels settle first."""
    for label in reversed(dict.fromkeys(signal.label for signal in signals)):
        hits = found.pop(label, [])
        if any(hit.signal.yields_to for hit in hits):
            own = _covered((hit.first, hit.last) for hit in hits)
            rivals = {other for other, theirs in found.items() if any(hit.first not in own for hit in theirs)}
            rivals.update(taught.keys() - {label})
            hits = [hit for hit in hits if rivals.isdisjoint(hit.signal.yields_to)]
        if hits:
            found[label] = hits
    return found


def evidence(hits: Iterable[Hit], message: Message) -> tuple[Evidence, ...]:
    """The first few hits that do not overlap, in the message's order."""
    kept: list[Evidence] = []
    for signal, first, last in hits:
        start, end = message.starts[first], message.ends[last - 1]
        if all(end <= other.start or other.end <= start for other in kept):
            kept.append(Evidence(signal.name, message.text[start:end], start, end))
            if len(kept) == MAX_EVIDENCE:
                break
    return tuple(sorted(kept, key=lambda item: item.start))


def first_of(verdicts: Sequence[Verdict]) -> Verdict:
    """The first verdict, holding the rest as outranked."""
    winner = verdicts[0]
    return Verdict(winner.label, winner.evidence, winner.reason, winner.fallback, tuple(verdicts[1:]))
