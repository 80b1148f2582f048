"""Running one scenario's checks against one state of a persona."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.behavior.rules import Rules
from persona_tui.formats.base import PersonaState
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.request import Request
from persona_tui.model.search import phrase_pattern
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.routing.matching import Routing
from persona_tui.scenarios.expectation import LABELS, Check, Expectation
from persona_tui.scenarios.results import Outcome, Result, Status, worst
from persona_tui.scenarios.scenario import Scenario

Router = Callable[[Values, str], Routing]
"""Routes a message, using the given values for the persona under test."""
_MAX_PERSONAS_NAMED = 5
_NOT_ASKED = "the model was not asked"
_EMPTY_REPLY = "the reply is empty, or holds only reasoning"


@dataclass(frozen=True)
class Answer:
    """One reply from the model, with its opinion of that reply for each `reply_should`."""

    text: str = ""
    warnings: tuple[str, ...] = ()
    problem: PersonaError | None = None
    opinions: Mapping[str, bool | PersonaError] = field(default_factory=dict)
    is_stopped: bool = False
    """Whether the user stopped the run before this reply came."""


@dataclass(frozen=True)
class ScenarioRunner:
    persona: PersonaState
    rules: Rules
    is_shaped: bool
    router: Router | None = None
    routing_problems: Sequence[PersonaError] = ()
    """The errors of the personas that the router could not read. Any of them might have taken the message."""

    def prompt(self, scenario: Scenario) -> str:
        """Return the text that prompt checks read, which is the prompt that is sent."""
        return Conversation(scenario.messages).prompt(self.persona, self._shaping).text

    def request(self, scenario: Scenario) -> Request:
        return Conversation(scenario.messages).request(self.persona, self._shaping)

    def as_shown(self, reply: str) -> str:
        """Return the reply as its user would see it. Only a runtime that shapes replies cleans it."""
        return clean(reply, self.rules).text if self.is_shaped else reply

    def run(
        self, scenario: Scenario, answers: Sequence[Answer] = (), skip_reason: str = _NOT_ASKED
    ) -> Result:
        """Run a scenario's checks. One that needs the model passes only if it does for every answer."""
        prompt = self.prompt(scenario)
        labels = read_labels(scenario.messages, self.rules)
        outcomes = []
        for expected in scenario.expectations:
            if expected.check in LABELS:
                label = labels[expected.check].label
                outcome = _outcome(expected, label == expected.value, f"it is {label}")
            elif expected.check is Check.ROUTES_TO:
                outcome = self._check_routing(expected, scenario.messages[-1])
            elif expected.check.is_about_prompt:
                outcome = _check_text(expected, prompt)
            elif not scenario.is_model_check(expected):
                outcome = self._check_answer(expected, Answer(scenario.reply or ""))
            elif answers:
                outcome = _combined([self._check_answer(expected, answer) for answer in answers])
            else:
                outcome = Outcome(expected, Status.SKIPPED, skip_reason)
            outcomes.append(outcome)
        return Result(scenario, prompt, tuple(outcomes))

    @property
    def _shaping(self) -> Shaping | None:
        return Shaping(self.rules) if self.is_shaped else None

    def _check_answer(self, expected: Expectation, answer: Answer) -> Outcome:
        if answer.is_stopped:
            return Outcome(expected, Status.SKIPPED, "stopped")
        if answer.problem:
            return Outcome(expected, Status.ERROR, answer.problem.problem)
        if is_empty_reply(answer.text):
            return Outcome(expected, Status.ERROR, _EMPTY_REPLY)
        if expected.check is not Check.REPLY_SHOULD:
            return _check_reply(expected, self.as_shown(answer.text))
        opinion = answer.opinions.get(expected.value)
        if opinion is None:
            return Outcome(expected, Status.SKIPPED, "the model has not judged the reply")
        if isinstance(opinion, PersonaError):
            return Outcome(expected, Status.ERROR, f"no verdict: {opinion.message}")
        return Outcome(expected, Status.PASSED if opinion else Status.FAILED, "a model's opinion")

    def _check_routing(self, expected: Expectation, message: str) -> Outcome:
        if self.router is None:
            return Outcome(expected, Status.SKIPPED, "the other personas are not read yet")
        active = self.router(self.persona.values, message).active
        is_active = any(match.candidate.slug == expected.value for match in active)
        if is_active and self.routing_problems:
            return Outcome(expected, Status.ERROR, f"the routing is incomplete: {self.routing_problems[0]}")
        chosen = ", ".join(
            f"{match.candidate.slug} by {match.reason}" for match in active[:_MAX_PERSONAS_NAMED]
        )
        return _outcome(expected, is_active, f"it goes to {chosen or 'no persona'}")


def is_empty_reply(text: str) -> bool:
    """An empty reply must not pass, although it lacks every phrase and is under every limit."""
    _, answer = split_reasoning(text)
    return not answer.strip()


def _combined(outcomes: Sequence[Outcome]) -> Outcome:
    """Return the worst of one check's outcomes over several replies, with its rate."""
    statuses = [outcome.status for outcome in outcomes]
    worst_outcome = outcomes[statuses.index(worst(statuses))]
    runs = sum(status.is_verdict for status in statuses)
    return replace(worst_outcome, passes=statuses.count(Status.PASSED), runs=runs)


def _check_reply(expected: Expectation, reply: str) -> Outcome:
    """A phrase in the reasoning is shown to the user, so it can fail a check, but it is not an answer."""
    outcome = _check_text(expected, reply)
    _, answer = split_reasoning(reply)
    if outcome.status is Status.PASSED and _check_text(expected, answer).status is Status.FAILED:
        return Outcome(expected, Status.FAILED, "it is only in the model's reasoning")
    return outcome


def _check_text(expected: Expectation, text: str) -> Outcome:
    if expected.check is Check.REPLY_MAX_WORDS:
        word_count = len(text.split())
        return _outcome(expected, word_count <= int(expected.value), f"it has {word_count}")
    pattern = phrase_pattern(expected.value, across_lines=expected.check.is_about_prompt)
    is_there = pattern.search(text) is not None
    if expected.check.requires_phrase:
        return _outcome(expected, is_there, "not found")
    return _outcome(expected, not is_there, "it is there")


def _outcome(expected: Expectation, passed: bool, failure: str) -> Outcome:
    if passed:
        return Outcome(expected, Status.PASSED)
    return Outcome(expected, Status.FAILED, failure)
