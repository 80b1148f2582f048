"""The frame around the four screens, and the actions that work on all of them."""

from importlib import import_module

from textual import getters
from textual.app import ComposeResult
from textual.containers import Container
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.bars import Banner, Footer, Header
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.edit.pane import EditPane
from persona_tui.ui.flows import problems, saving

_LATER_PANES = {
    "timeline": ("timeline.pane", "TimelinePane"),
    "preview": ("preview", "PreviewPane"),
    "playground": ("playground.pane", "PlaygroundPane"),
}
_ORDER = ("edit", *_LATER_PANES)


class MainScreen(Screen[None]):
    app = getters.app(BaseApp)
    AUTO_FOCUS = ""
    SCOPE = "app"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        self.editor = EditPane()
        self.pane: Pane = self.editor
        self._frame: DOMNode | None = None
        self._panes = {"edit": self.pane}
        self._header, self._banner, self._footer = Header(), Banner(), Footer()
        self._body = Container(self.pane, id="body")

    def compose(self) -> ComposeResult:
        yield from (self._header, self._body, self._banner, self._footer)

    def on_mount(self) -> None:
        self.show()
        self.pane.enter()
        self.watch(self, "focused", self._follow_focus)

    def show(self) -> None:
        self._header.show(self.app.session, _ORDER, self.pane.SCOPE)
        self._banner.show(self.app.session)
        self.pane.show()

    def scopes(self) -> dict[str, Widget]:
        """The widget behind each scope of actions that is live now."""
        around = self.focused.ancestors_with_self if self.focused else []
        owners = (node for node in [*around, self.pane, self] if isinstance(node, Widget))
        return {scope: owner for owner in owners if (scope := getattr(owner, "SCOPE", ""))}

    async def go(self, name: str) -> None:
        if name not in self._panes:
            module, class_name = _LATER_PANES[name]
            self._panes[name] = getattr(import_module(f"{__package__}.{module}"), class_name)()
            self._panes[name].display = False
            await self._body.mount(self._panes[name])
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
        if action.scope not in self.scopes() and action.home:
            await self.go(action.home)
        inside = (w for w in self.pane.walk_children(Widget) if getattr(w, "SCOPE", "") == action.scope)
        if action.scope not in self.scopes() and (owner := next((w for w in inside if w.focusable), None)):
            self.set_focus(owner)
        if owner := self.scopes().get(action.scope):
            await self.app.run_action(action.name, owner)

    async def action_reveal(self, place: str, line: int = 0) -> None:
        await self.go("edit")
        self.editor.reveal(place, line)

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
        await self.go(_ORDER[(_ORDER.index(self.pane.SCOPE) + 1) % len(_ORDER)])

    def action_next_pane(self) -> None:
        self._step_focus(1)

    def action_previous_pane(self) -> None:
        self._step_focus(-1)

    def action_save(self) -> None:
        self.app.flow(lambda: saving.save(self.app))

    def action_save_with_note(self) -> None:
        self.app.flow(lambda: saving.save_with_note(self.app))

    def action_problems(self) -> None:
        self.app.flow(lambda: problems.review(self.app, self.action_reveal))

    def action_quit(self) -> None:
        self.app.flow(lambda: saving.quit(self.app))

    def action_theme(self) -> None:
        self.app.search_themes()

    def action_palette(self) -> None:
        from persona_tui.ui.guide import palette

        self.app.push_screen(palette(list(self.scopes()), self.action_do))

    def action_help(self) -> None:
        from persona_tui.ui.guide import help_page

        self.app.flow(lambda: self.app.ask(help_page(self.pane.SCOPE)))

    def _step_focus(self, step: int) -> None:
        if order := self.pane.tab_order(self.focus_chain):
            self.set_focus(
                order[(order.index(self.focused) + step) % len(order) if self.focused in order else 0]
            )

    def _follow_focus(self) -> None:
        around = self.focused.ancestors_with_self if self.focused else []
        frame = next((node for node in around if node.has_class("frame")), None)
        if frame is not self._frame:
            for node in {self._frame, frame}:
                if node is not None:
                    node.set_class(node is frame, "-active")
            self._frame = frame
        self._footer.show(list(self.scopes()))
