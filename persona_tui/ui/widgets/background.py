"""Work that is kept off the UI thread."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.widget import Widget

Result = TypeVar("Result")

PAUSE = 0.15
_FOLLOWS_EACH_KEY = 4_000


def start(node: DOMNode, name: str, work: Callable[[], Awaitable[object]], replacing: bool = False) -> None:
    """A worker that makes its coroutine only once it runs, so one that is replaced first leaves nothing."""

    async def run() -> None:
        await work()

    node.run_worker(cast(Any, run), name, group=name, description=name, exclusive=replacing)


async def in_daemon(work: Callable[..., Result], *arguments: object) -> Result:
    """Like `asyncio.to_thread`, for work that quitting need not wait for."""
    future: Future[Result] = Future()

    def run() -> None:
        future.set_running_or_notify_cancel()
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def derive(
    widget: Widget,
    name: str,
    compute: Callable[[], Result],
    show: Callable[[Result], object],
    delay: float = 0,
) -> None:
    """Compute in a thread, then show the result, unless a later call with this name has come since."""

    async def work() -> None:
        await asyncio.sleep(delay)
        result = await asyncio.to_thread(compute)
        if widget.is_attached and widget.app.is_running:
            show(result)

    start(widget, name, work, replacing=True)


def follow(
    widget: Widget,
    name: str,
    compute: Callable[[], Result],
    show: Callable[[Result], object],
    size: int,
    pause: float = PAUSE,
) -> None:
    """A short text's result is drawn with the key that changed it. A long one's waits for a pause."""
    if size < _FOLLOWS_EACH_KEY:
        widget.workers.cancel_group(widget, name)
        show(compute())
    else:
        derive(widget, name, compute, show, pause)
