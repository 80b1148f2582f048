import re

import pytest

from persona_tui import BehaviorLayer, PersonaManager
from persona_tui.store.settings import change_settings, settings_path
from persona_tui.ui.actions import ACTIONS
from tests.support import ADA
from tests.ui.driving import opened


async def test_the_preview_is_what_the_api_returns(persona):
    manager = PersonaManager(persona)
    async with opened(persona) as user:
        await user.press("f4", "c")
        assert user.app.clipboard == manager.get_system_prompt_prefix()
        assert re.search(r"Boundaries +≈\d+ │ # Boundaries", user.screen)
        await user.press("f5", *"hi", "f4", "ctrl+l", "enter", *" More.", "tab", "c")
        context = {"user_tone": "brief", "intent": "greeting", "urgency": "low", "turn_count": 1}
        layer = BehaviorLayer(manager.get_persona())
        assert user.app.clipboard == layer.shape_system_prompt("You are a helpful assistant. More.", context)
        assert "intent: greeting" in user.screen


@pytest.mark.parametrize("tabs", range(7))
async def test_every_field_reaches_the_preview(persona, tabs):
    async with opened(persona) as user:
        await user.press(*["tab"] * tabs, *"ZEBRA", "f4", "ctrl+l")
        assert "ZEBRA" in "\n".join(user.lines[1:])


async def test_a_part_jumps_to_its_field(persona):
    async with opened(persona) as user:
        await user.press("f4", "down", "enter")
        assert user.app.focused.field.name == "tone"
        await user.click("Preview")
        await user.click("Boundaries")
        assert user.app.focused.field.name == "boundaries"


async def test_writing_asks_before_it_overwrites_and_never_hits_the_persona(persona, monkeypatch):
    monkeypatch.chdir(persona.parent)
    target = persona.with_name("prompt.md")
    target.write_text("mine")
    async with opened(persona) as user:
        await user.press("f4", "w", "enter", "enter")
        assert target.read_text() == "mine"
        await user.press("w", "enter", "y")
        assert target.read_text() == PersonaManager(persona).get_system_prompt_prefix() + "\n"
        await user.press("w", *"persona.yaml", "enter")
        assert "the persona itself" in user.notification and persona.read_text() == ADA


async def test_help_footer_and_palette_share_the_table(persona):
    async with opened(persona, (120, 2 * len(ACTIONS))) as user:
        await user.press("f1")
        absent = ("entries", "routing", "prose", "outline")
        missing = [row.id for row in ACTIONS if row.scope not in absent and row.help not in user.screen]
        assert missing == ["edit.pick_tools"] and "on the outline" not in user.screen
        assert "Playground, on the routing: there is nothing to route by" in user.screen
        await user.press("escape", "ctrl+p")
        await user.pilot.press(*"audit log")
        await user.until("Read the audit log")
        await user.press("enter")
        await user.until("Audit log, newest first")


async def test_every_action_has_its_method(persona):
    soul = persona.with_name("SOUL.md")
    soul.write_text("# Heading\nText\n## First\nText\n## Second\nText\n")
    persona.write_text(ADA + "routing: {trigger_keywords: [deploy]}\n")
    keys = ["f2", "tab", "tab", "ctrl+l", "tab", "tab", "tab", "f3", "f4", "f5", "tab"]
    keys += [
        "ctrl+l",
        "ctrl+l",
        "tab",
        "ctrl+l",
        "tab",
        "tab",
        "f5",
        "x",
        "enter",
        "shift+tab",
        "ctrl+n",
        "k",
        "ctrl+n",
        "r",
        "ctrl+o",
    ]
    seen = set()
    card = persona.with_name("card.json")
    card.write_text('{"spec": "chara_card_v2", "data": {"name": "Ada"}}')
    chat_and_compare = ["f2", "ctrl+t", "x", "enter", "escape", "up", "f9"]
    visits = [
        (persona, keys),
        (soul, ["tab"] * 3 + ["ctrl+f"]),
        (card, ["ctrl+l"] * 4),
        (soul, chat_and_compare),
    ]
    for path, presses in visits:
        async with opened(path, (80, 24)) as user:
            for key in presses:
                await user.press(key)
                for action in ACTIONS:
                    if owner := user.app.main.scopes().get(action.scope):
                        seen.add(action)
                        assert hasattr(owner, f"action_{action.name}")
    assert [action.id for action in ACTIONS if action not in seen] == []


async def test_the_theme_has_history_beside_the_users_own_settings(persona):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text("budget: 50  # tight\n")
    async with opened(persona) as user:
        user.app.theme = "textual-light"
        await user.settle()
    async with opened(persona) as user:
        assert user.app.theme == "textual-light" and "2 problems" in user.screen
        for theme in user.app.available_themes:
            user.app.theme = theme
            await user.do("app.next_screen")
    assert settings_path().read_text().startswith("budget: 50  # tight\n")


async def test_no_color_never_takes_a_theme_that_would_be_black_on_black(persona, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    change_settings({"theme": "ansi-light"})
    async with opened(persona) as user:
        assert not any(theme.ansi for theme in [user.app.current_theme, *user.app.available_themes.values()])
