"""The header, the banner of notices, and the footer."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.render.sheet import display_name
from persona_tui.ui.actions import ACTION_WITH_ID, Action
from persona_tui.ui.desk import Desk
from persona_tui.ui.session import Notice, Session
from persona_tui.ui.widgets.cells import clickable, clipped, plain

_FOOTER_LINES = 2


def key_hint(action: Action, label: str) -> Content:
    return clickable(
        plain(action.short_key, "bold $text-accent") + plain(f" {label}"), f"screen.do({action.id!r})"
    )


class Header(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._state: tuple[str, str, Content, Sequence[str], str, str] = ("", "", Content(), (), "", "")

    def show(self, desk: Desk, tabs: Sequence[str], current: str) -> None:
        state: tuple[str, str, Content, Sequence[str], str, str]
        screens = tabs if current in tabs else [*tabs, current]
        if desk.current is None:
            state = (desk.folder.name if desk.folder else "", "", Content(), [current], current, "")
        else:
            file = desk.current.file.path
            state = (*self._about(desk.current), screens, current, f"{file.parent.name}/{file.name}")
        if state != self._state:
            self._state = state
            self.refresh()

    def _about(self, session: Session) -> tuple[str, str, Content]:
        draft = session.draft
        if draft.dirty or not session.exists:
            status = clickable(plain("● unsaved", "bold $text-warning"), "screen.save")
        elif draft.saved.error:
            status = plain("✗ broken", "bold $text-error")
        else:
            status = plain("saved", "$foreground 72%")
        persona = session.persona if draft.source.is_quick else None
        name = display_name(persona) if persona else self._state[0] if draft.dirty else ""
        version = None if draft.saved.error or not session.exists else draft.saved.version
        return name or session.name, " · " if version is None else f" · v{version} · ", status

    def render(self) -> Content:
        name, version, status, screens, current, file = self._state
        tabs = Content().join(self._tab(screen, screen == current) for screen in screens)
        room = self.size.width - tabs.cell_length
        left_width = room if room < 56 else room // 2
        rest = plain(version, "$foreground 72%") + status
        name = clipped(name, max(4, left_width - rest.cell_length - 2))
        left = clickable(plain(f" {name}", "bold"), "screen.library") + rest
        right_width = room - left_width
        right = plain(
            clipped(file if len(file) < right_width - 2 else file.rpartition("/")[2], right_width - 2),
            "$foreground 72%",
        )
        right = right.pad_left(right_width - right.cell_length - 1) if right_width else Content()
        return left.truncate(max(left_width, 0), pad=True) + tabs + right

    def _tab(self, screen: str, is_current: bool) -> Content:
        action = ACTION_WITH_ID[f"app.{screen}"]
        is_roomy = self.size.width >= 16 + 15 * len(self._state[3])
        key = f"{action.short_key} " if is_roomy else ""
        if is_current:
            return plain(f" {key}{screen.title()} ", "bold reverse $text-primary")
        return clickable(plain(f" {key}", "$text-accent") + plain(f"{screen.title()} "), f"screen.{screen}")


class Banner(Static):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.display = False
        self._notices: object = []

    def show(self, notices: Sequence[Notice]) -> None:
        if notices != self._notices:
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
        self._actions: Sequence[Action] = ()

    def show(self, actions: Sequence[Action]) -> None:
        if actions != self._actions:
            self._actions = actions
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(_fitted(self._actions, width))

    def render(self) -> Content:
        lines = _fitted(self._actions, self.size.width)
        return Content("\n").join(
            plain(" ") + Content("  ").join(key_hint(a, a.footer) for a in line) for line in lines
        )


def _fitted(offered: Sequence[Action], width: int) -> list[list[Action]]:
    actions = [action for action in offered if action.footer]
    needed = [action for action in actions if not action.if_room]
    # In a tiny window the screen's last keys give way. Help, which lists them, stays.
    while len(_flowed(needed, width)) > _FOOTER_LINES and needed[0].scope != "app":
        needed.remove([action for action in needed if action.scope != "app"][-1])
    height = len(_flowed(needed, width))
    for extra in (action for action in reversed(actions) if action.if_room):
        more = [action for action in actions if action is extra or any(action is one for one in needed)]
        needed = more if len(_flowed(more, width)) == height else needed
    return _flowed(needed, width)


def _flowed(actions: Sequence[Action], width: int) -> list[list[Action]]:
    lines: list[list[Action]] = [[]]
    used = -1
    for action in actions:
        length = len(f"  {action.short_key} {action.footer}")
        if (used := used + length) > width:
            lines.append([])
            used = length - 1
        lines[-1].append(action)
    return lines
