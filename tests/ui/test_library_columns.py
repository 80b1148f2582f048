"""The columns of the library's table."""

from tests.ui.driving import browsing


async def test_a_list_of_abilities_is_cut_between_words(tmp_path):
    agents = tmp_path / ".claude/agents"
    agents.mkdir(parents=True)
    (agents / "a.md").write_text(
        "---\nname: code-reviewer\ndescription: d\ntools: Read, Bash, WebFetch, Task\n---\nHelp.\n"
    )
    (tmp_path / ".cursor/agents").mkdir(parents=True)
    (tmp_path / ".cursor/agents/b.md").write_text("---\nname: b\ndescription: d\n---\nHelp.\n")
    (tmp_path / ".claude/rules").mkdir()
    (tmp_path / ".claude/rules/secrets.md").write_text("Be kind.\n")
    async with browsing(tmp_path, (80, 24)) as user:
        assert "read shell web …" in user.screen
