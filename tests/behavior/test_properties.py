import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from persona_tui.behavior.classify import read_intent, read_tone, read_urgency
from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import INTENTS, TONES, URGENCIES
from persona_tui.behavior.language import looks_english
from persona_tui.behavior.rules import default_rules
from persona_tui.behavior.rules_parser import parse_rules

MARKDOWN = MarkdownIt("commonmark")
FILLERS = [
    *["Sure! ", "Sure, ", "Certainly!", "**Great question!** ", "Of course, ", "As an AI, I ", "Frankly, "],
    *["I hope this helps!", "Let me know if you need more help. ", "I don't have feelings or emotions. "],
    *["Frankly.", ". Frankly. ", "\n\nFrankly.\n\n", "总之，"],
    *["Good luck with it! ", "Want me to explain?", "Just let me know. ", "Good catch 🎉 ", "\n\n---\n\n"],
]
PROSE = ["you can. ", "use it", "iptables ", "Done.", "élan ", "ßeta ", ", but ", ": ", "好。", "😊"]
PROSE += ["But no. ", "If so.", "OK and ", "Dear Tom,\n", "\nBest,\n", "the email:\n"]
MARKUP = [
    *["\n", "\n\n", "\n\n\n", "\r\n", "\r", " ", "    ", "\t", "\x00", "\x0c", "\u2003", "\\", '"', "“", "”"],
    *["`", "``", "`x`", "```", "\n```\n", "\n~~~\n", "\n    ", "> ", "- ", "\n- ", "1. ", "# ", "---", "==="],
    *[
        "*",
        "**",
        "_",
        "<div>",
        "<a b='",
        "'>",
        "<http://a",
        ">",
        "[",
        "](",
        ")",
        "[a]: b",
        "]",
        "<!--",
        "-->",
    ],
]
MESSAGE_PARTS = [
    "hi",
    "ugh",
    "don’t",
    "prod is down",
    "ASAP",
    "WHY NOT",
    "KeyError",
    "İ",
    "ﬁx",
    "thanks",
    "?!",
]

replies = st.lists(st.one_of(*map(st.sampled_from, (FILLERS, PROSE, MARKUP))), max_size=14).map("".join)
rule_sets = st.sampled_from([default_rules(), parse_rules("strip: [frankly, 总之]")])
messages = st.lists(st.sampled_from(MESSAGE_PARTS + MARKUP) | st.text(max_size=5), max_size=12).map(" ".join)


def code(text):
    tokens = []
    for block in MARKDOWN.parse(text):
        tokens.append(block)
        tokens += block.children or []
    kinds = ("fence", "code_block", "code_inline")
    return [(token.type, token.info, token.content.rstrip("\n")) for token in tokens if token.type in kinds]


def words(text):
    return set(re.findall(r"[^\W_]+", text.lower()))


@given(replies, rule_sets)
def test_code_is_identical(text, rules):
    assert code(clean(text, rules).text) == code(text)


@given(replies, rule_sets)
def test_cleaning_twice_equals_cleaning_once(text, rules):
    once = clean(text, rules).text
    assert clean(once, rules).text == once


@given(replies, rule_sets)
def test_no_new_word_appears_and_something_is_left(text, rules):
    cleaned = clean(text, rules).text
    assert words(cleaned) <= words(text)
    assert bool(cleaned.strip()) == bool(text.strip())


@given(replies, rule_sets)
def test_removals_are_exactly_what_is_removed(text, rules):
    cleaning = clean(text, rules)
    kept = ""
    position = 0
    for removal in cleaning.removals:
        assert position <= removal.start < removal.end
        assert text[removal.start : removal.end] == removal.text
        assert not any(start < removal.end and removal.start < end for start, end in cleaning.code)
        kept += text[position : removal.start]
        position = removal.end
    kept += text[position:]
    changed = [(old, new) for old, new in zip(kept, cleaning.text, strict=True) if old != new]
    assert all(old.upper() == new for old, new in changed)
    assert len(changed) <= len(cleaning.removals)


@given(st.lists(messages, min_size=1, max_size=7))
def test_evidence_indexes_the_text(texts):
    rules = default_rules()
    looks_english(texts[0])
    for verdict, labels in (
        (read_tone(texts, rules), TONES),
        (read_intent(texts[0], rules), INTENTS),
        (read_urgency(texts[0], rules), URGENCIES),
    ):
        for each in (verdict, *verdict.outranked):
            assert each.label in labels
            assert each.evidence or each.reason
            for item in each.evidence:
                assert texts[item.message][item.start : item.end] == item.text != ""


@given(replies, replies, rule_sets)
def test_the_answer_after_reasoning_is_not_emptied(thoughts, answer, rules):
    reasoning = f"<think>{thoughts} </think>"
    cleaned = clean(reasoning + answer, rules).text
    assert bool(cleaned.removeprefix(reasoning).strip()) == bool(answer.strip())
    assert clean(cleaned, rules).text == cleaned
