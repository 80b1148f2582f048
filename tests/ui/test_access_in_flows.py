"""The app says when an agent can do more than it seems to."""

from tests.store.samples import write
from tests.ui.driving import browsing, opened


def agent(keys):
    return f"---\nname: a\ndescription: d\n{keys}\n---\nHelp.\n"


async def test_an_archived_agent_that_still_runs_is_marked_and_can_be_switched_off(tmp_path):
    write(tmp_path, {".claude/agents/.archive/a.md": agent("tools: Read")})
    async with browsing(tmp_path, (80, 24)) as user:
        assert "⚠ not off" in user.within("#finder")
        await user.do("library.archive")
        assert "can still run" in " ".join(user.dialog.split())
        await user.press("o")
        assert "archived" in user.within("#finder") and "not off" not in user.within("#finder")
    assert (tmp_path / ".claude/.archive/agents/a.md").exists()


async def test_export_and_import_say_what_the_file_gains(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = write(tmp_path, {".claude/agents/a.md": agent("tools: Read, Bash")})
    write(tmp_path, {".github/agents/a.agent.md": agent("tools: [read, web]")})
    async with opened(source, (120, 40)) as user:
        await user.press("ctrl+n", "x")
        await user.click(" Copilot  ")
        await user.press("enter")
        assert "it gains shell (execute)" in user.dialog
        await user.press("escape", "ctrl+n", "I", *".github/agents/a.agent.md", "enter")
        assert "it gains web (WebFetch, WebSearch)" in user.dialog
