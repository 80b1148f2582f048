"""Choosing the guidelines for the next reply, from a conversation's labels and a persona's habits."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from persona_tui.behavior.labels import DEFAULT_INTENT, LONG_CONVERSATION, Guideline
from persona_tui.behavior.message import TokenizedMessage
from persona_tui.behavior.rules import Rules
from persona_tui.model.brief import profile_values
from persona_tui.model.persona import PersonaConfig


class _Trigger(NamedTuple):
    keys: tuple[str, ...]
    """The path to a guideline in `data/guidelines.yaml`."""
    reason: str


def guidelines(
    context: Mapping[str, object] | None, persona: PersonaConfig | None, rules: Rules
) -> list[Guideline]:
    chosen = []
    for trigger in _triggers(context or {}, rules):
        if text := rules.guideline_texts.get(trigger.keys):
            chosen.append(Guideline(text, trigger.reason))
    if persona is not None:
        chosen.extend(_persona_guidelines(persona, rules))
    return chosen


def _persona_guidelines(persona: PersonaConfig, rules: Rules) -> Iterator[Guideline]:
    for field, value in profile_values(persona.profile).items():
        keys = tuple(field.removeprefix("profile.").split("."))
        text = rules.guideline_texts.get(keys)
        if value is True and text:
            yield Guideline(text, field, field)
    for field in ("behavioral_tendencies", "response_style_rules"):
        for item in getattr(persona, field):
            if item.strip():
                yield Guideline(item.strip(), field, field)


def should_be_concise(context: Mapping[str, object] | None) -> bool:
    return _brevity(context or {}) is not None


def tone_adaptation(tone: str, rules: Rules) -> str:
    return rules.guideline_texts.get(("tone", tone), "")


def _triggers(context: Mapping[str, object], rules: Rules) -> Iterator[_Trigger]:
    yield _label_trigger("tone", context.get("user_tone"))
    if brevity := _brevity(context):
        yield brevity
    if context.get("has_tool_results"):
        yield _Trigger(("tool_results",), "tool results")
    yield _label_trigger("urgency", context.get("urgency"))
    if context.get("intent") is not DEFAULT_INTENT:
        yield _label_trigger("intent", context.get("intent"))
    topic = context.get("topic")
    if isinstance(topic, str) and topic and "technical" in rules.tone.find(TokenizedMessage(topic)):
        yield _Trigger(("technical_topic",), "technical topic")


def _label_trigger(kind: str, label: object) -> _Trigger:
    return _Trigger((kind, str(label)), f"{kind}: {label}")


def _brevity(context: Mapping[str, object]) -> _Trigger | None:
    """Return the strongest reason to keep the reply short, if there is one."""
    if context.get("urgency") == "high":
        return _Trigger(("brevity", "high_urgency"), "urgency: high")
    if context.get("user_tone") == "brief":
        return _Trigger(("brevity", "brief_tone"), "tone: brief")
    turns = context.get("turn_count")
    if isinstance(turns, int | float) and turns >= LONG_CONVERSATION:
        return _Trigger(("brevity", "long_conversation"), f"turn count: {turns}")
    return None
