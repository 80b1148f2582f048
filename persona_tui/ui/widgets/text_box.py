"""The text editor behind every input. It keeps any text intact, and shows control characters as symbols."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rich.text import Text
from textual.binding import Binding
from textual.geometry import Offset
from textual.message import Message
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from persona_tui.model.errors import MAX_TEXT_CHARACTERS
from persona_tui.model.sequences import shared_ends
from persona_tui.model.text import UNSAFE_CHARACTER, mark_for
from persona_tui.ui.widgets.text import Mark, line_starts, style_of
from persona_tui.ui.widgets.views import priority_bindings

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


class TextBox(TextArea):
    """`value` is the real text, and `text` is its escaped form."""

    BINDINGS = [
        *(
            replace(binding, priority=True)
            for binding in TextArea.BINDINGS
            if isinstance(binding, Binding) and binding.key not in ("f6", "f7")
        ),
        *priority_bindings({"enter": "enter"}),
    ]

    @dataclass
    class Edited(Message):
        """The user changed the text. Unlike `TextArea.Changed`, this is not posted by `show`."""

        box: "TextBox"
        value: str

    def __init__(self, one_line: bool = False, **options: Any) -> None:
        self._marks: Sequence[Mark] = ()
        self._marked_line_starts: list[int] = []
        self._joined_lines: list[str] = []
        self._joined_text = ""
        super().__init__(highlight_cursor_line=False, **options)
        self.one_line = one_line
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
    def value(self) -> str:
        text = self.text
        return text if text.isascii() else unescape_controls(text)

    def show(self, value: str) -> None:
        if value != self.value:
            self.show_escaped(escape_controls(value))

    def show_escaped(self, text: str) -> None:
        """Load the text and put the cursor at the end of what changed, as an undo should."""
        _, tail = shared_ends(self.text, text)
        self.load_text(text)
        self.move_cursor(self.location_of(len(text) - tail))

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
        self.replace(value, (0, 0), self.document.end, maintain_selection_offset=False)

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
        self.post_message(self.Edited(self, self.value))

    # Scrolling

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

    # Colour

    def show_marks(self, marks: Sequence[Mark]) -> None:
        """Style spans, given as offsets into the whole text."""
        if marks or self._marks:
            self._marks, self._marked_line_starts = marks, line_starts(self.text)
            self.notify_style_update()  # Drops TextArea's cached lines.
            self.refresh()

    def line_marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._marked_line_starts):
            return ()
        first = self._marked_line_starts[line]
        last = first + len(self.document[line])
        on_line = (mark for mark in self._marks if mark[0] < last and mark[1] > first)
        return [(max(start - first, 0), end - first, role) for start, end, role in on_line]

    def get_line(self, line_index: int) -> Text:
        shown = _ESCAPED.sub(lambda match: mark_for(unescape_controls(match[0])), self.document[line_index])
        line = Text(shown, end="", no_wrap=True)
        for start, end, role in self.line_marks(line_index):
            line.stylize(style_of(self.app, role), start, end)
        return line

    def find_matching_bracket(self, bracket: str, search_from: tuple[int, int]) -> None:
        """Disabled, because it can search the whole text at each cursor move."""
