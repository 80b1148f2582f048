"""Choosing the bullets and numbers of the merged pieces."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable

from persona_tui.edits.merge.by_sentence.pieces import NUMBER, Piece, PieceForm
from persona_tui.edits.merge.by_sentence.versions import MergeVersion, Versions

Series = tuple[Piece, ...]
"""The first piece of each item in a list, or a run of numbered headings."""


def merged_markers(versions: Versions, opener_ids: list[int]) -> dict[int, str]:
    """Return the marker for each of these pieces, which start the merged text's blocks, in order."""
    return _Numbering(versions).run(opener_ids)


class _Numbering:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self.series_by_side = {side: _series_by_id(side) for side in versions.sides}
        self.shared_items: dict[Piece, list[Piece]] = {}
        """A cache of `_shared_items`, by the first piece of the series."""
        self.markers: dict[int, str] = {}

    def run(self, opener_ids: list[int]) -> dict[int, str]:
        numbered_lists: dict[tuple[Piece | None, ...], list[int]] = defaultdict(list)
        for piece_id in opener_ids:
            side = _marker_side(self.versions, piece_id)
            self.markers[piece_id] = side[piece_id].marker
            sibling = self._nearest_shared_item(side, piece_id)
            if sibling is None:
                continue
            if piece_id not in self.versions.base:
                self._follow_new_style(piece_id, sibling)
            if NUMBER.search(self.markers[piece_id]):
                numbered_lists[self._first_items(sibling)].append(piece_id)
        for first_items, piece_ids in numbered_lists.items():
            self._renumber(piece_ids, self._numbered_series(first_items))
        return self.markers

    def _nearest_shared_item(self, side: MergeVersion, piece_id: int) -> Piece | None:
        """Return the nearest item in a piece's list that the other side has too."""
        series = self.series_by_side[side].get(piece_id)
        if not series:
            return None
        if series[0] not in self.shared_items:
            self.shared_items[series[0]] = _shared_items(self.versions, series)
        items = self.shared_items[series[0]]
        index = side[piece_id].index
        position = bisect_left(items, index, key=lambda item: item.index)
        neighbours = items[max(0, position - 1) : position + 1]
        return min(neighbours, key=lambda item: abs(item.index - index), default=None)

    def _follow_new_style(self, piece_id: int, sibling: Piece) -> None:
        """Give a new item the bullet or indent that the other side gave to its list."""
        restyled = self.versions.merged(sibling.id, lambda piece: piece.marker_shape)
        if restyled.marker_shape != sibling.marker_shape and restyled.form is sibling.form:
            self.markers[piece_id] = restyled.marker

    def _first_items(self, item: Piece) -> tuple[Piece | None, ...]:
        """Return the first item of an item's list on each side. Together they identify the merged list."""
        first_items = []
        for side in self.versions.sides:
            series = self.series_by_side[side].get(item.id)
            first_items.append(series[0] if series else None)
        return tuple(first_items)

    def _numbered_series(self, first_items: tuple[Piece | None, ...]) -> list[Series]:
        numbered = []
        for side, first in zip(self.versions.sides, first_items, strict=True):
            if first and first.number is not None:
                numbered.append(self.series_by_side[side][first.id])
        return numbered

    def _renumber(self, piece_ids: list[int], sources: list[Series]) -> None:
        """Number a merged list again, if it counts up on either side and now differs from both."""
        merged = [(piece_id, self.markers[piece_id]) for piece_id in piece_ids]
        first_numbers = []
        for series in sources:
            if merged == [(piece.id, piece.marker) for piece in series]:
                return
            if _counts_up(series):
                first_numbers.append(series[0].number or 0)
        if not first_numbers:
            return
        for number, piece_id in enumerate(piece_ids, min(first_numbers)):
            self.markers[piece_id] = NUMBER.sub(str(number), self.markers[piece_id], count=1)


def _counts_up(series: Series) -> bool:
    first_number = series[0].number or 0
    numbers = [piece.number for piece in series]
    return len(series) > 1 and numbers == list(range(first_number, first_number + len(series)))


def _marker_side(versions: Versions, piece_id: int) -> MergeVersion:
    """Return the side that put a piece into another kind of list, or else moved it, or else numbered it."""
    shapes = {side[piece_id].marker_shape for side in versions.holders(piece_id)}
    mover = versions.mover(piece_id)
    if len(shapes) > 1:
        chosen = versions.merged(piece_id, lambda piece: piece.marker_shape)
    elif mover:
        return mover
    else:
        chosen = versions.merged(piece_id, lambda piece: piece.marker)
    return versions.mine if versions.mine.by_id.get(piece_id) is chosen else versions.theirs


def _series_by_id(side: MergeVersion) -> dict[int, Series]:
    """Map each piece of a list item or numbered heading to its series."""
    series_by_id = {}
    for series in _all_series(side):
        for opener in series:
            for piece in opener.block:
                series_by_id[piece.id] = series
    return series_by_id


def _all_series(side: MergeVersion) -> list[Series]:
    """Group the blocks that have the same parent and the same kind of marker."""
    groups: list[list[Piece]] = []
    open_groups: dict[Hashable, list[Piece]] = {}
    for piece in side.pieces:
        if not piece.opens_block or (piece.form is not PieceForm.ITEM and piece.number is None):
            continue
        group_key = piece.parent_id, piece.marker_shape
        if group_key not in open_groups or _restarts_count(open_groups[group_key][-1], piece):
            open_groups[group_key] = []
            groups.append(open_groups[group_key])
        open_groups[group_key].append(piece)
    return [tuple(group) for group in groups]


def _restarts_count(previous: Piece, piece: Piece) -> bool:
    return piece.number == 0 or (piece.number == 1 and previous.number != 0)


def _shared_items(versions: Versions, series: Series) -> list[Piece]:
    """Return the items that both sides have under the same parent. They show which lists are the same.

    Items that were restyled or moved are weaker evidence, so they are used only if there are no others.
    """
    by_weakness = defaultdict(list)
    for opener in series:
        for piece in opener.block:
            if piece.id not in versions.mine or piece.id not in versions.theirs:
                continue
            mine = versions.mine[piece.id]
            theirs = versions.theirs[piece.id]
            if mine.parent_id == theirs.parent_id:
                is_restyled = mine.marker_shape != theirs.marker_shape
                is_moved = versions.mover(piece.id) is not None
                by_weakness[is_restyled, is_moved].append(piece)
    return by_weakness[min(by_weakness)] if by_weakness else []
