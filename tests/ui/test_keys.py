import re
from collections import defaultdict

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.store.settings import change_settings
from persona_tui.ui.actions import ACTIONS
from persona_tui.ui.keymap import checked
from tests.support import ROOT
from tests.ui.driving import opened


async def test_a_remapped_key_works_and_is_the_one_shown(persona):
    change_settings({"keys": {"app.save": ("ctrl+w", "f11"), "edit.revert": "ctrl+b", "timeline.audit": "?"}})
    async with opened(persona) as user:
        await user.press("x", "ctrl+s")
        assert "^w save" in user.screen and "^s" not in user.screen and "Adax" not in persona.read_text()
        await user.press("f11", "y", "ctrl+b")
        assert "name: Adax " in persona.read_text() and user.values["name"] == "Adax"
        await user.press("f3")
        await user.press("question_mark")
        assert "Audit log" in user.screen


async def test_a_bad_key_is_reported_and_the_defaults_apply(persona):
    change_settings({"keys": {"app.save": "s"}})
    async with opened(persona) as user:
        await user.press("s", "ctrl+s")
        assert (
            "would be typed as text" in " ".join(user.screen.split()) and "name: Adas" in persona.read_text()
        )


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"app.sav": "f11"}, "did you mean `app.save`"),
        ({"app.save": "control-s"}, "is not a key"),
        ({"app.save": ""}, "is not a key"),
        ({"app.save": "ctrl+m"}, "sends ctrl+m as enter"),
        ({"app.save": "f11", "edit.undo": "f11"}, "edit.undo and app.save both have f11"),
    ],
)
def test_what_could_not_work_is_refused(keys, words):
    with pytest.raises(PersonaError) as refusal:
        checked(keys)
    assert words in str(refusal.value) and "settings.yaml" in str(refusal.value)


def test_a_users_key_is_taken_from_the_action_that_has_it_by_default():
    assert checked({"app.save": "ctrl+f"}) == {"app.save": "ctrl+f", "edit.find": ""}


def test_each_function_key_and_ctrl_key_has_one_meaning():
    meanings = defaultdict(set)
    for action in ACTIONS:
        for key in action.default_keys.split(","):
            if re.search(r"ctrl\+|\bf\d", key):
                meanings[key].add(action.name)
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {}


def test_every_id_of_the_first_release_is_accepted():
    for id in (ROOT / "tests/store/released/action_ids.txt").read_text().split():
        assert "f11" in checked({id: "f11"}).values()


@pytest.mark.parametrize("screen", ["f2", "f3", "f4", "f5", "f12", "ctrl+o"])
async def test_the_footer_is_one_line_and_keeps_help(persona, screen):
    async with opened(persona, (80, 24)) as user:
        await user.press(screen)
        assert user.lines[-1].rstrip().endswith("F1 help  ^q quit") and "╰" in user.lines[-2]


async def test_help_and_the_palette_start_with_this_screen_and_say_what_is_unavailable(tmp_path):
    (soul := tmp_path / "SOUL.md").write_text("Be kind.\n")
    async with opened(soul) as user:
        await user.press("f3", "f1")
        assert user.dialog.startswith("Keys · ↑ ↓ to scroll Timeline")
        assert "Roll back to the newest backup (only for a Missy file)" in user.dialog
        await user.press("escape", "ctrl+p")
        assert "Timeline: Mark" in user.screen and "Edit:" not in user.screen
        await user.type("newest backup")
        assert "only for a Missy file" in user.screen
        await user.press("enter")
        assert "only for a Missy file" in user.notification


def test_keys_can_be_swapped_and_the_defaults_do_not_clash():
    assert checked({"edit.undo": "Ctrl+Y", "edit.redo": "ctrl+z"}) == {
        "edit.undo": "ctrl+y",
        "edit.redo": "ctrl+z",
    }
    defaults = {
        one.id: one.default_keys for one in ACTIONS if one.default_keys and "@" not in one.default_keys
    }
    assert checked(defaults) == defaults


@pytest.mark.parametrize("action", ["app.palette", "app.theme"])
async def test_paging_a_palette_that_has_no_room_for_its_list(persona, action):
    async with opened(persona, (40, 6)) as user:
        await user.do(action)
        await user.press("pagedown", "pageup", "a", "pagedown")
        assert user.app.is_running and user.app.screen is not user.app.main
