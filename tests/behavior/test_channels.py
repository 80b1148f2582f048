import pytest

from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.behavior.rules import default_rules
from persona_tui.behavior.rules_parser import parse_rules

RULES = default_rules()
ANALYSIS = "<|channel|>analysis<|message|>"
NEXT = "<|end|><|start|>assistant"
FINAL = f"{NEXT}<|channel|>final<|message|>"
TOOL_CALL = f"{NEXT}<|channel|>commentary to=functions.add <|constrain|>json<|message|>[5, 7]<|call|>"
TOOL_RESULT = "<|start|>functions.add to=assistant<|channel|>commentary<|message|>12"
REPLY = f"{ANALYSIS}Add.{FINAL}It is 12.<|return|>"


@pytest.mark.parametrize(
    "reasoning",
    [
        f"{ANALYSIS}Add.{FINAL}",
        f"<|start|>assistant{ANALYSIS}Add.{FINAL}",
        f"\n{ANALYSIS}Add.<|end|>\r\n<|start|>assistant<|channel|>final<|message|>",
        f"{ANALYSIS}Add.<|channel|>final<|message|>",
        f"analysis<|message|>Add.{FINAL}",
        f"Add.{FINAL}",
        f"Add.\n{FINAL}",
        "<|channel|>final<|message|>",
        f"{ANALYSIS}One.{NEXT}{ANALYSIS}An open fence:\n```\n{FINAL}",
        f"{ANALYSIS}Next is `<|channel|>final<|message|>`.{FINAL}",
        f"{ANALYSIS}Add.{TOOL_CALL}{TOOL_RESULT}{FINAL}",
    ],
)
@pytest.mark.parametrize("ending", ["", "<|return|>", "<|end|>\n", "<|ret"])
def test_only_the_answer_is_left(reasoning, ending):
    text = f"{reasoning}Sure! It is `12`. Hope this helps!{ending}"
    cleaning = clean(text, RULES)
    assert cleaning.text == "It is `12`."
    assert [text[start:end] for start, end in cleaning.code] == ["`12`"]
    removed = [text[removal.start : removal.end] for removal in cleaning.removals]
    assert "".join(removed) == f"{reasoning}Sure!  Hope this helps!{ending}"


def test_a_reply_whose_tokens_were_dropped():
    assert split_reasoning("analysisAdd them.assistantfinalIt is 12.") == ("Add them.", "It is 12.")


def test_commentary_for_the_user_stays():
    text = (
        f"{ANALYSIS}Hm.{NEXT}<|channel|>commentary<|message|>I will add.{TOOL_CALL}{TOOL_RESULT}{FINAL}`12`"
    )
    cleaning = clean(text, RULES)
    assert cleaning.text == "I will add.\n\n`12`"
    assert [text[start:end] for start, end in cleaning.code] == ["`12`"]


def test_no_token_or_reasoning_shows_as_the_answer_while_it_streams():
    for length in range(len("<|"), len(REPLY) + 1):
        reasoning, answer = split_reasoning(REPLY[:length])
        assert "It is 12.".startswith(answer.removesuffix("<"))
        assert "Add.".startswith(reasoning.removesuffix("<"))
    assert split_reasoning(REPLY) == ("Add.", "It is 12.")


@pytest.mark.parametrize("ending", ["", "<|end|>", NEXT, FINAL, TOOL_CALL])
def test_a_reply_that_stops_before_its_answer_is_not_emptied(ending):
    text = f"{ANALYSIS}As an AI, I add. Hope this helps!{ending}"
    assert split_reasoning(text)[1] == ""
    assert clean(text, RULES).text == text


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{REPLY}\n```",
        f"It looks like this:\n\n```\nAdd.{FINAL}12\n```\n\nThat is all.",
        f"    {REPLY}",
        f"`{REPLY}` is one reply.",
        f"> {REPLY}",
        f"It looks like this:\n\n{REPLY}\n\nThat is all.",
        f"The model writes {FINAL} before it answers.",
        f"The answer follows {FINAL}.",
        f"{ANALYSIS} opens the reasoning, and <|channel|>final<|message|> opens the answer.",
        "<|channel|> names a channel.",
        "A reply ends with <|return|>",
        "analysis of the word assistantfinal shows two tokens.",
    ],
)
def test_tokens_that_are_shown_or_talked_about_stay(text):
    assert split_reasoning(text) == ("", text)
    assert clean(text, RULES).text == text
    assert split_reasoning(f"{ANALYSIS}Hm.{FINAL}See.\n\n{text}<|return|>") == ("Hm.", f"See.\n\n{text}")


def test_the_reasoning_rule_can_be_disabled():
    assert clean(REPLY, parse_rules("disable: [reasoning]")).text == REPLY
