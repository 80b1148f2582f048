"""The text editor behind every input. It keeps any text intact, and shows control characters as symbols."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from rich.cells import cell_len
from textual.binding import Binding
from textual.cache import LRUCache
from textual.geometry import Offset, Region
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import DocumentBase, Edit, EditResult, Location, Selection, WrappedDocument

from persona_tui.model.limits import MAX_TEXT_CHARACTERS
from persona_tui.model.sequences import matches, shared_ends
from persona_tui.model.unsafe_characters import UNSAFE_CHARACTER, mark_for
from persona_tui.ui.widgets.text import Cell, Mark, Piece, line_starts, paint, wrap
from persona_tui.ui.widgets.views import priority_bindings

# Wrapping: under bullets, with notes below lines, and quickly however long

_BULLET = re.compile(r"[ \t>]*(?:(?:[-+*]|\d{1,3}[.)]) +)?")


@dataclass(frozen=True, slots=True)
class LineMarks:
    """What is drawn beside a line, and the role of its whole text."""

    sign: Piece = (" ", "")
    bar: Piece = (" ", "")
    role: str = ""


@dataclass(slots=True)
class WrappedLine:
    breaks: Sequence[int] = ()
    """The columns at which its second and later rows start."""
    indent: int = 0
    marks: LineMarks = LineMarks()
    notes: Sequence[Cell] = ()
    note_rows: Sequence[tuple[Cell, tuple[int, int]]] = ()

    @property
    def height(self) -> int:
        return 1 + len(self.breaks) + len(self.note_rows)


class WrappedLines(WrappedDocument):
    """Stands in for Textual's class, whose public methods it replaces. A tab takes one column."""

    def __init__(self, document: DocumentBase) -> None:
        self.document = document
        self.width = 0
        self.wrapped_lines = [WrappedLine() for _ in document.lines]
        self._measure()

    @property
    def height(self) -> int:
        return self._tops[-1]

    def row_at(self, y: int) -> tuple[int, int]:
        """Return the index of the line at this height, and of the row within it."""
        line = min(bisect_right(self._tops, y), len(self.wrapped_lines)) - 1
        return line, y - self._tops[line]

    def span_of(self, line: int, row: int) -> tuple[int, int]:
        breaks = self.wrapped_lines[line].breaks
        return breaks[row - 1] if row else 0, breaks[row] if row < len(breaks) else len(self.document[line])

    def set_marks(self, marks: Mapping[int, LineMarks]) -> bool:
        """Return whether anything changed."""
        unmarked, old = LineMarks(), [line.marks for line in self.wrapped_lines]
        for index, line in enumerate(self.wrapped_lines):
            line.marks = marks.get(index, unmarked)
        return old != [line.marks for line in self.wrapped_lines]

    def set_notes(self, notes: Mapping[int, Sequence[Cell]]) -> None:
        for index, line in enumerate(self.wrapped_lines):
            if line.notes or index in notes:
                line.notes = notes.get(index, ())
                self._wrap_line(index)
        self._measure()

    # TextArea's interface

    def wrap(self, width: int, tab_width: int | None = None) -> None:
        if width != self.width or len(self.wrapped_lines) != self.document.line_count:
            self.width = width
            self.wrap_range((0, 0), (len(self.wrapped_lines) - 1, 0), self.document.end)

    def wrap_range(self, start: Location, old_end: Location, new_end: Location) -> None:
        lines, count = self.wrapped_lines, self.document.line_count
        growth = count - len(lines)
        first = min(start[0], old_end[0], new_end[0], count - 1, len(lines) - 1)
        last = min(max(start[0], new_end[0], old_end[0] + growth, first + growth, first), count - 1)
        old_height = lines[first].height
        # Lines keep their marks until the next analysis, so that the gutter does not flicker.
        kept = lines[first : last + 1 - growth]
        fresh = [WrappedLine() for _ in range(growth)]
        lines[first : last + 1 - growth] = [*kept, *fresh][: last + 1 - first]
        for index in range(first, last + 1):
            self._wrap_line(index)
        if growth or last > first or lines[first].height != old_height:
            self._measure()

    def get_offsets(self, line_index: int) -> list[int]:
        return list(self.wrapped_lines[line_index].breaks)

    def get_sections(self, line_index: int) -> list[str]:
        text = self.document[line_index].replace("\t", " ")
        return [text[start:end] for start, end in pairwise([0, *self.get_offsets(line_index), len(text)])]

    def location_to_offset(self, location: Location) -> Offset:
        line, column = min(location[0], len(self.wrapped_lines) - 1), location[1]
        row = bisect_right(self.wrapped_lines[line].breaks, column)
        before = self.document[line][self.span_of(line, row)[0] : column].replace("\t", " ")
        return Offset(
            cell_len(before) + (self.wrapped_lines[line].indent if row else 0), self._tops[line] + row
        )

    def offset_to_location(self, offset: Offset) -> Location:
        line, row = self.row_at(max(offset.y, 0))
        return line, self.get_target_document_column(line, offset.x, row)

    def get_target_document_column(self, line_index: int, x_offset: int, y_offset: int) -> int:
        wrapped = self.wrapped_lines[line_index]
        row = len(wrapped.breaks) if y_offset < 0 else min(y_offset, len(wrapped.breaks))
        start, end = self.span_of(line_index, row)
        widths = accumulate(map(cell_len, self.document[line_index][start:end].replace("\t", " ")))
        column = start + bisect_right(list(widths), x_offset - (wrapped.indent if row else 0))
        return min(column, end - 1) if row < len(wrapped.breaks) else column

    def _wrap_line(self, index: int) -> None:
        line, text = self.wrapped_lines[index], self.document[index]
        line.breaks, line.indent, line.note_rows = (), 0, ()
        if self.width and len(text) * 2 > self.width:
            bullet = _BULLET.match(text)
            line.indent = bullet.end() if bullet and bullet.end() < self.width // 2 else 0
            spans = wrap(text[line.indent :], self.width - line.indent)
            line.breaks = [line.indent + start for start, _ in spans[1:]]
        if self.width and line.notes:
            notes = (replace(note, gutter=[("  ", ""), *note.gutter]) for note in line.notes)
            line.note_rows = [
                (note, span) for note in notes for span in wrap(note.text, self.width + 2 - note.gutter_width)
            ]

    def _measure(self) -> None:
        self._tops = [0, *accumulate(line.height for line in self.wrapped_lines)]


# The editor

# TextArea would turn some control characters into line ends and send the rest to the terminal.
# Inside the box, each is escaped by shifting it into the last private-use plane.
_PRIVATE_PLANE = 0x100000
_ESCAPED = re.compile("[\U00100000-\U0010009f\U0010061c\U0010200e-\U00102069]")
ESCAPED_NEWLINE = chr(_PRIVATE_PLANE + ord("\n"))


def escape_controls(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return UNSAFE_CHARACTER.sub(lambda match: chr(_PRIVATE_PLANE + ord(match[0])), text)


def unescape_controls(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(ord(match[0]) - _PRIVATE_PLANE), text)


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
