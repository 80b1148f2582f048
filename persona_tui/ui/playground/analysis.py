"""What the rules make of a conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.guidelines import guidelines
from persona_tui.behavior.labels import Guideline, Verdict
from persona_tui.behavior.language import looks_english
from persona_tui.behavior.rules import Rules
from persona_tui.model.persona import PersonaConfig
from persona_tui.render.conversation import CONTEXT_KEYS, Conversation
from persona_tui.ui.widgets.cells import Mark

DEFAULT = "default"
SET_BY_HAND = "set by hand"
MAX_QUOTE_CHARACTERS = 26  # Of the words that are shown as evidence for a label.


@dataclass(frozen=True)
class MessageAnalysis:
    conversation: Conversation
    labels: Mapping[str, Verdict]
    context: Mapping[str, object]
    guidelines: Sequence[Guideline]
    intent_order: Sequence[str]
    is_english: bool

    @classmethod
    def of(cls, conversation: Conversation, persona: PersonaConfig | None, rules: Rules) -> "MessageAnalysis":
        messages = conversation.messages
        labels = read_labels(messages, rules)
        context = conversation.context(labels)
        is_english = not messages or looks_english(messages[-1])
        applicable = guidelines(context, persona, rules)
        return cls(conversation, labels, context, applicable, rules.cascade, is_english)

    @property
    def label_names(self) -> dict[str, str]:
        """The label of each kind, whether it was read or set by hand."""
        return {kind: str(self.context[key]) for kind, key in CONTEXT_KEYS.items() if key in self.context}

    def is_set_by_hand(self, kind: str) -> bool:
        return CONTEXT_KEYS[kind] in self.conversation.overrides

    def is_default(self, kind: str) -> bool:
        """Whether neither a rule nor the user gave this label."""
        return kind in self.labels and self.labels[kind].fallback and not self.is_set_by_hand(kind)

    def marks(self, message: int) -> list[Mark]:
        """Return the words in one message that caused a label. Only the tone looks at earlier messages."""
        is_last = message == len(self.conversation.messages) - 1
        marks = []
        for kind, verdict in self.labels.items():
            if kind == "intent" and is_last:
                for loser in verdict.outranked:
                    marks += [(evidence.start, evidence.end, "outranked") for evidence in loser.evidence]
            for evidence in verdict.evidence:
                is_in_message = (evidence.message == message) if kind == "tone" else is_last
                if is_in_message:
                    marks.append((evidence.start, evidence.end, kind))
        return marks
