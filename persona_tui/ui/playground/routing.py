"""The routing pane: which of the personas around this one answer the message."""

import asyncio
import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from textual import getters

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.routing import semantic
from persona_tui.routing.matching import Candidate, Routing, Scorer, parse_time, route
from persona_tui.store.library.routing import BASE_PERSONALITY, INSTALL_SEMANTIC
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.base import BaseApp
from persona_tui.ui.colleagues import Colleagues
from persona_tui.ui.flows.asking import ask_until
from persona_tui.ui.playground.routing_rows import routing_rows
from persona_tui.ui.widgets.background import derive, follow, start
from persona_tui.ui.widgets.cells import clickable, plain
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.palette import Mark
from persona_tui.ui.widgets.text_view import TextView, note

_CHARACTERS_A_PERSONA = 40
"""What matching one persona's keywords costs, as a length of text."""


class RoutingView(TextView):
    app = getters.app(BaseApp)
    SCOPE = "routing"
    BINDINGS = bindings(SCOPE)

    def __init__(self, on_hits: Callable[[Sequence[Mark]], object]) -> None:
        super().__init__(id="routing", classes="frame")
        self.auto_links = False
        self.on_hits = on_hits
        self.colleagues = Colleagues.of(self.app)
        self._routing: Routing | None = None
        self._routed: object = None
        self._frame = ("", "")
        self._asked: tuple[object, Scorer | None, str] = (None, None, "")
        """What the chat model was asked about, its scores, and what to say of them."""

    def follow(self) -> None:
        colleagues, message = self.colleagues, "".join(self.app.desk.conversation.messages[-1:])
        candidates, at = colleagues.candidates(), colleagues.now
        self._asked = self._asked if self._asked[0] == (message, candidates) else (None, None, "")
        scorer = self._asked[1] or colleagues.scorer
        if (state := (message, candidates, at, scorer, self._status, colleagues.team)) == self._routed:
            return
        self._routed = state
        self._show_frame(len(candidates), at)
        self.set_class(
            len(candidates) == 1 and not (candidates[0].keywords or candidates[0].domains), "-idle"
        )
        if not message and candidates:
            self.workers.cancel_group(self, "route")
            self._show(None)
        elif scorer:
            derive(self, "route", lambda: self._route(message, candidates, at, scorer), self._show)
        else:
            size = len(message) + _CHARACTERS_A_PERSONA * len(candidates)
            follow(self, "route", lambda: route(message, candidates, at), self._show, size)

    def on_resize(self) -> None:
        self._show(self._routing)

    def action_clock(self) -> None:
        async def ask() -> None:
            text = (
                "Such as 22:30, 22:30 Asia/Tokyo or 2026-03-29T01:30+00:00. Left empty, it is the real time."
            )
            # In a list, as None is the real time and also a cancel.
            for at in (
                await ask_until(
                    self.app, "Set the clock", text, "Set", "", lambda t: [parse_time(t) if t else None]
                )
                or ()
            ):
                self._set_clock(at)

        self.app.flow(ask)

    def action_earlier(self) -> None:
        self._set_clock(self.colleagues.now - timedelta(hours=1))

    def action_later(self) -> None:
        self._set_clock(self.colleagues.now + timedelta(hours=1))

    def action_now(self) -> None:
        self._set_clock(None)

    def action_semantic(self) -> None:
        async def ask() -> None:
            if self.colleagues.is_busy:
                return self.app.say(self.colleagues.trouble or "Looking for the model…")
            if self.colleagues.scorer:
                return self.app.say("Matching by meaning is on.")
            self.app.desk.read_settings()
            state = await asyncio.to_thread(semantic.state, self.app.desk.settings.semantic_model)
            if state == "ready":
                return self.colleagues.load()
            if state == "no-extra":
                raise PersonaError(
                    "Matching by meaning needs the semantic extra", f"{INSTALL_SEMANTIC}, and start again"
                )
            text = (
                f"This downloads {semantic.MODEL} ({semantic.SIZE}) from Hugging Face, once. It runs on this "
                "machine, for English, and no message or persona is sent anywhere."
            )
            if await self.app.ask(Question("Match by meaning?", text, [Option("Download", "y")])) == 0:
                start(self.app, "semantic", self.colleagues.download)
            return None

        self.app.flow(ask)

    def action_ask_model(self) -> None:
        from persona_tui.chat.relevance import scores
        from persona_tui.ui.chat.setup import ready_server

        async def begin() -> None:
            message, candidates = (
                "".join(self.app.desk.conversation.messages[-1:]),
                self.colleagues.candidates(),
            )
            if not message:
                raise PersonaError("There is no message to score", "type one first")
            if not any(one.domains or one.examples for one in self.colleagues.candidates()):
                raise PersonaError("No persona here has domains or examples to be scored on", "give one some")
            if not (server := await ready_server(self.app)):
                return

            def tell(scorer: Scorer | None, status: str) -> None:
                self._asked = (message, candidates), scorer, status
                self.follow()

            async def ask() -> None:
                try:
                    tell(None, f"Asking {server.model}…")
                    given = dict(zip(candidates, await scores(server, message, candidates), strict=True))
                    tell(
                        lambda _, rest: [given.get(one, math.nan) for one in rest],
                        f"Scores from {server.model}.",
                    )
                except PersonaError as error:
                    tell(None, f"No scores: {error.message}.")
                except asyncio.CancelledError:
                    tell(None, "")
                    raise

            start(self.app, "scores", ask, replacing=True)

        self.app.flow(begin)

    @property
    def _status(self) -> str:
        colleagues, key = self.colleagues, ACTION_WITH_ID["routing.semantic"].key
        if colleagues.team is None:
            return "Reading the other personas…"
        is_off = not (colleagues.scorer or colleagues.is_busy)
        return self._asked[2] or colleagues.trouble or f"Keywords only; {key} here adds meaning." * is_off

    def _set_clock(self, at: datetime | None) -> None:
        self.app.desk.clock = at
        self.follow()

    def _route(self, message: str, candidates: list[Candidate], at: datetime, scorer: Scorer) -> Routing:
        try:
            return route(message, candidates, at, scorer)
        except PersonaError as error:
            self.colleagues.scorer, self.colleagues.trouble = None, f"Keywords only: {error.message}."
            return route(message, candidates, at)

    def _show_frame(self, personas: int, at: datetime) -> None:
        is_set, title = self.app.desk.clock is not None, f"Routing · {counted(personas, 'persona')}"
        clock = plain(f"clock {at:%H:%M}{'*' * is_set}", "bold $text-warning" if is_set else "$text-accent")
        subtitle = clickable(clock, "screen.do('routing.clock')")
        if self.colleagues.scorer is None:
            switch = clickable(plain("by meaning: off", "$text-accent"), "screen.do('routing.semantic')")
            subtitle = switch + " · " + subtitle
        if (frame := (title, subtitle.plain)) != self._frame:
            self._frame, self.border_title, self.border_subtitle = frame, title, subtitle

    def _show(self, routing: Routing | None) -> None:
        self._routing = routing
        if routing is None:
            rows = [note("Type a message to see who answers.")]
        elif not (rows := routing_rows(routing, is_brief=False)):
            rows = [note(f"{BASE_PERSONALITY}. {ACTION_WITH_ID['app.library'].key} leads to the builder.")]
        elif self.height_of(rows, self.text_width) > self.size.height:
            rows = routing_rows(routing, is_brief=True)
        if status := self._status:
            is_news = self.colleagues.trouble or self._asked[2]  # Which a small pane must not hide.
            rows = [note(status, "accent"), *rows] if is_news else [*rows, note(status, "faint")]
        problems = self.colleagues.team.problems[:3] if self.colleagues.team else ()
        self.show(rows + [note(f"Left out: {problem}", "warning") for problem in problems])
        hits = (hit for match in (routing.active if routing else ()) for hit in match.hits)
        self.on_hits([(hit.start, hit.end, "keyword") for hit in hits][:200])
