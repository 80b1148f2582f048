"""Restores or reverts the revision under the timeline's cursor."""

from persona_tui.edits.revert import require_whole_moves
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diff import without_change
from persona_tui.store.history.filling import with_keys
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows import revisions
from persona_tui.ui.timeline.entries import RevisionEntry
from persona_tui.ui.widgets.diff_layout import Comparison


async def restore(app: BaseApp, entry: RevisionEntry) -> None:
    await revisions.restore(app, entry.revision, _unmasked(app, entry.document))


async def restore_field(app: BaseApp, entry: RevisionEntry) -> None:
    previous = None
    if previous_entry := entry.previous:
        previous = (previous_entry.revision, _unmasked(app, previous_entry.document))
    await revisions.restore_field(app, entry.revision, _unmasked(app, entry.document), previous)


async def revert(app: BaseApp, entry: RevisionEntry) -> None:
    """Undo all that a revision changed."""
    before = require_earlier_document(entry)
    await revisions.revert(app, entry.key, _unmasked(app, before), _unmasked(app, entry.document))


async def revert_change(app: BaseApp, entry: RevisionEntry, comparison: Comparison, rows: range) -> None:
    """Undo one change of a revision: the one on these rows of its source diff."""
    before = require_earlier_document(entry)
    after = entry.document
    text = without_change(comparison.rows, rows)
    if comparison.new.text.endswith("\n"):
        text += "\n"
    reverted = after.with_text(text)
    require_whole_moves(before, reverted, after)
    await revisions.revert(app, f"one change of {entry.key}", _unmasked(app, reverted), _unmasked(app, after))


def require_earlier_document(entry: RevisionEntry) -> Document:
    """Return the valid document that a revision changed. Raise PersonaError if there is none."""
    parents = entry.timeline.valid_parents(entry.index)
    if not parents or entry.after().document is None:
        raise PersonaError(f"{entry.key} changed no earlier text", "restore a revision instead")
    return entry.timeline.document(parents[0])


def _unmasked(app: BaseApp, document: Document) -> Document:
    """Put back the secret keys that the timeline masks, so that they do not count as changes to the file."""
    return with_keys(document, app.session.draft.saved)
