"""Running scenarios against a persona, with or without a model, and comparing the runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.behavior.markdown import split_reasoning
from persona_tui.behavior.rules import Rules
from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server
from persona_tui.formats.base import PersonaState
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, Values, items_of
from persona_tui.model.instructions import instructions_in
from persona_tui.model.prompt import Request
from persona_tui.model.search import phrase_pattern
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted
from persona_tui.model.wording import Force
from persona_tui.render.prompt import Conversation, Shaping, system_prompt
from persona_tui.review.scenarios import LABELS, REPLY_SHOULD, Expectation, Scenario
from persona_tui.routing.matching import Routing

Status = Literal["passed", "failed", "skipped"]
SIGNS = {"passed": "✓", "failed": "✗", "skipped": "–"}
Router = Callable[[Values, str], Routing]
"""Routes a message, with the given values standing in for those of the persona under test."""
NEEDS_MODEL = "the model was not asked"


@dataclass(frozen=True)
class Answer:
    """One reply from the model, with its opinion of that reply for each `reply_should`."""

    text: str = ""
    warnings: tuple[str, ...] = ()
    problem: PersonaError | None = None
    opinions: Mapping[str, bool | PersonaError] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    expectation: Expectation
    status: Status
    detail: str = ""
    passes: int = 0
    runs: int = 0
    """For a check that needs the model, how many replies were checked."""

    @property
    def rate(self) -> str:
        return f"{self.passes} of {self.runs}"

    def __str__(self) -> str:
        return f"{self.expectation} ({self.detail})" if self.detail else str(self.expectation)


@dataclass(frozen=True)
class Result:
    scenario: Scenario
    prompt: str
    outcomes: tuple[Outcome, ...]

    @property
    def status(self) -> Status:
        """A scenario passes only if it has checks, and all of them ran and passed."""
        statuses = {outcome.status for outcome in self.outcomes}
        if "failed" in statuses:
            return "failed"
        return "passed" if statuses == {"passed"} else "skipped"


@dataclass(frozen=True)
class ScenarioRunner:
    persona: PersonaState
    rules: Rules
    is_shaped: bool
    router: Router | None = None

    def prompt(self, scenario: Scenario) -> str:
        """Return the text that prompt checks read. It is always shaped, so that they can check the rules."""
        return Conversation(scenario.messages).shaped_prompt(self.persona, Shaping(self.rules)).text

    def request(self, scenario: Scenario) -> Request:
        shaping = Shaping(self.rules) if self.is_shaped else None
        return Conversation(scenario.messages).request(self.persona, shaping)

    def as_shown(self, scenario: Scenario, reply: str) -> str:
        """A runtime that does not shape shows its user the model's reply as it came."""
        return clean(reply, self.rules).text if self.is_shaped or scenario.reply is not None else reply

    def run(
        self, scenario: Scenario, answers: Sequence[Answer] = (), skip_reason: str = NEEDS_MODEL
    ) -> Result:
        """Run a scenario's checks. One that needs the model passes only if it does for every answer."""
        prompt, labels = self.prompt(scenario), read_labels(scenario.messages, self.rules)

        def check(expected: Expectation) -> Outcome:
            if expected.check in LABELS:
                label = labels[expected.check].label
                return _outcome(expected, label == expected.value, f"it is {label}")
            if expected.check == "routes_to":
                return self._check_routing(expected, scenario.messages[-1])
            if scenario.is_model_check(expected):
                outcomes = [self._check_answer(scenario, expected, answer) for answer in answers]
                return _combined(outcomes) if outcomes else Outcome(expected, "skipped", skip_reason)
            is_of_prompt = expected.check.startswith("prompt_")
            return _check_text(
                expected, prompt if is_of_prompt else self.as_shown(scenario, scenario.reply or "")
            )

        return Result(scenario, prompt, tuple(map(check, scenario.expectations)))

    def _check_answer(self, scenario: Scenario, expected: Expectation, answer: Answer) -> Outcome:
        if answer.problem:
            return Outcome(expected, "skipped", answer.problem.problem)
        if expected.check != REPLY_SHOULD:
            return _check_text(expected, self.as_shown(scenario, answer.text))
        if isinstance(opinion := answer.opinions[expected.value], PersonaError):
            return Outcome(expected, "skipped", opinion.problem)
        return Outcome(expected, "passed" if opinion else "failed", "a model's opinion")

    def _check_routing(self, expected: Expectation, message: str) -> Outcome:
        if self.router is None:
            return Outcome(expected, "skipped", "the other personas are not read yet")
        active = self.router(self.persona.values, message).active
        is_active = any(match.candidate.slug == expected.value for match in active)
        chosen = ", ".join(f"{match.candidate.slug} by {match.reason}" for match in active[:5])
        return _outcome(expected, is_active, f"it goes to {chosen or 'no persona'}")


def _combined(outcomes: Sequence[Outcome]) -> Outcome:
    worst = min(outcomes, key=lambda one: ("failed", "skipped", "passed").index(one.status))
    statuses = [one.status for one in outcomes]
    return replace(worst, passes=statuses.count("passed"), runs=len(statuses) - statuses.count("skipped"))


def _check_text(expected: Expectation, text: str) -> Outcome:
    if expected.check.endswith("_max_words"):
        words = len(text.split())
        return _outcome(expected, words <= int(expected.value), f"it has {words}")
    is_there = bool(
        phrase_pattern(expected.value, across_lines=expected.check.startswith("prompt_")).search(text)
    )
    if expected.check.endswith("_contains"):
        return _outcome(expected, is_there, "not found")
    return _outcome(expected, not is_there, "it is there")


def boundary_checks(persona: PersonaState) -> list[str]:
    """Return texts for `prompt_contains` that fail if a boundary goes, or the heading that gives it force."""
    texts = list(items_of(persona.values.get(BOUNDARIES)))
    for prose in (one for one in persona.format.fields if not one.is_list):
        for one in instructions_in(prose, persona.values[prose.name]):
            if one.inherited_force is Force.FORBIDS and one.section and one.section.force is Force.FORBIDS:
                texts.append(one.section.title)
            if one.is_boundary:
                texts.append(one.text)
    prompt = system_prompt(persona).text
    sent = (persona.format.expand(text, persona.values) for text in dict.fromkeys(texts))
    return [text for text in sent if phrase_pattern(text).search(prompt)]


def _outcome(expected: Expectation, passed: bool, failure: str) -> Outcome:
    return Outcome(expected, "passed") if passed else Outcome(expected, "failed", failure)


@dataclass(frozen=True)
class ResultChange:
    """One scenario's results for two versions of a persona."""

    old: Result
    new: Result

    @property
    def lines(self) -> tuple[list[str], list[str]]:
        """The lines removed from the prompt, and the lines added to it."""
        old, new = self.old.prompt.split("\n"), self.new.prompt.split("\n")
        removed, added = [], []
        for old_range, new_range in differences(old, new):
            removed += [old[index] for index in old_range if old[index].strip()]
            added += [new[index] for index in new_range if new[index].strip()]
        return removed, added

    @property
    def changed_outcomes(self) -> list[tuple[Outcome, Outcome]]:
        """The old and new outcomes of each check that passed on one side and failed on the other."""
        pairs = zip(self.old.outcomes, self.new.outcomes, strict=True)
        return [(old, new) for old, new in pairs if {old.status, new.status} == {"passed", "failed"}]

    def changed_to(self, status: Status) -> list[Outcome]:
        return [new for _, new in self.changed_outcomes if new.status == status]


def tally(results: Sequence[Result]) -> str:
    """Count the checks by status, as in "3 passed, 1 failed"."""
    statuses = [outcome.status for result in results for outcome in result.outcomes]
    counts = (f"{statuses.count(status)} {status}" for status in SIGNS if status in statuses)
    text = ", ".join(counts) or "no checks"
    return f"{text}, so nothing was checked" if set(statuses) == {"skipped"} else text


# Asking the model for replies, and for its opinion of them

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
