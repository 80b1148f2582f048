"""A container that only arranges its children."""

from textual.containers import Container
from textual.geometry import Region
from textual.strip import Strip


class LayoutBox(Container):
    """It draws nothing, so it can have no border or background. Its parent shows between its children.

    Textual draws every line of a container, and keeps it, even where the children cover it.
    """

    def render_lines(self, crop: Region) -> list[Strip]:
        return []
