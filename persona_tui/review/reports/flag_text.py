"""The wording of a flag, which every report and the app share."""

import re
from typing import NamedTuple

from persona_tui.model.text import shortened
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.reports.changed_lines import around_difference
from persona_tui.review.reports.flag_places import FlagPlace
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.review.result import FileChange

MAX_HEADING_CHARACTERS = 80
_MAX_EXCERPT_CHARACTERS = 2_000


class Excerpt(NamedTuple):
    """The old or the new text of a flag, on one line that is safe to print."""

    text: str
    sign: str
    """A space if the text is the same on both sides."""

    def __str__(self) -> str:
        return f"{self.sign} {self.text}"


def flag_sign(flag: Flag) -> str:
    if flag.accepted:
        return "✓"
    return "⚠" if flag.is_open else "·"


def flag_heading(flag: Flag) -> str:
    return f"{flag_sign(flag)} {_described(flag)}"


def _described(flag: Flag) -> str:
    text = flag.message
    if flag.heading:
        text += f",{flag.under_heading(MAX_HEADING_CHARACTERS)}"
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
        lines += part_lines(part, flag)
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


def part_lines(part: Flag, group: Flag) -> list[str]:
    lines = [part_heading(part, group), *map(str, flag_excerpts(part))]
    return [line for line in lines if line]


def place_text(place: FlagPlace, change: FileChange) -> str:
    text = f"old line {place.line}" if place.is_old else f"line {place.line}"
    if place.name not in (change.name, change.old_name):
        text += f" of {place.name.rpartition('/')[2]}"
    return inert_line(text)
