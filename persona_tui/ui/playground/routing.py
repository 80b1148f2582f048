"""The routing pane: which of the personas around this one answer the message."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from textual import getters

from persona_tui.model.errors import PersonaError
from persona_tui.model.wording import counted
from persona_tui.routing import semantic
from persona_tui.routing.candidate import Candidate
from persona_tui.routing.clock import moment
from persona_tui.routing.matching import Routing, Scorer, route
from persona_tui.store import library
from persona_tui.store.team import (
    BASE_PERSONALITY,
    INSTALL_SEMANTIC,
    Team,
    is_member,
    ready_scorer,
    team_folder,
)
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.base import BaseApp
from persona_tui.ui.library.shelf import Shelf
from persona_tui.ui.playground.routing_rows import routing_rows
from persona_tui.ui.widgets.background import derive, follow, in_daemon, start
from persona_tui.ui.widgets.cells import clickable, plain
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion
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
        self.team = Team({}, {}, ())
        self._shelves: dict[Path, Shelf] = {}
        self._scorer: Scorer | None = None
        self._status = "Loading…"
        """Why there is no matching by meaning, while there is none."""
        self._is_downloading = False
        self._routed: object = None
        self._frame = ("", "")

    def read(self) -> None:
        """The personas around this one, and the model if it is at hand."""
        folder = team_folder(self.app.session.file, self.app.desk.folder)
        shelf = self._shelves.setdefault(folder, Shelf(self.app))

        async def read() -> None:
            await shelf.fill(library.under(folder), lambda: None)
            self.team = await asyncio.to_thread(Team.of, list(shelf.items.values()))
            self.follow()

        start(self, "team", read, replacing=True)
        if self._scorer is None and not self._is_downloading:
            start(self, "model", self._load)

    def candidates(self) -> list[Candidate]:
        """The drafts of open personas stand in for their files."""
        members = dict(self.team.members)
        for session in self.app.desk.sessions:
            file, is_front = session.file, session is self.app.session
            if (file.real_path in members or (is_front and is_member(file))) and (persona := session.persona):
                slug, weight = file.slug(session.draft.values), self.team.live_weights.get(file.real_path)
                members[file.real_path] = Candidate.of(slug, persona, weight)
        return list(members.values())

    def follow(self) -> None:
        desk, scorer = self.app.desk, self._scorer
        message, candidates = "".join(desk.conversation.messages[-1:]), self.candidates()
        at = desk.clock or datetime.now().astimezone().replace(second=0, microsecond=0)
        if (state := (message, candidates, at, scorer, self._status)) == self._routed:
            return
        self._routed = state
        self._show_frame(len(candidates), at)
        self.set_class(
            len(candidates) == 1 and not (candidates[0].keywords or candidates[0].domains), "-idle"
        )
        if not message:
            self.workers.cancel_group(self, "route")
            self._show(None, bool(candidates))
        elif scorer:
            derive(self, "route", lambda: self._route(message, candidates, at, scorer), self._show)
        else:
            size = len(message) + _CHARACTERS_A_PERSONA * len(candidates)
            follow(self, "route", lambda: route(message, candidates, at), self._show, size)

    def action_clock(self) -> None:
        async def ask() -> None:
            text = (
                "Such as 22:30, 22:30 Asia/Tokyo or 2026-03-29T01:30+00:00. Left empty, it is the real time."
            )
            if (typed := await self.app.ask(TextQuestion("Set the clock", text, "Set"))) is not None:
                self._set_clock(moment(typed) if typed.strip() else None)

        self.app.flow(ask)

    def action_earlier(self) -> None:
        self._move_clock(-1)

    def action_later(self) -> None:
        self._move_clock(1)

    def action_now(self) -> None:
        self._set_clock(None)

    def action_semantic(self) -> None:
        async def ask() -> None:
            if self._scorer or self._is_downloading:
                return self.app.say("Matching by meaning is on." if self._scorer else self._status)
            if await asyncio.to_thread(semantic.state, None) == "no-extra":
                raise PersonaError(
                    "Matching by meaning needs the semantic extra", f"{INSTALL_SEMANTIC}, and start again"
                )
            text = (
                f"This downloads {semantic.MODEL} ({semantic.SIZE}) from Hugging Face, once. It runs on this "
                "machine, for English, and no message or persona is sent anywhere."
            )
            if await self.app.ask(Question("Match by meaning?", text, [Option("Download", "y")])) == 0:
                start(self, "model", self._download)
            return None

        self.app.flow(ask)

    def _move_clock(self, hours: int) -> None:
        self._set_clock(
            (self.app.desk.clock or datetime.now().astimezone().replace(minute=0)) + timedelta(hours=hours)
        )

    def _set_clock(self, at: datetime | None) -> None:
        self.app.desk.clock = at
        self.follow()

    async def _download(self) -> None:
        progress = [0.0]
        self._is_downloading, task = (
            True,
            asyncio.ensure_future(in_daemon(semantic.download, progress.append)),
        )
        while not task.done():
            self._tell(f"Downloading the model: {progress[-1]:.0%}")
            await asyncio.wait([task], timeout=0.1)
        self._is_downloading = False
        if isinstance(error := task.exception(), PersonaError):
            return self._tell(f"Keywords only: {error.message}.")
        task.result()
        return await self._load()

    async def _load(self) -> None:
        try:
            self._scorer = await asyncio.to_thread(ready_scorer)
        except PersonaError as error:
            return self._tell(f"Keywords only: {error}.")
        key = ACTION_WITH_ID["routing.semantic"].key
        return self._tell(
            "" if self._scorer else f"Keywords only. To match by meaning, press {key} in this pane."
        )

    def _tell(self, status: str) -> None:
        self._status = status
        self.follow()

    def _route(self, message: str, candidates: list[Candidate], at: datetime, scorer: Scorer) -> Routing:
        try:
            return route(message, candidates, at, scorer)
        except PersonaError as error:
            self._scorer, self._status = None, f"Keywords only: {error.message}."
            return route(message, candidates, at)

    def _show_frame(self, personas: int, at: datetime) -> None:
        is_set = self.app.desk.clock is not None
        clock = plain(f"clock {at:%H:%M}{'*' * is_set}", "bold $text-warning" if is_set else "$text-accent")
        title, subtitle = (
            f"Routing · {counted(personas, 'persona')}",
            clickable(clock, "screen.do('routing.clock')"),
        )
        if self._scorer is None:
            subtitle = (
                clickable(plain("by meaning: off", "$text-accent"), "screen.do('routing.semantic')")
                + " · "
                + subtitle
            )
        if (frame := (title, subtitle.plain)) != self._frame:
            self._frame, self.border_title, self.border_subtitle = frame, title, subtitle

    def _show(self, routing: Routing | None, has_personas: bool = True) -> None:
        if routing and routing.active:
            rows = routing_rows(routing)
        elif routing is None and has_personas:
            rows = [note("Type a message to see who answers.")]
        else:
            rows = [note(f"{BASE_PERSONALITY}. The library builds the first.")]
        rows += [note(self._status, "faint")] * bool(self._status)
        self.show(rows + [note(f"Left out: {problem}", "warning") for problem in self.team.problems[:3]])
        hits = (hit for match in (routing.active if routing else ()) for hit in match.hits)
        self.on_hits([(hit.start, hit.end, "keyword") for hit in hits][:200])
