"""The line of progress on standard error. It is shown only on a terminal, and not for a quick job."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from persona_tui.model.progress import report_progress, reporting_to

DELAY_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def showing_progress() -> Iterator[None]:
    """It can also decorate a command."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    with reporting_to(_ProgressLine()):
        try:
            yield
        finally:
            erase_progress()


def erase_progress() -> None:
    """Call this before printing. The line comes back with the next step."""
    report_progress("")


class _ProgressLine:
    def __init__(self) -> None:
        self._next_update = time.monotonic() + DELAY_SECONDS
        self._is_shown = False

    def __call__(self, text: str, at_once: bool) -> None:
        now = time.monotonic()
        if text and (at_once or now >= self._next_update):
            self._next_update = now + _SECONDS_BETWEEN_UPDATES
            self._write(text)
        elif not text and self._is_shown:
            self._write("")

    def _write(self, text: str) -> None:
        import shutil

        width = shutil.get_terminal_size().columns - 1  # A line that wraps cannot be erased.
        click.echo(_ERASE_LINE + text[:width], nl=False, err=True)
        self._is_shown = bool(text)
