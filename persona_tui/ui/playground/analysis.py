"""All that the playground shows about a conversation, worked out in one go off the UI thread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from persona_tui.behavior.classify import looks_english, read_labels
from persona_tui.behavior.guidelines import guidelines
from persona_tui.behavior.labels import Evidence, Guideline, Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.model.persona import PersonaConfig
from persona_tui.render.prompt import Conversation
from persona_tui.ui.widgets.palette import Mark


@dataclass(frozen=True)
class Analysis:
    conversation: Conversation
    labels: Mapping[str, Verdict]
    context: Mapping[str, object]
    guidelines: Sequence[Guideline]
    cascade: Sequence[str]
    is_english: bool

    @classmethod
    def of(cls, conversation: Conversation, persona: PersonaConfig | None, rules: Rules) -> "Analysis":
        messages = conversation.messages
        labels = read_labels(messages, rules)
        context = conversation.context(labels)
        is_english = not messages or looks_english(messages[-1])
        return cls(
            conversation, labels, context, guidelines(context, persona, rules), rules.cascade, is_english
        )

    def marks(self, message: int) -> list[Mark]:
        """The words behind the labels, in one of the messages."""
        return [(found.start, found.end, role) for role, found, at in self._evidence() if at == message]

    def _evidence(self) -> Iterator[tuple[str, Evidence, int]]:
        last = len(self.conversation.messages) - 1
        for kind, verdict in self.labels.items():
            for loser in verdict.outranked if kind == "intent" else ():
                yield from (("outranked", found, last) for found in loser.evidence)
            yield from (
                (kind, found, found.message if kind == "tone" else last) for found in verdict.evidence
            )
