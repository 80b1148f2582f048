"""A review as plain text.

A persona's text may be hostile, so it never starts a line, where a CI runner would take `::` for a command.
"""

from collections.abc import Iterator, Sequence

from persona_tui.model.text import counted
from persona_tui.review.flag import Flag
from persona_tui.review.reports.changed_lines import changed_lines
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.reports.flag_text import (
    flag_excerpts,
    flag_heading,
    part_lines,
    place_text,
    unnamed_parts,
)
from persona_tui.review.reports.review_text import (
    accept_advice,
    closing_remarks,
    decision_line,
    reach_line,
)
from persona_tui.review.reports.safe_text import inert, inert_line
from persona_tui.review.result import FileChange, Review

# The files share this many changed lines, so that a large branch stays readable. Parts and notes do too.
_ITEMS_IN_ALL = 300
_MIN_ITEMS_A_FILE = 6
_MAX_ITEMS_A_FILE = 100


def as_text(review: Review) -> Iterator[str]:
    share = _ITEMS_IN_ALL // max(1, len(review.changes))
    limit = min(max(share, _MIN_ITEMS_A_FILE), _MAX_ITEMS_A_FILE)
    for change in review.changes:
        yield from _change_lines(change, review, limit)
        yield ""
    yield from closing_remarks(review)
    advice = accept_advice(review)
    if advice:
        yield advice.sentence
        yield f"  {advice.command}"
    yield inert_line(f"{review.totals}, from {review.start} to {review.end}.")


def _change_lines(change: FileChange, review: Review, limit: int) -> Iterator[str]:
    heading = f"{change.status} {change.name}"
    if summary := change.summary:
        heading += f" ({summary})"
    yield inert_line(heading)
    if change.reaches:
        yield f"  {reach_line(change)}"
    if change.flags:
        places = FlagPlaces(change)
        notes = [flag for flag in change.flags if not flag.is_risk]
        for flag in [*change.risks, *notes[:limit]]:
            yield f"  {flag_heading(flag)} [{flag.kind}, {place_text(places.in_file(flag), change)}]"
            for line in _flag_details(flag, review, limit):
                yield f"      {line}"
        yield from _rest(notes, limit, "note", indent=2)
    else:
        yield "  nothing flagged"
    lines = changed_lines(change)
    if lines:
        yield "  changed lines:"
    for sign, number, text in lines[:limit]:
        yield inert(f"  {number:>5} {sign} {text}").rstrip()
    yield from _rest(lines, limit, "line", indent=6)


def _flag_details(flag: Flag, review: Review, limit: int) -> Iterator[str]:
    yield from map(str, flag_excerpts(flag))
    parts = unnamed_parts(flag)
    for part in parts[:limit]:
        yield from part_lines(part, flag)
    yield from _rest(parts, limit, "part", indent=0)
    if decision := decision_line(flag, review):
        yield decision


def _rest(items: Sequence[object], limit: int, noun: str, indent: int) -> Iterator[str]:
    if len(items) > limit:
        yield f"{' ' * indent}… and {counted(len(items) - limit, f'more {noun}')}; --html shows all"
