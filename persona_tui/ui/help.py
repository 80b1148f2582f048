"""The help page and the command palette, both made from the table of actions."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual.binding import Binding
from textual.command import Command, CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.theme import ThemeProvider
from textual.widgets import Input

from persona_tui.ui.actions import ACTIONS, SCOPES, Action
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.dialogs import Modal, Option, Page
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.rows import Row, text_row

_KEY_COLUMN_WIDTH = 22
Reason = Callable[[Action], str]


def help_page(keymap: Keymap, current_screen: str, why_unavailable: Reason) -> Page:
    """List the current screen's keys, then the global ones, then the rest. Its button opens the palette."""
    screens = {action.scope: action.screen for action in ACTIONS}

    def order(scope: str) -> tuple[bool, str, bool]:
        return screens[scope] != current_screen, screens[scope], scope != screens[scope]

    rows: list[Row] = []
    for scope in sorted(SCOPES, key=order):
        reasons = {action: why_unavailable(action) for action in ACTIONS if action.scope == scope}
        if len(set(reasons.values())) == 1 and (reason := next(iter(reasons.values()))):
            rows += [text_row(f"{SCOPES[scope]}: {reason}", "faint"), text_row("")]
            continue
        rows.append(text_row(SCOPES[scope], "heading"))
        for action, reason in sorted(reasons.items(), key=lambda pair: bool(pair[1])):
            keys = Cell(keymap.all_labels(action.id), (), "accent", MARGIN, width=_KEY_COLUMN_WIDTH)
            help = Cell(f"{action.help} ({reason})", role="faint") if reason else Cell(action.help)
            rows.append(Row([keys, help]))
        rows.append(text_row(""))
    return Page("Keys · ↑ ↓ to scroll", rows[:-1], [Option("Search and run", keymap.keys("app.palette")[0])])


class Palette(CommandPalette, Modal):
    """Textual's palette, made to handle a burst of input in order and to run at most one command."""

    BINDINGS = [
        *(replace(binding, priority=True) for binding in Binding.make_bindings(CommandPalette.BINDINGS)),
        *priority_bindings({"enter": "run_highlighted"}),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual's list crashes if it is paged while it has no room, as in a very small window.
        is_paging = parameters in (("page_up",), ("page_down",))
        return not is_paging or bool(self.query_one(CommandList).scrollable_content_region)

    async def action_run_highlighted(self) -> None:
        while any(worker.node is self and not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.005)  # The list does not yet match what was typed.
        self.query_one(CommandList).action_select()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self not in self.app.screen_stack:  # It is closing, so a search would outlive the list.
            event.prevent_default().stop()

    def on_option_list_option_selected(self, event: CommandList.OptionSelected) -> None:
        event.prevent_default().stop()
        if self.app.screen is self and isinstance(event.option, Command):
            self.dismiss()
            event.option.hit.command()


def theme_palette() -> Palette:
    return Palette([ThemeProvider], placeholder="Search the themes…")


def action_palette(
    keymap: Keymap, screen: str, why_unavailable: Reason, run: Callable[[str], None]
) -> Palette:
    """Offer this screen's actions, then the global ones, then the rest. `run` is given the chosen id."""
    reasons = {action: why_unavailable(action) for action in ACTIONS if action.id != "library.new"}

    def order(action: Action) -> tuple[bool, ...]:
        is_here = action.screen == screen
        return bool(reasons[action]), action.scope != screen, action.screen != "", not is_here

    actions = sorted(reasons, key=order)

    def entry(title: Content, action: Action) -> Content:
        if reason := reasons[action]:
            return title + plain(f"  {reason}", "not bold italic $foreground 60%")
        return title + plain(f"  {keymap.label(action.id)}", "not bold $text-accent")

    class ActionProvider(Provider):
        async def discover(self) -> Hits:
            for action in actions:
                title = _title(action)
                yield DiscoveryHit(entry(plain(title), action), partial(run, action.id), title)

        async def search(self, query: str) -> Hits:
            matcher = self.matcher(query)
            for action in actions:
                title = _title(action)
                if score := matcher.match(title):
                    if action.screen in (screen, "") and not reasons[action]:
                        score *= 1.1
                    yield Hit(score, entry(matcher.highlight(title), action), partial(run, action.id), title)

    return Palette([ActionProvider], placeholder="Search the actions…")


def _title(action: Action) -> str:
    return f"{action.screen.title()}: {action.help}" if action.screen else action.help
