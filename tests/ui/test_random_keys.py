"""Thousands of seeded keys across every screen and dialog. MONKEYS= runs more seeds."""

import os
import random

import pytest

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.demo import demo_library
from persona_tui.store.drafts import Draft
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.actions import ACTIONS
from tests.support import texts
from tests.ui.driving import browsing

UNSAVED = "# typed first, and never to be lost\n"
KEYS = [key for action in ACTIONS for key in action.keys.split(",") if key not in ("", "ctrl+q", "ctrl+p")]
KEYS += [*'aby:[#"-1雨', "up", "down", "backspace", "enter", "tab", "escape", "home", "end", "pagedown"] * 3
SCREENS = ("f2", "f3", "f4", "f5", "f12", "ctrl+o")
SIZES = ((80, 24), (120, 40), (40, 12))


def refuse(*_):
    raise PersonaError("there is no network here")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 3))))
async def test_no_crash_and_no_lost_draft(seed, monkeypatch):
    monkeypatch.setattr("persona_tui.routing.semantic.download", refuse)
    chance, seen = random.Random(seed), set()
    with demo_library() as folder:
        async with browsing(folder, SIZES[seed % len(SIZES)]) as user:
            await user.press("enter")
            ada = user.app.session
            ada.replace(Draft(ada.draft.saved, Document(ada.file.format, UNSAVED + ada.draft.saved.text)))
            for burst in range(36):
                await user.press(*["escape"] * 3, SCREENS[burst % len(SCREENS)])
                seen.add(user.app.main.pane.SCOPE)
                await user.press(*chance.choices(KEYS, k=20))
            assert user.app.is_running and len(seen) == len(SCREENS)
            user.app.desk.keep_drafts()
        before_edits = [step.before.document.text for step in ada.steps._done + ada.steps._undone]
        assert any(
            UNSAVED in text for text in [ada.draft.document.text, *before_edits, *texts(ada.file.path)]
        )
        for session in (session for session in user.app.desk.sessions if session.draft.dirty):
            kept = DraftKeeper(PersonaFile(session.file.path, session.file.format)).left_behind(
                session.draft.saved
            )
            assert [one.draft.document.text for one in kept] == [session.draft.document.text]
