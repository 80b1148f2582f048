"""The text editor behind every input. It keeps any text intact, and shows control characters as symbols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textual.binding import Binding
from textual.cache import LRUCache
from textual.geometry import Offset, Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, Selection, WrappedDocument

from persona_tui.model.limits import MAX_TEXT_CHARACTERS
from persona_tui.model.sequences import matches, shared_ends
from persona_tui.model.unsafe_characters import mark_for
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, Mark, Piece
from persona_tui.ui.widgets.escaping import _ESCAPED, escape_controls, unescape_controls
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.wrapped_lines import WrappedLines
from persona_tui.ui.widgets.wrapping import line_starts, wrap

# Wrapping: under bullets, with notes below lines, and quickly however long


# The editor


class TextBox(TextArea, inherit_css=False):
    """`value` is the real text, and `text` is its escaped form.

    It draws its own rows. TextArea's eight styled parts would each be restyled at every move of the focus.
    """

    BINDINGS = [
        *(
            replace(binding, priority=True)
            for binding in TextArea.BINDINGS
            if isinstance(binding, Binding) and binding.key not in ("f6", "f7")
        ),
        *priority_bindings({"enter": "enter", "ctrl+home": "go_to_start", "ctrl+end": "go_to_end"}),
    ]

    keeps_cursor = False
    """For a persona's text, which another program can change while the user is typing elsewhere in it."""
    last_change: tuple[int, int] | None = None

    @dataclass
    class Edited(Message):
        """The user changed the text. Unlike `TextArea.Changed`, this is not posted by `show`."""

        box: "TextBox"
        value: str
        is_typing: bool

    def __init__(self, one_line: bool = False, **options: Any) -> None:
        self._marks: Sequence[Mark] = ()
        self._marked_line_starts: list[int] = []
        self._joined_lines: list[str] = []
        self._joined_text = ""
        self._search: re.Pattern[str] | None = None
        self._strips: LRUCache[tuple[Cell, int], Strip] = LRUCache(200)
        super().__init__(highlight_cursor_line=False, **options)
        self.one_line = one_line
        self.is_typing = True  # A run of typing is undone as one step.
        self.cursor_blink = False
        self.match_cursor_bracket = False
        self.disable_messages(TextArea.Changed, TextArea.SelectionChanged)  # Unused, and slow to bubble.

    @property
    def text(self) -> str:
        """Cached, because TextArea asks for it at every row that it draws."""
        if self.document.lines != self._joined_lines:
            self._joined_lines, self._joined_text = list(self.document.lines), self.document.text
        return self._joined_text

    @text.setter
    def text(self, value: str) -> None:
        self.load_text(value)

    @property
    def wrapped_document(self) -> WrappedLines:
        return self._wrapped_lines

    @wrapped_document.setter
    def wrapped_document(self, textuals_own: WrappedDocument) -> None:
        self._wrapped_lines = WrappedLines(textuals_own.document)

    @property
    def value(self) -> str:
        text = self.text
        return text if text.isascii() else unescape_controls(text)

    def show(self, value: str) -> None:
        if value != self.value:
            self.show_escaped(escape_controls(value))

    def show_escaped(self, text: str) -> None:
        """Load the text. The cursor goes to the end of what changed, unless `keeps_cursor` is set."""
        old, (row, column), scroll = self.text, self.cursor_location, self.scroll_y
        offset, (head, tail) = self.offset_of((row, column)), shared_ends(old, text)
        self.load_text(text)
        self.scroll_y = min(scroll, self.max_scroll_y)
        end = len(text) - tail
        if head + tail == len(old) and end > head > 0 and text[end - 1] == text[head - 1] == "\n":
            end -= 1  # A line that was added ends before its line break, not on the line below.
        self.last_change = self.location_of(end)
        if not (old and self.keeps_cursor):
            self.move_cursor(self.last_change)
        elif offset <= head or offset >= len(old) - tail:
            self.move_cursor(self.location_of(offset if offset <= head else offset + len(text) - len(old)))
        else:
            above = [pair for pair in matches(old.split("\n"), text.split("\n")) if pair[0] <= row]
            old_row, new_row = above[-1] if above else (0, 0)
            self.move_cursor(self.clamp_visitable((row - old_row + new_row, column)))

    def offset_of(self, location: tuple[int, int]) -> int:
        row, column = location
        return sum(map(len, self.document.lines[:row])) + row + column

    def location_of(self, offset: int) -> tuple[int, int]:
        text = self.text
        return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1

    # Editing

    def type_text(self, text: str) -> None:
        """Insert typed or pasted text. The app calls this directly, to keep it in order with other keys."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > 1 and len(self.text) + len(text) > MAX_TEXT_CHARACTERS:
            self.notify("That would be over the limit of 1 MB; paste a shorter text.", severity="error")
        elif not self.read_only:
            if self.one_line:
                text = text.strip("\n").replace("\n", " ")
            self.replace(text, *self.selection, maintain_selection_offset=False)

    def replace_all(self, value: str) -> None:
        """Replace the whole text, as one edit that can be undone."""
        self.history.checkpoint()
        head, tail = shared_ends(self.text, value)
        start, end = self.location_of(head), self.location_of(len(self.text) - tail)
        self.replace(value[head : len(value) - tail], start, end, maintain_selection_offset=False)

    def replace_as_one_step(self, value: str) -> None:
        self.is_typing = False
        self.replace_all(value)
        self.is_typing = True

    def action_paste(self) -> None:
        self.type_text(self.app.clipboard)

    def action_enter(self) -> None:
        if self.one_line:
            self.screen.focus_next()
        else:
            self.type_text("\n")

    def edit(self, edit: Edit) -> EditResult:
        edit.text = escape_controls(edit.text)
        old_height = self.virtual_size.height
        result = super().edit(edit)
        if self.virtual_size.height != old_height:
            self.call_after_refresh(self.scroll_cursor_visible)  # The new line exists only after layout.
        self.post_edit()
        return result

    def undo(self) -> None:
        super().undo()
        self.post_edit()

    def redo(self) -> None:
        super().redo()
        self.post_edit()

    def post_edit(self) -> None:
        self.post_message(self.Edited(self, self.value, self.is_typing).set_sender(self))

    # Searching

    def show_search(self, pattern: re.Pattern[str] | None) -> None:
        if pattern != self._search:
            self._search = pattern
            self.refresh()

    def select_match(self, start: int, end: int) -> None:
        """Select a span and scroll to it, even though the focus is in the find bar."""
        self.selection = Selection(self.location_of(start), self.location_of(end))
        self.call_after_refresh(self._scroll_to_selection)

    def _scroll_to_selection(self) -> None:
        y = self.wrapped_document.location_to_offset(self.selection.start).y
        if not 0 <= y - self.scroll_y < self.size.height:
            self.scroll_to(y=y - self.size.height // 2, animate=False, force=True, immediate=True)

    # Scrolling

    def action_go_to_start(self) -> None:
        self.move_cursor((0, 0))

    def action_go_to_end(self) -> None:
        self.move_cursor(self.document.end)

    def on_resize(self) -> None:
        # Rewrapping at another width can leave TextArea scrolled past its end.
        self.call_after_refresh(self._clamp_scroll)

    def _clamp_scroll(self) -> None:
        self.scroll_y = min(self.scroll_y, self.max_scroll_y)
        self.scroll_cursor_visible()

    def on_focus(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Without the focus, a box stays at the start of its text."""
        return super().scroll_cursor_visible(center, animate) if self.has_focus else Offset()

    # Drawing

    def show_marks(self, marks: Sequence[Mark]) -> None:
        """Style spans, given as offsets into the whole text."""
        if marks or self._marks:
            self._marks, self._marked_line_starts = marks, line_starts(self.text)
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """TextArea would first restyle its syntax theme, which is slow, and which no row here uses."""
        return ScrollView.render_lines(self, crop)

    def line_marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._marked_line_starts):
            return ()
        first = self._marked_line_starts[line]
        last = first + len(self.document[line])
        on_line = (mark for mark in self._marks if mark[0] < last and mark[1] > first)
        return [(max(start - first, 0), end - first, role) for start, end, role in on_line]

    def gutter_of(self, line: int, row: int) -> list[Piece]:
        if not self.show_line_numbers:
            return []
        return [(f"{'' if row else line + 1:>{self.gutter_width - 2}}  ", "faint")]

    def notify_style_update(self) -> None:
        self._strips.clear()
        super().notify_style_update()

    def render_line(self, y: int) -> Strip:
        """Draw only this row. TextArea would style and divide the whole line for each of its rows."""
        key = self._cell_at(y + self.scroll_offset.y), self.size.width
        if (strip := self._strips.get(key)) is None:
            cell, width = key
            strip = self._strips[key] = paint(self.app, cell, (0, len(cell.text)), width).apply_style(
                self.rich_style
            )
        return strip

    def _cell_at(self, y: int) -> Cell:
        if self.placeholder and not self.text:
            return self._placeholder_cell(y)
        lines = self.wrapped_document
        if y >= lines.height:
            return Cell()
        index, row = lines.row_at(y)
        line = lines.wrapped_lines[index]
        if row > len(line.breaks):
            note, (start, end) = line.note_rows[row - len(line.breaks) - 1]
            gutter = [(" " * note.gutter_width, "")] if start else note.gutter
            return Cell(note.text[start:end], (), note.role, tuple(gutter))
        start, end = lines.span_of(index, row)
        text = _ESCAPED.sub(
            lambda match: mark_for(unescape_controls(match[0])), self.document[index][start:end]
        )
        if row == len(line.breaks):
            text += " "  # For the cursor, or a selected line end.
        marks = [(0, end, line.marks.role)] if line.marks.role else self.line_marks(index)
        on_row = (
            (first - start, last - start, role)
            for first, last, role in (*marks, *self._selection_marks(index))
            if first < start + len(text) and last > start
        )
        hanging = (" " * line.indent if row else "", "")
        return Cell(text, tuple(on_row), "", (*self.gutter_of(index, row), hanging))

    def _placeholder_cell(self, y: int) -> Cell:
        text = str(self.placeholder)
        rows = [text[start:end] for start, end in wrap(text, self.size.width)]
        caret = ((0, 1, "caret"),) if self.has_focus and y == 0 else ()
        return Cell(rows[y], caret, "placeholder") if y < len(rows) else Cell()

    def _selection_marks(self, line: int) -> Iterator[Mark]:
        if self._search:
            yield from ((*found.span(), "found") for found in self._search.finditer(self.document[line]))
        top, bottom = sorted(self.selection)
        if top != bottom and top[0] <= line <= bottom[0]:
            end = bottom[1] if line == bottom[0] else len(self.document[line]) + 1
            yield top[1] if line == top[0] else 0, end, "selection"
        if self.has_focus and self.cursor_location[0] == line:
            yield self.cursor_location[1], self.cursor_location[1] + 1, "caret"

    def find_matching_bracket(self, bracket: str, search_from: tuple[int, int]) -> None:
        """Disabled, because it can search the whole text at each cursor move."""
