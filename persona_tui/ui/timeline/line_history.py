"""One instruction's own history: each wording that it has had, and who gave it."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field
from persona_tui.model.secrets import masked
from persona_tui.prose.align import align
from persona_tui.prose.instructions import Instruction
from persona_tui.prose.reader import instructions_in, parse_prose
from persona_tui.review.diff import diff_rows
from persona_tui.store.history.blame import Blame, placed_instructions, source_lines
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Page
from persona_tui.ui.widgets.rows import Row, text_row


async def show_line_history(app: BaseApp, document: Document, lines: Collection[int]) -> bool:
    """Show the history of the first instruction on these lines of a source. Return False if there is none."""

    def find() -> Instruction | None:
        placed = [] if document.error else placed_instructions(document)
        on_lines = [
            one for field, one in placed if not set(source_lines(document, field, one)).isdisjoint(lines)
        ]
        # A line can hold several sentences. Prefer one that was not in the revision before.
        timeline = app.session.file.timeline()
        parents = (
            timeline.valid_parents(timeline.index_of_text(document))
            if on_lines and timeline.revisions
            else []
        )
        earlier = {
            one.words for parent in parents for _, one in placed_instructions(timeline.document(parent))
        }
        return min(on_lines, key=lambda one: one.words in earlier, default=None)

    if instruction := await asyncio.to_thread(find):
        await _show(app, document, instruction)
    return instruction is not None


async def show_history_at_cursor(
    app: BaseApp, document: Document, field: Field | None, cursor: tuple[int, int]
) -> None:
    """The cursor is a row and a column of a field's editor or, with no field, of the source."""
    row, column = cursor
    if field is None:
        was_shown = await show_line_history(app, document, [row + 1])
    else:
        value = document.values.get(field.name)
        found = instructions_in(field, value)
        instruction = next(iter(found[row:]), None)
        if found and not field.is_list:
            prose = parse_prose(str(value))
            instruction = prose.instruction_at(
                prose.line_starts[min(row, len(prose.line_starts) - 1)] + column
            )
        was_shown = instruction is not None
        if instruction:
            await _show(app, document, instruction)
    if not was_shown:
        app.notify("There is no instruction here. Put the cursor on a sentence or a bullet.")


async def _show(app: BaseApp, document: Document, instruction: Instruction) -> None:
    """`document` may be a draft, in which the instruction is new or reworded."""
    rows = await asyncio.to_thread(lambda: list(_rows(app.session.file.timeline(), document, instruction)))
    await app.ask(Page("History of this instruction, newest first", rows))


def _rows(timeline: Timeline, document: Document, instruction: Instruction) -> Iterator[Row]:
    versions: list[tuple[Cell, str]] = []
    saved, text = None, masked(instruction.text, document.text)
    if timeline.revisions and not timeline.document(index := timeline.index_of_text(document)).error:
        old = [placed.instruction for placed in placed_instructions(timeline.document(index))]
        new = [
            replace(placed.instruction, text=masked(placed.instruction.text, document.text))
            for placed in placed_instructions(document)
        ]
        pairs = (
            pair
            for pair in align(old, new)
            if pair.new and (pair.new.start, pair.new.text) == (instruction.start, text)
        )
        saved = next(pairs).old
    if saved is None or saved.words != replace(instruction, text=text).words:
        versions.append((joined(("draft", "accent"), ("  not saved yet", "muted")), text))
    for wording in Blame(timeline).wordings(index, old.index(saved)) if saved else ():
        revision = timeline.revisions[wording.revision]
        facts = (
            f"  {revision.local_time[:16]} · {revision.author} · {timeline.change(wording.revision).subject}"
        )
        versions.append((joined((f"r{revision.number}", "heading"), (facts, "muted")), wording.text))
    for position, (title, text) in enumerate(versions):
        earlier = versions[position + 1][1] if versions[position + 1 :] else text
        lines = [row.new for row in diff_rows(earlier, text) if row.new]
        marks = [(start, end, "added-word") for line in lines for start, end in line.highlights]
        yield from (Row([title]), Row([Cell(text, marks, gutter=[("  ", "")])]), text_row(""))
