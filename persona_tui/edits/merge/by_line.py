"""Three-way merging by line, for text that is not prose: a file's keys and comments, or a code block."""

import re
from collections import Counter
from typing import NamedTuple

from persona_tui.model.sequences import differences
from persona_tui.prose.sentences import sentences_and_gaps

_WORD = re.compile(r"[^\W\d]\w*")  # Not numbers, which change when a list is renumbered.
_BULLET = re.compile(r"^[ \t]*+(?:[-*+]|\d+[.)]) ", re.MULTILINE)


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merge_lines(base: str, mine: str, theirs: str) -> str | None:
    """Return None if two edits overlap or insert at one line, or if the result would undo one of them."""
    base_lines = base.split("\n")
    edits = set()
    for side in (mine, theirs):
        lines = side.split("\n")
        for old, new in differences(base_lines, lines):
            edits.add(_Edit(old.start, old.stop, tuple(lines[new.start : new.stop])))
    merged_lines: list[str] = []
    previous = None
    for edit in sorted(edits):
        done = previous.end if previous else 0
        if edit.start < done or (previous and (previous.start, previous.end) == (edit.start, edit.end)):
            return None
        merged_lines += [*base_lines[done : edit.start], *edit.lines]
        previous = edit
    merged = "\n".join(merged_lines + base_lines[previous.end if previous else 0 :])
    texts = (base, mine, theirs, merged)
    if _counts_add_up(*map(_word_counts, texts)) and _deletions_hold(*map(_wordings, texts)):
        return merged
    return None


def _word_counts(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text))


def _counts_add_up(
    base: Counter[str], mine: Counter[str], theirs: Counter[str], merged: Counter[str]
) -> bool:
    """To a diff, a move is a deletion and an addition. Counting words shows where that has misled it."""
    for word in mine.keys() | theirs.keys():
        my_change, their_change = mine[word] - base[word], theirs[word] - base[word]
        expected = [my_change + their_change]
        if my_change * their_change > 0:  # They may have made the same edit.
            expected.append(max(my_change, their_change, key=abs))
        if not min(expected) <= merged[word] - base[word] <= max(expected):
            return False
    return True


def _wordings(text: str) -> set[str]:
    """Return the lines and sentences that hold several words, without their indent or bullet."""
    return {piece for piece in sentences_and_gaps(_BULLET.sub("", text)) if " " in piece.strip()}


def _deletions_hold(base: set[str], mine: set[str], theirs: set[str], merged: set[str]) -> bool:
    return merged.isdisjoint((base - mine) | (base - theirs))
