"""The base class of every screen's body."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual import events, getters
from textual.containers import Container
from textual.message import Message
from textual.widget import Widget

from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.state import AppState, Session

if TYPE_CHECKING:  # These are imported on first use, so that they do not delay the first paint.
    pass


class Pane(Container):
    """The body of one screen, such as Edit or Timeline. It is built on the first visit, and then kept."""

    app = getters.app(BaseApp)
    SCOPE = ""  # The screen's name, and its scope in the table of actions.
    PER_PERSONA = False  # Whether it is rebuilt when another persona becomes current.
    view = 0

    class ActionsChanged(Message):
        """`why_unavailable` may now answer differently."""

    @property
    def state(self) -> AppState:
        return self.app.state

    @property
    def session(self) -> Session:
        return self.app.session

    @property
    def views(self) -> Sequence[str]:
        """The titles of the views that apply just now. `view` is an index into them."""
        return ()

    def show(self) -> None:
        """Update the widgets from the state. Called after every change to it."""

    def enter(self) -> None:
        """Called when the user switches to this screen."""

    def leave(self) -> None:
        """Called when the user switches from this screen."""

    def reveal(self, field: str, line: int = 0) -> None:
        """Go to a field or a line of the source, on a screen that shows them."""

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        """Go to a phrase, on a screen that shows the fields."""

    def show_scope(self, scope: str) -> None:
        """Bring the widget of a scope into view, if it is in a view that is not the current one."""

    def why_unavailable(self, action_id: str) -> str:
        """Return why one of this screen's actions does nothing just now, or "" if it works."""
        return ""

    def tab_order(self, widgets: list[Widget]) -> list[Widget]:
        return widgets

    def set_view(self, view: int) -> None:
        self.view = view
        self.show()

    def action_next_view(self) -> None:
        self.set_view((self.view + 1) % len(self.views))

    def on_click(self, event: events.Click) -> None:
        if "view" in event.style.meta:
            self.set_view(event.style.meta["view"])
