"""Drawing one line of a cell, with its roles turned into the colours of the theme."""

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color, ColorParseError
from textual.strip import Strip

from persona_tui.ui.widgets.cells import Cell, Mark
from persona_tui.ui.widgets.wrapping import printable

if TYPE_CHECKING:
    pass

# Each role lists text styles and theme variables. `:0.5` is an opacity, and `on:` tints the background.
_ROLES = {
    "muted": "foreground:0.72",
    "faint": "foreground:0.6",
    "placeholder": "foreground:0.6 italic",
    "strong": "bold",
    "emphasis": "italic",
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
    "kept": "text-success underline",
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
    segments = []
    for text, role in gutter:
        segments.append(_segment(app, text, row_role, cell.role, role))

    marks = _marks_within(cell, start, end)
    for left, right in pairwise(_style_boundaries(marks, start, end)):
        roles = [role for mark_start, mark_end, role in marks if mark_start <= left < mark_end]
        segments.append(_segment(app, cell.text[left:right], row_role, cell.role, *roles))
    background = _style_of(app, row_role, cell.role).background_style
    return Strip(segments).adjust_cell_length(width, background)


def _marks_within(cell: Cell, start: int, end: int) -> list[Mark]:
    all_marks = cell.marks() if callable(cell.marks) else cell.marks
    marks = []
    for mark_start, mark_end, role in all_marks:
        if mark_start < end and mark_end > start:
            marks.append((mark_start, mark_end, role))
    return marks


def _style_boundaries(marks: list[Mark], start: int, end: int) -> list[int]:
    """Return the line's two ends, and each offset between them at which a mark starts or ends."""
    boundaries = {start, end}
    for mark_start, mark_end, _ in marks:
        boundaries.add(max(mark_start, start))
        boundaries.add(min(mark_end, end))
    return sorted(boundaries)


def _segment(app: App[Any], text: str, *roles: str) -> Segment:
    return Segment(printable(text).replace("\n", " "), _style_of(app, *roles))


def _style_of(app: App[Any], *roles: str) -> Style:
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
        elif word.startswith("on:"):
            style += _tint(word, variables, background)
        else:
            style += _text_colour(word, variables, background)
    return style


def _text_colour(word: str, variables: dict[str, str], background: Color) -> Style:
    """Return the style for `variable` or `variable:opacity`."""
    variable, _, opacity = word.partition(":")
    colour = _colour(variables, variable)
    if colour.ansi is not None:  # The terminal's own colours cannot be blended.
        return Style(color=colour.rich_color, dim=bool(opacity))
    blended = background + colour.multiply_alpha(float(opacity or 1))
    return Style(color=blended.rich_color)


def _tint(word: str, variables: dict[str, str], background: Color) -> Style:
    """Return the style for `on:variable:opacity`."""
    if background.ansi is not None:
        return Style()
    _, variable, opacity = word.split(":")
    blended = background.blend(_colour(variables, variable), float(opacity))
    return Style(bgcolor=blended.rich_color)


@lru_cache(maxsize=4)
def _theme_variables(app: App[Any], _theme: str) -> dict[str, str]:
    """The theme's name is an argument only so that it is part of the cache's key."""
    return app.get_css_variables()


def _colour(variables: dict[str, str], name: str) -> Color:
    try:
        return Color.parse(variables[name].split(" ")[0])
    except (KeyError, ColorParseError):
        return Color.parse("ansi_default")
