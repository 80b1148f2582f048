"""Going back: restore, rollback and reset, each confirmed with what will change."""

from collections.abc import Callable
from contextlib import suppress

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import changes_between
from persona_tui.store.history import Revision
from persona_tui.store.saving import Saved
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared, warning_about
from persona_tui.ui.flows.outside import catch_up
from persona_tui.ui.flows.saving import write
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu, Option, Question


async def restore(app: BaseApp, revision: Revision, document: Document) -> None:
    if await _ready(app, revision, document):
        file, what = app.session.file, f"r{revision.number}"
        await confirm(
            app, "Restore", what, renumbered(app, document), lambda: file.restore(str(revision.number))
        )


async def restore_field(app: BaseApp, revision: Revision, document: Document) -> None:
    if not await _ready(app, revision, document):
        return
    file, saved = app.session.file, app.session.draft.saved
    if saved.error:
        raise PersonaError("The file is broken, so it has no fields", "restore a whole revision")
    changes = changes_between(saved, document)
    if not changes:
        raise PersonaError(
            f"Every field of r{revision.number} is as in the file", "choose an earlier revision"
        )
    items = [
        [Cell(c.field.full_label, role="strong"), Cell(str(c).partition(": ")[2], role="muted")]
        for c in changes
    ]
    chosen = await app.ask(Menu(f"Restore one field from r{revision.number}", "", items))
    if chosen is not None:
        field, value = changes[chosen].field, changes[chosen].new
        result = renumbered(app, saved.with_values({field.name: value}))
        what = f"{field.label} from r{revision.number}"
        await confirm(app, "Restore", what, result, lambda: file.restore(str(revision.number), field.name))


async def rollback(app: BaseApp) -> None:
    file = app.session.file
    file.require_native("Rolling back", "restore a revision instead")
    backup = file.newest_backup()
    if backup is None:
        raise PersonaError("There is no backup to roll back to", "each save makes one")

    def job() -> Saved:
        if (result := file.rollback()) is None:
            raise PersonaError("The backup is gone", "restore a revision instead")
        return result[0]

    if await catch_up(app):
        await confirm(app, "Roll back", f"to {backup[0].name}", backup[1], job)


async def reset(app: BaseApp) -> None:
    app.session.file.require_native("Resetting", "restore a revision instead")
    if await catch_up(app):
        file = app.session.file
        result = renumbered(app, file.after_reset(app.session.draft.saved))
        await confirm(app, "Reset", "to the defaults", result, file.reset)


async def _ready(app: BaseApp, revision: Revision, document: Document) -> bool:
    if document.error:
        raise PersonaError(
            f"r{revision.number} is broken: {document.error.problem}", "choose another revision"
        )
    return await catch_up(app)


def renumbered(app: BaseApp, document: Document) -> Document:
    with suppress(PersonaError):
        if (version := app.session.draft.saved.version) is not None:
            return document.with_values({"version": version + 1})
    return document


async def confirm(
    app: BaseApp, verb: str, what: str, result: Document, job: Callable[[], Saved], more: str = ""
) -> None:
    draft = app.session.draft
    text = "This is saved as a new revision. The file as it is now stays on the timeline."
    text += " Your unsaved edits stay in the draft." if draft.dirty else ""
    comparison = await compared("now", draft.saved, "after", result)
    text += more + warning_about(draft.saved, result)
    if await app.ask(Question(f"{verb} {what}", text, [Option(verb, "y")], comparison)) == 0:
        await write(app, job, since=draft.saved)
