"""Guards for the layout alone. After a deliberate change: `make test ARGS=--snapshot-update`."""

from datetime import UTC, datetime

import pytest

from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.state import Session
from tests.ui.driving import User


@pytest.mark.parametrize(
    "keys", [["tab", "tab", "enter", *"dry"], ["f4"], ["f5", "ctrl+d"]], ids=["edit", "preview", "playground"]
)
def test_layout_at_80_by_24(snap_compare, persona, keys):
    async def drive(pilot):
        user = User(pilot.app, pilot)
        user.app.state.clock = datetime(2026, 1, 1, 9, 30, tzinfo=UTC)
        await user.settle()
        await user.press(*keys)

    assert snap_compare(PersonaApp(Session(PersonaFile(persona))), terminal_size=(80, 24), run_before=drive)
