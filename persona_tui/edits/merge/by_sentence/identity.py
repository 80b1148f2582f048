"""Finding each piece of the base in an edited version, however it was moved, renumbered or reworded."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from persona_tui.edits.merge.by_sentence.pieces import Form, Piece
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.sentences import Span

Originals = dict[Piece, Piece]
"""For a piece of the edited version, the piece of the base that it is."""


def identify(base: list[Piece], mine: list[Piece], theirs: list[Piece], finds_rewordings: bool) -> None:
    """Give each piece its id. What both sides added in the same words and place gets one id."""
    for piece in base:
        piece.id = piece.index
    next_id = len(base)
    my_additions: dict[Hashable, list[int]] = defaultdict(list)
    for side in (mine, theirs):
        originals = _originals(base, side, finds_rewordings)
        for piece in side:
            if piece in originals:
                piece.id = originals[piece].id
                continue
            # A rule or a code block means something only where it stands.
            previous_id = None if piece.is_instruction or not piece.index else side[piece.index - 1].id
            twins = my_additions[piece.key, piece.parent_id, previous_id]
            if side is theirs and twins:
                piece.id = twins.pop(0)
                continue
            piece.id = next_id
            next_id += 1
            if side is mine:
                twins.append(piece.id)


def _originals(base: list[Piece], edited: list[Piece], finds_rewordings: bool) -> Originals:
    originals: Originals = {}
    # Copies of one sentence are told apart by what they stand under and next to.
    for context in (_no_context, _both_neighbours, _previous, _next, _parents, _no_context):
        _match_unique(base, edited, context, originals)
    if len(originals) < min(len(base), len(edited)):
        _match_aligned(base, edited, originals, finds_rewordings)
        _match_renamed_parents(edited, originals)
    return originals


def _no_context(_pieces: list[Piece], _piece: Piece) -> Hashable:
    return None


def _parents(_pieces: list[Piece], piece: Piece) -> Hashable:
    return tuple(ancestor.key for ancestor in piece.ancestors)


def _previous(pieces: list[Piece], piece: Piece) -> Hashable:
    return _parents(pieces, piece), pieces[piece.index - 1].key if piece.index else None


def _next(pieces: list[Piece], piece: Piece) -> Hashable:
    return _parents(pieces, piece), None if piece is pieces[-1] else pieces[piece.index + 1].key


def _both_neighbours(pieces: list[Piece], piece: Piece) -> Hashable:
    return _previous(pieces, piece), _next(pieces, piece)


def _match_unique(
    base: list[Piece],
    edited: list[Piece],
    context: Callable[[list[Piece], Piece], Hashable],
    originals: Originals,
) -> None:
    """Match the pieces that have no match yet, and whose text and context occur once on each side."""
    matched = {*originals, *originals.values()}
    in_base: dict[Hashable, list[Piece]] = defaultdict(list)
    in_edited: dict[Hashable, list[Piece]] = defaultdict(list)
    for pieces, groups in ((base, in_base), (edited, in_edited)):
        for piece in pieces:
            if piece not in matched:
                groups[piece.key, context(pieces, piece)].append(piece)
    for signature, copies in in_edited.items():
        if len(copies) == 1 and len(in_base[signature]) == 1:
            originals[copies[0]] = in_base[signature][0]


def _match_aligned(
    base: list[Piece], edited: list[Piece], originals: Originals, finds_rewordings: bool
) -> None:
    matched = {*originals, *originals.values()}

    def as_instruction(piece: Piece) -> Instruction:
        # A piece that has its match only marks a place, so a number stands for its words.
        text = str(originals.get(piece, piece).index) if piece in matched else piece.key
        return Instruction(text, piece.index, piece.index, "sentence", Span(0, 0), 0)

    for pair in align(list(map(as_instruction, base)), list(map(as_instruction, edited))):
        if not pair.old or not pair.new:
            continue
        old, new = base[pair.old.start], edited[pair.new.start]
        if old in matched or new in matched:
            continue
        is_same_kind = (old.form is Form.HEADING) == (new.form is Form.HEADING)
        if old.key == new.key or (finds_rewordings and is_same_kind):
            originals[new] = old


def _match_renamed_parents(edited: list[Piece], originals: Originals) -> None:
    """Match a heading or lead that has all new words, by what stands under it."""
    taken = set(originals.values())
    for piece in reversed(edited):
        new_parent = piece.parent
        old_parent = originals[piece].parent if piece in originals else None
        if not new_parent or not old_parent or new_parent in originals or old_parent in taken:
            continue
        if new_parent.form is old_parent.form:
            originals[new_parent] = old_parent
            taken.add(old_parent)
