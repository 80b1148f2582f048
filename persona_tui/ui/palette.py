"""The palettes in which the user searches for an action or a theme."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from textual.binding import Binding
from textual.command import Command, CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.theme import ThemeProvider
from textual.widgets import Input
from textual.widgets.input import Selection

from persona_tui.ui.actions import Action
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.dialogs import Modal
from persona_tui.ui.widgets.graphemes import grapheme_end, grapheme_start
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.workers import wait_for_workers

_AVAILABLE_HERE_BOOST = 1.1  # Of two equal matches, the one that can run on this screen comes first.
_TEXTUAL_BINDINGS = [
    replace(binding, priority=True) for binding in Binding.make_bindings(CommandPalette.BINDINGS)
]


class Palette(CommandPalette, Modal):
    """Textual's palette, made to handle a burst of input in order and to run at most one command."""

    BINDINGS = [
        *_TEXTUAL_BINDINGS,
        *priority_bindings({"enter": "run_highlighted", "backspace": "erase(-1)", "delete": "erase(1)"}),
        *priority_bindings({"left": "move(-1)", "right": "move(1)"}),
        *priority_bindings({"shift+left": "select(-1)", "shift+right": "select(1)"}),
    ]

    def action_select(self, step: int) -> None:
        """Extend the selection by a whole character. Textual's input would stop inside a flag."""
        box = self.query_one(Input)
        find_edge = grapheme_end if step > 0 else grapheme_start
        box.selection = Selection(box.selection.start, find_edge(box.value, box.cursor_position + step))

    def action_move(self, step: int) -> None:
        box = self.query_one(Input)
        if box.selection.is_empty:
            self.action_select(step)
        box.cursor_position = max(box.selection) if step > 0 else min(box.selection)

    def action_erase(self, step: int) -> None:
        box = self.query_one(Input)
        if box.selection.is_empty:
            self.action_select(step)
        box.delete_selection()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual's list crashes if it is paged while it has no room, as in a very small window.
        is_paging = parameters in (("page_up",), ("page_down",))
        return not is_paging or any(options.scrollable_content_region for options in self.query(CommandList))

    async def action_run_highlighted(self) -> None:
        # Until the search ends, the list does not match what was typed.
        await wait_for_workers(self, lambda worker: worker.node is self)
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
    keymap: Keymap,
    screen: ScreenId,
    actions: Sequence[Action],
    why_unavailable: Callable[[Action], str],
    run: Callable[[str], None],
) -> Palette:
    """Offer this screen's actions, then the app-wide ones, then the rest. `run` is given the chosen id."""
    listed_under_an_alias = {action.alias_of for action in actions}
    actions = [action for action in actions if action.id not in listed_under_an_alias]
    reasons = {action: why_unavailable(action) for action in actions}

    def order(action: Action) -> tuple[bool, ...]:
        is_unavailable = bool(reasons[action])
        is_in_screens_scope = action.scope == screen
        is_app_wide = action.screen is None
        is_on_this_screen = action.screen is screen
        return is_unavailable, not is_in_screens_scope, not is_app_wide, not is_on_this_screen

    actions = sorted(actions, key=order)

    def with_key_or_reason(title: Content, action: Action) -> Content:
        if reason := reasons[action]:
            return title + plain(f"  {reason}", "not bold italic $foreground 60%")
        return title + plain(f"  {keymap.label(action.id)}", "not bold $text-accent")

    class ActionProvider(Provider):
        async def discover(self) -> Hits:
            for action in actions:
                title = _title(action)
                yield DiscoveryHit(with_key_or_reason(plain(title), action), partial(run, action.id), title)

        async def search(self, query: str) -> Hits:
            matcher = self.matcher(query)
            for action in actions:
                title = _title(action)
                score = matcher.match(title) if _has_words(title, query) else 0
                if not score:
                    continue
                if action.screen in (screen, None) and not reasons[action]:
                    score *= _AVAILABLE_HERE_BOOST
                line = with_key_or_reason(matcher.highlight(title), action)
                yield Hit(score, line, partial(run, action.id), title)

    return Palette([ActionProvider], placeholder="Search the actions…")


def _has_words(title: str, query: str) -> bool:
    """Whether each word of the query is in one word of the title, perhaps with letters left out.

    Textual's matcher alone finds almost any short word in the letters of a long title.
    """
    for word in query.split():
        within_one_word = r"\S*?".join(re.escape(letter) for letter in word)
        if not re.search(within_one_word, title, re.IGNORECASE):
            return False
    return True


def _title(action: Action) -> str:
    if action.screen is None:
        return action.help
    return f"{action.screen.label}: {action.help}"
