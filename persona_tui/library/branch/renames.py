"""Joining a deleted file with the added one that it became."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from persona_tui.formats.document import Document
from persona_tui.library.branch.pairs import Pair
from persona_tui.store.history.similarity import likeness

_MAX_FILES_A_TRAIT = 8
"""A trait that more added files have does not tell them apart."""
_MAX_COMPARED = 3


def with_renames(pairs: list[Pair]) -> list[Pair]:
    """Only files that share rare traits are compared, so the time is in line with the number of files."""
    deleted = [pair for pair in pairs if pair.old and not pair.new]
    added = [pair for pair in pairs if pair.new and not pair.old]
    if not deleted or not added:
        return pairs
    joined: set[int] = set()
    for *_, deletion_index, addition_index in sorted(_matches(deleted, added)):
        deletion = deleted[deletion_index]
        addition = added[addition_index]
        if addition.old is None and id(deletion) not in joined:
            joined.add(id(deletion))
            addition.old = deletion.old
            addition.old_path = deletion.path
            addition.files += deletion.files
    return [pair for pair in pairs if id(pair) not in joined]


def _matches(deleted: list[Pair], added: list[Pair]) -> Iterator[tuple[float, int, int, int]]:
    """Yield two scores, in which lower is better, and the indexes of the two files."""
    added_by_trait: dict[Hashable, list[int]] = {}
    for index, pair in enumerate(added):
        for trait in _traits(pair.path, pair.new):
            added_by_trait.setdefault(trait, []).append(index)
    times_used: Counter[Hashable] = Counter()
    for deletion_index, deletion in enumerate(deleted):
        traits = [trait for trait in _traits(deletion.path, deletion.old) if trait in added_by_trait]
        common_traits = [trait for trait in traits if len(added_by_trait[trait]) > _MAX_FILES_A_TRAIT]
        shared_counts: Counter[int] = Counter()
        for trait in set(traits).difference(common_traits):
            shared_counts.update(added_by_trait[trait])
        candidates = sorted(shared_counts, key=lambda index: (-shared_counts[index], index))[:_MAX_COMPARED]
        if common_traits:  # Many copies of one text are joined in their order.
            rarest = min(common_traits, key=lambda trait: len(added_by_trait[trait]))
            candidates.append(added_by_trait[rarest][times_used[rarest] % len(added_by_trait[rarest])])
            times_used[rarest] += 1
        for index in dict.fromkeys(candidates):
            score = _score(deletion.old, added[index].new)
            if score:
                yield -score, -shared_counts[index], deletion_index, index
            if score == 1:
                break


def _traits(path: str, document: Document | None) -> list[Hashable]:
    assert document
    file = PurePosixPath(path.casefold())
    stem = file.name.partition(".")[0]
    word_pairs = dict.fromkeys(pairwise(document.text.split()))
    return [(document.text,), stem, (file.parent.name, "/", stem), *word_pairs]


def _score(old: Document | None, new: Document | None) -> float:
    assert old and new
    if old.format.is_persona != new.format.is_persona:
        return 0
    return 1 if old.text == new.text else likeness(old, new)
