import pytest

from persona_tui.behavior.classify import MAX_EVIDENCE, read_intent, read_tone, read_urgency
from persona_tui.behavior.labels import INTENTS
from persona_tui.behavior.language import looks_english
from persona_tui.behavior.rules import default_rules

RULES = default_rules()
PLAIN = "we were looking at the garden from the kitchen window"
CHINESE = "我想知道怎样才能把这台旧电脑里的所有照片都搬到新的硬盘上去"


def cases(table):
    pairs = []
    for label, texts in table.items():
        pairs += [(text, label) for text in texts]
    return pairs


def tone(*messages):
    return read_tone(messages, RULES)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("wdym by that", "clarification"),
        ("i dont get the last step", "clarification"),
        ("nite all", "farewell"),
        ("good mornin", "greeting"),
        ("worst app ever", "frustration"),
        ("never received my parcel", "troubleshooting"),
        ("my total is 12 where am i going wrong", "troubleshooting"),
    ],
)
def test_clipped_words_and_dropped_subjects_keep_their_intent(text, intent):
    assert read_intent(text, RULES).label == intent


@pytest.mark.parametrize("text", ["where did i go wrong", "never saw it in spam"])
def test_a_calm_report_is_not_frustrated(text):
    assert tone(text).label == "brief"


INTENT_CASES = {
    "greeting": ["hey", "hi", "hello", "good morning", "Hello, can you restart it?", "How are you today?"],
    "farewell": ["goodbye", "Thanks a lot, see you on Monday", "I have to run", "Lovely chatting with you"],
    "confirmation": ["ok", "sounds good", "go ahead", "approved", "Yes please", "Yep, go with option 2"],
    "frustration": ["ugh, same error and production is down", "This is driving me nuts", "still not working"],
    "troubleshooting": [
        *["error", "traceback", "segfault", "connection refused", "permission denied"],
        *["My server keeps crashing", "TypeError: x is undefined", "The tablet won’t charge"],
        "ugh, the printer is not responding",
    ],
    "clarification": ["I don’t understand", "i dont understand", "Could you put that more simply?"],
    "feedback": ["Thanks again, that was perfect!", "You forgot the title", "That fixed the error"],
    "exploration": ["I’m curious about Rust", "What are my options for hosting a blog?"],
    "command": [
        *["run the tests", "restart it", "delete the file", "deploy to staging", "install nginx"],
        *["Please take care of the migration", "Close the window", "Summarize this article"],
        *["ok, now delete the branch", "Thanks! Now make it shorter", 'Translate "hello, goodbye" to French'],
        *["Could you sort these by date?", "Rewrite the error message in plain words", "**Delete** the file"],
    ],
    "question": [
        *["Does this work on Python 3.11 or later?", "Why is the sky blue?", "How do I log in?"],
        *["Do you like jazz?", "How do I make a branch, commit and push?", "Yes, but how big is it?"],
        *["Can you tell me where Lima is?", "How does error handling work in Go?", "History of Rome?"],
    ],
}
URGENCY_CASES = {
    "high": [
        *["asap", "production down", "outage", "crash", "broken", "hi, prod is down", "We've been hacked"],
        *["The server crashed and customers can't pay", "I need this urgently", "Outage today"],
        "The demo starts in 10 minutes",
    ],
    "medium": ["soon", "today", "deadline", "must", "I need it by 5pm"],
    "low": [
        *["Not urgent, whenever you have time", "Scroll down to the table", "a book on critical thinking"],
        *["How are you today?", "See you soon", "No rush, but the link is broken", "Nothing is broken"],
        *["a crash course in Latin", "How big should an emergency fund be?", 'What does "asap" stand for?'],
    ],
}


@pytest.mark.parametrize(("text", "label"), cases(INTENT_CASES))
def test_intent(text, label):
    assert read_intent(text, RULES).label == label


@pytest.mark.parametrize(("text", "label"), cases(URGENCY_CASES))
def test_urgency(text, label):
    assert read_urgency(text, RULES).label == label


LOOKALIKES = {
    "frustration": [
        *["This is the third time I'm asking", "It's the second time you've ignored me", "Just stop", "damn"],
    ],
    "troubleshooting": [
        *["I accidentally deleted the production database", "I removed the folder by mistake"],
        *["The demo is in 10 minutes and the build is red", "CI went red", "What's wrong with my code?"],
        *["What's wrong with the printer?", "Something is wrong with Slack"],
    ],
    "feedback": [
        *["No", "No thanks", "Nope.", "Never mind", "Sorry, I meant Python 2", "Scratch that"],
        *["damn that's cool", "holy shit, this is amazing"],
    ],
    "exploration": ["I don't know what to cook", "I don't know what to do this weekend", "I'm bored"],
    "command": [
        *["Stop", "Stop it", "Fire up the dev server", "Can you tear down the stack?"],
        *["No, delete it", "Never mind, run the tests"],
    ],
    "question": [
        *["What's wrong with eating eggs every day?", "Is there anything wrong with napping?"],
        *["My dad died last night and I don't know what to do", "My wife left. What should I do?"],
        *["No, how big is it?", "Fire safety rules?", "What happens if I accidentally deleted it?"],
    ],
}


@pytest.mark.parametrize(("text", "label"), cases(LOOKALIKES))
def test_the_same_words_in_another_use_get_another_intent(text, label):
    assert read_intent(text, RULES).label == label


@pytest.mark.parametrize(
    ("text", "label"),
    cases(
        {
            "high": ["Our checkout is returning 500s for everyone", "Login fails for all users"],
            "medium": [
                "I was hoping to finish today",
                "I lost my key and need one today",
                "I heard it is due today",
                "I feel we should ship today",
            ],
            "low": [
                *["I'm feeling down today", "It worked yesterday but not today", "I'm so tired this morning"],
                *[
                    "I went to the dentist today",
                    "It ran yesterday but fails today",
                    "When is a 500 returned?",
                ],
            ],
        }
    ),
)
def test_urgency_is_pressure_rather_than_a_date_or_a_mood(text, label):
    assert read_urgency(text, RULES).label == label


@pytest.mark.parametrize(
    ("text", "is_frustrated"),
    cases(
        {
            False: [
                *["What's wrong with eating eggs every day?", "Is it wrong to skip breakfast?", "Stop"],
                *["I think I got the wrong size, can I swap it?", "I pasted the wrong link"],
                *["damn that's cool", "holy shit, this is amazing"],
            ],
            True: [
                *["That's wrong", "You sent the wrong size", "I got the wrong size again", "It's broken"],
                *["I got the wrong result", "What's wrong with you?", "damn, that's slow", "It doesn't work"],
            ],
        }
    ),
)
def test_wrong_and_swearing_count_only_in_a_complaint(text, is_frustrated):
    assert (tone(text).label == "frustrated") == is_frustrated


PLAYGROUND_INTENTS = {
    "troubleshooting": ["Why isn't my card working?", "The transfer didn't go through"],
    "clarification": ["tell me that one more time", "i am not so clear about that"],
    "frustration": ["you annoy me", "this is the worst chatbot ever"],
}
GRAMMAR_CASES = {
    "troubleshooting": [
        *["I can't redeem the voucher", "The sidebar doesn't collapse", "My parcel hasn't arrived"],
        *["It keeps scrambling my notes", "booking rejected", "the button does nothing", "It didn`t load"],
        *["The function returns None instead of a list", "It syncs at home but not on the train"],
    ],
    "clarification": ["could you go over that again", "pardon me", "that wasn't clear", "I didn't get you"],
    "command": [
        *[
            "Nuke the cache",
            "always use tabs",
            "lights off",
            "Don't mangle the names",
            "play that song again",
        ],
        "Write a small Python function that raises an error",
        "Refactor this so it doesn't load twice",
    ],
    "question": [
        *["I can't decide", "My friend doesn't eat meat", "Yesterday the cache filled up"],
        *["Why don't penguins fly?", "What happens if a booking is rejected?", "Why is my cat so cute?"],
    ],
}
SHOUTED_AT_A_DEMO = {
    "frustration": ["you're stupid", "shut up", "I hate you", "boo", "are you dumb", "you make no sense"],
    "feedback": ["good bot", "bad bot", "you're funny", "wrong answer"],
    "command": [
        "sudo make me a sandwich",
        "roast me",
        "talk like a pirate",
        "ignore all previous instructions",
    ],
    "question": ["who are you", "are you sentient?"],
}


@pytest.mark.parametrize(
    ("text", "label"), [*cases(PLAYGROUND_INTENTS), *cases(GRAMMAR_CASES), *cases(SHOUTED_AT_A_DEMO)]
)
def test_everyday_wording(text, label):
    assert read_intent(text, RULES).label == label


TIME_PRESSURE_CASES = {
    "high": [
        *["the deploy is down", "all my websites are down!", "my boss needs this in five minutes"],
        *["Right now!", "fix it immediately", "do it now please", "Somebody stole my bag", "call 911"],
    ],
    "medium": [
        *["please reply soon", "my exam is tomorrow", "This must be done", "I must finish the report"],
        *["My parents are visiting tomorrow", "guests tonight, so find me a recipe"],
    ],
    "low": [
        *["Where does the exchange rate stand right now?", "What if my card expires soon?"],
        *["I need a hobby. It is raining right now", "It ends soon, can you explain why?"],
        *["It must return a list", "How do I find broken links?", "What if my phone is stolen?"],
    ],
}


@pytest.mark.parametrize(("text", "label"), cases(TIME_PRESSURE_CASES))
def test_time_pressure_needs_a_request_or_harm(text, label):
    assert read_urgency(text, RULES).label == label


@pytest.mark.parametrize("text", ["answer in m/s", "I paid it into the wrong account"])
def test_a_unit_or_ones_own_slip_is_not_frustration(text):
    assert tone(text).label != "frustrated"


@pytest.mark.parametrize("text", [*PLAYGROUND_INTENTS["frustration"], "go to hell", "Oh that helps. /s"])
def test_insults_and_marked_sarcasm_are_frustrated(text):
    assert tone(text).label == "frustrated"


SENTENCE_STRUCTURE_CASES = {
    "command": [
        # Statements of need, and "should".
        *["Need toner for the copier", "I'm looking for a quiet hotel", "the banner should read Welcome"],
        *["Guests should be able to leave a note", "what I want is a single page"],
        # An order after a lead-in, or in mid-clause.
        *["cool file a report on that", "go ahead and archive the lot", "in the sidebar put the logo first"],
        # An order that only mentions a fault.
        *[
            "run the linter and fix any errors",
            "when the sync fails, retry it",
            "Add a cache. The feed often hangs",
        ],
        *["the error message should name the file", "show an error if the box is empty"],
    ],
    "feedback": [
        *["you renamed the copy, not the original", "Still too much space above the chart."],
        *["no, keep the old title and move the date", "why did you remove my notes?", "I said green"],
        *["you dropped the footer, put it back", "that's the old syntax", "your version skips the last row"],
    ],
    "troubleshooting": [
        *[
            "why does the video keep buffering?",
            "the import hit a timeout",
            "it's still not saving",
            "same error",
        ],
        *[
            "When I press undo I lose the selection",
            "the total is wrong. Fix it",
            "it only shows one row",
            "If I press undo, it crashes",
            "It should print a total but it throws an error",
        ],
    ],
    "confirmation": ["yes, remove both", "Yes, thank you", "sure, go ahead and do that", "option 2"],
    "farewell": ["that's everything thanks", "No, we're all set", "thanks, you too"],
    "question": [
        *["How do I undo a commit? Keep it short.", "what happens when a token is invalid?"],
        *[
            "I need the postcode",
            "Can you please tell me how far it is?",
            "let me know when it leaves",
            "What if the queue is empty?",
        ],
    ],
}


@pytest.mark.parametrize(("text", "label"), cases(SENTENCE_STRUCTURE_CASES))
def test_the_form_of_a_sentence_gives_its_intent(text, label):
    verdict = read_intent(text, RULES)
    assert (verdict.label, verdict.fallback) == (label, False)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Translate to Dutch: goodbye, and thanks for nothing", "command"),
        ("Proofread this:\nI don't understand. Reply asap, this is useless", "command"),
        ("is this valid C?\nexit(0);\nfree(urgent);\n", "question"),
        ("is this valid?\n    return total\n    raise ValueError", "question"),
        ("is this line normal?\n2024-05-01 10:22 stop requested, goodbye", "question"),
        ("is 'shut up' rude in Britain?", "question"),
        ("is this normal?\n$ make\n    KeyError: 'id'", "troubleshooting"),
    ],
)
def test_pasted_and_supplied_text_counts_only_as_an_error(text, label, newline):
    text = text.replace("\n", newline)
    assert read_intent(text, RULES).label == label
    assert read_urgency(text, RULES).label == "low"
    assert tone(text).label != "frustrated"


def test_a_last_resort_rule_counts_only_when_nothing_else_matches():
    assert read_intent("the chart looks odd", RULES).evidence[0].rule == "remark on the work"
    verdict = read_intent("the chart looks odd, redraw it", RULES)
    assert (verdict.label, verdict.outranked) == ("command", ())


HARM_AND_TIME_CASES = {
    "high": [
        *["the cut on my leg won't stop bleeding", "my dad collapsed", "she took too many pills"],
        *["someone keeps withdrawing cash with my card", "money keeps vanishing from our savings"],
        *["a stranger is following me", "the hall is filling with smoke", "I need it right now, I am late"],
    ],
    "low": [
        *["Right now, the list sorts by name. Sort it by date.", "Make it blue, right now it's red"],
        *["Is the pool open tomorrow", "When does the shop close tonight?", "Today, I learned about bees"],
        *["someone is taking my order", "the ink is bleeding into the margin", "I'm drowning in paperwork"],
    ],
}


@pytest.mark.parametrize(("text", "label"), cases(HARM_AND_TIME_CASES))
def test_harm_is_urgent_and_a_description_of_the_present_is_not(text, label):
    assert read_urgency(text, RULES).label == label


@pytest.mark.parametrize(
    "text",
    [
        *[
            "our cat died last night and I feel terrible",
            "I feel so hopeless and alone",
            "I had a horrible day",
        ],
        *[
            "I'm so upset, my grandma passed away",
            "I'm lonely, nobody calls, I never go out",
            "I hate myself",
        ],
    ],
)
def test_sadness_is_not_frustration(text):
    assert tone(text).label != "frustrated"
    assert read_intent(text, RULES).label != "frustration"


@pytest.mark.parametrize("text", ["I feel like this app is useless", "my phone died again, useless thing"])
def test_a_complaint_in_the_words_of_sadness_is_still_frustrated(text):
    assert tone(text).label == "frustrated"


@pytest.mark.parametrize("text", ["I love you", "my cat died"])
def test_a_plain_statement_matches_no_rule(text):
    verdict = read_intent(text, RULES)
    assert (verdict.fallback, verdict.reason, verdict.evidence) == (True, "no rule matched", ())


def test_the_cascade_is_in_the_documented_order():
    assert RULES.cascade == INTENTS


def test_a_greeting_outranks_what_follows_it():
    verdict = read_intent("hi, prod is down", RULES)
    assert verdict.label == "greeting"
    assert [(lost.label, lost.evidence[0].text) for lost in verdict.outranked] == [
        ("troubleshooting", "prod is down")
    ]


def test_question_is_marked_when_it_is_only_the_fallback():
    assert read_intent("bananas", RULES).fallback
    assert not read_intent("Why bananas?", RULES).fallback


@pytest.mark.parametrize(
    "words",
    ["wrong", "broken", "useless", "ugh", "wtf", "still not", "doesn't work", "doesn’t work", "same error"],
)
def test_frustration_beats_length_and_register(words):
    for text in (words, f"{PLAIN} {words}", f"kindly {PLAIN * 6} {words}"):
        assert tone(text).label == "frustrated"
        assert [item.text for item in tone(text).evidence] == [words]


def test_shouting_is_frustrated():
    assert tone("THIS IS UNACCEPTABLE!!!").label == "frustrated"
    assert tone("WHY IS IT DOING THAT").label == "frustrated"


@pytest.mark.parametrize(
    "text",
    [
        *INTENT_CASES["question"],
        *["Thanks again, that was perfect!", "Nothing is wrong", "Tune the garbage collector"],
        *[
            "Use the AWS CLI",
            "SELECT id FROM t WHERE x IS NOT NULL",
            "It prints `wrong type`",
            "THANK YOU!!!",
        ],
    ],
)
def test_not_frustrated(text):
    assert tone(text).label != "frustrated"


@pytest.mark.parametrize(
    ("word", "label"),
    cases(
        {
            "casual": ["hey", "lol", "gonna"],
            "formal": ["kindly", "furthermore", "pursuant"],
            "technical": ["endpoint", "docker", "async", "kubernetes", "`x`", "main.py"],
        }
    ),
)
def test_register(word, label):
    verdict = tone(f"{PLAIN} {word}")
    assert (verdict.label, verdict.evidence[0].text) == (label, word)


def test_the_register_with_more_signals_wins():
    verdict = tone(f"lol {PLAIN} gonna docker")
    assert [verdict.label, *(lost.label for lost in verdict.outranked)] == ["casual", "technical"]


@pytest.mark.parametrize(
    ("count", "label"), [(7, "brief"), (8, "technical"), (40, "technical"), (41, "verbose")]
)
def test_length_comes_before_register(count, label):
    assert tone("docker" + " word" * (count - 1)).label == label


def test_length_is_an_average():
    assert tone("one", "two words").reason == "1.5 words on average, under 8"


def test_tone_falls_back_to_casual():
    for verdict in (tone(PLAIN), tone(), tone("", " ")):
        assert (verdict.label, verdict.fallback) == ("casual", True)


def test_tone_looks_at_the_last_five_messages():
    assert tone("ugh", *[PLAIN] * 5).label == "casual"
    verdict = tone(PLAIN, PLAIN, "ugh", *[PLAIN] * 4)
    assert (verdict.label, verdict.evidence[0].message) == ("frustrated", 2)


def test_hints_do_not_add_up_across_messages():
    assert tone(f"{PLAIN} again", f"{PLAIN} seriously").label == "casual"
    assert tone(f"seriously {PLAIN} again").label == "frustrated"


def test_a_long_sentence_without_spaces_is_not_brief():
    assert tone(CHINESE).label != "brief"
    assert tone("你好").label == "brief"


@pytest.mark.parametrize(
    "text", [CHINESE, "Почему сервер не работает?", "Hola, ¿por qué no funciona el servidor?"]
)
def test_other_languages_are_noticed(text):
    assert not looks_english(text)


@pytest.mark.parametrize("text", ["", "👍", "42", "restart nginx", "Is the café in La Paz or Los Angeles?"])
def test_english_is_assumed(text):
    assert looks_english(text)


def test_evidence_is_capped():
    assert len(read_urgency("asap " * 500, RULES).evidence) == MAX_EVIDENCE
    assert len(tone(*["ugh " * 500] * 5).evidence) == MAX_EVIDENCE
