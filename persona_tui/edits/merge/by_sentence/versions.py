"""The three versions of a merge: what each side did to each piece, and whose doing holds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from persona_tui.edits.merge.by_sentence.identity import identify
from persona_tui.edits.merge.by_sentence.pieces import Piece
from persona_tui.model.sequences import matches


class Version:
    def __init__(self, pieces: list[Piece], base: "Version | None" = None) -> None:
        self.pieces = pieces
        self.by_id = {piece.id: piece for piece in pieces}
        self.placed: dict[int, int] = {}
        """For each piece that this side added or moved: its id, or that of the parent that carried it."""
        self.places: dict[int, int] = {}
        """For each id, the id of the nearest piece before it that the base has too, or -1."""
        place = -1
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
        """Return those of the pieces that this version has, and for context the one before each."""
        indexes = {self[piece_id].index for piece_id in piece_ids if piece_id in self}
        if with_context:
            indexes |= {index - 1 for index in indexes if index}
        return [self.pieces[index] for index in sorted(indexes)]

    def has_placed_itself(self, piece_id: int) -> bool:
        """Whether this side added or moved the piece itself, and not only a section or list around it."""
        return self.placed.get(piece_id) == piece_id

    def _find_moves(self, base: "Version") -> None:
        siblings = defaultdict(list)
        for piece in self.pieces:
            if piece.id in base and not self._has_changed_parent(piece, base):
                siblings[base[piece.id].parent_id].append(piece.id)
        unmoved = set()
        for piece_ids in siblings.values():
            unmoved |= _in_base_order(piece_ids)
        # Under a heading that is new or gone, a piece can keep its rank among its siblings and still move.
        self._record_moves(base, unmoved)
        in_place = [piece.id for piece in self.pieces if piece.id not in self.placed]
        self._record_moves(base, unmoved - (set(in_place) - _in_base_order(in_place)))

    def _record_moves(self, base: "Version", unmoved: set[int]) -> None:
        for piece in self.pieces:
            if piece.id not in unmoved:
                self.placed[piece.id] = piece.id
            elif piece.parent and piece.parent.id in base and piece.parent.id in self.placed:
                self.placed[piece.id] = self.placed[piece.parent.id]

    def _has_changed_parent(self, piece: Piece, base: "Version") -> bool:
        """Whether it went from one section or list to another, both of which were there and still are."""
        old, new = base[piece.id].parent_id, piece.parent_id
        return old != new and old in self and new in base


def _in_base_order(piece_ids: list[int]) -> set[int]:
    """Return as many of the ids as are still in the order of the base, where they count up."""
    return {piece_ids[index] for _, index in matches(sorted(piece_ids), piece_ids)}


class Versions:
    def __init__(
        self, base: list[Piece], mine: list[Piece], theirs: list[Piece], finds_rewordings: bool = True
    ) -> None:
        identify(base, mine, theirs, finds_rewordings)
        self.base = Version(base)
        self.mine, self.theirs = Version(mine, self.base), Version(theirs, self.base)
        self.sides = (self.mine, self.theirs)
        self.winners: dict[int, Version] = {}
        """For each piece of a settled conflict, the side that was chosen."""
        self.merged_texts: dict[int, str] = {}
        """The text of each piece in which the two sides changed different lines."""

    def other(self, side: Version) -> Version:
        return self.theirs if side is self.mine else self.mine

    def holders(self, *piece_ids: int) -> list[Version]:
        """Return the sides that have all of these pieces."""
        return [side for side in self.sides if all(piece_id in side for piece_id in piece_ids)]

    def settle(self, piece_ids: set[int], winner: Version) -> None:
        """Take these pieces as one side has them: their words, their place, or their absence."""
        loser = self.other(winner)
        for piece_id in piece_ids:
            self.winners[piece_id] = winner
            if piece_id in winner and (piece_id not in loser or loser.has_placed_itself(piece_id)):
                winner.placed[piece_id] = piece_id

    def is_kept(self, piece_id: int) -> bool:
        if piece_id in self.winners:
            return piece_id in self.winners[piece_id]
        return piece_id not in self.base or (piece_id in self.mine and piece_id in self.theirs)

    def placer(self, piece_id: int) -> Version | None:
        """Return the side that decides where a piece goes. None if it stays where the base has it."""
        if piece_id in self.winners and self.winners[piece_id].has_placed_itself(piece_id):
            return self.winners[piece_id]
        if piece_id not in self.theirs.placed:
            return self.mine if piece_id in self.mine.placed else None
        if piece_id not in self.mine.placed:
            return self.theirs
        # The move of a sentence counts for more than the move of its section.
        return max(self.sides, key=lambda side: self._depth(side.placed[piece_id]))

    def _depth(self, piece_id: int) -> int:
        return len(self.base[piece_id].ancestors) if piece_id in self.base else 0

    def mover(self, piece_id: int) -> Version | None:
        """Return the side that decides where a piece goes, unless it only goes along with its parent."""
        side = self.placer(piece_id)
        return side if side and side.has_placed_itself(piece_id) else None

    def source(self, piece_id: int, aspect: Callable[[Piece], Hashable]) -> Piece:
        """Return a kept piece as it is on the side that changed this aspect of it."""
        if piece_id in self.winners:
            return self.winners[piece_id][piece_id]
        return self.changed_among(self.holders(piece_id), piece_id, aspect)

    def changed_among(
        self, sides: list[Version], piece_id: int, aspect: Callable[[Piece], Hashable]
    ) -> Piece:
        first = sides[0][piece_id]
        if piece_id in self.base and aspect(first) == aspect(self.base[piece_id]):
            return sides[-1][piece_id]
        return first

    def both_changed(self, piece_id: int, aspect: Callable[[Piece], Hashable]) -> bool:
        """Whether the two sides changed this aspect of a piece of the base, each in its own way."""
        return len({aspect(version[piece_id]) for version in (self.base, *self.sides)}) == 3

    def text_of(self, piece_id: int) -> str:
        if piece_id in self.merged_texts and piece_id not in self.winners:
            return self.merged_texts[piece_id]
        if piece_id in self.winners or self.mine.key_of(piece_id) != self.theirs.key_of(piece_id):
            return self.source(piece_id, lambda piece: piece.key).text
        return self.source(piece_id, lambda piece: piece.text).text
