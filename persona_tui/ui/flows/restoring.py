"""Going back: restore, rollback and reset, each confirmed with what will change."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import quoted
from persona_tui.review.changes import changes_between, with_restored
from persona_tui.store.history.revisions import Revision
from persona_tui.store.save import Saved
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared, warning_about
from persona_tui.ui.flows.outside import Earlier, catch_up
from persona_tui.ui.flows.saving import write
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu, Option, Question


class _Offer(NamedTuple):
    title: str
    detail: str
    revision: Revision
    document: Document
    field: Field
    item: str | None = None


async def restore(app: BaseApp, revision: Revision, document: Document) -> None:
    if await _ready(app, revision, document):
        file, what = app.session.file, f"r{revision.number}"
        await confirm(
            app, "Restore", what, renumbered(app, document), lambda: file.restore(str(revision.number))
        )


async def restore_field(app: BaseApp, revision: Revision, document: Document, before: Earlier = None) -> None:
    """First on offer is each boundary that this revision dropped, from the one `before` it."""
    if not await _ready(app, revision, document):
        return
    file, saved = app.session.file, app.session.draft.saved
    if saved.error:
        raise PersonaError("The file is broken, so it has no fields", "restore a whole revision")
    offers = [*_dropped(before, document, saved)] if before else []
    offers += [
        _Offer(c.field.full_label, str(c).partition(": ")[2], revision, document, c.field)
        for c in changes_between(saved, document)
    ]
    if not offers:
        raise PersonaError(
            f"Every field of r{revision.number} is as in the file", "choose an earlier revision"
        )
    items = [[Cell(offer.title, role="strong"), Cell(offer.detail, role="muted")] for offer in offers]
    if (chosen := await app.ask(Menu(f"Restore one field from r{revision.number}", "", items))) is not None:
        _, _, source, earlier, field, item = offers[chosen]
        result = renumbered(app, with_restored(saved, earlier, field.name, item))
        what = f"{quoted(item) if item else field.label} from r{source.number}"
        await confirm(
            app, "Restore", what, result, lambda: file.restore(str(source.number), field.name, item)
        )


def _dropped(before: tuple[Revision, Document], document: Document, saved: Document) -> Iterator[_Offer]:
    missing = {item for change in changes_between(before[1], saved) for item in change.lost}
    for change in changes_between(before[1], document):
        for item in (item for item in change.lost if item in missing):
            yield _Offer(
                "Put back what this revision dropped", quoted(item, 120), *before, change.field, item
            )


async def rollback(app: BaseApp) -> None:
    file = app.session.file
    file.require(Ability.BACKUPS, "Rolling back", "restore a revision instead")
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
    app.session.file.require(Ability.DEFAULTS, "Resetting", "restore a revision instead")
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
