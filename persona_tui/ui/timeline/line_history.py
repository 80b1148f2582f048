"""The history of one instruction: each wording that it has had, and who wrote it."""

import asyncio
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field
from persona_tui.model.secrets import masked
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in, parse_prose
from persona_tui.review.diffs.diff import diff_rows
from persona_tui.store.history.blame import Blame, placed_instructions, source_lines
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import Cell, Mark, joined
from persona_tui.ui.widgets.dialogs import Page
from persona_tui.ui.widgets.rows import Row, text_row

_TIME_CHARACTERS = len("2000-01-01 00:00")


class _TitledWording(NamedTuple):
    title: Cell
    text: str


class _SavedInstruction(NamedTuple):
    revision_index: int
    position: int
    """Its place among the instructions of that revision."""
    instruction: Instruction


async def show_line_history(app: BaseApp, document: Document, lines: Collection[int]) -> bool:
    """Show the history of the first instruction on these lines of a source. Return False if there is none."""
    instruction = await asyncio.to_thread(_instruction_on_lines, app.session.file, document, lines)
    if instruction is None:
        return False
    await _show_history(app, document, instruction)
    return True


async def show_history_at_cursor(
    app: BaseApp, document: Document, field: Field | None, cursor: tuple[int, int]
) -> None:
    """The cursor is a row and a column in a field's editor. With no field, it is in the source."""
    row, column = cursor
    if field is None:
        instruction = await asyncio.to_thread(_instruction_on_lines, app.session.file, document, [row + 1])
    else:
        instruction = _instruction_in_field(document, field, row, column)
    if instruction is None:
        app.notify("There is no instruction here. Put the cursor on a sentence or a bullet.")
    else:
        await _show_history(app, document, instruction)


def _instruction_on_lines(
    file: PersonaFile, document: Document, lines: Collection[int]
) -> Instruction | None:
    if document.error:
        return None
    candidates = []
    for field, instruction in placed_instructions(document):
        if not set(source_lines(document, field, instruction)).isdisjoint(lines):
            candidates.append(instruction)
    if not candidates:
        return None

    # A line can hold several sentences. Prefer one that was not in the revision before.
    timeline = file.timeline()
    earlier_wordings = set()
    if timeline.revisions:
        for parent in timeline.valid_parents(timeline.index_of_text(document)):
            for placed in placed_instructions(timeline.document(parent)):
                earlier_wordings.add(placed.instruction.words)
    for instruction in candidates:
        if instruction.words not in earlier_wordings:
            return instruction
    return candidates[0]


def _instruction_in_field(document: Document, field: Field, row: int, column: int) -> Instruction | None:
    value = document.values.get(field.name)
    instructions = instructions_in(field, value)
    if instructions and not field.is_list:
        prose = parse_prose(str(value))
        last_row = len(prose.line_starts) - 1
        return prose.instruction_at(prose.line_starts[min(row, last_row)] + column)
    if row < len(instructions):
        return instructions[row]
    return None


async def _show_history(app: BaseApp, document: Document, instruction: Instruction) -> None:
    """`document` may be a draft, in which the instruction is new or reworded."""

    def history_rows() -> list[Row]:
        return _rows(_wordings(app.session.file.timeline(), document, instruction))

    rows = await asyncio.to_thread(history_rows)
    await app.ask(Page("History of this instruction, newest first", rows))


def _wordings(timeline: Timeline, document: Document, instruction: Instruction) -> list[_TitledWording]:
    """Return each wording of the instruction, newest first."""
    current = _masked(instruction, document)
    saved = _find_saved(timeline, document, current)
    wordings = []
    if saved is None or saved.instruction.words != current.words:
        title = joined(("draft", "accent"), ("  not saved yet", "muted"))
        wordings.append(_TitledWording(title, current.text))
    if saved is None:
        return wordings
    for wording in Blame(timeline).wordings(saved.revision_index, saved.position):
        revision = timeline.revisions[wording.revision]
        subject = timeline.change(wording.revision).subject
        facts = f"  {revision.local_time[:_TIME_CHARACTERS]} · {revision.author} · {subject}"
        title = joined((f"r{revision.number}", "heading"), (facts, "muted"))
        wordings.append(_TitledWording(title, wording.text))
    return wordings


def _masked(instruction: Instruction, document: Document) -> Instruction:
    """Mask its secrets, as they are masked in the timeline."""
    return replace(instruction, text=masked(instruction.text, document.text))


def _find_saved(timeline: Timeline, document: Document, current: Instruction) -> _SavedInstruction | None:
    """Find the instruction in the document's revision. Return None if it has not been saved."""
    if not timeline.revisions:
        return None
    index = timeline.index_of_text(document)
    saved_document = timeline.document(index)
    if saved_document.error:
        return None
    old = [placed.instruction for placed in placed_instructions(saved_document)]
    new = [_masked(placed.instruction, document) for placed in placed_instructions(document)]
    for pair in align(old, new):
        if pair.new and pair.new.start == current.start and pair.new.text == current.text:
            if pair.old is None:
                return None
            return _SavedInstruction(index, old.index(pair.old), pair.old)
    return None


def _rows(wordings: list[_TitledWording]) -> list[Row]:
    rows = []
    for position, wording in enumerate(wordings):
        marks = []
        if position + 1 < len(wordings):
            marks = _added_words(wordings[position + 1].text, wording.text)
        rows.append(Row([wording.title]))
        rows.append(Row([Cell(wording.text, marks, gutter=[("  ", "")])]))
        rows.append(text_row(""))
    return rows


def _added_words(earlier_text: str, text: str) -> list[Mark]:
    marks = []
    for row in diff_rows(earlier_text, text):
        if row.new:
            for start, end in row.new.highlights:
                marks.append((start, end, "added-word"))
    return marks
