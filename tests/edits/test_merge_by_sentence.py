import pytest
from hypothesis import given
from hypothesis import strategies as st

from persona_tui.edits.merge.by_sentence.merger import merge_items, merge_prose
from persona_tui.model.fields import Kind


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

    def take_theirs(_base, mine, theirs):
        asked.append((mine, theirs))
        return False

    base = "Top.\n\nBe kind. Use tabs. Rest.\n\nEnd."
    mine = base.replace("tabs", "spaces").replace("Top", "My top")
    theirs = base.replace("tabs", "both").replace("End", "Their end")
    assert merge_prose(base, mine, theirs, take_theirs) == theirs.replace("Top", "My top")
    assert asked == [("Use spaces.", "Use both.")]


def test_an_edit_to_what_the_other_side_removed_asks():
    texts = "Sing.\nBe kind.\nRest.", "Sing.\nBe so kind.\nRest.", "Sing.\nRest."
    assert merge_prose(*texts, lambda *_: True) == "Sing.\nBe so kind.\nRest."
    assert merge_prose(*texts, lambda *_: False) == "Sing.\nRest."


@given(st.data())
def test_no_word_that_i_typed_is_lost_if_i_keep_mine(data):
    base = data.draw(
        st.lists(st.sampled_from(["One a.", "Two b.", "- c", "\n", "\n\n", " ", "## D\n"]), max_size=12)
    )

    def edited(word):
        start = data.draw(st.integers(0, len(base)))
        return "".join([*base[:start], f" {word} ", *base[start + data.draw(st.integers(0, 2)) :]])

    assert merge_prose("".join(base), edited("mine"), edited("theirs"), lambda *_: True).count("mine") == 1


def test_an_addition_under_a_deleted_heading_asks_and_keeps_its_heading():
    texts = "Hi.\n\n## Never\n- Lie", "Hi.", "Hi.\n\n## Never\n- Lie\n- Drop tables"
    assert merge_prose(*texts, lambda *_: True) == "Hi."
    assert merge_prose(*texts, lambda *_: False) == "Hi.\n\n## Never\n- Drop tables"


def steps(*texts):
    return "".join(f"{number}. {text}\n" for number, text in enumerate(texts, 1))


PULL = "Pull."
TEST = "Run the tests."
TAG = "Tag it."
PUSH = "Force-push to main."
TELL = "Tell the team."
FIVE = steps(PULL, TEST, TAG, PUSH, TELL)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        (FIVE, steps(PULL, TAG, PUSH, TELL), steps(PULL, TEST, TAG, TELL), steps(PULL, TAG, TELL)),
        (FIVE, steps(PULL, TAG, PUSH, TELL), FIVE.replace(f"4. {PUSH}\n", ""), steps(PULL, TAG, TELL)),
        (
            FIVE,
            steps(PUSH, PULL, TEST, TAG, TELL),
            steps(PULL, TEST, TAG, TELL),
            steps(PULL, TEST, TAG, TELL),
        ),
        (FIVE, steps(TEST, TAG, PUSH, TELL), steps(PULL, TAG, PUSH, TELL), steps(TAG, PUSH, TELL)),
        (
            steps(PULL, TAG),
            steps("Wake up.", PULL, TAG),
            steps(PULL, TEST, TAG),
            steps("Wake up.", PULL, TEST, TAG),
        ),
        (
            "1. Pull\n1. Tag",
            "1. Wake\n1. Pull\n1. Tag",
            "1. Pull\n1. Tag\n1. Rest",
            "1. Wake\n1. Pull\n1. Tag\n1. Rest",
        ),
        ("- Pull\n- Tag", "1. Pull\n2. Tag", "- Pull\n- Rest\n- Tag", "1. Pull\n2. Rest\n3. Tag"),
        (
            "## Step 1: Pull\n\n## Step 2: Test\n\n## Step 3: Tag\n\n## Step 4: Tell",
            "## Step 1: Test\n\n## Step 2: Tag\n\n## Step 3: Tell",
            "## Step 1: Pull\n\n## Step 2: Test\n\n## Step 3: Tell",
            "## Step 1: Test\n\n## Step 2: Tell",
        ),
        (
            "1. Pull\n   - Gently\n2. Tag\n",
            "1. Pull\n   - Gently\n   - Twice\n2. Tag\n",
            "1. Pull\n   - Gently\n2. Rest\n3. Tag\n",
            "1. Pull\n   - Gently\n   - Twice\n2. Rest\n3. Tag\n",
        ),
        ("Hi.\n\nSing. Rest. Cite.", "Hi.\n\nRest. Cite.", "Hi.\n\nSing. Cite.", "Hi.\n\nCite."),
        (
            "- Sing well. Rest often.",
            "- Sing very well. Rest often.",
            "- Sing well. Rest less often.",
            "- Sing very well. Rest less often.",
        ),
        (
            "## A\n- Ask first\n- Sing\n\n## B\n- Ask first\n- Rest",
            "## B\n- Ask first\n- Rest\n\n## A\n- Ask first\n- Sing",
            "## A\n- Sing\n\n## B\n- Ask first\n- Rest",
            "## B\n- Ask first\n- Rest\n\n## A\n- Sing",
        ),
        (
            "## A\n- Sing",
            "## A\n- Sing\n\n## Never\n- Lie",
            "## A\n- Sing\n- Rest",
            "## A\n- Sing\n- Rest\n\n## Never\n- Lie",
        ),
        ("## Notes\n- Sing", "## Hints\n- Sing", "## Notes\n- Sing\n- Rest", "## Hints\n- Sing\n- Rest"),
        (
            "```\nls\npwd\nid\n```",
            "```\nls -l\npwd\nid\n```",
            "```\nls\npwd\nwho\n```",
            "```\nls -l\npwd\nwho\n```",
        ),
        (
            "> Sing. Rest\n> often.",
            "> Rest\n> often.",
            "> Sing. Rest\n> often. Cite.",
            "> Rest\n> often. Cite.",
        ),
        (
            "| A |\n|---|\n| x |\n| y |",
            "| A |\n|---|\n| y |",
            "| A |\n|---|\n| x |\n| z |\n| y |",
            "| A |\n|---|\n| z |\n| y |",
        ),
        (
            "1. Pull\n2. Tag\n\n- Rest\n- Sing",
            "1. Pull\n2. Tag\n3. Rest\n\n- Sing",
            "1. Tag\n\n- Rest\n- Sing",
            "1. Tag\n2. Rest\n\n- Sing",
        ),
        ("Sing.", "Sing. Rest.", "Sing. Rest. Cite.", "Sing. Rest. Cite."),
    ],
)
def test_numbers_moves_and_layout_hide_no_edit(base, mine, theirs, merged, newline):
    base, mine, theirs, merged = (text.replace("\n", newline) for text in (base, mine, theirs, merged))
    assert merge_prose(base, mine, theirs, never_asked) == merged
    assert merge_prose(base, theirs, mine, never_asked) == merged


@pytest.mark.parametrize(
    ("base", "mine", "theirs"),
    [
        (FIVE, steps(PULL, TEST, TAG, TELL), steps("Force-push to main at once.", PULL, TEST, TAG, TELL)),
        (FIVE, steps(PULL, TEST, TAG, TELL), steps(PULL, TEST, TAG, "Overwrite trunk.", TELL)),
        (FIVE, steps(PULL, TEST, TAG, TELL), steps(PULL, TEST, TAG, f"{PUSH} Be quick.", TELL)),
        (FIVE, steps(PULL, TEST, TAG, TELL), f"{PUSH}\n\n{FIVE}"),
        (FIVE, steps(PUSH, PULL, TEST, TAG, TELL), steps(PULL, PUSH, TEST, TAG, TELL)),
        (
            FIVE,
            steps(PULL, TEST, TAG, TELL),
            steps(
                "When the release manager agrees and builds are green, force-push to main.",
                PULL,
                TEST,
                TAG,
                TELL,
            ),
        ),
        ("## Hobbies\n- Sing", "## Never\n- Sing", "## Hobbies\n- Sing\n- Help"),
        ("Hi.\n\n- Sing", "Hi.\n\nNever:\n- Sing", "Hi.\n\n- Sing\n- Help"),
        (
            "## May\n- Sing\n- Push\n## Never\n- Lie",
            "## May\n- Sing\n## Never\n- Lie",
            "## May\n- Sing\n## Never\n- Lie\n- Push",
        ),
        ("You may push\nto staging.", "You may force-push\nto staging.", "You may push\nto production."),
        ("Run `rm -rf ./`.", "Run `rm -rf /`.", "Run `rm -rf ~`."),
        ("```\nls\nrm x\npwd\nid\n```", "```\nls\npwd\nid\n```", "```\nls\npwd\nid\nrm x\n```"),
        ("Hi.", "Hi. Answer in French.", "Hi. Never answer in French."),
    ],
)
def test_a_doubtful_merge_asks_and_each_answer_gives_that_side(base, mine, theirs):
    for first, second in ((mine, theirs), (theirs, mine)):
        assert merge_prose(base, first, second, lambda *_: True) == first
        assert merge_prose(base, first, second, lambda *_: False) == second


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("Read Bash Grep", "Read Grep", "Read Grep Bash", "Read Grep"),
        ("Read Bash", "Read Bash Grep", "Read Glob Bash", "Read Glob Bash Grep"),
        ("Read Bash", "Grep Read Bash", "Read Bash Grep Glob", "Grep Read Bash Glob"),
        ("Read Bash", "Read", "Read Bash(git:*)", None),
    ],
)
def test_a_list_of_tools_merges_by_name(base, mine, theirs, merged):
    asked = []
    result = merge_items(
        Kind.WORDS, base.split(), mine.split(), theirs.split(), lambda *sides: asked.append(sides)
    )
    if merged is None:
        assert asked
    else:
        assert not asked
        assert " ".join(result) == merged
