"""Keys in a list of the prose, and the letters that move in lists and diffs."""

import pytest

from tests.ui.driving import browsing, opened, put

STEPS = "Steps:\n1. Read\n2. Think\n3. Write\n"


@pytest.fixture
def soul(tmp_path):
    path = tmp_path / "SOUL.md"
    path.write_text(STEPS)
    return path


async def test_enter_renumbers_as_one_step_and_an_unwanted_item_leaves_no_trace(soul):
    async with opened(soul) as user:
        await user.press("down", "end", "!", "enter")
        assert user.values["identity_description"].startswith("Steps:\n1. Read!\n2. \n3. Think\n4. Write")
        await user.press("ctrl+z")
        assert user.values["identity_description"].startswith("Steps:\n1. Read!\n2. Think\n3. Write")
        await user.press(
            "ctrl+home", "down", "end", "enter", "backspace", "backspace", "enter", "tab", "x", "ctrl+s"
        )
    assert soul.read_text() == "Steps:\n1. Read!\n   1. x\n2. Think\n3. Write\n"


async def test_enter_splits_an_item_and_backspace_takes_that_back(soul):
    text = "Steps:\n1. Read it\n2. Think\n"
    soul.write_text(text)
    async with opened(soul) as user:
        box = user.app.focused
        await user.press("down", "end", "left", "left", "enter")
        assert box.text == "Steps:\n1. Read\n2. it\n3. Think" and box.cursor_location == (2, 3)
        await user.press("backspace")
        assert box.text == "Steps:\n1. Read\n it\n2. Think"
        await user.press("backspace")
        assert not user.app.session.draft.dirty
        await user.press("enter", "enter")
        assert box.text == "Steps:\n1. Read\n\nit\n2. Think"
        await user.press("down", "end", "left", "enter", *"3. ")
        assert box.text.endswith("\n2. Thin\n3. k")


async def test_undo_and_redo_go_to_the_edit_and_not_to_the_last_changed_number(soul):
    soul.write_text("Steps:\n7. Read\n8. Think\n9. Write\n   well\n\nEnd.\n")
    async with opened(soul) as user:
        box = user.app.focused
        await user.press("down", "end", "enter", "ctrl+end", "ctrl+z")
        assert box.cursor_location == (1, len("7. Read"))
        await user.press("ctrl+y")
        assert box.cursor_location == (2, len("8. "))
        await user.press("ctrl+z", "down", "end")
        for key in ("tab", "ctrl+r"):
            await user.press(key, "ctrl+z")
            assert box.cursor_location == (2, len("8. Think"))


async def test_tab_indents_a_selection_and_keeps_the_line_ends(soul):
    soul.write_bytes(STEPS.replace("\n", "\r\n").encode())
    async with opened(soul) as user:
        await user.press("down", "down", "shift+down", "shift+end", "tab", "ctrl+s")
        assert soul.read_bytes() == b"Steps:\r\n1. Read\r\n   1. Think\r\n   2. Write\r\n"
        await user.press("shift+tab", "ctrl+s")
        assert soul.read_bytes() == STEPS.replace("\n", "\r\n").encode()


async def test_escape_leaves_a_list_and_tab_passes_through_it(soul):
    soul.write_text(f"# {STEPS}\n# End\n")
    async with opened(soul) as user:
        box = user.app.focused
        assert "esc leave" in user.lines[-1]
        await user.press("tab")
        assert user.app.focused is not box
        await user.press("shift+tab", "down", "tab")
        assert user.app.focused is box and "esc leaves the editor" in user.notification
        await user.press("down", "escape")
        assert user.app.focused is not box
        await user.press("shift+tab", "tab")
        assert user.app.focused is not box and not user.app.session.draft.dirty


async def test_letters_move_in_the_timeline_its_diff_and_its_menus(persona, cli):
    cli("edit", persona, "--name", "Bob")
    cli("edit", persona, "--identity", "\n".join(f"Line {number}." for number in range(90)))
    async with opened(persona, (80, 24)) as user:
        await user.press("f3")
        pane = user.app.main.pane
        for keys, cursor in (("j", 1), ("G", 2), ("k", 1), ("g", 0), ("о", 1), ("П", 2), ("п", 0)):
            await user.press(keys)
            assert pane.list.cursor == cursor
        await user.press("enter", "G")
        assert "Line 89." in user.screen
        await user.press("g", "j", "j", "k")
        assert pane.diff.scroll_y == 1 and pane.list.cursor == 0
        await user.press("f", "G", "k")
        assert user.app.dialog.picker.cursor == user.app.dialog.picker.count - 2
        await user.press("escape", "f1")
        await user.press("G")
        page = user.app.dialog.view
        assert page.scroll_y == page.max_scroll_y > 0


async def test_a_search_box_keeps_its_letters(tmp_path):
    put(tmp_path, "ada")
    async with browsing(tmp_path) as user:
        await user.press(*"jkgG", "home", "x")
        assert user.app.focused.value == "xjkgG"
        await user.press("ctrl+p", *"jkgG")
        assert user.app.focused.value == "jkgG"
