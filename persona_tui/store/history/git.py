"""Questions about a git repository: its references, and the files in its commits."""

import getpass
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.project_root import repository_root
from persona_tui.store.history.git_command import (
    GitError,
    git_fields,
    git_path,
    git_text,
    nearest_existing,
    output_start,
    run_git,
)

REGULAR_FILE_MODE = "100"
"""How git's mode of a regular file starts. Links and submodules have other modes."""
_SHORT_ID_LENGTH = 7


class Reference(NamedTuple):
    """A branch or a tag."""

    name: str
    commit: str
    time: float


class FileInCommit(NamedTuple):
    commit: str
    path: str


def short_id(commit_id: str) -> str:
    return commit_id[:_SHORT_ID_LENGTH]


def identity(folder: Path) -> str:
    """Return who is saving: the git identity, else the login name."""
    name = os.environ.get("GIT_AUTHOR_NAME")
    if not name:
        with suppress(GitError):
            name = git_text(folder, "config", "user.name")
    try:
        return name or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def is_in_repository(folder: Path) -> bool:
    return repository_root(folder) is not None


def head(folder: Path) -> str:
    """Return the current commit. It is empty outside a repository, and in one with no commits."""
    if not is_in_repository(folder):
        return ""
    return git_text(folder, "rev-parse", "--verify", "--quiet", "HEAD")


def root(folder: Path) -> Path:
    return Path(git_path(folder, "rev-parse", "--show-toplevel"))


def path_in_repository(file: Path) -> str:
    """Return a file's path from the root of its repository. The file and its folder may be gone."""
    folder = nearest_existing(file.parent)
    return git_path(folder, "rev-parse", "--show-prefix") + file.relative_to(folder).as_posix()


def shallow_commits(folder: Path) -> frozenset[str]:
    """Return the commits at which a shallow clone's history is cut off."""
    path = nearest_existing(folder) / git_path(folder, "rev-parse", "--git-path", "shallow")
    with suppress(OSError, ValueError):
        return frozenset(path.read_text("ascii").split())
    return frozenset()


def commit_of(folder: Path, reference: str) -> str:
    """Return the commit that a branch, a tag or any other reference names. Empty if there is none."""
    if reference.startswith("-") or ".." in reference or not reference.isprintable():
        return ""
    with suppress(GitError):  # Git fails for some names that it does not know.
        return git_text(folder, "rev-parse", "--verify", "--quiet", f"{reference}^{{commit}}")
    return ""


def empty_tree(folder: Path) -> str:
    return git_text(folder, "hash-object", "-t", "tree", "--stdin")


def merge_base(folder: Path, first: str, second: str) -> str:
    return git_text(folder, "merge-base", first, second)


def references(folder: Path, *prefixes: str) -> list[Reference]:
    """Return the branches or tags under prefixes such as refs/tags, newest first."""
    commit_and_time = "%(objectname) %(authordate:unix)"
    through_annotated_tag = "%(*objectname) %(*authordate:unix)"
    line_format = (
        f"%(refname:short) %(if)%(*objectname)%(then){through_annotated_tag}%(else){commit_and_time}%(end)"
    )
    output = git_text(folder, "for-each-ref", "--sort=-creatordate", f"--format={line_format}", *prefixes)
    result = []
    for line in output.split("\n"):
        match line.split(" "):
            case [name, commit, time] if time:  # A tag of a blob or a tree has no time.
                result.append(Reference(name, commit, float(time)))
    return result


def blobs_at(folder: Path, files: Iterable[FileInCommit]) -> dict[FileInCommit, str]:
    """Return the blob of each file. A file that its commit does not have is left out."""
    wanted = [file for file in dict.fromkeys(files) if "\n" not in file.path]
    requests = b"\n".join(os.fsencode(f"{file.commit}:{file.path}") for file in wanted)
    output = run_git(folder, "cat-file", "--batch-check=%(objectname) %(objecttype)", stdin=requests)
    blobs = {}
    for file, line in zip(wanted, output.split(b"\n"), strict=False):
        if line.endswith(b" blob"):
            blobs[file] = line.split()[0].decode()
    return blobs


def working_files(top: Path) -> list[str]:
    """Return the paths that are tracked, or new and not ignored. `git status` would run filters."""
    paths = git_fields(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [path for path in dict.fromkeys(paths) if path]


def blob_sizes(folder: Path, blobs: Iterable[str]) -> dict[str, int]:
    """Return each blob's size in bytes. A blob that the repository lacks is left out."""
    output = git_text(folder, "cat-file", "--batch-check", stdin="\n".join(blobs).encode())
    sizes = {}
    for line in output.splitlines():
        match line.split():
            case [blob, _type, size]:
                sizes[blob] = int(size)
    return sizes


def stored_contents(top: Path, blobs: Iterable[str], limit: int) -> dict[str, bytes]:
    """Return blobs as git stores them. A blob that is missing or over the limit is left out."""
    sizes = {blob: size for blob, size in blob_sizes(top, blobs).items() if size <= limit}
    stream = io.BytesIO(run_git(top, "cat-file", "--batch", stdin="\n".join(sizes).encode()))
    contents = {}
    for blob, size in sizes.items():
        stream.readline()  # The header.
        contents[blob] = stream.read(size)
        stream.read(1)  # The line end after the blob.
    return contents


def blob_start(top: Path, blob: str, size: int) -> bytes | None:
    """Return the first bytes of a blob that may be too large to hold. None if it is missing."""
    return output_start(top, size, "cat-file", "blob", blob) or None
