"""A trial conversation with a persona, and the request that it becomes."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from persona_tui.formats.agent_context import with_project
from persona_tui.formats.base import Format, PersonaState
from persona_tui.model.prompt import Prompt
from persona_tui.model.request import ASSISTANT, USER, Message, Request
from persona_tui.render.prompt import own_request, shaped, with_additions

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Guideline, Verdict
    from persona_tui.behavior.rules import Rules

CONTEXT_KEYS = {"tone": "user_tone", "intent": "intent", "urgency": "urgency"}


def is_shaping_on(format: Format, switch: bool | None) -> bool:
    """Unless the user has switched it, shaping is on only where the format's own runtime shapes."""
    return format.is_shaped if switch is None else switch


@dataclass(frozen=True)
class Shaping:
    """What shaping adds to a request: the guidelines that these rules give, and a base prompt."""

    rules: "Rules"
    base: str = ""


@dataclass(frozen=True)
class Conversation:
    turns: tuple[str, ...] = ()
    message: str = ""
    """The message that is being typed. It counts as the newest turn."""
    overrides: Mapping[str, object] = dataclasses.field(default_factory=dict)
    """The context values that the user has set."""
    replies: Mapping[tuple[str, ...], str] = dataclasses.field(default_factory=dict)
    """The model's replies, keyed by the messages before each, so that editing a turn drops later replies."""

    @property
    def messages(self) -> tuple[str, ...]:
        return (*self.turns, self.message) if self.message.strip() else self.turns

    def chat(self) -> list[Message]:
        """Return the turns to send to a model. They end with the user's last message."""
        turns = []
        messages = self.messages
        for count, message in enumerate(messages, 1):
            turns.append(Message.in_chat(USER, message))
            reply = self.replies.get(messages[:count])
            if reply and count < len(messages):
                turns.append(Message.in_chat(ASSISTANT, reply))
        return turns

    def context(self, labels: Mapping[str, "Verdict"]) -> dict[str, object]:
        """Return what the guidelines are chosen by: the classifiers' labels, unless the user set others."""
        detected = {CONTEXT_KEYS[kind]: verdict.context_value for kind, verdict in labels.items()}
        state = {"topic": "", "turn_count": len(self.messages), "has_tool_results": False}
        return {**detected, **state, **self.overrides}

    def request(self, state: PersonaState, shaping: Shaping | None) -> Request:
        """Return what is sent to the model. Without shaping, that is only what the runtime would send.

        Every preview, chat and test is built here, so each has a coding agent's project in it.
        """
        chat = self.chat()
        if shaping is None:
            return with_project(own_request(state, chat), state)
        request = state.format.request(state, chat)
        if request is None:
            return Request.of(self.prompt(state, shaping), chat)
        return with_additions(with_project(request, state), shaping.base, self._guidelines(state, shaping))

    def prompt(self, state: PersonaState, shaping: Shaping | None) -> Prompt:
        """Return the persona as one text. Shaping adds its base prompt and the guidelines."""
        if shaping is None:
            return own_request(state, self.chat()).prompt
        request = state.format.request(state, self.chat())
        persona = request.prompt if request else state.format.persona(state.values)
        return shaped(shaping.base, persona, self._guidelines(state, shaping))

    def _guidelines(self, state: PersonaState, shaping: Shaping) -> Sequence["Guideline"]:
        # Imported here, so that commands that do not shape start without the rules.
        from persona_tui.behavior.classify import read_labels
        from persona_tui.behavior.guidelines import guidelines

        context = self.context(read_labels(self.messages, shaping.rules))
        return guidelines(context, state.format.persona(state.values), shaping.rules)
