"""The chat's two focusable widgets: the transcript and the message box."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.text_box import TextBox


class Transcript(Picker):
    """Its items are the turns. It scrolls to follow a reply, until the user scrolls away."""

    SCOPE = "transcript"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class EditRequested(Message):
        index: int

    @dataclass
    class CopyRequested(Message):
        index: int

    @dataclass
    class RemoveRequested(Message):
        index: int

    class Rewrapped(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self._followed_turn: int | None = None
        self._follows_end = True
        self._followed_y = 0
        self._is_streaming = False

    def follow(self, turn: int, to_end: bool) -> None:
        """Keep a turn in view: its end, or else as much as fits from its start."""
        self._followed_turn = turn
        self._follows_end = to_end
        self._scroll_to_followed()

    @property
    def is_following(self) -> bool:
        return self._followed_turn is not None

    @property
    def empty_lines(self) -> int:
        return max(0, self.size.height - self.top_of(len(self.rows)))

    def show_turns(self, rows: Sequence[Row], is_streaming: bool) -> None:
        if self.scroll_offset.y != min(self._followed_y, self.max_scroll_y):
            self._followed_turn = None
        self._is_streaming = is_streaming
        self._set_height_step()
        self.show(rows)
        self._scroll_to_followed()

    def on_resize(self) -> None:
        self.call_later(self._after_rewrapping)  # `TextView` handles the event after this.

    def _set_height_step(self) -> None:
        """While a reply streams, it scrolls by half a page at a time, which leaves more time for keys."""
        self.grow_in_steps(max(1, self.size.height // 2) if self._is_streaming else 1)

    def _after_rewrapping(self) -> None:
        self._set_height_step()
        self._scroll_to_followed()
        self.post_message(self.Rewrapped())

    def _scroll_to_followed(self) -> None:
        if self._followed_turn is None:
            return
        indexes = [index for index, row in enumerate(self.rows) if row.item == self._followed_turn]
        if indexes:
            end = self.top_of(indexes[-1] + 1)
            if indexes[-1] == len(self.rows) - 1:
                end = self.virtual_size.height  # This includes the room for a streaming reply's next lines.
            top = end - self.size.height
            if not self._follows_end:
                top = min(top, self.top_of(indexes[0]))
            self._followed_y = max(0, top)
            if self._followed_y != self.scroll_offset.y:
                self.scroll_to(y=self._followed_y, animate=False, force=True, immediate=True)

    def on_focus(self) -> None:
        self.repaint()

    def on_blur(self) -> None:
        self.repaint()

    def click_selects(self, event: events.Click) -> bool:
        return False

    def action_edit(self) -> None:
        if self.count:
            self.post_message(self.EditRequested(self.cursor))

    def action_copy(self) -> None:
        if self.count:
            self.post_message(self.CopyRequested(self.cursor))

    def action_remove_item(self) -> None:
        if self.count:
            self.post_message(self.RemoveRequested(self.cursor))


class ChatBox(TextBox):
    SCOPE = "chat_box"
    BINDINGS = bindings(SCOPE)

    class Sent(Message):
        pass

    class LeftUpwards(Message):
        pass

    def action_send(self) -> None:
        self.post_message(self.Sent())

    def action_new_line(self) -> None:
        self.type_text("\n")

    def action_cursor_up(self, select: bool = False) -> None:
        if self.cursor_location == (0, 0) and not select:
            self.post_message(self.LeftUpwards())
        else:
            super().action_cursor_up(select)
