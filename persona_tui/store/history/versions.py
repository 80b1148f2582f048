"""Looking up a persona as it was, by a revision's number or name, or by a git reference."""

from typing import NamedTuple

from persona_tui.edits.dropped import dropped
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.commit_documents import document_at_reference
from persona_tui.store.history.filling import with_keys
from persona_tui.store.history.revisions import BACKUP, COMMIT, OUTSIDE, History, Revision
from persona_tui.store.reader import PersonaReader

_MAX_REVISIONS_SEARCHED = 20
"""How far back to look for what an outside edit dropped."""


class Version(NamedTuple):
    """The persona as of a revision, or of a git reference."""

    name: str
    document: Document
    revision: Revision | None
    """None for a commit that is not on the timeline."""
    commit: str = ""
    """The commit, if the version was asked for by a git reference."""


class RevisionDocument(NamedTuple):
    revision: Revision
    document: Document


def stored_document(file: PersonaReader, history: History, content_hash: str) -> Document:
    """Return a text that the history holds, with those of its keys that the file still has."""
    return with_keys(file.document_of(read_blob(history.connection, content_hash)), file.read())


def find_version(file: PersonaReader, history: History, reference: str) -> Version:
    """Return the revision with this number or name, else the persona at this git reference."""
    try:
        revision = history.find(reference)
        return Version(f"r{revision.number}", stored_document(file, history, revision.hash), revision)
    except PersonaError as error:
        with located(file.path):
            in_git = document_at_reference(file, reference)
        if in_git is None:
            raise PersonaError(error.problem, history.git_problem or error.hint, path=error.path) from error
    return Version(reference, in_git.document, _revision_of_commit(history, in_git.commit), in_git.commit)


def _revision_of_commit(history: History, commit_id: str) -> Revision | None:
    for revision in reversed(history.revisions()):
        if revision.action == COMMIT and revision.origin == commit_id:
            return revision
    return None


def last_valid_revision(file: PersonaReader, history: History) -> RevisionDocument | None:
    for revision in reversed(history.revisions()):
        document = stored_document(file, history, revision.hash)
        if not document.error:
            return RevisionDocument(revision, document)
    return None


def revision_before_loss(file: PersonaReader, history: History, current: Document) -> RevisionDocument | None:
    """If the latest outside edits dropped comments or keys, return the last revision that had them.

    Only a format with bookkeeping is checked, as only its runtime rewrites the file.
    """
    latest = history.latest()
    if latest is None or latest.action != OUTSIDE or not file.format.has_bookkeeping:
        return None
    for revision in reversed(history.revisions()[-_MAX_REVISIONS_SEARCHED:-1]):
        document = stored_document(file, history, revision.hash)
        if dropped(document, current):
            return RevisionDocument(revision, document)
        if revision.action not in (OUTSIDE, BACKUP):
            break
    return None


def require_valid(document: Document, version_name: str) -> Document:
    if document.error:
        problem = describe_breakage(document.error, version_name)
        raise PersonaError(problem, "restore another revision; `history` lists them")
    return document


def describe_breakage(error: PersonaError, version_name: str) -> str:
    return f"{version_name} is broken on line {error.line or 1} ({error.problem})"
