"""The diff algorithm for all diffs, merges and splices: patience diff, with difflib for short ranges."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

# difflib is quadratic or worse, so it gets only ranges with at most this many pairs of items.
_DIFFLIB_PAIRS = 90_000
_ANCHOR_LENGTHS = (1, 4, 16)
_MAX_DEPTH = 8

Items = Sequence[Hashable]


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Return the lengths of the common prefix and the common suffix, which do not overlap."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    return head, tail


def matches(old: Items, new: Items, depth: int = 0) -> list[tuple[int, int]]:
    """Return the index pairs of the matching items, in ascending order on both sides."""
    head, tail = shared_ends(old, new)
    middle = _middle_matches(old[head : len(old) - tail], new[head : len(new) - tail], depth)
    return [
        *((i, i) for i in range(head)),
        *((i + head, j + head) for i, j in middle),
        *((len(old) - i, len(new) - i) for i in range(tail, 0, -1)),
    ]


def differences(old: Items, new: Items) -> Iterator[tuple[range, range]]:
    """Yield each changed range of `old`, with the range of `new` that replaces it. One may be empty."""
    old_from = new_from = 0
    for i, j in [*matches(old, new), (len(old), len(new))]:
        if i > old_from or j > new_from:
            yield range(old_from, i), range(new_from, j)
        old_from, new_from = i + 1, j + 1


def _middle_matches(old: Items, new: Items, depth: int) -> list[tuple[int, int]]:
    if not old or not new:
        return []
    if len(old) * len(new) <= _DIFFLIB_PAIRS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return [(i + step, j + step) for i, j, size in blocks for step in range(size)]
    if depth > _MAX_DEPTH:
        return []
    anchors = next(filter(None, (_anchors(old, new, length) for length in _ANCHOR_LENGTHS)), None)
    if anchors is None:
        # Nothing is unique in repetitive text, so match the items by position.
        return [(i, i) for i, (one, other) in enumerate(zip(old, new, strict=False)) if one == other]
    found: list[tuple[int, int]] = []
    old_from = new_from = 0
    for i, j in [*anchors, (len(old), len(new))]:
        if i > old_from and j > new_from:
            between = matches(old[old_from:i], new[new_from:j], depth + 1)
            found += [(a + old_from, b + new_from) for a, b in between]
        found.append((i, j))
        old_from, new_from = i + 1, j + 1
    return found[:-1]


def _anchors(old: Items, new: Items, length: int) -> list[tuple[int, int]]:
    """Return the longest ascending chain of runs of `length` items that occur once on each side."""
    in_new = _unique_runs(new, length)
    pairs = [(i, in_new[run]) for run, i in _unique_runs(old, length).items() if run in in_new]
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for _, j in pairs:
        pile = bisect_left(ends, j)
        before[j] = ends[pile - 1] if pile else None
        ends[pile : pile + 1] = [j]
    chain: set[int] = set()
    link = ends[-1] if ends else None
    while link is not None:
        chain.add(link)
        link = before[link]
    return [(i, j) for i, j in pairs if j in chain]


def _unique_runs(items: Items, length: int) -> dict[Hashable, int]:
    runs = [tuple(items[i : i + length]) for i in range(len(items) - length + 1)]
    counts = Counter(runs)
    return {run: i for i, run in enumerate(runs) if counts[run] == 1}
