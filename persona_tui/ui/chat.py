"""Streaming a reply into the playground."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual.content import Content

from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.formats.base import PersonaState
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.store.chat_settings import with_sampling
from persona_tui.store.history.blobs import is_hash_of
from persona_tui.store.history.revisions import existing_history
from persona_tui.ui.state import AppState, Session
from persona_tui.ui.widgets.labels import plain

_STREAM_UPDATE_SECONDS = 0.06


@dataclass(frozen=True)
class PersonaVersion:
    """A draft or a revision of a persona, to get a reply from."""

    name: str
    state: PersonaState

    @classmethod
    async def of_draft(cls, session: Session) -> "PersonaVersion":
        """Its name gives the revision that the draft is based on."""
        draft = session.draft
        if draft.source.error:
            raise PersonaError("The source is broken", "fix it first")

        def saved_revision() -> str:
            with existing_history(session.file.real_path) as history:
                latest = history.latest() if history else None
            return f"r{latest.number}" if latest and is_hash_of(latest.hash, draft.saved.data) else "the file"

        revision = await asyncio.to_thread(saved_revision)
        if draft.dirty:
            revision = f"draft on {revision}"
        return cls(f"{shortened(session.name, 12)}, {revision}", draft)


class ReplyStream:
    """One request for a reply to a conversation."""

    def __init__(
        self,
        state: AppState,
        server: Server,
        persona: PersonaVersion,
        conversation: Conversation,
        seed: int | None = None,
    ) -> None:
        self.persona, self.server = persona, server
        session = state.session
        persona_format = persona.state.format
        # The switch is the open persona's. One of another runtime is sent as that runtime would send it.
        is_same = persona_format.runtime == session.file.format.runtime
        is_shaped = session.is_shaping if is_same else persona_format.is_shaped
        shaping = Shaping(session.rules, state.base_prompt) if is_shaped else None
        self.shaping = shaping
        self._build_request = partial(conversation.request, persona.state, shaping)
        self._with_sampling = partial(with_sampling, settings=state.settings, is_shaped=is_shaped, seed=seed)
        self.result: Reply | None = None  # Set when the reply ends, fails or is cancelled.

    async def run(self, on_text: Callable[[str], object]) -> None:
        """Call `on_text` a few times a second with all the text so far."""
        pieces: list[str] = []
        reported, first_token_seconds = 0, None
        request: asyncio.Task[Reply] | None = None
        try:
            sent = self._with_sampling(await asyncio.to_thread(self._build_request))
            started = time.perf_counter()
            request = asyncio.create_task(reply(self.server, sent, pieces.append))
            while not request.done():
                await asyncio.wait([request], timeout=_STREAM_UPDATE_SECONDS)
                if len(pieces) > reported:
                    reported = len(pieces)
                    first_token_seconds = first_token_seconds or time.perf_counter() - started
                    on_text("".join(pieces))
            self.result = request.result()
        except asyncio.CancelledError:
            stopped = PersonaError("stopped, and what had come is kept" if pieces else "stopped")
            self.result = Reply("".join(pieces), first_token_seconds, problem=stopped)
            raise
        finally:
            if request:
                request.cancel()


def figures_label(figures: str, is_narrow: bool) -> Content:
    return plain(figures.replace("first token ", "") if is_narrow else figures)
