"""The sidebar's panel that shows the prompt with the draft's changes marked."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from persona_tui.model.prompt import Prompt
from persona_tui.model.text import shortened
from persona_tui.review.diffs import diff
from persona_tui.ui.edit.prompt_diff import PromptDiff
from persona_tui.ui.edit.token_count import TokenCount, show_tokens
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.highlighting import prompt_line
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView

_CHANGED_GUTTER = [("▌", "warning")]
_MAX_REMOVED_CHARACTERS = 80


class _RowRange(NamedTuple):
    start: int
    end: int


class LivePrompt(TextView):
    def __init__(self) -> None:
        super().__init__(classes="frame")
        self._field_name = ""
        self._tokens: TokenCount | None = None
        self._rows_of_block: dict[str, _RowRange] = {}

    def show_prompt(self, changes: PromptDiff | None) -> None:
        """Highlight new words, and strike through removed ones."""
        self._rows_of_block = {}
        self._tokens = changes.tokens if changes else None
        show_tokens(self, self._tokens)
        if changes is None:
            self.show([text_row(" There is no prompt until the source is fixed.")])
            return
        if not changes.prompt.parts:
            self.show([text_row(" Fill in a field.")])
            return
        rows: list[Row] = []
        row_of_line = []  # Removed text takes rows too, so rows and the prompt's lines are numbered apart.
        for change in changes.rows:
            if change.new:
                row_of_line.append(len(rows))
            rows += _change_rows(change)
        cut_lines = self._locate_parts(changes.prompt, [*row_of_line, len(rows)])
        for line in cut_lines:
            if line < len(row_of_line):
                index = row_of_line[line]
                rows[index] = Row([replace(rows[index].cells[0], marks=(), role="cut")])
        self._show_and_scroll_to_new(rows)

    def on_resize(self) -> None:
        show_tokens(self, self._tokens)

    def on_show(self) -> None:
        self.call_after_refresh(self.scroll_to_field, self._field_name)  # While hidden, it could not scroll.

    def scroll_to_field(self, name: str) -> None:
        self._field_name = name
        if row_range := self._rows_of_block.get(_block_of(name)):
            top = self.top_of(row_range.start)
            end = self.top_of(row_range.end)
            fits = end - top <= self.size.height
            is_partly_shown = top <= self.scroll_offset.y < end
            if fits or not is_partly_shown:
                self.scroll_to_lines(top, end - top)
        elif self._rows_of_block:
            self.scroll_to_lines(0)

    def _locate_parts(self, prompt: Prompt, row_of_line: list[int]) -> list[int]:
        """Record the rows of each block, and return the prompt's lines that are cut."""
        line = 0
        cut_lines = []
        for index, part in enumerate(prompt.parts):
            if index and part.opens_section:
                line += 1
            end = min(line + part.text.count("\n") + 1, len(row_of_line) - 1)
            # A block's parts share one range, because a slider can move a word from one to another.
            block = _block_of(part.field or "")
            first_row = row_of_line[min(line, end)]
            if block in self._rows_of_block:
                first_row = self._rows_of_block[block].start
            self._rows_of_block[block] = _RowRange(first_row, row_of_line[end])
            cut_lines += [line + number for number in part.cut_lines]
            line = end
        return cut_lines

    def _show_and_scroll_to_new(self, rows: list[Row]) -> None:
        """Scroll to the new rows only if they are a small part of the prompt, and fit in the panel."""
        old_texts = {row.cells[0].text for row in self.rows}
        self.show(rows)
        new_rows = [index for index, row in enumerate(rows) if row.cells[0].text not in old_texts]
        if new_rows and len(new_rows) < len(rows) / 2:
            top = self.top_of(new_rows[0])
            height = self.top_of(new_rows[-1] + 1) - top
            if height <= self.size.height:
                self.scroll_to_lines(top, height)


def _block_of(field_name: str) -> str:
    """Return the top-level name: "profile" for "profile.display_name"."""
    return field_name.partition(".")[0]


def _change_rows(change: diff.Row) -> Iterator[Row]:
    """Yield a row for the new line, if there is one, then a row for any text that was removed."""
    new = change.new
    if new:
        cell = prompt_line(new.text, _CHANGED_GUTTER if change.changed else MARGIN)
        if new.highlights:
            shift = len(new.text) - len(cell.text)  # A bullet has moved to the gutter.
            marks = [(start - shift, end - shift, "added-word") for start, end in new.highlights]
            cell = replace(cell, marks=marks)
        elif change.old is None and not new.kept:
            cell = replace(cell, role="added")
        yield Row([cell])
    removed = _removed_text(change)
    if removed.strip():
        text = shortened(removed, _MAX_REMOVED_CHARACTERS)
        struck = [(0, _MAX_REMOVED_CHARACTERS, "struck")]
        yield Row([Cell(text, struck, "", _CHANGED_GUTTER, _CHANGED_GUTTER)])


def _removed_text(change: diff.Row) -> str:
    old = change.old
    new = change.new
    if not old or old.kept or (new and new.text == old.text):
        return ""
    removed_words = " ".join(old.text[start:end] for start, end in old.highlights).strip(" ,.")
    if removed_words or (new and new.highlights):
        return removed_words
    return old.text
