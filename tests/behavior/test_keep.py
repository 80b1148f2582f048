import pytest

from persona_tui import PersonaError, ResponseShaper
from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules_parser import parse_rules
from persona_tui.store.sidecars import add_filler, add_kept_phrase


@pytest.mark.parametrize("phrase", ["You've got this!", "you’ve GOT this", "You've got this.", "got this"])
@pytest.mark.parametrize("said", ["You've got this!", "**You’ve got this.** 💪", "You've got this, Sam!"])
def test_a_kept_phrase_stays_while_the_filler_around_it_goes(phrase, said):
    text = f"Sure! Use ls. Hope this helps! {said} Good luck!"
    assert clean(text, parse_rules(f'keep: ["{phrase}"]')).text == f"Use ls. {said}"


@pytest.mark.parametrize(
    ("rules", "text", "cleaned"),
    [
        ("keep: Great question", "Great question! Sure! Use ls.", "Great question! Use ls."),
        ("keep: Sure", "Sure, I'd be happy to help! Use ls.", None),
        ("keep: Sure! Great question!", "Sure! Great question! Use ls.", None),
        ("keep: Safe travels", "Go.\n\n---\n\nHope this helps! Safe travels!", "Go.\n\n---\n\nSafe travels!"),
        ("keep: Safe travels", "Go. Good luck, and safe travels!", None),
        ("keep: Safe travels", "<think>Safe travels!</think>Go.", "Go."),
        ("strip: Stay *very* frosty", "Go. Stay *very* frosty.", "Go."),
        ("keep: You're so right", "You're *so* right! Go.", None),
        ("keep: luc", "Go. Good luck!", "Go."),
        ("keep: Arr!\nstrip: arr", "Arr! Go.", None),
        ("keep: Arr\nstrip: Arr matey", "Arr matey! Go.", "Go."),
        ("keep: Arr matey\nstrip: Arr", "Arr, matey, go on. Arr! Go.", "Arr, matey, go on. Go."),
        ("keep: 总之\nstrip: 总之", "总之，好。", None),
    ],
)
def test_what_a_kept_phrase_protects(rules, text, cleaned):
    assert clean(text, parse_rules(rules)).text == (cleaned or text)


def test_only_a_phrase_that_saved_a_filler_is_marked():
    text = "<think>Hm.</think>Sure! Safe travels need a map. Safe travels!"
    [(start, end)] = clean(text, parse_rules("keep: safe travels")).kept
    assert text[start:] == "Safe travels!" and text[end:] == "!"


@pytest.mark.parametrize(
    ("text", "place", "fix"),
    [
        ("keep: true", (1, 7), "keep: [Safe travels]"),
        ("keep:\n  closing: Bye", (2, 3), "keep: [Safe travels]"),
        ("keep:\n- Note: this", (2, 3), "quotes"),
        ("keep: [Bye, '?!']", (1, 13), "write its words"),
        ("keep: Bye, friend", (1, 7), "quotes"),
        (f"keep: [{'a' * 201}]", (1, 8), "shorten"),
    ],
)
def test_a_bad_value_names_its_place_and_the_fix(text, place, fix):
    with pytest.raises(PersonaError) as raised:
        parse_rules(text)
    assert (raised.value.line, raised.value.column) == place
    assert fix in raised.value.hint


def test_teaching_one_list_takes_the_phrase_from_the_other(tmp_path):
    path = tmp_path / "behavior.yaml"
    path.write_text("# ours\nVersion: 1\nstrip:\n  - Arr\n")
    shaper = ResponseShaper(rules=path)
    add_filler(path, "Stay frosty")
    assert path.read_text() == "# ours\nVersion: 1\nstrip:\n  - Arr\n  - Stay frosty\n"

    add_kept_phrase(path, "stay frosty!")
    add_kept_phrase(path, "Stay frosty")
    assert path.read_text() == "# ours\nVersion: 1\nstrip:\n  - Arr\nkeep:\n  - stay frosty!\n"
    assert shaper.shape_response("Arr! Go. Stay frosty.") == "Go. Stay frosty."
    assert shaper.detect_robotic_patterns("Stay frosty.") == []

    add_filler(path, "Stay frosty")
    assert path.read_text() == "# ours\nVersion: 1\nstrip:\n  - Arr\n  - Stay frosty\n"
    assert shaper.shape_response("Go. Stay frosty.") == "Go."
