"""The base class of every screen's body."""

from collections.abc import Sequence

from textual import events, getters
from textual.message import Message
from textual.widget import Widget

from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.needs import Need
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.layout_box import LayoutBox


class Pane(LayoutBox):
    """The body of one screen, such as Edit or Timeline. It is built on the first visit, and then kept."""

    app = getters.app(BaseApp)
    SCOPE = ""  # Its scope in the table of actions, which is also the value of its `ScreenId`.
    PER_PERSONA = False  # Whether it is rebuilt when another persona becomes current.
    view = 0  # The position of the current view among the tabs in `views`.

    class ActionsChanged(Message):
        """Post this when `why_unmet` may answer differently, so that the footer is updated."""

    @property
    def screen_id(self) -> ScreenId:
        return ScreenId(self.SCOPE)

    @property
    def state(self) -> AppState:
        return self.app.state

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def views(self) -> Sequence[str]:
        """The tab titles of the views that apply just now."""
        return ()

    def show(self) -> None:
        """Update the widgets from the state. Called after every change to it."""

    def enter(self) -> None:
        """Called when the user switches to this screen."""

    def leave(self) -> None:
        """Called when the user switches from this screen."""

    def open_selected(self, screen: ScreenId) -> None:
        """Open the persona under the cursor and go to that screen, on a pane that lists personas."""

    def reveal(self, field: str, line: int = 0) -> None:
        """Go to a field or a line of the source, on a screen that shows them."""

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        """Go to a phrase, on a screen that shows the fields."""

    def show_scope(self, scope: str) -> None:
        """Switch to the view that holds a scope's widget, if that is not the current one."""

    def why_unmet(self, need: Need) -> str:
        """Return why this screen does not meet a need just now. Return "" if it does, or is not concerned."""
        return ""

    def tab_order(self, widgets: list[Widget]) -> list[Widget]:
        """Return the focusable widgets in the order that Tab visits them."""
        return widgets

    def set_view(self, view: int) -> None:
        self.view = view
        self.show()

    def action_next_view(self) -> None:
        self.set_view((self.view + 1) % len(self.views))

    def on_click(self, event: events.Click) -> None:
        if "view" in event.style.meta:
            self.set_view(event.style.meta["view"])
