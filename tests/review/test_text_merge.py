import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.review.text_merge import merge_prose


def never_asked(*passages):
    pytest.fail(f"it asked about {passages}")


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("A.\n\nB.", "A a.\n\nB.", "A.\n\nB.\n\nC.", "A a.\n\nB.\n\nC."),
        (
            "Be kind. Cite well.",
            "Be very kind. Cite well.",
            "Be kind. Cite it well.",
            "Be very kind. Cite it well.",
        ),
        ("Be kind. Sing. Cite.", "Sing. Cite.", "Be kind. Sing. Cite. Rest.", "Sing. Cite. Rest."),
        ("- a", "- a\n- Be kind", "- a\n- Cite sources", "- a\n- Be kind\n- Cite sources"),
        (
            "## A\n- Be kind\n\n## B\n- Cite\n- Rest\n- Sing",
            "## B\n- Cite\n- Rest\n- Sing\n\n## A\n- Be kind",
            "## A\n- Be very kind\n\n## B\n- Cite\n- Rest\n- Sing",
            "## B\n- Cite\n- Rest\n- Sing\n\n## A\n- Be very kind",
        ),
        (
            "Be kind. Cite all sources.",
            "Be kind.\nCite all\nsources.",
            "Be so kind. Cite all sources.",
            "Be so kind.\nCite all\nsources.",
        ),
    ],
)
def test_edits_to_different_sentences_merge(base, mine, theirs, merged):
    assert merge_prose(base, mine, theirs, never_asked) == merged


def test_an_overlap_asks_about_that_sentence_alone_and_the_rest_merges():
    asked = []

    def take_theirs(mine, theirs):
        asked.append((mine, theirs))
        return theirs

    base = "Top.\n\nBe kind. Use tabs. Rest.\n\nEnd."
    mine = base.replace("tabs", "spaces").replace("Top", "My top")
    theirs = base.replace("tabs", "both").replace("End", "Their end")
    assert merge_prose(base, mine, theirs, take_theirs) == theirs.replace("Top", "My top")
    assert asked == [("Use spaces.", "Use both.")]


def test_an_edit_to_what_the_other_side_removed_asks():
    merged = merge_prose("A.\nBe kind.\nC.", "A.\nBe so kind.\nC.", "A.\nC.", lambda mine, _: f"!{mine}")
    assert merged == "A.\n!Be so kind.\nC."


@given(st.data())
def test_no_word_that_i_typed_is_lost_if_i_keep_mine(data):
    base = data.draw(
        st.lists(st.sampled_from(["One a.", "Two b.", "- c", "\n", "\n\n", " ", "## D\n"]), max_size=12)
    )

    def edited(word):
        start = data.draw(st.integers(0, len(base)))
        return "".join([*base[:start], f" {word} ", *base[start + data.draw(st.integers(0, 2)) :]])

    assert (
        merge_prose("".join(base), edited("mine"), edited("theirs"), lambda mine, _: mine).count("mine") == 1
    )
