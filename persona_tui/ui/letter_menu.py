"""The menu in which one letter picks a screen or an action. It needs no function key and no alt key."""

from collections.abc import Callable, Collection, Sequence
from itertools import zip_longest

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from persona_tui.ui.actions import ACTIONS, Action
from persona_tui.ui.keyboard_layouts import latin_key
from persona_tui.ui.keymap import MENU_ID, Keymap, key_label, with_carets
from persona_tui.ui.scopes import APP_SCOPE, ScreenId
from persona_tui.ui.widgets.dialogs import Modal
from persona_tui.ui.widgets.labels import clickable, plain

_FRAME_COLUMNS = 4
_GAP = "   "
_COLUMN_WIDTH = 23
_MUTED = "$foreground 72%"
_STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def lettered_actions(scopes: Collection[str], screen: ScreenId) -> list[Action]:
    """Return the actions that have a letter while these scopes are active, whether or not they can run."""
    actions = []
    for action in ACTIONS:
        is_off = action.is_off_in_library and screen is ScreenId.LIBRARY
        if action.menu and action.scope in scopes and not is_off:
            actions.append(action)
    return actions


def _in_columns(actions: Sequence[Action], screen: ScreenId) -> dict[str, list[Action]]:
    """Return the actions under each heading. The first two columns are the same on every screen."""
    screens = []
    for screen_id in ScreenId:
        screens += [action for action in actions if action.opens is screen_id]
    columns = {
        "Go to": screens,
        "Anywhere": [action for action in actions if action.scope == APP_SCOPE and not action.opens],
        f"In {screen.label}": [action for action in actions if action.scope != APP_SCOPE],
    }
    return {heading: column for heading, column in columns.items() if column}


class LetterMenu(Modal):
    """Closes at the first letter or click, and calls `run` with the id of the action that was picked."""

    def __init__(
        self,
        keymap: Keymap,
        screen: ScreenId,
        scopes: Collection[str],
        why_unavailable: Callable[[Action], str],
        run: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._keymap = keymap
        self._run = run
        # The letter of an action that is not listed still picks it, so that the app says why it cannot run.
        self._actions = lettered_actions(scopes, screen)
        columns = _in_columns([action for action in self._actions if not why_unavailable(action)], screen)
        self._headings = list(columns)
        self._columns = list(columns.values())
        self._cursor: tuple[int, int] | None = None  # The column and the row, once an arrow is pressed.
        self._table = Static(self._render_table(), id="letters")
        self._table.border_title = "Press a letter"
        self._table.border_subtitle = "esc closes"

    def compose(self) -> ComposeResult:
        yield self._table

    def on_resize(self) -> None:
        self._table.update(self._render_table())

    def _render_table(self) -> Content:
        room = self.app.size.width - _FRAME_COLUMNS - len(_GAP) * (len(self._columns) - 1)
        width = max(1, min(_COLUMN_WIDTH, room // len(self._columns)))
        columns = []
        for heading, actions in zip(self._headings, self._columns, strict=True):
            cells = [plain(heading, f"bold {_MUTED}").truncate(width, pad=True)]
            cells += [self._render_entry(action, width) for action in actions]
            columns.append(cells)
        rows = zip_longest(*columns, fillvalue=plain(" " * width))
        return Content("\n").join(Content(_GAP).join(row) for row in rows)

    def _render_entry(self, action: Action, width: int) -> Content:
        assert action.menu
        entry = plain(action.menu.letter, "bold $text-accent") + plain(f" {action.menu.label}")
        key = plain(with_carets(self._keymap.own_key_label(action.id)), _MUTED)
        if entry.cell_length + key.cell_length < width:
            entry = entry.truncate(width - key.cell_length, pad=True) + key
        entry = entry.truncate(width, ellipsis=True, pad=True)
        if action is self._highlighted:
            entry = plain(entry.plain, "bold reverse $text-primary")
        return clickable(entry, action=action.id)

    @property
    def _highlighted(self) -> Action | None:
        if self._cursor is None:
            return None
        column, row = self._cursor
        return self._columns[column][row]

    def take_key(self, key: str) -> None:
        """The app calls this for each key in turn, so that no key of a burst reaches the text below."""
        key = latin_key(key)
        if key in _STEPS:
            self._move_cursor(*_STEPS[key])
            return
        self.dismiss()
        if action := self._action_for(key):
            self._run(action.id)
        elif len(key_label(key)) == 1:
            self.app.notify(f'Nothing in the menu has "{key_label(key)}" here.')

    def _action_for(self, key: str) -> Action | None:
        if key == "enter":
            return self._highlighted
        if key in self._keymap.keys(MENU_ID):
            return None
        actions_by_letter = {action.letter: action for action in self._actions}
        if key_label(key) in actions_by_letter:
            return actions_by_letter[key_label(key)]
        for action in self._actions:
            if key in self._keymap.keys(action.id):
                return action
        return actions_by_letter.get(key_label(key.removeprefix("ctrl+")))  # The user still holds ctrl.

    def _move_cursor(self, columns: int, rows: int) -> None:
        if self._cursor is None:
            self._cursor = (0, 0)
        else:
            column = (self._cursor[0] + columns) % len(self._columns)
            length = len(self._columns[column])
            self._cursor = (column, (min(self._cursor[1], length - 1) + rows) % length)
        self._table.update(self._render_table(), layout=False)

    def on_click(self, event: events.Click) -> None:
        event.stop()
        if self.app.screen is not self:  # The second click of a double click.
            return
        if "action" in event.style.meta:
            self.dismiss()
            self._run(event.style.meta["action"])
        elif not self._table.region.contains(event.screen_x, event.screen_y):
            self.dismiss()
