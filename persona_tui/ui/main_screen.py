"""The frame around the screens, and the actions that work on all of them."""

from importlib import import_module

from textual import events, getters
from textual.app import ComposeResult
from textual.containers import Container
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from persona_tui.formats.base import Ability
from persona_tui.ui.actions import ACTION_WITH_ID, ACTIONS, Action, bindings
from persona_tui.ui.bars import Banner, Footer, Header
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.session import Session

_PANES = {
    "edit": ("edit.pane", "EditPane"),
    "timeline": ("timeline.pane", "TimelinePane"),
    "preview": ("preview", "PreviewPane"),
    "playground": ("playground.pane", "PlaygroundPane"),
    "scenarios": ("scenarios.pane", "ScenariosPane"),
    "library": ("library.pane", "LibraryPane"),
}
_TABS = ("edit", "timeline", "preview", "playground")
_NATIVE_ONLY = {"timeline.rollback", "timeline.reset"}


def _new_pane(name: str) -> Pane:
    module, class_name = _PANES[name]
    pane: Pane = getattr(import_module(f"{__package__}.{module}"), class_name)()
    return pane


class MainScreen(Screen[None]):
    app = getters.app(BaseApp)
    AUTO_FOCUS = ""
    SCOPE = "app"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        self.pane = _new_pane("edit" if self.app.desk.current else "library")
        self._theme = self.app.theme
        self.before_library = "edit"
        self._frame: DOMNode | None = None
        self._panes = {self.pane.SCOPE: self.pane}
        self._header, self._banner, self._footer = Header(), Banner(), Footer()
        self._body = Container(self.pane, id="body")
        # Set only at the first resize, as Textual would, these would have everything styled twice.
        for length, points in zip(
            self.app.size, (self.app.HORIZONTAL_BREAKPOINTS, self.app.VERTICAL_BREAKPOINTS), strict=True
        ):
            self.add_class(*self._get_breakpoint_classes(length, points or []), update=False)

    def compose(self) -> ComposeResult:
        yield from (self._header, self._body, self._banner, self._footer)

    def on_mount(self) -> None:
        self.show()
        self.pane.enter()
        self.watch(self, "focused", self._follow_focus)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """Textual would style every widget again after each dialog. Only a new theme calls for that."""
        event.refresh_styles, self._theme = self._theme != self.app.theme, self.app.theme

    @property
    def in_library(self) -> bool:
        return self.pane.SCOPE == "library"

    def show(self) -> None:
        self._header.show(self.app.desk, _TABS, self.pane.SCOPE)
        self._banner.show([] if self.in_library else list(self.app.session.notices.values()))
        self.pane.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        known = ACTION_WITH_ID.get(f"app.{action}")
        return not (self.in_library and known and known.is_about_one)

    def scopes(self) -> dict[str, Widget]:
        """The widget behind each scope of actions that is live now."""
        around = self.focused.ancestors_with_self if self.focused else []
        owners = (node for node in [*around, self.pane, self] if isinstance(node, Widget))
        return {scope: owner for owner in owners if (scope := getattr(owner, "SCOPE", ""))}

    async def bring_forward(self, session: Session, screen: str) -> None:
        """Show another persona."""
        with self.app.batch_update():
            self.set_focus(None)
            personal = [self._panes.pop(name) for name, pane in list(self._panes.items()) if pane.IS_PERSONAL]
            await self._body.remove_children(personal)
            self.app.desk.current = session
            await self.go(screen)

    async def go(self, name: str) -> None:
        if self.app.desk.current is None and name != "library":
            await self.pane.run_action(f"open({name!r})")
            return
        if name == "library" and not self.in_library:
            self.before_library = self.pane.SCOPE
        if name not in self._panes:
            pane = _new_pane(name)
            pane.display = False
            await self._body.mount(pane)
            self._panes[name] = pane
        self.set_focus(None)
        self.app.clear_notifications()
        self.pane = self._panes[name]
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self.show()
        self.pane.enter()

    async def action_do(self, id: str) -> None:
        """Run an action of the table, for a click or the palette."""
        action = ACTION_WITH_ID[id]
        if action.scope == "app" and not self.check_action(action.name, ()):
            return self.app.say("That works on an open persona: press enter on one first.", "warning")
        if action.scope not in self.scopes() and action.home:
            await self.go(action.home)
        inside = (w for w in self.pane.walk_children(Widget) if getattr(w, "SCOPE", "") == action.scope)
        if action.scope not in self.scopes() and (owner := next((w for w in inside if w.focusable), None)):
            self.set_focus(owner)
        if owner := self.scopes().get(action.scope):
            await self.app.run_action(action.name, owner)
        return None

    async def action_reveal(self, place: str, line: int = 0) -> None:
        await self.go("edit")
        await self.pane.run_action(f"reveal({place!r}, {line})")

    def action_view(self, view: int) -> None:
        self.pane.set_view(view)

    async def action_edit(self) -> None:
        await self.go("edit")

    async def action_timeline(self) -> None:
        await self.go("timeline")

    async def action_preview(self) -> None:
        await self.go("preview")

    async def action_playground(self) -> None:
        await self.go("playground")

    async def action_next_screen(self) -> None:
        await self.go(
            _TABS[(_TABS.index(self.pane.SCOPE) + 1) % len(_TABS) if self.pane.SCOPE in _TABS else 0]
        )

    async def action_scenarios(self) -> None:
        await self.go("scenarios")

    async def action_library(self) -> None:
        await self.go("library")

    async def action_leave_library(self) -> None:
        await self.go(self.before_library)

    def action_convert(self) -> None:
        self._run("converting", "choose")

    def action_export(self) -> None:
        self._run("converting", "export")

    def action_import_file(self) -> None:
        self._run("converting", "import_file")

    def action_next_pane(self) -> None:
        self._step_focus(1)

    def action_previous_pane(self) -> None:
        self._step_focus(-1)

    def action_save(self) -> None:
        self._run("saving", "save")

    def action_save_with_note(self) -> None:
        self._run("saving", "save_with_note")

    def action_problems(self) -> None:
        self._run("problems", "review", self.action_reveal)

    async def action_quit(self) -> None:
        await self.app.action_quit()

    def action_theme(self) -> None:
        from persona_tui.ui.guide import theme_palette

        self.app.push_screen(theme_palette())

    def action_palette(self) -> None:
        from persona_tui.ui.guide import palette

        self.app.push_screen(palette(list(self.scopes()), self.action_do))

    def action_help(self) -> None:
        from persona_tui.ui.guide import help_page

        async def read() -> None:
            if await self.app.ask(help_page(self.pane.SCOPE)) is not None:
                self.action_palette()

        self.app.flow(read)

    def _run(self, module: str, flow: str, *arguments: object) -> None:
        """Flows are imported on first use, so that none delays the first paint."""
        steps = getattr(import_module(f"{__package__}.flows.{module}"), flow)
        self.app.flow(lambda: steps(self.app, *arguments))

    def _step_focus(self, step: int) -> None:
        if order := self.pane.tab_order(self.focus_chain):
            self.set_focus(
                order[(order.index(self.focused) + step) % len(order) if self.focused in order else 0]
            )

    def _follow_focus(self) -> None:
        around = self.focused.ancestors_with_self if self.focused else []
        frame = next((node for node in around if node.has_class("frame")), None)
        if frame is not self._frame:
            nodes = [node for node in (self._frame, frame) if node is not None]
            for node in nodes:
                node.set_class(node is frame, "-active", update=False)
            self.app.stylesheet.update_nodes(nodes)  # Just the frames, not all that is in them.
            self._frame = frame
        live = self.scopes()
        self._footer.show([action for action in ACTIONS if action.scope in live and self.applies(action)])

    def applies(self, action: Action) -> bool:
        if self.in_library:
            return not action.is_about_one and action.id not in ("app.library", "app.scenarios")
        format = self.app.session.file.format
        if action.id == "edit.next_section":
            return len({field.section for field in format.fields if field.editable}) > 1
        return action.id not in _NATIVE_ONLY or format.has(Ability.DEFAULTS)
