"""Putting a submodule's files in its place, on both sides of a review."""

from pathlib import Path

from persona_tui.formats.stored.names import may_load_from
from persona_tui.library.branch.snapshot import Entries, Snapshot
from persona_tui.store.history import git
from persona_tui.store.history.git_command import GitError
from persona_tui.store.history.git_trees import Mode, TreeEntry, commit_entries, is_checkout, working_entries


def snapshots_with_submodules(root: Path, old: Entries, new: Entries) -> tuple[Snapshot, Snapshot]:
    """Open each submodule that has changed, or that a runtime may load from, if both its states are here."""
    tried: set[str] = set()
    while True:
        snapshots = Snapshot(root, old), Snapshot(root, new)
        wanted = _wanted(*snapshots) - tried
        if not wanted:
            return snapshots
        tried |= wanted
        for path in wanted:
            _open(root, path, old, new)


def _wanted(old: Snapshot, new: Snapshot) -> set[str]:
    wanted = set()
    for snapshot, other in ((old, new), (new, old)):
        for path, entry in snapshot.entries.items():
            if entry.mode is not Mode.SUBMODULE:
                continue
            counterpart = other.entries.get(path)
            # A new or removed one may be a checkout that a tool keeps, with a copy of every agent.
            is_bumped = counterpart is not None and counterpart.object_id != entry.object_id
            if is_bumped or may_load_from(path) or path in snapshot.linked_submodules:
                wanted.add(path)
    return wanted


def _open(root: Path, path: str, *sides: Entries) -> None:
    opened = []
    for entries in sides:
        if path in entries and entries[path].mode is Mode.SUBMODULE:
            inner = _inner_entries(root / path, entries[path])
            if inner is None:
                return
            opened.append((entries, inner))
    for entries, inner in opened:
        del entries[path]
        entries.update({f"{path}/{name}": entry for name, entry in inner.items()})


def _inner_entries(folder: Path, submodule: TreeEntry) -> Entries | None:
    try:
        if submodule.on_disk:
            return working_entries(folder)
        if is_checkout(folder) and git.commit_of(folder, submodule.object_id):
            return commit_entries(folder, submodule.object_id)
    except GitError:
        return None
    return None
