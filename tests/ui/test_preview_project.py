"""The preview of a coding agent that is in a project."""

import re

from tests.formats.context_project import agent_file
from tests.store.samples import write
from tests.ui.driving import opened


async def test_the_projects_files_are_shown_kept_current_and_opened(tmp_path):
    files = {"CLAUDE.md": "Use [/] tabs.", "CLAUDE.local.md": "PRIVATE"}
    path = write(tmp_path, {**agent_file("claude"), **files})
    async with opened(path) as user:
        await user.press("f4")
        assert re.search(r"CLAUDE.md +≈\d+ │ <system-reminder>", user.screen)
        assert re.search(r"CLAUDE.local.md +│ personal", user.screen)
        assert "Use [/] tabs." in user.screen and "PRIVATE" not in user.screen
        assert re.search(r"Descriptions +≈\d+ │ 1 agent", user.screen)
        write(tmp_path, {"CLAUDE.md": "Use spaces, please."})
        await user.until("Use spaces, please.")
        await user.press("down", "down", "down", "enter")
        assert "not opened" in user.screen
        assert user.app.session.file.path == path
        await user.press("up", "up", "enter")
        assert user.app.session.file.path == tmp_path / "CLAUDE.md"
