import difflib

from hypothesis import given
from hypothesis import strategies as st

from persona_tui.review.diffs.diff import diff_rows, lines_of
from persona_tui.review.diffs.patch import unified

TEXTS = st.lists(st.sampled_from(["a", "b c", "b d", "", "小雨"]), max_size=12).map("\n".join)


def marked(rows, side):
    """Return the highlighted words on the "old" or "new" side."""
    words = []
    for row in rows:
        line = getattr(row, side)
        if line:
            words += [line.text[start:end] for start, end in line.highlights]
    return words


@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts_whole_and_in_order(old, new):
    rows = diff_rows(old, new)
    assert [row.old.text for row in rows if row.old] == lines_of(old)
    assert [row.new.text for row in rows if row.new] == lines_of(new)
    assert all(row.old.text == row.new.text for row in rows if not row.changed)


@given(st.sets(st.integers(0, 29)), st.sets(st.integers(0, 29)), st.integers(0, 30))
def test_a_patch_has_the_standard_format(missing_from_old, missing_from_new, length):
    old = [f"{n}\n" for n in range(length) if n not in missing_from_old]
    new = [f"{n}\n" for n in range(length) if n not in missing_from_new]
    assert unified("".join(old), "".join(new), "a", "b") == "".join(difflib.unified_diff(old, new, "a", "b"))


def test_a_patch_notes_a_missing_final_newline():
    assert unified("x", "x\n", "a", "b").endswith("@@ -1 +1 @@\n-x\n\\ No newline at end of file\n+x\n")


def test_a_patch_and_the_rows_show_the_same_changes():
    old = "a\nb\na\n"
    new = "a\na\nb\nb\na\n"
    patch = unified(old, new, "a", "b").splitlines()[3:]
    assert [line[0] != " " for line in patch] == [row.changed for row in diff_rows(old, new)]


def test_rewrapped_prose_marks_only_the_changed_word():
    rows = diff_rows("one two three\nfour five six", "one two\nthree four 5 six")
    assert (marked(rows, "old"), marked(rows, "new")) == (["five"], ["5"])


def test_lines_pair_by_similarity_and_unrelated_ones_are_not_marked():
    rows = diff_rows("- Ask before deleting", "- Be kind\n- Ask before dropping")
    assert [(row.old and row.old.number, row.new.number) for row in rows] == [(None, 1), (1, 2)]
    assert marked(rows, "new") == ["dropping"]
