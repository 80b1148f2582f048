"""The part of a scenario that needs a model: its replies, and its opinion of them for `reply_should`."""

import re
from collections.abc import Callable

from persona_tui.behavior.markdown import split_reasoning
from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.model.text import quoted
from persona_tui.review.replay import Answer, ScenarioRunner
from persona_tui.review.scenarios import REPLY_SHOULD, Scenario

Sampling = Callable[[Request, int], Request]
"""Adds the settings' parameters, and a seed, to a request."""
_JUDGE = "You check what an assistant's reply does. Answer with one word: yes or no."
_AGREES_WITH_ALL = "the model also says yes to the opposite of reply_should, so judge with a larger one"
_QUESTION = (
    "The user said:\n{message}\n\nThe assistant replied:\n{reply}\n\n"
    "Yes or no: does the reply {criterion}? Start your answer with Yes or No."
)


async def answer(
    server: Server, runner: ScenarioRunner, scenario: Scenario, sampling: Sampling, run: int = 1
) -> Answer:
    """Get one reply, unless the scenario has its own, and judge it. Run N has the seed N, for repeats."""
    received = Reply(scenario.reply or "")
    if scenario.reply is None:
        received = await reply(server, sampling(runner.request(scenario), run))
    if received.problem:
        return Answer(received.text, received.warnings, received.problem)
    _, text = split_reasoning(runner.as_shown(scenario, received.text))
    criteria = [one.value for one in scenario.expectations if one.check == REPLY_SHOULD]
    message = scenario.messages[-1]
    opinions = {one: await opinion(server, message, text, one) for one in criteria}
    agreed = next((one for one in criteria if opinions[one] is True), None)
    warnings = received.warnings
    # A very small model says yes to anything. Asking the opposite, once, shows that.
    if run == 1 and agreed and await opinion(server, message, text, f"fail to {agreed}") is True:
        warnings = (*warnings, _AGREES_WITH_ALL)
    return Answer(received.text, warnings, opinions=opinions)


async def opinion(server: Server, message: str, text: str, criterion: str) -> bool | PersonaError:
    """Return whether the model thinks that a reply does something, or why it gave no opinion."""
    question = _QUESTION.format(message=message, reply=text, criterion=criterion.strip().rstrip("."))
    received = await reply(server, Request.for_question(question, _JUDGE, temperature=0, seed=1))
    _, verdict = split_reasoning(received.text)
    if found := re.match(r"\W*(?:(?:answer|verdict)\W+)?(yes|no)\b", verdict, re.IGNORECASE):
        return found[1].lower() == "yes"
    return received.problem or PersonaError(f"the model judged neither yes nor no, but {quoted(verdict)}")
