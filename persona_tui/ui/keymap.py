"""The keys of each action, once the settings are applied."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from textual.binding import Binding
from textual.content import Content
from textual.keys import key_to_character

from persona_tui.model.errors import PersonaError
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.store.settings import settings_path
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, FORMER_IDS, Action
from persona_tui.ui.widgets.labels import clickable, plain

_KEY_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "slash": "/"}


def key_label(key: str) -> str:
    """Turn Textual's name for a key into the one shown, such as `ctrl+↑` for `ctrl+up`."""
    *modifiers, name = key.split("+")
    character = key_to_character(name) or ""
    if name in _KEY_SYMBOLS:
        name = _KEY_SYMBOLS[name]
    elif name.startswith("f") and name[1:].isdigit():
        name = name.upper()
    elif character.isprintable() and character.strip():
        name = character
    return "+".join([*modifiers, name])


_NAMED = "f1?[1-9]|f10|up|down|left|right|home|end|pageup|pagedown|insert|delete|backspace|tab|enter|escape"
_KEY = rf"(?P<modifiers>(?:(?:ctrl|alt|shift|super)\+)*)(?P<name>(?P<special>{_NAMED})|space|slash|\S)"
_SCOPES_WITHOUT_TYPING = {
    "entries",
    "outline",
    "timeline",
    "parts",
    "turns",
    "control",
    "routing",
    "scenarios",
}
_TERMINAL_ALIASES = {"ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "escape"}


@dataclass(frozen=True)
class Keymap:
    """Looks up keys by action id. Where an action has several, the first is the one shown."""

    remapped: Mapping[str, str] = field(default_factory=dict)

    def keys(self, id: str) -> list[str]:
        return self.remapped.get(id, ACTIONS_BY_ID[id].default_keys).split(",")

    def label(self, id: str) -> str:
        return key_label(self.keys(id)[0])

    def short_label(self, id: str) -> str:
        return self.label(id).replace("ctrl+", "^")

    def all_labels(self, id: str) -> str:
        # ctrl+@ is how most terminals send ctrl+space.
        return ", ".join(key_label(key) for key in self.keys(id) if key != "ctrl+@") or "palette"

    def hint(self, id: str, text: str) -> Content:
        """Return the key followed by the text. Clicking it runs the action."""
        key = self.short_label(id)
        return clickable(plain(key, "bold $text-accent") + plain(f" {text}" if key else text), action=id)


def checked(given: Mapping[str, str]) -> dict[str, str]:
    """Return the settings' keys under Textual's names. They win over other actions' defaults."""
    remapped = {}
    for id, keys in given.items():
        action = _find_action(FORMER_IDS.get(id, id))
        remapped[action.id] = ",".join(_parse_key(action, key.strip()) for key in keys.split(","))
    displaced = {}
    for other in ACTIONS:
        rivals = [id for id in remapped if _active_together(ACTIONS_BY_ID[id], other)]
        taken = {key: id for id in rivals for key in remapped[id].split(",")}
        own = Keymap(remapped).keys(other.id)
        if clash := next((key for key in own if key in taken), None):
            if other.id in remapped:
                raise _error(
                    f"{other.id} and {taken[clash]} both have {clash}", "give one of them another key"
                )
            displaced[other.id] = ",".join(key for key in own if key not in taken)
    return remapped | displaced


def _find_action(id: str) -> Action:
    if id not in ACTIONS_BY_ID:
        meant = nearest(id, ACTIONS_BY_ID, POSSIBLE)
        hint = did_you_mean(meant) if meant else "see docs/keys.md"
        raise _error(f"there is no action {quoted(id)}", hint)
    return ACTIONS_BY_ID[id]


def _parse_key(action: Action, text: str) -> str:
    key = text.lower() if len(text) > 1 else text
    match = re.fullmatch(_KEY, key)
    if not match:
        raise _error(f"{quoted(text)} is not a key", "write one such as ctrl+b or f11")
    if key in _TERMINAL_ALIASES:
        raise _error(f"a terminal sends {key} as {_TERMINAL_ALIASES[key]}", f"give {action.id} another key")
    is_text = not match["special"] and not match["modifiers"].replace("shift+", "")
    if is_text and action.scope not in _SCOPES_WITHOUT_TYPING:
        raise _error(f"{quoted(text)} would be typed as text", f"give {action.id} a key like ctrl+b or f11")
    [binding] = Binding.make_bindings([(match["name"], "")])  # This turns "?" into "question_mark".
    return match["modifiers"] + binding.key


def _active_together(one: Action, other: Action) -> bool:
    scopes = {one.scope, other.scope}
    if one is other or ("library" in scopes and (one.needs_persona or other.needs_persona)):
        return False
    if one.scope == other.scope or "app" in scopes:
        return True
    return one.screen == other.screen and one.screen in scopes  # A screen and a widget inside it.


def _error(problem: str, hint: str) -> PersonaError:
    return PersonaError(f"under keys, {problem}", hint, path=settings_path())
