"""The Scenarios screen: each scenario's checks, run again at every edit."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from textual import on
from textual.app import ComposeResult

from persona_tui.behavior.clean import clean
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation
from persona_tui.scenarios.asking import answer
from persona_tui.scenarios.results import Result, Status, tally
from persona_tui.scenarios.runner import Answer, ScenarioRunner
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.chat_settings import with_sampling
from persona_tui.ui.actions import bindings
from persona_tui.ui.flows.external_editor import edit_file
from persona_tui.ui.pane import Pane
from persona_tui.ui.scenarios.running import runner_factory
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.widgets.cells import MARGIN, Cell, joined
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.highlighting import reply_marks
from persona_tui.ui.widgets.labels import framed, plain, set_subtitle
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread, start_worker

_SIGN_ROLES = {
    Status.PASSED: "plus",
    Status.FAILED: "minus",
    Status.ERROR: "minus",
    Status.SKIPPED: "warning",
}
_DETAIL_ROLES = {
    Status.PASSED: "muted",
    Status.FAILED: "error",
    Status.ERROR: "error",
    Status.SKIPPED: "warning",
}


class ScenariosPane(Pane):
    """The checks of each scenario, beside the conversation and prompt of the selected one."""

    SCOPE = "scenarios"
    BINDINGS = bindings(SCOPE)
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        self.list = framed(Picker(id="checks"), "Scenarios")
        self.detail = framed(TextView(id="scenario"), "Conversation")
        self.results: Sequence[Result] = ()
        # Keyed by all that was sent, so that a reply to an earlier draft never counts.
        self._model_replies: dict[str, Answer] = {}
        self._shown_replies: dict[str, Answer] = {}  # By the scenario's name.
        self._inputs: object = None
        self._progress = ""
        yield from (self.list, self.detail)

    @property
    def _scenarios(self) -> Sequence[Scenario]:
        return () if self.session.draft.source.error else self.session.scenarios

    def enter(self) -> None:
        self.screen.set_focus(self.list)
        if self.app.routing:
            self.app.routing.reload_pool()

    def show(self) -> None:
        session = self.session
        inputs = (
            session.draft,
            session.scenarios,
            session.scenarios_error,
            session.rules,
            session.is_shaping,
            self.app.routing_status,
        )
        if inputs != self._inputs:
            self._inputs = inputs
            self.post_message(self.ActionsChanged())
            self._run_all()

    @on(Picker.Selected)
    def action_try(self) -> None:
        if self.list.cursor < len(self._scenarios):
            self.app.start_flow(self._open_in_playground, self._scenarios[self.list.cursor])

    def action_open_editor(self) -> None:
        self.app.start_flow(self._edit_file)

    def action_ask(self) -> None:
        self.app.start_flow(self._start_asking)

    def action_stop(self) -> None:
        self.workers.cancel_group(self, "model")

    async def _open_in_playground(self, scenario: Scenario) -> None:
        from persona_tui.ui.playground.pane import PlaygroundPane

        turns = self.state.conversation.turns
        if turns and all(turns != kept.messages[:-1] for kept in self._scenarios):
            text = "The playground has a conversation that is not kept as a scenario."
            if not await self.app.ask(Question("Replace it?", text, [Option("Replace it", True, key="y")])):
                return
        self.state.set_conversation(Conversation(scenario.messages[:-1], self.state.conversation.message))
        await self.app.show_screen(ScreenId.PLAYGROUND)
        self.screen.query_one(PlaygroundPane).fill(scenario.messages[-1], scenario.reply or "")

    async def _edit_file(self) -> None:
        edit_file(self.app, self.session.scenarios_path)
        self.session.reload_scenarios()

    async def _start_asking(self) -> None:
        scenarios = [scenario for scenario in self._scenarios if scenario.needs_model]
        if not scenarios:
            raise PersonaError("The source is broken", "fix it first")
        if server := await require_server(self.app):
            ask = partial(self._ask_model, server, scenarios, runner_factory(self.app))
            start_worker(self, "model", ask, exclusive=True)

    async def _ask_model(
        self, server: Server, scenarios: Sequence[Scenario], new_runner: Callable[[], ScenarioRunner]
    ) -> None:
        def sampling(request: Request, seed: int) -> Request:
            return with_sampling(request, self.state.settings, self.session.is_shaping, seed)

        stop_key = self.app.keymap.label("scenarios.stop")
        try:
            for number, scenario in enumerate(scenarios, 1):
                self._show_progress(f"asking {number} of {len(scenarios)}; {stop_key} stops")
                runner = await asyncio.to_thread(new_runner)
                key = await asyncio.to_thread(_key_of, runner, scenario)
                self._model_replies[key] = await answer(
                    server,
                    runner,
                    scenario,
                    sampling,
                    on_wait=lambda wait: self.app.notify(wait.message, timeout=wait.seconds),
                )
                self._run_all()
        finally:
            self._show_progress("")

    def _run_all(self) -> None:
        new_runner = runner_factory(self.app)
        scenarios = self._scenarios
        no_reply_hint = f"{self.app.keymap.label('scenarios.ask')} asks the model"

        def run(scenario: Scenario) -> Result:
            runner = new_runner()
            reply = None
            if self._model_replies:  # Making the key renders the prompt, so it is skipped when possible.
                reply = self._model_replies.get(_key_of(runner, scenario))
            self._shown_replies[scenario.name] = reply or Answer()
            replies = [reply] if reply else []
            return runner.run(scenario, replies, no_reply_hint)

        compute_in_thread(
            self, "results", lambda: [run(scenario) for scenario in scenarios], self._show_results
        )

    def _show_results(self, results: Sequence[Result]) -> None:
        self.results = results
        self.list.border_title = plain(f"Scenarios · {self.session.scenarios_path.name}")
        rows: list[Row] = []
        for index, result in enumerate(results):
            rows += _result_rows(result, index)
        self.list.show(rows or [text_row(self._empty_text(), "muted", MARGIN)])
        self.detail.display = bool(results)
        self._show_progress(self._progress)
        self._show_detail()

    def _show_progress(self, progress: str) -> None:
        self._progress = progress
        summary = tally(self.results) if self.results else ""
        set_subtitle(self.list, progress or summary)

    def _empty_text(self) -> str:
        if error := self.session.scenarios_error or self.session.draft.source.error:
            return f"Nothing can run until this is fixed: {error}"
        playground = self.app.keymap.label("app.playground")
        keep = self.app.keymap.label("playground.keep")
        return (
            "No scenarios yet. A scenario is a conversation and what you expect of it, checked at every "
            f"edit. Type a message in the playground ({playground}), and {keep} keeps it as one."
        )

    @on(Picker.Highlighted)
    def _show_detail(self) -> None:
        if not self.results:
            return
        result = self.results[self.list.cursor]
        rows = [text_row(message, "", [(" › ", "accent")]) for message in result.scenario.messages]
        shown = self._shown_replies.get(result.scenario.name, Answer())
        rows += [text_row(warning, "warning", [(" ⚠ ", "")]) for warning in shown.warnings]
        if shown.problem:
            rows.append(text_row(shown.problem.message, "error", [(f" {Status.ERROR.sign} ", "")]))
        text = result.scenario.reply or shown.text
        is_shaping = self.session.is_shaping
        if text:
            marks = reply_marks(clean(text, self.session.rules)) if is_shaping else []
            rows.append(Row([Cell(text, marks, gutter=[(" ↳ ", "accent")])]))
        shaping = "on" if is_shaping else "off"
        caption = f" ── Prompt, shaping {shaping}"
        rows += [text_row(""), text_row(caption, "faint")]
        self.detail.show(rows + prompt_rows(result.prompt))


def _key_of(runner: ScenarioRunner, scenario: Scenario) -> str:
    request = runner.request(scenario)
    return repr((request.sent_messages(), request.parameters, scenario.reply, scenario.criteria))


def _result_rows(result: Result, index: int) -> Iterator[Row]:
    sign = [(f" {result.status.sign} ", _SIGN_ROLES[result.status])]
    yield Row([Cell(result.scenario.name, role="strong", gutter=sign)], index)
    for outcome in sorted(result.outcomes, key=lambda outcome: outcome.status is Status.PASSED):
        status = outcome.status
        detail = f"  {outcome.detail}" if status.is_verdict else f"  {status}: {outcome.detail}"
        cell = joined(
            (str(outcome.expectation), "muted" if status is Status.PASSED else ""),
            (detail.rstrip(), _DETAIL_ROLES[status]),
            gutter=[(f"   {status.sign} ", _SIGN_ROLES[status])],
        )
        yield Row([cell], index)
