"""Three-way merging of prose and of lists. Moving, renumbering or rewrapping text never hides an edit.

1. `placeholders` hides the sections that neither side changed.
2. `pieces` cuts the three texts into sentences, headings and so on, and `identity` matches those up.
3. `versions` works out what each side added, deleted and moved, and `disputes` finds the conflicts.
4. `order`, `numbering` and `layout` write the merged text.
5. `read_back` parses that text, and reports any piece whose meaning has changed as another conflict.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from persona_tui.edits.merge.by_sentence import layout
from persona_tui.edits.merge.by_sentence.disputes import Dispute, clashing_edits, rival_additions
from persona_tui.edits.merge.by_sentence.order import merged_order
from persona_tui.edits.merge.by_sentence.pieces import Piece, PieceForm, cut_items, cut_prose
from persona_tui.edits.merge.by_sentence.placeholders import Placeholders
from persona_tui.edits.merge.by_sentence.read_back import misread_pieces, unplaced_pieces
from persona_tui.edits.merge.by_sentence.versions import Versions
from persona_tui.model.fields import Kind

Passage = str | tuple[str, ...]
KeepsMine = Callable[[Passage, Passage, Passage], bool]
"""Given a passage as the base, my side and their side have it, returns whether to keep mine."""

_MAX_ROUNDS = 4  # Settling one conflict can raise another, as when a heading is deleted and its list is not.


def merge_prose(
    base: str, mine: str, theirs: str, keeps_mine: KeepsMine, keep_used_headings: bool = False
) -> str:
    """With `keep_used_headings`, a heading that I deleted stays if they added something under it."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    placeholders = Placeholders(base, mine, theirs)

    def ask_with_full_text(*passages: Passage) -> bool:
        full_passages = [placeholders.expanded(str(passage)) for passage in passages]
        return keeps_mine(*full_passages)

    base, mine, theirs = placeholders.short_texts
    return placeholders.expanded(_merge_pieces(base, mine, theirs, ask_with_full_text, keep_used_headings))


def merge_items(
    kind: Kind, base: Sequence[str], mine: Sequence[str], theirs: Sequence[str], keeps_mine: KeepsMine
) -> tuple[str, ...]:
    """Merge a list. In a list of words, such as tools, a similar item never counts as a rewording."""
    versions = Versions(
        cut_items(base), cut_items(mine), cut_items(theirs), finds_rewordings=kind is not Kind.WORDS
    )
    _settle(versions, list(clashing_edits(versions)), _as_items, keeps_mine)
    _settle(versions, unplaced_pieces(versions, merged_order(versions)), _as_items, keeps_mine)
    order = merged_order(versions)
    if not unplaced_pieces(versions, order):
        return tuple(versions.text_of(piece_id) for piece_id in order)
    if keeps_mine(tuple(base), tuple(mine), tuple(theirs)):
        return tuple(mine)
    return tuple(theirs)


def _merge_pieces(base: str, mine: str, theirs: str, keeps_mine: KeepsMine, keep_used_headings: bool) -> str:
    versions = Versions(cut_prose(base), cut_prose(mine), cut_prose(theirs))
    disputes = [*clashing_edits(versions), *rival_additions(versions)]
    if keep_used_headings:
        versions.settle(_headings_still_in_use(versions), versions.theirs)
    newline = "\r\n" if "\r\n" in mine and "\r\n" in theirs else "\n"
    final_space = layout.merged_space(_final_space(base), _final_space(mine), _final_space(theirs))
    for _ in range(_MAX_ROUNDS):
        _settle(versions, disputes, _as_text, keeps_mine)
        order = merged_order(versions)
        text, offsets = layout.write(versions, order, newline)
        text += final_space
        disputes = unplaced_pieces(versions, order) or misread_pieces(versions, text, offsets)
        if not disputes:
            return text
        if all(dispute.issubset(versions.winners) for dispute in disputes):
            break  # These were settled before, so asking again would not help.
    return mine if keeps_mine(base, mine, theirs) else theirs


def _final_space(text: str) -> str:
    return text[len(text.rstrip()) :]


def _headings_still_in_use(versions: Versions) -> set[int]:
    """Return the ids of the headings and tags that I deleted, and that they added something under."""
    piece_ids = set()
    for piece in versions.additions(versions.theirs):
        for ancestor in piece.ancestors:
            if ancestor.form is PieceForm.HEADING and ancestor.id not in versions.mine:
                piece_ids |= versions.theirs.with_closing_tag(ancestor.id)
    return {piece_id for piece_id in piece_ids if piece_id in versions.base}


def _settle(
    versions: Versions, disputes: list[Dispute], show: Callable[[list[Piece]], Passage], keeps_mine: KeepsMine
) -> None:
    """Ask about each group of disputes, and record which side won."""
    for dispute in _grouped(versions, disputes):
        mine = versions.mine.passage(dispute)
        theirs = versions.theirs.passage(dispute)
        if _as_items(mine) == _as_items(theirs):  # Only its place differs, so show what it follows.
            mine = versions.mine.passage(dispute, with_context=True)
            theirs = versions.theirs.passage(dispute, with_context=True)
        if keeps_mine(show(versions.base.passage(dispute)), show(mine), show(theirs)):
            versions.settle(dispute, versions.mine)
        else:
            versions.settle(dispute, versions.theirs)


def _grouped(versions: Versions, disputes: list[Dispute]) -> list[Dispute]:
    """Join the disputes that share a piece or are next to each other, so that each is one question."""
    links = _links(versions, disputes)
    groups = []
    for first_id in sorted(links):
        group = set()
        to_visit = [first_id]
        while to_visit:
            piece_id = to_visit.pop()
            if piece_id in links:
                group.add(piece_id)
                to_visit += links.pop(piece_id)
        if group:
            groups.append(group)
    return groups


def _links(versions: Versions, disputes: list[Dispute]) -> dict[int, set[int]]:
    """Map each disputed piece to others that belong in the same question."""
    links = defaultdict(set)
    for dispute in disputes:
        first_id = min(dispute)
        for piece_id in dispute:
            links[first_id].add(piece_id)
            links[piece_id].add(first_id)
    for side in versions.sides:
        for piece, following in pairwise(side.pieces):
            if piece.id in links and following.id in links:
                links[piece.id].add(following.id)
                links[following.id].add(piece.id)
    return links


def _as_items(pieces: list[Piece]) -> tuple[str, ...]:
    return tuple(piece.text for piece in pieces)


def _as_text(pieces: list[Piece]) -> str:
    parts = []
    previous = None
    for piece in pieces:
        if previous:
            is_adjacent = piece.index == previous.index + 1
            parts.append(piece.gap if is_adjacent else "\n…\n")
        if piece.opens_block:
            parts.append(piece.marker)
        parts.append(piece.text)
        previous = piece
    return "".join(parts)
