"""The profile, templates and proposals in the app."""

import re
from pathlib import Path

import pytest

from persona_tui import PersonaManager
from persona_tui.store.templates import template_path
from tests.support import ADA, COMMAND
from tests.terminal import Terminal, ctrl
from tests.ui.driving import opened

PRIVACY = "profile.values.privacy"
TO_PRIVACY = ["ctrl+l", "down", "down", "down"]


@pytest.fixture
def bob(persona, cli):
    cli("template", "save", "ops", persona)
    return Path(cli("new", "Bob", "--template", "ops", "--tone", "dry").out.strip()) / "persona.yaml"


async def test_a_plain_persona_stays_plain_after_visiting_every_section(persona):
    async with opened(persona) as user:
        assert "Privacy" not in user.screen
        await user.press(
            "ctrl+l", "x", "backspace", "ctrl+l", "down", "down", "down", "x", "backspace", "ctrl+l", "ctrl+s"
        )
        assert "Nothing to save" in user.screen
    assert persona.read_text() == ADA


async def test_a_slider_by_key_number_and_mouse_shows_which_words_change(persona, cli):
    cli("edit", persona, "--set", "profile.role=guide")
    async with opened(persona) as user:
        await user.press(*TO_PRIVACY, "left")
        assert user.values[PRIVACY] == 0.65 and "privacy" in " ".join(user.styled("strike"))
        await user.press("shift+left")
        assert user.values[PRIVACY] == 0.64
        await user.type("0.25")
        assert user.values[PRIVACY] == 0.25 and "little weight to privacy" in user.screen
        await user.press("end", "right", "home", "7")
        assert user.values[PRIVACY] == 1.0
        await user.click("━━━━━━━━━━━━━━━━━━━━●")
        assert user.values[PRIVACY] == 0.0
        await user.press("delete")
        assert not user.app.session.draft.dirty


async def test_switches_become_guidelines_and_the_preview_is_the_apis(persona):
    async with opened(persona, (120, 70)) as user:
        await user.press("ctrl+l")
        assert "Backstory (not in the prompt)" in user.screen
        await user.click("[ ] off")
        await user.press("ctrl+s", "f5")
        assert "Challenge an assumption" in user.screen
        await user.press("f4", "c")
        assert user.app.clipboard == PersonaManager(persona).get_system_prompt_prefix()
        await user.click("Communication")
        assert user.app.focused.field.name == "profile.communication.formality"


async def test_an_emptied_toolset_is_no_tools_and_only_a_key_lifts_the_limit(persona, cli):
    cli("edit", persona, "--set", "capabilities.toolset=a")
    async with opened(persona) as user:
        await user.press("ctrl+l", "ctrl+l", "ctrl+l", "down", "down", "down", "backspace")
        assert "none; type to add one" in user.screen and "None of it is in the prompt" in user.screen
        await user.press("ctrl+r")
        assert "not set: every tool" in user.screen
        await user.click("Decision sites", -1)
        await user.press(*"router:of", "ctrl+s")
        assert "off, shadow or on" in user.notification and "Decision sites ● changed ⚠" in user.screen
        await user.press("f", "ctrl+s")
    assert PersonaManager(persona).get_persona().capabilities == {"decisions": {"sites": {"router": "off"}}}


async def test_a_row_stays_in_view_when_its_help_grows(bob):
    async with opened(bob, (80, 24)) as user:
        await user.press("ctrl+l")
        await user.press(*["tab"] * 27)
        await user.press("space")
        assert re.search(r"▸Challenge assumptions ●◆ +\[x\] on", user.screen)


async def test_the_emoji_and_the_sheet(persona, cli):
    async with opened(persona, (80, 24)) as user:
        await user.press("ctrl+l", "ctrl+l", "ctrl+l", "ctrl+l", "x", "ctrl+s")
        assert "one emoji" in user.notification and persona.read_text() == ADA
        await user.press(
            "backspace", "🦉", "down", "down", "down", "right", "ctrl+s", "f4", "ctrl+l", "ctrl+l", "c"
        )
        assert (
            user.lines[0].startswith(" 🦉 Ada")
            and "Call style: liquid" in user.screen
            and "Look:" in user.screen
        )
    assert user.app.clipboard + "\n" == cli("sheet", persona).out


async def test_an_override_is_marked_and_can_be_reverted(bob):
    async with opened(bob) as user:
        assert (
            "Tone ◆ override" in user.screen and "Traits ◆" not in user.screen and "from ops" in user.screen
        )
        await user.press("tab", "tab")
        await user.do("edit.revert_override")
        await user.press("tab", "!", "ctrl+s")
        assert "Tone ◆" not in user.screen and "Traits ◆ override" in user.screen and "· saved" in user.screen
    saved = PersonaManager(bob).get_persona()
    assert (saved.tone, saved.template["overrides"]) == (["warm", "direct"], ["name", "personality_traits"])


async def test_an_update_waits_and_is_applied_after_its_diff(bob, cli):
    async with opened(bob) as user:
        cli("edit", template_path("ops"), "--add", "boundaries=Be kind", "--tone", "calm")
        await user.until("has an update waiting, to 1 field")
        await user.press("f8", "enter")
        assert re.search(r"\+ +- Be kind", user.screen) and "Be kind" not in bob.read_text()
        await user.press("y")
        assert (user.values["boundaries"][-1], user.values["tone"]) == ("Be kind", ("dry",))
        assert "update waiting" not in user.screen


async def test_saving_and_deleting_a_template(persona):
    async with opened(persona) as user:
        await user.press("x")
        await user.do("edit.templates")
        await user.click("Save this persona")
        await user.press(*"Mine", "enter")
        await user.do("edit.templates")
        assert "Adax" in template_path("mine").read_text()
        await user.click("mine")
        await user.click("Delete")
        await user.press("y")
        assert not template_path("mine").exists()


def test_editing_a_template_comes_back_to_the_draft(persona):
    with Terminal([*COMMAND, persona]) as terminal:
        terminal.wait_for("Ada · saved")
        terminal.send("x\x10delete a template\r")
        terminal.wait_for("engineer")
        terminal.send("\r\x1b[B\r")
        terminal.wait_for("This is the template engineer")
        terminal.send("!" + ctrl("s") + ctrl("q"))
        terminal.wait_for("Adax · ● unsaved")
        terminal.send(ctrl("q") + "s")
        assert terminal.wait_for_exit() == 0
    assert "name: Engineer!" in template_path("engineer").read_text() and "Adax" in persona.read_text()


async def test_proposals_head_the_timeline_and_need_the_slug(persona, cli):
    cli("edit", persona, "--set", "capabilities.toolset=a")
    async with opened(persona) as user:
        cli("propose", persona, "--why", "other", "--name", "Eve")
        cli("propose", persona, "--why", "[/]Trust me", "--add", "capabilities.toolset=shell")
        await user.until("2 proposals waiting")
        await user.press("f3")
        assert (
            "new tool: shell" in user.screen and "unverified" in user.screen and "[/]Trust me" in user.screen
        )
        await user.press("enter", "a", *"yes", "enter")
        assert "nothing was applied" in user.notification and "shell" not in persona.read_text()
        await user.press("enter", "a", *"ada", "enter")
        assert "shell" in persona.read_text() and "stale" in user.screen
        await user.press("enter")
        assert "Apply" not in user.screen
        await user.press("d")
        assert "stale" not in user.screen and "waiting" not in user.screen
    assert [row["status"] for row in cli("proposals", persona, "--json").json] == ["declined", "applied"]


async def test_even_the_first_slider_shows_its_own_words(persona):
    async with opened(persona) as user:
        await user.press(*TO_PRIVACY, "down", "down", "end")
        assert "▌You go by Ada." in user.screen
        assert [text for text in user.styled("underline") if text != "Profile"] == [",", "kindness"]


async def test_a_likely_key_is_questioned_before_it_goes_into_a_template(persona):
    async with opened(persona) as user:
        await user.paste(" sk-" + "a1B2" * 8)
        await user.do("edit.templates")
        await user.click("Save this persona")
        assert "Save a secret?" in user.screen
        await user.press("enter")
        assert "Save as a template" not in user.screen and not template_path("any").parent.exists()
