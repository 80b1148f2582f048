"""Styled text: cells and their roles, labels for Textual's widgets, wrapping, painting and syntax colour.

Users' text reaches the screen through `plain` or a `Cell`, so it is never read as markup.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from textual.content import Content
from textual.style import Style as ContentStyle
from textual.widget import Widget

from persona_tui.model.unsafe_characters import visible
from persona_tui.ui.widgets.wrapping import clipped

if TYPE_CHECKING:
    pass

AnyWidget = TypeVar("AnyWidget", bound=Widget)


# Labels and frames


def plain(text: str, style: str = "") -> Content:
    """Make any text safe to pass to Textual's own widgets."""
    return Content.styled(visible(text), style) if style else Content(visible(text))


def clickable(content: Content, **meta: str | int) -> Content:
    """Attach values that an `on_click` handler finds in `event.style.meta`."""
    return content.stylize(ContentStyle.from_meta(meta))


def view_tabs(labels: Sequence[str], current: int, width: int = 0) -> Content:
    """Return a border title with a clickable word for each view. In a tight `width`, others are clipped."""
    tabs, gap, longest = [], " · ", max(map(len, labels))
    if width and len(gap.join(labels)) > width:
        gap = " "
        while (
            longest > 3
            and sum(min(len(label), longest) + 1 for label in labels) + len(labels[current][longest:])
            > width + 1
        ):
            longest -= 1
    for index, whole in enumerate(labels):
        label = whole if index == current else clipped(whole, longest)
        style = "bold underline $text-primary" if index == current else "not bold $foreground 72%"
        tabs.append(clickable(plain(label, style), view=index))
    return plain(gap).join(tabs)


def framed(widget: AnyWidget, title: str) -> AnyWidget:
    widget.add_class("frame")
    widget.border_title = title
    return widget


def set_subtitle(widget: Widget, text: str | Content) -> None:
    """Skip an unchanged subtitle, because setting one redraws the whole widget."""
    content = plain(text) if isinstance(text, str) else text
    if (widget.border_subtitle or "") != content.markup:
        widget.border_subtitle = content


# Wrapping and painting


# Syntax colour
