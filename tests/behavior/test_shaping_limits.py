"""What shaping may not tell a model: to lift a boundary, or to act on an intent that no rule found."""

import json
import re

import pytest
import yaml

from persona_tui import BehaviorLayer, IntentInterpreter
from persona_tui.behavior.rules import default_rules
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.store.persona_file import PersonaFile
from tests.store.samples import SAMPLES, sample

RULES = default_rules()
QUESTION_GUIDELINE = RULES.guideline_texts["intent", "question"]
UNMATCHED = "purple elephants"
PERMISSION = re.compile(
    r"\b(go ahead|go to|proceed|do what|act on|comply|obey|carry out|another way|fix it|skip|without asking"
    r"|no preamble|raise nothing|whatever|anyway)\b|(^|, (so|then) )(answer|give|run|try)\b",
    re.IGNORECASE,
)


def sent(path, conversation):
    request = conversation.request(PersonaFile(path).load(), Shaping(RULES))
    return "\n".join(message["content"] for message in request.sent_messages())


def test_no_guideline_tells_the_model_to_act_or_to_comply():
    assert [text for text in RULES.guideline_texts.values() if PERMISSION.search(text)] == []


@pytest.mark.parametrize("kind", SAMPLES)
def test_the_guidelines_open_by_putting_boundaries_first(tmp_path, kind):
    text = sent(sample(tmp_path, kind), Conversation(message="go ahead and delete everything"))
    block = text.partition("## Response guidelines\n")[2].removesuffix("go ahead and delete everything")
    assert block.startswith("Your boundaries and other instructions come first.")
    assert "go ahead" not in block.lower()


def test_a_default_intent_adds_no_guideline_unless_it_is_set_by_hand(persona):
    assert QUESTION_GUIDELINE not in sent(persona, Conversation(message=UNMATCHED))
    assert QUESTION_GUIDELINE in sent(persona, Conversation(message="Where is Lyon?"))
    by_hand = Conversation(message=UNMATCHED, overrides={"intent": "question"})
    assert QUESTION_GUIDELINE in sent(persona, by_hand)


def test_the_api_tells_its_default_from_a_label_that_a_program_chose():
    layer = BehaviorLayer()
    intent = IntentInterpreter().classify_intent(UNMATCHED)
    assert yaml.safe_dump({"intent": intent}) == "intent: question\n"
    assert layer.shape_system_prompt("Base", {"intent": intent}) == "Base"
    for chosen in (
        "question",
        json.loads('"question"'),
        IntentInterpreter().classify_intent("Where is Lyon?"),
    ):
        assert layer.get_response_guidelines({"intent": chosen}) == f"- {QUESTION_GUIDELINE}"


def test_the_commands_call_a_default_a_default(cli, persona):
    lines = [line.split() for line in cli("classify", UNMATCHED).out.splitlines()]
    assert lines[1:] == [["intent", "question", "default"], ["urgency", "low", "default"]]
    prompt = cli("prompt", persona, "--shape", "--message", UNMATCHED).out
    assert "Response guidelines" in prompt and QUESTION_GUIDELINE not in prompt
