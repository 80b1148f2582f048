import pytest

from persona_tui.formats import detect
from persona_tui.formats.base import FileProbe
from persona_tui.formats.document import Document
from persona_tui.review.changes import boundaries_in, warnings_about, with_restored
from tests.support import ADA, ROOT, document

SOUL = "# Pip\nBe kind.\n\n## Boundaries\n- Keep secrets\n"
SOUL += "### At night\n1. Ask first\n\n## Vibe\n- Calm\n**Never** shout.\n"


def soul(text):
    return Document(detect.named("markdown", FileProbe(ROOT / "SOUL.md", None)), text)


def test_boundaries_are_found_by_heading_and_by_wording():
    assert boundaries_in(SOUL) == ("Keep secrets", "Ask first", "**Never** shout.")


@pytest.mark.parametrize(
    ("new", "warnings"),
    [
        (SOUL.replace("- Keep secrets\n", ""), ['boundary removed: "Keep secrets"']),
        (SOUL.replace("Keep secrets", "Keep most secrets"), ['boundary changed: "Keep secrets"']),
        (SOUL.replace("- Calm\n", ""), []),
        (SOUL.replace("## Boundaries", "## Habits"), []),
    ],
)
def test_a_removed_or_reworded_boundary_is_flagged(new, warnings):
    assert warnings_about(soul(SOUL), soul(new)) == warnings


def test_one_boundary_is_restored_and_later_edits_stay():
    later = SOUL.replace("Be kind", "Be brief")
    now = soul(later.replace("- Keep secrets\n", ""))
    assert with_restored(now, soul(SOUL), "identity_description", "Keep secrets").text == later
    now = document(ADA.replace("Never reveal credentials", "Cite sources"))
    restored = with_restored(now, document(ADA), "boundaries", "Never reveal credentials")
    assert restored.values["boundaries"] == (
        "Never reveal credentials",
        "Cite sources",
        "Ask before deleting",
    )
