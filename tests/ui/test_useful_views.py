"""Preview, Timeline, Compare and the playground leave out views and keys that would do nothing."""

import pytest

from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.availability import applicable_actions
from persona_tui.ui.timeline.views import timeline_views
from tests.support import ADA
from tests.ui.driving import opened

AGENT_PATH = ".claude/agents/scout.md"
SKILL_PATH = ".claude/skills/scout/SKILL.md"
HEADER = "---\nname: scout\ndescription: Finds a fox\n---\n"
FILES = {
    AGENT_PATH: HEADER + "Never bark.\n",
    SKILL_PATH: HEADER + "Never bark.\n",
    ".codex/agents/scout.toml": 'name = "scout"\ndescription = "Finds"\ndeveloper_instructions = "Sit."\n',
    "CLAUDE.md": "Never bark.\n",
    "Modelfile": "FROM small\nPARAMETER temperature 0.5\nSYSTEM Never bark.\n",
    "persona.yaml": ADA,
}


def written(folder, name):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(FILES[name])
    return path


@pytest.mark.parametrize(
    ("name", "with_a_message", "with_scenarios"),
    [
        ("CLAUDE.md", "Source", "Source"),
        (SKILL_PATH, "Source", "Source"),
        (AGENT_PATH, "Source Replies", "Source Behaviour Replies"),
        (".codex/agents/scout.toml", "Source Fields Replies", "Source Fields Behaviour Replies"),
        ("persona.yaml", "Source Fields Prompt Behaviour Replies", "Source Fields Prompt Behaviour Replies"),
    ],
)
def test_the_timeline_has_no_view_that_repeats_another(tmp_path, name, with_a_message, with_scenarios):
    file_format = PersonaFile(written(tmp_path, name)).format
    views = timeline_views(file_format, has_scenarios=False, has_messages=True, has_history=True)
    assert [view.value for view in views] == with_a_message.split()
    views = timeline_views(file_format, has_scenarios=True, has_messages=False, has_history=True)
    assert [view.value for view in views] == with_scenarios.split()


async def test_a_lone_revision_has_no_keys_that_need_another(tmp_path):
    async with opened(written(tmp_path, "CLAUDE.md"), (160, 24)) as user:
        await user.press("f3")
        for hint in ("space mark", "n next", "z fold", "/ search", "restore", "revert", "blame", "replies"):
            assert hint not in user.screen
        await user.press("f2", "x", "ctrl+s", "f3")
        for hint in ("space mark", "n next", "z fold", "/ search", "r restore", "u revert", "blame"):
            assert hint in user.screen
        assert "filter" not in user.screen and "^l view" not in user.screen


async def test_a_deleted_file_is_restored_from_its_only_revision(tmp_path):
    path = written(tmp_path, AGENT_PATH)
    async with opened(path) as user:
        await user.press("f3")
        path.unlink()
        await user.press("r", "y")
        assert path.read_text() == FILES[AGENT_PATH]


async def test_a_prompt_of_one_part_has_the_whole_width(tmp_path):
    async with opened(written(tmp_path, "Modelfile"), (80, 24)) as user:
        await user.press("f4")
        assert user.find("Never bark.")[0] == user.find("Parameters: temperature 0.5")[0] == 2
        await user.press("enter")
        assert user.app.focused.field.name == "identity_description"


async def test_help_and_the_palette_leave_out_what_the_format_cannot_do(tmp_path):
    async with opened(written(tmp_path, SKILL_PATH)) as user:
        ids = {action.id for action in applicable_actions(user.app)}
        assert {"timeline.restore", "timeline.reference", "library.new"} <= ids
        assert not ids & {"timeline.rollback", "compare.ask", "app.playground", "app.export", "edit.ask"}
        await user.press("f3", "f1")
        assert "Name this revision" in user.dialog and "Missy" not in user.dialog


async def test_compare_offers_only_the_keys_and_columns_that_do_something(persona):
    async with opened(persona, (160, 24)) as user:
        await user.press("f3", "f9")
        for hint in ("make draft", "space read", "ask this one", "x remove"):
            assert hint not in user.screen
        await user.press("m", *"hi", "enter", "c")
        assert "Shaping off" in user.dialog and "r1" not in user.dialog
        await user.press("enter")
        for hint in ("shaping off", "space read", "ask this one", "x remove"):
            assert hint in user.screen
        await user.press("f2", "x", "f3", "f9", "home")
        assert "enter make draft" in user.lines[-1]


async def test_the_playground_offers_to_keep_only_a_conversation(persona):
    async with opened(persona) as user:
        await user.press("f5")
        assert "^k keep" not in user.lines[-1]
        await user.press("x")
        assert "^k keep" in user.lines[-1]
        await user.press("ctrl+k", "ctrl+n", "k")
        assert "try it" in user.lines[-1] and "get replies" not in user.lines[-1]


async def test_a_kept_message_is_shown_once_and_replayed_only_on_a_change(persona):
    async with opened(persona, (200, 40)) as user:
        await user.press("f5", "ctrl+d", "ctrl+k")
        await user.press("f9")
        assert user.screen.count("ugh, same") == 1 and "scenario" in user.screen
        await user.press("f3")
        assert "Replies" in user.screen and "Behaviour" not in user.screen
        await user.press("f2", "x", "f3")
        await user.click("Behaviour")
        assert user.screen.count("ugh, same") == 2  # Once on each side.


async def test_the_presenters_view_always_shows_the_way_out_and_the_menu(persona):
    async with opened(persona, (80, 24)) as user:
        await user.press("f5", "ctrl+d", "ctrl+n", "z")
        assert "^n z show all  ^n menu" in user.screen and not user.notification
        await user.click("show all")
        assert "show all" not in user.screen and "^q quit" in user.lines[-1]
