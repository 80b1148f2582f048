"""The playground's routing panel: which personas would answer the message, and why."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from textual import getters
from textual.content import Content
from textual.message import Message

from persona_tui.chat.relevance import scores
from persona_tui.chat.server import Server
from persona_tui.library.routing import BASE_PERSONALITY, INSTALL_SEMANTIC
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.hours import parse_time
from persona_tui.routing.matching import MatchReason, Routing, route
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.playground.routing_rows import routing_rows
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.widgets.cells import Mark
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.rows import Row, height_of, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size, compute_in_thread, start_worker

_CHARACTERS_PER_PERSONA = 40  # Matching one persona's keywords costs about as much as this much text.

_MAX_KEYWORD_MARKS = 200
_MAX_PROBLEMS = 3


@dataclass(frozen=True)
class _ModelScores:
    """The chat model's scores, which hold only for the message and candidates that it was asked about."""

    question: tuple[str, list[Candidate]] | None = None
    status: str = ""
    scorer: Scorer | None = None


class RoutingPanel(TextView):
    app = getters.app(BaseApp)
    SCOPE = "routing"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class KeywordsMatched(Message):
        marks: Sequence[Mark]  # In the last message.

    def __init__(self) -> None:
        super().__init__(id="routing")
        self.subtitle = Content()
        self.loader = self.app.start_routing()
        self._routing: Routing | None = None
        self._inputs: object = None
        self._scores = _ModelScores()

    @property
    def _message(self) -> str:
        messages = self.app.state.conversation.messages
        return messages[-1] if messages else ""

    @property
    def _status(self) -> str:
        if self.loader.pool is None:
            return "Reading the other personas…"
        if message := self._scores.status or self.loader.model_message:
            return message
        if self.loader.scorer or self.loader.is_loading_model:
            return ""
        return f"Keywords only; {self.app.keymap.label('routing.semantic')} here adds meaning."

    def update_routing(self) -> None:
        message = self._message
        candidates = self.loader.candidates()
        now = self.loader.now
        if self._scores.question != (message, candidates):
            self._scores = _ModelScores()
        scorer = self._scores.scorer or self.loader.scorer
        inputs = message, candidates, now, scorer, self._status, self.loader.pool
        if inputs == self._inputs:
            return
        self._inputs = inputs
        self._show_frame(len(candidates), now)
        if not message and candidates:
            self.workers.cancel_group(self, "route")
            self._show_routing(None)
        elif scorer:
            compute = partial(self._route, message, candidates, now, scorer)
            compute_in_thread(self, "route", compute, self._show_routing)
        else:
            size = len(message) + _CHARACTERS_PER_PERSONA * len(candidates)
            compute_by_size(self, "route", partial(route, message, candidates, now), self._show_routing, size)

    def on_resize(self) -> None:
        self._show_routing(self._routing)

    def _route(self, message: str, candidates: list[Candidate], now: datetime, scorer: Scorer) -> Routing:
        try:
            return route(message, candidates, now, scorer)
        except PersonaError as error:
            self.loader.scorer = None
            self.loader.model_message = f"Keywords only: {error.message}."
            return route(message, candidates, now)

    def _show_frame(self, persona_count: int, now: datetime) -> None:
        clock = plain(f"clock {now:%H:%M}", "$text-accent")
        if self.app.state.clock:
            clock = plain(f"clock set to {now:%H:%M}", "bold $text-warning")
        subtitle = clickable(clock, action="routing.clock")
        if self.loader.scorer is None:
            switch = clickable(plain("by meaning: off", "$text-accent"), action="routing.semantic")
            subtitle = switch + " · " + subtitle
        self.subtitle = plain(f"{counted(persona_count, 'persona')} · ") + subtitle

    def _show_routing(self, routing: Routing | None) -> None:
        self._routing = routing
        rows = self._result_rows(routing)
        if self.loader.model_message or self._scores.status:
            rows.insert(0, text_row(self._status, "accent"))  # First, so that a small panel cannot hide it.
        elif self._status:
            rows.append(text_row(self._status, "faint"))
        if pool := self.loader.pool:
            rows += [text_row(f"Left out: {problem}", "warning") for problem in pool.problems[:_MAX_PROBLEMS]]
        self.show(rows)
        marks: list[Mark] = []
        if routing:
            for match in routing.active:
                marks += [(hit.start, hit.end, "keyword") for hit in match.hits]
        self.post_message(self.KeywordsMatched(marks[:_MAX_KEYWORD_MARKS]))

    def _result_rows(self, routing: Routing | None) -> list[Row]:
        if routing is None:
            return [text_row("Type a message to see who answers.")]
        if _has_no_winner(routing, self.loader.candidates()):
            return [text_row("No winner: nothing here has a keyword, a domain or a description that fits.")]
        rows = routing_rows(routing, brief=False)
        if not rows:
            key = self.app.keymap.label("app.library")
            return [text_row(f"{BASE_PERSONALITY}. {key} leads to the builder.")]
        if height_of(rows, self.text_width) > self.size.height:
            return routing_rows(routing, brief=True)
        return rows

    def action_clock(self) -> None:
        self.app.start_flow(self._ask_clock)

    def action_earlier(self) -> None:
        self._set_clock(self.loader.now - timedelta(hours=1))

    def action_later(self) -> None:
        self._set_clock(self.loader.now + timedelta(hours=1))

    def action_now(self) -> None:
        self._set_clock(None)

    async def _ask_clock(self) -> None:
        text = "Such as 22:30, 22:30 Asia/Tokyo or 2026-03-29T01:30+00:00. Left empty, it is the real time."
        answer = await self.app.ask_until_valid(
            "Set the clock", text, "Set", "", lambda typed: parse_time(typed) if typed else ""
        )
        if answer is not None:
            self._set_clock(answer if isinstance(answer, datetime) else None)

    def _set_clock(self, time: datetime | None) -> None:
        self.app.state.clock = time
        self.app.state.publish()

    def action_semantic(self) -> None:
        if self.loader.is_loading_model:
            self.app.notify(self.loader.model_message or "Looking for the model…")
        elif self.loader.scorer:
            self.app.notify("Matching by meaning is on.")
        else:
            self.app.start_flow(self._enable_semantic)

    def action_ask_model(self) -> None:
        self.app.start_flow(self._start_scoring)

    async def _enable_semantic(self) -> None:
        self.app.state.reload_settings()
        status = await asyncio.to_thread(semantic.state, self.app.state.settings.semantic_model)
        if status == "ready":
            self.loader.load_model()
            return
        if status == "no-extra":
            hint = f"{INSTALL_SEMANTIC}, and start again"
            raise PersonaError("Matching by meaning needs the semantic extra", hint)
        text = (
            f"This downloads {semantic.MODEL} ({semantic.SIZE}) from Hugging Face, once. It runs on this "
            "machine, for English, and no message or persona is sent anywhere."
        )
        if await self.app.ask(Question("Match by meaning?", text, [Option("Download", True, key="y")])):
            start_worker(self.app, "semantic", self.loader.download_model)

    async def _start_scoring(self) -> None:
        message = self._message
        candidates = self.loader.candidates()
        if not message:
            raise PersonaError("There is no message to score", "type one first")
        if not any(candidate.domains or candidate.examples for candidate in candidates):
            raise PersonaError("No persona here has domains or examples to be scored on", "give one some")
        if server := await require_server(self.app):
            start_worker(self.app, "scores", partial(self._ask, server, message, candidates), exclusive=True)

    async def _ask(self, server: Server, message: str, candidates: list[Candidate]) -> None:
        def show(status: str, scorer: Scorer | None = None) -> None:
            self._scores = _ModelScores((message, candidates), status, scorer)
            self.update_routing()

        try:
            show(f"Asking {server.model}…")
            ratings = await scores(server, message, candidates, self.app.notify)
            score_of = dict(zip(candidates, ratings, strict=True))

            def look_up(_message: str, wanted: Sequence[Candidate]) -> list[float]:
                return [score_of.get(candidate, math.nan) for candidate in wanted]

            show(f"Scores from {server.model}.", look_up)
        except PersonaError as error:
            show(f"No scores: {error.message}.")
        except asyncio.CancelledError:
            show("")
            raise


def _has_no_winner(routing: Routing, candidates: Sequence[Candidate]) -> bool:
    """A fallback by weight means something only among personas that are routed by keywords or domains."""
    if not any(match.reason is MatchReason.FALLBACK for match in routing.active):
        return False
    return not any(candidate.keywords or candidate.domains or candidate.examples for candidate in candidates)
