"""TODO."""

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color, ColorParseError
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.wrapping import _printable

if TYPE_CHECKING:
    pass

# Each role lists text styles and theme variables. `:0.5` is an opacity, and `on:` tints the background.
_ROLES = {
    "muted": "foreground:0.72",
    "faint": "foreground:0.6",
    "placeholder": "foreground:0.6 italic",
    "strong": "bold",
    "heading": "text-primary bold",
    "key": "text-primary",
    "string": "text-success",
    "number": "text-accent",
    "comment": "foreground:0.72 italic",
    "code": "text-secondary on:foreground:0.1",
    "accent": "text-accent bold",
    "warning": "text-warning",
    "error": "text-error",
    "plus": "text-success bold",
    "minus": "text-error bold",
    "added": "on:success:0.13",
    "removed": "on:error:0.13",
    "added-word": "foreground bold underline on:success:0.36",
    "removed-word": "foreground bold underline on:error:0.36",
    "moved": "on:primary:0.1",
    "absent": "on:foreground:0.03",
    "cursor": "on:primary:0.22",
    "unfocused-cursor": "on:foreground:0.08",
    "match": "reverse",
    "caret": "foreground reverse",
    "selection": "text-primary reverse",
    "found": "bold underline on:warning:0.3",
    "code-block": "text-secondary",
    "struck": "text-error strike",
    "cut": "foreground:0.6 strike",
    "tone": "text-primary bold underline",
    "intent": "text-success bold underline",
    "urgency": "text-warning bold underline",
    "keyword": "text-accent bold reverse",
    "outranked": "underline",
}
_TEXT_STYLES = {"bold", "italic", "underline", "strike", "reverse"}


def paint(app: App[Any], cell: Cell, span: tuple[int, int] | None, width: int, row_role: str = "") -> Strip:
    """Draw one line of a cell, exactly `width` columns wide. `span` is None below the cell's last line."""
    start, end = span or (0, 0)
    gutter = cell.gutter
    if span is None or start > 0:
        gutter = cell.wrap_gutter or [(" " * cell.gutter_width, "")]
    all_marks = cell.marks() if callable(cell.marks) else cell.marks
    marks = [mark for mark in all_marks if mark[0] < end and mark[1] > start]
    edges = {edge for mark in marks for edge in mark[:2] if start < edge < end}
    pieces = [(text, [role]) for text, role in gutter]
    for left, right in pairwise(sorted({start, end, *edges})):
        pieces.append((cell.text[left:right], [role for first, last, role in marks if first <= left < last]))
    segments = [
        Segment(_printable(text).replace("\n", " "), style_of(app, row_role, cell.role, *roles))
        for text, roles in pieces
    ]
    return Strip(segments).adjust_cell_length(width, style_of(app, row_role, cell.role).background_style)


def style_of(app: App[Any], *roles: str) -> Style:
    """Return the style of these roles combined, in the current theme."""
    return _cached_style(app, app.theme, roles)


@lru_cache(maxsize=512)
def _cached_style(app: App[Any], theme: str, roles: tuple[str, ...]) -> Style:
    variables = _theme_variables(app, theme)
    background = _colour(variables, "background")
    style = Style()
    for word in " ".join(_ROLES[role] for role in roles if role).split():
        if word in _TEXT_STYLES:
            style += Style.parse(word)
        elif not word.startswith("on:"):
            variable, _, opacity = word.partition(":")
            colour = _colour(variables, variable)
            if colour.ansi is None:
                style += Style(color=(background + colour.multiply_alpha(float(opacity or 1))).rich_color)
            else:
                style += Style(color=colour.rich_color, dim=bool(opacity))
        elif background.ansi is None:  # The terminal's own colours cannot be blended.
            _, variable, opacity = word.split(":")
            style += Style(bgcolor=background.blend(_colour(variables, variable), float(opacity)).rich_color)
    return style


@lru_cache(maxsize=4)
def _theme_variables(app: App[Any], _theme: str) -> dict[str, str]:
    return app.get_css_variables()


def _colour(variables: dict[str, str], name: str) -> Color:
    try:
        return Color.parse(variables[name].split(" ")[0])
    except (KeyError, ColorParseError):
        return Color.parse("ansi_default")
