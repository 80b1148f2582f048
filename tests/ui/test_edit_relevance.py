"""Edit and the library show only the panes, buttons and keys that do something for the file in front."""

import json

import pytest

from persona_tui.library.discovery import read_all, under
from persona_tui.store.settings import change_settings
from persona_tui.ui.library.columns import Column, column_texts
from tests.ui.driving import browsing, opened

AGENT = ".claude/agents/code-architect.md"
SKILL = ".claude/skills/deploy/SKILL.md"
CARD = {"name": "Wren", "description": "A guide.", "personality": "", "scenario": "", "first_mes": "Hi."}
FILES = {
    AGENT: "---\nname: code-architect\ndescription: Plans\n---\n## Job\nPlan.\n\n## Rules\n- Never bark.\n",
    SKILL: "---\nname: deploy\ndescription: Use to deploy.\n---\n# Deploy\n\nRun the script.\n",
    "CLAUDE.md": "Be brief.\n",
    "soul/SOUL.md": "# Scout\n\nYou track a fox.\n",
    "wren.json": json.dumps(CARD | {"mes_example": ""}),
    "Modelfile": 'FROM small\nSYSTEM """You are a plumber."""\n',
}


@pytest.fixture
def folder(tmp_path):
    project = tmp_path / "project"
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    return project


@pytest.mark.parametrize("name", FILES)
async def test_the_source_has_the_prompt_beside_it_only_if_that_is_more_than_the_prose(folder, name):
    async with opened(folder / name) as user:
        await user.click("Source")
        assert user.app.main.pane.sidebar.display == (name == "wren.json")


async def test_an_outline_needs_two_headings(folder):
    async with opened(folder / SKILL) as user:
        assert "Outline" not in user.screen and " tokens ─" in user.screen
        await user.press("ctrl+end", "enter", *"## Undo")
        assert "Outline" in user.screen


async def test_the_chat_has_no_blame_and_closing_it_restores_the_layout(folder):
    async with opened(folder / AGENT, (80, 24)) as user:
        before = user.screen
        await user.press("ctrl+t", "ctrl+b")
        assert "only on an instruction" in user.notification
        user.app.clear_notifications()
        await user.press("escape")
        assert user.screen == before


async def test_an_empty_list_of_tools_names_the_users_key_for_switching_it(folder):
    change_settings({"keys": {"list.remove_item": "f11"}})
    async with opened(folder / AGENT, (80, 24)) as user:
        await user.press("ctrl+l", "down", "down")
        assert "F11 allows no tool" in user.screen
        await user.press("f11")
        assert user.values["capabilities.toolset"] == () and "F11 allows every tool" in user.screen
        await user.type("Read")
        assert "allows" not in user.within("#field-help")


async def test_an_empty_list_of_examples_has_nothing_to_remove(folder):
    async with opened(folder / "Modelfile") as user:
        await user.press("ctrl+l")
        assert "+ add" in user.screen and "✕" not in user.screen


async def test_a_fifth_tab_leaves_the_name_whole(folder):
    async with opened(folder / AGENT, (80, 24)) as user:
        await user.press("ctrl+o")
        assert "code-architect · saved" in user.lines[0] and "Library" in user.lines[0]


async def test_each_template_takes_one_line(persona):
    async with opened(persona, (80, 24)) as user:
        await user.do("edit.templates")
        assert user.find("storyteller")[1] == user.find("writing partner")[1]


def test_a_modelfile_at_the_top_of_the_library_adds_no_column_of_folders(folder):
    assert Column.FOLDER not in column_texts(list(read_all(under(folder))))


async def test_a_file_that_is_only_prose_has_no_field_to_set(folder):
    async with browsing(folder) as user:
        await user.press(*"brief", "ctrl+e")
        assert "Change CLAUDE.md" in user.dialog and "Set a field" not in user.dialog


async def test_an_empty_library_offers_only_what_needs_no_persona(tmp_path):
    async with browsing(tmp_path, (80, 24)) as user:
        assert "makes a new persona" in user.within("#finder") and "Character sheet" not in user.screen
        assert user.lines[-1].strip() == "^n n new  ^n r review  ^n h help  ^n menu  ^q quit"
        await user.press("escape")
        assert user.notification == ""
        await user.press("ctrl+n")
        assert "New persona" in user.screen
        assert [word for word in ("Timeline", "Mark", "Archive") if word in user.screen] == []


async def test_the_library_offers_to_go_back_only_if_that_does_something(folder):
    async with browsing(folder) as user:
        assert "enter open" in user.lines[-1] and "back" not in user.lines[-1]
        await user.type("fox")
        assert "esc back" in user.lines[-1]


async def test_putting_back_is_offered_only_for_a_changed_draft(folder):
    async with opened(folder / AGENT) as user:
        await user.press("ctrl+n")
        assert "Put back" not in user.screen
        await user.press("escape", "ctrl+r", "ctrl+n")
        assert "Put back" in user.screen


async def test_a_file_with_no_chat_has_no_key_to_close_it(folder):
    async with opened(folder / SKILL) as user:
        await user.press("escape")
        assert user.notification == "" and user.app.main.pane.field.label == "Description"
        await user.press("f1")
        assert "Find and replace" in user.dialog and "chat" not in user.dialog.partition("Everywhere")[0]


@pytest.mark.parametrize("name", [AGENT, "wren.json", "Modelfile"])
async def test_the_key_for_the_tabs_is_in_the_footer_at_80_columns(folder, name):
    async with opened(folder / name, (80, 24)) as user:
        assert "^l tabs" in user.lines[-1]
