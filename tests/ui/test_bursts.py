"""Input that arrives faster than the screen changes."""

import asyncio

import pytest
from textual.command import CommandList
from textual.theme import ThemeProvider
from textual.widgets import Input, LoadingIndicator

from persona_tui.store.settings import load_settings
from tests.ui.driving import opened

SMALL = (80, 24)
OUTSIDE = (0, 0)
# The keys that open a dialog, and one of its buttons.
DIALOGS = {
    "page": (["f1"], "Search and run"),
    "menu": (["ctrl+n", "x"], "Choose (enter)"),
    "text": (["x", "ctrl+n", "S"], "Save (enter)"),
    "question": (["ctrl+p", *"Reset to the defaults", "enter"], "Reset (y)"),
    "checklist": (["ctrl+o", "ctrl+n", "n", "enter", "A", "enter", "d", "enter"], "Next (enter)"),
    "server": (["f5", "x", "ctrl+t"], "Cancel (esc)"),
}


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    """A burst can run a dialog to its end, and export or create a file in the current folder."""
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("action", ["app.palette", "app.theme"])
async def test_a_palette_closes_once(persona, action):
    async with opened(persona, SMALL) as user:
        for burst in (["enter"] * 2, [OUTSIDE] * 2, ["escape"] * 2, ["enter", OUTSIDE, "escape", "enter"]):
            await user.do(action)
            assert user.app.screen is not user.app.main
            await user.press(*burst)
            assert user.app.screen is user.app.main
            await user.press("f2")


async def test_a_palette_opened_in_the_same_burst_runs_what_was_typed_once(persona):
    async with opened(persona, SMALL) as user:
        await user.press("ctrl+p", "enter", "enter", "ctrl+p", OUTSIDE, OUTSIDE, "f2")
        await user.press("ctrl+p", *"next screen", "enter", "enter")
        assert user.app.main.pane.SCOPE == "timeline" and len(user.app.screen_stack) == 1
        await user.press("ctrl+p", *"change the theme", "enter", *"nord", "enter", "enter")
        assert load_settings().theme == "nord"
        await user.press("ctrl+p", *"save with a note")
        await user.press(*[user.find("Save with a note")] * 2)
        assert "Nothing to save" in user.notification


async def test_keys_can_be_looked_up_while_the_palette_is_still_being_built(persona):
    async with opened(persona, SMALL) as user:
        user.app.main.action_palette()
        assert "pagedown" not in user.app.active_bindings
        await user.settle()
        assert "pagedown" in user.app.active_bindings


@pytest.mark.parametrize("when", ["before", "after"])
async def test_a_search_that_ends_while_the_palette_closes_is_dropped(persona, monkeypatch, when):
    list_is_gone = asyncio.Event()

    async def find_nothing_slowly(*_):
        await list_is_gone.wait()
        for hit in ():
            yield hit

    async def end_the_search_half_way_through_closing(_):
        while palette.query(CommandList):
            await asyncio.sleep(0)
        list_is_gone.set()
        while any(worker.node is palette and not worker.is_finished for worker in user.app.workers):
            await asyncio.sleep(0)

    monkeypatch.setattr(ThemeProvider, "search", find_nothing_slowly)
    monkeypatch.setattr(LoadingIndicator, "on_unmount", end_the_search_half_way_through_closing, False)
    async with opened(persona, SMALL) as user:
        await user.do("app.theme")
        palette = user.app.screen
        typed = Input.Changed(palette.query_one(Input), "n")
        if when == "before":
            palette.post_message(typed)
            while not any(worker.node is palette and worker.is_running for worker in user.app.workers):
                await asyncio.sleep(0)
            user.send(user.find("nord"))
        else:
            palette.dismiss()
            palette.post_message(typed)
        await user.until(lambda: not palette.is_attached)
        assert user.app.is_running and user.app.screen is user.app.main


@pytest.mark.parametrize("kind", DIALOGS)
async def test_a_dialog_closes_once(persona, kind):
    keys, button = DIALOGS[kind]
    async with opened(persona, SMALL) as user:
        await user.press(*keys)
        click = user.find(button)
        for burst in ([click] * 3, ["enter"] * 3, ["escape", click, "escape"], ["enter", click, OUTSIDE]):
            await user.press(*burst, *["escape"] * 3)
            assert user.app.screen is user.app.main and not user.app.has_flow
            if kind == "checklist":
                await user.press("ctrl+o", "ctrl+n", "n", *["enter"] * 3)  # It has kept its answers.
            else:
                await user.press("f2", *keys)


async def test_clicks_and_keys_in_one_burst_keep_their_order(persona):
    async with opened(persona, SMALL) as user:
        await user.press("x", user.find("Playground"), *"hi", user.find("Edit"), "y")
        assert user.values["name"] == "Adaxy" and user.app.state.conversation.message == "hi"
