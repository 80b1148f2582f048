"""The bullets and numbers of the merged pieces."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable

from persona_tui.edits.merge.by_sentence.pieces import NUMBER, Form, Piece
from persona_tui.edits.merge.by_sentence.versions import Version, Versions

Series = tuple[Piece, ...]
"""The first pieces of the items of one list, or of a run of numbered headings."""


def merged_markers(versions: Versions, openers: list[int]) -> dict[int, str]:
    """Return the marker for each of these pieces, which are the first of their blocks and in order."""
    series_in = {side: _series_by_id(side) for side in versions.sides}
    markers = {}
    shared_items: dict[Piece, list[Piece]] = {}
    lists: dict[tuple[Series, Series], list[int]] = defaultdict(list)
    for piece_id in openers:
        side = _marker_side(versions, piece_id)
        markers[piece_id] = side[piece_id].marker
        series = series_in[side].get(piece_id)
        if series and series[0] not in shared_items:
            shared_items[series[0]] = _shared_items(versions, series)
        if not series or not shared_items[series[0]]:
            continue
        sibling = _nearest(shared_items[series[0]], side[piece_id])
        if piece_id not in versions.base:
            # It takes on a new bullet or indent that the other side gave to its list.
            restyled = versions.source(sibling.id, lambda piece: piece.marker_shape)
            if restyled.marker_shape != sibling.marker_shape and restyled.form is sibling.form:
                markers[piece_id] = restyled.marker
        mine, theirs = (series_in[version].get(sibling.id, ()) for version in versions.sides)
        if NUMBER.search(markers[piece_id]):
            lists[mine[:1], theirs[:1]].append(piece_id)  # A list is known by its first item on each side.
    for firsts, piece_ids in lists.items():
        sources = []
        for side, first in zip(versions.sides, firsts, strict=True):
            if first and first[0].number is not None:
                sources.append(series_in[side][first[0].id])
        _renumber(piece_ids, sources, markers)
    return markers


def _marker_side(versions: Versions, piece_id: int) -> Version:
    """Return the side that put a piece into another kind of list, or else moved it, or else numbered it."""
    holders = versions.holders(piece_id)
    if len({side[piece_id].marker_shape for side in holders}) > 1:
        source = versions.source(piece_id, lambda piece: piece.marker_shape)
    elif mover := versions.mover(piece_id):
        return mover
    else:
        source = versions.source(piece_id, lambda piece: piece.marker)
    return next(side for side in holders if side[piece_id] is source)


def _series_by_id(side: Version) -> dict[int, Series]:
    """Group the blocks that have one parent and one kind of marker. A number 0 or 1 starts a new list."""
    groups: list[list[Piece]] = []
    open_groups: dict[Hashable, list[Piece]] = {}
    for piece in side.pieces:
        if not piece.opens_block or (piece.form is not Form.ITEM and piece.number is None):
            continue
        kind = piece.parent_id, piece.marker_shape
        group = open_groups.get(kind)
        if group is None or (piece.number in (0, 1) and (group[-1].number, piece.number) != (0, 1)):
            group = open_groups[kind] = []
            groups.append(group)
        group.append(piece)
    series_by_id: dict[int, Series] = {}
    for series in map(tuple, groups):
        for opener in series:
            series_by_id |= {piece.id: series for piece in opener.block}
    return series_by_id


def _shared_items(versions: Versions, series: Series) -> list[Piece]:
    """Return the items that tell best which list of the other side this is: those that stayed in it."""
    by_doubt = defaultdict(list)
    for opener in series:
        for piece in opener.block:
            if piece.id not in versions.mine or piece.id not in versions.theirs:
                continue
            mine, theirs = versions.mine[piece.id], versions.theirs[piece.id]
            if mine.parent_id == theirs.parent_id:
                is_restyled = mine.marker_shape != theirs.marker_shape
                by_doubt[is_restyled, versions.mover(piece.id) is not None].append(piece)
    return by_doubt[min(by_doubt)] if by_doubt else []


def _nearest(items: list[Piece], piece: Piece) -> Piece:
    position = bisect_left(items, piece.index, key=lambda item: item.index)
    return min(items[max(0, position - 1) : position + 1], key=lambda item: abs(item.index - piece.index))


def _renumber(piece_ids: list[int], sources: list[Series], markers: dict[int, str]) -> None:
    """Count a list up again, if it does on either side and the merge made it unlike both."""
    merged = [(piece_id, markers[piece_id]) for piece_id in piece_ids]
    starts = []
    for series in sources:
        if merged == [(piece.id, piece.marker) for piece in series]:
            return
        start = series[0].number or 0
        if len(series) > 1 and [piece.number for piece in series] == list(range(start, start + len(series))):
            starts.append(start)
    if starts:
        for number, piece_id in enumerate(piece_ids, min(starts)):
            markers[piece_id] = NUMBER.sub(str(number), markers[piece_id], count=1)
