"""Listing the instructions that a draft has dropped, and putting them back."""

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.edits.dropped_instructions import dropped_instructions, with_put_back
from persona_tui.model.fields import BOUNDARIES, PROSE
from tests.support import document

TEXT = """You are Wren. You look after servers.

## Voice

- Be warm.
- Keep replies under three sentences.

## Rules

1. Ask.
2. Ask before deleting files.
3. Never print a password.
"""
SAVED = Draft.of(
    document("name: Wren\nboundaries: [Stay on this host, Never reboot]\n").with_values({PROSE: TEXT})
)


def dropped_texts(draft: Draft) -> list[str]:
    return [dropped.instruction.text for dropped in dropped_instructions(draft)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Be warm.", "Be gruff."),
        ("under three sentences", "to one or two sentences"),
        (
            "- Be warm.\n- Keep replies under three sentences.",
            "- Keep replies under three sentences.\n- Be warm.",
        ),
        ("Wren. You look after servers.", "Wren, and you look after servers."),
    ],
)
def test_a_reworded_moved_or_joined_instruction_is_not_dropped(old: str, new: str) -> None:
    assert dropped_texts(SAVED.with_value(PROSE, TEXT.replace(old, new))) == []


def test_an_instruction_that_moved_to_another_field_is_not_dropped() -> None:
    draft = SAVED.with_value(BOUNDARIES, ()).with_value(PROSE, TEXT + "\nNever reboot\n")
    assert dropped_texts(draft) == ["Stay on this host"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (" You look after servers.", "", "You look after servers."),
        ("- Be warm.\n", "", "Be warm."),
        ("2. Ask before deleting files.\n3.", "2.", "Ask before deleting files."),
    ],
)
def test_a_dropped_instruction_goes_back_where_it_was(old: str, new: str, expected: str) -> None:
    draft = SAVED.with_value(PROSE, TEXT.replace(old, new))
    assert dropped_texts(draft) == [expected]
    assert not with_put_back(draft, dropped_instructions(draft)[0]).dirty


def test_putting_one_back_keeps_the_other_edits() -> None:
    draft = SAVED.with_value(BOUNDARIES, ("Log every change",))
    restored = with_put_back(draft, dropped_instructions(draft)[1])
    assert restored.values[BOUNDARIES] == ("Never reboot", "Log every change")
    assert dropped_texts(restored) == ["Stay on this host"]
