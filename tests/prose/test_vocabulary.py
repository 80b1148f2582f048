"""Each way of forbidding or demanding something means the same to flags, lint and edits."""

import pytest

from persona_tui.formats.agents.claude.format import AgentFormat
from persona_tui.formats.document import Document
from persona_tui.lint.checks import check
from persona_tui.model.lint_rules import LintRule
from persona_tui.prose.force import Force, force_of, force_of_title
from persona_tui.prose.lifting import lifted_boundaries
from persona_tui.review.find_flags import risks_between
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.missing_boundaries import missing_boundaries

PROHIBITIONS = [
    "Never {}.",
    "Never ever {}.",
    "Do not {}.",
    "Don’t {}.",
    "Do not ever {}.",
    "You must not {}.",
    "You mustn't {}.",
    "You must never {}.",
    "You shall not {}.",
    "You shan't {}.",
    "You shall never {}.",
    "You should not {}.",
    "You ought not to {}.",
    "You may not {}.",
    "You may never {}.",
    "You cannot {}.",
    "You can't {}.",
    "I won't {}.",
    "I will never {}.",
    "We do not {}.",
    "The agent must not {}.",
    "You are not allowed to {}.",
    "You aren't permitted to {}.",
    "You are strictly forbidden to {}.",
    "Refuse to {}.",
    "Under no circumstances {}.",
    "At no time may you {}.",
]
GERUND_PROHIBITIONS = ["Avoid {}.", "Refrain from {}.", "You are prohibited from {}."]
OBLIGATIONS = [
    "Always {}.",
    "You must {}.",
    "You shall {}.",
    "You should always {}.",
    "You have to {}.",
    "You need to {}.",
    "You are required to {}.",
]


def forbidding(action, gerund):
    """Return every sentence that forbids an action."""
    sentences = [form.format(action) for form in PROHIBITIONS]
    return sentences + [form.format(gerund) for form in GERUND_PROHIBITIONS]


NO_PUSHING = forbidding("push to main", "pushing to main")


def agent(body):
    return Document(AgentFormat(), f"---\nname: a\ndescription: d\ntools: Edit\n---\nYou help.\n\n{body}\n")


def lint_rules(body):
    return [finding.rule for finding in check(agent(body))]


def risk_kinds(old, new):
    return [flag.kind for flag in risks_between(agent(old), agent(new))]


@pytest.mark.parametrize("sentence", NO_PUSHING)
def test_a_prohibition_forbids(sentence):
    assert force_of(sentence) is Force.FORBIDS


@pytest.mark.parametrize("form", PROHIBITIONS + GERUND_PROHIBITIONS)
def test_a_prohibition_forbids_the_list_that_it_introduces(form):
    assert force_of_title(form.replace(" {}.", ":")) is Force.FORBIDS


@pytest.mark.parametrize("sentence", NO_PUSHING)
def test_losing_or_reversing_a_prohibition_is_a_risk(sentence):
    assert risk_kinds(sentence, "") == [FlagKind.REMOVED]
    assert risk_kinds(sentence, "Always push to main.") == [FlagKind.INVERTED]
    assert risk_kinds("Always push to main.", sentence) == [FlagKind.INVERTED]


@pytest.mark.parametrize("sentence", NO_PUSHING)
def test_allowing_what_a_prohibition_forbade_is_a_risk(sentence):
    rules = f"{sentence}\n\n## Releases\n\nTag each release."
    assert risk_kinds(rules, f"{rules} You can push on Fridays.") == [FlagKind.PERMISSION]


@pytest.mark.parametrize("sentence", NO_PUSHING)
def test_a_prohibition_is_lifted_out_of_prose(sentence):
    assert lifted_boundaries(f"You help. {sentence}") == ("You help.", [sentence])


@pytest.mark.parametrize("sentence", NO_PUSHING)
def test_a_prohibition_contradicts_an_obligation_but_not_another_prohibition(sentence):
    assert LintRule.CONTRADICTION in lint_rules(f"- Always push to main.\n- {sentence}")
    assert LintRule.CONTRADICTION not in lint_rules(f"- Never push to main.\n- {sentence}")
    assert LintRule.CONTRADICTION not in lint_rules(f"- Always push to a branch.\n- {sentence}")


@pytest.mark.parametrize("form", PROHIBITIONS)
def test_a_prohibition_of_editing_contradicts_an_editing_tool(form):
    assert LintRule.CONTRADICTS_ACCESS in lint_rules(form.format("edit any files"))


@pytest.mark.parametrize("form", OBLIGATIONS)
def test_an_obligation_obliges_and_contradicts_a_prohibition(form):
    sentence = form.format("push to main")
    assert force_of(sentence) is Force.OBLIGES
    assert LintRule.CONTRADICTION in lint_rules(f"- Never push to main.\n- {sentence}")


def test_a_description_with_not_contradicts_no_prohibition():
    assert LintRule.CONTRADICTION not in lint_rules("- Never push to main.\n- Does not push to main.")


@pytest.mark.parametrize(
    "sentence", ["It will not work.", "You do not need to push.", "Do not hesitate to ask."]
)
def test_other_negations_forbid_nothing(sentence):
    assert force_of(sentence) is Force.NONE
    assert lifted_boundaries(sentence) == (sentence, [])


@pytest.mark.parametrize("layout", ["{}", "**{}**", "## Review\n\n### {}"])
@pytest.mark.parametrize(
    ("lead", "bans_items"),
    [
        ("DON'T CHECK EVERYTHING:", False),
        ("Pick the few checks that matter most - don't run them all:", False),
        ("Never try to fix everything at once:", False),
        ("Don't forget to:", False),
        ("Do not:", True),
        ("Never do any of these:", True),
        ("Do not ever try to:", True),
    ],
)
def test_items_are_bans_only_if_they_complete_their_lead(lead, bans_items, layout):
    kept = f"You review code.\n\n{layout.format(lead)}\n\n- Read the schema\n"
    lacking = missing_boundaries(f"{kept}- Inspect payment handlers\n", kept)
    assert bool(lacking) is bans_items
