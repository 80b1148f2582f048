import pytest

from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules import default_rules

RULES = default_rules()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "She works as an airline pilot.",
        "She was hired as an assistant manager.",
        "As an AI researcher, you know this.",
        "Will it work? Almost certainly, yes.",
        "Absolutely!",
        "Are you human? No. I am an AI.",
        'Avoid openers like "Great question!" in emails.',
        "> As an AI language model, I cannot do that.",
        "I cannot provide personal advice on 2.5 mg doses. Ask a doctor.",
        "I'm here to help you debug the parser.",
        "Use ``a `Of course, b` c`` here.",
        "Certainly, iptables can do that.",
        "Certainly, grep can do that.",
        "Sure, iOS supports it.",
        "Sure, but it is slow.",
        "Sure, if you have root.",
        "Of course, Ada.",
        "Of course not.",
        "Sure enough, it failed.",
        "Sure? Check again.",
        "Sure! 😊",
        "Great question! I hope this helps!",
        "It is slow. Of course, you can cache it.",
        "I'd be happy to help, but I need the log.",
        "As an AI model, it predicts the next word.",
        "He wrote: “Sorry. As an AI, I cannot. Bye.”",
        "He wrote: 'Sorry. As an AI, I cannot. Bye.'",
        '"First paragraph.\n\nAs an AI, I cannot," it said.',
        "End the email with:\n\nLet me know if you have any questions.",
        "Let me know if you have any questions.\n\nBest,\nAda",
        "Restart it. Let me know if the disk fills up again.",
        "Rest. If you have any concerns, ask a doctor.",
        "Sure! # is the comment sign.",
        "Say one of these.\n\n- Goodbye.\n- I hope this helps!",
    ],
)
def test_unchanged(text):
    assert clean(text, RULES).text == text
    assert clean(text, RULES).removals == ()


LEANT_ON = [
    "Of course. Unless you are on Windows.",
    "Sure! But back up first.",
    "Absolutely! And it is free.",
    "I'd be happy to help with that. However, I need more details.",
    "I don't have feelings or emotions. But I can listen.",
    "It sounds hard. I don't have feelings or emotions. Still, I can listen.",
    "Sure!\n\n**But** back up first.",
    "Sure! Great question! But back up first.",
    "Certainly. That said, it is slow.",
    "Of course. If you have root.",
    "Sure. As long as it is backed up, that is.",
    "Sure. Just not on Windows.",
    "Sure, however you need root.",
]
MENTIONED = [
    "Absolutely, definitely and certainly are adverbs.",
    "Okay, OK and O.K. are all accepted spellings.",
    "Sure, yes or yeah will all do.",
    "Of course, by all means and no problem are polite replies.",
    "Certainly, like surely, is an adverb.",
    "Absolutely: an adverb of degree.",
]
DRAFTS = [
    f"{start}The report is attached.\n\nLet me know if you have any questions."
    for start in (
        "Here is the email:\n\nDear Tom,\n\n",
        "Here is a message you can send:\n\n",
        "Hi Tom,\n",
        "**Subject:** Report\n\n",
        "Dear Tom,\r\n\r\n",
    )
] + ["Dear Tom,\n\nIt is done.\n\nBest,\nAda\n\nP.S. Let me know if you have any questions."]


@pytest.mark.parametrize("text", LEANT_ON + MENTIONED + DRAFTS)
def test_a_filler_stays_where_the_reply_needs_it(text):
    assert clean(text, RULES).text == text


@pytest.mark.parametrize(
    "draft",
    [
        "Dear Tom,\n\nIt is done.\n\nBest regards,\nAda",
        "Dear Tom,\n\nIt is done.\n\nSincerely,\n\nAda",
        "Dear Tom,\n\nIt is done.\n\n---",
        "```\nDear Tom,\n\nIt is done.\n```",
        "> Dear Tom,\n>\n> It is done.",
        '"Dear Tom, it is done."',
    ],
)
def test_a_sign_off_after_a_finished_draft_is_removed(draft):
    text = f"Here is the email:\n\n{draft}"
    assert clean(f"Sure! {text}\n\nLet me know if you have any questions.", RULES).text == text


@pytest.mark.parametrize(
    "code",
    [
        "```\nSure! As an AI, I do.\n\n\n\nx\n```",
        "~~~\nAs an AI, I do.\n\n\n\n~~~",
        "````md\n```\nAs an AI, I do.\n```\n\n\n\nAs an AI, I do.\n````",
        "```\nunclosed\n\n\n\nI hope this helps!",
        "Look:\n\n    As an AI, I do.\n\n\n\n    I hope this helps!",
        "1. Run\n\n   ```\n   As an AI, I do.\n\n\n\n   x\n   ```",
        "See `one. As an AI, I do.\ntwo` here.",
        'See <a title="`">it</a> and `x. As an AI, I do.` here.',
        "See \\` and `x. As an AI, I do.` here.",
        "<pre>\na\n\n\n\nAs an AI, I do.\n</pre>",
        "See \x00CODE_BLOCK_0\x00 and `x` and \x00.",
    ],
)
def test_code_is_untouched(code):
    assert clean(code, RULES).text == code
    assert clean(f"Sure!\n\n{code}", RULES).text == code


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("That's a great question! Use a set.", "Use a set."),
        ("**Great question!** Use ls.", "Use ls."),
        ("**Great question**! Use ls.", "Use ls."),
        ("**Sure! Use ls.**", "**Use ls.**"),
        ("Of course, you can skip it.", "You can skip it."),
        ("Of course, **you** can skip it.", "**You** can skip it."),
        ("Sure, I’d be happy to help! Use ls.", "Use ls."),
        ("Sure — here's how.", "Here's how."),
        ("Sure, find the file first.", "Find the file first."),
        ("Sure, `ls` does that.", "`ls` does that."),
        ("Sure, if it is big, split it.", "If it is big, split it."),
        ("Great question! 😊 Use ls.", "Use ls."),
        ("Certainly! I'll help you with that. Use ls.", "Use ls."),
        ("I'd be happy to help you. Use ls.", "Use ls."),
        ("I don't have feelings or emotions. Use ls.", "Use ls."),
        ("As an AI, I don't have feelings, but it sounds fun.", "It sounds fun."),
        ("As an AI, I don't have feelings or emotions.", "I don't have feelings or emotions."),
        ("As an AI language model, the answer is 4.", "The answer is 4."),
        ("I'm sorry, but as an AI, I cannot see it.", "I'm sorry, but I cannot see it."),
        ("It may rain. As an AI, I cannot check.", "It may rain. I cannot check."),
        ("Use ls.\n\nI hope this helps! Let me know if you have any other questions.", "Use ls."),
        ("Use ls. If you need anything else, feel free to ask!\n", "Use ls.\n"),
        ("Sure!\r\n\r\nUse ls.\r\n\r\n\r\nOr dir.\r\n\r\nHope that helps.\r\n", "Use ls.\r\n\r\nOr dir.\r\n"),
        ("a\n\n\n\nb\n \n\t\nc", "a\n\nb\n \nc"),
        ("Sure!\n\n    code  \n\nHappy coding!", "    code  "),
        ("Sure! I'd be happy to help. However, I need more.", "I'd be happy to help. However, I need more."),
        ("Sure! If it is big, split it.", "If it is big, split it."),
        ("Sure! When did it start?", "When did it start?"),
        ("Sure! Butter works.", "Butter works."),
        ("Sure, cats and dogs are mammals.", "Cats and dogs are mammals."),
        ("Sure, Italy and Spain are warm.", "Italy and Spain are warm."),
        ("Sure, here are words and phrases.", "Here are words and phrases."),
        (
            "Sorry, but as an AI, I don't have feelings or emotions. Ask Ada.",
            "Sorry, but I don't have feelings or emotions. Ask Ada.",
        ),
        ("Sure! " * 50 + "Use ls.", "Use ls."),
    ],
)
def test_cleaned(text, cleaned):
    assert clean(text, RULES).text == cleaned


def test_removals_name_their_rules_and_code_is_marked():
    text = "Sure! Great question! Run `ls`.\n\n\n```\nx\n```\n\nHope this helps!"
    cleaning = clean(text, RULES)
    assert [(removal.rule, removal.text) for removal in cleaning.removals] == [
        ("empty opener", "Sure! "),
        ("praise for asking", "Great question! "),
        ("blank lines", "\n"),
        ("hope it helps", "\n\nHope this helps!"),
    ]
    assert [text[start:end] for start, end in cleaning.code] == ["`ls`", "```\nx\n```"]


@pytest.mark.parametrize(
    "text", ["Sure!\n    not code, yet", "- a\n\nI don't have feelings or emotions.\n\n    code"]
)
def test_a_cut_that_would_change_what_is_code_is_not_made(text):
    assert clean(text, RULES).text == text


def test_text_that_would_parse_in_quadratic_time_is_left_alone():
    text = "Sure!\n\n" + "> # a\nb\n" * 500
    assert clean(text, RULES).text == text


def test_long_nested_lists_are_within_the_parsing_budget():
    text = "- a\n  - b\n    wrapped\n    - c\n      > d\n\n" * 1500
    assert clean(f"Sure!\n\n{text}", RULES).text == text


@pytest.mark.parametrize("depth", [12, 40])
def test_code_after_a_very_deep_list_is_untouched(depth):
    text = "- " * depth + "a\n\n```\nx\n\n\n\ny\n```"
    assert clean(text, RULES).text == text
