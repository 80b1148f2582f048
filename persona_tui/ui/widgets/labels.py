"""Labels and frames for Textual's own widgets.

Users' text must go through `plain`, or Textual would read it as markup.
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

_MIN_TAB_LENGTH = 3


def plain(text: str, style: str = "") -> Content:
    """Make any text safe to pass to Textual's own widgets."""
    if style:
        return Content.styled(visible(text), style)
    return Content(visible(text))


def clickable(content: Content, **meta: str | int) -> Content:
    """Attach values that an `on_click` handler finds in `event.style.meta`."""
    return content.stylize(ContentStyle.from_meta(meta))


def view_tabs(labels: Sequence[str], current: int, width: int = 0) -> Content:
    """Return a border title with a clickable word for each view.

    If it is wider than `width`, the labels other than the current one are clipped.
    """
    gap = " · "
    length = max(len(label) for label in labels)
    if width and len(gap.join(labels)) > width:
        gap = " "
        while length > _MIN_TAB_LENGTH and _clipped_tabs_width(labels, current, length) > width:
            length -= 1
    tabs = []
    for index, label in enumerate(labels):
        if index == current:
            tab = plain(label, "bold underline $text-primary")
        else:
            tab = plain(clipped(label, length), "not bold $foreground 72%")
        tabs.append(clickable(tab, view=index))
    return plain(gap).join(tabs)


def _clipped_tabs_width(labels: Sequence[str], current: int, length: int) -> int:
    shown = [label[:length] for label in labels]
    shown[current] = labels[current]
    return len(" ".join(shown))


def framed(widget: AnyWidget, title: str) -> AnyWidget:
    widget.add_class("frame")
    widget.border_title = title
    return widget


def set_subtitle(widget: Widget, text: str | Content) -> None:
    """Skip an unchanged subtitle, because setting one redraws the whole widget."""
    content = plain(text) if isinstance(text, str) else text
    if (widget.border_subtitle or "") != content.markup:
        widget.border_subtitle = content
