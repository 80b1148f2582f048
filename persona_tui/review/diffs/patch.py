"""Unified diffs, in the format of `diff -u`."""

from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked
from persona_tui.model.sequences import differences

_CONTEXT_LINES = 3
_LINE_WITH_ENDING = lazy_pattern(r".*\n|.+")
_NO_NEWLINE = "\n\\ No newline at end of file\n"


class _Replacement(NamedTuple):
    """The indexes of some old lines, and of the new lines in their place."""

    removed: range
    added: range


def unified(old_text: str, new_text: str, old_name: str, new_name: str) -> str:
    """Return a patch with keys masked, or "" if the texts are the same."""
    old = _LINE_WITH_ENDING.findall(masked(old_text))
    new = _LINE_WITH_ENDING.findall(masked(new_text))
    hunks = _hunks(old, new)
    if not hunks:
        return ""
    lines = [f"--- {old_name}\n", f"+++ {new_name}\n"]
    for hunk in hunks:
        for line in _hunk_lines(old, new, hunk):
            lines.append(line)
            if not line.endswith("\n"):
                lines.append(_NO_NEWLINE)
    return "".join(lines)


def _hunks(old: list[str], new: list[str]) -> list[list[_Replacement]]:
    """Group the replacements whose context would touch or overlap."""
    hunks: list[list[_Replacement]] = []
    position = 0
    for removed, added in differences(old, new):
        if not hunks or removed.start - position > 2 * _CONTEXT_LINES:
            hunks.append([])
        hunks[-1].append(_Replacement(removed, added))
        position = removed.stop
    return hunks


def _hunk_lines(old: list[str], new: list[str], hunk: list[_Replacement]) -> Iterator[str]:
    old_shown = _with_context(hunk[0].removed.start, hunk[-1].removed.stop, len(old))
    new_shown = _with_context(hunk[0].added.start, hunk[-1].added.stop, len(new))
    yield f"@@ -{_format_range(old_shown)} +{_format_range(new_shown)} @@\n"
    position = old_shown.start
    for removed, added in hunk:
        for line in old[position : removed.start]:
            yield f" {line}"
        for index in removed:
            yield f"-{old[index]}"
        for index in added:
            yield f"+{new[index]}"
        position = removed.stop
    for line in old[position : old_shown.stop]:
        yield f" {line}"


def _with_context(start: int, stop: int, line_count: int) -> range:
    return range(max(0, start - _CONTEXT_LINES), min(line_count, stop + _CONTEXT_LINES))


def _format_range(lines: range) -> str:
    if not lines:
        return f"{lines.start},0"
    if len(lines) == 1:
        return str(lines.start + 1)
    return f"{lines.start + 1},{len(lines)}"
