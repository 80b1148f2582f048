import pytest

from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import reasoning_span
from persona_tui.behavior.rules import default_rules
from persona_tui.behavior.rules_parser import parse_rules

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
    "text",
    ["Sure!\n    not code, yet", "Sure!\n    `x`", "- a\n\nI don't have feelings or emotions.\n\n    code"],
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


@pytest.mark.parametrize(
    "opener",
    [
        "You're absolutely right! I apologize for the confusion. 🙏",
        "**Great question!** 🎉 Let's dive in! 🚀",
        "**Great question! 🎉**",
        "🎉 Great question!",
        "Great question 🎉",
        "Great question!😊",
        "What a thought-provoking question!",
        "That's a really sharp observation.",
        "That's a great question about shells!",
        "That's a great question—and it gets to the heart of how shells work.",
        "This is a clever twist on an old riddle.",
        "You make some very good points.",
        "You're right to question that.",
        "You're right, and I apologize for the error in my previous answer.",
        "Good catch! Thanks for pointing that out.",
        "What a lovely idea!",
        "Got it. I'd be happy to help you tidy your folders!",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_flattery_and_acknowledgements_are_removed(opener, gap):
    assert clean(f"{opener}{gap}Use ls.", RULES).text == "Use ls."


@pytest.mark.parametrize(
    "sign_off",
    [
        "Hope this helps! 💪 Would you like me to go on?",
        "Enjoy your trip to Rome!",
        "I hope this helps you choose!",
        "Hope this helps 😊 Good luck with the move!",
        "Hope that clears things up—let me know if you'd like more examples!",
        "Good luck, and have fun!",
        "Happy baking! 🍞",
        "You've got this! :)",
        "*Let me know if you'd like a shorter version or a different tone.*",
        "Let me know if you need help with sorting, filtering, or paging!",
        "Let me know if you want me to walk through the flags, and I'll gladly do so.",
        "Would you like me to explain any of the flags (e.g., the long format) in more detail?",
        "Would you like a step-by-step breakdown?",
        "Want me to turn this into a script?",
        "If you'd like, I can also draft a cheat sheet. Do you want me to do that?",
        "I can sketch a diagram if that would help. Just say the word.",
        "If you have any questions about globbing, feel free to ask.",
        "Is there a particular part you'd like me to expand on?",
        "Does that make sense?",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n", "\n\n---\n\n"])
def test_offers_and_good_wishes_are_removed(sign_off, gap):
    assert clean(f"Use ls.{gap}{sign_off}", RULES).text == "Use ls."


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("That's a great question, and the answer is no.", "The answer is no."),
        ("You're absolutely right — the file is missing.", "The file is missing."),
        ("It works. 🎉 Hope this helps!", "It works. 🎉"),
        ("Use ls.\n\n👉 Want me to explain the flags?", "Use ls."),
        ("Title\n---\nHope this helps!", "Title\n---"),
        ("Dear Tom,\n\nGood luck!\n\n---\n\nHope this helps!", "Dear Tom,\n\nGood luck!"),
        ("A toast:\n\nTo Ada. Good luck!\n\nWant me to shorten it?", "A toast:\n\nTo Ada. Good luck!"),
        (
            "Try this.\n\n---\n\nBye. Good luck!\n\n---\n\nHope it helps!",
            "Try this.\n\n---\n\nBye. Good luck!\n\n---",
        ),
    ],
)
def test_only_the_filler_goes(text, cleaned):
    assert clean(text, RULES).text == cleaned


@pytest.mark.parametrize(
    "question",
    [
        "Which database do you use? I need that to go on.",
        "Would you like the blue or the red one?",
        "Would you like a window seat?",
        "Would you like me to write it in C or Go?",
        "Would you like me to delete the old files?",
        "Would you like me to make these changes?",
        "Do you want me to do that?",
        "Shall I go ahead?",
        "Which topic? Would you like me to explain closures?",
        "Which shell is it? Just let me know!",
        "Let me know which one you prefer.",
        "Let me know if you want me to run the migration.",
        "If you share the log, I can find the cause.",
    ],
)
def test_a_question_that_the_answer_depends_on_stays(question):
    for text in (question, f"There are two ways.\n\n{question}"):
        assert clean(text, RULES).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Certainly, Master Developer! Use ls.",
        "Of course, my good friend! Use ls.",
        "You're right. Your friend has the dates wrong.",
        "You're absolutely right that it leaks. Close the file.",
        "That's a good plan. Start on Monday.",
        "That's a good starting point. Add tests next.",
        "This is a great example of recursion. Look at the base case.",
        "This is a clever twist on the puzzle where switching loses. Stay.",
        "That's a great question, and one that nobody has settled. Read Hume.",
        "A fun twist on carbonara uses leeks. Fry them.",
        "Great points of interest include the fort. Go early.",
        "I apologize for the confusion. Your refund is on its way.\n\nBest,\nAda",
        "Skip the milk. Enjoy your coffee black.",
        "It has shipped. Hopefully it clears customs soon.",
        "Fun experiment: the two balls land together.",
        "I'd be happy to help once you send the log. It is in /var.",
        "I'm sorry for your loss. Take your time.",
        "Use ls. I hope this helps, but back up first.",
        "Use ls. I hope this helps, and remember to log out.",
        "Use ls. Good luck with the move, the van comes at noon.",
        "Use ls. Let me know if you need help: the desk closes early.",
        "Use ls. Let me know if you need help and check the logs daily.",
        "Bake it. Enjoy your cake within three days.",
        "Book it. Enjoy your 20% discount!",
        "Rest. If you have any questions, feel free to ask your pharmacist.",
        "Work hard. Good luck is mostly preparation.",
        "Hi Tom, the report is attached. Let me know if you'd like more details.",
        "Here is the email:\n\n---\n\nIt is done. Let me know if you'd like more details.",
        "Happy birthday, Sam! Have a wonderful day!",
        "Here is the translation:\n\nSee you soon. Have a nice day!",
        "The road is long\nThe night is cold\nGood luck on your way",
        "Ann: I am off.\n\nBob: Bye. Have a great trip!",
        "✅ Pack a bag\n✅ Have fun!",
        "• Land in Rome.\n• Check in. Enjoy your stay!",
        "Step | Say\n--- | ---\nLast | Bye. Good luck!",
    ],
)
def test_content_that_is_worded_like_filler_stays(text):
    assert clean(text, RULES).text == text


def test_an_ignored_word_in_a_topic_keeps_the_sentence():
    text = "Use ls. Enjoy your trip to Rome!"
    assert clean(text, parse_rules("ignore: [rome]")).text == text


@pytest.mark.parametrize(
    "reasoning",
    [
        "<think>Sure! As an AI, I can.\n\n\n\nHope this helps!</think>",
        "<think>\nOkay, an unclosed fence:\n```\n</think>",
        "<Thinking>It ends at `</thinking>`. Sure!</Thinking>",
        "<think>One.</think>\n<reasoning>Two.</reasoning>",
        "[THINK]Okay, so.[/THINK]",
        "Okay, the user wants a list.\n</think>",
    ],
)
@pytest.mark.parametrize("gap", ["", " ", "\n", "\n\n"])
def test_reasoning_is_set_apart_and_the_opener_after_it_goes(reasoning, gap):
    text = f"{reasoning}{gap}Great question! Use ls."
    assert reasoning_span(text) == (0, len(reasoning))
    cleaning = clean(text, RULES)
    assert cleaning.text == "Use ls." and cleaning.removals[0].text == reasoning + gap
    assert clean(text, parse_rules("disable: [reasoning]")).text == f"{reasoning}{gap}Use ls."


def test_unclosed_reasoning_runs_to_the_end():
    text = "\n<think>\nOkay, so.\n\nHope this helps!"
    assert reasoning_span(text) == (1, len(text))
    assert clean(text, RULES).text == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "`<think>` opens it and `</think>` closes it.",
        "```\nhmm\n</think>\nSure! Go.\n```",
        "    <think>code</think>",
        "It ends with </think> and then answers.",
        'Look for "</think>". Then cut.',
        "Wait.\n\n<think>Hm. As an AI, I can.</think>\n\nGo.",
    ],
)
def test_a_tag_in_code_or_mid_answer_is_not_leading_reasoning(text):
    assert reasoning_span(text) is None
    assert clean(text, RULES).text == text


def test_the_answer_after_reasoning_is_never_emptied():
    text = "<think>Easy.</think>\n\nSure! Hope this helps!"
    assert clean(text, RULES).text == "Sure! Hope this helps!"


def test_removals_never_overlap():
    first, second = clean("Go.\n\nFrankly.\n\n1. Frankly.", parse_rules("strip: [frankly]")).removals
    assert first.end <= second.start


@pytest.mark.parametrize(
    ("filler", "rest"),
    [
        ("Great question about tabs vs. spaces!", "Use tabs."),
        ("Great question about Vim vs. Emacs.", "Use either."),
        ("Great question about Dr. Patel.", "She retired."),
        ("Great question about Mr. He.", "He retired."),
        ("Great question about T. S. Eliot!", "He wrote poems."),
        ("Great question about the U.S. economy!", "It grew."),
        ("Great question about pens etc.", "Buy refillable ones."),
        ("Great question about C.", "Use pointers."),
    ],
)
def test_an_opener_goes_whole_past_its_abbreviations(filler, rest):
    assert clean(f"{filler} {rest}", RULES).text == rest


@pytest.mark.parametrize(
    "text",
    [
        "Great question about C. Pointers hold addresses. Try one.",
        "Great question about C. printf writes text. Try it.",
        "Great question about John F. Kennedy. He served one term.",
        "Great question about Mulholland Dr. Parking is free. Go early.",
        "Great question about becoming a Dr. Training takes years. Start now.",
        "Great question about No. 5! It is a perfume.",
        "Close politely, e.g. Let me know if you have any questions.",
    ],
)
def test_nothing_is_cut_at_a_stop_that_may_be_an_abbreviation(text):
    assert clean(text, RULES).text == text
