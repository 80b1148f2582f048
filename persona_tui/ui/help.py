"""The help page, which lists the actions with their keys."""

from collections.abc import Callable, Sequence

from persona_tui.ui.actions import ACTIONS_BY_ID, Action
from persona_tui.ui.keymap import MENU_ID, Keymap, with_carets
from persona_tui.ui.scopes import SCOPES, ScreenId
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.dialogs import Option, Page
from persona_tui.ui.widgets.rows import Row, text_row

_KEY_COLUMN_WIDTH = 21
_LETTER_WIDTH = 4  # With the spaces around it.


def help_page(
    keymap: Keymap, screen: ScreenId, actions: Sequence[Action], why_unavailable: Callable[[Action], str]
) -> Page[bool]:
    """List this screen's keys, then the app-wide ones, then the rest. True asks for the palette."""

    def order(scope_name: str) -> tuple[bool, str, bool]:
        scope = SCOPES[scope_name]
        is_elsewhere = scope.screen is not screen
        return is_elsewhere, scope.screen or "", bool(scope.place)

    rows: list[Row] = []
    for scope_name in sorted(SCOPES, key=order):
        reasons = {action: why_unavailable(action) for action in actions if action.scope == scope_name}
        if not reasons:
            continue
        if rows:
            rows.append(text_row(""))
        rows += _scope_rows(SCOPES[scope_name].label, reasons, keymap)
    palette_key = keymap.dependable_key("app.palette") or ACTIONS_BY_ID["app.palette"].letter
    open_palette = Option("Search and run", True, key=palette_key)
    return Page("Keys · ↑ ↓ to scroll", rows, [open_palette])


def _scope_rows(heading: str, reasons: dict[Action, str], keymap: Keymap) -> list[Row]:
    """List the available actions first. If all are unavailable for the same reason, give only that."""
    distinct_reasons = set(reasons.values())
    if len(distinct_reasons) == 1 and "" not in distinct_reasons:
        return [text_row(f"{heading}: {distinct_reasons.pop()}", "faint")]
    available = []
    unavailable = []
    menu_width = len(keymap.short_label(MENU_ID)) + _LETTER_WIDTH
    for action, reason in reasons.items():
        in_menu = Cell(with_carets(keymap.menu_label(action.id)), (), "accent", width=menu_width)
        keys = Cell(keymap.all_labels(action.id), (), "accent", MARGIN, width=_KEY_COLUMN_WIDTH)
        if reason:
            unavailable.append(Row([keys, in_menu, Cell(f"{action.help} ({reason})", role="faint")]))
        else:
            available.append(Row([keys, in_menu, Cell(action.help)]))
    return [text_row(heading, "heading"), *available, *unavailable]
