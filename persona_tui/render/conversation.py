"""A conversation, and the prompt that the rules shape for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.guidelines import guidelines
from persona_tui.behavior.labels import Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.formats.base import Format
from persona_tui.model.fields import Values
from persona_tui.model.prompt import Prompt
from persona_tui.render.prompt import shaped

CONTEXT_KEYS = {"tone": "user_tone", "intent": "intent", "urgency": "urgency"}


@dataclass(frozen=True)
class Conversation:
    turns: tuple[str, ...] = ()
    message: str = ""
    """The message that is being typed. It counts as the newest turn."""
    overrides: Mapping[str, object] = field(default_factory=dict)
    """The context values that the user has set."""
    replies: Mapping[tuple[str, ...], str] = field(default_factory=dict)
    """The model's replies, keyed by the messages before each, so that editing a turn drops later replies."""

    @property
    def messages(self) -> tuple[str, ...]:
        return (*self.turns, self.message) if self.message.strip() else self.turns

    def exchange(self) -> list[tuple[str, str]]:
        """Return the roles and texts to send to a model. They end with the user's last message."""
        turns, messages = [], self.messages
        for count, message in enumerate(messages, 1):
            reply = self.replies.get(messages[:count]) if count < len(messages) else None
            turns.append(("user", message))
            if reply:
                turns.append(("assistant", reply))
        return turns

    def context(self, labels: Mapping[str, Verdict]) -> dict[str, object]:
        found = {CONTEXT_KEYS[kind]: verdict.label for kind, verdict in labels.items()}
        state = {"topic": "", "turn_count": len(self.messages), "has_tool_results": False}
        return {**found, **state, **self.overrides}

    def shaped_prompt(self, base: str, format: Format, values: Values, rules: Rules) -> Prompt:
        persona = format.persona(values)
        context = self.context(read_labels(self.messages, rules))
        return shaped(base, format.prompt(values) or persona, guidelines(context, persona, rules))
