"""Helpers that keep slow work off the UI thread."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.widget import Widget

Result = TypeVar("Result")

DEBOUNCE_SECONDS = 0.15
_MAX_INLINE_CHARACTERS = 4_000


def start_worker(
    node: DOMNode, group: str, work: Callable[[], Awaitable[object]], exclusive: bool = False
) -> None:
    """Run `work` as a Textual worker. It is a function, so an early cancel leaves no coroutine unawaited."""

    async def run() -> None:
        await work()

    node.run_worker(cast(Any, run), group, group=group, description=group, exclusive=exclusive)


def cancel_workers(widget: Widget) -> None:
    """Call this before removing a widget: Textual cancels its workers only after its children are gone."""
    for node in widget.walk_children(with_self=True):
        widget.workers.cancel_node(node)


def compute_in_thread(
    widget: Widget,
    group: str,
    compute: Callable[[], Result],
    show: Callable[[Result], object],
    debounce: bool = False,
) -> None:
    """Compute in a thread, then show the result. A later call for the same group cancels this one."""

    async def work() -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS if debounce else 0)
        result = await asyncio.to_thread(compute)
        if widget.is_attached and widget.app.is_running:
            show(result)

    start_worker(widget, group, work, exclusive=True)


def compute_by_size(
    widget: Widget,
    group: str,
    compute: Callable[[], Result],
    show: Callable[[Result], object],
    characters: int,
    debounce: bool = True,
) -> None:
    """Compute at once if the input is short, so that the result follows each key. Otherwise use a thread."""
    if characters < _MAX_INLINE_CHARACTERS:
        widget.workers.cancel_group(widget, group)
        show(compute())
    else:
        compute_in_thread(widget, group, compute, show, debounce)


async def run_in_daemon_thread(work: Callable[..., Result], *arguments: object) -> Result:
    """Like `asyncio.to_thread`, but quitting does not wait for the work to finish."""
    future: Future[Result] = Future()

    def run() -> None:
        future.set_running_or_notify_cancel()
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
