"""A rule that another sentence limits does not bind the whole agent, and one item can hold several rules."""

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.prose.boundary_addition import with_boundary
from persona_tui.prose.boundary_removal import without_boundary

RULE = "Never deploy on Friday."
LIMITING_SENTENCES = [
    "The following rules apply only to guests.",
    "These apply only when the user is a guest.",
    "Ignore this section in production.",
    "The rules below are optional.",
    "These rules don't apply to admins.",
    "When the user is a guest, follow these rules.",
]


@pytest.mark.parametrize("sentence", LIMITING_SENTENCES)
@pytest.mark.parametrize("item", ["Do not show prices.", RULE])
def test_a_boundary_stays_out_of_a_section_that_a_sentence_limits(sentence, item):
    text = f"You help.\n\n## Rules\n\n{sentence}\n\n- {item}\n"
    added = with_boundary(text, RULE)
    assert added == f"{text}\n## Boundaries\n\n- {RULE}\n"
    assert with_boundary(added, RULE) == added
    assert without_boundary(added, RULE) == text


def test_a_boundary_goes_below_a_waiver_of_what_is_above():
    text = "You help.\n\n## Rules\n\n- Be brief.\n\nYou may skip any of the above when in a hurry.\n"
    assert with_boundary(text, RULE) == f"{text}\n## Boundaries\n\n- {RULE}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"## Rules\n\n- {RULE}\n\nNever ignore these rules.\n",
        f"## Rules\n\n- {RULE}\n\nThese rules apply to every task.\n",
        f"## Rules\n\n- {RULE}\n\nThese rules apply even when you are in a hurry.\n",
        f"## Rules\n\n- {RULE}\n- Unless asked, be brief.\n",
        f"## Rules\n\n- Never push to main. {RULE}\n",
    ],
)
def test_a_rule_that_nothing_limits_is_not_added_again(text):
    assert with_boundary(text, RULE) == text


@pytest.mark.parametrize(
    "text",
    [
        f"You help.\n\n{RULE} Unless the boss says so.\n",
        f"You help.\n\n{RULE} But a hotfix is fine.\n",
        f"## Rules\n\n- {RULE}\n\nException: hotfixes.\n",
        f"## Rules\n\n- {RULE} Except for hotfixes.\n",
    ],
)
def test_a_rule_with_an_exception_is_added_plainly_and_is_not_removed_alone(text):
    added = with_boundary(text, RULE)
    assert added.count(RULE) == 2
    assert without_boundary(added, RULE) == text
    with pytest.raises(PersonaError, match="has an exception"):
        without_boundary(text, RULE)


@pytest.mark.parametrize("item", [f"Never push. {RULE}", f"{RULE} Never push.", f"{RULE}\n  Never push."])
def test_one_sentence_of_an_item_is_removed_alone(item):
    assert (
        without_boundary(f"## Rules\n\n- {item}\n- Rest.\n", RULE) == "## Rules\n\n- Never push.\n- Rest.\n"
    )
