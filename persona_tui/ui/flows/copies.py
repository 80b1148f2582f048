"""Offering to make a saved edit in the agent's copies for other runtimes."""

import asyncio
from pathlib import Path

from persona_tui.formats.project_root import project_root
from persona_tui.library import edit
from persona_tui.library.copy_edits import CopyEdits, plan_after_save
from persona_tui.library.refusal import as_sentence
from persona_tui.model.text import first_few
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.save import Saved
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.batch_preview import preview_rows
from persona_tui.ui.library.sessions import update_session
from persona_tui.ui.widgets.dialogs import Option, Page
from persona_tui.ui.widgets.rows import Row, text_row


async def offer_to_copies(app: BaseApp, saved: Saved, note: str, report: list[str]) -> None:
    """Show what a save would change in the copies, and ask. `report` is what was said of that save."""
    file = app.session.file
    project = project_root(file.own_path)
    if project is None or saved.replaced is None:
        return
    drafted = await _drafted_paths(app)
    copy_edits = await asyncio.to_thread(plan_after_save, file, saved.replaced, saved.document, drafted)
    refusals = []
    for path, reason in copy_edits.refused.items():
        refusals.append(as_sentence(f"Not changed in {path.relative_to(project)}: {reason}"))
    if not copy_edits.planned:
        if refusals:
            app.notify_done(*report, *refusals)
        return
    app.clear_notifications()  # It would cover the buttons.
    rows = await asyncio.to_thread(_offer_rows, copy_edits, project, refusals)
    count = len(copy_edits.planned)
    copies = "1 copy" if count == 1 else f"{count} copies"
    options = [Option(f"Save {copies}", True, key="y")]
    if not await app.ask(Page(f"Saved. Make the same edit in {copies}?", rows, options, "Only this one")):
        app.notify_done(*report)
        return
    try:
        results = await asyncio.to_thread(edit.save, copy_edits.planned, note=note)
    finally:
        for change in copy_edits.planned:
            await update_session(app, change.file)
    warnings = report[1:]
    for result in results:
        warnings += result.warnings
    labels = first_few([change.file.format.label for change in copy_edits.planned], ", ")
    app.notify_done(f"{report[0]}\nAlso saved for {labels}.", *warnings)


async def _drafted_paths(app: BaseApp) -> set[Path]:
    """An open persona's session is newer than its autosaved draft, so it decides."""
    paths = await asyncio.to_thread(drafted_paths)
    for session in app.state.sessions:
        if session.draft.dirty:
            paths.add(session.file.real_path)
        else:
            paths.discard(session.file.real_path)
    return paths


def _offer_rows(copy_edits: CopyEdits, project: Path, refusals: list[str]) -> list[Row]:
    """The copies that are left out come first, where a long diff cannot hide them."""
    rows = [text_row(refusal, "warning", [("⚠ ", "warning")]) for refusal in refusals]
    if rows:
        rows.append(text_row(""))
    rows += preview_rows(copy_edits.planned)
    for path, reason in copy_edits.unaffected.items():
        rows.append(text_row(as_sentence(f"{path.relative_to(project)}: {reason}"), "muted"))
    return rows
