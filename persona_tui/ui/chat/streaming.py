"""A reply on its way, passed on to the screen a few times a second."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server
from persona_tui.formats.base import Format
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.text import shortened
from persona_tui.store.history.revisions import digest, existing_history
from persona_tui.store.settings import temperature
from persona_tui.ui.base import BaseApp
from persona_tui.ui.session import Session

_FRAME_SECONDS = 0.06


@dataclass(frozen=True)
class Speaker:
    """One state of a persona."""

    name: str
    format: Format
    values: Values

    @classmethod
    async def of(cls, session: Session) -> "Speaker":
        """The draft, named by the revision that it is or stands on."""
        draft = session.draft
        if draft.source.error:
            raise PersonaError("The source is broken", "fix it first")

        def revision() -> str:
            with existing_history(session.file.real_path) as history:
                latest = history.latest() if history else None
            return f"r{latest.number}" if latest and latest.hash == digest(draft.saved.data) else "the file"

        saved = await asyncio.to_thread(revision)
        name = f"{shortened(session.name, 12)}, {'draft on ' * draft.dirty}{saved}"
        return cls(name, session.file.format, draft.values)


class Stream:
    """The conversation as it stands now, to one speaker."""

    def __init__(self, app: BaseApp, server: Server, speaker: Speaker, seed: int | None = None) -> None:
        desk, rules = app.desk, app.session.rules
        conversation, base = desk.conversation, desk.base_prompt
        self._prompt = lambda: conversation.shaped_prompt(base, speaker.format, speaker.values, rules).text
        self._server, self._turns, self._seed = server, conversation.exchange(), seed
        self._temperature = temperature(desk.settings)
        self.result: Reply | None = None
        """Set once it has ended, however that came about."""

    async def run(self, on_text: Callable[[str], object]) -> None:
        """`on_text` gets all that has come since it was last called. Cancelling keeps what came."""
        pieces: list[str] = []
        passed, first, started = 0, None, time.perf_counter()
        task: asyncio.Task[Reply] | None = None
        try:
            prompt, started = await asyncio.to_thread(self._prompt), time.perf_counter()
            task = asyncio.create_task(
                reply(
                    self._server,
                    prompt,
                    self._turns,
                    temperature=self._temperature,
                    seed=self._seed,
                    on_text=pieces.append,
                )
            )
            while not task.done():
                await asyncio.wait([task], timeout=_FRAME_SECONDS)
                if news := pieces[passed:]:
                    passed, first = len(pieces), first or time.perf_counter() - started
                    on_text("".join(news))
            self.result = task.result()
        except asyncio.CancelledError:
            stopped = PersonaError("stopped" + ", and what had come is kept" * bool(pieces))
            self.result = Reply("".join(pieces), first, problem=stopped)
            raise
        finally:
            if task:
                task.cancel()
