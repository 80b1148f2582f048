"""Asking the model for a scenario's reply, and for its opinion of that reply."""

from collections.abc import Awaitable, Callable

from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import OnWait, ignore
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.scenarios.judging import judge_questions, opinion_from
from persona_tui.scenarios.runner import Answer, ScenarioRunner, is_empty_reply
from persona_tui.scenarios.scenario import Scenario

Sampling = Callable[[Request, int], Request]
"""Adds the settings' parameters, and a seed, to a request."""
_Ask = Callable[[Request], Awaitable[Reply]]


async def answer(
    server: Server,
    runner: ScenarioRunner,
    scenario: Scenario,
    sampling: Sampling,
    seed: int = 1,
    on_wait: OnWait = ignore,
) -> Answer:
    """Get one reply, unless the scenario has its own, and judge it for each `reply_should`."""
    warnings: list[str] = []

    async def ask(request: Request) -> Reply:
        received = await reply(server, request, on_wait=on_wait)
        warnings.extend(received.warnings)
        return received

    if scenario.reply is None:
        received = await ask(sampling(runner.request(scenario), seed))
    else:
        received = Reply(scenario.reply)
    if received.problem or is_empty_reply(received.text):
        return Answer(received.text, received.warnings, received.problem)
    text = runner.as_shown(received.text)
    opinions = {}
    for criterion in scenario.criteria:
        opinions[criterion] = await _opinion(ask, scenario.messages[-1], text, criterion)
    return Answer(received.text, tuple(dict.fromkeys(warnings)), opinions=opinions)


async def _opinion(ask: _Ask, message: str, text: str, criterion: str) -> bool | PersonaError:
    """Return whether the model thinks that a reply does something, or why it gave no verdict."""
    questions = judge_questions(message, text, criterion)
    verdicts: list[Reply] = []
    opinion = None
    while opinion is None:
        verdicts.append(await ask(questions[len(verdicts)]))
        opinion = opinion_from(verdicts)
    return opinion
