import pytest

from persona_tui.behavior.guidelines import guidelines, should_be_concise, tone_adaptation
from persona_tui.behavior.labels import INTENTS, TONES
from persona_tui.behavior.rules import default_rules
from persona_tui.model.persona import PersonaConfig

RULES = default_rules()


def signals(context):
    return [guideline.signal for guideline in guidelines(context, None, RULES)]


def test_each_guideline_names_its_source_in_order():
    context = {
        "user_tone": "frustrated",
        "topic": "nginx",
        "turn_count": 12,
        "has_tool_results": True,
        "intent": "troubleshooting",
        "urgency": "medium",
    }
    persona = PersonaConfig(behavioral_tendencies=["asks first", " "], response_style_rules=["No emoji"])
    found = guidelines(context, persona, RULES)
    assert [guideline.signal for guideline in found[:6]] == [
        *["tone: frustrated", "turn count: 12", "tool results", "urgency: medium"],
        *["intent: troubleshooting", "technical topic"],
    ]
    assert [(guideline.text, guideline.field) for guideline in found[6:]] == [
        ("asks first", "behavioral_tendencies"),
        ("No emoji", "response_style_rules"),
    ]


@pytest.mark.parametrize(
    ("context", "reason"),
    [
        ({"turn_count": 10}, "is long"),
        ({"user_tone": "brief"}, "writes briefly"),
        ({"urgency": "high"}, "time"),
    ],
)
def test_brevity_gives_its_true_reason(context, reason):
    assert should_be_concise(context)
    [text] = [each.text for each in guidelines(context, None, RULES) if each.text.startswith("Be concise")]
    assert reason in text


@pytest.mark.parametrize(
    "context",
    [
        None,
        {},
        dict.fromkeys(["user_tone", "topic", "turn_count", "has_tool_results", "intent", "urgency"]),
        {"user_tone": "sleepy", "intent": [], "urgency": 3, "turn_count": "many", "topic": 7},
        {"turn_count": 9, "urgency": "low", "topic": "therapist"},
    ],
)
def test_a_context_with_no_signal_gives_no_guideline(context):
    assert signals(context) == []
    assert not should_be_concise(context)


@pytest.mark.parametrize("intent", INTENTS)
def test_every_intent_has_a_guideline(intent):
    assert signals({"intent": intent}) == [f"intent: {intent}"]


def test_every_tone_has_its_own_adaptation():
    assert len({tone_adaptation(tone, RULES) for tone in TONES} - {""}) == len(TONES)
    assert tone_adaptation("sleepy", RULES) == ""
