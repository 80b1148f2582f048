"""The base for the uncommitted work while main is being merged in: the merge as git would make it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from persona_tui.library.branch.snapshot import Entries
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.store.history import git
from persona_tui.store.history.git_command import GitError, run_git
from persona_tui.store.history.git_trees import Mode, TreeEntry, commit_entries, read_on_disk


def merged_entries(root: Path, their_commit: str, working: Entries) -> Entries:
    """Where the sides conflict, the side that the working tree took counts as the merge."""
    ours = commit_entries(root, "HEAD")
    theirs = commit_entries(root, their_commit)
    common_commit = git.merge_base(root, "HEAD", their_commit)
    common = commit_entries(root, common_commit) if common_commit else {}
    merged = {}
    for path in ours.keys() | theirs.keys():
        if entry := _merged(ours.get(path), common.get(path), theirs.get(path), working.get(path)):
            merged[path] = entry
    return merged


def _merged(
    ours: TreeEntry | None, common: TreeEntry | None, theirs: TreeEntry | None, working: TreeEntry | None
) -> TreeEntry | None:
    if theirs in (common, ours):
        return ours
    if ours == common:
        return theirs
    if ours is None or theirs is None:
        return (ours or theirs) if working else None
    if working is None or working.on_disk is None or {ours.mode, theirs.mode} & {Mode.LINK, Mode.SUBMODULE}:
        return ours
    try:
        with_ours, with_theirs = _merged_texts(ours, common, theirs)
    except GitError:  # It is binary, or too large.
        return ours
    actual = (read_on_disk(working.on_disk) or b"").replace(b"\r\n", b"\n")
    took_theirs = actual == with_theirs.replace(b"\r\n", b"\n")
    return ours._replace(object_id="", content=with_theirs if took_theirs else with_ours)


def _merged_texts(ours: TreeEntry, common: TreeEntry | None, theirs: TreeEntry) -> list[bytes]:
    """Return the merge with every conflict settled for our side, and then for theirs. No driver is run."""
    sides = {"ours": ours, "common": common, "theirs": theirs}
    blobs = {entry.object_id for entry in sides.values() if entry}
    contents = git.stored_contents(ours.repository, blobs, MAX_FILE_BYTES)
    if blobs - contents.keys():
        raise GitError("a side of the merge cannot be read")
    with TemporaryDirectory() as folder:
        for name, entry in sides.items():
            Path(folder, name).write_bytes(contents[entry.object_id] if entry else b"")
        return [run_git(Path(folder), "merge-file", "-p", side, *sides) for side in ("--ours", "--theirs")]
