"""The table of actions, and the keys that each has once the settings are applied."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.keys import key_to_character

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.store.settings import settings_path
from persona_tui.ui.widgets.text import clickable, plain

# A scope belongs to the widget with that `SCOPE`. Its actions work while the focus is inside that widget.
SCOPES = {
    "list": "Edit, in a list",
    "dial": "Edit, on a slider or switch",
    "entries": "Edit, on a lorebook",
    "prose": "Edit, in prose",
    "find": "Edit, in the find bar",
    "outline": "Edit, on the outline",
    "edit": "Edit",
    "timeline": "Timeline",
    "preview": "Preview",
    "parts": "Preview, on the prompt",
    "message": "Playground, in the message",
    "reply": "Playground, in the reply",
    "turns": "Playground, on an earlier turn",
    "control": "Playground, on the context",
    "routing": "Playground, on the routing",
    "playground": "Playground",
    "scenarios": "Scenarios",
    "library": "Library",
    "app": "Everywhere",
}
_KEY_SYMBOLS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "slash": "/"}
_NEED_A_PERSONA = {"new", "save", "save_with_note", "problems", "shaping", "convert", "export", "import_file"}


@dataclass(frozen=True)
class Action:
    scope: str
    name: str  # The scope's widget has a method `action_<name>`.
    default_keys: str  # Comma-separated. With none, the action is only in the palette.
    help: str
    footer: str = ""
    optional: bool = False  # The last to get a place in the footer.

    @property
    def id(self) -> str:
        return f"{self.scope}.{self.name}"

    @property
    def needs_persona(self) -> bool:
        """Whether it acts on the current persona, and so is disabled in the library."""
        return self.scope == "app" and self.name in _NEED_A_PERSONA

    @property
    def screen(self) -> str:
        """The name of the screen that it works on, or "" if it works everywhere."""
        if self.scope == "app":
            return ""
        return SCOPES[self.scope].partition(",")[0].lower()


ACTIONS = (
    Action("list", "add_item", "enter", "Add an item", "add"),
    Action("list", "new_line", "ctrl+j", "Break the line within a sentence or a greeting"),
    Action("list", "remove_item", "ctrl+r", "Remove the item", "remove"),
    Action("list", "move_up", "ctrl+up,alt+up", "Move the item up", "up"),
    Action("list", "move_down", "ctrl+down,alt+down", "Move the item down", "down"),
    Action("dial", "less", "left", "Lower it, or take the value before. With shift, by 0.01", "less"),
    Action("dial", "more", "right", "Raise it, or take the next value. You can also type a number", "more"),
    Action("dial", "unset", "delete", "Go back to the default", "default"),
    Action("entries", "choose", "enter", "Edit this entry, or add one", "edit"),
    Action("entries", "remove_item", "ctrl+r,delete", "Remove the entry", "remove"),
    Action("prose", "move_up", "ctrl+up,alt+up", "Move the instruction up; on a heading, the section"),
    Action("prose", "move_down", "ctrl+down,alt+down", "Move the instruction or section down"),
    Action("prose", "remove_item", "ctrl+r", "Remove the instruction or section"),
    Action("prose", "go_to_start", "ctrl+home", "Go to the start"),
    Action("prose", "go_to_end", "ctrl+end", "Go to the end"),
    Action("find", "next", "down", "Go to the next match", "next"),
    Action("find", "previous", "up", "Go to the previous match", "previous"),
    Action("find", "replace_all", "", "Replace every match"),
    Action("find", "close", "escape", "Close the find bar", "close"),
    Action("outline", "choose", "enter", "Go to this section", "go there"),
    Action("outline", "move_up", "ctrl+up,alt+up", "Move the section up", "up"),
    Action("outline", "move_down", "ctrl+down,alt+down", "Move the section down", "down"),
    Action("outline", "remove_item", "ctrl+r", "Remove the section", "remove"),
    Action("edit", "find", "ctrl+f", "Find and replace", "find"),
    Action("edit", "compare", "f9", "Compare the replies with and without this instruction", "compare"),
    Action(
        "edit", "line_history", "ctrl+b", "Blame: show this instruction's history", "blame", optional=True
    ),
    Action("edit", "next_section", "f6", "Go to the next section of the form", "next"),
    Action("edit", "next_view", "ctrl+l", "Switch between the form and the source", "view", optional=True),
    Action("edit", "undo", "ctrl+z", "Undo", "undo", optional=True),
    Action("edit", "redo", "ctrl+y", "Redo", "redo", optional=True),
    Action("edit", "open_editor", "ctrl+g", "Open the draft in $EDITOR", "$EDITOR"),
    Action("edit", "revert_override", "", "Revert this field to its template's value"),
    Action("edit", "templates", "", "Apply, save, edit or delete a template"),
    Action("edit", "revert", "", "Revert the draft to the saved file"),
    Action("timeline", "mark", "space,m", "Mark this entry, to compare others with it", "mark"),
    Action("timeline", "next_view", "ctrl+l,v", "Compare as source, fields, prompt or behaviour", "view"),
    Action("timeline", "next_change", "n", "Go to the next change", "next"),
    Action("timeline", "previous_change", "p", "Go to the previous change", "previous", optional=True),
    Action("timeline", "fold", "z", "Fold or unfold unchanged lines", "fold", optional=True),
    Action("timeline", "search", "slash", "Search notes, names, authors and text", "search", optional=True),
    Action(
        "timeline", "filter", "f", "Show only the revisions that touched one field", "filter", optional=True
    ),
    Action("timeline", "restore", "r", "Restore this revision", "restore"),
    Action("timeline", "restore_field", "o", "Restore one field from this revision", "field", optional=True),
    Action("timeline", "revert_change", "u", "Revert the change at ▸, keeping later work", "revert"),
    Action("timeline", "revert", "U", "Revert this whole revision, keeping later work"),
    Action(
        "timeline", "line_history", "ctrl+b,h", "Blame: show the history of the instruction at ▸", "blame"
    ),
    Action("timeline", "details", "i", "Show the whole note and every flag"),
    Action("timeline", "reference", "g", "Compare with a git branch, tag or commit"),
    Action("timeline", "unchanged", "c", "Show or fold the commits that change nothing"),
    Action("timeline", "name", "t", "Name this revision", "name", optional=True),
    Action("timeline", "rollback", "b", "Roll back to the newest backup", "rollback"),
    Action("timeline", "reset", "x", "Reset to the defaults", "reset", optional=True),
    Action("timeline", "audit", "a", "Read the audit log", "audit", optional=True),
    Action("timeline", "review", "enter", "Go into the diff; on a proposal, apply or decline it"),
    Action("timeline", "swap", "s", "Swap the sides of the diff"),
    Action("timeline", "clear", "escape", "Clear the mark, the search and the filter"),
    Action("parts", "choose", "enter", "Go to where this part comes from", "go there"),
    Action("parts", "copy", "c", "Copy the text", "copy"),
    Action("parts", "write", "w", "Write the text to a file", "write"),
    Action("preview", "next_view", "ctrl+l", "Show the next view, such as the character sheet", "view"),
    Action("message", "send", "enter", "Send the message; with a server set, the model replies", "send"),
    Action("message", "new_line", "ctrl+j", "Start a new line"),
    Action("message", "teach", "f7", "Teach the rules what this word signals", "teach", optional=True),
    Action("reply", "teach", "f7", "Teach the rules to remove this phrase", "teach", optional=True),
    Action("turns", "choose", "enter", "Edit the turn", "edit"),
    Action("turns", "remove_item", "ctrl+r,delete", "Remove the turn", "remove"),
    Action("control", "previous", "left", "Take the previous value", "previous"),
    Action("control", "next", "right,space,enter", "Take the next value", "next"),
    Action("control", "automatic", "delete,backspace", "Go back to what the rules say", "automatic"),
    Action("routing", "clock", "enter", "Set the clock", "clock"),
    Action("routing", "earlier", "left", "Put the clock back an hour", "earlier", optional=True),
    Action("routing", "later", "right", "Put the clock forward an hour", "later", optional=True),
    Action("routing", "now", "delete", "Go by the real clock", "now", optional=True),
    Action("routing", "semantic", "m", "Turn on matching by meaning", "meaning"),
    Action("routing", "ask_model", "a", "Ask the chat model for the scores", "scores"),
    Action("playground", "stop", "escape", "Stop the model; else clear the message, then the rest", "clear"),
    Action("playground", "ask", "ctrl+t", "Get a reply from the model", "reply"),
    Action("playground", "present", "shift+f5", "Show only what an audience needs, or all again", "present"),
    Action("playground", "compare", "f9", "Compare replies with a revision or another persona", "compare"),
    Action("playground", "keep", "ctrl+k", "Keep the conversation as a scenario", "keep"),
    Action("playground", "set_up", "", "Set up the chat server"),
    Action("playground", "sample", "ctrl+d", "Fill in a sample message and reply", "sample", optional=True),
    Action("playground", "next_view", "ctrl+l", "Show what is added, why, the context or the routing"),
    Action("playground", "start_over", "", "Start a new conversation"),
    Action("scenarios", "try", "enter", "Try the scenario in the playground", "try it"),
    Action("scenarios", "ask", "ctrl+t", "Get the model's replies for checks that need one", "get replies"),
    Action("scenarios", "stop", "escape", "Stop the model"),
    Action("scenarios", "open_editor", "ctrl+g,e", "Open the scenario file in $EDITOR", "$EDITOR"),
    Action("library", "open", "enter", "Open the persona", "open"),
    Action("library", "new", "ctrl+n", "Make a new persona", "new"),
    Action(
        "library", "mark", "ctrl+space,ctrl+@,insert", "Mark the persona, to change or compare it", "mark"
    ),
    Action("library", "mark_all", "ctrl+a", "Mark every match", "all"),
    Action("library", "edit_many", "ctrl+e", "Change this persona, or all the marked", "change"),
    Action("library", "undo", "ctrl+z", "Undo the last change made here"),
    Action("library", "duplicate", "", "Duplicate the persona"),
    Action("library", "rename", "", "Rename the persona"),
    Action("library", "skipped", "", "List the files that were skipped"),
    Action("library", "next_view", "ctrl+l", "Compare as fields, prompt or source"),
    Action("library", "archive", "", "Archive the persona, or bring it back"),
    Action("library", "back", "escape", "Clear the marks and the search, or go back", "back", optional=True),
    Action("app", "save", "ctrl+s", "Save", "save"),
    Action("app", "save_with_note", "alt+s", "Save with a note"),
    Action("app", "new", "ctrl+n", "Make a new persona", "new", optional=True),
    Action("app", "problems", "f8", "List problems and their fixes"),
    Action("app", "shaping", "shift+f6", "Switch shaping, which adds guidelines to suit each message"),
    Action("app", "edit", "f2", "Go to Edit"),
    Action("app", "timeline", "f3", "Go to Timeline"),
    Action("app", "preview", "f4", "Go to Preview"),
    Action("app", "playground", "f5", "Go to Playground"),
    Action("app", "library", "ctrl+o", "Go to the library", "library"),
    Action("app", "scenarios", "f12", "Go to the scenarios", "scenarios", optional=True),
    Action("app", "review", "shift+f4", "Review a branch, or the uncommitted work", "review", optional=True),
    Action("app", "convert", "f10", "Export or import", "export", optional=True),
    Action("app", "export", "", "Export in another format"),
    Action("app", "import_file", "", "Import a file into this persona"),
    Action("app", "next_screen", "ctrl+pagedown", "Go to the next screen"),
    Action("app", "next_pane", "tab", "Focus the next field or pane"),
    Action("app", "previous_pane", "shift+tab", "Focus the previous field or pane"),
    Action("app", "open_folder", "shift+f2", "Open a folder of personas"),
    Action("app", "tour", "shift+f1", "Take the tour"),
    Action("app", "theme", "", "Change the theme"),
    Action("app", "palette", "ctrl+p", "Open the command palette"),
    Action("app", "help", "f1", "Show the keys", "help"),
    Action("app", "quit", "ctrl+q", "Quit", "quit"),
)
ACTIONS_BY_ID = {action.id: action for action in ACTIONS}
FORMER_IDS = {"playground.zoom": "playground.present", "scenarios.edit": "scenarios.open_editor"}
"""The ids that settings may still hold."""


def bindings(scope: str) -> list[BindingType]:
    result: list[BindingType] = []
    for action in ACTIONS:
        if action.scope == scope:
            # An action with no key is still bound, so that the settings can give it one.
            keys = action.default_keys or f"no key for {action.name}"
            result.append(Binding(keys, action.name, action.help, priority=True, id=action.id))
    return result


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


# Keys, with the settings applied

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
        similar = get_close_matches(id, ACTIONS_BY_ID, 1, 0.5)
        hint = f"did you mean {similar[0]}?" if similar else "see docs/keys.md"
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
