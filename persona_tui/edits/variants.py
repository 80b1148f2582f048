"""A variant is a draft that got a reply. This finds what the file has gained since one was made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from persona_tui.edits.merge.by_field import merge
from persona_tui.formats.document import Document


@dataclass(frozen=True)
class Variant:
    number: int
    name: str
    """What changed since the draft before it, such as `warm → gruff`."""
    document: Document
    base: Document
    """The saved file, as it was when the variant was made."""
    time: float


class FileChange(NamedTuple):
    before: Document
    after: Document


def with_version_of(document: Document, other: Document) -> Document:
    """Each save raises a Missy file's version, which is no part of what a variant says."""
    if document.version is None or other.version is None:
        return document
    return document.with_values({"version": other.version})


def is_same_text(first: Document, second: Document) -> bool:
    if first.text == second.text:
        return True
    return with_version_of(first, second).text == second.text


def matching_variant(variants: Sequence[Variant], document: Document) -> Variant | None:
    for variant in variants:
        if is_same_text(variant.document, document):
            return variant
    return None


def changes_since(variant: Variant, variants: Sequence[Variant], saved: Document) -> list[FileChange]:
    """Return how the file has changed since the variant was made, other than by saving a variant."""
    later_files = [other.base for other in variants if other.number > variant.number]
    changes = []
    before = variant.base
    for after in [*later_files, saved]:
        made_on_it = [other for other in variants if is_same_text(other.base, before)]
        if not is_same_text(before, after) and not matching_variant(made_on_it, after):
            changes.append(FileChange(before, after))
        before = after
    return changes


def with_changes(document: Document, changes: Sequence[FileChange]) -> Document:
    """Merge the file's changes into a variant. Where both changed a passage, the variant's is kept."""
    for change in changes:
        document = merge(change.before, document, change.after, lambda _: "mine")
    return document
