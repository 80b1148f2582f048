"""Instruction files, skills and commands, in the app."""

from tests.projects import AGENT, PROJECT, SKILL, write_files
from tests.support import revisions
from tests.ui.driving import browsing


def labels(user):
    return [hit.entry.label for hit in user.app.main.pane.list.items]


def marked(user):
    return sorted(entry.label for entry in user.app.main.pane.list.marked.values())


async def test_the_library_lists_by_kind_and_marks_only_what_is_asked_for(tmp_path, home):
    write_files(tmp_path, {**PROJECT, "CLAUDE.local.md": "My zebra."})
    write_files(home, {".claude/agents/mine.md": AGENT.format(name="mine")})
    async with browsing(tmp_path, (80, 24)) as user:
        assert labels(user) == ["reviewer", "mine", "AGENTS.md", "CLAUDE.md", "rules/a.md", "deploy", "ship"]
        assert "2 personas, 5 other files" in user.screen
        assert "1 file skipped: personal" in user.screen
        assert any("mine" in line and "user" in line for line in user.lines)
        await user.press("ctrl+a")
        assert marked(user) == ["reviewer"]
        await user.press("escape", *"zebra", "ctrl+a")
        assert marked(user) == ["AGENTS.md", "CLAUDE.md", "deploy", "rules/a.md"]
        await user.press("escape", *"is:user", "ctrl+a")
        assert marked(user) == ["mine"]


async def test_a_skill_is_edited_and_offers_nothing_that_needs_a_persona(tmp_path):
    skill = write_files(tmp_path, PROJECT) / ".claude/skills/deploy/SKILL.md"
    async with browsing(tmp_path) as user:
        await user.press(*"deploy", "ctrl+e")
        assert "Replace text" in user.dialog
        assert "Archive" not in user.dialog
        await user.press("escape", "f5")
        assert user.app.main.pane.SCOPE == "edit"
        assert "Timeline" in user.lines[0]
        assert "Playground" not in user.lines[0]
        for keys in ("f5", "f9", "ctrl+n k", "ctrl+n x", "ctrl+t"):
            await user.press(*keys.split())
            assert user.app.main.pane.SCOPE == "edit"
            assert "only for a persona" in user.notification
        await user.press("x", "ctrl+s", "f4")
        assert "Character sheet" not in user.screen
    assert len(skill.read_text()) == len(SKILL) + 1
    assert len(revisions(skill)) == 2


async def test_a_kind_is_not_clipped_at_80_columns(tmp_path):
    agent = (
        "---\nname: a-reviewer-with-a-long-name\ndescription: Reviews\ntools: Read, Edit, Bash\n---\nGo.\n"
    )
    write_files(tmp_path, {**PROJECT, ".claude/agents/long.md": agent, "packages/web/AGENTS.md": "Be brief."})
    async with browsing(tmp_path, (80, 24)) as user:
        assert "CLAUDE.md instructions" in user.within("#personas")
