"""A scenario: a conversation, with what is expected of a persona in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.model.text import shortened
from persona_tui.scenarios.expectation import Check, Expectation


@dataclass(frozen=True)
class Scenario:
    name: str
    messages: tuple[str, ...]
    reply: str | None
    """A reply that is written in the file. If there is none, the model is asked for one."""
    expectations: tuple[Expectation, ...]
    line: int = 1

    @property
    def is_named_after_message(self) -> bool:
        """Whether its name is only its last message, or the start of it."""
        return self.name in (self.messages[-1], shortened(self.messages[-1]))

    @property
    def needs_model(self) -> bool:
        return any(self.is_model_check(expected) for expected in self.expectations)

    @property
    def criteria(self) -> list[str]:
        """What the model is asked to judge about the reply."""
        return [expected.value for expected in self.expectations if expected.check is Check.REPLY_SHOULD]

    def is_model_check(self, expected: Expectation) -> bool:
        """Return whether a check needs the model, either to write the reply or to judge it."""
        if expected.check is Check.REPLY_SHOULD:
            return True
        return self.reply is None and expected.check.is_about_reply


def needs_routing(scenarios: Sequence[Scenario]) -> bool:
    for scenario in scenarios:
        if any(expected.check is Check.ROUTES_TO for expected in scenario.expectations):
            return True
    return False
