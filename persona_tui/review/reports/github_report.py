"""A review as annotations for GitHub Actions, which shows only ten of each level."""

from collections.abc import Iterable
from typing import NamedTuple

from persona_tui.model.text import counted
from persona_tui.review.flag import Flag
from persona_tui.review.reports.changed_lines import changed_lines
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.reports.flag_text import flag_lines
from persona_tui.review.reports.review_text import decision_line, reach_line
from persona_tui.review.reports.safe_text import inert, inert_line
from persona_tui.review.result import FileChange, Review

_MAX_SHOWN = 10
_MAX_MESSAGE_LINES = 30


class Annotation(NamedTuple):
    level: str
    file: str
    """From the root of the repository."""
    line: int
    title: str
    message: str


def as_annotations(review: Review, risk_level: str) -> list[Annotation]:
    """Open risks have `risk_level`. All else is a notice: other flags, and then files with no flag."""
    flagged = []
    unflagged = []
    for change in review.changes:
        if not change.flags:
            unflagged.append(change)
            continue
        places = FlagPlaces(change)
        for flag in change.flags:
            level = risk_level if flag.is_open else "notice"
            name, line, _ = places.in_file(flag)
            message = _flag_message(flag, change, review)
            flagged.append((flag, Annotation(level, name, line, inert_line(flag.title), message)))
    flagged.sort(key=lambda pair: (not pair[0].is_risk, not pair[0].accepted, pair[0].stakes))
    risks = [annotation for flag, annotation in flagged if flag.is_open]
    notices = [annotation for flag, annotation in flagged if not flag.is_open]
    notices += [_unflagged(change) for change in unflagged]
    return _within_limit(risks, "open risk") + _within_limit(notices, "notice")


def _flag_message(flag: Flag, change: FileChange, review: Review) -> str:
    return _joined([*_first_lines(flag_lines(flag)), reach_line(change), decision_line(flag, review)])


def _unflagged(change: FileChange) -> Annotation:
    lines = changed_lines(change)
    diff = _first_lines([inert(f"{line.sign} {line.text}") for line in lines])
    message = _joined([inert_line(f"{change.status} {change.summary}"), reach_line(change), *diff])
    return Annotation("notice", change.name, lines[0].number if lines else 1, "nothing flagged", message)


def _first_lines(lines: list[str]) -> list[str]:
    if len(lines) <= _MAX_MESSAGE_LINES:
        return lines
    return [*lines[:_MAX_MESSAGE_LINES], f"… and {counted(len(lines) - _MAX_MESSAGE_LINES, 'more line')}"]


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line)


def _within_limit(annotations: list[Annotation], noun: str) -> list[Annotation]:
    if len(annotations) <= _MAX_SHOWN:
        return annotations
    shown = annotations[: _MAX_SHOWN - 1]
    rest = counted(len(annotations) - len(shown), f"more {noun}")
    message = f"And {rest}, which GitHub would not show. This step's log has the review."
    return [*shown, annotations[len(shown)]._replace(title=rest, message=message)]
