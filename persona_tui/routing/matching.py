"""Choosing who answers a message: by keyword, description or meaning, and otherwise by weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from enum import StrEnum
from math import floor, inf, isnan
from typing import NamedTuple

from persona_tui.model.text import shortened
from persona_tui.model.unsafe_characters import visible
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.descriptions import word_overlaps
from persona_tui.routing.keywords import FoldedText, KeywordHit

THRESHOLD = 0.6
"""The lowest score at which a persona answers by meaning."""
PENALTY = 0.3
"""The share of its weight that a persona loses outside its active hours."""

_DESCRIPTION_THRESHOLD = 0.12
_DESCRIPTION_CHARACTERS = 400
_WEIGHT_DIGITS = 4
_MIN_SCORE_SHOWN = 0.05
_MAX_NEAR_MISSES_SHOWN = 3
_MAX_WORDS_SHOWN = 3
_MAX_KEYWORD_SHOWN = 40


class MatchReason(StrEnum):
    """Why a persona answers. The commands print the values."""

    KEYWORD = "keyword"
    SEMANTIC = "semantic"
    DESCRIPTION = "description"
    FALLBACK = "fallback"


class KeywordWhy(NamedTuple):
    """The explanation of a keyword match, in parts, so that the keyword can be highlighted."""

    before: str
    keyword: str
    after: str


@dataclass(frozen=True)
class Match:
    candidate: Candidate
    reason: MatchReason | None
    """None for a near miss, which does not answer."""
    weight: float
    hits: tuple[KeywordHit, ...] = ()
    score: float | None = None
    late_at: time | None = None
    """The persona's local time, if that is outside its active hours."""
    tie_break: str = ""
    shared: tuple[str, ...] | None = None
    """The message's words that are in the description. None unless it was scored by description."""

    @property
    def is_out_of_hours(self) -> bool:
        return self.late_at is not None

    @property
    def why(self) -> str:
        """The reason, in words for the user."""
        if self.hits:
            parts = self.keyword_why()
            return f'{parts.before}"{parts.keyword}"{parts.after}'
        return self.cause + self._cause_details() + self._penalty_note()

    @property
    def best_hit(self) -> KeywordHit:
        """The first of `hits` that is a whole word, or else the first."""
        return min(self.hits, key=lambda hit: hit.is_inside_word)

    def keyword_why(self) -> KeywordWhy:
        """Return the parts of `why`, for a match that has `hits`."""
        details = ""
        if self.best_hit.is_inside_word:
            details += " inside a word"
        if len(self.hits) > 1:
            details += f" and {len(self.hits) - 1} more"
        keyword = visible(shortened(self.best_hit.keyword, _MAX_KEYWORD_SHOWN))
        return KeywordWhy("keyword ", keyword, details + self._penalty_note())

    @property
    def cause(self) -> str:
        """The start of `why`, without the details, for a match that has no `hits`."""
        if self.score is None or self.reason is MatchReason.FALLBACK:
            return "no match"
        if self.shared is not None:
            return "an estimate from its description"
        # Rounded down, or a near miss would read as 0.60.
        score = floor(round(self.score * 100, 9)) / 100
        if self.reason:
            return f"score {score:.2f} by meaning"
        return f"score {score:.2f}"

    def _cause_details(self) -> str:
        if self.reason is MatchReason.FALLBACK:
            return f"; {self.tie_break}"
        if self.shared:
            return ", which has " + visible(", ".join(self.shared[:_MAX_WORDS_SHOWN]))
        if self.shared is None and self.reason is None:
            return f", under {THRESHOLD}"
        return ""

    def _penalty_note(self) -> str:
        hours = self.candidate.hours
        if hours is None or self.late_at is None:
            return ""
        zone = f" {hours.zone}" if hours.zone else ""
        return f"; {PENALTY:.0%} less at {self.late_at:%H:%M}{zone}, outside {hours}"


@dataclass(frozen=True)
class Routing:
    active: tuple[Match, ...] = ()
    """The personas that answer, highest weight first. Empty only when there are no candidates."""
    near: tuple[Match, ...] = ()
    """The personas that were scored and do not answer, best first."""

    @property
    def nearest(self) -> list[Match]:
        """The best few near misses."""
        best = self.near[:_MAX_NEAR_MISSES_SHOWN]
        return [match for match in best if (match.score or 0) >= _MIN_SCORE_SHOWN]


def route(
    message: str, candidates: Sequence[Candidate], at: datetime, scorer: Scorer | None = None
) -> Routing:
    text = FoldedText(message)
    matches = []
    unmatched = []
    for candidate in candidates:
        if hits := text.hits(candidate.keywords):
            matches.append(_active_match(candidate, at, hits=hits))
        elif not candidate.description:
            unmatched.append(candidate)
    described = [candidate for candidate in candidates if candidate.description]
    if described:
        matches += _match_by_description(message, described, scorer)
    if scorer and unmatched:
        matches += _match_by_meaning(message, unmatched, at, scorer)

    active = [match for match in matches if match.reason]
    near = [match for match in matches if not match.reason]
    if candidates and not active:
        fallback = _fallback_match(candidates, near)
        active = [fallback]
        near = [match for match in near if match.candidate is not fallback.candidate]
    active.sort(key=lambda match: (-match.weight, _evidence_order(match)))
    near.sort(key=_evidence_order)
    return Routing(tuple(active), tuple(near))


def _match_by_description(message: str, candidates: list[Candidate], scorer: Scorer | None) -> list[Match]:
    """Score every candidate. Each runtime hands a task to one of its own agents, so only its best answers."""
    matches = []
    served_runtimes = set()
    for match in sorted(_score_descriptions(message, candidates, scorer), key=_evidence_order):
        runtime = match.candidate.runtime
        if runtime not in served_runtimes and match.weight >= _DESCRIPTION_THRESHOLD:
            served_runtimes.add(runtime)
            matches.append(replace(match, reason=MatchReason.DESCRIPTION))
        else:
            matches.append(match)
    return matches


def _score_descriptions(message: str, candidates: list[Candidate], scorer: Scorer | None) -> list[Match]:
    """Score descriptions by their words. With a model, that is averaged with a score by meaning."""
    descriptions = [f"{candidate.slug} {candidate.description}" for candidate in candidates]
    overlaps = word_overlaps(message, descriptions)
    scores = [overlap.score for overlap in overlaps]
    if scorer:
        as_examples = [_with_description_as_example(candidate) for candidate in candidates]
        for index, by_meaning in enumerate(scorer(message, as_examples)):
            if not isnan(by_meaning):
                scores[index] = (scores[index] + by_meaning) / 2
    matches = []
    for candidate, score, overlap in zip(candidates, scores, overlaps, strict=True):
        matches.append(
            Match(candidate, None, round(score, _WEIGHT_DIGITS), score=score, shared=overlap.words)
        )
    return matches


def _with_description_as_example(candidate: Candidate) -> Candidate:
    return replace(candidate, examples=(candidate.description[:_DESCRIPTION_CHARACTERS],))


def _match_by_meaning(message: str, candidates: list[Candidate], at: datetime, scorer: Scorer) -> list[Match]:
    matches = []
    for candidate, score in zip(candidates, scorer(message, candidates), strict=True):
        if score >= THRESHOLD:
            matches.append(_active_match(candidate, at, score=score))
        elif not isnan(score):
            matches.append(
                Match(candidate, None, round(candidate.current_weight, _WEIGHT_DIGITS), score=score)
            )
    return matches


def _active_match(
    candidate: Candidate, at: datetime, *, hits: tuple[KeywordHit, ...] = (), score: float | None = None
) -> Match:
    weight = candidate.current_weight
    late_at = None
    if candidate.hours and not candidate.hours.contains(at):
        weight *= 1 - PENALTY
        late_at = candidate.hours.local_time(at)
    reason = MatchReason.KEYWORD if hits else MatchReason.SEMANTIC
    return Match(candidate, reason, round(weight, _WEIGHT_DIGITS), hits, score, late_at)


def _evidence_order(match: Match) -> tuple[bool, float, str]:
    """Sort keyword matches first, then higher scores, then by slug."""
    return not match.hits, -(match.score or 0), match.candidate.slug


def _fallback_match(candidates: Sequence[Candidate], near: Sequence[Match]) -> Match:
    """Choose who answers when nobody matches. It keeps its score, if it was a near miss."""
    chosen, tie_break = _break_tie(candidates)
    score = None
    for match in near:
        if match.candidate is chosen:
            score = match.score
            break
    weight = round(chosen.current_weight, _WEIGHT_DIGITS)
    return Match(chosen, MatchReason.FALLBACK, weight, score=score, tie_break=tie_break)


def _break_tie(candidates: Sequence[Candidate]) -> tuple[Candidate, str]:
    """Return the winner, and a description of the rule that chose it."""
    if len(candidates) == 1:
        return candidates[0], "the only persona"
    measures: dict[str, Callable[[Candidate], float]] = {
        "the highest weight": lambda candidate: candidate.current_weight,
        "tied on weight, the highest base weight": lambda candidate: candidate.base_weight,
        "tied on weights, the newest": _creation_time,
    }
    for rule, measure in measures.items():
        best = max(map(measure, candidates))
        candidates = [candidate for candidate in candidates if measure(candidate) == best]
        if len(candidates) == 1:
            return candidates[0], rule
    return min(candidates, key=lambda candidate: candidate.slug), "tied on weights and age, the first by slug"


def _creation_time(candidate: Candidate) -> float:
    if candidate.created_at is None:
        return -inf
    return candidate.created_at.timestamp()
