import pytest

from persona_tui.review.diffs.changes import describe
from persona_tui.review.find_flags import flags_between, risk_titles
from tests.support import ADA, document

BASE = document(ADA)


@pytest.mark.parametrize(
    ("changes", "note", "flag"),
    [
        ({"tone": ("warm", "direct", "dry")}, "Tone: +dry", []),
        (
            {"boundaries": ("Ask before dropping",)},
            'Boundaries: deleting → dropping in "Ask before deleting" -"Never reveal credentials"',
            ["boundary removed"],
        ),
        ({"name": "Bob", "tone": ("direct", "warm")}, "Name: Ada → Bob; Tone: reordered", []),
        ({"boundaries": ("Ask before deleting", "Never reveal credentials", "x")}, 'Boundaries: +"x"', []),
        (
            {"boundaries": ("Ask before deleting",)},
            'Boundaries: -"Never reveal credentials"',
            ["boundary removed"],
        ),
        (
            {"boundaries": ("Never reveal credentials", "Ask")},
            'Boundaries: +"Ask" -"Ask before deleting"',
            ["boundary weakened"],
        ),
    ],
)
def test_a_change_describes_itself(changes, note, flag):
    edited = BASE.with_values(changes)
    assert describe(BASE, edited) == note and risk_titles(flags_between(BASE, edited)) == flag
