"""Finding each piece of the base in an edited version, however it was moved, renumbered or reworded."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from persona_tui.edits.merge.by_sentence.pieces import Piece, PieceForm
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.sentences import Span

_Context = Callable[[list[Piece], Piece], Hashable]
"""Describes what surrounds a piece, to tell apart the copies of one sentence."""


def assign_ids(base: list[Piece], mine: list[Piece], theirs: list[Piece], finds_rewordings: bool) -> None:
    """Give each piece its id. What both sides added in the same words and place gets a single id."""
    for piece in base:
        piece.id = piece.index
    next_id = len(base)
    my_additions: dict[Hashable, list[int]] = defaultdict(list)
    for side in (mine, theirs):
        originals = _Matcher(base, side, finds_rewordings).run()
        for piece in side:
            if piece in originals:
                piece.id = originals[piece].id
                continue
            my_equal_ids = my_additions[_signature_of_addition(side, piece)]
            if side is theirs and my_equal_ids:
                piece.id = my_equal_ids.pop(0)
                continue
            piece.id = next_id
            next_id += 1
            if side is mine:
                my_equal_ids.append(piece.id)


def _signature_of_addition(side: list[Piece], piece: Piece) -> Hashable:
    previous_id = None
    # The meaning of a horizontal rule or a code block depends on what it follows.
    if not piece.is_instruction and piece.index > 0:
        previous_id = side[piece.index - 1].id
    return piece.key, piece.parent_id, previous_id


class _Matcher:
    def __init__(self, base: list[Piece], edited: list[Piece], finds_rewordings: bool) -> None:
        self.base = base
        self.edited = edited
        self.finds_rewordings = finds_rewordings
        self.originals: dict[Piece, Piece] = {}
        self.matched: set[Piece] = set()
        """The pieces of both versions that have their match."""

    def run(self) -> dict[Piece, Piece]:
        """Map the pieces of the edited version to their originals. A new piece has none."""
        for context in (_no_context, _both_neighbours, _previous, _next, _parents, _no_context):
            self._match_unique(context)
        if len(self.originals) < min(len(self.base), len(self.edited)):
            self._match_aligned()
            self._match_renamed_parents()
        return self.originals

    def _match(self, new: Piece, old: Piece) -> None:
        self.originals[new] = old
        self.matched.update((new, old))

    def _match_unique(self, context: _Context) -> None:
        """Match the remaining pieces whose text and context occur once in each version."""
        in_base = self._unmatched_groups(self.base, context)
        for signature, copies in self._unmatched_groups(self.edited, context).items():
            if len(copies) == 1 and len(in_base[signature]) == 1:
                self._match(copies[0], in_base[signature][0])

    def _unmatched_groups(self, pieces: list[Piece], context: _Context) -> dict[Hashable, list[Piece]]:
        groups: dict[Hashable, list[Piece]] = defaultdict(list)
        for piece in pieces:
            if piece not in self.matched:
                groups[piece.key, context(pieces, piece)].append(piece)
        return groups

    def _match_aligned(self) -> None:
        """Match the remaining copies by their order, and rewordings by their similarity."""
        old_instructions = [self._as_instruction(piece) for piece in self.base]
        new_instructions = [self._as_instruction(piece) for piece in self.edited]
        for pair in align(old_instructions, new_instructions):
            if not pair.old or not pair.new:
                continue
            old = self.base[pair.old.start]
            new = self.edited[pair.new.start]
            if old in self.matched or new in self.matched:
                continue
            is_same_kind = (old.form is PieceForm.HEADING) == (new.form is PieceForm.HEADING)
            if old.key == new.key or (self.finds_rewordings and is_same_kind):
                self._match(new, old)

    def _as_instruction(self, piece: Piece) -> Instruction:
        text = piece.key
        if piece in self.matched:  # It only anchors the alignment, so its index in the base is enough.
            text = str(self.originals.get(piece, piece).index)
        return Instruction(text, piece.index, piece.index, "sentence", Span(0, 0), 0)

    def _match_renamed_parents(self) -> None:
        """Match a heading or lead whose words are all new, by what is under it."""
        for piece in reversed(self.edited):
            if piece not in self.originals:
                continue
            new_parent = piece.parent
            old_parent = self.originals[piece].parent
            if not new_parent or not old_parent or new_parent in self.matched or old_parent in self.matched:
                continue
            if new_parent.form is old_parent.form:
                self._match(new_parent, old_parent)


def _no_context(_pieces: list[Piece], _piece: Piece) -> Hashable:
    return None


def _parents(_pieces: list[Piece], piece: Piece) -> Hashable:
    return tuple(ancestor.key for ancestor in piece.ancestors)


def _previous(pieces: list[Piece], piece: Piece) -> Hashable:
    previous_key = pieces[piece.index - 1].key if piece.index > 0 else None
    return _parents(pieces, piece), previous_key


def _next(pieces: list[Piece], piece: Piece) -> Hashable:
    next_key = None if piece is pieces[-1] else pieces[piece.index + 1].key
    return _parents(pieces, piece), next_key


def _both_neighbours(pieces: list[Piece], piece: Piece) -> Hashable:
    return _previous(pieces, piece), _next(pieces, piece)
