"""How soon a message needs its answer."""

from persona_tui.behavior.message import read_message
from persona_tui.behavior.results import Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import TAUGHT, evidence, first_of


def read_urgency(text: str, rules: Rules) -> Verdict:
    message = read_message(text)
    found = rules.urgency.find(message)
    if not found:
        return Verdict("low", reason="no sign of time pressure", fallback=True)
    # "No rush" has the last word, except against a word that the author has called pressing.
    insists = any(found[label][0].signal.name == TAUGHT for label in ("high", "medium") if label in found)
    order = ("high", "medium", "low") if insists else ("low", "high", "medium")
    return first_of([Verdict(label, evidence(found[label], message)) for label in order if label in found])
