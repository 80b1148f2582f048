"""Input that arrives faster than the screen changes. MONKEYS=n runs n seeds of the random test."""

import asyncio
import os
import random

import pytest
from textual.command import CommandList
from textual.theme import ThemeProvider
from textual.widgets import Input, LoadingIndicator

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import load_settings
from persona_tui.ui.actions import ACTIONS
from tests.sample_library import sample_library
from tests.support import texts
from tests.ui.driving import browsing, opened

SMALL = (80, 24)
OUTSIDE = (0, 0)
UNSAVED = "# typed first, and never to be lost\n"
KEYS = [key for action in ACTIONS for key in action.default_keys.split(",") if key not in ("", "ctrl+q")]
KEYS += [*'aby:[#"-1雨', "up", "down", "backspace", "enter", "tab", "escape", "home", "end", "pagedown"] * 3
SCREENS = "etvpkl"  # Their letters in the menu.
LETTERS = sorted({action.letter for action in ACTIONS} - {"", "q"})
SIZES = (SMALL, (120, 40), (40, 12))
SEEDS = range(int(os.environ.get("MONKEYS", 3)))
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
def _contained(monkeypatch, tmp_path):
    """Random input can type a URL or a path."""

    def refuse(*_, **__):
        raise PersonaError("there is no network here")

    for name in (
        "routing.semantic.download",
        "library.asking.reply",
        "scenarios.asking.reply",
        *(f"ui.server_setup.{name}" for name in ("models", "reply", "remember_server")),
    ):
        monkeypatch.setattr(f"persona_tui.{name}", refuse)
    monkeypatch.setattr("persona_tui.ui.server_setup.local_models", list)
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


def random_burst(chance, size):
    """Return twenty keys, mixed with clicks, repeated Enters and uses of the menu and the palette."""
    width, height = size
    parts = [[key] for key in chance.choices(KEYS, k=20)]
    for row in (chance.randrange(height), chance.randrange(height), chance.choice([0, height - 1])):
        parts.append([(chance.randrange(width), row)] * chance.randint(1, 2))
    parts += [["ctrl+n", letter] for letter in chance.choices(LETTERS, k=3)]
    parts.append(["enter"] * chance.randint(2, 4))
    if chance.random() < 0.5:
        ending = chance.choice([["enter"] * 2, [OUTSIDE] * 2, [(width // 2, 7)] * 2, ["escape"] * 2, []])
        parts.append(["ctrl+p", *chance.choices(["down", "pagedown", "e", "t"], k=2), *ending])
    chance.shuffle(parts)
    return [one for part in parts for one in part]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
async def test_random_input_causes_no_crash_and_loses_no_draft(seed, monkeypatch):
    chance, size, seen = random.Random(seed), SIZES[seed % len(SIZES)], set()
    with sample_library() as folder:
        async with browsing(folder, size) as user:
            monkeypatch.setattr(user.app, "exit", lambda: None)  # The footer and the palette can quit.
            monkeypatch.setattr("persona_tui.ui.state.Session.discard_autosave", lambda _: None)
            await user.press("enter")
            ada = user.app.session
            ada.set_draft(Draft(ada.draft.saved, Document(ada.file.format, UNSAVED + ada.draft.saved.text)))
            for burst in range(36):
                await user.press(*["escape"] * 3, "ctrl+n", SCREENS[burst % len(SCREENS)])
                seen.add(user.app.main.pane.SCOPE)
                await user.press(*random_burst(chance, size))
            assert user.app.is_running and len(seen) == len(SCREENS)
            user.app.state.autosave_all()
        before_edits = [step.before.document.text for step in ada.undo_stack._done + ada.undo_stack._undone]
        assert any(
            UNSAVED in text for text in [ada.draft.document.text, *before_edits, *texts(ada.file.path)]
        )
        for session in (session for session in user.app.state.sessions if session.draft.dirty):
            keeper = DraftKeeper(PersonaFile(session.file.path, session.file.format))
            kept = keeper.left_behind(session.draft.saved)
            assert [one.draft.document.text for one in kept] == [session.draft.document.text]
