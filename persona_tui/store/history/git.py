"""Reading a file's commits from git. Nothing here changes a repository, or runs a program that it names."""

import getpass
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from persona_tui.model.errors import PersonaError

# A repository's own settings must not make git run a program or reach the network.
_GIT = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_LOG = ["-c", "log.showRoot=true", "log", "--no-show-signature", "--no-color", "--encoding=UTF-8", "-z"]
_LOG += ["--author-date-order", "--raw", "--no-abbrev", "--no-relative", "--format=%H%x00%at%x00%an%x00%B"]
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
    if not (folder.is_dir() and is_in_repository(folder)):
        return ""
    return _text(_run(folder, "rev-parse", "--verify", "--quiet", "HEAD"))


def commits(file: Path) -> list[Commit]:
    """Return the file's commits, oldest first and through renames."""
    found = list(_parse(_run(file.parent, *_LOG, "--follow", "--", file.name)))
    # --follow leaves out merges, though one that resolves a conflict has text of its own.
    for merge in _parse(_run(file.parent, *_LOG, "--merges", "-c", "--", file.name)):
        older = (index for index, commit in enumerate(found) if commit.time <= merge.time)
        found.insert(next(older, len(found)), merge)
    return list({commit.id: commit for commit in reversed(found)}.values())


def last_commit(reference: str, files: Sequence[Path]) -> str:
    """Return the last commit to touch any of the files, as of a commit or branch. Empty if none did."""
    if reference.startswith("-") or ".." in reference or not reference.isprintable():
        return ""
    paths = [os.path.realpath(file) for file in files]
    with suppress(GitError):  # Git fails for a name that it does not know.
        return _text(_run(Path(paths[0]).parent, "rev-list", "-1", reference, "--", *paths))
    return ""


def require_unfiltered(file: Path) -> None:
    """Refuse a file whose commits only a filter can turn into its text, such as git-crypt or Git LFS."""
    if name := _attributes(file.parent, file.name).get("filter"):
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
    found = _run(file.parent, "cat-file", "--batch-check=%(objectname)", feed="\n".join(requests).encode())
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
    texts = [_run(folder, "cat-file", "blob", blob) if blob else b"" for blob in attribute_blobs]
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
    attributes = _attributes(file.parent, file.name)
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
    sizes = _text(_run(file.parent, "cat-file", "--batch-check", feed="\n".join(blobs).encode()))
    rows = [row for line in sizes.splitlines() if len(row := line.split()) == 3]
    wanted = [blob for blob, _, size in rows if int(size) <= limit]
    folder = _run(file.parent, "rev-parse", "--show-prefix").removesuffix(b"\n")
    path = (folder + os.fsencode(file.name)).replace(b"\n", b"?")
    # Git reports a blob's size from before its conversion, so a random line separates the blobs instead.
    separator = os.urandom(16).hex()
    requests = b"".join(b"%s %s\n" % (blob.encode(), path) for blob in wanted)
    output = _run(file.parent, "cat-file", f"--batch={separator}", "--filters", feed=requests)
    texts = output.split(f"{separator}\n".encode())[1:]
    return {blob: text.removesuffix(b"\n") for blob, text in zip(wanted, texts, strict=True)}


def _parse(output: bytes) -> Iterator[Commit]:
    """Each commit is four fields, then for each change a `:modes blobs status` field and its paths."""
    fields = output.decode(errors="replace").split("\0")
    at = 0
    while at + 4 < len(fields):
        commit, time, author, message = fields[at : at + 4]
        at += 4
        while at < len(fields) and fields[at].lstrip("\n")[:1] in (":", ""):
            change = fields[at].split()
            at += 1
            if not change:
                continue
            blob, status, mode = change[-2], change[-1], change[len(change) // 2 - 1]
            has_two_paths = status[0] in "RC" and not change[0].startswith("::")
            renamed_from = fields[at] if has_two_paths else ""
            at += 2 if has_two_paths else 1
            blob, path = blob if mode.startswith("100") else "", fields[at - 1]
            yield Commit(commit, float(time or 0), author, message.strip(), blob, path, renamed_from)
            if status[0] == "C":
                return  # A copy starts a history of its own.


def _run(folder: Path, *arguments: str, feed: bytes = b"") -> bytes:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    try:
        result = subprocess.run(
            [*_GIT, "-C", str(folder), *arguments],
            input=feed,
            env=environment | _ENVIRONMENT,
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
