"""Reading a persona as it was in a commit."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.store.disk import resolved
from persona_tui.store.history import git, git_filters
from persona_tui.store.history.commits import Blobs, Checkout, CommitLog
from persona_tui.store.history.git_log import commits_of
from persona_tui.store.reader import PersonaReader


class CommitDocuments(NamedTuple):
    """Both are by commit id. A commit that has no persona is in neither."""

    documents: dict[str, Document]
    problems: dict[str, str]
    """Why the persona in a commit could not be read."""


class CommitDocument(NamedTuple):
    commit: str
    document: Document


class _FileContents(NamedTuple):
    """Both are by blob."""

    data: dict[str, bytes]
    problems: dict[str, str]


def read_documents(
    file: PersonaReader, log: CommitLog, blobs_by_commit: Mapping[str, Blobs]
) -> CommitDocuments:
    contents = {}
    for name, path in log.paths.items():
        wanted = {blobs[name] for blobs in blobs_by_commit.values() if name in blobs}
        if wanted:
            contents[name] = _read_blobs(path, wanted, file.format.layout.file_limit)

    result = CommitDocuments({}, {})
    for commit_id, blobs in blobs_by_commit.items():
        files = {}
        for name, blob in blobs.items():
            if blob in contents[name].problems:
                result.problems[commit_id] = contents[name].problems[blob]
            else:
                files[name] = contents[name].data[blob]
        if commit_id in result.problems:
            continue
        try:
            data = file.data_of(files)
            if data is not None:
                result.documents[commit_id] = file.document_of(data)
        except LimitError as error:
            result.problems[commit_id] = error.problem
        except PersonaError:
            continue  # A picture without a card holds no persona.
    return result


def _read_blobs(path: Path, blobs: set[str], limit: int) -> _FileContents:
    sizes = git.blob_sizes(path.parent, blobs)
    readable = []
    problems = {}
    for blob in blobs:
        if blob not in sizes:
            problems[blob] = f"this clone has not fetched {path.name}"
        elif sizes[blob] > limit:
            problems[blob] = f"{path.name} is over the limit of {limit // MAX_FILE_BYTES} MB"
        else:
            readable.append(blob)
    return _FileContents(git_filters.checked_out_contents(path, readable), problems)


def document_at_reference(file: PersonaReader, reference: str) -> CommitDocument | None:
    """Return the commit that a reference names, if any, and the persona in it. Any branch will do."""
    checkout = Checkout.of(file)
    if checkout is None:
        return None
    commit_id = git.commit_of(checkout.folder, reference)
    if not commit_id:
        return None
    log = checkout.log()
    blobs = log.blobs_at([commit_id])[commit_id]
    for name, path in log.paths.items():
        if commits := log.commits_by_file[name]:
            in_reference = replace(commits[-1], id=commit_id, blob=blobs.get(name, ""))
            git_filters.require_unfiltered_commits(path, [in_reference])
    documents, problems = read_documents(file, log, {commit_id: blobs})
    if commit_id in problems:
        raise PersonaError(f"{problems[commit_id]} in {reference}", git_filters.CHECK_OUT_HINT)
    if commit_id not in documents:
        raise PersonaError(f"{file.path.name} is not in {reference}", "name a commit that has it")
    return CommitDocument(commit_id, documents[commit_id])


def as_checked_out(
    document: Document, commit_id: str, file: PersonaReader, current: Document | None
) -> Document:
    """Return a commit's document as it should be in the working folder. Raise GitError if that is unknown."""
    main_path = resolved(file.path)
    if not git.is_in_repository(main_path.parent):
        return document
    for path in map(resolved, file.paths.values()):
        git_filters.require_unfiltered(path)
        if git.head(path.parent):
            # The first release imported commits without looking for a filter.
            commits = [commit for commit in commits_of(path) if commit.id == commit_id]
            git_filters.require_unfiltered_commits(path, commits)
    if current and not file.format.container and git_filters.converts_line_ends(main_path):
        return document.with_line_ends_of(current)
    return document
