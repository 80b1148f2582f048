"""A persona's revisions as a reviewer sees them: their order, parents, labels and changes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from persona_tui.edits.merge.by_field import merge
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import masked
from persona_tui.review.diffs.changes import changes_between, describe
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.history.blobs import hashes_of, read_blob
from persona_tui.store.history.commits import Checkout, ancestors
from persona_tui.store.history.database import connect
from persona_tui.store.history.git_order import GitOrder
from persona_tui.store.history.revisions import BACKUP, DELETE, FOUND, History, Revision
from persona_tui.store.reader import PersonaReader

_MAX_BROKEN_SKIPPED = 5
"""How many broken revisions in a row are skipped in the search for a valid parent."""
_MAX_TAGS_LISTED = 2


class RevisionChange(NamedTuple):
    """What one revision did."""

    fields: set[str]
    flags: list[Flag]
    subject: str


class _MaskedRevisions(Sequence[Revision]):
    """Older releases stored keys in notes. Each is masked when first read, as thousands take long."""

    def __init__(self, stored: Sequence[Revision]) -> None:
        self._stored = stored
        self._masked: dict[int, Revision] = {}

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, index: int) -> Revision:  # type: ignore[override]  # It takes no slice.
        if index not in self._masked:
            revision = self._stored[index]
            self._masked[index] = revision._replace(note=masked(revision.note))
        return self._masked[index]


class Timeline:
    """The methods take and return indexes into `revisions`, not revision numbers."""

    def __init__(self, file: PersonaReader, history: History | None = None) -> None:
        self.file = file
        self.revisions: Sequence[Revision] = []
        """Oldest first."""
        self.names: dict[int, str] = {}
        """By revision number."""
        self.tags: dict[int, list[str]] = {}
        self.off_branch: set[int] = set()
        """The commits that the current branch does not have."""
        self.is_in_git = False
        self.git_problem = ""
        self.changes: dict[int, RevisionChange] = {}
        """The changes that `change` has worked out so far."""
        self._git_parents: dict[int, tuple[int, ...]] = {}
        self._connection: sqlite3.Connection | None = None
        self._cached_document = lru_cache(maxsize=16)(self._read_document)
        if history is None:
            return
        self.git_problem = history.git_problem
        self.revisions = _MaskedRevisions(history.revisions())
        self.names = {number: masked(name) for name, number in history.names().items()}
        if history.can_follow_git:
            with suppress(PersonaError):  # Opening the history has reported what is wrong with git.
                self._follow_git()

    def _follow_git(self) -> None:
        checkout = Checkout.of(self.file)
        if checkout is None:
            return
        self.is_in_git = True
        order = GitOrder(self.revisions, checkout.log())
        self.revisions = order.revisions
        self.off_branch = order.off_branch
        for number, replacement in order.replacements.items():
            if number in self.names:
                self.names.setdefault(replacement, self.names[number])
        self._git_parents = order.parents()
        self.tags = order.tags()

    def index_of(self, revision: Revision) -> int:
        """For a commit that was amended or rebased, return the index of what took its place."""
        newest_with_same_text = 0
        for index, listed in enumerate(self.revisions):
            if listed.number == revision.number:
                return index
            if listed.hash == revision.hash:
                newest_with_same_text = index
        return newest_with_same_text

    def index_of_text(self, document: Document) -> int:
        """Return the newest revision that has this text, else the newest of all."""
        hashes = hashes_of(document.data)
        for index in reversed(range(len(self.revisions))):
            if self.revisions[index].hash in hashes:
                return index
        return len(self.revisions) - 1

    def parents(self, index: int) -> tuple[int, ...]:
        """Return what a revision was made from: a commit's parents, else the revision before it."""
        if index in self._git_parents:
            return self._git_parents[index]
        for earlier in reversed(range(index)):
            if index in self.off_branch or earlier not in self.off_branch:
                return (earlier,)
        return ()

    def valid_parents(self, index: int) -> list[int]:
        """Return a revision's parents, going back past broken ones so that a typo hides no change."""
        valid = []
        for parent in self.parents(index):
            candidate = parent
            for _ in range(_MAX_BROKEN_SKIPPED):
                if not (self.document(candidate).error and self.parents(candidate)):
                    break
                candidate = self.parents(candidate)[0]
            if not self.document(candidate).error:
                valid.append(candidate)
        return valid

    def document(self, index: int) -> Document:
        """Return a revision's text with its keys masked. A deletion has the text that it deleted."""
        return self._cached_document(self.revisions[index].hash)

    def _read_document(self, content_hash: str) -> Document:
        if self._connection:
            data = read_blob(self._connection, content_hash)
        else:
            with connect() as connection:
                data = read_blob(connection, content_hash)
        return masked_document(self.file.document_of(data))

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Read many revisions faster, through one connection. Only this thread may use the timeline."""
        with connect() as connection:
            self._connection = connection
            try:
                yield
            finally:
                self._connection = None

    def after(self, index: int) -> Document | None:
        """Return the persona as a revision left it. None after a deletion."""
        if self.revisions[index].action == DELETE:
            return None
        return self.document(index)

    def labels(self, index: int) -> list[str]:
        """Return a revision's name and tags, and whether it is a deletion or on another branch."""
        revision = self.revisions[index]
        labels = []
        if revision.number in self.names:
            labels.append(self.names[revision.number])
        tags = self.tags.get(index, [])
        if len(tags) <= _MAX_TAGS_LISTED:
            labels += tags
        else:
            labels.append(f"{tags[0]} to {tags[-1]}")
        if revision.action == DELETE:
            labels.append("deleted")
        if index in self.off_branch:
            labels.append("not on this branch")
        return labels

    def changes_nothing(self, index: int) -> bool:
        """Return whether it is a commit or a checkout that left the persona as its only parent had it."""
        revision = self.revisions[index]
        parents = self._git_parents.get(index, ())
        if len(parents) != 1 or revision.action == DELETE:
            return False
        parent = self.revisions[parents[0]]
        return parent.hash == revision.hash and parent.action != DELETE

    def folded(self) -> set[int]:
        """Return the revisions that change nothing and have no label."""
        unchanged = filter(self.changes_nothing, self._git_parents)
        return {index for index in unchanged if not self.labels(index)}

    def change(self, index: int) -> RevisionChange:
        if index not in self.changes:
            self.changes[index] = self._work_out_change(index)
        return self.changes[index]

    def _work_out_change(self, index: int) -> RevisionChange:
        document = self.document(index)
        parents = self.valid_parents(index)
        parent = self.document(parents[0]) if parents else None
        subject = _subject(self.revisions[index], parent, document)
        if parent is None:
            return RevisionChange(set(), [], subject)
        # A merge is flagged only for how it differs from the automatic merge, whichever side that takes.
        first_start, *other_starts = self._automatic_merges(index) or [parent]
        flags = flags_between(first_start, self.after(index))
        for start in other_starts:
            other_flags = flags_between(start, self.after(index))
            flags = [flag for flag in flags if _is_among(flag, other_flags)]
        fields = {change.field.name for change in changes_between(parent, document)}
        return RevisionChange(fields, flags, subject)

    def _merge_base(self, index: int) -> int | None:
        """Return the newest common ancestor of a merge's parents. None if it is no merge, or has none."""
        parents = self.parents(index)
        if len(parents) <= 1:
            return None
        ancestors_by_parent = [ancestors(parent, self.parents) for parent in parents]
        return max(set.intersection(*ancestors_by_parent), default=None)

    def _automatic_merges(self, index: int) -> list[Document]:
        """Return a merge as it would be if each conflict took the first side, and if it took the second."""
        base_index = self._merge_base(index)
        if base_index is None:
            return []
        parents = self.parents(index)
        base = self.document(base_index)
        mine = self.document(parents[0])
        theirs = self.document(parents[1])
        merges = [merge(base, mine, theirs, lambda _: "mine"), merge(base, mine, theirs, lambda _: "theirs")]
        return [document for document in merges if not document.error]

    def search(self, phrase: str) -> dict[int, int]:
        """Return the revisions that have a phrase in their text, note, name or author, or that took it out.

        Each has 1 if it brought the phrase into the text, -1 if it took it out, and otherwise 0.
        """
        wanted = searchable(phrase)
        has_phrase = self._texts_have(wanted)
        matches = {}
        for index, revision in enumerate(self.revisions):
            step = has_phrase[index] - self._had_phrase_before(index, has_phrase)
            description = " ".join(
                [f"r{revision.number}", revision.note, revision.author, *self.labels(index)]
            )
            if has_phrase[index] or step or wanted in searchable(description):
                matches[index] = step
        return matches

    def _texts_have(self, wanted: str) -> list[bool]:
        """Return, for each revision, whether the persona had the phrase after it."""
        matching_hashes = set()
        with connect() as connection:
            for content_hash in {revision.hash for revision in self.revisions}:
                text = self.file.document_of(read_blob(connection, content_hash)).text
                if wanted in searchable(masked(text)):
                    matching_hashes.add(content_hash)
        return [revision.hash in matching_hashes and revision.action != DELETE for revision in self.revisions]

    def _had_phrase_before(self, index: int, has_phrase: list[bool]) -> bool:
        in_parents = [has_phrase[parent] for parent in self.parents(index)]
        if not any(in_parents):
            return False
        if all(in_parents):
            return True
        base = self._merge_base(index)
        # If the base had the phrase, one side took it out, and the merge did not.
        return base is None or has_phrase[index] or not has_phrase[base]


def searchable(text: str) -> str:
    """Return a text in lower case and on one line, since the file may wrap a phrase."""
    return " ".join(text.casefold().split())


def _subject(revision: Revision, parent: Document | None, document: Document) -> str:
    if revision.action == FOUND and parent is not None:  # It follows its backups.
        return f"{revision.note}: {describe(parent, document)}"
    if revision.action != BACKUP:
        return revision.note.partition("\n")[0]
    subject = "from a backup"
    if document.version is not None:
        subject = f"version {document.version}, {subject}"
    if parent is not None:
        subject += f": {describe(parent, document)}"
    return subject


def _is_among(flag: Flag, flags: Sequence[Flag]) -> bool:
    return any((flag.kind, flag.old, flag.new) == (other.kind, other.old, other.new) for other in flags)
