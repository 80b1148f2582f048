"""Opening, placing and closing the chat on the Edit screen. The chat is built and imported on first use."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING

from persona_tui.ui.pane import Pane

if TYPE_CHECKING:
    from persona_tui.ui.edit.chat.panel import ChatPanel

_MIN_WIDTH_FOR_BOTH = 100


class Placement(StrEnum):
    """Each value is a class of the pane, which the style sheet lays out."""

    CLOSED = "-chat-closed"
    BESIDE = "-chat-beside"
    ALONE = "-chat-alone"
    BELOW = "-chat-below"


class ChatDock:
    def __init__(self, pane: Pane, hide_sidebar: Callable[[bool], None]) -> None:
        self._pane = pane
        self._hide_sidebar = hide_sidebar
        self._panel: ChatPanel | None = None  # Kept while it is closed.
        self._placement = Placement.CLOSED

    @property
    def open_panel(self) -> "ChatPanel | None":
        return self._panel if self._panel and self._panel.display else None

    @property
    def has_focus(self) -> bool:
        panel = self.open_panel
        return panel is not None and panel.has_focus_within

    @property
    def is_typing(self) -> bool:
        """Whether the cursor is in a message that has some text."""
        panel = self.open_panel
        return panel is not None and panel.box.has_focus and bool(panel.box.text)

    def show(self) -> None:
        if panel := self.open_panel:
            panel.show()

    def ask(self) -> None:
        """Ask again if the chat is open and has a message to ask. Otherwise go to its message box."""
        panel = self.open_panel
        if panel and self.is_typing:
            panel.send()
        elif panel and panel.messages:
            panel.ask_again()
        else:
            self._pane.app.start_flow(self.open)

    async def open(self) -> None:
        from persona_tui.ui.edit.chat.panel import ChatPanel
        from persona_tui.ui.replies import variants

        await variants.load(self._pane.session)
        with self._pane.app.batch_update():
            if self._panel is None:
                panel = ChatPanel()
                await self._pane.mount(panel)
                self._panel = panel
            self._panel.display = True
            self._hide_sidebar(True)
            self._place_open_chat(has_focus=True)
            self._panel.enter()

    def stop_or_close(self) -> None:
        from persona_tui.ui.replies.turn_asker import is_replying, stop_reply

        panel = self.open_panel
        if is_replying(self._pane.app):
            stop_reply(self._pane.app)
        elif panel:
            had_focus = panel.has_focus_within
            panel.display = False  # Otherwise moving the focus would place the chat again.
            self._set_placement(Placement.CLOSED)
            if had_focus:
                self._pane.enter()
            self._hide_sidebar(False)

    def place(self) -> None:
        """Call this when the focus or the size changes."""
        focused = self._pane.screen.focused
        panel = self.open_panel
        if panel:
            self._place_open_chat(has_focus=focused is not None and panel in focused.ancestors)
            panel.show_hints()

    def _place_open_chat(self, has_focus: bool) -> None:
        if self._pane.app.size.width >= _MIN_WIDTH_FOR_BOTH:
            self._set_placement(Placement.BESIDE)
        elif has_focus:
            self._set_placement(Placement.ALONE)
        else:
            self._set_placement(Placement.BELOW)

    def _set_placement(self, placement: Placement) -> None:
        if placement is not self._placement:
            self._pane.remove_class(self._placement, update=False)
            self._pane.add_class(placement)
            self._placement = placement
