"""The keys of each action, once the settings are applied, and which of them to name on screen."""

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
from persona_tui.ui.actions import ACTIONS, ACTIONS_BY_ID, Action
from persona_tui.ui.scopes import APP_SCOPE, SCOPES, ScreenId
from persona_tui.ui.terminal_keys import is_unreliable, keys_kept_here
from persona_tui.ui.widgets.labels import clickable, plain

MENU_ID = "app.menu"
_KEY_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "slash": "/"}
_TERMINAL_ALIASES = {"ctrl+h": "backspace", "ctrl+i": "tab", "ctrl+m": "enter", "ctrl+[": "escape"}
_CTRL_SPACE_ALIAS = "ctrl+@"  # How most terminals send ctrl+space.

_MODIFIERS = r"(?:(?:ctrl|alt|shift|super)\+)*"
_FUNCTION_KEYS = "f1?[1-9]|f10"
_MOVING_KEYS = "up|down|left|right|home|end|pageup|pagedown"
_EDITING_KEYS = "insert|delete|backspace|tab|enter|escape"
_SPECIAL_KEYS = f"{_FUNCTION_KEYS}|{_MOVING_KEYS}|{_EDITING_KEYS}"  # Those that type no text.
_KEY = (
    rf"(?P<modifiers>{_MODIFIERS})(?P<name>(?P<special>{_SPECIAL_KEYS})|space|slash|right_square_bracket|\S)"
)


@dataclass(frozen=True)
class Keymap:
    """Looks up keys by action id."""

    remapped: Mapping[str, str] = field(default_factory=dict)
    """Comma-separated keys, for each action whose keys are not its default ones."""
    unknown_ids: tuple[str, ...] = ()
    """The ids in the settings that no action has. Their keys are ignored."""
    chosen_ids: frozenset[str] = frozenset()
    """The actions whose keys the user chose, and so can press."""
    kept_keys: frozenset[str] = field(default_factory=keys_kept_here)

    @classmethod
    def from_settings(cls, keys_by_id: Mapping[str, str]) -> "Keymap":
        """Apply the user's keys, which win over defaults. Raise a PersonaError if a key could not work."""
        chosen: dict[Action, list[str]] = {}
        unknown_ids = []
        for action_id, keys in keys_by_id.items():
            if action := ACTIONS_BY_ID.get(action_id):
                chosen[action] = [_parse_key(action, key.strip()) for key in keys.split(",")]
            else:
                unknown_ids.append(action_id)
        changed = chosen | _defaults_left(chosen)
        remapped = {action.id: ",".join(keys) for action, keys in changed.items()}
        return cls(remapped, tuple(unknown_ids), frozenset(action.id for action in chosen))

    @property
    def warning(self) -> str:
        """Says what is wrong with the settings' keys, though they apply. Empty if nothing is."""
        warnings = []
        if self.unknown_ids:
            warnings.append(self._unknown_ids_warning())
        if not self.label(MENU_ID):
            key = ACTIONS_BY_ID[MENU_ID].default_keys
            warnings.append(
                f"The menu has no key, because you use {key} for something else. "
                f"Give {MENU_ID} one under keys in {settings_path()}."
            )
        return " ".join(warnings)

    def _unknown_ids_warning(self) -> str:
        names = []
        for action_id in self.unknown_ids:
            name = quoted(action_id)
            if similar_id := nearest(action_id, ACTIONS_BY_ID, POSSIBLE):
                name += f" ({did_you_mean(similar_id)})"
            names.append(name)
        return (
            f"There is no action {' or '.join(names)}. "
            f"Correct or remove that under keys in {settings_path()}. Your other keys apply."
        )

    def keys(self, action_id: str) -> list[str]:
        return self.remapped.get(action_id, ACTIONS_BY_ID[action_id].default_keys).split(",")

    def label(self, action_id: str) -> str:
        """Say how to reach an action: by a key that arrives, or else through the menu.

        This is "" for an action that only the palette has.
        """
        if key := self.dependable_key(action_id):
            return key_label(key)
        return self.menu_label(action_id) or key_label(self.keys(action_id)[0])

    def dependable_key(self, action_id: str) -> str:
        """Return the first of an action's keys that is known to arrive, or "" if none is."""
        for key in self.keys(action_id):
            if action_id in self.chosen_ids or not (is_unreliable(key) or key in self.kept_keys):
                return key
        return ""

    def menu_label(self, action_id: str) -> str:
        """Return the menu's key and the action's letter, or "" if either is missing."""
        letter = ACTIONS_BY_ID[action_id].letter
        if letter and self.label(MENU_ID):
            return f"{self.label(MENU_ID)} {letter}"
        return ""

    def own_key_label(self, action_id: str) -> str:
        """Return the key that runs an action without the menu, unless it is known not to arrive."""
        key = self.dependable_key(action_id) or self.keys(action_id)[0]
        return "" if key in self.kept_keys else key_label(key)

    def short_label(self, action_id: str) -> str:
        return with_carets(self.label(action_id))

    def all_labels(self, action_id: str) -> str:
        """List an action's own keys. With no key and no letter, it is run from the palette."""
        labels = [key_label(key) for key in self.keys(action_id) if key != _CTRL_SPACE_ALIAS]
        if any(labels) or ACTIONS_BY_ID[action_id].letter:
            return ", ".join(labels)
        return "palette"

    def hint(self, action_id: str, text: str) -> Content:
        """Return the key followed by the text. Clicking it runs the action."""
        key = self.short_label(action_id)
        if key:
            text = f" {text}"
        return clickable(plain(key, "bold $text-accent") + plain(text), action=action_id)


def with_carets(label: str) -> str:
    return label.replace("ctrl+", "^")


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


def _parse_key(action: Action, text: str) -> str:
    """Return Textual's name for a key that the user wrote."""
    key = text.lower() if len(text) > 1 else text
    match = re.fullmatch(_KEY, key)
    if not match:
        raise _settings_error(f"{quoted(text)} is not a key", "write one such as ctrl+b or f11")
    if key in _TERMINAL_ALIASES:
        problem = f"a terminal sends {key} as {_TERMINAL_ALIASES[key]}"
        raise _settings_error(problem, f"give {action.id} another key")
    is_text = not match["special"] and not match["modifiers"].replace("shift+", "")
    if is_text and SCOPES[action.scope].takes_text:
        problem = f"{quoted(text)} would be typed as text"
        raise _settings_error(problem, f"give {action.id} a key like ctrl+b or f11")
    [binding] = Binding.make_bindings([(match["name"], "")])  # This turns "?" into "question_mark".
    return match["modifiers"] + binding.key


def _defaults_left(chosen: Mapping[Action, list[str]]) -> dict[Action, list[str]]:
    """Return the remaining keys of each action that loses a default key to one of the user's.

    Raise a PersonaError if two of the user's own keys clash.
    """
    remaining = {}
    for action in ACTIONS:
        taken_by = _keys_of_rivals(action, chosen)
        keys = chosen.get(action) or action.default_keys.split(",")
        clashes = [key for key in keys if key in taken_by]
        if not clashes:
            continue
        if action in chosen:
            problem = f"{action.id} and {taken_by[clashes[0]].id} both have {clashes[0]}"
            raise _settings_error(problem, "give one of them another key")
        remaining[action] = [key for key in keys if key not in taken_by]
    return remaining


def _keys_of_rivals(action: Action, chosen: Mapping[Action, list[str]]) -> dict[str, Action]:
    """Return the user's keys for the other actions that can be active at the same time as this one."""
    taken_by = {}
    for rival, keys in chosen.items():
        if rival is not action and are_active_together(action, rival):
            taken_by.update(dict.fromkeys(keys, rival))
    return taken_by


def are_active_together(first: Action, second: Action) -> bool:
    if ScreenId.LIBRARY in (first.screen, second.screen) and (
        first.is_off_in_library or second.is_off_in_library
    ):
        return False
    if first.off_in == second.scope or second.off_in == first.scope:
        return False
    scopes = {first.scope, second.scope}
    if len(scopes) == 1 or APP_SCOPE in scopes:
        return True
    # A screen's own scope stays active while the focus is in one of its widgets.
    return first.screen is second.screen and first.screen in scopes


def _settings_error(problem: str, hint: str) -> PersonaError:
    return PersonaError(f"under keys, {problem}", hint, path=settings_path())
