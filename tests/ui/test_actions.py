"""An action runs only where it has what its row says that it needs."""

import pytest

from persona_tui.ui import actions, main_screen
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, Action
from persona_tui.ui.main_screen import MainScreen
from persona_tui.ui.needs import Need
from tests.ui.driving import browsing, opened


async def close_any_modal(user):
    if len(user.app.screen_stack) > 1:
        await user.press("escape")


async def test_every_app_wide_action_runs_or_is_refused_in_the_library_with_no_persona(tmp_path):
    app_wide = [action for action in ACTIONS if action.scope == "app" and action.name != "quit"]
    async with browsing(tmp_path, (80, 24)) as user:
        for action in app_wide:
            user.app.clear_notifications()
            await user.do(action.id)
            is_refused = user.notification == "That is unavailable: open a persona first."
            assert is_refused == (action.requirement is not Need.NOTHING and not action.alias_of), action.id
            assert "No persona is open" not in user.notification, f"{action.id} needs a persona"
            await close_any_modal(user)
            if action.default_keys:
                await user.press(action.default_keys)
                assert "No persona is open" not in user.notification, f"{action.id} needs a persona"
                await close_any_modal(user)
        assert user.app.state.current is None
        await user.leave("ctrl+q")


@pytest.fixture
def add_action(monkeypatch):
    """Add an app-wide action on the current persona, as docs/recipes.md says to."""

    def action_show_path(self):
        self.app.notify(f"It is in {self.app.session.file.path}.")

    def add(**row):
        action = Action("app", "show_path", "f11", "Show where the file is", **row)
        for module in (actions, main_screen):
            monkeypatch.setattr(module, "ACTIONS", (*ACTIONS, action))
        monkeypatch.setitem(ACTIONS_BY_ID, action.id, action)

        class ScreenWithAction(MainScreen):
            BINDINGS = actions.bindings("app")

        ScreenWithAction.action_show_path = action_show_path
        monkeypatch.setattr("persona_tui.ui.app.MainScreen", ScreenWithAction)

    return add


async def test_a_new_action_needs_a_persona_unless_its_row_says_otherwise(add_action, persona):
    add_action()
    async with browsing(persona.parent) as user:
        await user.press("f11")
        assert user.notification == ""
        await user.do("app.show_path")
        assert "open a persona first" in user.notification
        await user.press("enter", "f11")
        assert user.notification == f"It is in {persona}."


async def test_a_row_that_wrongly_needs_nothing_does_not_crash_the_app(add_action, tmp_path):
    add_action(needs=Need.NOTHING)
    async with browsing(tmp_path) as user:
        await user.press("f11")
        assert "No persona is open" in user.notification and user.app.is_running


async def test_a_key_is_refused_with_the_reason_when_its_rows_need_is_not_met(add_action, persona):
    add_action(needs=Need.SCENARIOS)
    async with opened(persona) as user:
        await user.press("f11")
        assert user.notification == "That is unavailable: there are no scenarios yet."
