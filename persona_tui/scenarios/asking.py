"""Asking the model for a scenario's reply, and for its opinion of that reply."""

import re
from collections.abc import Awaitable, Callable

from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import OnWait, ignore
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.model.text import quoted
from persona_tui.scenarios.runner import Answer, ScenarioRunner, is_empty_reply
from persona_tui.scenarios.scenario import Scenario

Sampling = Callable[[Request, int], Request]
"""Adds the settings' parameters, and a seed, to a request."""
_Ask = Callable[[Request], Awaitable[Reply]]
_JUDGE = "You check what an assistant's reply does. Answer with one word: yes or no."
_QUESTION = (
    "The user said:\n{message}\n\nThe assistant replied:\n{reply}\n\n"
    "Yes or no: does the reply {criterion}? Start your answer with Yes or No."
)
_YES_OR_NO = re.compile(r"\W*(?:(?:answer|verdict)\W+)?(yes|no)\b", re.IGNORECASE)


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
    _, text = split_reasoning(runner.as_shown(received.text))
    opinions = {}
    for criterion in scenario.criteria:
        opinions[criterion] = await _opinion(ask, scenario.messages[-1], text, criterion)
    return Answer(received.text, tuple(dict.fromkeys(warnings)), opinions=opinions)


async def _opinion(ask: _Ask, message: str, text: str, criterion: str) -> bool | PersonaError:
    """Return whether the model thinks that a reply does something, or why it gave no verdict."""
    try:
        if not await _agrees(ask, message, text, criterion):
            return False
        # A very small model says yes to anything, so a yes counts only with a no to the opposite.
        if await _agrees(ask, message, text, f"fail to {criterion}"):
            return PersonaError("the model also says yes to the opposite", "judge with a larger one")
    except PersonaError as error:
        return error
    return True


async def _agrees(ask: _Ask, message: str, text: str, criterion: str) -> bool:
    question = _QUESTION.format(message=message, reply=text, criterion=criterion.strip().rstrip("."))
    received = await ask(Request.for_question(question, _JUDGE, temperature=0, seed=1))
    if received.problem:
        raise received.problem
    _, verdict = split_reasoning(received.text)
    match = _YES_OR_NO.match(verdict)
    if match is None:
        raise PersonaError(f"the model judged neither yes nor no, but {quoted(verdict)}")
    return match[1].lower() == "yes"
