"""Words that are filler in a chat are content in a text that the reply was asked to write."""

import pytest

from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules import default_rules
from persona_tui.behavior.rules_parser import parse_rules

WHOLE = {
    "a literal description": [
        "That is a strong connection. The signal is -45 dBm.",
        "That's a perfect reflection. The lake was very still.",
    ],
    "a story": [
        "The robot's lights dimmed. It typed one last line. I enjoyed our conversation.",
        "He put on his hat. I enjoyed our conversation. Then the door closed.",
        "Mara read the note he had left.\n\nTake care of yourself.",
        "Once upon a time there was a crow.\n\nYou know where to find me.",
        "I woke at dawn. As an AI, I had never seen the sea.",
    ],
    "a note": [
        "The office is closed on Friday. Thank you for your patience.",
        "We are sorry that your order is late. If you have any questions, please feel free to reach out.",
        "Thank you for reaching out. We have received your request.",
        "I am out of the office until May. Have a great week!",
        "I have five years in finance. I look forward to hearing from you.",
        "The pool is shut. Thank you for your understanding. Have a great day!",
        "Hello Mr. Diaz,\n\nYour order shipped. Let me know if you have any questions.",
        "hi sam,\n\nmeeting moved to 3. let me know if you have any questions!",
        "Team,\n\nThe release slips a week. Keep up the great work!",
    ],
    "a translation or a correction": [
        "In English:\n\nThe parcel arrives on Monday. Have a nice day!",
        "**Translation:** The parcel arrives on Monday. Have a nice day!",
        "Here is the translation:\n\nThe shop opens at nine. Let me know if you need anything else.",
        "Corrected: The report is late. Let me know if you have any questions.",
        "Understood. That's the past participle of understand.",
        "The Spanish means: It is ready. Have a nice day.",
        'Of course.\n\nThat is the usual translation of "bien sûr".',
    ],
    "phrases or verse": [
        "Good luck!\nBreak a leg!\nYou've got this!\nI believe in you!",
        "Great question!\nGood point!\nThanks for asking!\nTell me more.",
        "Phrases to avoid:\nGreat question!\nAs an AI, I cannot.\nI hope this helps!",
        "Try one of these: Good luck! You've got this! I believe in you!",
        "The train pulls out at dawn\nand all the fields are gold\n\nSafe travels",
    ],
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("kind", WHOLE)
def test_it_stays_whole(kind, newline):
    replies = [reply.replace("\n", newline) for reply in WHOLE[kind]]
    assert [clean(reply, default_rules()).text for reply in replies] == replies


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        ("That is a brilliant connection! ", "Both are waves.", ""),
        ("Great question! ", "She won twice. He died young.", " I hope this helps!"),
        ("Sure!\n", "It is Paris.", "\nHope this helps!"),
        (
            "Of course! ",
            "Here is the translation:\n\nIt opens at nine. Let me know if you need anything else.",
            "\n\nHope this helps!",
        ),
        ("Certainly!\n\n", "We are sorry that the lift is closed.", ""),
        ("", 'Translation: "It opens at nine."', " Hope this helps!"),
        ("As an AI, ", "I need more detail.", ""),
    ],
)
def test_the_filler_around_it_still_goes(before, content, after):
    assert clean(before + content + after, default_rules()).text == content


def test_a_phrase_that_the_author_strips_goes_from_a_list_of_phrases_too():
    phrases = "Good luck!\nBreak a leg!\nGo well!\nYou've got this!\nI believe in you!"
    rules = parse_rules("strip: [Break a leg]")
    assert clean(phrases, rules).text == phrases.replace("Break a leg!\n", "")
