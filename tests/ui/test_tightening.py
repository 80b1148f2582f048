"""Edit's help with tightening: the count of tokens, the dropped instructions and the list of tools."""

import re

from persona_tui.model.fields import PROSE, TOOLSET
from tests.ui.driving import opened

OPENING = "You review changes to the billing service, and you explain each finding to its author. " * 2
BODY = f"{OPENING.strip()}\n\n## Rules\n\n- Quote the line.\n- Ask before deleting.\n- Be brief."


def agent(folder):
    path = folder / ".claude/agents/rev.md"
    path.parent.mkdir(parents=True)
    path.write_text(f"---\nname: rev\ndescription: Reviews code\ntools: Grep, mcp__jira__find\n---\n{BODY}\n")
    return path


async def test_a_dropped_instruction_is_listed_and_put_back_as_one_undo_step(tmp_path):
    async with opened(agent(tmp_path)) as user:
        assert "(opening)" in user.screen and "dropped" not in user.screen and ", was" not in user.screen
        await user.press("ctrl+end", "up", "ctrl+r")
        await user.until("1 dropped: Ask before deleting.")
        now, saved = re.search(r"≈(\d+) tokens, was (\d+)", user.screen).groups()
        assert int(now) < int(saved)
        user.send("ctrl+n", "b")
        await user.until("The draft has dropped 1 instruction")
        await user.press("enter")
        assert user.values[PROSE] == BODY and "dropped:" not in user.screen
        await user.press("ctrl+z")
        assert user.values[PROSE] == BODY.replace("- Ask before deleting.\n", "")


async def test_tools_are_picked_from_the_runtimes_list(tmp_path):
    async with opened(agent(tmp_path), (80, 24)) as user:
        await user.press("ctrl+n", "A")
        assert "[x] Grep search the text of files" in user.dialog
        await user.press("down", "space", "enter")
        assert user.values[TOOLSET] == ("Grep", "mcp__jira__find", "Read")
        await user.press("ctrl+s", "ctrl+o", *"rev", "ctrl+e")
        await user.click("Add a tool")
        await user.press(*"Web")
        assert "WebFetch fetch any web page" in user.dialog
        await user.press("down", "enter", "y")
        assert user.values[TOOLSET][-1] == "WebFetch"
