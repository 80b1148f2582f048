"""The top line: the persona's name and status, the tabs, and the file's name."""

from pathlib import Path

from textual.content import Content
from textual.widget import Widget

from persona_tui.formats.base import FileKind
from persona_tui.render.sheet import display_name
from persona_tui.ui.actions import ACTIONS_BY_ID
from persona_tui.ui.keymap import MENU_ID, Keymap
from persona_tui.ui.scopes import TABS, ScreenId, tabs_for
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.wrapping import clipped

_MUTED = "$foreground 72%"
_MIN_ROOM_FOR_PATH = 56  # With less room beside the tabs, the name gets all of it.
_MIN_NAME_WIDTH = 4
_MIN_ROOM_FOR_NAME = 26  # With less, the tabs give up their letters.


class Header(Widget):
    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self._persona_name = ""
        self._status = Content()
        self._path = ""
        self._full_path: Path | None = None
        self._tabs: list[ScreenId] = []
        self._current: ScreenId | None = None

    def show(self, state: AppState, screen: ScreenId) -> None:
        before = self._contents()
        self._current = screen
        if session := state.current:
            self._tabs = tabs_for(session.file.format.is_persona)
            if screen not in TABS:
                self._tabs.append(screen)
            self._persona_name = self._name_of(session)
            self._status = _status_of(session)
            if session.file.path != self._full_path:  # This runs at each key, and shortening asks the disk.
                self._full_path = session.file.path
                self._path = _short_path_of(session)
        else:
            self._tabs = [screen]
            self._persona_name = state.folder.name if state.folder else ""
        if self._contents() != before:
            self.refresh()

    def _contents(self) -> object:
        return self._persona_name, self._status.plain, self._path, self._current, self._tabs

    def _name_of(self, session: Session) -> str:
        """Keep the previous name while the draft is broken, or too long to parse at each key."""
        if session.file.format.kind is FileKind.INSTRUCTIONS:
            return session.file.path.name
        persona = session.persona if session.draft.source.is_quick else None
        if persona:
            return display_name(persona) or session.name
        if session.draft.dirty and self._persona_name:
            return self._persona_name
        return session.name

    def render(self) -> Content:
        tabs = self._render_tabs(with_letters=True)
        if self.size.width - tabs.cell_length < _MIN_ROOM_FOR_NAME:
            tabs = self._render_tabs(with_letters=False)
        room = self.size.width - tabs.cell_length
        if room < _MIN_ROOM_FOR_PATH:
            return self._render_name(room) + tabs
        name_width = room // 2
        return self._render_name(name_width) + tabs + self._render_path(room - name_width)

    def _render_name(self, width: int) -> Content:
        name = clipped(self._persona_name, max(_MIN_NAME_WIDTH, width - self._status.cell_length - 2))
        name_and_status = clickable(plain(f" {name}", "bold"), action="app.library") + self._status
        return name_and_status.truncate(max(width, 0), pad=True)

    def _render_path(self, width: int) -> Content:
        path = self._path
        if len(path) >= width - 2:
            path = path.rpartition("/")[2]
        shown = plain(clipped(path, width - 2), _MUTED)
        return shown.pad_left(width - shown.cell_length - 1)

    def _render_tabs(self, with_letters: bool) -> Content:
        """The menu's key is shown once, and each tab has the letter that follows it."""
        menu_key = self.keymap.short_label(MENU_ID)
        has_letters = with_letters and bool(menu_key) and len(self._tabs) > 1
        tabs = [self._render_tab(screen, has_letters) for screen in self._tabs]
        if has_letters:
            tabs.insert(0, clickable(plain(f" {menu_key}: ", "$text-accent"), action=MENU_ID))
        return Content().join(tabs)

    def _render_tab(self, screen: ScreenId, has_letter: bool) -> Content:
        action_id = f"app.{screen}"
        key = ""
        if has_letter and screen in TABS:  # Any other screen has a tab only while it is shown.
            key = ACTIONS_BY_ID[action_id].letter + " "
        if screen == self._current:
            return plain(f" {key}{screen.label} ", "bold reverse $text-primary")
        return clickable(plain(f" {key}", "$text-accent") + plain(f"{screen.label} "), action=action_id)


def _status_of(session: Session) -> Content:
    separator = plain(" · ", _MUTED)
    if session.was_removed and not session.exists and not session.draft.dirty:
        return separator + plain("✗ deleted", "bold $text-error")
    if session.draft.dirty or not session.exists:
        return separator + clickable(plain("● unsaved", "bold $text-warning"), action="app.save")
    if session.draft.saved.error:
        return separator + plain("✗ broken", "bold $text-error")
    return separator + plain("saved", _MUTED)


def _short_path_of(session: Session) -> str:
    """Return the file's name, with its folder if every persona of the format has that name."""
    path = session.file.own_path
    file_format = session.file.format
    has_common_name = path.name in file_format.layout.folder_files or file_format.kind is FileKind.SKILL
    if has_common_name and path.parent.name:
        return f"{path.parent.name}/{path.name}"
    return path.name
