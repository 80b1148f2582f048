"""The bottom line: the keys that work where the focus is. Help lists those that do not fit."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from persona_tui.ui.actions import Action, Rank
from persona_tui.ui.keymap import MENU_ID, Keymap
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.labels import plain

_MARGIN = " "
_GAP = "  "
_SCREENS_THAT_RANK_IT_FIRST = {
    "app.save": (ScreenId.EDIT, ScreenId.COMPARE),
    "app.compare": (ScreenId.EDIT, ScreenId.TIMELINE, ScreenId.PLAYGROUND),  # It has no tab in the header.
}


class Footer(Widget):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self._actions: list[Action] = []
        self._screen_id: ScreenId | None = None

    def show(self, actions: Sequence[Action], screen: ScreenId) -> None:
        actions_with_keys = [action for action in actions if self._has_hint(action)]
        if actions_with_keys != self._actions or screen is not self._screen_id:
            self._actions = actions_with_keys
            self._screen_id = screen
            self.refresh()

    def _has_hint(self, action: Action) -> bool:
        return action.id == MENU_ID or bool(self.keymap.label(action.id))  # The menu can still be clicked.

    def render(self) -> Content:
        hints = {action: self.keymap.hint(action.id, action.footer) for action in self._actions}
        room = self.size.width - len(_MARGIN)
        fitting = set()
        for action in sorted(hints, key=self._rank):
            width = hints[action].cell_length
            if width <= room:
                room -= width + len(_GAP)
                fitting.add(action)
        shown = [hint for action, hint in hints.items() if action in fitting]
        return plain(_MARGIN) + Content(_GAP).join(shown)

    def _rank(self, action: Action) -> Rank:
        if self._screen_id in _SCREENS_THAT_RANK_IT_FIRST.get(action.id, ()):
            return Rank.FIRST
        return action.rank
