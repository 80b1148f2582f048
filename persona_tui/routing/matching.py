"""Who answers a message: by keyword, then by meaning, and failing both by weight."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Literal, Self

from persona_tui.model.persona import PersonaConfig
from persona_tui.model.routing import DEFAULT_WEIGHT
from persona_tui.model.text import quoted, visible
from persona_tui.routing.clock import Hours
from persona_tui.routing.keywords import Folded, Hit


@dataclass(frozen=True)
class Candidate:
    slug: str
    name: str = ""
    keywords: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    base_weight: float = DEFAULT_WEIGHT
    current_weight: float = DEFAULT_WEIGHT
    hours: Hours | None = None
    created_at: datetime | None = None

    @classmethod
    def of(cls, slug: str, persona: PersonaConfig, live_weight: float | None = None) -> Self:
        """The persona may be a half-typed draft, so a value that makes no sense counts as not set."""
        block = persona.routing
        base = _weight(block.get("base_weight"))
        return cls(
            slug,
            persona.name.strip() or slug,
            _texts(block.get("trigger_keywords")),
            _texts(block.get("domains")),
            _texts(block.get("examples")),
            base,
            _weight(live_weight, block.get("current_weight"), base),
            Hours.of(block.get("active_hours")),
            _instant(block.get("created_at")),
        )


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(item for item in items if isinstance(item, str) and item.strip()))


def _weight(*choices: object) -> float:
    for value in choices:
        if type(value) is int or (isinstance(value, float) and math.isfinite(value)):
            return float(min(1, max(0, value)))
    return DEFAULT_WEIGHT


def _instant(value: object) -> datetime | None:
    """Without an offset it is UTC, as in YAML, so that a tie ends the same way on every machine."""
    try:
        instant = datetime.fromisoformat(str(value).strip().upper())
    except ValueError:
        return None
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)


THRESHOLD = 0.6
PENALTY = 0.3
_NEAR_ENOUGH = 0.05

Scorer = Callable[[str, Sequence[Candidate]], Sequence[float]]
"""How relevant a message is to each candidate, from 0 to 1. NaN is no score."""
Reason = Literal["keyword", "semantic", "fallback", ""]

_TIE_BREAKS: tuple[tuple[str, Callable[[Candidate], float]], ...] = (
    ("the highest weight", lambda one: one.current_weight),
    ("tied on weight, the highest base weight", lambda one: one.base_weight),
    ("tied on weights, the newest", lambda one: one.created_at.timestamp() if one.created_at else -math.inf),
)


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    reason: Reason
    weight: float
    hits: tuple[Hit, ...] = ()
    score: float | None = None
    late_at: time | None = None
    """The time on its own clock, if that is outside its hours."""
    tie_break: str = ""

    @property
    def is_out_of_hours(self) -> bool:
        return self.late_at is not None

    @property
    def why(self) -> str:
        hours = self.candidate.hours
        if hours is None or self.late_at is None:
            return self._cause
        zone = f" {hours.zone}" if hours.zone else ""
        return f"{self._cause}; {PENALTY:.0%} less at {self.late_at:%H:%M}{zone}, outside {hours}"

    @property
    def _cause(self) -> str:
        if self.hits:
            hit = min(self.hits, key=lambda hit: hit.is_inside_word)
            inside = " inside a word" if hit.is_inside_word else ""
            more = f" and {len(self.hits) - 1} more" if self.hits[1:] else ""
            return f"keyword {visible(quoted(hit.keyword))}{inside}{more}"
        if self.score is None or self.reason == "fallback":
            return f"no match; {self.tie_break}"
        # Rounded down, or a near miss would read as 0.60.
        score = f"score {math.floor(round(self.score * 100, 9)) / 100:.2f}"
        return f"{score} by meaning" if self.reason else f"{score}, under {THRESHOLD}"


@dataclass(frozen=True)
class Routing:
    active: tuple[Match, ...] = ()
    """All that answer, heaviest first. Empty only when there are no candidates."""
    near: tuple[Match, ...] = ()
    """Those that were scored and do not answer, best first."""

    @property
    def nearest(self) -> list[Match]:
        """The few that are worth naming."""
        return [match for match in self.near[:3] if (match.score or 0) >= _NEAR_ENOUGH]


def route(
    message: str, candidates: Sequence[Candidate], at: datetime, scorer: Scorer | None = None
) -> Routing:
    text = Folded(message)
    found = [(candidate, text.hits(candidate.keywords)) for candidate in candidates]
    active = [_activated(candidate, at, hits=hits) for candidate, hits in found if hits]
    rest = [candidate for candidate, hits in found if not hits]
    near = []
    if scorer and rest:
        for candidate, score in zip(rest, scorer(message, rest), strict=True):
            if score >= THRESHOLD:
                active.append(_activated(candidate, at, score=score))
            elif not math.isnan(score):
                near.append(Match(candidate, "", round(candidate.current_weight, 4), score=score))
    if candidates and not active:
        chosen, tie_break = _fallback(candidates)
        own_score = next((match.score for match in near if match.candidate is chosen), None)
        near = [match for match in near if match.candidate is not chosen]
        weight = round(chosen.current_weight, 4)
        active = [Match(chosen, "fallback", weight, score=own_score, tie_break=tie_break)]
    active.sort(key=lambda match: (-match.weight, *_by_evidence(match)))
    return Routing(tuple(active), tuple(sorted(near, key=_by_evidence)))


def _activated(
    candidate: Candidate, at: datetime, *, hits: tuple[Hit, ...] = (), score: float | None = None
) -> Match:
    hours = candidate.hours
    late_at = hours.local(at) if hours and not hours.include(at) else None
    weight = candidate.current_weight * (1 if late_at is None else 1 - PENALTY)
    return Match(candidate, "keyword" if hits else "semantic", round(weight, 4), hits, score, late_at)


def _by_evidence(match: Match) -> tuple[bool, float, str]:
    return not match.hits, -(match.score or 0), match.candidate.slug


def _fallback(candidates: Sequence[Candidate]) -> tuple[Candidate, str]:
    """The one to answer when none matches, and what decided it."""
    if len(candidates) == 1:
        return candidates[0], "the only persona"
    for words, measure in _TIE_BREAKS:
        best = max(map(measure, candidates))
        candidates = [candidate for candidate in candidates if measure(candidate) == best]
        if len(candidates) == 1:
            return candidates[0], words
    return min(candidates, key=lambda candidate: candidate.slug), "tied on weights and age, the first by slug"
