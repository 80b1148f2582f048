"""Instruction files, skills and commands, in the app."""

from tests.projects import AGENT, PROJECT, write_files
from tests.ui.driving import browsing


def labels(user):
    return [hit.entry.label for hit in user.app.main.pane.list.items]


def marked(user):
    return sorted(entry.label for entry in user.app.main.pane.list.marked.values())


async def test_the_library_lists_by_kind_and_marks_only_what_is_asked_for(tmp_path, home):
    write_files(tmp_path, {**PROJECT, "CLAUDE.local.md": "My zebra."})
    write_files(home, {".claude/agents/mine.md": AGENT.format(name="mine")})
    async with browsing(tmp_path, (80, 24)) as user:
        assert labels(user) == ["reviewer", "mine", "a.md", "AGENTS.md", "CLAUDE.md", "deploy", "ship"]
        assert "2 personas, 5 other files" in user.screen
        assert "1 file skipped: personal" in user.screen
        assert any("mine" in line and "user" in line for line in user.lines)
        await user.press("ctrl+a")
        assert marked(user) == ["reviewer"]
        await user.press("escape", *"zebra", "ctrl+a")
        assert marked(user) == ["AGENTS.md", "CLAUDE.md", "a.md", "deploy"]
        await user.press("escape", *"is:user", "ctrl+a")
        assert marked(user) == ["mine"]
