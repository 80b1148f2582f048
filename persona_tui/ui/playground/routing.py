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
from persona_tui.model.slugs import numbered_name
from persona_tui.model.text import counted
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.routing.hours import parse_time
from persona_tui.routing.matching import Match, Routing, route
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.widgets.cells import Mark, Piece, joined
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.rows import Row, height_of, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size, compute_in_thread, start_worker
from persona_tui.ui.widgets.wrapping import clipped

_CHARACTERS_PER_PERSONA = 40  # Matching one persona's keywords costs about as much as this much text.
_BAR_WIDTH = 6
_MAX_ACTIVE = 50
_MAX_KEYWORD_MARKS = 200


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
        message, candidates, now = self._message, self.loader.candidates(), self.loader.now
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
            self.loader.scorer, self.loader.model_message = None, f"Keywords only: {error.message}."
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
        if routing is None:
            rows = [text_row("Type a message to see who answers.")]
        elif _has_no_winner(routing, self.loader.candidates()):
            rows = [text_row("No winner: nothing here has a keyword, a domain or a description that fits.")]
        elif not (rows := _routing_rows(routing, brief=False)):
            key = self.app.keymap.label("app.library")
            rows = [text_row(f"{BASE_PERSONALITY}. {key} leads to the builder.")]
        elif height_of(rows, self.text_width) > self.size.height:
            rows = _routing_rows(routing, brief=True)
        if self.loader.model_message or self._scores.status:
            rows.insert(0, text_row(self._status, "accent"))  # First, so that a small panel cannot hide it.
        elif self._status:
            rows.append(text_row(self._status, "faint"))
        if pool := self.loader.pool:
            rows += [text_row(f"Left out: {problem}", "warning") for problem in pool.problems[:3]]
        self.show(rows)
        active = routing.active if routing else ()
        marks = [(hit.start, hit.end, "keyword") for match in active for hit in match.hits]
        self.post_message(self.KeywordsMatched(marks[:_MAX_KEYWORD_MARKS]))

    # The clock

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

    # Matching by meaning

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
        message, candidates = self._message, self.loader.candidates()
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
            given = dict(zip(candidates, await scores(server, message, candidates), strict=True))
            show(f"Scores from {server.model}.", lambda _, some: [given.get(one, math.nan) for one in some])
        except PersonaError as error:
            show(f"No scores: {error.message}.")
        except asyncio.CancelledError:
            show("")
            raise


def _has_no_winner(routing: Routing, candidates: Sequence[Candidate]) -> bool:
    """A fallback by weight means something only among personas that are routed by keywords or domains."""
    is_fallback = any(match.reason == "fallback" for match in routing.active)
    return is_fallback and not any(one.keywords or one.domains or one.examples for one in candidates)


def _routing_rows(routing: Routing, brief: bool) -> list[Row]:
    """Brief rows take about a line each, for a panel that the full reasons would overflow."""
    rows = []
    for match in routing.active[:_MAX_ACTIVE]:
        filled = round(match.weight * _BAR_WIDTH)
        bar = [("━" * filled, "key"), ("─" * (_BAR_WIDTH - filled) + " ", "faint")]
        lead = [(f"{match.weight:.2f} ", "number"), (f"{_name(match, brief)} ", "strong")]
        reason = _brief_reason(match) if brief else _full_reason(match)
        rows.append(Row([joined(*lead, *reason, gutter=bar)]))
    if len(routing.active) > _MAX_ACTIVE:
        rows.append(text_row(f"and {len(routing.active) - _MAX_ACTIVE:,} more"))
    for match in routing.nearest:
        why = match.why.partition(",")[0] if brief else match.why
        gutter = [("nearly".ljust(_BAR_WIDTH + 1), "faint")]
        rows.append(text_row(f"{_name(match, brief)} {why}", "muted", gutter))
    return rows


def _name(match: Match, brief: bool) -> str:
    return clipped(numbered_name(match.candidate.name, match.candidate.slug), 13 if brief else 28)


def _full_reason(match: Match) -> list[Piece]:
    role = "warning" if match.is_out_of_hours or _is_only_inside_words(match) else "muted"
    if match.hits:
        before, keyword, after = match.why.split('"', 2)
        return [(before, "muted"), (keyword, "keyword"), (after, role)]
    return [(f"fallback: {match.why}" if match.reason == "fallback" else match.why, role)]


def _brief_reason(match: Match) -> list[Piece]:
    if match.reason == "description":
        return [("an estimate", "muted")]
    if match.hits:
        best_hit = min(match.hits, key=lambda hit: hit.is_inside_word)
        pieces = [(clipped(best_hit.keyword, 14), "keyword")]
    elif match.reason == "fallback":
        pieces = [("fallback", "muted")]
    else:
        pieces = [(f"score {match.score or 0:.2f}", "muted")]
    if _is_only_inside_words(match):
        pieces.append((" in a word", "warning"))
    if match.is_out_of_hours:
        pieces.append((" out of hours", "warning"))
    return pieces


def _is_only_inside_words(match: Match) -> bool:
    return bool(match.hits) and all(hit.is_inside_word for hit in match.hits)
