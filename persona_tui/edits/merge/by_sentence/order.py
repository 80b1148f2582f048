"""The order of the merged pieces. What a side added or moved goes after the piece that it follows there."""

from collections import defaultdict

from persona_tui.edits.merge.by_sentence.pieces import Piece, PieceForm
from persona_tui.edits.merge.by_sentence.versions import MergeVersion, Versions


def merged_order(versions: Versions) -> list[int]:
    """Return the ids of the kept pieces, without any that the two sides each put after the other."""
    return _Ordering(versions).run()


class _Ordering:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self.followers: dict[int | None, list[Piece]] = defaultdict(list)
        """What goes right after each piece. The key None stands for the start of the text."""
        self.forerunners: dict[int, list[Piece]] = defaultdict(list)
        """What goes right before each piece, at the start of its paragraph or item."""
        self.order: list[Piece] = []
        self.waiting: list[Piece] = []
        """The followers of pieces that are in the order already."""

    def run(self) -> list[int]:
        versions = self.versions
        for side in versions.sides:
            self._attach_placed_pieces(side)
        self._queue_followers(None)
        self._append_waiting()
        for piece in versions.base.pieces:
            if versions.is_kept(piece.id) and versions.placer(piece.id) is None:
                self._append(piece)
                self._append_waiting()
        return [piece.id for piece in self.order]

    def _attach_placed_pieces(self, side: MergeVersion) -> None:
        """Make each piece that a side placed a follower or a forerunner of another piece."""
        kept = [piece for piece in side.pieces if self.versions.is_kept(piece.id)]
        anchors = {piece: self._block_anchor(side, piece) for piece in side.pieces if piece.opens_block}
        for position, piece in enumerate(kept):
            if self.versions.placer(piece.id) is not side:
                continue
            anchor = anchors[piece.block[0]] if side.has_added_or_moved(piece.id) else None
            if anchor and anchor.index > piece.index:
                self.forerunners[anchor.id].append(piece)
                continue
            followed_id = None
            for earlier_position in reversed(range(position)):
                if self._may_follow(side, piece, kept[earlier_position], anchor):
                    followed_id = kept[earlier_position].id
                    break
            self.followers[followed_id].append(piece)

    def _block_anchor(self, side: MergeVersion, opener: Piece) -> Piece | None:
        """Return the sentence that decides where a block goes: the first that this side did not place.

        One that the other side did not move either is preferred.
        """
        versions = self.versions
        candidates = []
        for piece in opener.block:
            is_kept_from_base = piece.id in versions.base and versions.is_kept(piece.id)
            if is_kept_from_base and versions.placer(piece.id) is not side:
                candidates.append(piece)
        return min(candidates, key=lambda piece: versions.mover(piece.id) is not None, default=None)

    def _may_follow(self, side: MergeVersion, piece: Piece, earlier: Piece, anchor: Piece | None) -> bool:
        """A piece follows one that the other side moved only if its own block or section moved too."""
        versions = self.versions
        other = versions.other(side)
        if versions.placer(earlier.id) is not other:
            return True
        if earlier.id not in versions.base:  # Both sides added it, perhaps at different places.
            belong_together = earlier.block is piece.block or earlier.parent is not piece.parent
            return belong_together or side.places[earlier.id] == other.places[earlier.id]
        if anchor and other.has_added_or_moved(anchor.id):
            return other[anchor.id].block is other[earlier.id].block
        return piece.parent is not None and other.placed.get(piece.parent.id) == other.placed[earlier.id]

    def _append(self, piece: Piece) -> None:
        for forerunner in self.forerunners.pop(piece.id, []):
            self._append(forerunner)
        self.order.append(piece)
        self._queue_followers(piece.id)

    def _queue_followers(self, piece_id: int | None) -> None:
        """Put a piece's followers at the front of the queue, new ones before moved ones."""

        def rank(piece: Piece) -> tuple[bool, int]:
            side = self.versions.placer(piece.id)
            assert side
            return piece.id in self.versions.base, side.places[piece.id]

        self.waiting[:0] = sorted(self.followers.pop(piece_id, []), key=rank)

    def _append_waiting(self) -> None:
        while self.waiting:
            piece = self.waiting[0]
            if len(self.waiting) > 1:
                piece = min(self.waiting, key=self._waiting_rank)
            self.waiting.remove(piece)
            self._append(piece)

    def _waiting_rank(self, piece: Piece) -> tuple[int, ...]:
        """Rank what both sides put at one place: a block is finished first, then a list, then a section."""
        moves_with_parent = self.versions.mover(piece.id) is None
        continues_block = False
        changes_style = False
        if self.order:
            last = self.order[-1]
            continues_block = any(sentence.id == last.id for sentence in piece.block)
            changes_style = last.style != piece.style
        return (
            not continues_block or moves_with_parent,
            piece.form is PieceForm.HEADING,
            -piece.level,
            -len(piece.ancestors),
            moves_with_parent,
            changes_style,
        )
