"""Three-way merging by line, for text that is not prose: a file's keys and comments, or a code block."""

import re
from collections import Counter
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences
from persona_tui.prose.sentences import sentences_and_gaps

_WORD = lazy_pattern(r"[^\W\d]\w*")  # Not numbers, which change when a list is renumbered.
_BULLET = lazy_pattern(r"^[ \t]*+(?:[-*+]|\d+[.)]) ", re.MULTILINE)


class _LineEdit(NamedTuple):
    """Replaces the base's lines from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]

    def collides_with(self, earlier: "_LineEdit") -> bool:
        return self.start < earlier.end or (self.start, self.end) == (earlier.start, earlier.end)


def merge_lines(base: str, mine: str, theirs: str) -> str | None:
    """Return None if two edits overlap or insert at the same line, or if the result would undo an edit."""
    base_lines = base.split("\n")
    merged_lines: list[str] = []
    position = 0
    previous = None
    for edit in sorted(_edits(base_lines, mine) | _edits(base_lines, theirs)):
        if previous and edit.collides_with(previous):
            return None
        merged_lines += base_lines[position : edit.start]
        merged_lines += edit.lines
        position = edit.end
        previous = edit
    merged = "\n".join(merged_lines + base_lines[position:])
    if _word_counts_add_up(base, mine, theirs, merged) and _deletions_hold(base, mine, theirs, merged):
        return merged
    return None


def _edits(base_lines: list[str], edited: str) -> set[_LineEdit]:
    lines = edited.split("\n")
    edits = set()
    for old, new in differences(base_lines, lines):
        edits.add(_LineEdit(old.start, old.stop, tuple(lines[new.start : new.stop])))
    return edits


def _word_counts_add_up(base: str, mine: str, theirs: str, merged: str) -> bool:
    """Return whether each word's count changed by as much as the two sides changed it.

    A diff sees a move as a deletion and an addition. The counts show where that led to a wrong merge.
    """
    base_counts = _word_counts(base)
    my_counts = _word_counts(mine)
    their_counts = _word_counts(theirs)
    merged_counts = _word_counts(merged)
    for word in my_counts.keys() | their_counts.keys():
        my_change = my_counts[word] - base_counts[word]
        their_change = their_counts[word] - base_counts[word]
        expected = [my_change + their_change]
        if my_change * their_change > 0:  # The two sides may have made the same edit.
            expected.append(max(my_change, their_change, key=abs))
        if not min(expected) <= merged_counts[word] - base_counts[word] <= max(expected):
            return False
    return True


def _word_counts(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text))


def _deletions_hold(base: str, mine: str, theirs: str, merged: str) -> bool:
    kept_by_both = _sentences(mine) & _sentences(theirs)
    deleted = _sentences(base) - kept_by_both
    return _sentences(merged).isdisjoint(deleted)


def _sentences(text: str) -> set[str]:
    """Return the lines and sentences that have several words, without their indent or bullet."""
    return {piece for piece in sentences_and_gaps(_BULLET.sub("", text)) if " " in piece.strip()}
