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
from persona_tui.library.generated import generated_mark
from persona_tui.library.proposals import STALE, Proposal
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field
from persona_tui.model.text import quoted, shortened
from persona_tui.review.diffs.changes import changes_between
from persona_tui.review.find_flags import risks_between
from persona_tui.store.history.revisions import Revision
from persona_tui.store.restoring import reversal
from persona_tui.store.save import Change, Saved
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.flows.saving import run_save
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, Option, Question, TextQuestion

MAX_REASON_CHARACTERS = 600  # A longer reason for a proposal would leave no room for its diff.
_MAX_ITEM_CHARACTERS = 120
_MAX_FIELD_LIST_CHARACTERS = 130
_MAX_WARNING_CHARACTERS = 200
# With this many warnings, each is cut to one line, to leave room for the diff.
_MANY_WARNINGS = 3
_SHORT_WARNING_CHARACTERS = 64


class _Restorable(NamedTuple):
    """A whole revision, one field of it, or one item of that field."""

    title: str
    detail: str
    revision: Revision
    document: Document
    field: Field | None = None
    item: str | None = None


async def confirm_and_save(
    app: BaseApp, verb: str, what: str, result: Document, write: Callable[[], Saved], details: str = ""
) -> None:
    """Show how `result` differs from the file, and run `write` if the user agrees."""
    draft = app.session.draft
    text = "This is saved as a new revision. The file as it is now stays on the timeline."
    if draft.dirty:
        text += " Your unsaved edits stay in the draft."
    if mark := generated_mark(app.session.file, draft.saved):
        text += f"\n⚠ Take care: {mark.warning}."
    text += details + _warning_lines(draft.saved, result)
    comparison = await compare_sources("now", draft.saved, "after", result)
    if await app.ask(Question(f"{verb} {what}", text, [Option(verb, True, key="y")], comparison)):
        await run_save(app, write, base=draft.saved)


def with_next_version(app: BaseApp, document: Document) -> Document:
    """Return the document with the version number that it will have once saved."""
    with suppress(PersonaError):
        if (version := app.session.draft.saved.version) is not None:
            return document.with_values({"version": version + 1})
    return document


def differ_only_in_version(app: BaseApp, first: Document, second: Document) -> bool:
    return with_next_version(app, first).text == with_next_version(app, second).text


def _warning_lines(old: Document, new: Document) -> str:
    warnings = [str(risk) for risk in risks_between(old, new)]
    length = _MAX_WARNING_CHARACTERS if len(warnings) < _MANY_WARNINGS else _SHORT_WARNING_CHARACTERS
    return "".join(f"\n⚠ {shortened(warning, length)}" for warning in warnings)


async def restore(
    app: BaseApp, revision: Revision, document: Document, previous: tuple[Revision, Document] | None
) -> None:
    """Ask how much of a revision to restore, unless there is only one answer."""
    if not await sync_with_disk(app):
        return
    session = app.session
    choices = []
    if not session.exists or document != session.draft.saved or session.draft.dirty:
        choices.append(
            _Restorable("All of it", f"The file as it was in r{revision.number}", revision, document)
        )
    if session.exists and not document.error and not session.draft.saved.error:
        choices += await asyncio.to_thread(_parts, app, revision, document, previous)
    if not choices:
        app.notify(f"The file is already as it was in r{revision.number}.")
        return
    chosen: _Restorable | None = choices[0]
    if len(choices) > 1:
        items = []
        for choice in choices:
            cells = [Cell(choice.title, role="strong"), Cell(choice.detail, role="muted")]
            items.append(MenuItem(cells, choice))
        chosen = await app.ask(Menu(f"Restore how much of r{revision.number}?", "", items))
    if chosen:
        await _confirm_restore(app, chosen)


def _parts(
    app: BaseApp, revision: Revision, document: Document, previous: tuple[Revision, Document] | None
) -> list[_Restorable]:
    """Return each boundary that the revision dropped from the previous one, then each field that differs."""
    saved = app.session.draft.saved
    parts: list[_Restorable] = []
    if previous and not previous[1].error:
        parts += _dropped_items(*previous, document, saved)
    changes = changes_between(saved, document)
    for change in changes:
        if len(changes) == 1 and _is_all_that_differs(app, change.field, document):
            continue
        parts.append(_Restorable(change.field.full_label, change.summary, revision, document, change.field))
    return parts


def _is_all_that_differs(app: BaseApp, field: Field, document: Document) -> bool:
    with suppress(PersonaError):
        restored = with_restored(app.session.draft.saved, document, field.name, None)
        return differ_only_in_version(app, restored, document)
    return False


async def _confirm_restore(app: BaseApp, chosen: _Restorable) -> None:
    number = str(chosen.revision.number)
    file = app.session.file
    if chosen.field is None:
        error = chosen.document.error
        warning = f"\n⚠ It is broken on line {error.line or 1}: {error.problem}." if error else ""
        result = with_next_version(app, chosen.document)
        await confirm_and_save(app, "Restore", f"r{number}", result, partial(file.restore, number), warning)
        return
    restored = with_restored(app.session.draft.saved, chosen.document, chosen.field.name, chosen.item)
    name = quoted(chosen.item) if chosen.item else chosen.field.label
    write = partial(file.restore, number, chosen.field.name, chosen.item)
    await confirm_and_save(app, "Restore", f"{name} from r{number}", with_next_version(app, restored), write)


def _dropped_items(
    revision: Revision, old: Document, new: Document, saved: Document
) -> Iterator[_Restorable]:
    """Yield the instructions that `new` dropped from `old`, and that the saved file still lacks."""
    still_lost = {flag.old for flag in risks_between(old, saved)}
    fields = {field.name: field for field in old.format.fields if field.holds_instructions}
    field_by_text = {flag.old: flag.field for flag in risks_between(old, new)}
    for text, name in field_by_text.items():
        if text and text in still_lost and name in fields:
            detail = quoted(text, _MAX_ITEM_CHARACTERS)
            yield _Restorable(
                "Put back what this revision dropped", detail, revision, old, fields[name], text
            )


async def revert(app: BaseApp, what: str, before: Document, after: Document) -> None:
    """Take back the change from `before` to `after`, keeping all later work."""

    def plan(current: Document, _: object) -> Change:
        return reversal(current, reverted(before, after, current), what)

    if await sync_with_disk(app):
        change = await asyncio.to_thread(plan, app.session.draft.saved, None)
        result = with_next_version(app, change.document)
        await confirm_and_save(app, "Revert", what, result, partial(app.session.file.save, plan))


async def rollback(app: BaseApp) -> None:
    file = app.session.file
    file.require_bookkeeping("Rolling back", "restore a revision instead")
    backup = file.newest_backup()
    if backup is None:
        raise PersonaError("There is no backup to roll back to", "each save makes one")

    def write() -> Saved:
        result = file.rollback()
        if result is None:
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
    text = f"It changes {shortened(labels, _MAX_FIELD_LIST_CHARACTERS)}."
    text += _warning_lines(proposal.base, proposal.result)
    text += f"\nIts reason, an unverified claim: {quoted(proposal.why, MAX_REASON_CHARACTERS)}"
    decline = Option("Decline", False, key="d")
    options = [Option("Apply…", True, key="a"), decline]
    if proposal.status == STALE:
        text = f"It is stale: the persona has changed since. {text}"
        options = [decline]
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
