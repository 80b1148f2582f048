"""The roles that text can play, and their look in the current theme."""

from functools import lru_cache
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color, ColorParseError

Mark = tuple[int, int, str]
"""A span of text and its role."""

# Text styles, and theme variables with an optional share. `on:` tints the background.
_ROLES = {
    "muted": "foreground:0.72",
    "faint": "foreground:0.6",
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
    "absent": "on:foreground:0.03",
    "cursor": "on:primary:0.22",
    "resting-cursor": "on:foreground:0.08",
    "match": "reverse",
    "struck": "text-error strike",
    "tone": "text-primary bold underline",
    "intent": "text-success bold underline",
    "urgency": "text-warning bold underline",
    "keyword": "text-accent bold reverse",
    "outranked": "underline",
}
_TEXT_STYLES = {"bold", "italic", "underline", "strike", "reverse"}


def style_of(app: App[Any], *roles: str) -> Style:
    return _combined(app, app.theme, roles)


@lru_cache(maxsize=512)
def _combined(app: App[Any], _theme: str, roles: tuple[str, ...]) -> Style:
    variables = _variables(app, _theme)
    ground = _colour(variables, "background")
    style = Style()
    for word in (word for role in roles if role for word in _ROLES[role].split()):
        if word in _TEXT_STYLES:
            style += Style.parse(word)
        elif not word.startswith("on:"):
            variable, _, share = word.partition(":")
            colour = _colour(variables, variable)
            if colour.ansi is None:
                style += Style(color=(ground + colour.multiply_alpha(float(share or 1))).rich_color)
            else:
                style += Style(color=colour.rich_color, dim=bool(share))
        elif ground.ansi is None:  # The terminal's own colours cannot be mixed.
            _, variable, share = word.split(":")
            style += Style(bgcolor=ground.blend(_colour(variables, variable), float(share)).rich_color)
    return style


@lru_cache(maxsize=4)
def _variables(app: App[Any], _theme: str) -> dict[str, str]:
    return app.get_css_variables()


def _colour(variables: dict[str, str], name: str) -> Color:
    try:
        return Color.parse(variables[name].split(" ")[0])
    except (KeyError, ColorParseError):
        return Color.parse("ansi_default")
