"""The diff algorithm for all diffs, merges and splices: patience diff, with difflib for short ranges."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

# difflib is quadratic or worse, so it gets only ranges with at most this many pairs of items.
_DIFFLIB_PAIRS = 90_000
# An anchor is a run of items that occurs once on each side. Longer runs are tried if no short one does.
_ANCHOR_LENGTHS = (1, 4, 16)
_MAX_DEPTH = 8

Items = Sequence[Hashable]
IndexPairs = list[tuple[int, int]]
"""Pairs of an index into the old items and an index into the new ones."""


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Return the lengths of the common prefix and the common suffix, which do not overlap."""
    shortest = min(len(old), len(new))
    head = 0
    while head < shortest and old[head] == new[head]:
        head += 1
    tail = 0
    while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    return head, tail


def matches(old: Items, new: Items, depth: int = 0) -> IndexPairs:
    """Return the index pairs of the matching items, in ascending order on both sides."""
    head, tail = shared_ends(old, new)
    old_end = len(old) - tail
    new_end = len(new) - tail
    middle = _middle_matches(old[head:old_end], new[head:new_end], depth)
    return _matching_run(0, 0, head) + _shifted(middle, head, head) + _matching_run(old_end, new_end, tail)


def differences(old: Items, new: Items) -> Iterator[tuple[range, range]]:
    """Yield each changed range of `old`, with the range of `new` that replaces it. Either may be empty."""
    old_start = 0
    new_start = 0
    ends = (len(old), len(new))
    for old_index, new_index in [*matches(old, new), ends]:
        if old_index > old_start or new_index > new_start:
            yield range(old_start, old_index), range(new_start, new_index)
        old_start = old_index + 1
        new_start = new_index + 1


def _middle_matches(old: Items, new: Items, depth: int) -> IndexPairs:
    """Match sequences that have no common prefix or suffix."""
    if not old or not new:
        return []
    if len(old) * len(new) <= _DIFFLIB_PAIRS:
        pairs = []
        for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            pairs += _matching_run(block.a, block.b, block.size)
        return pairs
    if depth > _MAX_DEPTH:
        return []
    for length in _ANCHOR_LENGTHS:
        if anchors := _anchors(old, new, length):
            return _matches_around(anchors, old, new, depth)
    # Nothing is unique in repetitive text, so match the items by position.
    shortest = min(len(old), len(new))
    return [(index, index) for index in range(shortest) if old[index] == new[index]]


def _matches_around(anchors: IndexPairs, old: Items, new: Items, depth: int) -> IndexPairs:
    """Return the anchors, with the matches before, between and after them."""
    pairs: IndexPairs = []
    old_start = 0
    new_start = 0
    ends = (len(old), len(new))
    for old_index, new_index in [*anchors, ends]:
        if old_index > old_start and new_index > new_start:
            between = matches(old[old_start:old_index], new[new_start:new_index], depth + 1)
            pairs += _shifted(between, old_start, new_start)
        pairs.append((old_index, new_index))
        old_start = old_index + 1
        new_start = new_index + 1
    pairs.pop()  # The ends are not a match.
    return pairs


def _anchors(old: Items, new: Items, length: int) -> IndexPairs:
    """Return the most runs of `length` items that occur once on each side, and in the same order."""
    new_runs = _unique_runs(new, length)
    pairs = []
    for run, old_index in _unique_runs(old, length).items():
        if run in new_runs:
            pairs.append((old_index, new_runs[run]))
    in_order = _longest_ascending([new_index for _, new_index in pairs])
    return [(old_index, new_index) for old_index, new_index in pairs if new_index in in_order]


def _longest_ascending(numbers: list[int]) -> set[int]:
    """Return a longest ascending subsequence of distinct numbers, by patience sorting."""
    pile_tops: list[int] = []
    predecessors: dict[int, int] = {}
    for number in numbers:
        pile = bisect_left(pile_tops, number)
        if pile > 0:
            predecessors[number] = pile_tops[pile - 1]
        if pile == len(pile_tops):
            pile_tops.append(number)
        else:
            pile_tops[pile] = number
    chain = set()
    link = pile_tops[-1] if pile_tops else None
    while link is not None:
        chain.add(link)
        link = predecessors.get(link)
    return chain


def _unique_runs(items: Items, length: int) -> dict[Hashable, int]:
    """Return the start of each run of `length` items that occurs only once."""
    runs = [tuple(items[start : start + length]) for start in range(len(items) - length + 1)]
    counts = Counter(runs)
    return {run: start for start, run in enumerate(runs) if counts[run] == 1}


def _matching_run(old_start: int, new_start: int, length: int) -> IndexPairs:
    return [(old_start + step, new_start + step) for step in range(length)]


def _shifted(pairs: IndexPairs, old_shift: int, new_shift: int) -> IndexPairs:
    return [(old_index + old_shift, new_index + new_shift) for old_index, new_index in pairs]
