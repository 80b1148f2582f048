"""Writing the merged pieces as text, with the line breaks and blank lines that the sides gave them."""

from itertools import pairwise
from typing import NamedTuple

from persona_tui.edits.merge.by_sentence.numbering import merged_markers
from persona_tui.edits.merge.by_sentence.pieces import ListStyle, Piece, PieceForm, shape_of
from persona_tui.edits.merge.by_sentence.versions import MergeVersion, Versions


class Written(NamedTuple):
    text: str
    """Without any space at its end."""
    offsets: dict[int, int]
    """Where each piece starts, by its id."""


def write(versions: Versions, order: list[int], newline: str) -> Written:
    markers = merged_markers(versions, _block_openers(versions, order))
    parts = []
    offsets = {}
    length = 0
    block_marker = ""
    for position, piece_id in enumerate(order):
        if position == 0:
            prefix = _leading_space(versions) + markers[piece_id]
        elif piece_id in markers:
            previous_id = order[position - 1]
            gap = _gap_on_a_side(versions, previous_id, piece_id)
            if gap is None:
                styles = (
                    _style(versions, previous_id, block_marker),
                    _style(versions, piece_id, markers[piece_id]),
                )
                gap = _gap_for_styles(versions, previous_id, piece_id, styles, newline)
            prefix = gap + markers[piece_id]
        else:
            prefix = _sentence_gap(versions, piece_id)
        block_marker = markers.get(piece_id, block_marker)
        text = versions.text_of(piece_id)
        offsets[piece_id] = length + len(prefix)
        length += len(prefix) + len(text)
        parts += [prefix, text]
    return Written("".join(parts), offsets)


def merged_space(base: str, mine: str, theirs: str) -> str:
    """White space is not worth a conflict, so mine wins if both sides changed it."""
    return theirs if mine == base else mine


def _leading_space(versions: Versions) -> str:
    return merged_space(_first_gap(versions.base), _first_gap(versions.mine), _first_gap(versions.theirs))


def _first_gap(version: MergeVersion) -> str:
    return version.pieces[0].gap if version.pieces else ""


def _block_openers(versions: Versions, order: list[int]) -> list[int]:
    """Return the ids of the pieces that start a block in the merged text."""
    openers = order[:1]
    for previous_id, piece_id in pairwise(order):
        if not _share_a_block(versions, previous_id, piece_id):
            openers.append(piece_id)
    return openers


def _share_a_block(versions: Versions, first_id: int, second_id: int) -> bool:
    first_mover = versions.mover(first_id)
    second_mover = versions.mover(second_id)
    if first_mover and second_mover and first_mover is not second_mover:
        # Each side put one of them here, perhaps into the same block.
        first_block = {piece.id for piece in first_mover[first_id].block} - {second_id}
        second_block = {piece.id for piece in second_mover[second_id].block}
        return not first_block.isdisjoint(second_block)
    holders = versions.holders(first_id, second_id)
    movers = [side for side in holders if side in (first_mover, second_mover)]
    deciding_sides = movers or holders
    if not deciding_sides:
        return False
    answers = [side[first_id].block is side[second_id].block for side in deciding_sides]
    base = versions.base
    if first_id in base and second_id in base:
        shared_in_base = base[first_id].block is base[second_id].block
        if answers[0] == shared_in_base:  # The first side changed nothing, so the last one decides.
            return answers[-1]
    return answers[0]


def _sentence_gap(versions: Versions, piece_id: int) -> str:
    sides = [side for side in versions.holders(piece_id) if not side[piece_id].opens_block]
    if not sides:
        return " "
    return versions.changed_among(sides, piece_id, lambda piece: piece.gap).gap


def _gap_on_a_side(versions: Versions, previous_id: int, piece_id: int) -> str | None:
    """Return the line breaks between two blocks, if some side has them next to each other."""
    sides = []
    for side in versions.holders(previous_id, piece_id):
        before = _piece_before_block(side, side[piece_id])
        if before and before.block is side[previous_id].block:
            sides.append(side)
    if not sides:
        return None
    return versions.changed_among(sides, piece_id, lambda piece: piece.block_gap).block_gap


def _style(versions: Versions, piece_id: int, marker: str) -> ListStyle:
    form = versions.merged(piece_id, lambda piece: piece.style).form
    return ListStyle(form, shape_of(marker))


def _gap_for_styles(
    versions: Versions, previous_id: int, piece_id: int, styles: tuple[ListStyle, ListStyle], newline: str
) -> str:
    """Return the gap that either block has next to one in the style of the other, or the usual gap."""
    for side in versions.holders(piece_id):
        before = _piece_before_block(side, side[piece_id])
        if before and (before.style, side[piece_id].style) == styles:
            return side[piece_id].block_gap
    for side in versions.holders(previous_id):
        after = _piece_after_block(side, side[previous_id])
        if after and (side[previous_id].style, after.style) == styles:
            return after.gap
    return newline if _are_in_one_list(*styles) else newline * 2


def _are_in_one_list(first: ListStyle, second: ListStyle) -> bool:
    if first.form is not second.form or first.form not in (PieceForm.ITEM, PieceForm.ROW):
        return False
    is_nested = first.marker_shape.startswith(" ") or second.marker_shape.startswith(" ")
    return is_nested or first.marker_shape == second.marker_shape


def _piece_after_block(side: MergeVersion, piece: Piece) -> Piece | None:
    index = piece.block[-1].index + 1
    return side.pieces[index] if index < len(side.pieces) else None


def _piece_before_block(side: MergeVersion, piece: Piece) -> Piece | None:
    index = piece.block[0].index - 1
    return side.pieces[index] if index >= 0 else None
