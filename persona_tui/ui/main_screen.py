"""The main screen: a header, the current pane, a banner of notices, a footer, and the global actions."""

import sys
from collections.abc import Callable, Sequence

from textual import events, getters, on
from textual.app import ComposeResult, SuspendNotSupported
from textual.containers import Container
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.formats.base import Ability
from persona_tui.model.fields import Field, Kind
from persona_tui.render.sheet import display_name
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, SCOPES, Action, bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.pane import Pane
from persona_tui.ui.problems import list_problems
from persona_tui.ui.state import AppState, Notice, Session
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.workers import cancel_workers
from persona_tui.ui.widgets.wrapping import clipped

_TABS = ("edit", "timeline", "preview", "playground")
_NEEDED_ABILITY = {
    "timeline.rollback": Ability.BACKUPS,
    "timeline.audit": Ability.BACKUPS,
    "timeline.reset": Ability.DEFAULTS,
    "edit.templates": Ability.TEMPLATES,
    "edit.revert_override": Ability.TEMPLATES,
}
_NEEDED_FIELD: dict[str, Callable[[Field], bool]] = {
    "list": lambda field: field.is_list and not field.members,
    "dial": lambda field: field.kind in (Kind.LEVEL, Kind.SWITCH, Kind.CHOICE),
    "entries": lambda field: bool(field.members),
    "prose": lambda field: field.is_long,
    "outline": lambda field: field.is_long,
}
_WELCOME = {"tour": "take the tour", "new": "new persona", "open_folder": "open a folder"}
_ALWAYS_IN_FOOTER = ("app.help", "app.quit", "app.library")
_MUTED = "$foreground 72%"


def _new_pane(name: str) -> Pane:
    """Panes, like flows, are imported on first use, so that none delays the first paint."""
    match name:
        case "edit":
            from persona_tui.ui.edit.pane import EditPane

            return EditPane()
        case "timeline":
            from persona_tui.ui.timeline.pane import TimelinePane

            return TimelinePane()
        case "preview":
            from persona_tui.ui.preview.pane import PreviewPane

            return PreviewPane()
        case "playground":
            from persona_tui.ui.playground.pane import PlaygroundPane

            return PlaygroundPane()
        case "scenarios":
            from persona_tui.ui.scenarios.pane import ScenariosPane

            return ScenariosPane()
        case "library":
            from persona_tui.ui.library.pane import LibraryPane

            return LibraryPane()
    raise ValueError(name)


class MainScreen(Screen[None]):
    app = getters.app(BaseApp)
    AUTO_FOCUS = ""
    SCOPE = "app"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        app = self.app
        self.pane = self._first_pane = _new_pane("edit" if app.state.current else "library")
        self._panes = {self.pane.SCOPE: self.pane}
        self._header, self._banner, self._footer = Header(app.keymap), Banner(app.keymap), Footer(app.keymap)
        self._body = Container(self.pane, id="body")
        hints = (app.keymap.hint(f"app.{name}", text) for name, text in _WELCOME.items())
        self._welcome = Static(Content("   ").join([plain("New here?", "bold"), *hints]), id="welcome")
        self._active_frame: DOMNode | None = None
        self._styled_theme = app.theme
        # Textual sets these classes only at the first resize, which would style everything twice.
        breakpoints = app.HORIZONTAL_BREAKPOINTS, app.VERTICAL_BREAKPOINTS
        for length, points in zip(app.size, breakpoints, strict=True):
            reached = [name for minimum, name in points or () if length >= minimum]
            self.add_class(*reached[-1:], update=False)

    def compose(self) -> ComposeResult:
        yield from (self._header, self._body, self._welcome, self._banner, self._footer)

    def on_mount(self) -> None:
        self.show()
        self.pane.enter()
        self.watch(self, "focused", self._focus_changed)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """Restyle the widgets after a dialog only if the theme has changed."""
        event.refresh_styles = self._styled_theme != self.app.theme
        self._styled_theme = self.app.theme

    # Panes

    @property
    def in_library(self) -> bool:
        return self.pane.SCOPE == "library"

    def show(self) -> None:
        if self.pane not in self._panes.values():
            return  # Another persona is being opened.
        self._header.show(self.app.state, self.pane.SCOPE)
        is_welcoming = self.app.state.is_new_user and self.pane is self._first_pane
        if self._welcome.display != is_welcoming:
            self._welcome.display = is_welcoming
        self._banner.show([] if self.in_library else list(self.app.session.notices.values()))
        self.pane.show()

    async def show_pane(self, name: str) -> None:
        if self.app.state.current is None and name != "library":
            from persona_tui.ui.library.pane import LibraryPane

            self.query_one(LibraryPane).open_selected(name)
            return
        if name not in self._panes:
            pane = _new_pane(name)
            pane.display = False
            await self._body.mount(pane)
            self._panes[name] = pane
        self.pane.leave()
        self.set_focus(None)
        self.app.clear_notifications()
        self.pane = self._panes[name]
        if not self.in_library:
            self.app.state.last_screen = name
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self.show()
        self.pane.enter()

    async def switch_persona(self, session: Session, screen: str) -> None:
        with self.app.batch_update():
            self.set_focus(None)
            stale = [self._panes.pop(name) for name, pane in list(self._panes.items()) if pane.PER_PERSONA]
            for pane in stale:
                cancel_workers(pane)
            await self._body.remove_children(stale)
            self.app.state.current = session
            await self.show_pane(screen)

    # Which actions are available

    def scopes(self) -> dict[str, Widget]:
        """Return the widget behind each scope of actions that is active now."""
        ancestors = self.focused.ancestors_with_self if self.focused else []
        widgets = (node for node in [*ancestors, self.pane, self] if isinstance(node, Widget))
        return {scope: widget for widget in widgets if (scope := getattr(widget, "SCOPE", ""))}

    def why_unavailable(self, action: Action) -> str:
        """Return why an action does nothing for this screen and persona, or "" if it works."""
        if self.in_library and action.needs_persona:
            return "" if action.name == "new" else "open a persona first"
        if (session := self.app.state.current) is None:
            is_here = action.screen in ("", "library")
            return self.pane.why_unavailable(action.id) if is_here else "open a persona first"
        format = session.file.format
        if action.id in _NEEDED_ABILITY and not format.has(_NEEDED_ABILITY[action.id]):
            return "only for a Missy file"
        fields = [field for field in format.fields if field.editable]
        if action.id == "edit.next_section" and len({field.section for field in fields}) < 2:
            return "this form has one section"
        if action.scope in _NEEDED_FIELD and not any(map(_NEEDED_FIELD[action.scope], fields)):
            return "this persona has none"
        if action.id in ("scenarios.try", "scenarios.ask", "scenarios.stop") and not session.scenarios:
            return "there are no scenarios yet"
        if action.scope == "routing" and not (self.app.routing and self.app.routing.has_choice):
            return "there is nothing to route by"
        return self.pane.why_unavailable(action.id)

    def refuse(self, action: Action) -> bool:
        """If an action is unavailable, say why and return True."""
        if reason := self.why_unavailable(action):
            self.app.notify(f"That is unavailable: {reason}.", severity="warning")
        return bool(reason)

    def _is_for_footer(self, action: Action) -> bool:
        if self.in_library and (action.needs_persona or action.id == "app.scenarios"):
            return False
        return action.id != f"app.{self.pane.SCOPE}" and not self.why_unavailable(action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        known = ACTIONS_BY_ID.get(f"app.{action}")
        return not (self.in_library and known and known.needs_persona)

    def on_click(self, event: events.Click) -> None:
        if "action" in event.style.meta:
            self.start_action(event.style.meta["action"])

    def start_action(self, id: str) -> None:
        """Run an action from a click or the palette, first going to the widget that it belongs to."""
        self.app.start_flow(self._go_and_run, ACTIONS_BY_ID[id])

    async def _go_and_run(self, action: Action) -> None:
        if action.name == "new":
            action = ACTIONS_BY_ID["library.new"]
        if action.scope != "routing" and self.refuse(
            action
        ):  # The playground first looks for other personas.
            return
        if action.scope not in self.scopes():
            await self.show_pane(action.screen)
        self.pane.show_scope(action.scope)
        if action.scope not in self.scopes():
            for widget in self.pane.walk_children(Widget):
                if getattr(widget, "SCOPE", "") == action.scope and widget in self.focus_chain:
                    self.set_focus(widget)
                    break
        if owner := self.scopes().get(action.scope):
            await self.app.run_action(action.name, owner)
        else:
            self.app.notify(f"That is unavailable: it works only in {SCOPES[action.scope]}.")

    def _focus_changed(self) -> None:
        ancestors = self.focused.ancestors_with_self if self.focused else []
        frame = next((node for node in ancestors if node.has_class("frame")), None)
        if frame is not self._active_frame:
            frames = [node for node in (self._active_frame, frame) if node is not None]
            for node in frames:
                node.set_class(node is frame, "-active", update=False)
            self.app.stylesheet.update_nodes(frames)  # Restyles the frames, but not their contents.
            self._active_frame = frame
        self._show_footer()

    @on(Pane.ActionsChanged)
    def _show_footer(self) -> None:
        scopes = self.scopes()
        here = (action for action in ACTIONS if action.scope in scopes and action.footer)
        self._footer.show([one for one in here if self._is_for_footer(one)], self.pane.SCOPE)

    # The global actions

    async def action_edit(self) -> None:
        await self.show_pane("edit")

    async def action_timeline(self) -> None:
        await self.show_pane("timeline")

    async def action_preview(self) -> None:
        await self.show_pane("preview")

    async def action_playground(self) -> None:
        await self.show_pane("playground")

    async def action_scenarios(self) -> None:
        await self.show_pane("scenarios")

    async def action_library(self) -> None:
        await self.show_pane("library")

    async def action_next_screen(self) -> None:
        current = _TABS.index(self.pane.SCOPE) if self.pane.SCOPE in _TABS else -1
        await self.show_pane(_TABS[(current + 1) % len(_TABS)])

    def action_next_pane(self) -> None:
        self._move_focus_by(1)

    def action_previous_pane(self) -> None:
        self._move_focus_by(-1)

    def _move_focus_by(self, step: int) -> None:
        order = self.pane.tab_order(self.focus_chain)
        if self.focused in order:
            self.set_focus(order[(order.index(self.focused) + step) % len(order)])
        elif order:
            self.set_focus(order[0])

    def action_new(self) -> None:
        self.start_action("library.new")

    def action_open_folder(self) -> None:
        from persona_tui.library.discovery import require_folder

        async def open_folder() -> None:
            if folder := await self.app.ask_path("Open a folder", "Open", ".", require_folder):
                self.app.state.folder = folder
                await self.show_pane("library")

        self.app.start_flow(open_folder)

    def action_tour(self) -> None:
        import subprocess

        self.app.state.autosave_all()
        try:
            with self.app.suspend():  # The tour has a home folder of its own, and so needs its own process.
                subprocess.run([sys.executable, "-m", "persona_tui", "demo"], check=False)
        except SuspendNotSupported:
            self.app.notify("Run `persona-tui demo` for the tour.")

    def action_save(self) -> None:
        from persona_tui.ui.flows.saving import save

        self.app.start_flow(save, self.app)

    def action_save_with_note(self) -> None:
        from persona_tui.ui.flows.saving import save_with_note

        self.app.start_flow(save_with_note, self.app)

    def action_convert(self) -> None:
        from persona_tui.ui.flows.converting import export_or_import

        self.app.start_flow(export_or_import, self.app)

    def action_export(self) -> None:
        from persona_tui.ui.flows.converting import export

        self.app.start_flow(export, self.app)

    def action_import_file(self) -> None:
        from persona_tui.ui.flows.converting import import_file

        self.app.start_flow(import_file, self.app)

    def action_problems(self) -> None:
        self.app.start_flow(list_problems, self.app)

    def action_review(self) -> None:
        from persona_tui.ui.branch_review.flow import review_branch

        self.app.start_flow(review_branch, self.app)

    def action_shaping(self) -> None:
        session = self.app.session
        session.is_shaping = not session.is_shaping
        session.publish()
        sent = (
            "guidelines to suit each message are sent" if session.is_shaping else "only the persona is sent"
        )
        self.app.notify(f"Shaping is {'on' if session.is_shaping else 'off'}: {sent}.")

    def action_theme(self) -> None:
        from persona_tui.ui.help import theme_palette

        self.app.push_screen(theme_palette())

    def action_palette(self) -> None:
        from persona_tui.ui.help import action_palette

        def why_not(action: Action) -> str:
            if action.scope in _NEEDED_FIELD and action.scope not in self.scopes():
                return self.why_unavailable(action) or f"only {SCOPES[action.scope].partition(', ')[2]}"
            return self.why_unavailable(action)

        self.app.push_screen(action_palette(self.app.keymap, self.pane.SCOPE, why_not, self.start_action))

    def action_help(self) -> None:
        from persona_tui.ui.help import help_page

        async def show_help() -> None:
            if (
                await self.app.ask(help_page(self.app.keymap, self.pane.SCOPE, self.why_unavailable))
                is not None
            ):
                self.action_palette()

        self.app.start_flow(show_help)

    async def action_quit(self) -> None:
        await self.app.action_quit()


class Header(Widget):
    """The persona's name and status, then the tabs, then the file's name."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self._persona_name = self._path = self._current = ""
        self._status = Content()
        self._tabs: list[str] = []

    def show(self, state: AppState, screen: str) -> None:
        before = self._persona_name, self._status.plain, self._path, self._current
        self._current = screen
        if session := state.current:
            self._tabs = list(dict.fromkeys([*_TABS, screen]))
            self._persona_name, self._status = self._name_of(session), _status_of(session)
            path = session.file.own_path
            is_told_by_folder = path.name in session.file.format.folder_files() and path.parent.name
            self._path = f"{path.parent.name}/{path.name}" if is_told_by_folder else path.name
        else:
            self._tabs = [screen]
            self._persona_name = state.folder.name if state.folder else ""
        if before != (self._persona_name, self._status.plain, self._path, self._current):
            self.refresh()

    def _name_of(self, session: Session) -> str:
        """Keep the previous name while the draft is broken, or too long to parse at each key."""
        if session.draft.source.is_quick and (persona := session.persona):
            return display_name(persona) or session.name
        if session.draft.dirty and self._persona_name:
            return self._persona_name
        return session.name

    def render(self) -> Content:
        tabs = Content().join(map(self._tab, self._tabs))
        room = self.size.width - tabs.cell_length
        left_width = room if room < 56 else room // 2
        name = clipped(self._persona_name, max(4, left_width - self._status.cell_length - 2))
        left = clickable(plain(f" {name}", "bold"), action="app.library") + self._status
        line = left.truncate(max(left_width, 0), pad=True) + tabs
        if right_width := room - left_width:
            path = self._path if len(self._path) < right_width - 2 else self._path.rpartition("/")[2]
            right = plain(clipped(path, right_width - 2), _MUTED)
            line += right.pad_left(right_width - right.cell_length - 1)
        return line

    def _tab(self, screen: str) -> Content:
        has_room_for_keys = self.size.width >= (76 if screen in _TABS else 110)
        key = self.keymap.short_label(f"app.{screen}") + " " if has_room_for_keys else ""
        if screen == self._current:
            return plain(f" {key}{screen.title()} ", "bold reverse $text-primary")
        tab = plain(f" {key}", "$text-accent") + plain(f"{screen.title()} ")
        return clickable(tab, action=f"app.{screen}")


def _status_of(session: Session) -> Content:
    saved = session.draft.saved
    lead = plain(" · ", _MUTED)
    if session.draft.dirty or not session.exists:
        return lead + clickable(plain("● unsaved", "bold $text-warning"), action="app.save")
    if saved.error:
        return lead + plain("✗ broken", "bold $text-error")
    return lead + plain("saved", _MUTED)


class Banner(Static):
    """The newest notice, and a count of the others."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self.display = False
        self._notices: Sequence[Notice] = []

    def show(self, notices: Sequence[Notice]) -> None:
        if notices == self._notices:
            return
        self._notices, self.display = notices, bool(notices)
        if notices:
            label = notices[0].fix_label or "details"
            label = label[0].lower() + label[1:]
            if len(notices) > 1:
                label += f" (+{len(notices) - 1} more)"
            self.update(plain(f"⚠ {notices[0].text}  ") + self.keymap.hint("app.problems", label))


class Footer(Widget):
    """One line of the keys that work where the focus is. Help has those that do not fit."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self.keymap = keymap
        self._actions: list[Action] = []
        self._always: tuple[str, ...] = ()

    def show(self, actions: Sequence[Action], screen: str) -> None:
        before = self._actions, self._always
        self._actions = [action for action in actions if self.keymap.label(action.id)]
        self._always = (*_ALWAYS_IN_FOOTER, "app.save") if screen == "edit" else _ALWAYS_IN_FOOTER
        if before != (self._actions, self._always):
            self.refresh()

    def render(self) -> Content:
        hints = {action: self.keymap.hint(action.id, action.footer) for action in self._actions}
        room, shown = self.size.width, set()
        for action in sorted(hints, key=lambda one: (one.id not in self._always, one.optional)):
            if hints[action].cell_length + 1 <= room:
                room -= hints[action].cell_length + 2
                shown.add(action)
        return plain(" ") + Content("  ").join(hint for action, hint in hints.items() if action in shown)
