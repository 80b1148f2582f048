"""Waiting for as long as a busy server asks, within a limit."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from persona_tui.chat.failures import ServerError
from persona_tui.model.errors import PersonaError

MAX_TOTAL_SECONDS = 60
MAX_WAITS = 4


@dataclass(frozen=True)
class Wait:
    """A pause before a request is sent again. Cancelling the request's task ends it."""

    seconds: float

    @property
    def message(self) -> str:
        return f"The server is busy. Asking again in {math.ceil(self.seconds)} s…"


OnWait = Callable[[Wait], object]


def ignore(_: object) -> None:
    """The default for a callback."""


class Waiter:
    """Does the waiting for one reply. `on_wait` is called as each pause starts."""

    def __init__(self, on_wait: OnWait) -> None:
        self._on_wait = on_wait
        self._waits: list[float] = []

    async def wait_after(self, problem: PersonaError | None) -> bool:
        """Wait if the error asks for it and the limits allow it. Return whether to ask again."""
        if not isinstance(problem, ServerError) or problem.retry_seconds is None:
            return False
        self._waits.append(problem.retry_seconds)
        if len(self._waits) > MAX_WAITS or sum(self._waits) > MAX_TOTAL_SECONDS:
            return False
        self._on_wait(Wait(problem.retry_seconds))
        await asyncio.sleep(problem.retry_seconds)
        return True
