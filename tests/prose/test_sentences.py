"""Where sentences end."""

import random

import pytest

from persona_tui.prose.sentences import sentence_spans, sentences_and_gaps


def split(text: str, is_chat: bool = False) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, is_chat=is_chat)]


@pytest.mark.parametrize("is_chat", [False, True])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Compare Vim vs. Emacs!", "Pick one."],
        ["Ask Dr. Patel.", "She retired."],
        ["Ask Prof. A. Okafor and Mrs. Lee.", "Wait."],
        ["Name a tool, e.g. The Silver Searcher.", "Explain it (i.e. Say why)."],
        ["Quote J. R. R. Tolkien and John F. Kennedy.", "Be brief."],
        ["Read No. 5 and Fig. 3 by Jan. 4.", "Reply."],
        ["The answer is no.", "Stop there."],
        ["Fall back to plan B.", "Never retry."],
        ["Serve the U.S. Navy in the U.S.", "The rest is out of scope."],
        ["Take pens, ink, etc. and go.", "Take maps, food, etc.", "Leave at noon."],
        ["Use Python 3.12.", "Spend $1.50 at most."],
        ["Edit ./src/app.py and ../a.B.", "See https://example.com/a.Html?Q=1.", "Done."],
        ["Run git add . and commit.", "Push."],
        ["Run `echo Hi. Bye!` once.", "Run ``a ` b. C`` twice."],
        [f"Run `{'Go on. ' * 60}` once.", "Stop."],
        ['Say "Wait. Not yet" to them.', "Listen."],
        ["Open config_v.", "Read it."],
    ],
)
def test_only_a_real_end_splits(sentences: list[str], is_chat: bool) -> None:
    assert split(" ".join(sentences), is_chat) == sentences


def test_a_document_may_be_wrapped_but_chat_is_not() -> None:
    assert split("Ask\nAda. then wait") == ["Ask\nAda. then wait"]
    assert split("Ask\nAda. then wait", is_chat=True) == ["Ask", "Ada.", "then wait"]


def test_a_stray_backtick_does_not_reach_the_next_paragraph() -> None:
    assert split("Type a `. Wait.\n\nRun `ls`.") == ["Type a `.", "Wait.", "Run `ls`."]


def test_a_list_number_stays_with_its_sentence() -> None:
    assert sentences_and_gaps("1. Ask Dr. Lee. Wait.\r\n") == ["1. Ask Dr. Lee.", " ", "Wait.", "\r\n"]


def test_the_pieces_join_to_the_text() -> None:
    rng = random.Random(1)
    parts = [
        "Dr.",
        "a",
        "B",
        ".",
        "!",
        " ",
        " ",
        "\n",
        "\r\n",
        "`",
        '"',
        "。",
        "1.",
        "> ",
        "❌",
        "Never ",
        "_",
    ]
    for _ in range(500):
        text = "".join(rng.choices(parts, k=20))
        assert "".join(sentences_and_gaps(text)) == text
