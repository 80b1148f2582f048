"""A review as plain text, and the wording that the other reports share with it.

A persona's text may be hostile, so it never starts a line, where a CI runner would take `::` for a command.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from persona_tui.model.text import counted, first_few, quoted, shortened
from persona_tui.model.unsafe_characters import visible
from persona_tui.review.accepting.trailers import PLACEHOLDER, UnusedTrailer, accept_command, trailer_line
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.reports.changed_lines import around_difference, changed_lines
from persona_tui.review.reports.flag_places import FlagPlace, FlagPlaces
from persona_tui.review.result import FileChange, Review

MAX_HEADING_CHARACTERS = 80

_SHORT_COMMIT = 7
_MAX_REASON_CHARACTERS = 500
_MAX_EXCERPT_CHARACTERS = 2_000
_MAX_AGENTS_NAMED = 12
_MAX_FILES_NAMED = 5
_MAX_RISKS_IN_COMMAND = 20
# The files share this many changed lines, so that a large branch stays readable. Parts and notes do too.
_ITEMS_IN_ALL = 300
_MIN_ITEMS_A_FILE = 6
_MAX_ITEMS_A_FILE = 100


class Excerpt(NamedTuple):
    """The old or the new text of a flag, on one line that is safe to print."""

    text: str
    sign: str
    """A space if the text is the same on both sides."""

    def __str__(self) -> str:
        return f"{self.sign} {self.text}"


class Advice(NamedTuple):
    """How to accept the open risks."""

    sentence: str
    command: str


def inert(line: str) -> str:
    """Return a line without `##[`, which a CI runner takes for a command anywhere in a line."""
    return re.sub(r"##(?=(?:vso)?\[)", "## ", visible(line))


def inert_line(text: str) -> str:
    """Return any text as one inert line."""
    return inert(" ".join(text.split()))


def flag_sign(flag: Flag) -> str:
    if flag.accepted:
        return "✓"
    return "⚠" if flag.is_open else "·"


def flag_heading(flag: Flag) -> str:
    return f"{flag_sign(flag)} {_described(flag)}"


def _described(flag: Flag) -> str:
    text = flag.message
    if flag.heading:
        text += f", under {quoted(flag.heading, MAX_HEADING_CHARACTERS)}"
    return inert_line(text)


def flag_excerpts(flag: Flag) -> list[Excerpt]:
    """Return the whole instruction or value, before and after."""
    if flag.kind is FlagKind.MODEL:
        return []  # Its message already names both models.
    if flag.key and flag.old and flag.new and flag.detail.endswith(f": {flag.old} → {flag.new}"):
        return []  # Its message has both values whole.
    old = inert_line(flag.old or "")
    new = inert_line(flag.new or "")
    if old and flag.old == flag.new:  # What changed is around it, as its heading is.
        return [Excerpt(shortened(old, _MAX_EXCERPT_CHARACTERS), " ")]
    excerpts = []
    if old:
        excerpts.append(Excerpt(around_difference(old, new, _MAX_EXCERPT_CHARACTERS), "-"))
    if new:
        excerpts.append(Excerpt(around_difference(new, old, _MAX_EXCERPT_CHARACTERS), "+"))
    return excerpts


def flag_lines(flag: Flag) -> list[str]:
    """Return its heading, its text before and after, and the same for each of its parts."""
    lines = [flag_heading(flag)]
    lines += [str(excerpt) for excerpt in flag_excerpts(flag)]
    for part in unnamed_parts(flag):
        lines += _part_lines(part, flag)
    return lines


def unnamed_parts(group: Flag) -> list[Flag]:
    """Return the parts that a group's own message does not name, as "new tool: Bash, Write" does."""
    return [part for part in group.parts if not _is_named(part, group)]


def _is_named(part: Flag, group: Flag) -> bool:
    """A part with values of its own may have more in them than a message has room for."""
    if not part.key or not part.detail or part.old or part.new:
        return False
    return re.search(rf"(?:^|[,;] ){re.escape(part.detail)}(?:$|[,;] | and )", group.detail) is not None


def part_heading(part: Flag, group: Flag) -> str:
    """Return "" if its group's heading says it all."""
    is_like_group = (part.kind, part.detail, part.heading) == (group.kind, group.detail, group.heading)
    if is_like_group and (part.old or part.new) and not part.key:
        return ""
    return f"• {_described(part)}"


def _part_lines(part: Flag, group: Flag) -> list[str]:
    lines = [part_heading(part, group), *map(str, flag_excerpts(part))]
    return [line for line in lines if line]


def place_text(place: FlagPlace, change: FileChange) -> str:
    text = f"old line {place.line}" if place.is_old else f"line {place.line}"
    if place.name not in (change.name, change.old_name):
        text += f" of {place.name.rpartition('/')[2]}"
    return inert_line(text)


def decision_line(flag: Flag, review: Review) -> str:
    """Say who accepted a flag or that it is ignored. For an open risk, give the trailer that accepts it."""
    if flag.accepted:
        who, why, commit = flag.accepted
        where = commit[:_SHORT_COMMIT] or "this commit"
        return inert_line(
            f"accepted by {shortened(who)} in {where}: {shortened(why, _MAX_REASON_CHARACTERS)}"
        )
    if flag.is_ignored:
        return "ignored by .persona-tui.yaml"
    if flag.is_open and review.is_in_git:
        return trailer_line(flag.id)
    return ""


def reach_line(change: FileChange) -> str:
    if not change.reaches:
        return ""
    names = first_few([shortened(name) for name in change.reaches], ", ", _MAX_AGENTS_NAMED)
    return inert_line(f"reaches {counted(len(change.reaches), 'agent')}: {names}")


def unexamined_names(review: Review) -> str:
    return inert_line(first_few(review.unexamined, ", ", _MAX_FILES_NAMED))


def unused_trailer_source(unused: UnusedTrailer) -> str:
    who, _, commit = unused.trailer.acceptance
    where = commit[:_SHORT_COMMIT] or "this commit"
    return inert_line(f"{quoted(unused.trailer.id)} by {shortened(who)} in {where}")


def closing_remarks(review: Review) -> list[str]:
    """Return the trailers that accept nothing, and the files that were not examined."""
    remarks = []
    for unused in review.unused_trailers:
        remarks.append(f"The trailer {unused_trailer_source(unused)} accepts nothing: {unused.fault.value}.")
    if review.unexamined:
        remarks.append(f"Not examined: {unexamined_names(review)}")
    return remarks


def accept_advice(review: Review) -> Advice | None:
    ids = [flag.id for flag in review.risks if flag.is_open]
    if not ids or not review.is_in_git:
        return None
    which = "this risk" if len(ids) == 1 else "these risks"
    if len(ids) > _MAX_RISKS_IN_COMMAND:
        which = f"the first {_MAX_RISKS_IN_COMMAND} risks"
    when = "in place of your next commit" if review.is_uncommitted else "on the branch"
    command = accept_command(dict.fromkeys(ids[:_MAX_RISKS_IN_COMMAND], PLACEHOLDER), review.is_uncommitted)
    return Advice(f"To accept {which}, fill in the reason and run this {when}:", command)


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
        yield from _part_lines(part, flag)
    yield from _rest(parts, limit, "part", indent=0)
    if decision := decision_line(flag, review):
        yield decision


def _rest(items: Sequence[object], limit: int, noun: str, indent: int) -> Iterator[str]:
    if len(items) > limit:
        yield f"{' ' * indent}… and {counted(len(items) - limit, f'more {noun}')}; --html shows all"
