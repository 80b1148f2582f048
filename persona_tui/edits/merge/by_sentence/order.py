"""The order of the merged pieces. What a side added or moved goes after the piece that it follows there."""

from collections import defaultdict

from persona_tui.edits.merge.by_sentence.pieces import Form, Piece
from persona_tui.edits.merge.by_sentence.versions import Version, Versions


def merged_order(versions: Versions) -> list[int]:
    """Return the ids of the kept pieces. Those that each side moved behind the other are left out."""
    return _Ordering(versions).run()


class _Ordering:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self.followers: dict[int | None, list[Piece]] = defaultdict(list)
        """What goes right after each piece, or at the start for None."""
        self.openers: dict[int, list[Piece]] = defaultdict(list)
        """What goes right before a piece, at the start of its paragraph or item."""
        self.order: list[Piece] = []
        self.waiting: list[Piece] = []

    def run(self) -> list[int]:
        versions = self.versions
        for side in versions.sides:
            self._attach(side)
        self._queue_followers(None)
        self._write_waiting()
        for piece in versions.base.pieces:
            if versions.is_kept(piece.id) and versions.placer(piece.id) is None:
                self._write(piece)
                self._write_waiting()
        return [piece.id for piece in self.order]

    def _attach(self, side: Version) -> None:
        kept = [piece for piece in side.pieces if self.versions.is_kept(piece.id)]
        homes = {piece: self._block_home(side, piece) for piece in side.pieces if piece.opens_block}
        for position, piece in enumerate(kept):
            if self.versions.placer(piece.id) is not side:
                continue
            home = homes[piece.block[0]] if side.has_placed_itself(piece.id) else None
            if home and home.index > piece.index:
                self.openers[home.id].append(piece)
                continue
            earlier = position - 1
            while earlier >= 0 and not self._may_follow(side, piece, kept[earlier], home):
                earlier -= 1
            self.followers[kept[earlier].id if earlier >= 0 else None].append(piece)

    def _block_home(self, side: Version, piece: Piece) -> Piece | None:
        """Return the sentence that decides where a piece's block is: the first that this side left alone."""
        versions = self.versions
        mates = [mate for mate in piece.block if versions.is_kept(mate.id) and mate.id in versions.base]
        left_alone = [mate for mate in mates if versions.placer(mate.id) is not side]
        return min(left_alone, key=lambda mate: versions.mover(mate.id) is not None, default=None)

    def _may_follow(self, side: Version, piece: Piece, earlier: Piece, home: Piece | None) -> bool:
        """A piece follows one that the other side moved only if its own block or section moved along."""
        versions = self.versions
        other = versions.other(side)
        if versions.placer(earlier.id) is not other:
            return True
        if earlier.id not in versions.base:  # Both sides added it, perhaps at different places.
            is_tied = earlier.block is piece.block or earlier.parent is not piece.parent
            return is_tied or side.places[earlier.id] == other.places[earlier.id]
        if home and other.has_placed_itself(home.id):
            return other[home.id].block is other[earlier.id].block
        return piece.parent is not None and other.placed.get(piece.parent.id) == other.placed[earlier.id]

    def _write(self, piece: Piece) -> None:
        for opener in self.openers.pop(piece.id, []):
            self._write(opener)
        self.order.append(piece)
        self._queue_followers(piece.id)

    def _queue_followers(self, piece_id: int | None) -> None:
        def precedence(piece: Piece) -> tuple[bool, int]:
            side = self.versions.placer(piece.id)
            assert side
            return piece.id in self.versions.base, side.places[piece.id]

        self.waiting[:0] = sorted(self.followers.pop(piece_id, []), key=precedence)

    def _write_waiting(self) -> None:
        while self.waiting:
            piece = min(self.waiting, key=self._distance) if self.waiting[1:] else self.waiting[0]
            self.waiting.remove(piece)
            self._write(piece)

    def _distance(self, piece: Piece) -> tuple[int, ...]:
        """Rank what both sides put at one place: a block is finished first, then a list, then a section."""
        last = self.order[-1] if self.order else None
        is_carried = self.versions.mover(piece.id) is None
        continues_block = last is not None and any(mate.id == last.id for mate in piece.block)
        return (
            not continues_block or is_carried,
            piece.form is Form.HEADING,
            -piece.level,
            -len(piece.ancestors),
            is_carried,
            last is not None and last.style != piece.style,
        )
