"""Choosing who answers a message: by keyword, then by meaning, and failing both by weight."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, MINYEAR, UTC, datetime, time
from functools import lru_cache
from math import floor, inf, isfinite, isnan
from pathlib import Path
from typing import Literal, NamedTuple, Self
from zoneinfo import ZoneInfo

from persona_tui.model.blocks import DEFAULT_WEIGHT
from persona_tui.model.clock import clock_time, is_time_zone
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import quoted
from persona_tui.model.unsafe_characters import visible
from persona_tui.model.word_forms import stem

# Comparing a message's words with keywords and descriptions

# Keywords, whatever their case and however their accents are encoded

# Matches, in a string of `_character_class` codes, the clusters whose length may change when folded.
# Normalising a run of marks takes quadratic time, so a run is cut at Unicode's stream-safe length.
_CLUSTER = re.compile(".m{1,30}|x")
_MAX_OCCURRENCES = 50


@dataclass(frozen=True)
class Hit:
    keyword: str
    start: int
    end: int
    is_inside_word: bool


class _Cluster(NamedTuple):
    folded_start: int
    folded_end: int
    source_start: int
    source_end: int


class FoldedText:
    """A case-folded and normalised text, which can map its offsets back to the original."""

    def __init__(self, source: str) -> None:
        alphabet = set(source)
        classes = source.translate({ord(character): _character_class(character) for character in alphabet})
        same_length = source.translate({ord(character): _fold(character)[0] for character in alphabet})
        pieces: list[str] = []
        self._clusters = [_Cluster(0, 0, 0, 0)]
        for found in _CLUSTER.finditer(classes):
            previous = self._clusters[-1]
            start, end = found.span()
            gap, piece = same_length[previous.source_end : start], _fold(source[start:end])
            pieces += [gap, piece]
            folded_start = previous.folded_end + len(gap)
            self._clusters.append(_Cluster(folded_start, folded_start + len(piece), start, end))
        self.text = "".join(pieces) + same_length[self._clusters[-1].source_end :]

    def hits(self, keywords: Iterable[str]) -> tuple[Hit, ...]:
        """Return one hit for each keyword that occurs, in the order of the text."""
        hits = filter(None, map(self._find, keywords))
        return tuple(sorted(hits, key=lambda hit: (hit.start, hit.end)))

    def _find(self, keyword: str) -> Hit | None:
        """Return the first occurrence as a whole word, or else the first occurrence inside a word."""
        needle = folded(keyword)
        if not needle.strip():
            return None
        first = None
        start = -1
        for _ in range(_MAX_OCCURRENCES):
            if (start := self.text.find(needle, start + 1)) < 0:
                break
            end = start + len(needle)
            is_inside = self._splits_word(start) or self._splits_word(end)
            hit = Hit(keyword, self._source_span(start)[0], self._source_span(end - 1)[1], is_inside)
            if not is_inside:
                return hit
            first = first or hit
        return first

    def _splits_word(self, offset: int) -> bool:
        return 0 < offset < len(self.text) and all(map(_is_in_word, self.text[offset - 1 : offset + 1]))

    def _source_span(self, offset: int) -> tuple[int, int]:
        """Return the span of the original text that one folded character came from."""
        index = bisect_right(self._clusters, offset, key=lambda cluster: cluster.folded_start) - 1
        cluster = self._clusters[index]
        if offset < cluster.folded_end:
            return cluster.source_start, cluster.source_end
        start = cluster.source_end + offset - cluster.folded_end
        return start, start + 1


@lru_cache(maxsize=16_384)
def folded(keyword: str) -> str:
    """Return the form in which keywords are compared."""
    return FoldedText(keyword).text


def _fold(cluster: str) -> str:
    lower = unicodedata.normalize("NFD", cluster).casefold()
    # Lowering the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFC", lower.replace("i\u0307", "i"))


def _character_class(character: str) -> str:
    """Return `m` for a combining mark, `x` for a character that folds to several, and `.` otherwise."""
    is_hangul_tail = "\u1160" <= character <= "\u11ff"
    if is_hangul_tail or unicodedata.category(character).startswith("M"):
        return "m"
    return "." if len(_fold(character)) == 1 else "x"


def _is_in_word(character: str) -> bool:
    """Wide characters never count: Chinese and Japanese have no spaces to show where a word ends."""
    return unicodedata.category(character)[0] in "LMN" and unicodedata.east_asian_width(character) != "W"


# Descriptions

_WORD = re.compile(r"[^\W_]{2,}")
_COMMON_WORD = re.compile(
    "an|the|and|or|but|of|to|in|on|at|by|for|with|from|as|is|are|be|it|its|this|that|you|we|me|my|our|your|do|can"
    "|could|would|please|when|what|how|use|used|agent|proactively|need|needs|want|help|some|all|any|have|has"
)
_NEARLY_THE_SAME = 0.8
_MIN_WORDS = 4


@lru_cache(maxsize=4096)
def _stems(text: str) -> dict[str, str]:
    """Return each word that says what a text is about, by its stem."""
    words = _WORD.findall(text[:4000].casefold())
    return {stem(word): word for word in words if not _COMMON_WORD.fullmatch(word)}


def word_overlaps(message: str, descriptions: Sequence[str]) -> list[tuple[float, tuple[str, ...]]]:
    """Return each description's share of the message's words, and those words. Rare words count more."""
    wanted, held = _stems(message), [_stems(description) for description in descriptions]
    counts = {word: sum(word in stems for stems in held) for word in wanted}
    weights = {word: math.log(1 + len(held) / max(count, 1)) for word, count in counts.items()}
    total, found = sum(weights.values()) or 1, []
    for stems in held:
        shared = sorted(wanted.keys() & stems.keys(), key=lambda word: (-weights[word], word))
        # Of two that have the same words, the shorter is more about them.
        focus = 1 - min(len(stems), 200) / 1000
        found.append(
            (focus * sum(weights[word] for word in shared) / total, tuple(wanted[word] for word in shared))
        )
    return found


def near_duplicates(descriptions: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index of each description that is nearly the same as an earlier one, and that one's."""
    held = [set(_stems(description)) for description in descriptions]
    counts = Counter(word for stems in held for word in stems)
    holders: dict[str, list[int]] = defaultdict(list)
    for index, stems in enumerate(held):
        # Two that are this alike must share one of their rarest words.
        rarest = sorted(stems, key=lambda word: (counts[word], word))[: len(stems) // 4 + 1]
        for other in sorted({other for word in rarest for other in holders[word]}):
            is_alike = len(stems & held[other]) >= _NEARLY_THE_SAME * len(stems | held[other])
            if is_alike and len(stems) >= _MIN_WORDS:
                yield index, other
                break
        for word in rarest:
            holders[word].append(index)


# Choosing who answers

THRESHOLD = 0.6
"""The score from which a persona answers by meaning."""
PENALTY = 0.3
"""The share of its weight that a persona loses outside its active hours."""
_DESCRIPTION_THRESHOLD = 0.12
_DESCRIPTION_CHARACTERS = 400
_MIN_SCORE_SHOWN = 0.05

Scorer = Callable[[str, Sequence["Candidate"]], Sequence[float]]
"""Returns how relevant a message is to each candidate, from 0 to 1, or NaN for no score."""
Reason = Literal["keyword", "semantic", "description", "fallback", ""]

_MAX_ZONE_NAME_LENGTH = 64


@dataclass(frozen=True)
class Hours:
    """A persona's active hours. They may run past midnight."""

    start: time
    end: time
    zone: ZoneInfo | None = None

    @classmethod
    def from_block(cls, block: object) -> Self | None:
        """Read an `active_hours` block. Return None unless both ends are valid times."""
        if not isinstance(block, Mapping):
            return None
        start, end = (clock_time(str(block.get(key))) for key in ("start", "end"))
        if start is None or end is None:
            return None
        return cls(start, end, _zone(str(block.get("timezone"))))

    def local_time(self, at: datetime) -> time:
        """Return the time of day in the persona's own time zone."""
        return (at.astimezone(self.zone) if self.zone else at).time()

    def contains(self, at: datetime) -> bool:
        now = self.local_time(at)
        if self.start < self.end:
            return self.start <= now < self.end
        return now >= self.start or now < self.end

    def __str__(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"


def parse_time(text: str) -> datetime:
    """Parse an ISO 8601 time, or `HH:MM` today. It is local unless an offset or a zone's name follows."""
    when, zone, words = text.strip(), None, text.split()
    if len(words) > 1 and (zone := _zone(words[-1])):
        when = " ".join(words[:-1])
    try:
        if (clock := clock_time(when)) is not None:
            found = datetime.combine(datetime.now(zone).date(), clock)
        else:
            found = datetime.fromisoformat(when.upper())
        # In the years 1 and 9999, converting to another zone can overflow.
        if MINYEAR < found.year < MAXYEAR:
            found = found.replace(tzinfo=found.tzinfo or zone)
            return found if found.tzinfo else found.astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    hint = "write 21:30, 21:30 Europe/Lisbon, 2025-01-15T21:30 or 2025-01-15T21:30-03:00"
    raise InvalidValueError(f"{quoted(text)} is not a time", hint)


def _zone(name: str) -> ZoneInfo | None:
    name = name.strip()
    return ZoneInfo(name) if len(name) <= _MAX_ZONE_NAME_LENGTH and is_time_zone(name) else None


@dataclass(frozen=True)
class Candidate:
    """A persona, reduced to what routing needs."""

    slug: str
    name: str = ""
    keywords: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    base_weight: float = DEFAULT_WEIGHT
    current_weight: float = DEFAULT_WEIGHT
    hours: Hours | None = None
    created_at: datetime | None = None
    description: str = ""
    """For an agent that its runtime chooses by description."""
    runtime: str | None = None
    path: Path | None = None

    @property
    def can_match(self) -> bool:
        return bool(self.keywords or self.domains or self.examples or self.description)

    @classmethod
    def of(
        cls, slug: str, persona: PersonaConfig, live_weight: float | None = None, description: str = ""
    ) -> Self:
        """Read a persona's routing block. It may be a half-typed draft, so invalid values are ignored."""
        block = persona.routing
        base = _weight(block.get("base_weight"))
        return cls(
            slug,
            persona.name.strip() or slug,
            _unique_texts(block.get("trigger_keywords")),
            _unique_texts(block.get("domains")),
            _unique_texts(block.get("examples")),
            base,
            _weight(live_weight, block.get("current_weight"), base),
            Hours.from_block(block.get("active_hours")),
            _parse_timestamp(block.get("created_at")),
            description,
        )


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    reason: Reason
    weight: float
    hits: tuple[Hit, ...] = ()
    score: float | None = None
    late_at: time | None = None
    """The persona's local time, if that is outside its active hours."""
    tie_break: str = ""
    shared: tuple[str, ...] | None = None
    """If it was scored by its description, the message's words that are in that."""

    @property
    def is_out_of_hours(self) -> bool:
        return self.late_at is not None

    @property
    def why(self) -> str:
        """The reason, in words for the user."""
        hours = self.candidate.hours
        if hours is None or self.late_at is None:
            return self._cause
        zone = f" {hours.zone}" if hours.zone else ""
        return f"{self._cause}; {PENALTY:.0%} less at {self.late_at:%H:%M}{zone}, outside {hours}"

    @property
    def _cause(self) -> str:
        if self.hits:
            hit = min(self.hits, key=lambda hit: hit.is_inside_word)
            cause = f"keyword {visible(quoted(hit.keyword))}"
            if hit.is_inside_word:
                cause += " inside a word"
            if len(self.hits) > 1:
                cause += f" and {len(self.hits) - 1} more"
            return cause
        if self.shared is not None and self.reason != "fallback":
            words = f", which has {visible(', '.join(self.shared[:3]))}" if self.shared else ""
            return f"an estimate from its description{words}"
        if self.score is None or self.reason == "fallback":
            return f"no match; {self.tie_break}"
        # Rounded down, or a near miss would read as 0.60.
        score = f"score {floor(round(self.score * 100, 9)) / 100:.2f}"
        return f"{score} by meaning" if self.reason else f"{score}, under {THRESHOLD}"


@dataclass(frozen=True)
class Routing:
    active: tuple[Match, ...] = ()
    """The personas that answer, highest weight first. Empty only when there are no candidates."""
    near: tuple[Match, ...] = ()
    """The personas that were scored and do not answer, best first."""

    @property
    def nearest(self) -> list[Match]:
        """The best few near misses."""
        return [match for match in self.near[:3] if (match.score or 0) >= _MIN_SCORE_SHOWN]


def route(
    message: str, candidates: Sequence[Candidate], at: datetime, scorer: Scorer | None = None
) -> Routing:
    text = FoldedText(message)
    found = [(candidate, text.hits(candidate.keywords)) for candidate in candidates]
    active = [_active_match(candidate, at, hits=hits) for candidate, hits in found if hits]
    unmatched = [candidate for candidate, hits in found if not hits and not candidate.description]
    near = _by_description(message, [candidate for candidate in candidates if candidate.description], scorer)
    # Each runtime hands a task to one of its own agents.
    for best in {match.candidate.runtime: match for match in reversed(near)}.values():
        if best.weight >= _DESCRIPTION_THRESHOLD:
            near.remove(best)
            active.append(replace(best, reason="description"))
    if scorer and unmatched:
        for candidate, score in zip(unmatched, scorer(message, unmatched), strict=True):
            if score >= THRESHOLD:
                active.append(_active_match(candidate, at, score=score))
            elif not isnan(score):
                near.append(Match(candidate, "", round(candidate.current_weight, 4), score=score))
    if candidates and not active:
        chosen, tie_break = _fallback(candidates)
        own_score = next((match.score for match in near if match.candidate is chosen), None)
        near = [match for match in near if match.candidate is not chosen]
        weight = round(chosen.current_weight, 4)
        active = [Match(chosen, "fallback", weight, score=own_score, tie_break=tie_break)]
    active.sort(key=lambda match: (-match.weight, *_by_evidence(match)))
    return Routing(tuple(active), tuple(sorted(near, key=_by_evidence)))


def _by_description(message: str, candidates: list[Candidate], scorer: Scorer | None) -> list[Match]:
    """Score descriptions by their words and, with a model, by meaning too. The best comes first."""
    overlaps = word_overlaps(message, [f"{one.slug} {one.description}" for one in candidates])
    scores = [score for score, _ in overlaps]
    if scorer and candidates:
        as_examples = [
            replace(one, examples=(one.description[:_DESCRIPTION_CHARACTERS],)) for one in candidates
        ]
        meanings = zip(scores, scorer(message, as_examples), strict=True)
        scores = [score if isnan(meaning) else (score + meaning) / 2 for score, meaning in meanings]
    matches = (
        Match(one, "", round(score, 4), score=score, shared=words)
        for one, score, (_, words) in zip(candidates, scores, overlaps, strict=True)
    )
    return sorted(matches, key=_by_evidence)


def _active_match(
    candidate: Candidate, at: datetime, *, hits: tuple[Hit, ...] = (), score: float | None = None
) -> Match:
    weight, late_at = candidate.current_weight, None
    if candidate.hours and not candidate.hours.contains(at):
        weight *= 1 - PENALTY
        late_at = candidate.hours.local_time(at)
    return Match(candidate, "keyword" if hits else "semantic", round(weight, 4), hits, score, late_at)


def _by_evidence(match: Match) -> tuple[bool, float, str]:
    """Sort keyword matches first, then higher scores, then by slug."""
    return not match.hits, -(match.score or 0), match.candidate.slug


def _fallback(candidates: Sequence[Candidate]) -> tuple[Candidate, str]:
    """Choose who answers when nobody matches. Also return the rule that decided it."""
    if len(candidates) == 1:
        return candidates[0], "the only persona"
    tie_breaks: dict[str, Callable[[Candidate], float]] = {
        "the highest weight": lambda one: one.current_weight,
        "tied on weight, the highest base weight": lambda one: one.base_weight,
        "tied on weights, the newest": lambda one: one.created_at.timestamp() if one.created_at else -inf,
    }
    for rule, measure in tie_breaks.items():
        best = max(map(measure, candidates))
        candidates = [candidate for candidate in candidates if measure(candidate) == best]
        if len(candidates) == 1:
            return candidates[0], rule
    return min(candidates, key=lambda candidate: candidate.slug), "tied on weights and age, the first by slug"


def _unique_texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(item for item in items if isinstance(item, str) and item.strip()))


def _weight(*choices: object) -> float:
    """Return the first choice that is a number, clamped to between 0 and 1."""
    for value in choices:
        if type(value) is int or (isinstance(value, float) and isfinite(value)):
            return float(min(1, max(0, value)))
    return DEFAULT_WEIGHT


def _parse_timestamp(value: object) -> datetime | None:
    """With no offset it is UTC, as in YAML, so that ties break the same way on every machine."""
    try:
        timestamp = datetime.fromisoformat(str(value).strip().upper())
    except ValueError:
        return None
    return timestamp if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)
