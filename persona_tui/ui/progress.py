"""Showing the progress of work that runs in a thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textual.widget import Widget

from persona_tui.model.progress import reporting_to

_SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def showing_progress(widget: Widget, show: Callable[[str], None]) -> Iterator[None]:
    """Call `show` on the app's thread with each new text. It is empty between steps and at the end."""
    latest = shown = ""

    def listen(text: str, at_once: bool) -> None:
        nonlocal latest
        latest = text

    def update() -> None:
        nonlocal shown
        if shown != latest:
            shown = latest
            show(shown)

    timer = widget.set_interval(_SECONDS_BETWEEN_UPDATES, update)
    try:
        with reporting_to(listen):
            yield
    finally:
        timer.stop()
        latest = ""
        update()
