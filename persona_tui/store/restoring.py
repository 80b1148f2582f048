"""Planning the saves that go back in a persona's history: a restore and a revert."""

from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.changes import describe
from persona_tui.store.history.audit import AuditEntry
from persona_tui.store.history.commit_documents import as_checked_out
from persona_tui.store.history.filling import filled_for_saving, text_with_keys
from persona_tui.store.history.git import short_id
from persona_tui.store.history.revisions import COMMIT, DELETE, History, Revision
from persona_tui.store.history.versions import (
    Version,
    describe_breakage,
    find_version,
    require_valid,
    stored_document,
)
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change


def plan_restore(
    file: PersonaReader, current: Document, version: Version, field: str | None, item: str | None
) -> Change | None:
    """Return the change that restores a version, one field or one item. None if nothing would change."""
    document = version.document
    commit_id = _commit_of(version)
    if commit_id:
        document = as_checked_out(document, commit_id, file, current if file.exists else None)
    if field:
        from persona_tui.edits.restore import with_restored

        if item:
            item = text_with_keys(item, current)  # It may come from a flag, which shows its keys masked.
        document = with_restored(current, require_valid(document, version.name), field, item)

    summary = "the file was gone"
    if file.exists:
        filled, key_warnings = filled_for_saving(document, current)
        if filled.data == current.data and not key_warnings:
            return None
        summary = describe(current, filled)
    source = f"from {version.name}" if field else version.name
    details: AuditEntry = {"from_commit": commit_id}
    if version.revision:
        details = {"from_revision": version.revision.number}
    change = Change(document, "restore", f"restored {source}: {summary}", details, exact=not field)
    if document.error:
        warning = (
            f"{describe_breakage(document.error, version.name)}, and is restored as it was; fix that line"
        )
        return replace(change, verbatim=True, warnings=(warning,))
    return replace(change, verbatim=file.is_foreign(document.data))


def plan_revert(file: PersonaReader, history: History, current: Document, reference: str) -> Change:
    """Return the change that takes out one revision's changes, and keeps all later ones."""
    from persona_tui.edits.revert import reverted

    version = find_version(file, history, reference)
    if version.revision:
        before = _document_before(file, history, version.revision, version.name)
        name = f"r{version.revision.number}"
    else:
        before = find_version(file, history, f"{version.commit}^").document
        name = short_id(version.commit)
    return reversal(current, reverted(before, version.document, current), name)


def reversal(current: Document, result: Document, reverted_name: str) -> Change:
    """Return the change that saves the result of a revert. Refuse one that changes nothing."""
    if _is_same_apart_from_version(result, current):
        problem = f"the file has none of the changes of {reverted_name}"
        raise PersonaError(problem, "`history` lists the others")
    filled = filled_for_saving(result, current).document
    if _is_same_apart_from_version(filled, current):
        problem = f"{reverted_name} changed only a secret, and the history does not hold the earlier key"
        raise PersonaError(problem, "put that key into the file yourself")
    return Change(result, "revert", f"reverted {reverted_name}: {describe(current, filled)}")


def _commit_of(version: Version) -> str:
    """Return the commit that a version's text comes from. Empty if it does not come from git."""
    if version.commit:
        return version.commit
    if version.revision and version.revision.action == COMMIT:
        return version.revision.origin
    return ""


def _document_before(file: PersonaReader, history: History, revision: Revision, name: str) -> Document:
    from persona_tui.store.history.timeline import Timeline

    timeline = Timeline(file, history)
    parents = timeline.valid_parents(timeline.index_of(revision))
    if not parents:
        raise PersonaError(f"{name} has nothing before it, so it cannot be reverted", "use `restore`")
    if revision.action == DELETE:
        raise PersonaError(f"{name} deleted the persona, so it cannot be reverted", "use `restore`")
    return stored_document(file, history, timeline.revisions[parents[0]].hash)


def _is_same_apart_from_version(result: Document, current: Document) -> bool:
    if result == current:
        return True
    return result.version is not None and result.with_values({"version": current.version}) == current
