"""Checking a merge's result: each kept piece is in it, and means what it meant on its own side."""

from bisect import bisect_right

from persona_tui.edits.merge.by_sentence.disputes import Dispute
from persona_tui.edits.merge.by_sentence.pieces import Piece, cut_prose
from persona_tui.edits.merge.by_sentence.versions import Versions


def unplaced_pieces(versions: Versions, order: list[int]) -> list[Dispute]:
    """Return the kept pieces that the order lacks, as when I put A after B and they put B after A."""
    all_ids = versions.mine.by_id.keys() | versions.theirs.by_id.keys()
    kept_ids = {piece_id for piece_id in all_ids if versions.is_kept(piece_id)}
    missing_ids = kept_ids.difference(order)
    return [missing_ids] if missing_ids else []


def misread_pieces(versions: Versions, text: str, offsets: dict[int, int]) -> list[Dispute]:
    """Parse the merged text, and return each piece that is now under the wrong heading or lead."""
    written = _written_pieces(text, offsets)
    disputes = []
    for piece_id, piece in written.items():
        if _reads_as_intended(versions, piece_id, written):
            continue
        dispute = {piece_id}
        intended = versions.merged(piece_id, lambda version: version.parent_id)
        for ancestor in intended.ancestors + piece.ancestors:
            if _sides_differ_on(versions, ancestor.id):
                dispute.add(ancestor.id)
                for side in versions.holders(ancestor.id):
                    dispute |= side.with_closing_tag(ancestor.id)
        disputes.append(dispute)
    return disputes


def _written_pieces(text: str, offsets: dict[int, int]) -> dict[int, Piece]:
    """Return, for each id, the piece of the merged text at the offset where that id was written."""
    pieces = cut_prose(text)
    starts = [piece.start for piece in pieces]
    written = {}
    for piece_id, offset in offsets.items():
        written[piece_id] = pieces[max(0, bisect_right(starts, offset) - 1)]
    # Where several pieces now parse as one, it gets the id of the first.
    for piece_id in reversed(written):
        written[piece_id].id = piece_id
    return written


def _reads_as_intended(versions: Versions, piece_id: int, written: dict[int, Piece]) -> bool:
    piece = written[piece_id]
    should_be_instruction = versions.merged(piece_id, lambda version: version.is_instruction).is_instruction
    if piece.is_instruction != should_be_instruction:
        return False
    placer = versions.placer(piece_id)
    if placer and piece.force is not placer[piece_id].force:
        return False
    if placer:
        parent_id = placer[piece_id].parent_id
    else:
        parent_id = versions.merged(piece_id, lambda version: version.parent_id).parent_id
    if parent_id is None or piece.parent is None:
        return parent_id is None and piece.parent is None
    return parent_id in written and written[parent_id].block is piece.parent.block


def _sides_differ_on(versions: Versions, piece_id: int) -> bool:
    if piece_id not in versions.mine or piece_id not in versions.theirs:
        return True
    mine = versions.mine[piece_id]
    theirs = versions.theirs[piece_id]
    return mine.key != theirs.key or mine.marker_shape != theirs.marker_shape
