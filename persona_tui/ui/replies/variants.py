"""The open persona's variants: loading them, keeping the draft as one, and making one the draft."""

import asyncio

from persona_tui.edits.draft import Draft
from persona_tui.edits.variants import (
    FileChange,
    Variant,
    changes_since,
    is_same_text,
    matching_variant,
    with_changes,
    with_version_of,
)
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER
from persona_tui.review.diffs.changes import describe
from persona_tui.store.history.filling import with_keys
from persona_tui.store.variants import clear_variants, keep_variant, load_variants
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.state import Notice, Session
from persona_tui.ui.widgets.dialogs import Option, Question


async def load(session: Session) -> None:
    """Fill `session.variants`, unless that has been done."""
    if session.are_variants_loaded:
        return
    draft = session.draft
    variants = await asyncio.to_thread(load_variants, session.file.real_path, draft.saved, draft.source)
    if not session.are_variants_loaded:  # Otherwise a newer list has arrived meanwhile.
        _set_variants(session, variants)


async def keep_as_variant(session: Session, draft: Draft) -> Variant | None:
    """Keep a draft that got a reply. Pass the draft that was asked, as the user may have typed since.

    If it cannot be kept, a notice says why, and the result is None.
    """
    try:
        await _keep(session, draft)
    except PersonaError as error:
        session.set_notice("variants", Notice(f"{error}."))
        return None
    session.clear_notices("variants")
    return await asyncio.to_thread(matching_variant, session.variants, draft.document)


async def make_draft(app: BaseApp, chosen: Variant | Document) -> bool:
    """A flow that makes a variant or a document the draft, as one undo step. Return whether it did.

    Unsaved edits are first kept as a variant, even if they got no reply.
    """
    session = app.session
    await load(session)
    if isinstance(chosen, Variant):
        document = await _with_later_changes(app, chosen)
    else:
        document = chosen
    if document is None:
        return False
    if session.draft.dirty:
        await _keep(session, session.draft)
    document = await asyncio.to_thread(_fitted_to, session.draft, document)
    session.variant_parent = document
    session.edit_document(document)
    if MARKER.search(document.text) and not MARKER.search(session.draft.saved.text):
        app.notify("A key was not kept. Put it back where the draft says hidden-secret.", severity="warning")
    return True


async def clear(session: Session) -> None:
    await asyncio.to_thread(clear_variants, session.file.real_path)
    session.variant_parent = None
    _set_variants(session, [])


async def _keep(session: Session, draft: Draft) -> None:
    def write() -> list[Variant]:
        if draft.document.refusal:
            raise PersonaError(f"The draft cannot be kept: {draft.document.refusal.message}")
        return keep_variant(session.file.real_path, draft.document, draft.saved, session.variant_parent)

    variants = await asyncio.to_thread(write)
    session.variant_parent = draft.document
    _set_variants(session, variants)


def _set_variants(session: Session, variants: list[Variant]) -> None:
    session.variants = variants
    session.are_variants_loaded = True
    session.publish()


def _fitted_to(draft: Draft, document: Document) -> Document:
    """Give a document the draft's keys in place of their markers, and the file's version number."""
    document = with_keys(with_keys(document, draft.document), draft.saved)
    return with_version_of(document, draft.saved)


async def _with_later_changes(app: BaseApp, variant: Variant) -> Document | None:
    """Return what the variant becomes as the draft. If the file has changed since, ask the user."""
    saved = app.session.draft.saved
    changes = await asyncio.to_thread(changes_since, variant, app.session.variants, saved)
    if not changes or is_same_text(variant.document, saved):
        return variant.document
    merged = await asyncio.to_thread(with_changes, variant.document, changes)
    text = await asyncio.to_thread(_describe_changes, variant, changes)
    options = [Option("Only the variant", variant.document, key="v")]
    if not is_same_text(merged, variant.document):
        options.insert(0, Option("Keep both", merged, key="b"))
        text += "\n\nWhere both changed the same words, the variant's are used."
    return await app.ask(Question("Keep the file's later changes?", text, options))


def _describe_changes(variant: Variant, changes: list[FileChange]) -> str:
    lines = [f"The file has changed since variant {variant.number}. The variant alone would undo this:"]
    lines += [f"- {describe(change.before, change.after)}" for change in changes]
    return "\n".join(lines)
