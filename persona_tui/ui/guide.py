"""The help page and the command palette, both made from the table of actions."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual.command import CommandList, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.theme import ThemeProvider

from persona_tui.ui.actions import ACTION_WITH_ID, ACTIONS, SCOPES, Action
from persona_tui.ui.widgets.cells import Cell, plain
from persona_tui.ui.widgets.dialogs import Option, Page
from persona_tui.ui.widgets.text_view import Row, note

_KEY_COLUMN = 22


def help_page(screen: str) -> Page:
    """This screen's keys come first, then those that work everywhere. Its button leads to the palette."""
    rows: list[Row] = []
    homes = {action.scope: action.home for action in ACTIONS}
    for scope in sorted(SCOPES, key=lambda s: (homes[s] != screen, bool(homes[s]), homes[s], s != homes[s])):
        rows.append(note(SCOPES[scope], "heading"))
        rows += [
            Row([Cell(action.all_keys, (), "accent", [(" ", "")], width=_KEY_COLUMN), Cell(action.help)])
            for action in ACTIONS
            if action.scope == scope
        ]
        rows.append(note(""))
    search = Option("Search and run", ACTION_WITH_ID["app.palette"].keys.partition(",")[0])
    return Page("Keys · ↑ ↓ to scroll", rows[:-1], [search])


class _Palette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        """Textual's list crashes if it is paged before it is laid out, as in a very small window."""
        if not action.startswith("page") or self.query_one(CommandList).scrollable_content_region:
            super()._action_command_list(action)


def theme_palette() -> CommandPalette:
    return _Palette([ThemeProvider], placeholder="Search the themes…")


def palette(live_scopes: Sequence[str], run: Callable[[str], Awaitable[None]]) -> CommandPalette:
    """Every action, those of the focused widget first. One from another screen goes there to run."""
    actions = sorted(ACTIONS, key=lambda action: action.scope not in live_scopes)

    class Actions(Provider):
        async def discover(self) -> Hits:
            for action in actions:
                yield DiscoveryHit(
                    _entry(plain(_title(action)), action), partial(run, action.id), _title(action)
                )

        async def search(self, query: str) -> Hits:
            matcher = self.matcher(query)
            for action in actions:
                if score := matcher.match(_title(action)):
                    score *= 1.1 if action.scope in live_scopes else 1
                    entry = _entry(matcher.highlight(_title(action)), action)
                    yield Hit(score, entry, partial(run, action.id), _title(action))

    return _Palette([Actions], placeholder="Search the actions…")


def _title(action: Action) -> str:
    return f"{action.home.title()}: {action.help}" if action.home else action.help


def _entry(title: Content, action: Action) -> Content:
    return title + plain(f"  {action.key}", "not bold $text-accent")
