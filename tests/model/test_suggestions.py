import pytest

from persona_tui.model.suggestions import nearest, suggestion

KEYS = ["name", "tools", "permissionMode"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("nmae", "name"),
        ("Tool", "tools"),
        ("permission_mode", "permissionMode"),
        ("colour", None),
        ("", None),
    ],
)
def test_the_nearest_word_ignores_case_separators_and_a_swap(word, meant):
    assert nearest(word, KEYS) == meant


def test_a_long_sentence_is_compared_past_its_start():
    start = "never change a file in the folder of the production servers without asking "
    known = [start + "the owner of that file", start + "whoever is on call tonight"]
    assert nearest(start + "the ownr of that file", known) == known[0]


def test_a_suggestion_lists_the_words_only_if_none_is_near_and_they_are_few():
    assert suggestion("nmae", KEYS) == "did you mean `name`?"
    assert suggestion("colour", KEYS) == "use name, tools or permissionMode"
    assert suggestion("colour", [f"key{number}" for number in range(11)]) == "remove it"
