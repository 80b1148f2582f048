"""Running work in the background, and waiting for it."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.widget import Widget
from textual.worker import Worker, WorkerError

Result = TypeVar("Result")

DEBOUNCE_SECONDS = 0.15
_MAX_INLINE_CHARACTERS = 4_000


def start_worker(
    node: DOMNode, group: str, work: Callable[[], Awaitable[object]], exclusive: bool = False
) -> None:
    """Run `work` as a Textual worker. With `exclusive`, cancel the node's earlier workers in this group.

    `work` is a function and not a coroutine, which would never be awaited if it were cancelled early.
    """

    async def run() -> None:
        await work()

    node.run_worker(cast(Any, run), group, group=group, description=group, exclusive=exclusive)


def cancel_workers(widget: Widget) -> None:
    """Call this before removing a widget: Textual cancels its workers only after its children are gone."""
    for node in widget.walk_children(with_self=True):
        widget.workers.cancel_node(node)


async def wait_for_workers(node: DOMNode, is_wanted: Callable[[Worker[Any]], bool]) -> None:
    """Wait until the app has no such worker running, including any that start meanwhile."""
    while True:
        unfinished = [worker for worker in node.workers if not worker.is_finished]
        running = [worker for worker in unfinished if is_wanted(worker)]
        if not running:
            return
        with suppress(WorkerError):  # A cancelled or failed worker has ended too.
            await asyncio.shield(running[0].wait())  # Cancelling this wait must not cancel the worker.


async def wait_until(condition: Callable[[], bool], changed: asyncio.Event) -> None:
    """Wait until the condition holds. It is checked again each time that `changed` is set."""
    while not condition():
        changed.clear()
        await changed.wait()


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

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return await asyncio.wrap_future(future)
