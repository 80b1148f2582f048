"""Saying how far work on many files has come, to whichever command or screen is showing that."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class ProgressListener(Protocol):
    def __call__(self, text: str, at_once: bool) -> None:
        """An empty text ends the progress. Without `at_once` it may be left out, as the next comes soon."""


_listener: ContextVar[ProgressListener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def reporting_to(listener: ProgressListener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(text: str, at_once: bool = False) -> None:
    """Give `at_once` before a long wait."""
    listener = _listener.get()
    if listener:
        listener(text, at_once)


def tracked(items: Iterable[Item], verb: str) -> Iterator[Item]:
    """Yield the items, and report each one, as in "Checking… 3 of 40"."""
    total = f" of {len(items):,}" if isinstance(items, Sized) else ""
    try:
        for number, item in enumerate(items, 1):
            report_progress(f"{verb}… {number:,}{total}")
            yield item
    finally:
        report_progress("")
