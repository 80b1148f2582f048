"""Turning a change into what a save writes: checked, normalised, and with the next version."""

from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.blocks import SKILLS, TEMPLATE_OVERRIDES
from persona_tui.model.fields import Value
from persona_tui.review.diffs.changes import changes_between
from persona_tui.store.history.revisions import History
from persona_tui.store.history.versions import last_valid_revision
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change
from persona_tui.store.saving.renaming import with_new_folder
from persona_tui.store.template_link import link_of
from persona_tui.store.workspace import Workspace


def prepare(file: PersonaReader, change: Change, history: History | None, on_disk: Document | None) -> Change:
    """A dry run passes no history. Only the version of a broken or deleted file depends on it."""
    change = with_new_folder(file, change, on_disk)
    if change.verbatim:
        return change
    document = change.document
    details = change.details
    new_values: dict[str, Value] = {}
    if file.format.has_bookkeeping:
        new_values["version"] = _last_version(file, history, on_disk) + 1
    if not change.exact:
        _check_edits(file, on_disk, document)
        document, steps = document.normalised()
        if steps:
            details = {**details, "normalised": steps}
        link = None if change.action == "template" else link_of(document, file.real_path)
        if link:
            new_values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
    document = document.with_values(new_values)
    if document.error:
        raise document.error
    return replace(change, document=document, details=details)


def _check_edits(file: PersonaReader, on_disk: Document | None, document: Document) -> None:
    """Refuse a value that its field cannot hold, and a new skill that the workspace lacks."""
    workspace = Workspace.around(file.real_path)
    for edit in changes_between(on_disk or file.defaults(), document):
        edit.field.accept(edit.new)
        if edit.field.name == SKILLS and on_disk and workspace and workspace.skills_folder.is_dir():
            workspace.require_skills(tuple(edit.added))


def _last_version(file: PersonaReader, history: History | None, on_disk: Document | None) -> int:
    """A broken or deleted file goes on counting from its last valid revision."""
    if on_disk and not on_disk.error:
        return on_disk.persona.version
    last_valid = last_valid_revision(file, history) if history else None
    if last_valid:
        return last_valid.document.persona.version
    return file.defaults().persona.version
