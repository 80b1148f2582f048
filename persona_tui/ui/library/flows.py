"""What the library does to personas: duplicate, rename or archive one, and edit many at once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from persona_tui.edits.named_edits import Edits
from persona_tui.library import archive, create, edit
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.access import ABILITIES
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES
from persona_tui.model.text import counted, first_few, quoted
from persona_tui.review.diff import diff_rows
from persona_tui.review.sides import View, side
from persona_tui.store.locations import abbreviated
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving.renaming import RENAME
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import LabelledItem, Option, Page, Question, TextQuestion, labelled_menu
from persona_tui.ui.widgets.rows import Row, text_row

_TOOL_QUESTION = f"A tool's name, or one of: {', '.join(ABILITIES)}."
_REASONS_IN_A_NOTICE = 3
SingleFlow = Callable[[BaseApp, LibraryEntry], Awaitable[Path | None]]
"""A flow on one persona. It returns the path to select afterwards, if it changed the list."""


class BatchEdit(Enum):
    """An edit that can be made to many personas at once."""

    ADD_BOUNDARY = auto()
    REMOVE_BOUNDARY = auto()
    ADD_TOOL = auto()
    REMOVE_TOOL = auto()
    SET_FIELD = auto()
    REPLACE_TEXT = auto()


class _Wording(NamedTuple):
    label: str
    remark: str
    question: str


_TOOL_EDITS = (BatchEdit.ADD_TOOL, BatchEdit.REMOVE_TOOL)
_WORDINGS = {
    BatchEdit.ADD_BOUNDARY: _Wording(
        "Add a boundary",
        "such as: Never push to main",
        "It goes with the other boundaries, or under a new heading.",
    ),
    BatchEdit.REMOVE_BOUNDARY: _Wording(
        "Remove a boundary", "by some of its words", "Enough of its words to tell it from the others."
    ),
    BatchEdit.ADD_TOOL: _Wording("Add a tool", "or an ability, such as web", _TOOL_QUESTION),
    BatchEdit.REMOVE_TOOL: _Wording("Remove a tool", "or an ability, such as shell", _TOOL_QUESTION),
    BatchEdit.SET_FIELD: _Wording("Set a field", "such as the model", "The field's name, such as: model"),
    BatchEdit.REPLACE_TEXT: _Wording(
        "Replace text", "but no tool or permission", "The text to find. Capitals must match."
    ),
}

# One persona


async def duplicate(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    document = await asyncio.to_thread(file.load)
    text = "The copy is of the saved file, and starts a history of its own."
    name = await _ask_name(app, "Duplicate", entry, text, f"{entry.name} copy")
    if name is None:
        return None
    created = await asyncio.to_thread(create.duplicate, file, document, name)
    app.notify_done(f"Made {abbreviated(created.file.path)}.", *created.notices, *created.saved.warnings)
    return created.file.real_path


async def rename(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    if "name" not in (await asyncio.to_thread(file.load)).values:
        raise PersonaError(f"This is {file.format.title}, which holds no name", "rename its file instead")
    text = "This is saved as a revision."
    if file.owns_folder:
        text += " Its folder moves, and its history follows."
    name = await _ask_name(app, "Rename", entry, text, entry.name)
    if name is None:
        return None

    edits = Edits(sets=[("name", name)])
    planned = await asyncio.to_thread(edit.plan, [file], edits)
    [saved] = await asyncio.to_thread(edit.save, planned, RENAME, edits=edits)
    app.notify_done(f"Renamed to {name}.", *saved.warnings)
    await update_session(app, file)
    return file.real_path


async def toggle_archived(app: BaseApp, entry: LibraryEntry) -> Path | None:
    file = await file_of(app, entry)
    if archive.is_still_loaded(file):
        return await _switch_off_or_bring_back(app, entry, file)
    text = f"It moves to {abbreviated(archive.destination(file).parent)}, with its history and any draft."
    if archive.is_archived(file):
        verb, outcome = "Bring back", "back"
    else:
        verb, outcome = "Archive", "archived"
        text += " It stays at the end of this list, from where it can be brought back."
    if not await app.ask(Question(f"{verb} {entry.label}?", text, [Option(verb, True, key="y")])):
        return None
    warnings = await asyncio.to_thread(archive.toggle, file)
    app.notify_done(f"{entry.label} is {outcome}.", *warnings)
    await update_session(app, file)
    return file.real_path


async def _switch_off_or_bring_back(app: BaseApp, entry: LibraryEntry, file: PersonaFile) -> Path | None:
    text = (
        "It is archived inside the folder that its runtime searches, so it can still run. "
        f"Switching it off moves it to {abbreviated(archive.archived_path(file).parent)}."
    )
    options = [Option("Bring back", True, key="y"), Option("Switch off", False, key="o")]
    bring_back = await app.ask(Question(f"Bring back {entry.label}, or switch it off?", text, options))
    if bring_back is None:
        return None
    if bring_back:
        warnings = await asyncio.to_thread(archive.toggle, file)
        app.notify_done(f"{entry.label} is back.", *warnings)
    else:
        warnings = await asyncio.to_thread(archive.switch_off, file)
        app.notify_done(f"{entry.label} is switched off.", *warnings)
    await update_session(app, file)
    return file.real_path


async def file_of(app: BaseApp, entry: LibraryEntry) -> PersonaFile:
    """For an open persona, return its session's file, so that the session follows a move."""
    file = await asyncio.to_thread(PersonaFile, entry.path, entry.file.format if entry.file else None)
    if session := app.state.session_at(file.real_path):
        return session.file
    if not file.exists and entry.origin != "draft":
        raise PersonaError("it is no longer there", "open the library again", path=file.path)
    return file


async def _ask_name(app: BaseApp, verb: str, entry: LibraryEntry, text: str, suggestion: str) -> str | None:
    name = await app.ask(TextQuestion(f"{verb} {entry.label}", text, verb, suggestion))
    if name is not None and not name.strip():
        raise PersonaError("A persona needs a name", "type one")
    return name and name.strip()


async def update_session(app: BaseApp, file: PersonaFile) -> None:
    """If the persona is open, apply the change to its draft, so that it is not taken for an outside edit."""
    session = app.state.session_at(file.real_path)
    if session and (on_disk := await asyncio.to_thread(file.read)):
        if not session.draft.conflicts_with(on_disk):
            session.set_draft(session.draft.onto(on_disk, lambda _: "mine"))
        session.history_changed()


# Many personas


async def choose_change(app: BaseApp, entries: Sequence[LibraryEntry]) -> BatchEdit | SingleFlow | None:
    """Ask what to do to these personas. For a single one, the flows on one persona are offered too."""
    items: list[LabelledItem[BatchEdit | SingleFlow]] = []
    if all(entry.document for entry in entries):
        has_tools = any(entry.access for entry in entries)
        for batch_edit, wording in _WORDINGS.items():
            if has_tools or batch_edit not in _TOOL_EDITS:
                items.append(LabelledItem(wording.label, wording.remark, batch_edit))
    if len(entries) == 1:
        items += _single_flow_items(entries[0])
    if not items:
        broken = next(entry for entry in entries if not entry.document)
        raise PersonaError(f"{broken.label} is broken", "fix it, or take its mark away")
    return await app.ask(labelled_menu(f"Change {_whom(entries)}", items))


def _single_flow_items(entry: LibraryEntry) -> list[LabelledItem[SingleFlow]]:
    items: list[LabelledItem[SingleFlow]] = []
    if entry.document:
        if "name" in entry.document.values:
            items.append(LabelledItem("Rename", "", rename))
        items.append(LabelledItem("Duplicate", "", duplicate))
    items.append(LabelledItem("Bring back" if entry.is_archived else "Archive", "", toggle_archived))
    return items


def _whom(entries: Sequence[LibraryEntry]) -> str:
    return entries[0].label if len(entries) == 1 else counted(len(entries), "persona")


async def edit_many(
    app: BaseApp, entries: Sequence[LibraryEntry], batch_edit: BatchEdit
) -> list[edit.Planned]:
    """Ask for an edit's details, show all that it changes, and save it. Return what was saved."""
    files, first = [await file_of(app, entry) for entry in entries], ""
    name, _, question = _WORDINGS[batch_edit]
    if batch_edit in (BatchEdit.SET_FIELD, BatchEdit.REPLACE_TEXT):
        if not (first := await app.ask(TextQuestion(name, question, "Next")) or ""):
            return []
        if batch_edit is BatchEdit.SET_FIELD:
            question = f"The new value of {first}."
        else:
            question = f"In place of {quoted(first)}."

    def plan(text: str) -> list[edit.Planned]:
        try:
            return edit.plan(files, _edits(batch_edit, first, text))
        except edit.RefusedError as refusal:
            # The question has room for a few lines only.
            lines = []
            for error in refusal.errors:
                lines.append(f"{Path(error.path).name}: {error.message}" if error.path else error.message)
            raise PersonaError(f"{refusal.problem}\n" + first_few(lines, "\n")) from refusal

    planned = await app.ask_until_valid(f"{name} · {_whom(entries)}", question, "Preview", "", plan)
    return await _confirm_and_save(app, name, planned, "save") if planned else []


async def undo_many(app: BaseApp, done: Sequence[edit.Planned]) -> bool:
    planned = await asyncio.to_thread(edit.plan_undo, done)
    return bool(await _confirm_and_save(app, "Undo the last change", planned, "revert"))


def _edits(batch_edit: BatchEdit, first: str, text: str) -> Edits:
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
            return Edits(sets=[(first.strip(), text)])
        case BatchEdit.REPLACE_TEXT:
            return Edits(replacements=[(first, text)])


async def _confirm_and_save(
    app: BaseApp, title: str, planned: Sequence[edit.Planned], action: str
) -> list[edit.Planned]:
    changes = [change for change in planned if change.is_change]
    if not changes:
        await _say_why_unchanged(app, title, planned)
        return []
    rows = await asyncio.to_thread(list, _change_rows(planned))
    title += f" · changes {len(changes)} of {len(planned)}"
    if risks := sum(flag.is_risk for change in changes for flag in change.flags):
        title += f" · ⚠ {counted(risks, 'risk')}"
    if not await app.ask(Page(title, rows, [Option("Save all", True, key="y")], "Cancel")):
        return []
    try:
        saved = await asyncio.to_thread(edit.save, changes, action)
    finally:
        for change in changes:
            await update_session(app, change.file)
    count = counted(len(changes), "persona")
    text = f"Undid the change to {count}."
    if action == "save":
        text = f"Saved {count}. {app.keymap.label('library.undo')} undoes it."
    warnings: list[str] = []
    for result in saved:
        warnings += result.warnings
    app.notify_done(text, *list(dict.fromkeys(warnings))[:3])
    return changes


async def _say_why_unchanged(app: BaseApp, title: str, planned: Sequence[edit.Planned]) -> None:
    if len(planned) > _REASONS_IN_A_NOTICE:
        rows = await asyncio.to_thread(list, _change_rows(planned))
        await app.ask(Page(f"{title} · changes none of them", rows))
        return
    lines = ["That changes none of them."]
    for change in planned:
        for reason in (*change.skipped, *change.warnings):
            lines.append(edit.as_sentence(f"{change.file.path.name}: {reason}"))
    app.notify("\n".join(lines))


def _change_rows(changes: Sequence[edit.Planned]) -> Iterator[Row]:
    """Yield one diff of all the files, those with a risk first and those that do not change last."""

    def rank(change: edit.Planned) -> tuple[bool, bool]:
        return not any(flag.is_risk for flag in change.flags), not change.is_change

    for change in sorted(changes, key=rank):
        path = change.file.path
        yield text_row(
            str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else abbreviated(path),
            "strong",
        )
        risks = [flag.message for flag in change.flags if flag.is_risk]
        for message in [*risks, *change.warnings]:
            yield text_row(message, "warning", [("⚠ ", "warning")])
        for reason in change.skipped:
            yield text_row(reason, "muted")
        heading = shown_heading = None
        for row in diff_rows(side(change.before, View.SOURCE).text, side(change.after, View.SOURCE).text):
            if not row.changed:
                heading = row.new if row.new and row.new.text.startswith("#") else heading
                continue
            if heading and heading is not shown_heading:
                shown_heading = heading
                yield text_row(heading.text, "muted", [(f"{heading.number:>4}   ", "faint")])
            for line, sign, role in ((row.old, "-", "minus"), (row.new, "+", "plus")):
                if line:
                    marks = [(start, end, "strong") for start, end in line.highlights]
                    yield Row([Cell(line.text, marks, gutter=[(f"{line.number:>4} {sign} ", role)])])
        yield text_row("")
