"""The one text editor. It holds any text without changing it, and shows control characters as marks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rich.text import Text
from textual.binding import Binding
from textual.cache import LRUCache
from textual.geometry import Offset, Region
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, WrappedDocument

from persona_tui.model.errors import MAX_TEXT_CHARACTERS
from persona_tui.model.sequences import shared_ends
from persona_tui.model.text import UNSAFE_CHARACTER, mark_for
from persona_tui.ui.widgets.palette import Mark, style_of
from persona_tui.ui.widgets.text_view import in_order

# TextArea would turn some controls into line ends and send the rest to the terminal. So while in the box,
# each is replaced by the character at the same place in the last private-use plane.
_PLANE = 0x100000
_STAND_IN = re.compile("[\U00100000-\U0010009f\U0010061c\U0010200e-\U00102069]")
LINE_BREAK = chr(_PLANE + ord("\n"))
"""Stands for a line end within something that is edited as one line."""


def with_stand_ins(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return UNSAFE_CHARACTER.sub(lambda found: chr(_PLANE + ord(found[0])), text)


def without_stand_ins(text: str) -> str:
    return _STAND_IN.sub(lambda found: chr(ord(found[0]) - _PLANE), text)


class _Wrapped(WrappedDocument):
    @property
    def height(self) -> int:
        """Textual adds it up over all the lines, for each row that it draws."""
        return len(self._offset_to_line_info)


class TextBox(TextArea):
    BINDINGS = [
        *(
            replace(binding, priority=True)
            for binding in TextArea.BINDINGS
            if isinstance(binding, Binding) and binding.key not in ("f6", "f7")
        ),
        *in_order(enter="enter"),
    ]

    def __init__(
        self, on_edit: Callable[[], object] | None = None, one_line: bool = False, **options: Any
    ) -> None:
        self.marks: Callable[[int], Sequence[Mark]] = lambda line: ()
        self._rows: LRUCache[object, Strip] = LRUCache(200)
        self._whole: tuple[list[str], str, str] = ([], "", "")
        self._is_styled = self._has_marks = False
        super().__init__(highlight_cursor_line=False, **options)
        self.edited = on_edit or (lambda: None)
        self.one_line = one_line
        self.cursor_blink = False
        self.match_cursor_bracket = False

    @property
    def text(self) -> str:
        """TextArea asks for it at every row that it draws, so it is joined once for each edit."""
        if self.document.lines != self._whole[0]:
            text = self.document.text
            self._whole = list(self.document.lines), text, text if text.isascii() else without_stand_ins(text)
        return self._whole[1]

    @text.setter
    def text(self, value: str) -> None:
        self.load_text(value)

    @property
    def value(self) -> str:
        return self.text and self._whole[2]

    def show(self, value: str) -> None:
        """Take a value from outside, without calling it an edit."""
        if value != self.value:
            self.show_raw(with_stand_ins(value))

    def show_raw(self, text: str) -> None:
        """The cursor goes to the end of what changed, which is where an undo should leave it."""
        _, tail = shared_ends(self.text, text)
        self.load_text(text)
        self.move_cursor(self.location_of(len(text) - tail))

    def location_of(self, offset: int) -> tuple[int, int]:
        text = self.text
        return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1

    def mark(self, marks: Sequence[Mark]) -> None:
        """Style spans of the whole text."""
        if not marks and not self._has_marks:
            return
        starts, self._has_marks = [0, *(found.end() for found in re.finditer("\n", self.text))], bool(marks)

        def on_line(line: int) -> list[Mark]:
            start, end = [*starts[line : line + 2], MAX_TEXT_CHARACTERS, MAX_TEXT_CHARACTERS][:2]
            return [(max(a - start, 0), b - start, role) for a, b, role in marks if a < end and b > start]

        self.marks = on_line
        self.refresh()

    def type_in(self, text: str) -> None:
        """What was typed or pasted."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > 1 and len(self.text) + len(text) > MAX_TEXT_CHARACTERS:
            self.notify("That would be over the limit of 1 MB; paste a shorter text.", severity="error")
        elif not self.read_only:
            text = text.strip("\n").replace("\n", " ") if self.one_line else text
            self.replace(text, *self.selection, maintain_selection_offset=False)

    def replace_all(self, value: str) -> None:
        """As an edit, which undo takes back."""
        self.history.checkpoint()
        self.replace(value, (0, 0), self.document.end, maintain_selection_offset=False)

    def edit(self, edit: Edit) -> EditResult:
        edit.text = with_stand_ins(edit.text)
        height, result = self.wrapped_document.height, super().edit(edit)
        if self.wrapped_document.height != height:
            self.call_after_refresh(self.scroll_cursor_visible)  # Only then is there a line to scroll to.
        self.edited()
        return result

    def undo(self) -> None:
        super().undo()
        self.edited()

    def redo(self) -> None:
        super().redo()
        self.edited()

    def on_resize(self) -> None:
        # TextArea wraps anew at another width, and can be left scrolled past its end.
        self.call_after_refresh(self._keep_in_bounds)

    def _keep_in_bounds(self) -> None:
        self.scroll_y = min(self.scroll_y, self.max_scroll_y)
        self.scroll_cursor_visible()

    def on_focus(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Until it has the focus, a box shows the start of its text."""
        return super().scroll_cursor_visible(center, animate) if self.has_focus else Offset()

    def action_paste(self) -> None:
        self.type_in(self.app.clipboard)

    def action_enter(self) -> None:
        if self.one_line:
            self.screen.focus_next()
        else:
            self.type_in("\n")

    def find_matching_bracket(self, bracket: str, search_from: tuple[int, int]) -> None:
        """Not shown, and a search of the whole text at each move."""

    def _set_document(self, text: str, language: str | None) -> None:
        super()._set_document(text, language)
        self.wrapped_document.__class__ = _Wrapped

    def notify_style_update(self) -> None:
        self._rows.clear()
        self._is_styled = False
        super().notify_style_update()

    def render_lines(self, crop: Region) -> list[Strip]:
        """TextArea works its colours out afresh whenever anything near it is drawn."""
        is_styled, self._is_styled = self._is_styled, True
        return ScrollView.render_lines(self, crop) if is_styled else super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """TextArea draws every row again at each key. Here a row is kept until its own line changes."""
        if not self.text:
            return super().render_line(y)
        row, places = y + self.scroll_offset.y, self.wrapped_document._offset_to_line_info
        state: object = None
        if row < len(places):
            (line, section), (top, bottom) = places[row], sorted(self.selection)
            cursor = (self.selection, self._draw_cursor) if top[0] <= line <= bottom[0] else None
            breaks = tuple(self.wrapped_document.get_offsets(line)[max(0, section - 1) : section + 1])
            state = self.document[line], line, section, breaks, cursor, tuple(self.marks(line))
        key = state, self.size.width, self.scroll_offset.x, self.gutter_width
        if (strip := self._rows.get(key)) is None:
            strip = self._rows[key] = self._render_line(y)
        return strip

    def get_line(self, line_index: int) -> Text:
        raw = self.document.get_line(line_index)
        line = Text(
            _STAND_IN.sub(lambda found: mark_for(without_stand_ins(found[0])), raw), end="", no_wrap=True
        )
        for start, end, role in self.marks(line_index):
            line.stylize(style_of(self.app, role), start, end)
        return line
