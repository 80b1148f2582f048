"""Checking the keys that the settings give to actions."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from textual.keys import _character_to_key

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.store.settings import settings_path
from persona_tui.ui.actions import ACTION_WITH_ID, ACTIONS, Action

_NAMED = "f1?[1-9]|f10|up|down|left|right|home|end|pageup|pagedown|insert|delete|backspace|tab|enter|escape"
_KEY = re.compile(rf"(?P<held>(?:(?:ctrl|alt|shift|super)\+)*)(?:(?P<named>{_NAMED})|space|slash|\S)")
_WITHOUT_TYPING = {"outline", "timeline", "parts", "turns", "control", "routing", "scenarios"}
# A terminal sends these as other keys.
_LOST = {"ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "escape"}


def checked(given: Mapping[str, str]) -> dict[str, str]:
    """As Textual names keys. One that could not work, or would hide another, is refused."""
    keys = {
        id: ",".join(_key(_action(id), key.strip()) for key in text.split(",")) for id, text in given.items()
    }
    for id, text in keys.items():
        for other in (other for other in ACTIONS if _overlap(ACTION_WITH_ID[id], other)):
            if shared := set(text.split(",")) & set(keys.get(other.id, other.usual_keys).split(",")):
                raise _refusal(
                    f"{id} and {other.id} both have {shared.pop()}", "give one of them another key"
                )
    return keys


def _action(id: str) -> Action:
    if id not in ACTION_WITH_ID:
        close = get_close_matches(id, ACTION_WITH_ID, 1, 0.5)
        raise _refusal(
            f"there is no action {quoted(id)}", f"did you mean {close[0]}?" if close else "see docs/keys.md"
        )
    return ACTION_WITH_ID[id]


def _key(action: Action, text: str) -> str:
    key = text.lower() if len(text) > 1 else text
    if not (found := _KEY.fullmatch(key)):
        raise _refusal(f"{quoted(text)} is not a key", "write one such as ctrl+b or f11")
    if key in _LOST:
        raise _refusal(f"a terminal sends {key} as {_LOST[key]}", f"give {action.id} another key")
    if not (found["named"] or found["held"].replace("shift+", "")) and action.scope not in _WITHOUT_TYPING:
        raise _refusal(
            f"{quoted(text)} would be typed as text", f"give {action.id} a key such as ctrl+b or f11"
        )
    last = key[len(found["held"]) :]
    return found["held"] + (_character_to_key(last) if len(last) == 1 else last)


def _overlap(one: Action, other: Action) -> bool:
    """Whether both can be live at once."""
    if "library" in (one.scope, other.scope) and (one.is_about_one or other.is_about_one):
        return False
    outer = {"app", one.home, other.home}
    is_near = one.home == other.home or "app" in (one.scope, other.scope)
    return (
        one is not other and is_near and (one.scope == other.scope or bool({one.scope, other.scope} & outer))
    )


def _refusal(problem: str, hint: str) -> PersonaError:
    return PersonaError(f"under keys, {problem}", hint, path=settings_path())
