"""The text editor behind every input. It keeps any text intact, and shows control characters as symbols."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Offset, Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, Location, Selection, WrappedDocument

from persona_tui.model.limits import MAX_TEXT_CHARACTERS
from persona_tui.model.sequences import matches, shared_ends
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import Cell, Mark, Piece
from persona_tui.ui.widgets.escaping import escape_controls, escapes_as_symbols, unescape_controls
from persona_tui.ui.widgets.graphemes import grapheme_end, grapheme_start
from persona_tui.ui.widgets.painting import paint
from persona_tui.ui.widgets.wrapped_lines import NoteRow, WrappedLines
from persona_tui.ui.widgets.wrapping import line_starts, wrap

_CACHED_ROWS = 200
_GUTTER_GAP = "  "
_APP_KEYS = ("f6", "f7")  # TextArea selects text with these. They are left to the app.


def _editing_bindings() -> list[BindingType]:
    """Return TextArea's bindings and ours, all with priority, which keeps a burst of keys in order."""
    bindings: list[BindingType] = []
    for binding in TextArea.BINDINGS:
        if isinstance(binding, Binding) and binding.key not in _APP_KEYS:
            bindings.append(replace(binding, priority=True))
    bindings += priority_bindings({"enter": "enter", "ctrl+home": "go_to_start", "ctrl+end": "go_to_end"})
    return bindings


class TextBox(TextArea, inherit_css=False):
    """`value` is the real text, and `text` is its escaped form.

    It draws its own rows. TextArea's eight styled parts would each be restyled at every move of the focus.
    """

    BINDINGS = _editing_bindings()

    keeps_cursor = False
    """Whether `show` leaves the cursor in place, for text that another program can change at any time."""
    last_change: Location | None = None
    """The end of what the last `show` changed."""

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
        self._strips: LRUCache[tuple[Cell, int], Strip] = LRUCache(_CACHED_ROWS)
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
            self._joined_lines = list(self.document.lines)
            self._joined_text = self.document.text
        return self._joined_text

    @text.setter
    def text(self, value: str) -> None:
        self.load_text(value)

    @property
    def wrapped_document(self) -> WrappedLines:
        return self._wrapped_lines

    @wrapped_document.setter
    def wrapped_document(self, replaced: WrappedDocument) -> None:
        """TextArea assigns its own wrapper for each new document. Ours is used instead."""
        self._wrapped_lines = WrappedLines(replaced.document)

    @property
    def value(self) -> str:
        text = self.text
        return text if text.isascii() else unescape_controls(text)

    def show(self, value: str) -> None:
        if value != self.value:
            self.show_escaped(escape_controls(value))

    def show_escaped(self, text: str) -> None:
        """Load the text. The cursor goes to the end of what changed, unless `keeps_cursor` is set."""
        old_text = self.text
        old_cursor = self.cursor_location
        old_offset = self.offset_of(old_cursor)
        old_scroll = self.scroll_y
        head, tail = shared_ends(old_text, text)
        self.load_text(text)
        self.scroll_y = min(old_scroll, self.max_scroll_y)
        self.last_change = self.location_of(self.end_of_change(old_text, text))

        if not old_text or not self.keeps_cursor:
            self.move_cursor(self.last_change)
        elif old_offset <= head:  # The change is after the cursor.
            self.move_cursor(self.location_of(old_offset))
        elif old_offset >= len(old_text) - tail:  # The change is before the cursor.
            self.move_cursor(self.location_of(old_offset + len(text) - len(old_text)))
        else:
            row, column = old_cursor
            self.move_cursor(self.clamp_visitable((_corresponding_row(row, old_text, text), column)))

    def end_of_change(self, old_text: str, text: str) -> int:
        """Return the offset in `text` at which the cursor would be after making this change by hand."""
        head, tail = shared_ends(old_text, text)
        end = len(text) - tail
        is_insertion = head + tail == len(old_text) and end > head > 0
        if is_insertion and text[end - 1] == text[head - 1] == "\n":
            end -= 1  # A line that was added ends before its line break, not on the line below.
        return end

    def offset_of(self, location: Location) -> int:
        row, column = location
        return sum(map(len, self.document.lines[:row])) + row + column

    def location_of(self, offset: int) -> Location:
        text = self.text
        line_start = text.rfind("\n", 0, offset) + 1
        return text.count("\n", 0, offset), offset - line_start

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
        start = self.location_of(head)
        end = self.location_of(len(self.text) - tail)
        self.replace(value[head : len(value) - tail], start, end, maintain_selection_offset=False)

    def replace_as_one_step(self, value: str) -> None:
        """Like `replace_all`, but the app's undo does not join it to the typing before it."""
        self.is_typing = False
        self.replace_all(value)
        self.is_typing = True

    def move_cursor(
        self, location: Location, select: bool = False, center: bool = False, record_width: bool = True
    ) -> None:
        """A move that would end inside a character, such as a flag, goes on to its edge."""
        row, column = self.cursor_location
        is_rightwards = location[0] == row and location[1] > column
        edge = self._edge_near(location, grapheme_end if is_rightwards else grapheme_start)
        super().move_cursor(edge, select, center, record_width)

    def get_target_document_location(self, event: events.MouseEvent) -> Location:
        return self._edge_near(super().get_target_document_location(event), grapheme_start)

    def delete(self, start: Location, end: Location, *, maintain_selection_offset: bool = True) -> EditResult:
        """Delete whole characters. Every key that deletes comes here."""
        if start != end:
            start, end = sorted((start, end))
            start = self._edge_near(start, grapheme_start)
            end = self._edge_near(end, grapheme_end)
        return super().delete(start, end, maintain_selection_offset=maintain_selection_offset)

    def _edge_near(self, location: Location, find_edge: Callable[[str, int], int]) -> Location:
        row, column = self.clamp_visitable(location)
        return row, find_edge(self.document[row], column)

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

    def show_marks(self, marks: Sequence[Mark]) -> None:
        """Style spans, given as offsets into the whole text."""
        if marks or self._marks:
            self._marks = marks
            self._marked_line_starts = line_starts(self.text)
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """TextArea would first restyle its syntax theme, which is slow, and which no row here uses."""
        return ScrollView.render_lines(self, crop)

    def line_marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._marked_line_starts):
            return ()
        line_start = self._marked_line_starts[line]
        line_end = line_start + len(self.document[line])
        marks = []
        for start, end, role in self._marks:
            if start < line_end and end > line_start:
                marks.append((max(start - line_start, 0), end - line_start, role))
        return marks

    def gutter_of(self, line: int, row: int) -> list[Piece]:
        if not self.show_line_numbers:
            return []
        number = str(line + 1) if row == 0 else ""
        return [((number + _GUTTER_GAP).rjust(self.gutter_width), "faint")]

    def show_notes(self, notes: Mapping[int, Sequence[Cell]]) -> None:
        """Show notes under some lines, which count from 0."""
        old_height = self.wrapped_document.height
        self.wrapped_document.set_notes(notes)
        if notes or self.wrapped_document.height != old_height:
            self.virtual_size = self.virtual_size.with_height(self.wrapped_document.height)
            self.refresh()

    def notify_style_update(self) -> None:
        self._strips.clear()
        super().notify_style_update()

    def render_line(self, y: int) -> Strip:
        """Draw only this row. TextArea would style and divide the whole line for each of its rows."""
        cell = self._cell_at(y + self.scroll_offset.y)
        width = self.size.width
        strip = self._strips.get((cell, width))
        if strip is None:
            strip = paint(self.app, cell, (0, len(cell.text)), width).apply_style(self.rich_style)
            self._strips[cell, width] = strip
        return strip

    def _cell_at(self, y: int) -> Cell:
        """Return what is drawn at this height. It holds no lists, because it is a key of the cache."""
        if self.placeholder and not self.text:
            return self._placeholder_cell(y)
        lines = self.wrapped_document
        if y >= lines.height:
            return Cell()
        line, row = lines.row_at(y)
        wrapped = lines.wrapped_lines[line]
        text_rows = len(wrapped.breaks) + 1
        if row >= text_rows:
            return _note_cell(wrapped.note_rows[row - text_rows])
        return self._text_cell(line, row)

    def _text_cell(self, line: int, row: int) -> Cell:
        wrapped = self.wrapped_document.wrapped_lines[line]
        start, end = self.wrapped_document.span_of(line, row)
        text = escapes_as_symbols(self.document[line][start:end])
        if row == len(wrapped.breaks):
            text += " "  # For the cursor, or a selected line end.
        whole_line_role = wrapped.marks.role
        marks = [(0, end, whole_line_role)] if whole_line_role else list(self.line_marks(line))
        marks.extend(self._selection_marks(line))

        row_end = start + len(text)
        row_marks = []
        for mark_start, mark_end, role in marks:
            if mark_start < row_end and mark_end > start:
                row_marks.append((mark_start - start, mark_end - start, role))
        indent = (" " * wrapped.indent_of(row), "")
        return Cell(text, tuple(row_marks), gutter=(*self.gutter_of(line, row), indent))

    def _placeholder_cell(self, y: int) -> Cell:
        text = str(self.placeholder)
        rows = [text[start:end] for start, end in wrap(text, self.size.width)]
        if y >= len(rows):
            return Cell()
        if self.has_focus and y == 0:
            return Cell(rows[y], ((0, 1, "caret"),), "placeholder")
        return Cell(rows[y], role="placeholder")

    def _selection_marks(self, line: int) -> Iterator[Mark]:
        """Yield the marks for the search's matches, the selection and the cursor on this line."""
        if self._search:
            for match in self._search.finditer(self.document[line]):
                yield match.start(), match.end(), "found"
        top, bottom = sorted(self.selection)
        top_line, top_column = top
        bottom_line, bottom_column = bottom
        if top != bottom and top_line <= line <= bottom_line:
            start = top_column if line == top_line else 0
            end = len(self.document[line]) + 1
            if line == bottom_line:
                end = bottom_column
            yield start, end, "selection"
        if self.has_focus:
            cursor_line, cursor_column = self.cursor_location
            if cursor_line == line:
                yield cursor_column, grapheme_end(self.document[line], cursor_column + 1), "caret"

    def find_matching_bracket(self, bracket: str, search_from: Location) -> None:
        """Disabled, because it can search the whole text at each cursor move."""


def _note_cell(row: NoteRow) -> Cell:
    note = row.note
    gutter = note.gutter
    if row.start > 0:
        gutter = [(" " * note.gutter_width, "")]
    return Cell(note.text[row.start : row.end], role=note.role, gutter=tuple(gutter))


def _corresponding_row(row: int, old_text: str, new_text: str) -> int:
    """Return where a line has moved to, going by the nearest unchanged line at or above it."""
    shift = 0
    for old_row, new_row in matches(old_text.split("\n"), new_text.split("\n")):
        if old_row <= row:
            shift = new_row - old_row
    return row + shift
