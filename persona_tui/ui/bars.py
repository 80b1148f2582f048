"""The header, the banner of notices, and the footer."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.render.sheet import display_name
from persona_tui.ui.actions import ACTION_WITH_ID, ACTIONS, Action
from persona_tui.ui.session import Session
from persona_tui.ui.widgets.cells import clickable, clipped, plain

_FOOTER_LINES = 2


def key_hint(action: Action, label: str) -> Content:
    key = action.key.replace("ctrl+", "^")
    return clickable(plain(key, "bold $text-accent") + plain(f" {label}"), f"screen.do({action.id!r})")


class Header(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._state: tuple[str, str, Content, Sequence[str], str, str] = ("", "", Content(), (), "", "")

    def show(self, session: Session, screens: Sequence[str], current: str) -> None:
        draft, file = session.draft, session.file.path
        if draft.dirty or not session.exists:
            status = clickable(plain("● unsaved", "bold $text-warning"), "screen.save")
        else:
            status = (
                plain("✗ broken", "bold $text-error")
                if draft.saved.error
                else plain("saved", "$foreground 72%")
            )
        persona = session.persona if draft.source.is_quick else None
        name = display_name(persona) if persona else self._state[0]
        version = "" if draft.saved.error or not session.exists else f"v{draft.saved.version} · "
        state = (name or file.name, version, status, screens, current, f"{file.parent.name}/{file.name}")
        if state != self._state:
            self._state = state
            self.refresh()

    def render(self) -> Content:
        name, version, status, screens, current, file = self._state
        tabs = Content().join(self._tab(screen, screen == current) for screen in screens)
        room = self.size.width - tabs.cell_length
        left_width = room if room < 56 else room // 2
        rest = plain(f" · {version}", "$foreground 72%") + status
        left = plain(" " + clipped(name, max(4, left_width - rest.cell_length - 2)), "bold") + rest
        right_width = room - left_width
        right = plain(
            clipped(file if len(file) < right_width - 2 else file.rpartition("/")[2], right_width - 2),
            "$foreground 72%",
        )
        right = right.pad_left(right_width - right.cell_length - 1) if right_width else Content()
        return left.truncate(max(left_width, 0), pad=True) + tabs + right

    def _tab(self, screen: str, is_current: bool) -> Content:
        action = ACTION_WITH_ID[f"app.{screen}"]
        key = f"{action.key} " if self.size.width >= 76 else ""
        if is_current:
            return plain(f" {key}{screen.title()} ", "bold reverse $text-primary")
        return clickable(plain(f" {key}", "$text-accent") + plain(f"{screen.title()} "), f"screen.{screen}")


class Banner(Static):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.display = False
        self._notices: object = []

    def show(self, session: Session) -> None:
        if (notices := list(session.notices.values())) != self._notices:
            self._notices = notices
            self.display = bool(notices)
            if notices:
                label = notices[0].offer or "details"
                more = f" (+{len(notices) - 1} more)" if len(notices) > 1 else ""
                hint = key_hint(ACTION_WITH_ID["app.problems"], label[0].lower() + label[1:] + more)
                self.update(plain(f"⚠ {notices[0].text}  ") + hint)


class Footer(Widget):
    """The keys that work where the focus is, on a second line if need be."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._scopes: Sequence[str] = ()

    def show(self, scopes: Sequence[str]) -> None:
        if scopes != self._scopes:
            self._scopes = scopes
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.size.width))

    def _lines(self, width: int) -> list[Content]:
        actions = [action for action in ACTIONS if action.footer and action.scope in self._scopes]
        needed = [action for action in actions if not action.if_room]
        # In a tiny window the screen's last keys give way. Help, which lists them, stays.
        while len(_flowed(needed, width)) > _FOOTER_LINES and needed[0].scope != "app":
            needed.remove([action for action in needed if action.scope != "app"][-1])
        return min(_flowed(actions, width), _flowed(needed, width), key=len)


def _flowed(actions: Sequence[Action], width: int) -> list[Content]:
    lines = [Content()]
    for hint in (key_hint(action, action.footer) for action in actions):
        if lines[-1].cell_length + hint.cell_length + 1 > width:
            lines.append(Content())
        lines[-1] += plain(" ") + hint + plain(" ")
    return [line.rstrip() for line in lines]
