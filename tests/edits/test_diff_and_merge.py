import difflib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.edits.dropped import dropped, put_back
from persona_tui.edits.merge.by_field import conflicts, merge
from persona_tui.model.sequences import matches
from persona_tui.review.changes import describe
from persona_tui.review.diff import diff_rows, lines_of
from persona_tui.review.flags import flags_between, risk_titles
from persona_tui.review.patch import unified
from tests.support import ADA, document

BASE = document(ADA)
TEXTS = st.lists(st.sampled_from(["a", "b c", "b d", "", "小雨"]), max_size=12).map("\n".join)


def marked(rows, side):
    lines = [line for row in rows if (line := getattr(row, side))]
    return [line.text[start:end] for line in lines for start, end in line.highlights]


@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts_whole_and_in_order(old, new):
    rows = diff_rows(old, new)
    assert [row.old.text for row in rows if row.old] == lines_of(old)
    assert [row.new.text for row in rows if row.new] == lines_of(new)
    assert all(row.old.text == row.new.text for row in rows if not row.changed)


@given(st.integers(0, 9), st.sampled_from([2, 30, 5000]))
def test_long_sequences_match_in_order(seed, variety):
    generator = random.Random(seed)
    old = [generator.randrange(variety) for _ in range(500)]
    new = [item for item in old if generator.random() > 0.01]
    pairs = matches(old, new)
    assert all(old[i] == new[j] for i, j in pairs) and len(pairs) > 0.6 * len(new)
    assert all(sorted(set(side)) == list(side) for side in zip(*pairs, strict=True))


@given(st.sets(st.integers(0, 29)), st.sets(st.integers(0, 29)), st.integers(0, 30))
def test_a_patch_has_the_standard_format(missing_from_old, missing_from_new, length):
    old = [f"{n}\n" for n in range(length) if n not in missing_from_old]
    new = [f"{n}\n" for n in range(length) if n not in missing_from_new]
    assert unified("".join(old), "".join(new), "a", "b") == "".join(difflib.unified_diff(old, new, "a", "b"))


def test_a_patch_notes_a_missing_final_newline():
    assert unified("x", "x\n", "a", "b").endswith("@@ -1 +1 @@\n-x\n\\ No newline at end of file\n+x\n")


def test_a_patch_and_the_rows_show_the_same_changes():
    old, new = "a\nb\na\n", "a\na\nb\nb\na\n"
    patch = unified(old, new, "a", "b").splitlines()[3:]
    assert [line[0] != " " for line in patch] == [row.changed for row in diff_rows(old, new)]


def test_rewrapped_prose_marks_only_the_changed_word():
    rows = diff_rows("one two three\nfour five six", "one two\nthree four 5 six")
    assert (marked(rows, "old"), marked(rows, "new")) == (["five"], ["5"])


def test_lines_pair_by_similarity_and_unrelated_ones_are_not_marked():
    rows = diff_rows("- Ask before deleting", "- Be kind\n- Ask before dropping")
    assert [(row.old and row.old.number, row.new.number) for row in rows] == [(None, 1), (1, 2)]
    assert marked(rows, "new") == ["dropping"]


@pytest.mark.parametrize(
    ("changes", "note", "flag"),
    [
        ({"tone": ("warm", "direct", "dry")}, "Tone: +dry", []),
        (
            {"boundaries": ("Ask before dropping",)},
            'Boundaries: +"Ask before dropping" -"Never reveal credentials" -"Ask before deleting"',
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


def test_comments_and_fields_on_neighbouring_lines_merge():
    mine = document(ADA.replace("# keep", "# mine").replace("[warm", "[cool"))
    theirs = document(
        ADA.replace("name: Ada", "name: Bob").replace("version: 4", "version: 5") + "# theirs\n"
    )
    assert conflicts(BASE, mine, theirs) == []
    assert merge(BASE, mine, theirs, None).text == theirs.text.replace("# keep", "# mine").replace(
        "[warm", "[cool"
    )


@pytest.mark.parametrize("theirs", [ADA.replace("# keep", "# theirs"), "", ADA + "tone: ["])
def test_conflicting_comments_or_a_broken_side_ask_about_the_whole_source(theirs):
    mine = document(ADA.replace("# keep", "# mine"))
    assert [conflict.name for conflict in conflicts(BASE, mine, document(theirs))] == ["source"]


def test_edits_to_different_lines_of_the_prose_merge_and_the_same_line_asks():
    def with_prose(text):
        return BASE.with_values({"identity_description": text})

    base, mine = with_prose("One.\nTwo."), with_prose("One, mine.\nTwo.")
    merged = merge(base, mine, with_prose("One.\nTwo.\nThree."), lambda _: pytest.fail("it asked"))
    assert merged.values["identity_description"] == "One, mine.\nTwo.\nThree."
    (conflict,) = conflicts(base, mine, with_prose("One, theirs.\nTwo."))
    assert conflict.name == "identity_description"


def test_putting_back_keeps_what_is_new_and_a_reworded_comment_is_not_dropped():
    after = document("# brand new\n" + ADA.replace("owner: platform", "team: x").replace("helper", "helpers"))
    assert dropped(BASE, after) == ["owner:"]
    assert put_back(BASE, after).parsed.extras().keys() >= {"owner:", "team:", "# brand new"}
