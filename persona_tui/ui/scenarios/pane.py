"""Scenarios: their checks, which follow the draft, beside the conversation and the prompt of each."""

import asyncio
from collections.abc import Iterator, Sequence

from textual.app import ComposeResult

from persona_tui.behavior.clean import clean
from persona_tui.chat.replies import Reply, reply
from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import Conversation
from persona_tui.review.replay import SEED, SIGNS, Result, ScenarioRunner, tally
from persona_tui.review.scenarios import Scenario
from persona_tui.store.settings import temperature
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.base import Pane
from persona_tui.ui.chat.setup import ready_server
from persona_tui.ui.flows.editor import edit_file
from persona_tui.ui.playground.explanations import reply_marks
from persona_tui.ui.scenarios.running import stage_of
from persona_tui.ui.widgets.background import derive, start
from persona_tui.ui.widgets.cells import Cell, joined, plain, subtitle, titled
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.syntax import prompt_line
from persona_tui.ui.widgets.text_view import Row, TextView, note

_LOOKS = {"passed": "plus", "failed": "minus", "skipped": "warning"}
_MARGIN = [(" ", "")]


class ScenariosPane(Pane):
    SCOPE = "scenarios"
    BINDINGS = bindings(SCOPE)
    IS_PERSONAL = True

    def compose(self) -> ComposeResult:
        self.list = titled(
            Picker(lambda _: self.action_try(), id="checks", on_move=self._show_detail), "Scenarios"
        )
        self.detail = titled(TextView(id="scenario"), "Conversation")
        self.results: Sequence[Result] = ()
        self._replies: dict[tuple[str, tuple[str, ...]], Reply] = {}
        """The model's, by prompt and messages, so that one to an earlier draft never counts."""
        self._shown: object = None
        self._progress = ""
        yield from (self.list, self.detail)

    @property
    def _scenarios(self) -> Sequence[Scenario]:
        return () if self.session.draft.source.error else self.session.scenarios

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        if self.desk.colleagues:
            self.desk.colleagues.read()

    def show(self) -> None:
        session = self.session
        state = (
            session.draft,
            session.scenarios,
            session.scenarios_error,
            session.rules,
            self.desk.routing_state,
        )
        if state != self._shown:
            self._shown = state
            self._run()

    def action_try(self) -> None:
        async def go(scenario: Scenario) -> None:
            turns, kept = self.desk.conversation.turns, (one.messages[:-1] for one in self._scenarios)
            if turns and turns not in kept:
                text = "The playground has a conversation that is not kept as a scenario."
                if await self.app.ask(Question("Replace it?", text, [Option("Replace it", "y")])) is None:
                    return
            self.desk.converse(Conversation(scenario.messages[:-1], self.desk.conversation.message))
            await self.screen.run_action("playground")
            await self.screen.query_one("PlaygroundPane").run_action(
                f"fill({scenario.messages[-1]!r}, {scenario.reply or ''!r})"
            )

        if chosen := self._scenarios[self.list.cursor :]:
            self.app.flow(lambda: go(chosen[0]))

    def action_edit(self) -> None:
        async def edit() -> None:
            edit_file(self.app, self.session.file.scenarios_path)
            self.session.follow_scenarios()

        self.app.flow(edit)

    def action_ask(self) -> None:
        async def begin() -> None:
            wanted, stage = [one for one in self._scenarios if one.needs_model], stage_of(self.app)
            if not wanted:
                raise PersonaError(
                    "No scenario needs the model", "one does if it has reply checks and no reply"
                )
            if not (server := await ready_server(self.app)):
                return
            heat, stop = temperature(self.desk.settings), ACTION_WITH_ID["scenarios.stop"].key

            async def ask() -> None:
                try:
                    for done, scenario in enumerate(wanted):
                        self._tell(f"asking {done + 1} of {len(wanted)}; {stop} stops")
                        prompt = await asyncio.to_thread(stage().prompt, scenario)
                        turns = Conversation(scenario.messages).exchange()
                        answer = await reply(server, prompt, turns, temperature=heat, seed=SEED)
                        self._replies[prompt, scenario.messages] = answer
                        self._run()
                finally:
                    self._tell("")

            start(self, "model", ask, replacing=True)

        self.app.flow(begin)

    def action_stop(self) -> None:
        self.workers.cancel_group(self, "model")

    def _tell(self, progress: str) -> None:
        self._progress = progress
        subtitle(self.list, progress or (tally(self.results) if self.results else ""))

    def _run(self) -> None:
        stage, scenarios = stage_of(self.app), self._scenarios
        derive(self, "results", lambda: [self._result(stage(), one) for one in scenarios], self._show_results)

    def _result(self, stage: ScenarioRunner, scenario: Scenario) -> Result:
        answer = self._replies.get((stage.prompt(scenario), scenario.messages))
        if answer is None:
            return stage.run(scenario, skip_reason=f"{ACTION_WITH_ID['scenarios.ask'].key} asks the model")
        return (
            stage.run(scenario, skip_reason=answer.problem.message)
            if answer.problem
            else stage.run(scenario, answer.text)
        )

    def _show_results(self, results: Sequence[Result]) -> None:
        self.results = results
        self.list.border_title = plain(f"Scenarios · {self.session.file.scenarios_path.name}")
        rows = [row for index, result in enumerate(results) for row in _rows(result, index)]
        self.list.show(rows or [Row([Cell(self._why_empty(), (), "muted", _MARGIN)])])
        self.detail.display = bool(results)
        self._tell(self._progress)
        self._show_detail()

    def _why_empty(self) -> str:
        if error := self.session.scenarios_error or self.session.draft.source.error:
            return f"Nothing can run until this is fixed: {error}"
        playground, keep = (ACTION_WITH_ID[id].key for id in ("app.playground", "playground.keep"))
        return (
            "No scenarios yet. A scenario is a conversation and what you expect of it, checked at every "
            f"edit. Type a message in the playground ({playground}), and {keep} keeps it as one."
        )

    def _show_detail(self) -> None:
        for result in self.results[self.list.cursor :][:1]:
            scenario = result.scenario
            rows = [Row([Cell(message, gutter=[(" › ", "accent")])]) for message in scenario.messages]
            answer = self._replies.get((result.prompt, scenario.messages))
            if text := scenario.reply or (answer.text if answer and scenario.reply is None else ""):
                marks = reply_marks(clean(text, self.session.rules))
                rows.append(Row([Cell(text, marks, gutter=[(" ↳ ", "accent")])]))
            rows += [note(""), note(" ── The prompt for it", "faint")]
            self.detail.show(rows + [Row([prompt_line(line, _MARGIN)]) for line in result.prompt.split("\n")])


def _rows(result: Result, index: int) -> Iterator[Row]:
    sign = [(f" {SIGNS[result.status]} ", _LOOKS[result.status])]
    yield Row([Cell(result.scenario.name, role="strong", gutter=sign)], index)
    for outcome in sorted(result.outcomes, key=lambda outcome: outcome.status == "passed"):
        detail = f"  {'skipped: ' * (outcome.status == 'skipped')}{outcome.detail}".rstrip()
        sign = [(f"   {SIGNS[outcome.status]} ", _LOOKS[outcome.status])]
        look = "muted" if outcome.status == "passed" else ""
        yield Row(
            [
                joined(
                    (str(outcome.expectation), look),
                    (detail, "error" if outcome.status == "failed" else "warning"),
                    gutter=sign,
                )
            ],
            index,
        )
