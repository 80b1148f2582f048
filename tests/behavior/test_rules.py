import os
import re
from pathlib import Path

import pytest

from persona_tui.behavior import builtin
from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.clean import clean
from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.behavior.guidelines import guidelines, tone_adaptation
from persona_tui.behavior.labels import TEACHABLE
from persona_tui.behavior.rules import default_rules
from persona_tui.behavior.rules_file import RulesFile
from persona_tui.behavior.rules_parser import parse_rules
from persona_tui.model.errors import PersonaError

PAGE = Path(__file__).parents[2] / "docs" / "behavior.md"
READERS = {
    "tone": lambda text, rules: read_tone([text], rules),
    "intent": read_intent,
    "urgency": read_urgency,
}


def label(kind, text, rules):
    return READERS[kind](text, parse_rules(rules)).label


def teachable_labels():
    pairs = []
    for kind, labels in TEACHABLE.items():
        pairs += [(kind, taught) for taught in labels]
    return pairs


@pytest.mark.parametrize(("kind", "taught"), teachable_labels())
def test_every_teachable_label_can_be_taught(kind, taught):
    rules = parse_rules(f"signals: {{{kind}: {{{taught}: [purple kraken]}}}}")
    verdict = READERS[kind]("there was a Purple  Kraken in the garden last night", rules)
    assert verdict.label == taught
    assert [(item.rule, item.text) for item in verdict.evidence] == [("your signal", "Purple  Kraken")]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("no", "well no"),
        ("紧急", "这件事很紧急请处理"),
        ("срочно", "Это СРОЧНО!"),
        ("तुरंत", "यह तुरंत करो"),
        ("café", "the cafe\u0301"),
        ("🔥", "all🔥🔥"),
        ("⚠️", "⚠ look"),
        ("C++", "in c++ now"),
        ("can't ship", "we cannot ship"),
        ("sev-3", "a SEV 3"),
        ("kraken", "it is not kraken"),
        ("kraken", 'no rush on "kraken"'),
        ("(a+)+$", "see (a+)+$ here"),
    ],
)
def test_an_authors_phrase_matches_as_written(phrase, text):
    assert label("urgency", text, f'signals:\n  urgency:\n    high:\n    - "{phrase}"') == "high"


@pytest.mark.parametrize(
    ("phrase", "text"), [("a.*", "abc"), ("cat", "concatenate"), ("a|b", "a"), ("_", "x")]
)
def test_a_phrase_is_not_a_pattern_or_part_of_a_word(phrase, text):
    assert label("urgency", text, f"signals: {{urgency: {{high: ['{phrase}']}}}}") == "low"


def test_an_authors_word_replaces_its_built_in_meaning():
    assert label("urgency", "it is broken", "signals: {urgency: {medium: [broken]}}") == "medium"
    assert label("intent", "aloha", "signals: {intent: {farewell: [aloha]}}") == "farewell"


def test_an_authors_word_decides_the_register():
    text = "the docker endpoint on kubernetes is rather spiffing these days"
    assert label("tone", text, "signals: {tone: {formal: [spiffing]}}") == "formal"


def test_words_and_rules_can_be_switched_off():
    assert label("tone", "it is broken", "ignore: [broken]") == "brief"
    assert label("tone", "it is useless", "ignore: [broken]") == "frustrated"
    assert label("intent", "hi, close it", "disable: [opening hello]") == "command"
    reply = "Of course! Use ls.\n\n\nDone."
    assert clean(reply, parse_rules("disable: [Empty Opener, blank_lines]")).text == reply
    assert clean("Sure! Of course! Go.", parse_rules("ignore: [of course]")).text == "Of course! Go."


def test_the_cascade_can_be_reordered():
    verdict = read_intent("hi, prod is down", parse_rules("order: [troubleshooting]"))
    assert [verdict.label, verdict.outranked[0].label] == ["troubleshooting", "greeting"]


def test_guidelines_can_be_reworded_or_dropped():
    rules = parse_rules("guidelines:\n  tone: {casual: Chill.}\n  tool_results:\n  urgency: {low: No hurry.}")
    context = {"user_tone": "casual", "has_tool_results": True, "urgency": "low"}
    assert [each.text for each in guidelines(context, None, rules)] == ["Chill.", "No hurry."]
    assert tone_adaptation("casual", default_rules()) != "Chill."


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("One. To be fair. Two.", "One. Two."),
        ("One. To be fair, it works.", "One. It works."),
        ("To be fair: it works.", "It works."),
        ("To be fair, iptables works.", "iptables works."),
        ("One.\n\nTo be fair!\n\nTwo.", "One.\n\nTwo."),
        ("One. To be fair.\nTwo.", "One.\nTwo."),
        ("- one\n- To be fair.\n- To be fair, it works", "- one\n- It works"),
        ("One.\n\n## To be fair\n\nTwo.", "One.\n\nTwo."),
        ("好。总之，可以。", "好。可以。"),
        ("Итак, это работает.", "Это работает."),
        ("One. Stay safe! Stay warm! Two.", "One. Two."),
        ("We try to be fair.", None),
        ("To be fair to him, it works.", None),
        ("To be fair.", None),
        ("1. To be fair.", None),
        ('Say "Well. To be fair, no." or `x. To be fair, y`.\n\n> To be fair, no.', None),
    ],
)
def test_strip(text, cleaned):
    rules = parse_rules("strip: ['To be fair,', 总之, итак, 'Stay safe! Stay warm!']")
    assert clean(text, rules).text == (cleaned or text)


@pytest.mark.parametrize(
    "text", ["", "# later\n", "version: 1", 'Version: "1"', "signals:\nstrip: []\norder: ~"]
)
def test_a_file_with_nothing_in_it_gives_the_built_in_rules(text):
    assert parse_rules(text) == default_rules()


def test_phrases_stay_text_and_one_counts_as_a_list():
    assert parse_rules("strip:\n- no\n- 42\n-\n- null").strip == ("no", "42", "null")
    assert parse_rules("strip: Arr").strip == ("Arr",)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("novelty: 1\nversion: 2", (2, 10), "upgrade"),
        ("version: one", (1, 10), "version: 1"),
        ("- a", (1, 1), "key: value"),
        ("signal: {}", (1, 1), "did you mean `signals`"),
        ("signals:\n  mood: {}", (2, 3), "tone, intent, urgency"),
        ("signals:\n  tone:\n    brief: [k]", (3, 5), "by length"),
        ("signals:\n  intent: [a]", (2, 11), "greeting"),
        ("strip:\n- Note: this", (2, 3), "quotes"),
        ("strip:\n- !wow", (2, 7), "quotes"),
        ("strip: a, b", (1, 8), "one phrase or several"),
        ("strip: [' ']", (1, 9), "empty"),
        (f"strip: [{'a' * 201}]", (1, 9), "200"),
        ("strip: [a]\nStrip: [b]", (2, 1), "twice"),
        ("disable: [shoutng]", (1, 11), "did you mean `shouting`"),
        ("disable: [zebra]", (1, 11), "`ignore`"),
        ("order: [command, command]", (1, 18), "twice"),
        ("guidelines: {tone: {casual: [a]}}", (1, 29), "should be text"),
        ("strip: [a", (1, 8), "]"),
    ],
)
def test_a_bad_rule_is_an_error_with_its_place_and_a_hint(text, place, words):
    with pytest.raises(PersonaError) as raised:
        parse_rules(text)
    assert (raised.value.line, raised.value.column) == place
    assert raised.value.hint
    assert words in str(raised.value)


def test_a_file_is_reloaded_when_created_changed_or_deleted(tmp_path):
    path = tmp_path / RULES_FILE
    file = RulesFile(tmp_path)
    assert file.current() is RulesFile(None).current() is default_rules()
    path.write_text("strip: [one]")
    assert file.current() is file.current()
    path.write_text("strip: [")
    for _ in range(2):
        with pytest.raises(PersonaError, match=re.escape(f"{path}:1:")):
            file.current()
    path.write_text("strip: [three]")
    assert file.current().strip == ("three",)
    path.unlink()
    assert file.current() is default_rules()


@pytest.mark.filterwarnings("ignore:.*read as Windows-1252")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings(tmp_path, encoding):
    (tmp_path / RULES_FILE).write_bytes("strip:\r\n- Voilà\r\n".encode(encoding))
    assert RulesFile(tmp_path).current().strip == ("Voilà",)


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / RULES_FILE).write_bytes(b"#" * 2_000_000)
    with pytest.raises(PersonaError, match=r"behavior\.yaml: .*1 MB"):
        RulesFile(tmp_path).current()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_rather_than_waited_on(tmp_path):
    os.mkfifo(tmp_path / RULES_FILE)
    with pytest.raises(PersonaError, match="ordinary file"):
        RulesFile(tmp_path).current()


def test_the_manuals_example_does_what_it_says():
    rules = parse_rules(re.search(r"```yaml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1])
    assert read_urgency("code red in billing", rules).label == "high"
    assert read_urgency("the link is broken", rules).label == "low"
    assert read_intent("hi, prod is down", rules).label == "troubleshooting"
    assert read_tone(["WHY IS IT BLUE"], rules).label == "brief"
    assert tone_adaptation("frustrated", rules) == "Apologise once, then fix it."
    assert clean("At the end of the day, it works.", rules).text == "It works."


def test_the_manual_names_every_rule():
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in builtin.rule_names() if f"`{name}`" not in page] == []
