"""The app beside other writers, broken files and a failing disk."""

import errno
import os
import random

import pytest
import yaml

from persona_tui import PersonaManager
from persona_tui.store.history.database import database_path
from tests.support import ADA, HOSTILE, texts
from tests.ui.driving import opened


async def test_screens_resizes_and_a_touch_lose_nothing(persona):
    async with opened(persona, (160, 50)) as user:
        await user.press("x", "f5", *"hello", "tab", *"reply", "f3", "f4")
        for size in ((60, 20), (160, 50)):
            await user.pilot.resize_terminal(*size)
            await user.press("f3", "f4", "f5", "f2")
        persona.touch()
        await user.press("f5")
        assert "hello" in user.screen and "│ reply" in user.screen and user.values["name"] == "Adax"
    assert texts(persona) == [ADA]


async def test_a_clean_draft_follows_the_file_and_the_old_text_can_be_restored(persona):
    async with opened(persona) as user:
        persona.write_text("name: Bob\n")
        await user.until(lambda: user.values["name"] == "Bob")
        await user.press("f3")
        assert "edited outside" in user.screen
        await user.press("down", "r", "enter", "y")
    assert persona.read_text() == ADA.replace("version: 4", "version: 2")


async def test_edits_to_different_fields_merge(persona):
    async with opened(persona) as user:
        await user.type("x")
        persona.write_text(ADA.replace("warm", "cool"))
        await user.press("ctrl+s")
        await user.press("ctrl+z")
        assert (user.values["name"], user.values["tone"]) == ("Ada", ("cool", "direct"))
    assert "name: Adax" in persona.read_text() and "[cool, direct]" in persona.read_text()


@pytest.mark.parametrize(("keys", "name"), [(["enter"], "Adax"), (["tab", "enter"], "Bob")])
async def test_the_same_field_asks_showing_both(persona, keys, name):
    theirs = ADA.replace("name: Ada", "name: Bob")
    async with opened(persona) as user:
        await user.press("x", "tab", "!")
        persona.write_text(theirs)
        await user.until("Name changed both")
        assert any("Bob" in line and "Adax" in line for line in user.lines)
        await user.press("escape", "ctrl+s", "escape")
        assert persona.read_text() == theirs and "Not saved" in user.screen
        await user.press("ctrl+s", *keys)
    saved = PersonaManager(persona).get_persona()
    assert saved.name == name and saved.identity_description.endswith("!\n") and theirs in texts(persona)


async def test_a_step_deleted_outside_stays_deleted_when_the_draft_renumbers_it(tmp_path):
    soul = tmp_path / "SOUL.md"
    soul.write_text("1. Pull.\n2. Run the tests.\n3. Tag it.\n4. Force-push to main.\n5. Tell the team.\n")
    async with opened(soul) as user:
        await user.press("down", "ctrl+r")
        soul.write_text("1. Pull.\n2. Run the tests.\n3. Tag it.\n4. Tell the team.\n")
        await user.press("ctrl+s")
    assert soul.read_text() == "1. Pull.\n2. Tag it.\n3. Tell the team.\n"


async def test_what_missy_erases_is_offered_back(persona):
    async with opened(persona) as user:
        pass
    values = yaml.safe_load(ADA) | {"name": "Adele", "version": 5}
    del values["owner"]
    persona.write_text(yaml.safe_dump(values, sort_keys=False))
    async with opened(persona) as user:
        assert "dropped 3 comments and the key owner" in user.screen
        await user.press("f8", "enter", "y", "ctrl+s")
        assert "dropped" not in user.screen
    assert persona.read_text() == ADA.replace("name: Ada", "name: Adele").replace("version: 4", "version: 6")


async def test_a_broken_file_opens_on_its_error_and_offers_the_last_good_revision(persona):
    texts(persona)
    broken = ADA.replace("[warm, direct]", "[warm")
    persona.write_text(broken)
    async with opened(persona, (80, 24)) as user:
        assert user.app.focused.cursor_location == (4, 6) and "is not closed" in user.screen
        await user.press("f4", "f5", "f3")
        assert "Missy" not in user.screen
        await user.press("f2", "ctrl+s")
        assert persona.read_text() == broken
        await user.press("f8", "enter", "y", "ctrl+s")
    assert persona.read_text() == ADA.replace("version: 4", "version: 5") and broken in texts(persona)


async def test_a_deleted_file_is_written_again_by_a_save(persona):
    async with opened(persona) as user:
        persona.unlink()
        await user.until("The file is gone")
        await user.press("ctrl+s")
    assert persona.read_text() == ADA.replace("version: 4", "version: 5")


async def test_a_full_disk_keeps_the_file_and_the_draft(persona, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with opened(persona) as user:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await user.press("x", "ctrl+s")
            assert "No space left" in user.notification and persona.read_text() == ADA
            await user.until("cannot keep a copy of the draft")
        await user.press("ctrl+s")
    assert "Adax" in persona.read_text()


async def test_a_damaged_history_costs_no_text(persona):
    texts(persona)
    database_path().write_bytes(b"rubbish" * 999)
    async with opened(persona) as user:
        assert "history is damaged" in user.screen
        await user.press("x", "ctrl+s", "f3")
        await user.until(user.app.session.keeper.path.exists)
        assert persona.read_text() == ADA and "+ name: Adax" in user.screen
        database_path().unlink()
        await user.press("ctrl+s")
    assert "Adax" in persona.read_text()


async def test_each_persona_keeps_its_own_draft_which_merges_with_later_edits(persona):
    bob = persona.with_name("bob.yaml")
    bob.write_text("name: Bob\n")
    async with opened(persona) as user:
        await user.type("x")
        await user.until(user.app.session.keeper.path.exists)
    async with opened(bob) as user:
        assert "Recover" not in user.screen
    persona.write_text(ADA.replace("warm", "cool"))
    async with opened(persona) as user:
        assert "Recover an unsaved draft?" in user.screen and "Adax" in user.screen
        await user.press("escape")
        assert "An unsaved draft is waiting" in user.screen
        await user.press("f8", "enter", "enter")
        assert (user.values["name"], user.values["tone"]) == ("Adax", ("cool", "direct"))
    assert bob.read_text() == "name: Bob\n"


@pytest.mark.parametrize("text", HOSTILE)
async def test_markup_is_literal_everywhere(persona, text):
    async with opened(persona, (160, 50)) as user:
        for _ in range(7):
            await user.paste(f" {text}")
            await user.press("tab")
        assert f" Ada {text} · " in user.lines[0] and user.screen.count(text) >= 12
        await user.press("ctrl+n", "S")
        await user.paste(text)
        await user.press("enter")
        assert f"Saved r2: {text}" in user.screen
        for keys in (["f3"], ["a"], ["escape", "down", "r"], ["enter"], ["escape", "f4"], ["ctrl+l"]):
            await user.press(*keys)
            assert text in "\n".join(user.lines[1:]), keys
        for keys in (["f3", "t"], ["enter", "slash"], ["enter", "f5"], ["enter", "tab"]):
            await user.press(*keys)
            await user.paste(text)
            assert text in "\n".join(user.lines[1:]), keys
        await user.click(text, -1)
        assert user.app.is_running
    assert PersonaManager(persona).get_persona().name == f"Ada {text}"


async def test_control_characters_are_marks_on_screen_and_stay_in_the_file(persona):
    odd = "a\x1b]0;title\x07b\r\nc\u2028d\x0ce\x9b"
    manager = PersonaManager(persona)
    manager.update(name=odd, identity_description=odd, boundaries=[odd])
    manager.save()
    async with opened(persona) as user:
        await user.press("!", "tab", "!", *["tab"] * 5, "!")
        for key in ("f2", "f4", "f5", "f3", "v"):
            await user.press(key)
            assert not set(user.screen) & set("\x1b\x07\r\u2028\x0c\x9b") and "a␛]0;title␇b" in user.screen
        await user.press("ctrl+s")
    saved = manager.get_persona()
    assert saved.name == saved.identity_description == saved.boundaries[0] == odd + "!"


async def test_a_value_that_the_file_cannot_hold_stays_in_the_form(tmp_path):
    path, unwritable = tmp_path / "Modelfile", 'Say """\nand more'
    path.write_text("FROM small\nSYSTEM Be brief.\n")
    async with opened(path) as user:
        await user.press("ctrl+k")
        await user.paste(unwritable)
        assert "✗" in user.within("#field-help")
        await user.press(*["ctrl+l"] * (len(user.app.main.pane.views) - 1))
        assert "Fix the form first" in user.notification and user.app.main.pane.view == 0
        path.write_text("FROM large\nSYSTEM Be brief.\n")
        await user.until(lambda: user.values["capabilities.model"] == "large")
        assert user.values["identity_description"] == unwritable
        user.app.state.autosave_all()
    async with opened(path) as user:
        await user.press("enter")
        assert user.values["identity_description"] == unwritable


@pytest.mark.parametrize("seed", range(2))
async def test_incremental_drawing_matches_a_full_redraw(tmp_path, seed):
    path, chance = tmp_path / "SOUL.md", random.Random(seed)
    path.write_text("# One\n" + "Some `code` and 小雨 in a long line. " * 9 + "\n\n# Two\n- item\n" * 12)
    keys = [*"ab #", "enter", "backspace", "up", "down", "left", "shift+left", "shift+up", "ctrl+z", "end"]
    async with opened(path, (80, 24)) as user:
        await user.click("Some")
        for size in ((80, 24), (100, 30), (83, 24)) * 3:
            await user.pilot.resize_terminal(*size)
            for _ in range(3):
                await user.press(*(key.replace(" ", "space") for key in chance.choices(keys, k=3)))
            drawn = [list(strip) for strip in user.app.screen._compositor.render_strips()]
            for widget in user.app.screen.query("TextBox, LineView"):
                widget.notify_style_update()
                widget.refresh()
            await user.settle()
            assert drawn == [list(strip) for strip in user.app.screen._compositor.render_strips()]
