"""Changes that are previewed and then saved as a revision: restore, revert, rollback, reset and proposals."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from persona_tui.edits.restore import with_restored
from persona_tui.edits.revert import reverted
from persona_tui.formats.document import Document
from persona_tui.library import proposals
from persona_tui.library.proposals import STALE, Proposal
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import quoted, shortened
from persona_tui.review.changes import changes_between
from persona_tui.review.flags import risks_between
from persona_tui.store.history.revisions import Revision
from persona_tui.store.restoring import reversal
from persona_tui.store.save import Change, Saved
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.saving import compare_sources, run_save, sync_with_disk
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, Option, Question, TextQuestion

MAX_REASON_CHARACTERS = 600  # A longer reason for a proposal would leave no room for its diff.


class _Restorable(NamedTuple):
    """A field of a revision, or one item of that field."""

    title: str
    detail: str
    revision: Revision
    document: Document
    field: Field
    item: str | None = None


async def confirm_and_save(
    app: BaseApp, verb: str, what: str, result: Document, write: Callable[[], Saved], details: str = ""
) -> None:
    """Show how `result` differs from the file, and run `write` if the user agrees."""
    draft = app.session.draft
    text = "This is saved as a new revision. The file as it is now stays on the timeline."
    if draft.dirty:
        text += " Your unsaved edits stay in the draft."
    text += details + _warning_lines(draft.saved, result)
    comparison = await compare_sources("now", draft.saved, "after", result)
    if await app.ask(Question(f"{verb} {what}", text, [Option(verb, True, key="y")], comparison)):
        await run_save(app, write, base=draft.saved)


def with_next_version(app: BaseApp, document: Document) -> Document:
    """Give a preview the version number that saving it will."""
    with suppress(PersonaError):
        if (version := app.session.draft.saved.version) is not None:
            return document.with_values({"version": version + 1})
    return document


def _warning_lines(old: Document, new: Document) -> str:
    warnings = list(map(str, risks_between(old, new)))
    length = 200 if len(warnings) < 3 else 64  # With many, one line each leaves room for the diff.
    return "".join(f"\n⚠ {shortened(warning, length)}" for warning in warnings)


async def restore(app: BaseApp, revision: Revision, document: Document) -> None:
    if not await sync_with_disk(app):
        return
    session = app.session
    if session.exists and document == session.draft.saved and not session.draft.dirty:
        app.notify(f"The file is already as it was in r{revision.number}.")
        return
    write, result = partial(session.file.restore, str(revision.number)), with_next_version(app, document)
    error = document.error
    warning = f"\n⚠ It is broken on line {error.line or 1}: {error.problem}." if error else ""
    await confirm_and_save(app, "Restore", f"r{revision.number}", result, write, warning)


async def restore_field(
    app: BaseApp, revision: Revision, document: Document, previous: tuple[Revision, Document] | None
) -> None:
    """Offer each boundary that this revision dropped from the previous one, then each field that differs."""
    if document.error:
        raise PersonaError(f"r{revision.number} is broken, so it has no fields", "restore all of it")
    if not await sync_with_disk(app):
        return
    saved = app.session.draft.saved
    if saved.error:
        raise PersonaError("The file is broken, so it has no fields", "restore a whole revision")
    choices = list(_dropped_items(*previous, document, saved)) if previous else []
    for change in changes_between(saved, document):
        detail = str(change).partition(": ")[2]
        choices.append(_Restorable(change.field.full_label, detail, revision, document, change.field))
    if not choices:
        raise PersonaError(
            f"Every field of r{revision.number} matches the file", "choose an earlier revision"
        )
    items = []
    for choice in choices:
        items.append(MenuItem([Cell(choice.title, role="strong"), Cell(choice.detail, role="muted")], choice))
    chosen = await app.ask(Menu(f"Restore one field from r{revision.number}", "", items))
    if chosen is None:
        return
    result = with_next_version(app, with_restored(saved, chosen.document, chosen.field.name, chosen.item))
    what = f"{quoted(chosen.item) if chosen.item else chosen.field.label} from r{chosen.revision.number}"
    write = partial(app.session.file.restore, str(chosen.revision.number), chosen.field.name, chosen.item)
    await confirm_and_save(app, "Restore", what, result, write)


def _dropped_items(
    revision: Revision, old: Document, new: Document, saved: Document
) -> Iterator[_Restorable]:
    still_lost = {flag.old for flag in risks_between(old, saved)}
    fields = {field.name: field for field in old.format.fields if field.holds_instructions}
    for text, name in {flag.old: flag.field for flag in risks_between(old, new)}.items():
        if text and text in still_lost and name in fields:
            yield _Restorable(
                "Put back what this revision dropped", quoted(text, 120), revision, old, fields[name], text
            )


async def revert(app: BaseApp, what: str, before: Document, after: Document) -> None:
    """Take back the change from `before` to `after`, keeping all later work."""

    def plan(current: Document, _: object) -> Change:
        return reversal(current, reverted(before, after, current), what)

    if await sync_with_disk(app):
        result = (await asyncio.to_thread(plan, app.session.draft.saved, None)).document
        await confirm_and_save(
            app, "Revert", what, with_next_version(app, result), partial(app.session.file.save, plan)
        )


async def rollback(app: BaseApp) -> None:
    file = app.session.file
    file.require_bookkeeping("Rolling back", "restore a revision instead")
    backup = file.newest_backup()
    if backup is None:
        raise PersonaError("There is no backup to roll back to", "each save makes one")

    def write() -> Saved:
        if (result := file.rollback()) is None:
            raise PersonaError("The backup is gone", "restore a revision instead")
        return result[0]

    if await sync_with_disk(app):
        path, document = backup
        await confirm_and_save(app, "Roll back", f"to {path.name}", document, write)


async def reset(app: BaseApp) -> None:
    file = app.session.file
    file.require_defaults("Resetting", "restore a revision instead")
    if await sync_with_disk(app):
        result = with_next_version(app, file.after_reset(app.session.draft.saved))
        await confirm_and_save(app, "Reset", "to the defaults", result, file.reset)


async def review_proposal(app: BaseApp, proposal: Proposal) -> None:
    session = app.session
    labels = ", ".join(change.field.full_label for change in changes_between(proposal.base, proposal.result))
    text = f"It changes {shortened(labels, 130)}.{_warning_lines(proposal.base, proposal.result)}"
    text += f"\nIts reason, an unverified claim: {quoted(proposal.why, MAX_REASON_CHARACTERS)}"
    decline = Option("Decline", False, key="d")
    options = [Option("Apply…", True, key="a"), decline]
    if proposal.status == STALE:
        text, options = f"It is stale: the persona has changed since. {text}", [decline]
    comparison = await compare_sources("before", proposal.base, "proposed", proposal.result)
    is_accepted = await app.ask(Question(f"Proposal {proposal.id}", text, options, comparison, "Later"))
    if is_accepted is None:
        return
    if not is_accepted:
        await asyncio.to_thread(proposals.decline, session.file, proposal.id)
        app.notify(f"Declined proposal {proposal.id}.")
        session.history_changed()
        return
    text = f"Type {session.file.slug(proposal.base.values)} to apply it."
    typed = await app.ask(TextQuestion(f"Apply proposal {proposal.id}", text, "Apply"))
    if typed is not None:
        await run_save(app, partial(proposals.apply, session.file, proposal, typed), base=session.draft.saved)
