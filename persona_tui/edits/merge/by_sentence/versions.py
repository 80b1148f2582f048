"""The three versions of a merge: what each side did to each piece, and which side's change is taken."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from persona_tui.edits.merge.by_sentence.identity import assign_ids
from persona_tui.edits.merge.by_sentence.pieces import Piece
from persona_tui.model.sequences import matches

START = -1
"""The place of a piece that has no piece of the base before it."""

Aspect = Callable[[Piece], Hashable]
"""Picks out one thing about a piece that a side may have changed, such as its words or its marker."""


class MergeVersion:
    """The base, or one of the two edited sides. It is indexed by the ids of its pieces."""

    def __init__(self, pieces: list[Piece], base: "MergeVersion | None" = None) -> None:
        self.pieces = pieces
        self.by_id = {piece.id: piece for piece in pieces}
        self.placed: dict[int, int] = {}
        """For each piece that this side added or moved: its own id, or that of the parent it moved with."""
        self.places: dict[int, int] = {}
        """For each piece, the id of the nearest earlier piece that the base has too, or START."""
        place = START
        for piece in pieces:
            self.places[piece.id] = place
            if base is None or piece.id in base:
                place = piece.id
        if base:
            self._find_moves(base)

    def __contains__(self, piece_id: int | None) -> bool:
        return piece_id in self.by_id

    def __getitem__(self, piece_id: int) -> Piece:
        return self.by_id[piece_id]

    def key_of(self, piece_id: int) -> str | None:
        return self[piece_id].key if piece_id in self else None

    def passage(self, piece_ids: Iterable[int], with_context: bool = False) -> list[Piece]:
        """Return those of the pieces that this version has. The context is the piece before each."""
        indexes = {self[piece_id].index for piece_id in piece_ids if piece_id in self}
        if with_context:
            indexes |= {index - 1 for index in indexes if index > 0}
        return [self.pieces[index] for index in sorted(indexes)]

    def with_closing_tag(self, piece_id: int) -> set[int]:
        """Return this id and, if it is that of a tag such as `<rules>`, the id of the closing tag."""
        closing_tag = self[piece_id].closing_tag
        return {piece_id, closing_tag.id} if closing_tag else {piece_id}

    def has_added_or_moved(self, piece_id: int) -> bool:
        """Return whether this side added or moved the piece itself, and not only its section or list."""
        return self.placed.get(piece_id) == piece_id

    def _find_moves(self, base: "MergeVersion") -> None:
        siblings = defaultdict(list)
        for piece in self.pieces:
            if piece.id in base and not self._has_changed_parent(piece, base):
                siblings[base[piece.id].parent_id].append(piece.id)
        unmoved = set()
        for piece_ids in siblings.values():
            unmoved |= _in_base_order(piece_ids)
        self._record_moves(base, unmoved)
        # Under a heading that is new or gone, a piece can keep its rank among its siblings and still move.
        in_place = [piece.id for piece in self.pieces if piece.id not in self.placed]
        out_of_order = set(in_place) - _in_base_order(in_place)
        self._record_moves(base, unmoved - out_of_order)

    def _record_moves(self, base: "MergeVersion", unmoved: set[int]) -> None:
        for piece in self.pieces:
            if piece.id not in unmoved:
                self.placed[piece.id] = piece.id
            elif piece.parent and piece.parent.id in base and piece.parent.id in self.placed:
                self.placed[piece.id] = self.placed[piece.parent.id]

    def _has_changed_parent(self, piece: Piece, base: "MergeVersion") -> bool:
        """Return whether it went from one section or list to another, and both versions have both."""
        old_parent_id = base[piece.id].parent_id
        return old_parent_id != piece.parent_id and old_parent_id in self and piece.parent_id in base


def _in_base_order(piece_ids: list[int]) -> set[int]:
    """Return the largest set of these ids that is still in the base's order, which is ascending."""
    return {piece_ids[index] for _, index in matches(sorted(piece_ids), piece_ids)}


class Versions:
    def __init__(
        self, base: list[Piece], mine: list[Piece], theirs: list[Piece], finds_rewordings: bool = True
    ) -> None:
        assign_ids(base, mine, theirs, finds_rewordings)
        self.base = MergeVersion(base)
        self.mine = MergeVersion(mine, self.base)
        self.theirs = MergeVersion(theirs, self.base)
        self.sides = (self.mine, self.theirs)
        self.winners: dict[int, MergeVersion] = {}
        """For each piece of a settled conflict, the side that was chosen."""
        self.merged_texts: dict[int, str] = {}
        """The text of each piece in which the two sides changed different lines."""

    def other(self, side: MergeVersion) -> MergeVersion:
        return self.theirs if side is self.mine else self.mine

    def holders(self, *piece_ids: int) -> list[MergeVersion]:
        """Return the sides that have all of these pieces."""
        holders = []
        for side in self.sides:
            if all(piece_id in side for piece_id in piece_ids):
                holders.append(side)
        return holders

    def additions(self, side: MergeVersion) -> list[Piece]:
        """Return the pieces that only this side has."""
        other = self.other(side)
        additions = []
        for piece in side.pieces:
            if piece.id not in self.base and piece.id not in other:
                additions.append(piece)
        return additions

    def settle(self, piece_ids: set[int], winner: MergeVersion) -> None:
        """Take these pieces as one side has them: with its words, at its place, or deleted."""
        loser = self.other(winner)
        for piece_id in piece_ids:
            self.winners[piece_id] = winner
            if piece_id in winner and (piece_id not in loser or loser.has_added_or_moved(piece_id)):
                winner.placed[piece_id] = piece_id

    def is_kept(self, piece_id: int) -> bool:
        if piece_id in self.winners:
            return piece_id in self.winners[piece_id]
        return piece_id not in self.base or (piece_id in self.mine and piece_id in self.theirs)

    def placer(self, piece_id: int) -> MergeVersion | None:
        """Return the side that decides where a piece goes, or None if it stays where the base has it."""
        if piece_id in self.winners and self.winners[piece_id].has_added_or_moved(piece_id):
            return self.winners[piece_id]
        if piece_id not in self.theirs.placed:
            return self.mine if piece_id in self.mine.placed else None
        if piece_id not in self.mine.placed:
            return self.theirs
        # The move of a sentence wins over the move of its section.
        return max(self.sides, key=lambda side: self._depth(side.placed[piece_id]))

    def mover(self, piece_id: int) -> MergeVersion | None:
        """Like `placer`, but None for a piece that only moves with its parent."""
        side = self.placer(piece_id)
        if side and side.has_added_or_moved(piece_id):
            return side
        return None

    def merged(self, piece_id: int, aspect: Aspect) -> Piece:
        """Return a kept piece from the side whose value for this aspect the merge takes."""
        if piece_id in self.winners:
            return self.winners[piece_id][piece_id]
        return self.changed_among(self.holders(piece_id), piece_id, aspect)

    def changed_among(self, sides: list[MergeVersion], piece_id: int, aspect: Aspect) -> Piece:
        """Return a piece from the first of these sides if that changed this aspect, else from the last."""
        first = sides[0][piece_id]
        if piece_id in self.base and aspect(first) == aspect(self.base[piece_id]):
            return sides[-1][piece_id]
        return first

    def both_changed(self, piece_id: int, aspect: Aspect) -> bool:
        """Return whether the two sides changed this aspect of a piece in different ways."""
        base = aspect(self.base[piece_id])
        mine = aspect(self.mine[piece_id])
        theirs = aspect(self.theirs[piece_id])
        return mine != theirs and base not in (mine, theirs)

    def text_of(self, piece_id: int) -> str:
        """Return a kept piece's merged text. New words win over new wrapping."""
        if piece_id in self.merged_texts and piece_id not in self.winners:
            return self.merged_texts[piece_id]
        if self.mine.key_of(piece_id) != self.theirs.key_of(piece_id):
            return self.merged(piece_id, lambda piece: piece.key).text
        return self.merged(piece_id, lambda piece: piece.text).text

    def _depth(self, piece_id: int) -> int:
        return len(self.base[piece_id].ancestors) if piece_id in self.base else 0
