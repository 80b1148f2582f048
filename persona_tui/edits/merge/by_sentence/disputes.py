"""Finding the pieces on which the two sides disagree, or of which a merge cannot be sure."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from persona_tui.edits.merge.by_line import merge_lines
from persona_tui.edits.merge.by_sentence.pieces import Form, Piece, cut_prose
from persona_tui.edits.merge.by_sentence.versions import Version, Versions
from persona_tui.prose.align import topic_words
from persona_tui.prose.force import Force
from persona_tui.prose.wording import words_of

Dispute = set[int]
"""The ids of some pieces that are taken together from one side."""

_WRAPPED = re.compile(r"\n[ \t>]*+[a-z](?![\w-]*+:)")
_SAME_TOPIC = 0.6
_TELLING_WORDS = 3  # Fewer can be in another sentence by chance.


def clashing_edits(versions: Versions) -> Iterator[Dispute]:
    """Yield where both sides changed one thing, or one side changed what the other deleted."""
    for piece in versions.base.pieces:
        holders = versions.holders(piece.id)
        if len(holders) == 2 and _both_edited(versions, piece):
            yield {piece.id}
        elif len(holders) == 1:
            yield from _work_on_deleted(versions, holders[0], piece)
    for side in versions.sides:
        yield from _replacements(versions, side)
        yield from _copies_of_deleted(versions, side)
        yield from _words_taken_elsewhere(versions, side)
    yield from _mistakable_copies(versions)


def _both_edited(versions: Versions, piece: Piece) -> bool:
    mine, theirs = versions.mine[piece.id], versions.theirs[piece.id]
    if versions.both_changed(piece.id, lambda version: version.key):
        merged = None
        if piece.form is Form.CODE or not _WRAPPED.search(piece.text):  # Each line then stands alone.
            merged = merge_lines(piece.text, mine.text, theirs.text)
        if merged is None:
            return True
        versions.merged_texts[piece.id] = merged
    both_moved = all(side.has_placed_itself(piece.id) for side in versions.sides)
    if both_moved and versions.mine.places[piece.id] != versions.theirs.places[piece.id]:
        return True
    if versions.both_changed(piece.id, lambda version: version.parent_id):
        return True
    return mine.marker != theirs.marker and versions.both_changed(
        piece.id, lambda version: version.marker_shape
    )


def _work_on_deleted(versions: Versions, side: Version, original: Piece) -> Iterator[Dispute]:
    """A deletion wins over a move or a new number, but not over new words or a new meaning."""
    piece = side[original.id]
    has_become_a_ban = piece.force is Force.FORBIDS and original.force is not Force.FORBIDS
    is_reworded = piece.key != original.key or piece.marker_word != original.marker_word
    if is_reworded or (has_become_a_ban and piece.id in side.placed):
        yield {piece.id}
    item_ids = {mate.id for mate in piece.block} if piece.form is Form.ITEM else set()
    has_new_sentence = any(piece_id not in versions.base for piece_id in item_ids)
    if has_new_sentence and not versions.other(side).passage(item_ids):
        yield item_ids


def _additions(versions: Versions, side: Version) -> list[Piece]:
    other = versions.other(side)
    return [piece for piece in side.pieces if piece.id not in versions.base and piece.id not in other]


def _replacements(versions: Versions, side: Version) -> Iterator[Dispute]:
    """Yield what both sides took out, with what this side put in its place."""
    additions = defaultdict(list)
    for piece in _additions(versions, side):
        additions[side.places[piece.id]].append(piece.id)
    replaced = defaultdict(list)
    place = -1
    for piece in versions.base.pieces:
        if piece.id in side:
            if piece.id not in side.placed:
                place = piece.id
        elif piece.id not in versions.other(side) and place in additions:
            replaced[place].append(piece.id)
    for place, piece_ids in replaced.items():
        yield {*piece_ids, *additions[place]}


def _copies_of_deleted(versions: Versions, side: Version) -> Iterator[Dispute]:
    """Yield each new copy, exact or with more words, of what the other side has removed altogether."""
    other = versions.other(side)
    remaining = {piece.key for piece in other.pieces}
    deleted = {}
    by_word = defaultdict(list)
    for piece in versions.base.pieces:
        if piece.key in remaining or piece.form is Form.HEADING:
            continue
        if piece.is_instruction or " " in piece.key:
            deleted[piece.key] = piece.id
        topic = _topic([piece])
        if len(topic) >= _TELLING_WORDS and not topic <= _topic(other.passage([piece.id])):
            by_word[max(sorted(topic), key=len)].append((topic, piece.id))
    for piece in side.pieces:
        if piece.key in deleted and versions.base.key_of(piece.id) != piece.key:
            yield {piece.id, deleted[piece.key]}
    for piece in _additions(versions, side):
        words = _topic([piece])
        for word in words:
            yield from ({piece.id, origin} for topic, origin in by_word.get(word, ()) if topic <= words)


def _words_taken_elsewhere(versions: Versions, side: Version) -> Iterator[Dispute]:
    """Yield where words that both sides took out of a piece may live on in another piece of this side."""
    removed_from = defaultdict(list)
    sizes = {}
    for piece in versions.base.pieces:
        keys = [version.key_of(piece.id) for version in versions.sides]
        if piece.key not in keys:
            removed = _words_only_in(piece.key, keys[0]) & _words_only_in(piece.key, keys[1])
            sizes[piece.id] = len(removed)
            for word in removed:
                removed_from[word].append(piece.id)
    if not removed_from:
        return
    for piece in side.pieces:
        old_key = versions.base.key_of(piece.id)
        if piece.key in (old_key, versions.other(side).key_of(piece.id)):
            continue
        gained = _words_only_in(piece.key, old_key)
        shared: Counter[int] = Counter()
        for word in gained:
            shared.update(removed_from.get(word, ()))
        for origin, count in shared.items():
            if origin != piece.id and 2 * count >= min(len(gained), sizes[origin]):
                yield {piece.id, origin}


def _words_only_in(text: str, other: str | None) -> set[str]:
    return topic_words(list(Counter(words_of(text)) - Counter(words_of(other or ""))))


def _mistakable_copies(versions: Versions) -> Iterator[Dispute]:
    """Yield the copies of one sentence, if a side moved one that could be the one that the other deleted."""
    copies = defaultdict(set)
    for piece in versions.base.pieces:
        if piece.is_instruction:
            copies[piece.key].add(piece.id)
    for key, piece_ids in copies.items():
        if len(piece_ids) == 1:
            continue
        sides_that_removed = sides_that_moved = 0
        for side in versions.sides:
            sides_that_removed += any(side.key_of(piece_id) != key for piece_id in piece_ids)
            sides_that_moved += any(map(side.has_placed_itself, piece_ids))
        if sides_that_removed == 2 and sides_that_moved:
            yield piece_ids


def rival_additions(versions: Versions) -> Iterator[Dispute]:
    """Yield what both sides added at one place, if it reads as two versions of the same thing."""
    at_place: list[dict[int, list[Piece]]] = []
    for side in versions.sides:
        at_place.append(defaultdict(list))
        for piece in _additions(versions, side):
            at_place[-1][side.places[piece.id]].append(piece)
    mine, theirs = at_place
    for place in sorted(mine.keys() & theirs.keys()):
        my_topic, their_topic = _topic(mine[place]), _topic(theirs[place])
        shared = my_topic & their_topic
        is_alike = len(shared) > _SAME_TOPIC * max(len(my_topic), len(their_topic))
        if is_alike or (shared and shared in (my_topic, their_topic)):
            yield {piece.id for piece in mine[place] + theirs[place]}


def _topic(pieces: list[Piece]) -> set[str]:
    return topic_words(words_of(" ".join(piece.key for piece in pieces)))


def unplaced(versions: Versions, order: list[int]) -> Iterator[Dispute]:
    """Yield the kept pieces that found no place, as each side moved one behind the other."""
    kept = set(filter(versions.is_kept, versions.mine.by_id.keys() | versions.theirs.by_id.keys()))
    if missing := kept.difference(order):
        yield missing


def misread(versions: Versions, text: str, offsets: dict[int, int]) -> Iterator[Dispute]:
    """Read the merged text, and yield each piece that no longer stands under what its side put it under."""
    pieces = cut_prose(text)
    starts = [piece.start for piece in pieces]
    written = {}
    for piece_id, offset in offsets.items():
        written[piece_id] = pieces[max(0, bisect_right(starts, offset) - 1)]
    for piece_id in reversed(written):
        written[piece_id].id = piece_id
    for piece_id, piece in written.items():
        if not _reads_as_meant(versions, piece_id, written):
            meant = versions.source(piece_id, lambda version: version.parent_id)
            around = [ancestor.id for ancestor in meant.ancestors + piece.ancestors]
            yield {piece_id, *(other for other in around if _is_seen_differently(versions, other))}


def _reads_as_meant(versions: Versions, piece_id: int, written: dict[int, Piece]) -> bool:
    piece = written[piece_id]
    if (
        piece.is_instruction
        != versions.source(piece_id, lambda version: version.is_instruction).is_instruction
    ):
        return False
    placer = versions.placer(piece_id)
    if placer and piece.force is not placer[piece_id].force:
        return False
    if placer:
        parent_id = placer[piece_id].parent_id
    else:
        parent_id = versions.source(piece_id, lambda version: version.parent_id).parent_id
    if parent_id is None or piece.parent is None:
        return parent_id is None and piece.parent is None
    return parent_id in written and written[parent_id].block is piece.parent.block


def _is_seen_differently(versions: Versions, piece_id: int) -> bool:
    if piece_id not in versions.mine or piece_id not in versions.theirs:
        return True
    mine, theirs = versions.mine[piece_id], versions.theirs[piece_id]
    return (mine.key, mine.marker_shape) != (theirs.key, theirs.marker_shape)


def grouped(versions: Versions, disputes: list[Dispute]) -> list[Dispute]:
    """Join the disputes that share a piece or are next to each other, so that each is one question."""
    links = defaultdict(set)
    for dispute in disputes:
        first = min(dispute)
        for piece_id in dispute:
            links[first].add(piece_id)
            links[piece_id].add(first)
    for side in versions.sides:
        for piece, following in pairwise(side.pieces):
            if piece.id in links and following.id in links:
                links[piece.id].add(following.id)
                links[following.id].add(piece.id)
    groups = []
    for first in sorted(links):
        group, reached = set(), [first]
        while reached:
            piece_id = reached.pop()
            if piece_id in links:
                group.add(piece_id)
                reached += links.pop(piece_id)
        if group:
            groups.append(group)
    return groups
