"""Decides whether an action has what it needs just now, and if not, says why."""

from persona_tui.model.fields import TOOLSET, Field, Kind
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, Action
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.scopes import FOLDER_SCREENS, PERSONA_SCREENS, ScreenId

_NO_PERSONA = "open a persona first"
_ONLY_MISSY = "only for a Missy file"
_NO_SUCH_FIELD = "this persona has none"
ONLY_PERSONA = "only for a persona"
_FORMAT_REASONS = {
    Need.PERSONA_KIND: ONLY_PERSONA,
    Need.BACKUPS: _ONLY_MISSY,
    Need.DEFAULTS: _ONLY_MISSY,
    Need.TEMPLATES: _ONLY_MISSY,
    Need.LIST_FIELD: _NO_SUCH_FIELD,
    Need.DIAL_FIELD: _NO_SUCH_FIELD,
    Need.LOREBOOK: _NO_SUCH_FIELD,
    Need.PROSE_FIELD: _NO_SUCH_FIELD,
    Need.TOOL_LIST: "this file has no list of tools that its runtime names",
}
"""Why an action is unavailable, for each need that the file's format has to meet."""
_SESSION_REASONS = {
    Need.SCENARIOS: "there are no scenarios yet",
    Need.MODEL_SCENARIO: "no scenario has checks that need the model's reply",
    Need.MESSAGE: "type a message first",
    Need.ROUTING_CHOICE: "there is nothing to route by",
}
"""The same, for each need that the user can come to meet."""


def applicable_actions(app: BaseApp) -> list[Action]:
    """Return the actions, without those that the open file's format rules out."""
    if app.state.current is None:
        return list(ACTIONS)
    actions = []
    for action in ACTIONS:
        if _is_for_persona(action) and not app.session.file.format.is_persona:
            continue
        need = action.requirement
        if need not in _FORMAT_REASONS or _format_meets(need, app):
            actions.append(action)
    return actions


def _is_for_persona(action: Action) -> bool:
    return action.screen in PERSONA_SCREENS or action.opens in PERSONA_SCREENS


def why_unavailable(action: Action, app: BaseApp, pane: Pane) -> str:
    """Return why an action cannot run while this pane is shown, or "" if it can."""
    if action.alias_of:
        action = ACTIONS_BY_ID[action.alias_of]
    if _is_for_persona(action) and app.state.current and not app.session.file.format.is_persona:
        return ONLY_PERSONA
    if action.opens and action.opens not in FOLDER_SCREENS and app.state.current is None:
        return pane.why_unmet(Need.LISTED_FILE)  # It opens the file under the cursor.
    if action.requirement is Need.NOTHING:
        return ""
    if action.screen not in FOLDER_SCREENS and app.state.current is None:
        return _NO_PERSONA
    if action.is_off_in_library and pane.screen_id is ScreenId.LIBRARY:
        return _NO_PERSONA
    return _why_unmet(action, app, pane)


def _why_unmet(action: Action, app: BaseApp, pane: Pane) -> str:
    need = action.requirement
    if need in _FORMAT_REASONS:
        return "" if _format_meets(need, app) else _FORMAT_REASONS[need]
    if need in _SESSION_REASONS:
        return "" if _session_meets(need, app) else _SESSION_REASONS[need]
    if need is Need.OTHER_VIEW and pane.screen_id is action.screen and len(pane.views) < 2:
        return "this file has only one view"
    return pane.why_unmet(need)


def _session_meets(need: Need, app: BaseApp) -> bool:
    match need:
        case Need.SCENARIOS:
            return bool(app.session.scenarios)
        case Need.MODEL_SCENARIO:
            return any(scenario.needs_model for scenario in app.session.scenarios)
        case Need.MESSAGE:
            return bool(app.state.conversation.messages)
        case Need.ROUTING_CHOICE:
            return app.routing is not None and app.routing.has_choice
    raise ValueError(f"{need} has a reason but no check")


def _format_meets(need: Need, app: BaseApp) -> bool:
    file_format = app.session.file.format
    match need:
        case Need.PERSONA_KIND:
            return file_format.is_persona
        case Need.BACKUPS:
            return file_format.has_bookkeeping
        case Need.DEFAULTS | Need.TEMPLATES:
            return file_format.has_defaults
        case Need.TOOL_LIST:
            has_list = any(field.name == TOOLSET for field in app.session.draft.format.fields)
            return (
                has_list and app.session.draft.format.tools is not None and not app.session.draft.source.error
            )
    editable_fields = [field for field in file_format.fields if field.editable]
    return _form_meets(need, editable_fields)


def _form_meets(need: Need, fields: list[Field]) -> bool:
    match need:
        case Need.LIST_FIELD:
            return any(field.is_list and not field.members for field in fields)
        case Need.DIAL_FIELD:
            return any(field.kind in (Kind.LEVEL, Kind.SWITCH, Kind.CHOICE) for field in fields)
        case Need.LOREBOOK:
            return any(field.members for field in fields)
        case Need.PROSE_FIELD:
            return any(field.is_long for field in fields)
    raise ValueError(f"{need} has a reason but no check")
