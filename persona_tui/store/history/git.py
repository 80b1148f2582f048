"""What git knows about a file. Without git, or outside a repository, that is nothing."""

import getpass
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

# A repository's own settings must not make git run a program or reach the network.
_GIT = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_LOG = ["-c", "log.showRoot=true", "log", "--no-show-signature", "--no-color", "--encoding=UTF-8", "-z"]
_LOG += ["--author-date-order", "--raw", "--no-abbrev", "--no-relative", "--format=%H%x00%at%x00%an%x00%B"]
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Commit:
    id: str
    time: float
    author: str
    message: str
    blob: str
    """Empty if the commit deleted the file."""


def identity(folder: Path) -> str:
    """Who is saving: the git identity, else the login name."""
    name = os.environ.get("GIT_AUTHOR_NAME") or _text(_run(folder, "config", "user.name")).strip()
    try:
        return name or getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def head(file: Path) -> str | None:
    if not any(os.path.lexists(folder / ".git") for folder in file.parents):
        return None
    return _text(_run(file.parent, "rev-parse", "--verify", "--quiet", "HEAD")).strip() or None


def commits(file: Path) -> list[Commit] | None:
    """The file's commits, oldest first and through renames. None if git failed."""
    followed = _run(file.parent, *_LOG, "--follow", "--", file.name)
    if followed is None:
        return None
    found = list(_parse(followed))
    # --follow passes over merges, though one that resolves a conflict holds text of its own.
    for merge in _parse(_run(file.parent, *_LOG, "--merges", "-c", "--", file.name) or b""):
        found.insert(next((i for i, c in enumerate(found) if c.time <= merge.time), len(found)), merge)
    return list({commit.id: commit for commit in reversed(found)}.values())


def last_commit(reference: str, files: Sequence[Path]) -> str:
    """The newest to touch any of a folder's files, as of a commit or a branch. Empty if there is none."""
    if reference.startswith("-") or ".." in reference or not reference.isprintable():
        return ""
    paths = [os.path.realpath(file) for file in files]
    return _text(_run(Path(paths[0]).parent, "rev-list", "-1", reference, "--", *paths)).strip()


def contents(file: Path, blobs: Sequence[str], limit: int) -> dict[str, bytes]:
    """The bytes of each blob that is at hand and within the size limit."""
    sizes = _run(file.parent, "cat-file", "--batch-check", feed="\n".join(blobs)) or b""
    rows = [row for line in _text(sizes).splitlines() if len(row := line.split()) == 3]
    wanted = [(blob, int(size)) for blob, _, size in rows if int(size) <= limit]
    output = _run(file.parent, "cat-file", "--batch", feed="\n".join(blob for blob, _ in wanted))
    found, at = {}, 0
    for blob, size in wanted if output else []:
        assert output
        at = output.index(b"\n", at) + 1
        found[blob] = output[at : at + size]
        at += size + 1
    return found


def _parse(output: bytes) -> Iterator[Commit]:
    """Each commit is four fields, then for each change a `:modes blobs status` field and its paths."""
    fields = _text(output).split("\0")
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
            at += 2 if status[0] in "RC" and not change[0].startswith("::") else 1
            is_file = mode.startswith("100")
            yield Commit(commit, float(time or 0), author, message.strip(), blob if is_file else "")
            if status[0] == "C":
                return  # A copy starts afresh.


def _run(folder: Path, *arguments: str, feed: str = "") -> bytes | None:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    try:
        return subprocess.run(
            [*_GIT, "-C", str(folder), *arguments],
            input=feed.encode(),
            env=environment | _ENVIRONMENT,
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def _text(output: bytes | None) -> str:
    return (output or b"").decode(errors="replace")
