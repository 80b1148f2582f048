"""A review as plain text.

A persona's text may be hostile, so it never starts a line, where a CI runner would take `::` for a command.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.text import shortened
from persona_tui.model.unsafe_characters import visible
from persona_tui.review.flag_types import Flag, FlagKind
from persona_tui.review.report import Review

_MAX_EXCERPT_CHARACTERS = 2_000


class Excerpt(NamedTuple):
    """The old or the new text of a flag, on one line that is safe to print."""

    text: str
    is_old: bool

    @property
    def sign(self) -> str:
        return "-" if self.is_old else "+"

    def __str__(self) -> str:
        return f"{self.sign} {self.text}"


def inert_line(text: str) -> str:
    """Return text on one line, without `##[`, which a CI runner takes for a command anywhere in a line."""
    return re.sub(r"##(?=(?:vso)?\[)", "## ", visible(" ".join(text.split())))


def flag_sign(flag: Flag) -> str:
    return "⚠" if flag.is_risk else "·"


def flag_heading(flag: Flag) -> str:
    return inert_line(f"{flag_sign(flag)} {flag.message}")


def flag_excerpts(flag: Flag) -> list[Excerpt]:
    """Return the whole instruction or value, before and after."""
    if flag.kind is FlagKind.MODEL:
        return []  # Its message already names both models.
    excerpts = []
    if flag.old:
        excerpts.append(Excerpt(inert_line(shortened(flag.old, _MAX_EXCERPT_CHARACTERS)), is_old=True))
    if flag.new:
        excerpts.append(Excerpt(inert_line(shortened(flag.new, _MAX_EXCERPT_CHARACTERS)), is_old=False))
    return excerpts


def flag_lines(flag: Flag) -> list[str]:
    lines = [flag_heading(flag)]
    lines += [str(excerpt) for excerpt in flag_excerpts(flag)]
    return lines


def as_text(review: Review) -> Iterator[str]:
    for change in review.changes:
        heading = f"{change.status} {change.name}"
        if summary := change.summary:
            heading += f" ({summary})"
        yield inert_line(heading)
        for flag in change.flags:
            yield f"  {flag_heading(flag)}"
            for excerpt in flag_excerpts(flag):
                yield f"      {excerpt}"
    yield inert_line(f"{review.totals}, from {review.start} to {review.end}.")
