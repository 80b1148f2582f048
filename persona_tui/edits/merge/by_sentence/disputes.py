"""Finding the pieces on which the two sides disagree, or which a merge cannot be sure about."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.edits.merge.by_line import merge_lines
from persona_tui.edits.merge.by_sentence.pieces import Piece, PieceForm
from persona_tui.edits.merge.by_sentence.versions import START, MergeVersion, Versions
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.align import topic_words
from persona_tui.prose.force import Force
from persona_tui.prose.wording import words_of

Dispute = set[int]
"""The ids of some pieces that must all be taken from the same side."""

# A line that starts in lower case, and not with a key such as `name:`, continues the one before it.
_WRAPPED_LINE = lazy_pattern(r"\n[ \t>]*+[a-z](?![\w-]*+:)")
_SAME_TOPIC_SHARE = 0.6
_MIN_TOPIC_WORDS = 3  # Fewer can be in another sentence by chance.


class _DeletedTopic(NamedTuple):
    words: frozenset[str]
    piece_id: int


def clashing_edits(versions: Versions) -> Iterator[Dispute]:
    """Yield where both sides changed the same thing, or one side changed what the other deleted."""
    for piece in versions.base.pieces:
        holders = versions.holders(piece.id)
        if len(holders) == 1:
            yield from _edits_of_deleted(versions, holders[0], piece)
        elif holders and _both_edited(versions, piece):
            yield {piece.id}
    for side in versions.sides:
        yield from _replacements(versions, side)
        yield from _copies_of_deleted(versions, side)
        yield from _longer_copies_of_deleted(versions, side)
        yield from _words_moved_elsewhere(versions, side)
    yield from _ambiguous_copies(versions)


def rival_additions(versions: Versions) -> Iterator[Dispute]:
    """Yield what both sides added at the same place, if it reads as two versions of the same thing."""
    mine = _additions_by_place(versions, versions.mine)
    theirs = _additions_by_place(versions, versions.theirs)
    for place in sorted(mine.keys() & theirs.keys()):
        my_topic = _topic(mine[place])
        their_topic = _topic(theirs[place])
        shared = my_topic & their_topic
        is_alike = len(shared) > _SAME_TOPIC_SHARE * max(len(my_topic), len(their_topic))
        is_contained = bool(shared) and shared in (my_topic, their_topic)
        if is_alike or is_contained:
            yield {piece.id for piece in mine[place] + theirs[place]}


def _both_edited(versions: Versions, piece: Piece) -> bool:
    """Return whether the sides gave a piece different words, places, parents or markers."""
    if versions.both_changed(piece.id, lambda version: version.key) and not _merge_its_lines(versions, piece):
        return True
    both_moved = all(side.has_added_or_moved(piece.id) for side in versions.sides)
    if both_moved and versions.mine.places[piece.id] != versions.theirs.places[piece.id]:
        return True
    if versions.both_changed(piece.id, lambda version: version.parent_id):
        return True
    if versions.mine[piece.id].marker == versions.theirs[piece.id].marker:
        return False
    return versions.both_changed(piece.id, lambda version: version.marker_shape)


def _merge_its_lines(versions: Versions, piece: Piece) -> bool:
    """Record a piece's text as merged by line, and return whether that was possible."""
    if piece.form is not PieceForm.CODE and _WRAPPED_LINE.search(piece.text):
        return False  # The lines of a wrapped sentence are not independent.
    text = merge_lines(piece.text, versions.mine[piece.id].text, versions.theirs[piece.id].text)
    if text is None:
        return False
    versions.merged_texts[piece.id] = text
    return True


def _edits_of_deleted(versions: Versions, side: MergeVersion, original: Piece) -> Iterator[Dispute]:
    """A deletion wins over a move or a new number, but not over new words or a new meaning."""
    piece = side[original.id]
    now_forbids = piece.force is Force.FORBIDS and original.force is not Force.FORBIDS
    is_reworded = piece.key != original.key or piece.marker_word != original.marker_word
    if is_reworded or (now_forbids and piece.id in side.placed):
        yield {piece.id}
    if piece.form is not PieceForm.ITEM:
        return
    item_ids = {sentence.id for sentence in piece.block}
    has_new_sentence = any(piece_id not in versions.base for piece_id in item_ids)
    if has_new_sentence and not versions.other(side).passage(item_ids):
        yield item_ids


def _additions_by_place(versions: Versions, side: MergeVersion) -> dict[int, list[Piece]]:
    additions = defaultdict(list)
    for piece in versions.additions(side):
        additions[side.places[piece.id]].append(piece)
    return additions


def _replacements(versions: Versions, side: MergeVersion) -> Iterator[Dispute]:
    """Yield what both sides deleted, together with what this side put in its place."""
    additions = _additions_by_place(versions, side)
    replaced_ids = defaultdict(set)
    place = START
    for piece in versions.base.pieces:
        if piece.id in side:
            if piece.id not in side.placed:
                place = piece.id
        elif piece.id not in versions.other(side) and place in additions:
            replaced_ids[place].add(piece.id)
    for place, piece_ids in replaced_ids.items():
        yield piece_ids | {piece.id for piece in additions[place]}


def _gone_from(versions: Versions, side: MergeVersion) -> list[Piece]:
    """Return the base's pieces, except headings, whose text is nowhere on this side."""
    remaining_keys = {piece.key for piece in side.pieces}
    gone = []
    for piece in versions.base.pieces:
        if piece.key not in remaining_keys and piece.form is not PieceForm.HEADING:
            gone.append(piece)
    return gone


def _copies_of_deleted(versions: Versions, side: MergeVersion) -> Iterator[Dispute]:
    """Yield each new exact copy of something that the other side deleted everywhere."""
    deleted_ids = {}
    for piece in _gone_from(versions, versions.other(side)):
        if piece.is_instruction or " " in piece.key:
            deleted_ids[piece.key] = piece.id
    for piece in side.pieces:
        if piece.key in deleted_ids and versions.base.key_of(piece.id) != piece.key:
            yield {piece.id, deleted_ids[piece.key]}


def _longer_copies_of_deleted(versions: Versions, side: MergeVersion) -> Iterator[Dispute]:
    """Yield each addition that has all the topic words of something that the other side deleted."""
    other = versions.other(side)
    by_longest_word = defaultdict(list)  # An index, so that not every pair is compared.
    for piece in _gone_from(versions, other):
        topic = _topic([piece])
        is_only_reworded = topic <= _topic(other.passage([piece.id]))
        if len(topic) >= _MIN_TOPIC_WORDS and not is_only_reworded:
            by_longest_word[max(sorted(topic), key=len)].append(_DeletedTopic(topic, piece.id))
    for piece in versions.additions(side):
        words = _topic([piece])
        for word in words:
            for deleted in by_longest_word.get(word, ()):
                if deleted.words <= words:
                    yield {piece.id, deleted.piece_id}


def _words_moved_elsewhere(versions: Versions, side: MergeVersion) -> Iterator[Dispute]:
    """Yield where this side may have moved into another piece the words that both sides took out of one."""
    removed_words = _words_removed_by_both(versions)
    origins_by_word = defaultdict(list)
    for piece_id, words in removed_words.items():
        for word in words:
            origins_by_word[word].append(piece_id)
    if not origins_by_word:
        return
    for piece in side.pieces:
        old_key = versions.base.key_of(piece.id)
        if piece.key in (old_key, versions.other(side).key_of(piece.id)):
            continue
        gained = _words_only_in(piece.key, old_key)
        shared_counts: Counter[int] = Counter()
        for word in gained:
            shared_counts.update(origins_by_word.get(word, ()))
        for origin_id, count in shared_counts.items():
            shares_half = count >= min(len(gained), len(removed_words[origin_id])) / 2
            if origin_id != piece.id and shares_half:
                yield {piece.id, origin_id}


def _words_removed_by_both(versions: Versions) -> dict[int, frozenset[str]]:
    removed = {}
    for piece in versions.base.pieces:
        my_key = versions.mine.key_of(piece.id)
        their_key = versions.theirs.key_of(piece.id)
        if piece.key not in (my_key, their_key):
            removed[piece.id] = _words_only_in(piece.key, my_key) & _words_only_in(piece.key, their_key)
    return removed


def _words_only_in(text: str, other: str | None) -> frozenset[str]:
    extra_words = Counter(words_of(text)) - Counter(words_of(other or ""))
    return topic_words(tuple(extra_words))


def _ambiguous_copies(versions: Versions) -> Iterator[Dispute]:
    """Yield the copies of a sentence, if the copy that one side moved could be the one the other deleted."""
    copies = defaultdict(set)
    for piece in versions.base.pieces:
        if piece.is_instruction:
            copies[piece.key].add(piece.id)
    for key, piece_ids in copies.items():
        if len(piece_ids) == 1:
            continue
        both_removed_a_copy = all(_has_removed_a_copy(side, key, piece_ids) for side in versions.sides)
        if both_removed_a_copy and any(_has_moved_a_copy(side, piece_ids) for side in versions.sides):
            yield piece_ids


def _has_removed_a_copy(side: MergeVersion, key: str, piece_ids: set[int]) -> bool:
    return any(side.key_of(piece_id) != key for piece_id in piece_ids)


def _has_moved_a_copy(side: MergeVersion, piece_ids: set[int]) -> bool:
    return any(side.has_added_or_moved(piece_id) for piece_id in piece_ids)


def _topic(pieces: list[Piece]) -> frozenset[str]:
    text = " ".join(piece.key for piece in pieces)
    return topic_words(words_of(text))
