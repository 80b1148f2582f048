import asyncio
import sys
from contextlib import nullcontext

import pytest

from persona_tui import PersonaManager
from tests.support import ADA, revisions
from tests.ui.driving import opened

TO_BOUNDARIES = ["tab"] * 6


async def test_a_save_changes_the_edited_value_and_the_version_only(persona):
    async with opened(persona, (80, 24)) as user:
        await user.type("m")
        assert "Name ● changed" in user.screen and "● unsaved" in user.screen
        await user.press("ctrl+s")
        assert "changed" not in user.screen and "· saved" in user.screen
    assert persona.read_text() == ADA.replace("name: Ada", "name: Adam").replace("version: 4", "version: 5")


async def test_a_burst_of_keys_is_applied_in_order(persona):
    async with opened(persona) as user:
        await user.press("x", "y", "backspace", "z", "home", "A", "tab", "!", "ctrl+s", "?")
        assert user.values["identity_description"] == "Ada keeps servers healthy.!?\n"
    saved = PersonaManager(persona).get_persona()
    assert (saved.name, saved.identity_description) == ("AAdaxz", "Ada keeps servers healthy.!\n")


async def test_typing_a_space_and_deleting_it_saves_nothing(persona):
    async with opened(persona) as user:
        await user.press("space", "backspace", "ctrl+s")
        assert "Nothing to save" in user.screen
    assert persona.read_text() == ADA and len(revisions(persona)) == 1


async def test_the_prompt_follows_each_key_and_each_field_has_help(persona):
    async with opened(persona) as user:
        await user.press("tab", "tab", "enter", *"dry")
        assert "▌direct, dry." in user.screen or "▌Your communication style is warm" in user.screen
        assert "How it sounds" in user.screen


async def test_list_items_by_key(persona):
    async with opened(persona) as user:
        await user.press(*TO_BOUNDARIES, "enter", *"New", "ctrl+up", "ctrl+up")
        assert user.values["boundaries"] == ("New", "Never reveal credentials", "Ask before deleting")
        await user.press("down", "end", "!", "ctrl+down", "up", "ctrl+r")
        assert user.values["boundaries"] == ("New", "Never reveal credentials!")
        await user.press("ctrl+r", "ctrl+r", "ctrl+r", "ctrl+s")
    assert "boundaries: []\n  # agreed with security\n" in persona.read_text()


async def test_list_items_by_mouse(persona):
    async with opened(persona) as user:
        await user.click("+ add")
        await user.type("dry")
        await user.click("↑")
        assert user.values["tone"] == ("warm", "dry", "direct")
        await user.click("warm  ")
        await user.click("↓")
        assert user.values["tone"] == ("dry", "warm", "direct")
        await user.click("✕")
        assert user.values["tone"] == ("dry", "direct")


async def test_pasted_lines_become_items_and_a_blank_one_is_no_item(persona):
    async with opened(persona) as user:
        await user.press("tab", "tab", "enter")
        assert not user.app.session.draft.dirty
        await user.paste("dry\r\n\r\n calm \n")
        assert user.values["tone"] == ("warm", "direct", "dry", "calm")


async def test_undo_and_redo_cross_fields_and_saves(persona):
    async with opened(persona) as user:
        await user.press(*"lie", "tab", "tab", "ctrl+r", "ctrl+s", "ctrl+z")
        assert (user.values["name"], user.values["tone"]) == ("Adalie", ("warm", "direct"))
        await user.press("ctrl+z")
        assert user.values["name"] == "Ada" and user.app.focused.field.name == "name"
        await user.press("ctrl+y", "ctrl+y")
        assert (user.values["name"], user.values["tone"]) == ("Adalie", ("warm",))
        assert not user.app.session.draft.dirty


async def test_source_and_form_stay_in_step(persona):
    async with opened(persona) as user:
        await user.press("m")
        await user.click("Source")
        assert "name: Adam  # keep" in user.screen
        assert "# keep" in user.styled("italic")
        await user.press("down", "down", "end", "left", *",dry", "ctrl+l")
        assert user.values["tone"] == ("warm", "direct", "dry") and "Tone ● changed" in user.screen


async def test_one_key_goes_through_every_tab(persona):
    async with opened(persona) as user:
        pane = user.app.main.pane
        for view in [*range(1, len(pane.views)), 0]:
            await user.press("ctrl+l")
            assert pane.view == view


async def test_a_broken_source_is_not_saved_and_undo_fixes_it(persona):
    async with opened(persona) as user:
        await user.click("Source")
        await user.press("down", "down", "end", "backspace", "ctrl+s")
        assert "Not saved: line 5" in user.screen and persona.read_text() == ADA
        await user.press("ctrl+l")
        assert "Fix the error on line 5 to use the form" in user.screen
        await user.press("ctrl+z", "ctrl+l")
        assert "Boundaries" in user.screen and not user.app.session.draft.dirty


async def test_an_absent_key_is_marked_and_not_written(persona):
    persona.write_text("name: Ada\ntone: [dry]\n")
    async with opened(persona) as user:
        assert "Boundaries (default)" in user.screen and "Tone (default)" not in user.screen
        await user.press("!", "ctrl+s")
    assert persona.read_text() == "name: Ada!\ntone: [dry]\nversion: 2\n"


async def test_a_shared_value_is_refused_with_the_reason(persona):
    persona.write_text("name: &n Ada\nidentity_description: *n\n")
    async with opened(persona) as user:
        await user.type("x")
        assert (
            "an alias" in user.notification and "Adax" not in user.screen and not user.app.session.draft.dirty
        )


@pytest.mark.parametrize(
    ("key", "saved", "kept"), [("s", True, False), ("k", False, True), ("d", False, False)]
)
async def test_quitting_with_unsaved_work_asks(persona, key, saved, kept):
    async with opened(persona) as user:
        await user.press("x", "ctrl+q")
        assert "You have unsaved changes" in user.screen
        await user.press("escape")
        assert user.values["name"] == "Adax"
        await user.leave("ctrl+q", key)
    assert ("Adax" in persona.read_text()) is saved
    async with opened(persona) as user:
        assert ("Recover an unsaved draft?" in user.screen) is kept


async def test_the_editor_changes_the_draft_not_the_file(persona, monkeypatch):
    script = "import sys; p = sys.argv[1]; t = open(p).read(); open(p, 'w').write(t.replace('warm', 'cool'))"
    monkeypatch.setenv("EDITOR", f'{sys.executable} -c "{script}"')
    async with opened(persona) as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)
        await user.press("x", "ctrl+g")
        assert (user.values["name"], user.values["tone"]) == ("Adax", ("cool", "direct"))
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await user.press("ctrl+g")
        assert "cannot start no-such-editor" in user.screen
    assert persona.read_text() == ADA


async def test_findings_are_live_and_can_be_fixed(persona):
    persona.write_text("name: Ada\nboundaries:\n- Never post in #general\nboundries: [x]\n")
    async with opened(persona) as user:
        assert "2 problems" in user.screen
        await user.press("f8")
        assert "`boundaries`" in user.screen
        await user.press("enter")
        assert user.values["boundaries"] == ("Never post in #general",)
        await user.press("tab", "tab", "enter", *"direct")
        assert '"direct" is listed twice' in user.screen


async def test_a_likely_key_is_questioned_before_it_is_saved(persona):
    async with opened(persona) as user:
        await user.press("tab", "space")
        await user.paste("sk-" + "a1B2" * 8)
        await user.press("ctrl+s")
        assert "Save a secret?" in user.screen
        await user.press("enter")
        assert persona.read_text() == ADA
        await user.press("ctrl+s", "y")
        assert "sk-a1B2" in persona.read_text()


async def test_saving_with_a_note(persona):
    async with opened(persona) as user:
        await user.press("x", "ctrl+n", "S", *"why", "enter")
    assert revisions(persona)[-1].note == "why"


async def test_a_pasted_list_loses_its_bullets_and_joins_no_item(persona):
    async with opened(persona) as user:
        await user.press("tab", "tab")
        await user.paste("- one\n* two\n\n3. three")
        assert user.values["tone"] == ("warm", "direct", "one", "two", "three")


async def test_edits_that_queue_up_are_all_kept(persona):
    async with opened(persona) as user:
        await user.press("tab", "tab")
        for character in "\na little dry":
            user.app.focused.type_text(character)
            await asyncio.sleep(0)
        await user.settle()
        assert user.values["tone"] == ("warm", "direct", "a little dry")
