"""The messages on which versions of a persona are compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from persona_tui.render.conversation import Conversation
from persona_tui.scenarios.scenario import Scenario


@dataclass(frozen=True)
class Trial:
    """One message to answer, with the turns before it. Every version gets the same earlier turns."""

    conversation: Conversation
    scenario: Scenario | None = None
    is_added: bool = False
    """Whether the user added it only for comparing."""

    @property
    def message(self) -> str:
        return self.conversation.messages[-1]


def trials_of(conversation: Conversation, added: Sequence[str], scenarios: Sequence[Scenario]) -> list[Trial]:
    """Return the conversation's messages, the added ones, then the scenarios. None is listed twice."""
    scenario_trials = []
    for scenario in scenarios:
        # A check shown under the model's reply must be about that reply, not one written in the file.
        scenario_trials.append(Trial(Conversation(scenario.messages), replace(scenario, reply=None)))

    candidates = []
    for count in range(1, len(conversation.messages) + 1):
        candidates.append(Trial(replace(conversation, turns=conversation.messages[:count], message="")))
    for message in added:
        candidates.append(Trial(Conversation((message,)), is_added=True))

    listed_chats = [trial.conversation.chat() for trial in scenario_trials]
    trials = []
    for trial in candidates:
        chat = trial.conversation.chat()
        if chat not in listed_chats:
            listed_chats.append(chat)
            trials.append(trial)
    return trials + scenario_trials
