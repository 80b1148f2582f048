import re
from collections import defaultdict

import pytest

from persona_tui.model.errors import PersonaError
from persona_tui.store.settings import change_settings, load_settings, settings_path
from persona_tui.store.settings_migration import RENAMED_ACTION_IDS, migrate_keys
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID
from persona_tui.ui.keymap import Keymap
from tests.support import ROOT
from tests.ui.driving import browsing, opened


def remapped(keys):
    return Keymap.from_settings(keys).remapped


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
        ({"app.save": "control-s"}, "is not a key"),
        ({"app.save": ""}, "is not a key"),
        ({"app.save": "ctrl+m"}, "sends ctrl+m as enter"),
        ({"app.save": "f11", "edit.undo": "f11"}, "edit.undo and app.save both have f11"),
    ],
)
def test_what_could_not_work_is_refused(keys, words):
    with pytest.raises(PersonaError) as refusal:
        remapped(keys)
    assert words in str(refusal.value) and "settings.yaml" in str(refusal.value)


def test_a_users_key_is_taken_from_the_action_that_has_it_by_default():
    assert remapped({"app.save": "ctrl+f"}) == {"app.save": "ctrl+f", "edit.find": ""}


def test_each_function_key_and_ctrl_key_has_one_meaning():
    meanings = defaultdict(set)
    for action in ACTIONS:
        for key in action.default_keys.split(","):
            if re.search(r"ctrl\+|\bf\d", key):
                meanings[key].add(action.name)
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {}


def test_every_id_of_the_first_release_is_accepted():
    for action_id in (ROOT / "tests/store/released/action_ids.txt").read_text().split():
        [keys] = remapped(migrate_keys({action_id: "f11"})).values()
        assert "f11" in keys.split(",")


async def test_a_key_stored_under_a_former_id_works_with_no_notice(persona):
    change_settings({"keys": {"playground.zoom": "f11"}})
    stored = settings_path().read_text()
    async with opened(persona) as user:
        assert not user.app.session.notices
        await user.press("f5", "f11")
        assert "F11 show all" in user.screen
    assert settings_path().read_text() == stored


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ({"app.convert": "f11", "app.export": "f12"}, {"app.export": "f12,f11"}),
        ({"edit.next_section": "f11"}, {"edit.next_view": "ctrl+l,f11"}),
        ({"timeline.restore_field": "O", "timeline.restore": "R"}, {"timeline.restore": "R,O"}),
        ({"compare.add_shaping": "y"}, {"compare.add_column": "c,y"}),
        ({"timeline.revert_change": "U", "timeline.revert": "u"}, {"timeline.revert": "u,U"}),
        (
            {"timeline.revert_change": "w", "timeline.swap": "u"},
            {"timeline.revert": "w", "timeline.swap": "u"},
        ),
    ],
)
def test_the_keys_of_a_merged_action_go_to_the_one_that_does_its_job(stored, expected):
    change_settings({"keys": stored})
    keymap = Keymap.from_settings(load_settings().keys)
    assert keymap.remapped == expected and not keymap.warning


def test_each_former_id_leads_to_an_action_and_is_not_in_use():
    assert set(RENAMED_ACTION_IDS.values()) <= ACTIONS_BY_ID.keys()
    assert not RENAMED_ACTION_IDS.keys() & ACTIONS_BY_ID.keys()


async def test_a_key_for_an_action_that_is_gone_gets_a_notice_and_the_other_keys_apply(persona):
    change_settings({"keys": {"jukebox.shuffle": "f11", "app.save": "ctrl+w"}})
    async with opened(persona) as user:
        assert 'There is no action "jukebox.shuffle"' in user.screen
        await user.press("x", "ctrl+w")
        assert "name: Adax " in persona.read_text()
    async with browsing(persona.parent) as user:
        assert "jukebox.shuffle" in user.notification and "Your other keys apply" in user.notification


def test_the_notice_names_every_unknown_id_and_suggests_the_nearest():
    keymap = Keymap.from_settings({"app.sav": "f11", "jukebox.shuffle": "not a key"})
    assert keymap.remapped == {}
    assert "did you mean `app.save`" in keymap.warning and "jukebox.shuffle" in keymap.warning
    assert "settings.yaml" in keymap.warning


@pytest.mark.parametrize("screen", ["f2", "f3", "f4", "f5", "ctrl+n k", "ctrl+o"])
async def test_the_footer_is_one_line_and_keeps_the_menu(persona, screen):
    async with opened(persona, (80, 24)) as user:
        await user.press(*screen.split())
        assert user.lines[-1].rstrip().endswith("^n menu  ^q quit") and "╰" in user.lines[-2]


async def test_help_and_the_palette_start_with_this_screen_and_say_what_is_unavailable(tmp_path):
    (soul := tmp_path / "SOUL.md").write_text("Be kind.\n")
    async with opened(soul) as user:
        await user.press("f3", "f1")
        assert user.dialog.startswith("Keys · ↑ ↓ to scroll Timeline")
        assert "Swap the sides of the diff (there is no other revision yet)" in user.dialog
        await user.press("escape", "ctrl+p")
        assert "Timeline: Name this revision" in user.screen and "Edit:" not in user.screen
        await user.type("swap the sides")
        assert "no other revision yet" in user.screen
        await user.press("enter")
        assert "no other revision yet" in user.notification


async def test_the_palette_finds_no_word_in_letters_from_several_words(persona):
    async with opened(persona) as user:
        await user.press("ctrl+p", *"imprt")
        assert "Import a file" in user.screen and "Timeline:" not in user.screen
        await user.press("escape", "ctrl+p", *"copies")
        assert "Clear the cache of kept replies" not in user.screen


def test_keys_can_be_swapped_and_the_defaults_do_not_clash():
    assert remapped({"edit.undo": "Ctrl+Y", "edit.redo": "ctrl+z"}) == {
        "edit.undo": "ctrl+y",
        "edit.redo": "ctrl+z",
    }
    defaults = {
        one.id: one.default_keys for one in ACTIONS if one.default_keys and "@" not in one.default_keys
    }
    assert remapped(defaults) == defaults


@pytest.mark.parametrize("action", ["app.palette", "app.theme"])
async def test_paging_a_palette_that_has_no_room_for_its_list(persona, action):
    async with opened(persona, (40, 6)) as user:
        await user.do(action)
        await user.press("pagedown", "pageup", "a", "pagedown")
        assert user.app.is_running and user.app.screen is not user.app.main
