"""Restores or reverts the revision under the timeline's cursor."""

from persona_tui.edits.revert import require_whole_moves
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.diff import without_change
from persona_tui.store.history.filling import with_keys
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows import revisions
from persona_tui.ui.timeline.entries import RevisionEntry
from persona_tui.ui.widgets.dialogs import LabelledItem, labelled_menu
from persona_tui.ui.widgets.diff_layout import Comparison


async def restore(app: BaseApp, entry: RevisionEntry) -> None:
    previous = None
    if previous_entry := entry.previous:
        previous = (previous_entry.revision, _unmasked(app, previous_entry.document))
    await revisions.restore(app, entry.revision, _unmasked(app, entry.document), previous)


async def revert(app: BaseApp, entry: RevisionEntry, comparison: Comparison | None, rows: range) -> None:
    """Undo a revision. If the change on these rows of its source diff is not its only one, ask how much."""
    before = require_earlier_document(entry)
    after = entry.document
    what = entry.key
    reverted = before
    if comparison and rows:
        partly_reverted = _without_change(after, comparison, rows)
        if not revisions.differ_only_in_version(app, partly_reverted, before):
            items = [
                LabelledItem("This change", "Only the one at ▸", False),
                LabelledItem("The whole revision", f"All that {entry.key} changed", True),
            ]
            is_whole = await app.ask(labelled_menu(f"Revert how much of {entry.key}?", items))
            if is_whole is None:
                return
            if not is_whole:
                require_whole_moves(before, partly_reverted, after)
                what = f"one change of {entry.key}"
                reverted = partly_reverted
    await revisions.revert(app, what, _unmasked(app, reverted), _unmasked(app, after))


def _without_change(document: Document, comparison: Comparison, rows: range) -> Document:
    text = without_change(comparison.rows, rows)
    if comparison.new.text.endswith("\n"):
        text += "\n"
    return document.with_text(text)


def require_earlier_document(entry: RevisionEntry) -> Document:
    """Return the valid document that a revision changed. Raise PersonaError if there is none."""
    parents = entry.timeline.valid_parents(entry.index)
    if not parents or entry.after().document is None:
        raise PersonaError(f"{entry.key} changed no earlier text", "restore a revision instead")
    return entry.timeline.document(parents[0])


def _unmasked(app: BaseApp, document: Document) -> Document:
    """Put back the secret keys that the timeline masks, so that they do not count as changes to the file."""
    return with_keys(document, app.session.draft.saved)
