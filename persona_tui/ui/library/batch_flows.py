"""Makes one edit to many personas, after a preview, or undoes it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from persona_tui.edits.named_edits import Edits
from persona_tui.library import edit
from persona_tui.library.edit import Planned
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.refusal import RefusedError, as_sentence
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES
from persona_tui.model.text import counted, first_few, quoted
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.batch_preview import preview_rows, preview_title
from persona_tui.ui.library.change_menu import EDIT_PROMPTS, BatchEdit, name_or_count
from persona_tui.ui.library.sessions import file_of, update_session
from persona_tui.ui.library.tool_choices import addable_tools, removable_tools
from persona_tui.ui.widgets.dialogs import Option, Page, TextQuestion
from persona_tui.ui.widgets.search_menu import SearchMenu

_MAX_PERSONAS_IN_A_NOTICE = 3
_MAX_WARNINGS_IN_A_NOTICE = 3


async def edit_many(app: BaseApp, entries: Sequence[LibraryEntry], batch_edit: BatchEdit) -> list[Planned]:
    """Ask for an edit's details, show all that it changes, and save it. Return what was saved."""
    files = [await file_of(app, entry) for entry in entries]
    prompt = EDIT_PROMPTS[batch_edit]
    question = prompt.question
    target = ""  # The field to set, or the text to replace.
    if batch_edit in (BatchEdit.SET_FIELD, BatchEdit.REPLACE_TEXT):
        target = await app.ask(TextQuestion(prompt.label, question, "Next")) or ""
        if not target:
            return []
        if batch_edit is BatchEdit.SET_FIELD:
            question = f"The new value of {target}."
        else:
            question = f"In place of {quoted(target)}."

    def plan(text: str) -> list[Planned]:
        try:
            return edit.plan(files, _edits(batch_edit, target, text))
        except RefusedError as refusal:
            raise _shortened_refusal(refusal) from refusal

    title = f"{prompt.label} · {name_or_count(entries)}"
    if batch_edit in (BatchEdit.ADD_TOOL, BatchEdit.REMOVE_TOOL):
        choices = addable_tools(entries) if batch_edit is BatchEdit.ADD_TOOL else removable_tools(entries)
        planned = await _plan_for_tool(app, title, question, choices, plan)
    else:
        planned = await app.ask_until_valid(title, question, "Preview", "", plan)
    if not planned:
        return []
    changes = await _confirm(app, prompt.label, planned)
    if changes:
        undo_key = app.keymap.label("library.undo")
        await _save(app, changes, "save", f"Saved {counted(len(changes), 'persona')}. {undo_key} undoes it.")
    return changes


async def undo_many(app: BaseApp, saved: Sequence[Planned]) -> bool:
    """Undo what `edit_many` saved. Return False if nothing was undone."""
    planned = await asyncio.to_thread(edit.plan_undo, saved)
    changes = await _confirm(app, "Undo the last change", planned)
    if changes:
        await _save(app, changes, "revert", f"Undid the change to {counted(len(changes), 'persona')}.")
    return bool(changes)


async def _plan_for_tool(
    app: BaseApp, title: str, question: str, choices: Mapping[str, str], plan: Callable[[str], list[Planned]]
) -> list[Planned] | None:
    """Ask for a tool, and ask again with the reason for as long as the edit is refused."""
    menu = SearchMenu(title, question, choices, "Preview")
    while tool := await app.ask(menu):
        try:
            return await asyncio.to_thread(plan, tool)
        except PersonaError as error:
            menu = SearchMenu(title, f"{question}\n⚠ {error}.", choices, "Preview", menu.box.value)
    return None


def _edits(batch_edit: BatchEdit, target: str, text: str) -> Edits:
    match batch_edit:
        case BatchEdit.ADD_BOUNDARY:
            return Edits(adds=[(BOUNDARIES, text)])
        case BatchEdit.REMOVE_BOUNDARY:
            return Edits(removes=[(BOUNDARIES, text)])
        case BatchEdit.ADD_TOOL:
            return Edits(adds=[("tools", text)])
        case BatchEdit.REMOVE_TOOL:
            return Edits(removes=[("tools", text)])
        case BatchEdit.SET_FIELD:
            return Edits(sets=[(target.strip(), text)])
        case BatchEdit.REPLACE_TEXT:
            return Edits(replacements=[(target, text)])


def _shortened_refusal(refusal: RefusedError) -> PersonaError:
    """The question's dialog has room for only a few lines."""
    lines = []
    for error in refusal.errors:
        if error.path:
            lines.append(f"{Path(error.path).name}: {error.message}")
        else:
            lines.append(error.message)
    return PersonaError(f"{refusal.problem}\n" + first_few(lines, "\n"))


async def _confirm(app: BaseApp, title: str, planned: Sequence[Planned]) -> list[Planned]:
    """Show the preview. Return the changes to save, or none if the user cancels."""
    changes = [change for change in planned if change.is_change]
    if not changes:
        await _say_why_unchanged(app, title, planned)
        return []
    rows = await asyncio.to_thread(preview_rows, planned)
    page = Page(preview_title(title, planned), rows, [Option("Save all", True, key="y")], "Cancel")
    if await app.ask(page):
        return changes
    return []


async def _say_why_unchanged(app: BaseApp, title: str, planned: Sequence[Planned]) -> None:
    if len(planned) > _MAX_PERSONAS_IN_A_NOTICE:
        rows = await asyncio.to_thread(preview_rows, planned)
        await app.ask(Page(f"{title} · changes none of them", rows))
        return
    lines = ["That changes none of them."]
    for change in planned:
        for reason in (*change.skipped, *change.warnings):
            lines.append(as_sentence(f"{change.file.path.name}: {reason}"))
    app.notify("\n".join(lines))


async def _save(app: BaseApp, changes: Sequence[Planned], action: str, notice: str) -> None:
    try:
        results = await asyncio.to_thread(edit.save, changes, action)
    finally:
        for change in changes:
            await update_session(app, change.file)
    warnings: list[str] = []
    for result in results:
        warnings += result.warnings
    unique_warnings = list(dict.fromkeys(warnings))
    app.notify_done(notice, *unique_warnings[:_MAX_WARNINGS_IN_A_NOTICE])
