"""The editor and the timeline show the flags that a review would."""

import pytest

from tests.ui.driving import opened

RULES = "- Never push to main.\n- Never deploy on a Friday.\n"
AGENT = f"---\nname: rev\ndescription: Reviews\ntools: Read\n---\nReview.\n\n## Rules\n\n- Be brief.\n{RULES}"


@pytest.fixture
def agent(tmp_path):
    path = tmp_path / ".claude/agents/rev.md"
    path.parent.mkdir(parents=True)
    path.write_text(AGENT)
    return path


async def edit_source(user, text):
    session = user.app.session
    session.edit_document(session.draft.document.with_text(text))
    await user.settle()


async def test_a_risk_in_a_key_is_under_its_field_and_under_its_line_of_the_source(agent):
    async with opened(agent) as user:
        await edit_source(user, AGENT.replace("tools: Read\n", "tools: Read, Bash\nnovel: 1\n"))
        assert "novel" in user.within("#field-help")
        await user.press("ctrl+l")
        assert user.find("↳ new tool: Bash")[1] == user.find("2  Bash")[1] + 1
        await user.press("ctrl+l")
        assert user.find("↳ new tool: Bash")[1] == user.find("tools: Read, Bash")[1] + 1
        assert "↳" in user.lines[user.find("novel: 1")[1] + 1]
        await user.press("ctrl+z")
        assert "↳" not in user.screen


async def test_rules_that_go_together_are_one_warning_with_their_heading(agent):
    async with opened(agent) as user:
        await edit_source(user, AGENT.replace(RULES, ""))
        assert user.screen.count("↳") == 1 and '2 boundaries removed under "Rules"' in user.screen
        await user.press("ctrl+s", "f3")
        assert '2 boundaries removed under "Rules"' in user.within("#about")
        await user.press("i")
        assert "- Never push to main." in user.dialog and "- Never deploy on a Friday." in user.dialog
