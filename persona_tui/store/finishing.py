"""What every save does to a change before it is written."""

from dataclasses import replace

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_OVERRIDES
from persona_tui.model.fields import Value
from persona_tui.model.routing import SKILLS
from persona_tui.review.changes import changes_between
from persona_tui.store.history.revisions import History, Revision
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving import Change
from persona_tui.store.templates.link import link_of
from persona_tui.store.workspace.layout import Workspace
from persona_tui.store.workspace.renaming import rehomed


def finished(file: PersonaReader, history: History, on_disk: Document | None, change: Change) -> Change:
    """A change as it would be written: checked, normalised, with its overrides and the next version."""
    change = rehomed(file, on_disk, change)
    if change.verbatim:
        return change
    document, details = change.document, change.details
    values: dict[str, Value] = {}
    if file.format.is_native:
        values["version"] = _last_version(file, history, on_disk) + 1
    if not change.exact:
        _check_edits(file, on_disk, document)
        document, steps = document.normalised()
        details = {**details, "normalised": steps} if steps else details
        if change.action != "template" and (link := link_of(document, file.real_path)):
            values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
    document = document.with_values(values)
    if document.error:
        raise document.error
    return replace(change, document=document, details=details)


def last_good(format: Format, history: History) -> tuple[Revision, Document] | None:
    documents = ((r, Document.from_bytes(format, history.content(r))) for r in reversed(history.revisions()))
    return next((pair for pair in documents if not pair[1].error), None)


def _check_edits(file: PersonaReader, on_disk: Document | None, document: Document) -> None:
    workspace = Workspace.around(file.real_path)
    for edit in changes_between(on_disk or file.defaults(), document):
        edit.field.accept(edit.new)
        if edit.field.name == SKILLS and on_disk and workspace and workspace.skills_folder.is_dir():
            workspace.require_skills(tuple(edit.added))


def _last_version(file: PersonaReader, history: History, current: Document | None) -> int:
    """A broken or deleted file goes on counting from its last good state."""
    if current and not current.error:
        return current.persona.version
    good = last_good(file.format, history)
    return (good[1] if good else file.defaults()).persona.version
