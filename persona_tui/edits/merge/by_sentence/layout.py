"""Writing the merged pieces as text, with the line breaks and blank lines that the sides gave them."""

from itertools import pairwise

from persona_tui.edits.merge.by_sentence.numbering import merged_markers
from persona_tui.edits.merge.by_sentence.pieces import NUMBER, Form, Piece
from persona_tui.edits.merge.by_sentence.versions import Version, Versions


def write(versions: Versions, order: list[int], newline: str) -> tuple[str, dict[int, int]]:
    """Return the text, without space at its end, and the offset of each piece in it."""
    openers = order[:1]
    for previous, piece_id in pairwise(order):
        if not _share_a_block(versions, previous, piece_id):
            openers.append(piece_id)
    markers = merged_markers(versions, openers)
    parts = []
    offsets = {}
    length = 0
    marker = ""
    for position, piece_id in enumerate(order):
        if position == 0:
            before = _leading_space(versions) + markers[piece_id]
        elif piece_id in markers:
            gap = _block_gap(versions, order[position - 1], piece_id, (marker, markers[piece_id]), newline)
            before = gap + markers[piece_id]
        else:
            before = _sentence_gap(versions, piece_id)
        marker = markers.get(piece_id, marker)
        text = versions.text_of(piece_id)
        offsets[piece_id] = length + len(before)
        length += len(before) + len(text)
        parts += [before, text]
    return "".join(parts), offsets


def _leading_space(versions: Versions) -> str:
    gaps = [version.pieces[0].gap if version.pieces else "" for version in (versions.base, *versions.sides)]
    base, mine, theirs = gaps
    return theirs if mine == base else mine


def _share_a_block(versions: Versions, first: int, second: int) -> bool:
    holders = versions.holders(first, second)
    first_mover, second_mover = versions.mover(first), versions.mover(second)
    if first_mover and second_mover and first_mover is not second_mover:
        # Each side put one of them here, perhaps into the same block.
        mates = {piece.id for piece in first_mover[first].block} - {second}
        return not mates.isdisjoint(piece.id for piece in second_mover[second].block)
    holders = [side for side in holders if side in (first_mover, second_mover)] or holders
    if not holders:
        return False
    answers = [side[first].block is side[second].block for side in holders]
    base = versions.base
    if first in base and second in base and answers[0] == (base[first].block is base[second].block):
        return answers[-1]
    return answers[0]


def _sentence_gap(versions: Versions, piece_id: int) -> str:
    sides = [side for side in versions.holders(piece_id) if not side[piece_id].opens_block]
    if not sides:
        return " "
    return versions.changed_among(sides, piece_id, lambda piece: piece.gap).gap


def _block_gap(
    versions: Versions, previous_id: int, piece_id: int, markers: tuple[str, str], newline: str
) -> str:
    """Return the line breaks between two blocks: those that a side has between these, or their like."""
    adjacent = []
    for side in versions.holders(previous_id, piece_id):
        before = _before_block(side, side[piece_id])
        if before and before.block is side[previous_id].block:
            adjacent.append(side)
    if adjacent:
        return versions.changed_among(adjacent, piece_id, lambda piece: piece.block[0].gap).block[0].gap
    previous = versions.source(previous_id, lambda piece: piece.style).form, NUMBER.sub("0", markers[0])
    current = versions.source(piece_id, lambda piece: piece.style).form, NUMBER.sub("0", markers[1])
    for side in versions.holders(piece_id):
        before = _before_block(side, side[piece_id])
        if before and (before.style, side[piece_id].style) == (previous, current):
            return side[piece_id].block[0].gap
    for side in versions.holders(previous_id):
        after = _after_block(side, side[previous_id])
        if after and (side[previous_id].style, after.style) == (previous, current):
            return after.gap
    return newline if _are_one_list(previous, current) else newline * 2


def _are_one_list(first: tuple[Form, str], second: tuple[Form, str]) -> bool:
    (first_form, first_marker), (second_form, second_marker) = first, second
    if first_form is not second_form or first_form not in (Form.ITEM, Form.ROW):
        return False
    return first_marker == second_marker or first_marker.startswith(" ") or second_marker.startswith(" ")


def _after_block(side: Version, piece: Piece) -> Piece | None:
    index = piece.block[-1].index + 1
    return side.pieces[index] if index < len(side.pieces) else None


def _before_block(side: Version, piece: Piece) -> Piece | None:
    start = piece.block[0].index
    return side.pieces[start - 1] if start else None
