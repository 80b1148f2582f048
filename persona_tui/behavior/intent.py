"""What a message wants: the first intent in the cascade whose rules match."""

from persona_tui.behavior.message import read_message
from persona_tui.behavior.results import Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import evidence, first_of


def read_intent(text: str, rules: Rules) -> Verdict:
    message = read_message(text)
    found = rules.intent.find(message)
    if not found:
        return Verdict("question", reason="no rule matched", fallback=True)
    matched = [label for label in rules.cascade if label in found]
    return first_of([Verdict(label, evidence(found[label], message)) for label in matched])
