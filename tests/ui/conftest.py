import pytest

from persona_tui.ui import base_app
from persona_tui.ui.library import pane
from persona_tui.ui.widgets import workers
from tests.ui.driving import TIMEOUT_SECONDS


@pytest.fixture(autouse=True)
def _no_dependence_on_speed(monkeypatch):
    """On a busy machine, the app's limits on waiting would let a key overtake the work before it."""
    monkeypatch.setattr(base_app, "MAX_INPUT_WAIT_SECONDS", TIMEOUT_SECONDS)
    monkeypatch.setattr(pane, "_MAX_LIST_WAIT_SECONDS", TIMEOUT_SECONDS)
    monkeypatch.setattr(workers, "DEBOUNCE_SECONDS", 0.01)
    # A notification must not expire before the test reads it, or between two looks at the screen.
    monkeypatch.setattr(base_app, "_INFORMATION_SECONDS", TIMEOUT_SECONDS)
    monkeypatch.setattr(base_app, "_WARNING_SECONDS", TIMEOUT_SECONDS)
