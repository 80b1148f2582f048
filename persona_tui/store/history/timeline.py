"""A persona's revisions as a reviewer goes through them, and which gave each instruction its wording."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from persona_tui.edits.merge.by_field import merge
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.patches import line_end
from persona_tui.model.secrets import masked
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in
from persona_tui.review.changes import changes_between, describe
from persona_tui.review.flag_types import Flag
from persona_tui.review.flags import flags_between
from persona_tui.review.secrets import masked_document
from persona_tui.store.history.commits import Checkout, CommitLog, ancestors
from persona_tui.store.history.database import (
    BACKUP,
    COMMIT,
    DELETE,
    OUTSIDE,
    History,
    Revision,
    connect,
    hashes_of,
    read_blob,
)
from persona_tui.store.reader import PersonaReader

SHALLOW_NOTE = "History starts here, as the clone is shallow"
_LOOK_BACK = 5


class Change(NamedTuple):
    """What one revision did."""

    fields: set[str]
    flags: list[Flag]
    subject: str


class Timeline:
    def __init__(self, file: PersonaReader, history: History | None = None) -> None:
        self.file = file
        self.git_problem = history.git_problem if history else ""
        self.revisions: Sequence[Revision] = list(map(_masked, history.revisions())) if history else []
        """Oldest first. The methods take indexes into this list."""
        self.names = {number: masked(name) for name, number in (history.names() if history else {}).items()}
        self.tags: dict[int, list[str]] = {}
        self.off_branch: set[int] = set()
        """The commits that the current branch does not have."""
        self.is_in_git = False
        self.changes: dict[int, Change] = {}
        """Those that `change` has worked out so far."""
        self._parents: dict[int, tuple[int, ...]] = {}
        self._document = lru_cache(maxsize=16)(self._read)
        if history and not self.git_problem:
            with suppress(PersonaError):  # Opening the history has reported what is wrong with git.
                if checkout := Checkout.of(file):
                    self.is_in_git = True
                    self._follow(checkout.log())

    def _follow(self, log: CommitLog) -> None:
        """Take the commits' order, parents and authors from git, as a rebase or a fetch changes them."""
        states = {state.commit.id: state for state in log.states}
        stored = {one.origin: one for one in self.revisions if one.action in (COMMIT, DELETE)}
        live = [stored[id] for id in states if id in stored]
        twins = {one.hash: one for one in live}
        rebased = {(states[one.origin].commit.time, one.author, one.note): one for one in live}
        newest = {one.hash: one for one in sorted(stored.values())}
        in_order, revisions = iter(live), []
        for revision in self.revisions:
            if revision.action not in (COMMIT, DELETE):
                revisions.append(revision)
            elif revision.origin in states:
                revision = next(in_order)
                state = states[revision.origin]
                author, note = masked(state.commit.author), revision.note
                if state.is_shallow:
                    author, note = "unknown", SHALLOW_NOTE
                revisions.append(revision._replace(author=author, note=note))
            elif twin := twins.get(revision.hash) or rebased.get(_authorship(newest[revision.hash])):
                # It was amended, rebased or squashed into its twin.
                if revision.number in self.names:
                    self.names.setdefault(twin.number, self.names[revision.number])
            else:
                self.off_branch.add(len(revisions))
                revisions.append(revision)
        self.revisions = revisions
        indexes = {one.origin: index for index, one in enumerate(revisions) if one.action in (COMMIT, DELETE)}
        for index, revision in enumerate(revisions):
            if revision.action == OUTSIDE and revision.origin:  # A checkout, which changes nothing itself.
                twin = twins.get(revision.hash)
                if (commit := twin.origin if twin else revision.origin) in indexes:
                    self._parents[index] = (indexes[commit],)
            elif revision.origin in states:
                self._parents[index] = tuple(
                    indexes[id] for id in states[revision.origin].parents if id in indexes
                )
        self.tags = {indexes[id]: list(map(masked, tags)) for id, tags in log.tags().items() if id in indexes}

    def index_of(self, revision: Revision) -> int:
        """For a commit that was amended or rebased, return the index of what took its place."""
        indexes = range(len(self.revisions) - 1, -1, -1)
        same = (index for index in indexes if self.revisions[index].number == revision.number)
        twins = (index for index in indexes if self.revisions[index].hash == revision.hash)
        return next(same, next(twins, 0))

    def index_of_text(self, document: Document) -> int:
        """Return the newest revision that has this text, else the newest of all."""
        indexes, wanted = range(len(self.revisions) - 1, -1, -1), hashes_of(document.data)
        return next((index for index in indexes if self.revisions[index].hash in wanted), indexes[0])

    def parents(self, index: int) -> tuple[int, ...]:
        """Return what a revision was made from: a commit's parents, else the revision before it."""
        if index in self._parents:
            return self._parents[index]
        earlier = (
            one for one in range(index - 1, -1, -1) if index in self.off_branch or one not in self.off_branch
        )
        return tuple(islice(earlier, 1))

    def document(self, index: int) -> Document:
        """Return it with its keys masked. For a deletion, this is the text that was deleted."""
        return self._document(self.revisions[index].hash)

    def after(self, index: int) -> Document | None:
        return None if self.revisions[index].action == DELETE else self.document(index)

    def valid_parents(self, index: int) -> list[int]:
        """Return its parents, going back past broken ones so that a typo hides nothing."""
        found = []
        for parent in self.parents(index):
            for _ in range(_LOOK_BACK):
                if self.document(parent).error and self.parents(parent):
                    parent = self.parents(parent)[0]
            if not self.document(parent).error:
                found.append(parent)
        return found

    def labels(self, index: int) -> list[str]:
        """Return its name, its first tags, and whether it is a deletion or on another branch."""
        revision, tags = self.revisions[index], self.tags.get(index, [])
        labels = [self.names[revision.number]] if revision.number in self.names else []
        labels += tags if len(tags) <= 2 else [f"{tags[0]} to {tags[-1]}"]
        if revision.action == DELETE:
            labels.append("deleted")
        if index in self.off_branch:
            labels.append("not on this branch")
        return labels

    def changes_nothing(self, index: int) -> bool:
        """Return whether it is a commit or a checkout that left the persona as a parent had it."""
        revision = self.revisions[index]
        if len(self._parents.get(index, ())) != 1 or revision.action == DELETE:
            return False
        parents = (self.revisions[parent] for parent in self.parents(index))
        return any(parent.hash == revision.hash and parent.action != DELETE for parent in parents)

    def folded(self) -> set[int]:
        """Return the revisions that change nothing and have no label."""
        return {index for index in self._parents if self.changes_nothing(index) and not self.labels(index)}

    def change(self, index: int) -> Change:
        if index not in self.changes:
            self.changes[index] = self._change(index)
        return self.changes[index]

    def _change(self, index: int) -> Change:
        revision, document = self.revisions[index], self.document(index)
        subject = revision.note.partition("\n")[0]
        parents = [self.document(parent) for parent in self.valid_parents(index)]
        if revision.action == BACKUP:
            version = f"version {document.version}, " if document.version is not None else ""
            subject = f"{version}from a backup" + (f": {describe(parents[0], document)}" if parents else "")
        if not parents:
            return Change(set(), [], subject)
        # A merge answers for how it differs from the automatic one, whichever side that took in a conflict.
        starts = self._automatic_merges(index) or parents[:1]
        first, *others = (flags_between(start, self.after(index)) for start in starts)
        own = [flag for flag in first if all(_is_among(flag, flags) for flags in others)]
        return Change({change.field.name for change in changes_between(parents[0], document)}, own, subject)

    def _merge_base(self, index: int) -> int | None:
        sides = [ancestors(parent, self.parents) for parent in self.parents(index)]
        return max(set.intersection(*sides), default=None) if sides[1:] else None

    def _automatic_merges(self, index: int) -> list[Document]:
        if (base := self._merge_base(index)) is None:
            return []
        start, one, other = map(self.document, (base, *self.parents(index)[:2]))
        found = merge(start, one, other, lambda _: "mine"), merge(start, one, other, lambda _: "theirs")
        return [document for document in found if not document.error]

    def search(self, phrase: str) -> dict[int, int]:
        """Return the revisions that have a phrase in their text, note, name or author, or that took it out.

        Each has 1 if it brought the phrase into the text, -1 if it took it out, and otherwise 0.
        """
        wanted, found = searchable(phrase), {}
        with connect() as connection:
            texts = {one.hash: False for one in self.revisions}
            for content_hash in texts:
                texts[content_hash] = wanted in searchable(
                    masked(self.file.document_of(read_blob(connection, content_hash)).text)
                )
        has_it = [texts[one.hash] and one.action != DELETE for one in self.revisions]
        for index, revision in enumerate(self.revisions):
            about = " ".join([f"r{revision.number}", revision.note, revision.author, *self.labels(index)])
            before = [has_it[parent] for parent in self.parents(index)]
            had_it = any(before)
            if had_it and not all(before) and (base := self._merge_base(index)) is not None:
                had_it = has_it[index] or not has_it[base]  # If the base had it, one side took it out.
            step = has_it[index] - had_it
            if has_it[index] or step or wanted in searchable(about):
                found[index] = step
        return found

    def _read(self, content_hash: str) -> Document:
        with connect() as connection:
            return masked_document(self.file.document_of(read_blob(connection, content_hash)))


def _masked(revision: Revision) -> Revision:
    """Older releases stored keys."""
    note = masked(revision.note)
    return revision if note == revision.note else revision._replace(note=note)


def _authorship(revision: Revision) -> tuple[float, str, str]:
    """Return what a rebase leaves as it was."""
    return int(revision.time), revision.author, revision.note


def _is_among(flag: Flag, flags: Sequence[Flag]) -> bool:
    return any((flag.kind, flag.old, flag.new) == (other.kind, other.old, other.new) for other in flags)


def searchable(text: str) -> str:
    """Return a text in lower case and on one line, since the file may wrap a phrase."""
    return " ".join(text.casefold().split())


# Blame, through moves and re-wraps


class Placed(NamedTuple):
    field: Field
    instruction: Instruction


class Wording(NamedTuple):
    revision: int
    """An index into the timeline."""
    text: str


def placed_instructions(document: Document) -> list[Placed]:
    fields, values = document.format.fields, document.values
    return [Placed(field, one) for field in fields for one in instructions_in(field, values[field.name])]


def source_lines(document: Document, field: Field, instruction: Instruction) -> range:
    """Return the numbers of the lines of the document's text that an instruction is written on."""
    items = items_of(document.values[field.name])
    if field.is_list:
        first = document.line_within(field.name, list(items[: instruction.end]))
        return range(first, first + 1)
    text = items[0]
    first = document.line_within(field.name, text[: line_end(text, instruction.start)].split("\n"))
    last = document.line_within(field.name, text[: line_end(text, instruction.end)].split("\n"))
    return range(first, last + 1)


class Blame:
    """Instructions are named by their position among those of a revision."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._instructions = lru_cache(maxsize=16)(self._read)

    def _read(self, revision: int) -> list[Instruction]:
        return [placed.instruction for placed in placed_instructions(self.timeline.document(revision))]

    def origins(self, revision: int) -> list[int]:
        """Return, for each instruction of a revision, the revision that gave it its wording."""
        count = len(self._instructions(revision))
        origins = [revision] * count
        waiting: dict[int, dict[int, list[int]]] = {
            revision: {position: [position] for position in range(count)}
        }
        while waiting:
            newest = max(waiting)
            unsettled = waiting.pop(newest)
            for askers in unsettled.values():
                for asker in askers:
                    origins[asker] = newest
            for parent in self._earlier_parents(newest):
                for position, (earlier, is_same) in self._counterparts(parent, newest).items():
                    if is_same and position in unsettled:
                        waiting.setdefault(parent, defaultdict(list))[earlier] += unsettled.pop(position)
        return origins

    def wordings(self, revision: int, position: int) -> Iterator[Wording]:
        """Yield each wording of one instruction, newest first, with the revision that brought it."""
        while True:
            parents = self._earlier_parents(revision)
            found = [
                (parent, *self._counterparts(parent, revision).get(position, (-1, False)))
                for parent in parents
            ]
            parent, earlier, is_same = max(
                found, key=lambda one: (one[2], one[1] >= 0), default=(0, -1, False)
            )
            if not is_same:
                yield Wording(revision, self._instructions(revision)[position].text)
            if earlier < 0:
                return
            revision, position = parent, earlier

    def _earlier_parents(self, revision: int) -> list[int]:
        return [parent for parent in self.timeline.valid_parents(revision) if parent < revision]

    def _counterparts(self, parent: int, revision: int) -> dict[int, tuple[int, bool]]:
        """Return each instruction's position in the parent, and whether its words are the same there."""
        old, new = self._instructions(parent), self._instructions(revision)
        positions = {one: position for position, one in enumerate(old)}
        pairs = enumerate(align(old, new)[: len(new)])
        return {position: (positions[pair.old], not pair.is_reworded) for position, pair in pairs if pair.old}
