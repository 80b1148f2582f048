"""Three-way merging of prose and of lists. A move, a new number or new wrapping hides no edit."""

from collections.abc import Callable, Sequence

from persona_tui.edits.merge.by_sentence import disputes, layout
from persona_tui.edits.merge.by_sentence.disputes import Dispute
from persona_tui.edits.merge.by_sentence.folding import Folding
from persona_tui.edits.merge.by_sentence.order import merged_order
from persona_tui.edits.merge.by_sentence.pieces import Piece, cut_items, cut_prose
from persona_tui.edits.merge.by_sentence.versions import Versions
from persona_tui.model.fields import Kind

Passage = str | tuple[str, ...]
KeepsMine = Callable[[Passage, Passage, Passage], bool]
"""Given a passage as the base, my side and their side have it, returns whether to keep mine."""

_MAX_ROUNDS = 4  # Settling one conflict can raise another, as when a heading goes and leaves its list.


def merge_prose(base: str, mine: str, theirs: str, keeps_mine: KeepsMine) -> str:
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    folding = Folding(base, mine, theirs)

    def ask(*passages: Passage) -> bool:
        return keeps_mine(*(folding.unfold(str(passage)) for passage in passages))

    base, mine, theirs = folding.texts
    return folding.unfold(_merge_pieces(base, mine, theirs, ask))


def _merge_pieces(base: str, mine: str, theirs: str, keeps_mine: KeepsMine) -> str:
    versions = Versions(cut_prose(base), cut_prose(mine), cut_prose(theirs))
    clashes = [*disputes.clashing_edits(versions), *disputes.rival_additions(versions)]
    newline = "\r\n" if "\r\n" in mine and "\r\n" in theirs else "\n"
    for _ in range(_MAX_ROUNDS):
        _settle(versions, clashes, _as_text, keeps_mine)
        order = merged_order(versions)
        text, offsets = layout.write(versions, order, newline)
        text += _final_space(base, mine, theirs)
        clashes = list(disputes.unplaced(versions, order)) or list(disputes.misread(versions, text, offsets))
        if not clashes:
            return text
        if all(clash.issubset(versions.winners) for clash in clashes):
            break
    return mine if keeps_mine(base, mine, theirs) else theirs


def merge_items(
    kind: Kind, base: Sequence[str], mine: Sequence[str], theirs: Sequence[str], keeps_mine: KeepsMine
) -> tuple[str, ...]:
    """Merge a list. Words, such as the names of tools, are the same only if they are equal."""
    versions = Versions(
        cut_items(base), cut_items(mine), cut_items(theirs), finds_rewordings=kind is not Kind.WORDS
    )
    _settle(versions, list(disputes.clashing_edits(versions)), _as_items, keeps_mine)
    _settle(versions, list(disputes.unplaced(versions, merged_order(versions))), _as_items, keeps_mine)
    order = merged_order(versions)
    if any(disputes.unplaced(versions, order)):
        return tuple(mine if keeps_mine(tuple(base), tuple(mine), tuple(theirs)) else theirs)
    return tuple(map(versions.text_of, order))


def _settle(
    versions: Versions, clashes: list[Dispute], show: Callable[[list[Piece]], Passage], keeps_mine: KeepsMine
) -> None:
    for dispute in disputes.grouped(versions, clashes):
        passages = [version.passage(dispute) for version in (versions.base, *versions.sides)]
        if _as_items(passages[1]) == _as_items(passages[2]):  # The two differ only in where it stands.
            passages[1:] = [side.passage(dispute, with_context=True) for side in versions.sides]
        base, mine, theirs = map(show, passages)
        winner = versions.mine if keeps_mine(base, mine, theirs) else versions.theirs
        versions.settle(dispute, winner)


def _as_items(pieces: list[Piece]) -> tuple[str, ...]:
    return tuple(piece.text for piece in pieces)


def _as_text(pieces: list[Piece]) -> str:
    parts = []
    for position, piece in enumerate(pieces):
        if position:
            is_next = piece.index == pieces[position - 1].index + 1
            parts.append(piece.gap if is_next else "\n…\n")
        if piece.opens_block:
            parts.append(piece.marker)
        parts.append(piece.text)
    return "".join(parts)


def _final_space(base: str, mine: str, theirs: str) -> str:
    original, own, other = (text[len(text.rstrip()) :] for text in (base, mine, theirs))
    return other if own == original else own
