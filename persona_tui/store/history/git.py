"""Reading a file's commits from git. Nothing here changes a repository, or runs a program that it names."""

import getpass
import io
import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES

# A repository's own settings must not make git run a program or reach the network.
_GIT = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_LOG = [
    "-c",
    "log.showRoot=true",
    "-c",
    "log.follow=false",
    "log",
    "--no-show-signature",
    "--no-color",
    "--encoding=UTF-8",
    "-z",
]
_LOG += [
    "--author-date-order",
    "--full-history",
    "--raw",
    "-m",
    "--no-renames",
    "--no-abbrev",
    "--no-relative",
]
_LOG += ["--format=%H %P%x00%at%x00%aN%x00%B"]
_TIMEOUT_SECONDS = 30
_NOT_FOUND = 1
"""The exit code with which `config` and `rev-parse --quiet` say that there is no such thing."""


class GitError(PersonaError):
    """Git failed, or cannot give a file's text."""


@dataclass(frozen=True)
class Commit:
    id: str
    time: float
    author: str
    message: str
    blob: str
    """Empty if the commit deleted the file."""
    path: str
    """The file's path in this commit, from the root of the repository."""
    parents: tuple[str, ...]
    parents_without_it: tuple[str, ...]
    """Its parents, if one of them has no file at that path."""
    renamed_from: str = ""
    """The file's earlier path, if git takes this commit for a rename."""


def identity(folder: Path) -> str:
    """Return who is saving: the git identity, else the login name."""
    name = os.environ.get("GIT_AUTHOR_NAME")
    with suppress(GitError):
        name = name or _text(_run(folder, "config", "user.name"))
    try:
        return name or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def is_in_repository(folder: Path) -> bool:
    return any(os.path.lexists(parent / ".git") for parent in (folder, *folder.parents))


def head(folder: Path) -> str:
    """Return the current commit. It is empty outside a repository, and in one with no commits."""
    if not is_in_repository(folder):
        return ""
    return _text(_run(folder, "rev-parse", "--verify", "--quiet", "HEAD"))


def commits(file: Path) -> list[Commit]:
    """Return the file's commits, oldest first and through renames.

    `git log --follow` is no use here: it leaves out merges, and takes a file that comes back for a copy.
    """
    top = root(file.parent)
    found: dict[str, Commit] = {}
    path, starts = _prefix(file.parent) + file.name, ["HEAD"]
    while log := [one for one in _parse(_run(top, *_LOG, *starts, "--", path)) if one.id not in found]:
        found |= {commit.id: commit for commit in log}  # A merge comes once for each parent that differs.
        first = log[-1]
        if not (earlier_path := _renamed_from(top, first)):
            break
        found[first.id] = replace(first, renamed_from=earlier_path)
        path, starts = earlier_path, [parent for commit in log for parent in commit.parents_without_it]
    return list(reversed(found.values()))


def _renamed_from(top: Path, commit: Commit) -> str:
    if not commit.parents_without_it:
        return ""
    options = "-r", "-M", "-z", "--name-status", "--diff-filter=R"
    fields = os.fsdecode(_run(top, "diff-tree", *options, commit.parents_without_it[0], commit.id)).split(
        "\0"
    )
    return dict(zip(fields[2::3], fields[1::3], strict=False)).get(commit.path, "")


def root(folder: Path) -> Path:
    return Path(os.fsdecode(_run(folder, "rev-parse", "--show-toplevel").removesuffix(b"\n")))


def _prefix(folder: Path) -> str:
    there = _nearest_existing(folder)
    below = "".join(f"{part}/" for part in folder.relative_to(there).parts)
    return os.fsdecode(_run(there, "rev-parse", "--show-prefix").removesuffix(b"\n")) + below


def _nearest_existing(folder: Path) -> Path:
    """Deleting a persona with git also deletes its folder."""
    return next((one for one in (folder, *folder.parents) if one.is_dir()), folder)


def shallow_commits(folder: Path) -> frozenset[str]:
    """Return the commits at which a shallow clone's history is cut off."""
    path = _nearest_existing(folder) / os.fsdecode(
        _run(folder, "rev-parse", "--git-path", "shallow").removesuffix(b"\n")
    )
    with suppress(OSError, ValueError):
        return frozenset(path.read_text("ascii").split())
    return frozenset()


def commit_of(folder: Path, reference: str) -> str:
    """Return the commit that a branch, a tag or any other reference names. Empty if there is none."""
    if reference.startswith("-") or ".." in reference or not reference.isprintable():
        return ""
    with suppress(GitError):  # Git fails for some names that it does not know.
        return _text(_run(folder, "rev-parse", "--verify", "--quiet", f"{reference}^{{commit}}"))
    return ""


def empty_tree(folder: Path) -> str:
    return _text(_run(folder, "hash-object", "-t", "tree", "--stdin"))


def merge_base(folder: Path, one: str, other: str) -> str:
    return _text(_run(folder, "merge-base", one, other))


class Reference(NamedTuple):
    name: str
    commit: str
    time: float


def references(folder: Path, *prefixes: str) -> list[Reference]:
    """Return the branches or tags under prefixes such as refs/tags, the newest first."""
    fields = "%(*objectname) %(*authordate:unix)"  # The star looks through an annotated tag.
    peeled = f"%(if)%(*objectname)%(then){fields}%(else){fields.replace('*', '')}%(end)"
    output = _run(
        folder, "for-each-ref", "--sort=-creatordate", f"--format=%(refname:short) {peeled}", *prefixes
    )
    rows = (line.split(" ") for line in _text(output).split("\n"))
    return [Reference(row[0], row[1], float(row[2])) for row in rows if len(row) == 3 and row[2]]


def blobs_at(folder: Path, places: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Return the blob for each commit and path. Where the commit has no such file, there is no entry."""
    wanted = [place for place in dict.fromkeys(places) if "\n" not in place[1]]
    feed = b"\n".join(os.fsencode(f"{commit}:{path}") for commit, path in wanted)
    lines = _run(folder, "cat-file", "--batch-check=%(objectname) %(objecttype)", feed=feed).split(b"\n")
    found = zip(wanted, lines, strict=False)
    return {place: line.split()[0].decode() for place, line in found if line.endswith(b" blob")}


def files_at(top: Path, commit: str) -> dict[str, str]:
    """Return the blob of each regular file in a commit, by its path."""
    entries = (
        entry.partition("\t") for entry in os.fsdecode(_run(top, "ls-tree", "-r", "-z", commit)).split("\0")
    )
    return {path: about.split()[2] for about, _, path in entries if about.startswith("100")}


def working_files(top: Path) -> list[str]:
    """Return the paths that are tracked, or new and not ignored. `git status` would run filters."""
    output = _run(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return list(dict.fromkeys(filter(None, os.fsdecode(output).split("\0"))))


def stored_contents(top: Path, blobs: Iterable[str], limit: int) -> dict[str, bytes]:
    """Return blobs as git stores them, apart from any that is missing or too large."""
    sizes = _sizes(top, blobs, limit)
    stream = io.BytesIO(_run(top, "cat-file", "--batch", feed="\n".join(sizes).encode()))
    found = {}
    for blob, size in sizes.items():
        stream.readline()
        found[blob] = stream.read(size + 1)[:-1]
    return found


def blob_start(top: Path, blob: str, size: int) -> bytes | None:
    """Return the first bytes of a blob that may be too large to hold. None if it is missing."""
    command = [*_GIT, "-C", str(top), "cat-file", "blob", blob]
    with subprocess.Popen(
        command, env=_environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as git:
        assert git.stdout
        start = git.stdout.read(size)
        git.kill()
    return start or None


def _sizes(folder: Path, blobs: Iterable[str], limit: int) -> dict[str, int]:
    sizes = _text(_run(folder, "cat-file", "--batch-check", feed="\n".join(blobs).encode()))
    rows = [row for line in sizes.splitlines() if len(row := line.split()) == 3]
    return {blob: int(size) for blob, _, size in rows if int(size) <= limit}


def require_unfiltered(file: Path) -> None:
    """Refuse a file whose commits only a filter can turn into its text, such as git-crypt or Git LFS."""
    if name := _attributes(file.parent, str(file)).get("filter"):
        raise filter_error(file, name)


def filter_error(file: Path, name: str) -> GitError:
    problem = f"git stored {file.name} through the filter {name}, which is never run from here"
    return GitError(problem, "check the commit out with git to get its text")


def filtered_blobs(file: Path, log: Sequence[Commit]) -> dict[str, str]:
    """Return the blobs that were under a filter when they were committed, each with the filter's name."""
    log = [commit for commit in log if commit.blob and "\n" not in commit.path]
    if not log:
        return {}
    requests = [f"{commit.id}:{path}" for commit in log for path in _attribute_files(commit.path)]
    found = _run(
        file.parent, "cat-file", "--batch-check=%(objectname)", feed=os.fsencode("\n".join(requests))
    )
    ids = (b"" if line.endswith(b" missing") else line for line in found.splitlines())
    filters: dict[tuple[str, tuple[str, ...]], str] = {}
    filtered = {}
    for commit in log:
        key = commit.path, tuple(next(ids).decode() for _ in _attribute_files(commit.path))
        if key not in filters:
            filters[key] = _filter_under(file.parent, *key)
        if filters[key]:
            filtered[commit.blob] = filters[key]
    return filtered


def _attribute_files(path: str) -> list[PurePosixPath]:
    return [folder / ".gitattributes" for folder in PurePosixPath(path).parents]


def _filter_under(folder: Path, path: str, attribute_blobs: Sequence[str]) -> str:
    """Return a path's filter, given the blob (or "") of each of its attribute files."""
    wanted = {blob for blob in attribute_blobs if blob}
    stored = stored_contents(folder, wanted, MAX_FILE_BYTES) if wanted else {}
    if wanted - stored.keys():
        problem = "a commit's .gitattributes is missing, or over the limit of 1 MB"
        raise GitError(problem, "check the commit out with git to get its text")
    texts = [stored.get(blob, b"") for blob in attribute_blobs]
    if not any(b"filter" in text for text in texts):
        return ""
    if path.startswith("/") or ".." in path.split("/"):
        raise GitError(f"a commit has the invalid path {path!r}", "run `git fsck`")
    git_folder = _text(_run(folder, "rev-parse", "--absolute-git-dir"))
    # `check-attr --source` needs git 2.40, so the attribute files go in a work tree of their own.
    with TemporaryDirectory() as tree:
        Path(tree, path).parent.mkdir(parents=True, exist_ok=True)
        for name, text in zip(_attribute_files(path), texts, strict=True):
            Path(tree, name).write_bytes(text)
        return _attributes(Path(tree), path, f"--git-dir={git_folder}", "--work-tree=.").get("filter", "")


def converts_line_ends(file: Path) -> bool:
    """Return whether a commit of the file can have other line ends than the file had."""
    attributes = _attributes(file.parent, str(file))
    if attributes.get("text") == "unset":
        return False
    autocrlf = _text(_run(file.parent, "config", "--type=bool-or-str", "core.autocrlf"))
    return autocrlf in ("true", "input") or "text" in attributes or "eol" in attributes


def _attributes(folder: Path, path: str, *options: str) -> dict[str, str]:
    """Return a file's attributes, each with its value, or with "set" or "unset"."""
    fields = _text(_run(folder, *options, "check-attr", "--all", "-z", "--", path)).split("\0")
    attributes = dict(zip(fields[1::3], fields[2::3], strict=True))
    if attributes.get("filter") in ("set", "unset"):
        del attributes["filter"]
    return attributes


def contents(file: Path, blobs: Sequence[str], limit: int) -> dict[str, bytes]:
    """Return blobs of a file as a checkout would write them, apart from any that is missing or too large."""
    require_unfiltered(file)
    wanted = list(_sizes(file.parent, blobs, limit))
    path = os.fsencode(_prefix(file.parent) + file.name).replace(b"\n", b"?")
    # Git reports a blob's size from before its conversion, so a random line separates the blobs instead.
    separator = os.urandom(16).hex()
    requests = b"".join(b"%s %s\n" % (blob.encode(), path) for blob in wanted)
    output = _run(file.parent, "cat-file", f"--batch={separator}", "--filters", feed=requests)
    texts = output.split(f"{separator}\n".encode())[1:]
    return {blob: text.removesuffix(b"\n") for blob, text in zip(wanted, texts, strict=True)}


def _parse(output: bytes) -> Iterator[Commit]:
    """Each commit is four fields, then for each change a `:modes blobs status` field and its paths."""
    fields = output.split(b"\0")
    at = 0
    while at + 4 < len(fields):
        ids, time, author, message = map(_text, fields[at : at + 4])
        commit, *parents = ids.split()
        at += 4
        while at < len(fields) and fields[at].lstrip(b"\n")[:1] in (b":", b""):
            change = _text(fields[at]).lstrip(":").split()
            at += 1
            if not change:
                continue
            old_mode, mode, _, blob, _ = change
            blob, without_it = blob if mode.startswith("100") else "", () if int(old_mode) else tuple(parents)
            path, at = os.fsdecode(fields[at]), at + 1
            yield Commit(commit, float(time or 0), author, message, blob, path, tuple(parents), without_it)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTS} | _ENVIRONMENT


def _run(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    try:
        result = subprocess.run(
            [*_GIT, "-C", str(_nearest_existing(folder)), *arguments],
            input=feed,
            env=_environment(),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed", "install it, or add it to PATH") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git did not answer in {_TIMEOUT_SECONDS} seconds", "try again") from error
    except OSError as error:
        raise GitError(f"git cannot be run: {error.strerror}", "check its installation") from error
    if result.returncode and (result.returncode != _NOT_FOUND or result.stderr):
        reason = " ".join(_text(result.stderr).split()) or f"exit code {result.returncode}"
        raise GitError(f"git failed ({reason})")
    return result.stdout


def _text(output: bytes) -> str:
    return output.decode(errors="replace").strip()
