import pytest

from persona_tui.edits.merge.by_field import conflicts, merge
from tests.support import ADA, document

BASE = document(ADA)


def test_comments_and_fields_on_neighbouring_lines_merge():
    mine = document(ADA.replace("# keep", "# mine").replace("[warm", "[cool"))
    theirs = document(
        ADA.replace("name: Ada", "name: Bob").replace("version: 4", "version: 5") + "# theirs\n"
    )
    assert conflicts(BASE, mine, theirs) == []
    expected = theirs.text.replace("# keep", "# mine").replace("[warm", "[cool")
    assert merge(BASE, mine, theirs, None).text == expected


@pytest.mark.parametrize("theirs", [ADA.replace("# keep", "# theirs"), "", ADA + "tone: ["])
def test_conflicting_comments_or_a_broken_side_ask_about_the_whole_source(theirs):
    mine = document(ADA.replace("# keep", "# mine"))
    assert [conflict.name for conflict in conflicts(BASE, mine, document(theirs))] == ["source"]


def test_edits_to_different_lines_of_the_prose_merge_and_the_same_line_asks():
    def with_prose(text):
        return BASE.with_values({"identity_description": text})

    base = with_prose("One.\nTwo.")
    mine = with_prose("One, mine.\nTwo.")
    merged = merge(base, mine, with_prose("One.\nTwo.\nThree."), lambda _: pytest.fail("it asked"))
    assert merged.values["identity_description"] == "One, mine.\nTwo.\nThree."
    (conflict,) = conflicts(base, mine, with_prose("One, theirs.\nTwo."))
    assert conflict.name == "identity_description"
