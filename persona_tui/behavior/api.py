"""The plain-string view of the rules, for programs that embed a persona."""

import os
from collections.abc import Mapping

from persona_tui.behavior.builtin import BLANK_LINES
from persona_tui.behavior.cleaning import clean
from persona_tui.behavior.intent import read_intent
from persona_tui.behavior.rules import RulesFile
from persona_tui.behavior.urgency import read_urgency
from persona_tui.model.config import PersonaConfig


class IntentInterpreter:
    """Labels a message. `rules` is the path of a `behavior.yaml`, which is re-read when it changes."""

    def __init__(self, *, rules: str | os.PathLike[str] | None = None) -> None:
        self._rules = RulesFile(rules)

    def classify_intent(self, user_input: str) -> str:
        """The first of the ten intents that matches, or "question" if none does."""
        return read_intent(user_input or "", self._rules.current()).label

    def extract_urgency(self, user_input: str) -> str:
        """One of "high", "medium" and "low"."""
        return read_urgency(user_input or "", self._rules.current()).label


class ResponseShaper:
    """Cleans a reply. `rules` is the path of a `behavior.yaml`, which is re-read when it changes."""

    def __init__(self, *, rules: str | os.PathLike[str] | None = None) -> None:
        self._rules = RulesFile(rules)

    def shape_response(
        self,
        response: str,
        persona: PersonaConfig | None = None,
        context: Mapping[str, object] | None = None,
    ) -> str:
        """The reply without its filler. Code is never touched. `persona` and `context` have no effect."""
        return clean(response or "", self._rules.current()).text

    def detect_robotic_patterns(self, text: str) -> list[str]:
        """The filler that `shape_response` would remove, in order."""
        removals = clean(text or "", self._rules.current()).removals
        return [removal.text.strip() for removal in removals if removal.rule != BLANK_LINES]
