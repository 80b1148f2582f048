"""Turns the labels of a conversation, and a persona's habits, into directions for the next reply."""

from collections.abc import Iterator, Mapping

from persona_tui.behavior.labels import LONG_CONVERSATION, Guideline
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import Message
from persona_tui.model.blocks import profile_values
from persona_tui.model.persona import PersonaConfig

_PERSONA_FIELDS = ("behavioral_tendencies", "response_style_rules")


def guidelines(
    context: Mapping[str, object] | None, persona: PersonaConfig | None, rules: Rules
) -> list[Guideline]:
    found = [
        Guideline(text, signal)
        for keys, signal in _signals(context or {}, rules)
        if (text := rules.wording.get(keys))
    ]
    for name, is_on in profile_values(persona.profile if persona else None).items():
        if is_on is True and (text := rules.wording.get(tuple(name.split(".")[1:]))):
            found.append(Guideline(text, name, name))
    for field in _PERSONA_FIELDS if persona else ():
        items = (item.strip() for item in getattr(persona, field))
        found += [Guideline(item, field, field) for item in items if item]
    return found


def should_be_concise(context: Mapping[str, object] | None) -> bool:
    return _brevity(context or {}) is not None


def tone_adaptation(tone: str, rules: Rules) -> str:
    return rules.wording.get(("tone", tone), "")


def _signals(context: Mapping[str, object], rules: Rules) -> Iterator[tuple[tuple[str, ...], str]]:
    """The keys of each guideline that applies, with what called for it."""
    tone, urgency, intent, topic = (context.get(key) for key in ("user_tone", "urgency", "intent", "topic"))
    yield ("tone", str(tone)), f"tone: {tone}"
    if brevity := _brevity(context):
        yield ("brevity", brevity[0]), brevity[1]
    if context.get("has_tool_results"):
        yield ("tool_results",), "tool results"
    yield ("urgency", str(urgency)), f"urgency: {urgency}"
    yield ("intent", str(intent)), f"intent: {intent}"
    if isinstance(topic, str) and topic and _is_technical(topic, rules):
        yield ("technical_topic",), "technical topic"


def _brevity(context: Mapping[str, object]) -> tuple[str, str] | None:
    """The most pressing reason to be short, and its signal."""
    if context.get("urgency") == "high":
        return "high_urgency", "urgency: high"
    if context.get("user_tone") == "brief":
        return "brief_tone", "tone: brief"
    turns = context.get("turn_count")
    if isinstance(turns, int | float) and turns >= LONG_CONVERSATION:
        return "long_conversation", f"turn count: {turns}"
    return None


def _is_technical(topic: str, rules: Rules) -> bool:
    return "technical" in rules.tone.find(Message(topic))
