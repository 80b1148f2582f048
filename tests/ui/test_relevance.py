"""Each screen shows only what applies to the persona in front, and says why a key does nothing."""

import json
import re

import pytest

from tests.support import commit, git, revisions
from tests.ui.driving import browsing, opened

AGENT = "---\nname: scout\ndescription: Finds a fox\ntools: Read\n---\n## Rules\n- Never bark.\n"
CARD = {"name": "Wren", "description": "A {{user}}'s guide.", "first_mes": "Hello there, traveller."}
FILES = {
    ".claude/agents/scout.md": AGENT,
    "soul/SOUL.md": "# Scout\n\nYou track a fox.\n",
    "wren.json": json.dumps(CARD | {"personality": "", "scenario": "", "mes_example": ""}),
    "mario.Modelfile": 'FROM small\nSYSTEM """You are a plumber."""\nMESSAGE user Hello\n',
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def agent(folder):
    return folder / ".claude/agents/scout.md"


@pytest.mark.parametrize("name", FILES)
async def test_the_preview_has_a_view_with_shaping_only_while_that_is_on(folder, name):
    async with opened(folder / name, (80, 24)) as user:
        await user.press("f4")
        assert "With shaping" not in user.screen
        assert ("Character sheet" in user.screen) == ("^l view" in user.lines[-1]) == ("agents" in name)
        await user.press("ctrl+n", "g", "ctrl+l")
        assert "With shaping" in user.screen and "Base prompt" in user.screen
        await user.press("ctrl+n", "g")
        assert "With shaping" not in user.screen and "Base prompt" not in user.screen


async def test_the_timeline_offers_behaviour_only_with_something_to_replay(folder):
    async with opened(folder / "wren.json") as user:
        await user.press("x", "f3")
        assert "Source · Fields · Prompt" in user.screen and "Behaviour" not in user.screen
        await user.press("f5", *"hello", "f3", "ctrl+l", "ctrl+l", "ctrl+l")
        assert "Behaviour" in user.styled("underline")
        await user.press("f5", "escape", "f3")
        assert "Behaviour" not in user.screen and "Source" in user.styled("underline")


async def test_settings_have_access_beside_them_and_no_keys_for_instructions(agent):
    async with opened(agent) as user:
        assert "^n c compare" in user.lines[-1] and "blame" in user.lines[-1]
        await user.press("ctrl+l")
        assert user.within("#sidebar") == "Can read"
        assert "blame" not in user.lines[-1]
        await user.press("ctrl+b")
        assert "only on an instruction" in user.notification


async def test_a_git_reference_is_asked_for_only_in_a_repository(folder, agent):
    async with opened(agent) as user:
        await user.press("f3", "b")
        assert "not in a git repository" in user.notification and not user.app.dialog
        git(folder, "init")
        commit(agent, AGENT, "Start")
        await user.press("f2", "f3")
        await user.press("b")
        assert "A branch, a tag or a commit" in user.dialog
        await user.press("enter")
        assert not user.app.dialog


async def test_a_new_file_offers_no_keys_for_revisions(folder):
    async with opened(folder / "new.yaml") as user:
        await user.press("f3")
        assert "No revisions yet" in user.screen and "restore" not in user.lines[-1]


async def test_restoring_the_text_that_the_file_has_saves_nothing(agent):
    async with opened(agent) as user:
        await user.press("x", "ctrl+s", "f3", "r")
        assert "already as it was in r2" in user.notification and len(revisions(agent)) == 2


async def test_the_palette_says_why_an_action_does_nothing_here(folder):
    async with opened(folder / "mario.Modelfile") as user:
        await user.do("outline.choose")
        await user.type("x")
        assert "xYou are a plumber" in user.screen
        await user.press("ctrl+p")
        await user.pilot.press(*"Add an item")
        await user.until("Add an item  only in a list")


async def test_an_action_of_the_library_waits_for_its_list(folder):
    async with opened(folder / "wren.json") as user:
        await user.do("library.edit_many")
        assert "Change Wren" in user.screen


@pytest.mark.parametrize("name", ["wren.json", "mario.Modelfile"])
async def test_every_screen_gives_one_size(folder, name):
    async with opened(folder / name) as user:
        await user.press("ctrl+l")
        sizes = re.findall(r"≈(\d+) tokens", user.screen)
        for key in ("f4", "ctrl+o"):
            await user.press(key)
            await user.until(" tokens ─")
            sizes += re.findall(r"≈(\d+) tokens", user.screen)
        assert len(sizes) == 3 and len(set(sizes)) == 1


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_librarys_columns_stand_under_their_headings(folder, size):
    async with browsing(folder, size) as user:
        await user.until("Tokens")
        assert user.find("Runtime")[0] == user.find("ollama")[0]
        assert user.find("Name")[0] == user.find("scout  ")[0]


async def test_the_timeline_offers_to_restore_only_on_a_revision(agent):
    async with opened(agent, (80, 24)) as user:
        await user.press("x", "f3", "r")
        assert "restore" not in user.lines[-1] and "move to a saved revision" in user.notification
        await user.press("down")
        assert "r restore" in user.lines[-1] and "revert" not in user.lines[-1]
        await user.press("ctrl+s", "home")
        assert "r restore  u revert" in user.lines[-1]


async def test_a_missy_preview_says_that_missys_own_differs(persona):
    async with opened(persona) as user:
        await user.press("f4")
        assert "Missy's own prompt differs" in user.screen


async def test_a_change_to_many_shows_a_card_by_its_keys_and_gives_tools_only_to_agents(folder, agent):
    async with browsing(folder) as user:
        await user.press("ctrl+a", "ctrl+e", "enter", *"Never lie.", "enter")
        assert "changes 4 of 4" in user.dialog and '"description"' in user.dialog
        assert "traveller" not in user.dialog
        await user.press("escape", "ctrl+e", "down", "down", "enter", *"shell", "enter")
        assert "changes 1 of 4" in user.dialog
        await user.press("y")
    assert "tools: Read, Bash" in agent.read_text()


async def test_a_field_is_set_and_text_is_replaced_in_the_marked(folder, agent):
    async with browsing(folder) as user:
        await user.press("ctrl+a", "ctrl+e", *["down"] * 5, "enter", *"fox", "enter", *"hare", "enter", "y")
        await user.press("escape", *"runtime:claude", "ctrl+e", *["down"] * 4, "enter")
        await user.press(*"model", "enter", *"haiku", "enter", "y")
    assert "Finds a hare" in agent.read_text() and "model: haiku" in agent.read_text()
    assert (folder / "soul/SOUL.md").read_text() == "# Scout\n\nYou track a hare.\n"


async def test_skipped_files_are_listed_only_if_there_are_any(folder):
    async with browsing(folder) as user:
        await user.do("library.skipped")
        assert "no file was skipped" in user.notification
        (folder / "agents").mkdir()
        (folder / "agents/notes.md").write_text("Some notes.\n")
        await user.press("ctrl+o")
        await user.do("library.skipped")
        assert "notes.md: no front matter" in user.dialog


@pytest.fixture
def lore(tmp_path):
    entries = [{"keys": ["fox"], "content": "Foxes never sleep. They hunt at night, and hide by day."}]
    path = tmp_path / "lore.json"
    path.write_text(
        json.dumps({"spec": "chara_card_v2", "data": CARD | {"character_book": {"entries": entries}}})
    )
    return path


@pytest.mark.parametrize("name", [*FILES, "lore.json", "persona.yaml"])
async def test_the_keys_for_an_instruction_answer_on_every_field(folder, lore, persona, name):
    async with opened(persona if name == "persona.yaml" else folder / name) as user:
        pane = user.app.main.pane
        for _ in pane.sections.names:
            for row in {
                (row.field.kind, row.field.in_prompt): row for row in pane.form.rows.values()
            }.values():
                row.editor.focus()
                await user.settle()
                user.app.clear_notifications()
                await user.press("ctrl+b")
                assert user.app.dialog or user.notification, row.field.name
                if user.app.dialog:
                    await user.press("escape")
                await user.press("f9")
                assert "saved" in user.within("ReplyTable"), row.field.name
                await user.press("escape")
            await user.press("ctrl+l")
        assert not user.app.session.draft.dirty


async def test_a_changed_lore_entry_is_named_once(lore):
    async with opened(lore) as user:
        await user.press("ctrl+l", "ctrl+l", "ctrl+l", "ctrl+l")
        await user.press("enter", "down", "!", "ctrl+s")
        assert user.notification.startswith('Saved r2: Lorebook: changed "Keys: fox"')


async def test_an_empty_list_has_only_the_buttons_that_do_something(agent):
    async with opened(agent) as user:
        await user.press("ctrl+l", "down", "down", "ctrl+r")
        assert user.values["capabilities.toolset"] == () and "↓" not in user.lines[user.find("Toolset")[1]]
        await user.click("✕")
        assert user.values["capabilities.toolset"] is None
