"""A persona's commits as git has them now: the state of its files after each, and which came before it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.reader import PersonaReader

Node = TypeVar("Node")
Blobs = Mapping[str, str]
"""The blob of each of a persona's files that exists, by its name in the format."""


@dataclass(frozen=True)
class State:
    commit: git.Commit
    blobs: Blobs
    """Empty if the commit deleted the persona."""
    renamed_from: str
    parents: tuple[str, ...]
    """For each parent that has the persona, the commit that last changed it."""
    is_shallow: bool
    """Whether a shallow clone starts here, so that nothing is known of who wrote what."""


def ancestors(start: Node, parents_of: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Return a node and all that come before it."""
    found, waiting = set(), [start]
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += parents_of(node)
    return found


class CommitLog:
    """Its files are usually in one repository, but a link can lead into another."""

    def __init__(self, paths: Mapping[str, Path], shallow: frozenset[str]) -> None:
        self.paths = paths
        self.logs = {name: git.commits(path) for name, path in paths.items()}
        changes = _changes_in_order(self.logs)
        commits = [next(iter(by_file.values())) for by_file in changes]
        found = self.blobs_at(id for commit in commits for id in (commit.id, *commit.parents))
        self.states: list[State] = []
        last_with: dict[frozenset[tuple[str, str]], str] = {}
        blobs: Blobs = {}
        for commit, by_file in zip(commits, changes, strict=True):
            elsewhere = {
                name: blob for name, blob in blobs.items() if not self._shares_repository(name, by_file)
            }
            blobs = elsewhere | found[commit.id] | {name: change.blob for name, change in by_file.items()}
            blobs = {name: blob for name, blob in blobs.items() if blob}
            before = (frozenset((elsewhere | found[id]).items()) for id in commit.parents)
            parents = tuple(dict.fromkeys(last_with[one] for one in before if one in last_with))
            if len(commit.parents) > 1 and self._is_plain_merge(blobs, parents):
                continue
            renamed_from = max(change.renamed_from for change in by_file.values())
            self.states.append(State(commit, blobs, renamed_from, parents, commit.id in shallow))
            last_with[frozenset(blobs.items())] = commit.id

    def _is_plain_merge(self, blobs: Blobs, parents: tuple[str, ...]) -> bool:
        """Return whether only one side had changed the persona, and the merge took that side."""
        states = {state.commit.id: state for state in self.states}
        taken = next((id for id in parents if states[id].blobs == blobs), None)
        return taken is not None and ancestors(taken, lambda id: states[id].parents) >= {*parents}

    def _shares_repository(self, name: str, others: Iterable[str]) -> bool:
        return any(_repository_of(self.paths[name]) == _repository_of(self.paths[other]) for other in others)

    def blobs_at(self, commits: Iterable[str]) -> dict[str, dict[str, str]]:
        """Return the persona's blobs in any commits, under the newest name that each file has there."""
        ids = list(dict.fromkeys(commits))
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for name, path in self.paths.items():
            names = dict.fromkeys(commit.path for commit in self.logs[name])
            if names or path.exists():
                names = names or {path.relative_to(git.root(path.parent)).as_posix(): None}
                places = [(id, one) for one in names for id in ids]
                for (id, _), blob in git.blobs_at(path.parent, places).items():
                    found[id][name] = blob
        return found

    def tags(self) -> dict[str, list[str]]:
        """Return, by commit, the tags under which the persona is as that commit left it."""
        folder = next(iter(self.paths.values())).parent
        references = git.references(folder, "refs/tags")
        blobs = self.blobs_at(tag.commit for tag in references) if references else {}
        tags: dict[str, list[str]] = defaultdict(list)
        for tag in reversed(references):
            same = [state.commit for state in self.states if state.blobs and state.blobs == blobs[tag.commit]]
            own = [one for one in same if one.id == tag.commit] or [
                one for one in same if one.time <= tag.time
            ]
            if own:
                tags[own[-1].id].append(tag.name)
        return tags

    def documents(self, file: PersonaReader, wanted: Mapping[str, Blobs]) -> dict[str, Document]:
        """Return the persona in each of these commits in which it can be read."""
        contents = {}
        for name, path in self.paths.items():
            needed = list({blobs[name] for blobs in wanted.values() if name in blobs})
            contents[name] = git.contents(path, needed, file.format.file_limit) if needed else {}
        documents = {}
        for id, blobs in wanted.items():
            with suppress(KeyError, PersonaError):  # Too large, not fetched, or a picture without a card.
                data = file.data_of({name: contents[name][blob] for name, blob in blobs.items()})
                if data is not None:
                    documents[id] = file.document_of(data)
        return documents


@dataclass(frozen=True)
class Checkout:
    """What a persona's log depends on. While this stays the same, the log need not be read again."""

    paths: tuple[tuple[str, Path], ...]
    heads: tuple[str, ...]
    shallow: frozenset[str]

    @classmethod
    def of(cls, file: PersonaReader) -> "Checkout | None":
        """Return None if none of its files is in a repository that has a commit."""
        paths = {name: resolved(path) for name, path in file.paths.items()}
        heads = {
            folder: head for folder in {path.parent for path in paths.values()} if (head := git.head(folder))
        }
        if not heads:
            return None
        in_git = tuple((name, path) for name, path in paths.items() if path.parent in heads)
        shallow = frozenset().union(*map(git.shallow_commits, heads))
        return cls(in_git, tuple(sorted(set(heads.values()))), shallow)

    def __str__(self) -> str:
        return " ".join(["heads", *self.heads, "shallow", *sorted(self.shallow)])

    def log(self) -> CommitLog:
        return _cached_log(self)


@lru_cache(maxsize=8)
def _cached_log(checkout: Checkout) -> CommitLog:
    return CommitLog(dict(checkout.paths), checkout.shallow)


def document_at_reference(file: PersonaReader, reference: str) -> tuple[str, Document] | None:
    """Return the commit that a reference names, if any, and the persona there. Any branch will do."""
    checkout = Checkout.of(file)
    if checkout is None or not (commit := git.commit_of(checkout.paths[0][1].parent, reference)):
        return None
    log = checkout.log()
    blobs = log.blobs_at([commit])
    for name, path in log.paths.items():
        there = [replace(one, id=commit, blob=blobs[commit].get(name, "")) for one in log.logs[name][-1:]]
        if filtered := git.filtered_blobs(path, there):
            raise git.filter_error(path, max(filtered.values()))
    document = log.documents(file, blobs).get(commit)
    if document is None:
        raise PersonaError(f"{file.path.name} is not in {reference}", "name a commit that has it")
    return commit, document


@lru_cache(maxsize=16)
def _repository_of(path: Path) -> Path | None:
    return next((parent for parent in path.parents if (parent / ".git").exists()), None)


def _changes_in_order(logs: Mapping[str, list[git.Commit]]) -> list[dict[str, git.Commit]]:
    """Return each commit that touched any of the files, oldest first, with its change to each."""
    changes: dict[str, dict[str, git.Commit]] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, log in logs.items():
        for commit in log:
            changes.setdefault(commit.id, {})[name] = commit
            order.add(commit.id)
        for earlier, later in pairwise(log):
            order.add(later.id, earlier.id)
    commits = {id: next(iter(by_file.values())) for id, by_file in changes.items()}
    with suppress(CycleError):  # The files' logs can order branches differently. Take what can be ordered.
        order.prepare()
    ordered, ready = [], list[str]()
    while ready := sorted([*ready, *order.get_ready()], key=lambda id: commits[id].time):
        # Within one second, a commit still comes after its parent.
        id = next((id for id in ready if not set(commits[id].parents) & set(ready)), ready[0])
        ready.remove(id)
        order.done(id)
        ordered.append(changes[id])
    return ordered
