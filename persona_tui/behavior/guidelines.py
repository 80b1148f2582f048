"""Choosing the guidelines for the next reply, from a conversation's labels and a persona's habits."""

from collections.abc import Iterator, Mapping

from persona_tui.behavior.labels import LONG_CONVERSATION, Guideline
from persona_tui.behavior.rules import Rules
from persona_tui.behavior.signals import Message
from persona_tui.model.brief import profile_values
from persona_tui.model.persona import PersonaConfig

_Trigger = tuple[tuple[str, ...], str]
"""The keys of a guideline in `guidelines.yaml`, and a description of why it applies."""


def guidelines(
    context: Mapping[str, object] | None, persona: PersonaConfig | None, rules: Rules
) -> list[Guideline]:
    found = []
    for keys, trigger in _triggers(context or {}, rules):
        if text := rules.guideline_texts.get(keys):
            found.append(Guideline(text, trigger))
    if persona is None:
        return found
    for name, value in profile_values(persona.profile).items():
        keys = tuple(name.removeprefix("profile.").split("."))
        if value is True and (text := rules.guideline_texts.get(keys)):
            found.append(Guideline(text, name, name))
    for field in ("behavioral_tendencies", "response_style_rules"):
        found += [Guideline(item.strip(), field, field) for item in getattr(persona, field) if item.strip()]
    return found


def should_be_concise(context: Mapping[str, object] | None) -> bool:
    return _brevity(context or {}) is not None


def tone_adaptation(tone: str, rules: Rules) -> str:
    return rules.guideline_texts.get(("tone", tone), "")


def _triggers(context: Mapping[str, object], rules: Rules) -> Iterator[_Trigger]:
    tone, urgency, intent, topic = (context.get(key) for key in ("user_tone", "urgency", "intent", "topic"))
    yield ("tone", str(tone)), f"tone: {tone}"
    if brevity := _brevity(context):
        yield brevity
    if context.get("has_tool_results"):
        yield ("tool_results",), "tool results"
    yield ("urgency", str(urgency)), f"urgency: {urgency}"
    yield ("intent", str(intent)), f"intent: {intent}"
    if isinstance(topic, str) and topic and "technical" in rules.tone.find(Message(topic)):
        yield ("technical_topic",), "technical topic"


def _brevity(context: Mapping[str, object]) -> _Trigger | None:
    """Return the strongest reason to keep the reply short, if there is one."""
    if context.get("urgency") == "high":
        return ("brevity", "high_urgency"), "urgency: high"
    if context.get("user_tone") == "brief":
        return ("brevity", "brief_tone"), "tone: brief"
    turns = context.get("turn_count")
    if isinstance(turns, int | float) and turns >= LONG_CONVERSATION:
        return ("brevity", "long_conversation"), f"turn count: {turns}"
    return None
