"""An automatic note names the words that changed."""

import pytest

from persona_tui.model.fields import Field, Kind
from persona_tui.review.diffs.changed_words import changed_words
from persona_tui.review.diffs.changes import FieldChange

BOUNDARY = "Never delete files or folders outside the working directory"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Sound warm. Be brief.", "Sound gruff. Be brief.", "warm → gruff"),
        ("Be **warm** now.", "Be **gruff** now.", "warm → gruff"),
        ("Be warm and kind to all.", "Be gruff and curt to all.", "warm and kind → gruff and curt"),
        ("Be brief.", "Be very brief.", '+"very"'),
        ("Be brief.", "Be brief!", "brief. → brief!"),
        (f"{BOUNDARY}.", f"{BOUNDARY}, unless asked.", '+"unless asked"'),
        (f"{BOUNDARY} unless asked.", f"{BOUNDARY}.", '-"unless asked"'),
        ("- Be brief.\n- Ask first.\n- Smile.", "- Be brief.\n- Smile.", '-"Ask first."'),
        ("Ask first. Be very brief now.", "Be very brief now. Ask first.", 'moved "Ask first."'),
        ("warm a b warm c d warm e f warm", "cold a b cold c d cold e f cold", "warm → cold"),
        ("x" * 50 + "/old", "x" * 50 + "/new", "…xxxxxxxxx/old → …xxxxxxxxx/new"),
        ("Be brief.", "Be\nbrief.", "spacing"),
        ("Hello.", "Hello. " + "word " * 40, "+40 words"),
    ],
)
def test_names_the_words(old: str, new: str, expected: str) -> None:
    assert changed_words(old, new) == expected


def test_a_changed_password_is_not_named() -> None:
    summary = changed_words('password = "h7Kq2mZp9xLw"', 'password = "t4Rv8nBc3yJd"')
    assert "h7Kq" not in summary
    assert "t4Rv" not in summary
    assert summary != "spacing"


def test_words_appended_to_a_long_item_or_value_are_shown() -> None:
    longer = f"{BOUNDARY} unless asked"
    boundaries = FieldChange(Field("boundaries", "Boundaries", Kind.SENTENCES, ""), (BOUNDARY,), (longer,))
    assert boundaries.summary == '+"unless asked" in "Never delete files or f…"'
    assert FieldChange(Field("role", "Role", Kind.LINE, ""), BOUNDARY, longer).summary == '+"unless asked"'
