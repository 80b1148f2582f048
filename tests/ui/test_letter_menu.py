"""The menu in which a letter picks a screen or an action, and the keys that the app names."""

import asyncio
from itertools import combinations

import pytest
from textual import events

from persona_tui.store.settings import change_settings
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID
from persona_tui.ui.keymap import MENU_ID, Keymap, are_active_together
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.terminal_keys import is_unreliable, keys_kept_here
from tests.ui.driving import browsing, opened

SMALL = (80, 24)
MENU = "ctrl+n"


@pytest.fixture
def soul(tmp_path):
    path = tmp_path / "SOUL.md"
    path.write_text("- One.\n- Two.\n- Three.\n")
    return path


@pytest.fixture
def arrives_everywhere(monkeypatch):
    """Whether a key reaches the app even in screen, in tmux, in VS Code."""
    for name in ("STY", "TMUX", "VSCODE_PID"):
        monkeypatch.setenv(name, "1")
    return lambda key: not is_unreliable(key) and key not in keys_kept_here()


def test_function_keys_alt_keys_and_kept_keys_do_not_count_as_arriving(arrives_everywhere):
    keys = ["f1", "f10", "shift+f5", "alt+s", "alt+up", "insert", "ctrl+right_square_bracket"]
    keys += [f"ctrl+{name}" for name in ("up", "end", "pagedown", "space", "@", "a", "b", "f", "k", "p")]
    assert [key for key in keys if arrives_everywhere(key)] == []


def test_no_action_depends_on_a_key_that_may_not_arrive(arrives_everywhere):
    stranded = []
    for action in ACTIONS:
        keys = action.default_keys.split(",")
        if action.default_keys and not action.letter and not any(map(arrives_everywhere, keys)):
            stranded.append(action.id)
    assert stranded == []
    assert ACTIONS_BY_ID["app.palette"].letter, "the actions with no key are reached through it"


def test_the_menu_key_arrives_everywhere_and_has_no_other_meaning(arrives_everywhere):
    assert arrives_everywhere(MENU)
    assert [action.id for action in ACTIONS if MENU in action.default_keys.split(",")] == [MENU_ID]


def test_no_two_letters_that_can_be_shown_together_are_the_same():
    clashes = []
    for first, second in combinations([action for action in ACTIONS if action.letter], 2):
        if first.letter == second.letter and are_active_together(first, second):
            clashes.append((first.id, second.id))
    assert clashes == []


@pytest.mark.parametrize(
    ("keys", "action_id", "label"),
    [
        ({}, "app.save", "ctrl+s"),
        ({}, "edit.find", "ctrl+f"),
        ({}, "app.timeline", "ctrl+n t"),
        ({}, "library.mark", "ctrl+n m"),
        ({}, "app.theme", ""),
        ({"app.timeline": "f11"}, "app.timeline", "F11"),
        ({"app.timeline": "f3"}, "app.timeline", "F3"),
        ({"app.menu": "ctrl+w"}, "app.timeline", "ctrl+w t"),
        ({"app.save": "ctrl+f"}, "edit.find", "ctrl+n f"),
        ({"app.new": "ctrl+n"}, "app.timeline", "F3"),
    ],
)
def test_the_app_names_the_users_key_or_one_that_arrives(keys, action_id, label):
    assert Keymap.from_settings(keys).label(action_id) == label


@pytest.mark.parametrize(
    ("variable", "value", "action_id", "label"),
    [
        ("TERM_PROGRAM", "vscode", "app.palette", "ctrl+n a"),
        ("VSCODE_INJECTION", "1", "edit.find", "ctrl+n f"),
        ("TMUX", "socket", "edit.line_history", "ctrl+n B"),
        ("TERM", "tmux-256color", "edit.line_history", "ctrl+n B"),
        ("STY", "1.pts", "library.mark_all", "ctrl+n M"),
        ("TERM_PROGRAM", "Apple_Terminal", "app.palette", "ctrl+p"),
    ],
)
def test_a_key_that_the_terminal_keeps_is_not_named(monkeypatch, variable, value, action_id, label):
    monkeypatch.setenv(variable, value)
    assert Keymap().label(action_id) == label


def test_taking_the_menus_key_gets_a_notice():
    assert "The menu has no key" in Keymap.from_settings({"app.new": MENU}).warning
    assert not Keymap.from_settings({"app.new": MENU, "app.menu": "ctrl+w"}).warning


async def test_every_screen_is_a_letter_away_and_shows_the_whole_menu(persona):
    async with opened(persona, SMALL) as user:
        for screen in ScreenId:
            await user.press(MENU, ACTIONS_BY_ID[f"app.{screen}"].letter)
            assert user.app.main.pane.screen_id is screen and "^n menu" in user.lines[-1]
            await user.press(MENU)
            menu = user.within("#letters")
            assert "e Edit F2" in menu and "h Help" in menu and "q Quit" in menu and "…" not in menu
            await user.press("escape")
            assert user.app.screen is user.app.main and user.app.main.pane.screen_id is screen


async def test_a_burst_acts_at_the_cursor_and_types_only_the_text(soul):
    async with opened(soul, SMALL) as user:
        await user.press(MENU, "<", "down", MENU, "u", "end", "!", MENU, "escape", "?", MENU, MENU, ".")
        await user.press(MENU, "y", MENU, "backspace", MENU, "enter", MENU, "s")
        assert soul.read_text() == "- Two.!?.\n- One.\n- Three.\n"


async def test_the_letter_is_not_typed_while_a_slow_flow_runs(persona, monkeypatch):
    monkeypatch.setattr("persona_tui.ui.base_app.MAX_INPUT_WAIT_SECONDS", 0.05)
    async with opened(persona, SMALL) as user:
        finished = asyncio.Event()
        user.app.start_flow(finished.wait)
        user.send(MENU, "t", "x")
        while user.values["name"] == "Ada":
            await asyncio.sleep(0.01)
        finished.set()
        await user.until(lambda: user.app.main.pane.screen_id is ScreenId.TIMELINE)
        assert user.values["name"] == "Adax"


async def test_a_held_ctrl_key_picks_the_letter_and_edits_nothing(soul):
    async with opened(soul, SMALL) as user:
        await user.press(MENU, "ctrl+u", MENU, "ctrl+v")
        assert user.app.main.pane.screen_id is ScreenId.PREVIEW
        assert sorted(user.app.session.draft.document.text.split()) == sorted(soul.read_text().split())
        await user.press(MENU, "f3")
        assert user.app.main.pane.screen_id is ScreenId.TIMELINE


async def test_a_letter_of_another_layout_picks_the_one_in_its_place(persona):
    async with opened(persona, SMALL) as user:
        await user.press("ctrl+т", "м")
        assert user.app.main.pane.screen_id is ScreenId.PREVIEW


async def test_a_paste_picks_nothing(persona):
    async with opened(persona, SMALL) as user:
        await user.press(MENU)
        user.app.post_message(events.Paste("q"))
        await user.press("escape")
        assert user.app.is_running and user.values["name"] == "Ada"


async def test_the_mouse_and_the_arrows_pick_too(persona):
    async with opened(persona, SMALL) as user:
        await user.click("^n menu")
        await user.press(*[user.find("Timeline", -1)] * 2)
        assert user.app.main.pane.screen_id is ScreenId.TIMELINE and user.app.screen is user.app.main
        await user.press(MENU, (0, 3))
        assert user.app.screen is user.app.main
        await user.press(MENU, "down", "down", "down", "enter")
        assert user.app.main.pane.screen_id is ScreenId.PREVIEW


async def test_it_lists_only_what_applies_and_says_why_not(tmp_path):
    path = tmp_path / "AGENTS.md"
    path.write_text("Be kind.\n")
    async with opened(path, SMALL) as user:
        await user.press(MENU)
        menu = user.within("#letters")
        assert "Move up" in menu
        assert not any(label in menu for label in ("Playground", "Shaping", "Allowed tools", "Teach"))
        await user.press("p")
        assert "only for a persona" in user.notification and not user.app.session.draft.dirty


async def test_the_library_has_its_own_letters_and_no_save(persona):
    async with browsing(persona.parent, SMALL) as user:
        await user.press(MENU)
        menu = user.within("#letters")
        assert "m Mark" in menu and menu.count("New persona") == 1 and "Save" not in menu
        await user.press("t")
        assert user.app.main.pane.screen_id is ScreenId.TIMELINE


async def test_the_menu_key_can_be_changed_and_a_former_default_put_back(persona):
    change_settings({"keys": {"app.menu": "ctrl+w", "app.scenarios": "f12"}})
    async with opened(persona, SMALL) as user:
        assert "^w menu" in user.lines[-1] and "^n" not in user.screen
        await user.press("ctrl+w", "t")
        assert user.app.main.pane.screen_id is ScreenId.TIMELINE
        await user.press("f12")
        assert user.app.main.pane.screen_id is ScreenId.SCENARIOS
