"""The review screen follows the files, keeps the reviewer's place, and says what it does not cover."""

import pytest

from persona_tui.ui.branch_review import loader
from tests.repositories import FEWER_RULES, RULES, Repository, agent
from tests.ui.driving import browsing, opened

AGENT = ".claude/agents/coder.md"
STYLE = "- Never use tabs."
HOOKS = "hooks:\n  Stop:\n  - hooks:\n    - {type: command, command: make}\n"


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project", {"CLAUDE.md": RULES, AGENT: agent("coder", body=STYLE)})
    repository.git("checkout", "-b", "topic")
    repository.commit({"CLAUDE.md": FEWER_RULES, AGENT: agent("coder", "Read, Bash")})
    return repository


async def test_what_is_put_back_is_said_to_need_a_commit_and_the_list_keeps_its_order(repository):
    async with browsing(repository.root, (80, 24)) as user:
        await user.do("app.review")
        assert "Not committed" not in user.screen
        await user.press("u", "y")
        assert user.within("#review-caveats") == "Not committed, so not seen by CI: coder.md"
        files = user.within("#changed-files")
        assert "new tool" not in files and files.index("coder.md") < files.index("CLAUDE.md")
        await user.press("a", *"Fine", "enter", "t")
        assert f"after you commit {AGENT}" in user.dialog


async def test_an_unsaved_draft_is_said_to_be_left_out(repository):
    async with opened(repository.root / AGENT) as user:
        await user.press("ctrl+end", "!")
        await user.do("app.review")
        assert user.within("#review-caveats") == "Not saved, so not in this review: coder.md"
        await user.press("ctrl+s")
        assert "Not saved" not in user.screen and "Not committed" in user.screen


async def test_a_file_that_changes_outside_is_reviewed_again_and_is_no_longer_seen(repository, monkeypatch):
    monkeypatch.setattr(loader, "_POLL_SECONDS", 0.3)
    monkeypatch.setattr(loader, "_REST_FACTOR", 2)
    async with browsing(repository.root) as user:
        await user.do("app.review")
        await user.press("s")
        assert "1 of 2 seen" in user.within("#review-title")
        repository.write({AGENT: agent("coder", "Read, Bash, Write")})
        await user.until(lambda: "0 of 2 seen" in user.within("#review-title"))
        assert "Write" in user.within("#changed-files")


async def test_a_long_path_and_a_long_command_hide_nothing_on_a_small_screen(repository):
    repository.commit({".claude/agents/platform/operations/database-migrator.md": agent("a", keys=HOOKS)})
    repository.commit({AGENT: agent("coder", body=STYLE)})
    async with browsing(repository.root, (80, 24)) as user:
        await user.do("app.review")
        assert "/operations/database-migrator.md ─" in user.lines[2]
        await user.press("a")
        await user.paste("It is needed. " * 150)
        await user.press("enter", "t")
        assert "Still open: 1 risk" in user.dialog and "is copied" in user.dialog


async def test_the_summary_of_many_long_rules_leaves_room_for_the_diff(repository):
    rule = "Never restart server {} before the whole of the team on call has been told, and has agreed to it."
    sections = [f"## Care of the machines in hall {hall}\n\n- {rule.format(hall)}\n\n" for hall in range(9)]
    repository.commit({"CLAUDE.md": "".join(sections)})
    repository.write({"CLAUDE.md": "It is a shop.\n"})
    async with browsing(repository.root, (80, 24)) as user:
        await user.do("app.review")
        await user.press("b", *"HEAD", "enter", "p")
        assert "more, each marked at its line" in user.screen
        assert "- - Never restart server" in user.within("#flagged-diff")
