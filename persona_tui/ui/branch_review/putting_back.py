"""Putting back what a risk lost: as a new revision, or into a draft that has unsaved edits."""

import asyncio
from collections.abc import Sequence

from persona_tui.edits.flag_reversal import can_reverse, with_reversed
from persona_tui.formats.document import Document
from persona_tui.library import edit
from persona_tui.library.refusal import as_sentence
from persona_tui.library.review_progress import Risk
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.review.flag import Flag
from persona_tui.review.prose.flag_groups import single_flags
from persona_tui.review.result import FileChange
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flag_rows import part_row
from persona_tui.ui.flows.comparing import compare_sources
from persona_tui.ui.flows.outside_edits import sync_with_disk
from persona_tui.ui.state import Session
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu, MenuItem, Option, Question


def reversible_parts(change: FileChange, flag: Flag) -> list[Flag]:
    if change.old is None or change.new is None:
        return []
    return [part for part in single_flags([flag]) if can_reverse(part, change.old, change.new)]


async def put_back(app: BaseApp, risk: Risk, part_at_cursor: Flag | None) -> bool:
    """Return whether the file was saved."""
    change = risk.change
    assert change.old and change.new
    parts = await _choose_parts(app, risk, part_at_cursor)
    if not parts:
        return False
    file = await asyncio.to_thread(PersonaFile, change.path, change.new.format)
    session = app.state.session_at(file.real_path)
    if session and session.draft.dirty:
        await _put_in_draft(app, session, change.old, parts)
        return False

    current = await asyncio.to_thread(file.load)
    planned = edit.Planned(file, current, await _reversed(current, change.old, parts))
    await asyncio.to_thread(edit.require_savable, planned)
    text = f"This saves {change.name} as a new revision, and commits nothing."
    if mark := planned.generated:
        text += f"\n⚠ Take care: {mark.warning}."
    if not await _confirm(app, parts, text, current, planned.after):
        return False
    [saved] = await asyncio.to_thread(edit.save, [planned], "restore", f"put back {_named(parts)}")
    if session and session is app.state.current:
        await sync_with_disk(app)
    app.notify_done(as_sentence(f"Put back {_named(parts)}"), *saved.warnings)
    return True


async def _choose_parts(app: BaseApp, risk: Risk, part_at_cursor: Flag | None) -> Sequence[Flag]:
    parts = reversible_parts(risk.change, risk.flag)
    if len(parts) == 1:
        return parts
    items = [MenuItem([Cell(f"All {len(parts):,}", role="strong")], parts)]
    for part in parts:
        items.append(MenuItem(part_row(risk.flag, part).cells, [part]))
    menu = Menu("Put back", "", items)
    if part_at_cursor in parts:
        menu.start_at = parts.index(part_at_cursor) + 1
    return await app.ask(menu) or []


async def _put_in_draft(app: BaseApp, session: Session, earlier: Document, parts: Sequence[Flag]) -> None:
    current = session.draft.document
    if current.error:
        raise PersonaError("Your unsaved draft of this file has an error", "fix that in Edit first")
    result = await _reversed(current, earlier, parts)
    text = "This file has unsaved edits, so this goes into the same draft."
    if await _confirm(app, parts, text, current, result):
        session.edit_document(result)
        await asyncio.to_thread(session.autosave)
        app.notify_done(f"Put back {_named(parts)} in the draft.", "The review changes once you save it.")


async def _reversed(current: Document, earlier: Document, parts: Sequence[Flag]) -> Document:
    result = await asyncio.to_thread(with_reversed, current, earlier, parts)
    if result == current:
        raise PersonaError("Putting that back would change nothing", "open the file to edit it")
    return result


async def _confirm(app: BaseApp, parts: Sequence[Flag], text: str, now: Document, after: Document) -> bool:
    comparison = await compare_sources("now", now, "after", after)
    options = [Option("Put back", True, key="y")]
    return bool(await app.ask(Question(f"Put back {_named(parts)}", text, options, comparison)))


def _named(parts: Sequence[Flag]) -> str:
    if len(parts) > 1:
        return f"{len(parts):,} boundaries"
    part = parts[0]
    return quoted(part.old or "") if part.is_about_prose else part.field
