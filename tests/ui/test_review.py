"""Reviewing in the app: flags, moves, blame and reverting."""

import pytest

from persona_tui.review.diffs.diff import Kept, diff_rows
from tests.support import commit, git
from tests.ui.driving import opened

FIRST = "## Rules\n- Never lie\n- Never push to main\n\n## Style\nBe brief.\n\nUse short words.\n"
SECOND = FIRST.replace("Never push", "Try not to push").replace("short", "plain")


@pytest.fixture
def soul(tmp_path):
    (folder := tmp_path / "repository").mkdir()
    git(folder, "init", "-b", "main")
    commit(path := folder / "SOUL.md", FIRST, "First", author="Alice")
    git(folder, "checkout", "-b", "topic")
    commit(path, SECOND, "Relax\n\n" + "A long body.\n" * 40, author="Bob")
    return path


def test_the_diff_tells_a_move_and_a_rewrap_from_a_change():
    def kinds(old, new):
        lines = (
            line
            for row in diff_rows(old, new)
            if row.changed
            for line in (row.old, row.new)
            if line and line.text
        )
        return {line.kept for line in lines}

    top, bottom = "## One section\nIts own text.\n", "## Another one\nMore text here.\nAnd yet more.\n"
    assert kinds(top + bottom, bottom + top) == {Kept.MOVED}
    assert kinds("a b c\nd e\n", "a b\nc d e\n") == {Kept.REWRAPPED}
    assert kinds("- a\n- b\n", "- a\n  - b\n") == {None}


async def test_a_flag_and_the_diff_fit_a_small_screen_and_the_body_is_a_key_away(soul):
    async with opened(soul, (80, 24)) as user:
        await user.press("f3")
        assert "boundary weakened" in user.within("#about") and "A long body" not in user.screen
        assert "Try not to push" in user.within("#diff")
        await user.press("i")
        assert "A long body." in user.dialog


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["u", "enter"], FIRST.replace("short", "plain")),
        (["n", "u", "enter"], SECOND.replace("plain", "short")),
        (["u", "down", "enter"], FIRST),
        (["ctrl+l", "u"], FIRST),  # No other view has a single change to point at.
    ],
)
async def test_reverting_one_change_or_all_keeps_later_work(cli, soul, keys, expected):
    cli("edit", soul, "--replace", "Be brief", "Be terse")
    async with opened(soul) as user:
        await user.press("f3", "down")
        await user.press(*keys)
        assert "Revert" in user.dialog and "Be terse" in soul.read_text()
        await user.press("y")
    assert soul.read_text() == expected.replace("brief", "terse")


async def test_an_instructions_history_from_the_editor_and_the_diff(soul):
    async with opened(soul) as user:
        await user.click("to main")
        await user.press("end", *"line", "ctrl+b")
        assert user.dialog.index("draft") < user.dialog.index("Bob") < user.dialog.index("Alice")
        await user.press("escape", "f3", "down", "h")
        assert "Bob · Relax Try not to push to main r1" in user.dialog and "draft" not in user.dialog


async def test_search_marks_where_a_phrase_came_and_went_and_a_branch_is_shown_by_name(soul):
    async with opened(soul) as user:
        await user.press("f3", "slash")
        await user.enter("Never push")
        assert user.find("- went")[1] < user.find("+ came in")[1]
        await user.press("escape", "b", "enter")
        assert "main ✓" in user.within("#diff")


async def test_a_commit_that_changes_nothing_is_folded(soul):
    soul.chmod(0o755)
    commit(soul, SECOND, "Mode only")
    async with opened(soul) as user:
        await user.press("f3")
        assert "Mode only" not in user.screen
        await user.press("c")
        assert "no change · Mode only" in user.screen
