"""What git does to a file between a commit and the working folder: filters, encodings and line ends.

A filter, such as git-crypt or Git LFS, is never run, because a repository could name any program.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.store.history import git
from persona_tui.store.history.git_command import GitError, git_text, run_git
from persona_tui.store.history.git_log import Commit

CHECK_OUT_HINT = "check the commit out with git to get its text"


def require_unfiltered(file: Path) -> None:
    """Refuse a file that is under a filter now."""
    if filter_name := _attributes(file.parent, str(file)).get("filter"):
        raise filter_error(file, filter_name)


def require_unfiltered_commits(file: Path, commits: Sequence[Commit]) -> None:
    """Refuse a file that was under a filter in any of these commits."""
    if filters := filtered_blobs(file, commits):
        raise filter_error(file, max(filters.values()))


def filter_error(file: Path, filter_name: str) -> GitError:
    problem = f"git stored {file.name} through the filter {filter_name}, which is never run from here"
    return GitError(problem, CHECK_OUT_HINT)


def filtered_blobs(file: Path, commits: Sequence[Commit]) -> dict[str, str]:
    """Return the blobs that were under a filter when they were committed, each with the filter's name."""
    commits = [commit for commit in commits if _can_be_checked(commit)]
    if not commits:
        return {}
    filters = {}
    known_filters: dict[tuple[str, tuple[str, ...]], str] = {}  # Most commits have the same attribute files.
    for commit, attribute_blobs in zip(commits, _attribute_blobs(file.parent, commits), strict=True):
        key = (commit.path, attribute_blobs)
        if key not in known_filters:
            known_filters[key] = _filter_name(file.parent, commit.path, attribute_blobs)
        if known_filters[key]:
            filters[commit.blob] = known_filters[key]
    return filters


def converts_line_ends(file: Path) -> bool:
    """Return whether a commit of the file can have other line ends than the file had."""
    attributes = _attributes(file.parent, str(file))
    if attributes.get("text") == "unset":
        return False
    autocrlf = git_text(file.parent, "config", "--type=bool-or-str", "core.autocrlf")
    return autocrlf in ("true", "input") or "text" in attributes or "eol" in attributes


def checked_out_contents(file: Path, blobs: Sequence[str]) -> dict[str, bytes]:
    """Return blobs of a file as a checkout would write them. The repository must have them all."""
    require_unfiltered(file)
    path = os.fsencode(git.path_in_repository(file)).replace(b"\n", b"?")
    # Git reports a blob's size from before its conversion, so a random line separates the blobs instead.
    separator = os.urandom(16).hex()
    requests = b"".join(b"%s %s\n" % (blob.encode(), path) for blob in blobs)
    output = run_git(file.parent, "cat-file", f"--batch={separator}", "--filters", stdin=requests)
    texts = output.split(f"{separator}\n".encode())[1:]
    return {blob: text.removesuffix(b"\n") for blob, text in zip(blobs, texts, strict=True)}


def _can_be_checked(commit: Commit) -> bool:
    """A deletion has no blob, and git reads its requests line by line."""
    return bool(commit.blob) and "\n" not in commit.path


def attribute_files(path: str) -> list[PurePosixPath]:
    return [folder / ".gitattributes" for folder in PurePosixPath(path).parents]


def _attribute_blobs(folder: Path, commits: Sequence[Commit]) -> list[tuple[str, ...]]:
    """Return, for each commit, the blob of each attribute file above its file. A missing one is empty."""
    requests = []
    for commit in commits:
        requests += [f"{commit.id}:{path}" for path in attribute_files(commit.path)]
    output = run_git(
        folder, "cat-file", "--batch-check=%(objectname)", stdin=os.fsencode("\n".join(requests))
    )
    answers = iter(output.splitlines())
    result = []
    for commit in commits:
        blobs = []
        for _ in attribute_files(commit.path):
            answer = next(answers)
            blobs.append("" if answer.endswith(b" missing") else answer.decode())
        result.append(tuple(blobs))
    return result


def _filter_name(folder: Path, path: str, attribute_blobs: Sequence[str]) -> str:
    """Return the filter that these attribute files set for a path. Empty if they set none."""
    wanted = {blob for blob in attribute_blobs if blob}
    contents = git.stored_contents(folder, wanted, MAX_FILE_BYTES) if wanted else {}
    if wanted - contents.keys():
        raise GitError("a commit's .gitattributes is missing, or over the limit of 1 MB", CHECK_OUT_HINT)
    texts = [contents.get(blob, b"") for blob in attribute_blobs]
    attribute_texts = dict(zip(map(str, attribute_files(path)), texts, strict=True))
    return filter_names(folder, [path], attribute_texts).get(path, "")


def filter_names(folder: Path, paths: Sequence[str], attribute_texts: Mapping[str, bytes]) -> dict[str, str]:
    """Return the filter of each path that has one, given the text of each attribute file by its path."""
    if not any(b"filter" in text for text in attribute_texts.values()):
        return {}
    for path in paths:
        if path.startswith("/") or ".." in path.split("/"):
            raise GitError(f"a commit has the invalid path {path!r}", "run `git fsck`")
    git_folder = git_text(folder, "rev-parse", "--absolute-git-dir")
    # `check-attr --source` needs git 2.40, so the attribute files go in a work tree of their own.
    with TemporaryDirectory() as tree:
        for name, text in attribute_texts.items():
            Path(tree, name).parent.mkdir(parents=True, exist_ok=True)
            Path(tree, name).write_bytes(text)
        command = (f"--git-dir={git_folder}", "--work-tree=.", "check-attr", "-z", "--stdin", "filter")
        output = run_git(Path(tree), *command, stdin=os.fsencode("\0".join(paths) + "\0"))
    fields = os.fsdecode(output).split("\0")  # Each answer is three fields: the path, a name and a value.
    answers = zip(fields[0::3], fields[2::3], strict=False)
    return {path: name for path, name in answers if name not in ("set", "unset", "unspecified")}


def _attributes(folder: Path, path: str) -> dict[str, str]:
    """Return a file's attributes, each with its value, or with "set" or "unset"."""
    fields = git_text(folder, "check-attr", "--all", "-z", "--", path).split("\0")
    # Each attribute is three fields: the path, a name and a value.
    attributes = dict(zip(fields[1::3], fields[2::3], strict=True))
    if attributes.get("filter") in ("set", "unset"):  # Neither names a filter.
        del attributes["filter"]
    return attributes
