"""The main screen: it shows one pane between the bars, and is the widget of the app-wide actions.

Flows are imported on first use, so that they do not delay the first paint.
"""

import sys

from textual import events, getters, on
from textual.app import ComposeResult, SuspendNotSupported
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, Action, bindings
from persona_tui.ui.availability import applicable_actions, why_unavailable
from persona_tui.ui.bars.banner import Banner
from persona_tui.ui.bars.footer import Footer
from persona_tui.ui.bars.header import Header
from persona_tui.ui.bars.welcome import Welcome
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.pane_factory import new_pane
from persona_tui.ui.scopes import APP_SCOPE, FOLDER_SCREENS, PERSONA_SCREENS, SCOPES, ScreenId, tabs_for
from persona_tui.ui.state import Session
from persona_tui.ui.widgets.layout_box import LayoutBox
from persona_tui.ui.widgets.workers import cancel_workers


def scope_of(node: DOMNode | None) -> str:
    """Return the name of the scope that a widget owns, or "" if it owns none."""
    return getattr(node, "SCOPE", "")


class MainScreen(Screen[None]):
    app = getters.app(BaseApp)
    AUTO_FOCUS = ""
    SCOPE = APP_SCOPE
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        first_screen = self.app.state.first_screen
        self.pane = new_pane(first_screen)
        self._first_pane = self.pane
        self._panes = {first_screen: self.pane}
        keymap = self.app.keymap
        self._header = Header(keymap)
        self._body = LayoutBox(self.pane, id="body")
        self._welcome = Welcome(keymap)
        self._banner = Banner(keymap)
        self._footer = Footer(keymap)
        self._active_frame: DOMNode | None = None
        self._styled_theme = self.app.theme
        # Textual sets these classes only at the first resize, which would style everything twice.
        self._add_size_class(self.app.size.width, self.app.HORIZONTAL_BREAKPOINTS)
        self._add_size_class(self.app.size.height, self.app.VERTICAL_BREAKPOINTS)

    def _add_size_class(self, length: int, breakpoints: list[tuple[int, str]] | None) -> None:
        for minimum, class_name in reversed(breakpoints or []):
            if length >= minimum:
                self.add_class(class_name, update=False)
                return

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

    @property
    def in_library(self) -> bool:
        return self.pane.screen_id is ScreenId.LIBRARY

    def show(self) -> None:
        """Update the bars and the current pane from the state."""
        if self.pane not in self._panes.values():
            return  # Another persona is being opened.
        state = self.app.state
        self._header.show(state, self.pane.screen_id)
        self._welcome.show(state.is_new_user and self.pane is self._first_pane)
        notices = []
        if state.current and not self.in_library:
            notices = list(state.current.notices.values())
        self._banner.show(notices)
        self.pane.show()

    async def show_pane(self, screen: ScreenId) -> None:
        if self.app.state.current is None and screen not in FOLDER_SCREENS:
            self.pane.open_selected(screen)  # With no persona open, the pane lists files.
            return
        if screen in PERSONA_SCREENS and self.refuse(ACTIONS_BY_ID[f"{APP_SCOPE}.{screen}"]):
            return
        if screen not in self._panes:
            pane = new_pane(screen)
            pane.display = False
            await self._body.mount(pane)
            self._panes[screen] = pane
        self.pane.leave()
        self.set_focus(None)
        self.app.clear_notifications()
        if self.pane.screen_id is not ScreenId.COMPARE:
            self.app.state.screen_before_compare = self.pane.screen_id
        if self.pane.screen_id not in (ScreenId.REVIEW, ScreenId.COMPARE):
            self.app.state.screen_before_review = self.pane.screen_id
        self.pane = self._panes[screen]
        if screen not in (*FOLDER_SCREENS, ScreenId.COMPARE):  # Escape leaves these, and must not loop.
            self.app.state.last_screen = screen
        for pane in self._panes.values():
            pane.display = pane is self.pane
        self.show()
        self.pane.enter()

    async def switch_persona(self, session: Session, screen: ScreenId) -> None:
        if screen in PERSONA_SCREENS and not session.file.format.is_persona:
            screen = ScreenId.EDIT
        with self.app.batch_update():
            self.set_focus(None)
            stale_panes = [pane for pane in self._panes.values() if pane.PER_PERSONA]
            for pane in stale_panes:
                del self._panes[pane.screen_id]
                cancel_workers(pane)
            await self._body.remove_children(stale_panes)
            self.app.state.current = session
            await self.show_pane(screen)

    def _focus_path(self) -> list[DOMNode]:
        """Return the focused widget, followed by its ancestors."""
        return self.focused.ancestors_with_self if self.focused else []

    def _focus_changed(self) -> None:
        self._highlight_focused_frame()
        self._show_footer()

    def _highlight_focused_frame(self) -> None:
        frames = [node for node in self._focus_path() if node.has_class("frame")]
        focused_frame = frames[0] if frames else None
        if focused_frame is self._active_frame:
            return
        changed = [frame for frame in (self._active_frame, focused_frame) if frame is not None]
        for frame in changed:
            frame.set_class(frame is focused_frame, "-active", update=False)
        self.app.stylesheet.update_nodes(changed)  # Restyles the frames, but not their contents.
        self._active_frame = focused_frame

    @on(Pane.ActionsChanged)
    def _show_footer(self) -> None:
        scopes = self.scopes()
        actions = []
        for action in ACTIONS:
            if action.scope in scopes and self._belongs_in_footer(action):
                actions.append(action)
        self._footer.show(actions, self.pane.screen_id)

    def _belongs_in_footer(self, action: Action) -> bool:
        if not action.footer or action.opens is self.pane.screen_id:
            return False
        is_for_elsewhere = action.is_off_in_library or action.opens not in (None, ScreenId.REVIEW)
        if self.pane.screen_id in FOLDER_SCREENS and is_for_elsewhere:
            return False
        return not self.why_unavailable(action)

    def scopes(self) -> dict[str, Widget]:
        """Return the widget of each scope that is active now."""
        owners = {}
        for node in [*self._focus_path(), self.pane, self]:
            if isinstance(node, Widget) and scope_of(node):
                owners[scope_of(node)] = node
        return owners

    def why_unavailable(self, action: Action) -> str:
        """Return why an action cannot run for this screen and persona, or "" if it can."""
        return why_unavailable(action, self.app, self.pane)

    def refuse(self, action: Action) -> bool:
        """If an action is unavailable, say why and return True."""
        reason = self.why_unavailable(action)
        if reason:
            self.app.notify(f"That is unavailable: {reason}.", severity="warning")
        return bool(reason)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Unbind the keys that are off in the library, so that the library's own actions can have them."""
        row = ACTIONS_BY_ID.get(f"{APP_SCOPE}.{action}")
        if row and self._gives_way(row):
            return False
        return not (row and row.is_off_in_library and self.in_library)

    def _gives_way(self, row: Action) -> bool:
        """Whether the key just pressed means more to the focused widget, as tab does on a list item."""
        key = self.app.last_key
        if not row.off_in or key not in self.app.keymap.keys(row.id):
            return False
        owner = self.scopes().get(row.off_in)
        for action in ACTIONS:
            if owner and action.scope == row.off_in and key in self.app.keymap.keys(action.id):
                return bool(owner.check_action(action.name, ()))
        return False

    def on_click(self, event: events.Click) -> None:
        if "action" in event.style.meta:
            self.start_action(event.style.meta["action"])

    def start_action(self, action_id: str) -> None:
        """Run an action from a click, the menu or the palette, first going to its widget."""
        action = ACTIONS_BY_ID[action_id]
        if action.alias_of:
            action = ACTIONS_BY_ID[action.alias_of]
        self.app.start_flow(self._go_and_run, action)

    async def _go_and_run(self, action: Action) -> None:
        # Whether there is anything to route by is known only once the playground has been shown.
        if action.requirement is not Need.ROUTING_CHOICE and self.refuse(action):
            return
        if action.screen and action.scope not in self.scopes():
            await self.show_pane(action.screen)
        self.pane.show_scope(action.scope)
        if action.scope not in self.scopes():
            self._focus_scope(action.scope)
        if owner := self.scopes().get(action.scope):
            await self.app.run_action(action.name, owner)
        else:
            self.app.notify(f"That is unavailable: it works only in {SCOPES[action.scope].label}.")

    def _focus_scope(self, scope: str) -> None:
        for widget in self.pane.walk_children(Widget):
            if scope_of(widget) == scope and widget in self.focus_chain:
                self.set_focus(widget)
                return

    async def action_edit(self) -> None:
        await self.show_pane(ScreenId.EDIT)

    async def action_timeline(self) -> None:
        await self.show_pane(ScreenId.TIMELINE)

    async def action_preview(self) -> None:
        await self.show_pane(ScreenId.PREVIEW)

    async def action_playground(self) -> None:
        await self.show_pane(ScreenId.PLAYGROUND)

    async def action_scenarios(self) -> None:
        await self.show_pane(ScreenId.SCENARIOS)

    async def action_compare(self) -> None:
        await self.show_pane(ScreenId.COMPARE)

    async def action_library(self) -> None:
        await self.show_pane(ScreenId.LIBRARY)

    async def action_review(self) -> None:
        await self.show_pane(ScreenId.REVIEW)

    async def action_next_screen(self) -> None:
        next_tab = 0
        session = self.app.state.current
        tabs = tabs_for(session is None or session.file.format.is_persona)
        if self.pane.screen_id in tabs:
            next_tab = (tabs.index(self.pane.screen_id) + 1) % len(tabs)
        await self.show_pane(tabs[next_tab])

    def action_next_pane(self) -> None:
        self._move_focus_by(1)

    def action_previous_pane(self) -> None:
        self._move_focus_by(-1)

    def _move_focus_by(self, step: int) -> None:
        order = self.pane.tab_order(self.focus_chain)
        if self.focused in order:
            position = order.index(self.focused) + step
            self.set_focus(order[position % len(order)])
        elif order:
            self.set_focus(order[0])

    def action_new(self) -> None:
        self.start_action("library.new")

    def action_open_folder(self) -> None:
        self.app.start_flow(self._open_folder)

    async def _open_folder(self) -> None:
        from persona_tui.library.discovery import require_folder

        if folder := await self.app.ask_path("Open a folder", "Open", ".", require_folder):
            self.app.state.folder = folder
            self.app.state.review_target = None
            await self.show_pane(ScreenId.LIBRARY)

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

    def action_export(self) -> None:
        from persona_tui.ui.flows.converting import export

        self.app.start_flow(export, self.app)

    def action_import_file(self) -> None:
        from persona_tui.ui.flows.converting import import_file

        self.app.start_flow(import_file, self.app)

    def action_problems(self) -> None:
        from persona_tui.ui.problems_menu import list_problems

        self.app.start_flow(list_problems, self.app)

    def action_shaping(self) -> None:
        session = self.app.session
        session.is_shaping = not session.is_shaping
        session.publish()
        if session.is_shaping:
            self.app.notify("Shaping is on: guidelines to suit each message are sent.")
        else:
            self.app.notify("Shaping is off: only the persona is sent.")

    def action_set_up_server(self) -> None:
        from persona_tui.ui.server_setup import set_up_server

        self.app.start_flow(set_up_server, self.app)

    def action_clear_replies(self) -> None:
        from persona_tui.ui.flows.reply_cache import clear_reply_cache

        self.app.start_flow(clear_reply_cache, self.app)

    def action_theme(self) -> None:
        from persona_tui.ui.palette import theme_palette

        self.app.push_screen(theme_palette())

    async def action_menu(self) -> None:
        from persona_tui.ui.letter_menu import LetterMenu

        # It is not a flow, which could wait behind another while its letter is typed into the persona.
        menu = LetterMenu(
            self.app.keymap, self.pane.screen_id, self.scopes(), self.why_unavailable, self.start_action
        )
        await self.app.push_screen(menu)

    def action_palette(self) -> None:
        from persona_tui.ui.palette import action_palette

        palette = action_palette(
            self.app.keymap,
            self.pane.screen_id,
            applicable_actions(self.app),
            self._palette_reason,
            self.start_action,
        )
        self.app.push_screen(palette)

    def _palette_reason(self, action: Action) -> str:
        """Like `why_unavailable`, but an action that edits at the cursor also needs the cursor there."""
        if reason := self.why_unavailable(action):
            return reason
        scope = SCOPES[action.scope]
        if scope.is_at_cursor and action.scope not in self.scopes():
            return f"only {scope.place}"
        return ""

    def action_help(self) -> None:
        self.app.start_flow(self._show_help)

    async def _show_help(self) -> None:
        from persona_tui.ui.help import help_page

        page = help_page(
            self.app.keymap, self.pane.screen_id, applicable_actions(self.app), self.why_unavailable
        )
        wants_palette = await self.app.ask(page)
        if wants_palette:
            self.action_palette()

    async def action_quit(self) -> None:
        await self.app.action_quit()
