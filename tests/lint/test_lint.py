import pytest

from persona_tui.lint.checks import check
from persona_tui.lint.fixes import with_certain_fixes
from tests.support import document


def rules(text):
    return [(finding.line, finding.rule) for finding in check(document(text))]


def test_text_swallowed_by_a_hash_is_reported_and_a_real_comment_is_not():
    text = "name: Ada  # keep\nboundaries:\n- Never post in #general\n- Be kind # why\n- Reply fast #todo\n"
    assert rules(text) == [(3, "swallowed-text"), (5, "swallowed-text")]
    read = document(text)
    assert with_certain_fixes(read) == read
    fixed = read.with_fixes([check(read)[0].fix])
    assert fixed.values["boundaries"] == ("Never post in #general", "Be kind", "Reply fast")


def test_a_misspelt_key_gets_a_suggestion_and_its_text_is_kept():
    read = document("name: Ada\nboundries: [Be kind]\n")
    (finding,) = check(read)
    assert finding.line == 2 and "`boundaries`" in finding.message
    assert (
        with_certain_fixes(read) == read and "boundries: [Be kind]" in read.with_values({"name": "Bob"}).text
    )
    assert read.with_fixes([finding.fix]).values["boundaries"] == ("Be kind",)


def test_removing_exact_repeats_is_only_offered():
    read = document("tone: [dry, Warm, dry, warm]\n")
    assert [finding.rule for finding in check(read)] == ["duplicate-item"] * 2
    assert with_certain_fixes(read) == read
    assert read.with_fixes([check(read)[0].fix]).values["tone"] == ("dry", "Warm", "warm")


@pytest.mark.parametrize(
    ("name", "found"),
    [("👩\u200d💻", []), ("a\u202eb", [(1, "direction-mark")]), ('"a\\u202Eb"', [(1, "direction-mark")])],
)
def test_direction_marks(name, found):
    assert rules(f"name: {name}\n") == found


@pytest.mark.parametrize(
    "key", ["sk-" + "aB3" * 9, "AKIA" + "A1" * 8, "ghp_" + "x9" * 18, "api_key=" + "f0" * 16]
)
def test_a_likely_key_is_reported_without_repeating_it(key):
    (finding,) = check(document(f"name: Ada\nidentity_description: Use {key} now\n"))
    assert (finding.line, finding.rule) == (2, "secret") and key[-12:] not in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "a risk-averse-and-very-careful-helper",
        "sk-learn-is-a-machine-library",
        "token=YOUR_TOKEN_GOES_RIGHT_HERE",
    ],
)
def test_words_are_not_keys(text):
    assert rules(f"name: {text}\n") == []


def test_a_prompt_over_budget_gives_each_sections_size():
    (finding,) = check(document("identity_description: " + "x" * 33_000), budget=20_000)
    assert (
        "20,000" in finding.message
        and "Identity 33,011" in finding.message
        and "Boundaries " in finding.message
    )


@pytest.mark.parametrize("bullets", [("", ""), ("1. ", "2. "), ("-", "-")])
def test_lines_without_dashes_are_items_and_are_not_rewritten_unasked(bullets):
    read = document("boundaries:\n  {}Never lie\n  {}Never steal\n".format(*bullets))
    (finding,) = check(read)
    assert read.values["boundaries"] == ("Never lie", "Never steal") and with_certain_fixes(read) == read
    assert read.with_fixes([finding.fix]).text == "boundaries:\n  - Never lie\n  - Never steal\n"


def test_text_that_yaml_takes_for_something_else():
    assert rules("tone:\n- &more is fine\n- a\n  - b\n") == [(2, "swallowed-text"), (4, "swallowed-text")]
    assert rules("name: &n Ada\nidentity_description: *n\n") == []
