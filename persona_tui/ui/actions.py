"""Every action, once. The bindings, the footer, the help page and the palette are made from this table."""

from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.keys import key_to_character

# Each scope is one widget's, and its actions are live while the focus is inside that widget.
SCOPES = {
    "list": "Edit, in a list",
    "dial": "Edit, on a slider or switch",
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
_SIGNS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc", "slash": "/"}
_ABOUT_ONE = {"save", "save_with_note", "problems", "convert", "export", "import_file"}
remapped: dict[str, str] = {}
"""The keys from the settings, by action id."""


@dataclass(frozen=True)
class Action:
    scope: str
    name: str
    """Its widget has a method `action_<name>`."""
    usual_keys: str
    help: str
    footer: str = ""
    if_room: bool = False
    """Left out of the footer rather than make it a line taller."""

    @property
    def id(self) -> str:
        return f"{self.scope}.{self.name}"

    @property
    def keys(self) -> str:
        """Comma-separated. The first is the one shown; with none, the action is in the palette only."""
        return remapped.get(self.id, self.usual_keys)

    @property
    def is_about_one(self) -> bool:
        """Whether it acts on the persona in front, which the library does not show."""
        return self.scope == "app" and self.name in _ABOUT_ONE

    @property
    def home(self) -> str:
        """The screen that it belongs to, if it belongs to one."""
        return "" if self.scope == "app" else SCOPES[self.scope].partition(",")[0].lower()

    @property
    def key(self) -> str:
        return key_name(self.keys.partition(",")[0])

    @property
    def short_key(self) -> str:
        return self.key.replace("ctrl+", "^")

    @property
    def all_keys(self) -> str:
        return ", ".join(map(key_name, self.keys.split(","))) or "palette"


ACTIONS = (
    Action("list", "add_item", "enter", "Add an item", "add"),
    Action("list", "new_line", "ctrl+j", "Break the line within a sentence or a greeting"),
    Action("list", "remove_item", "ctrl+r", "Remove the item", "remove"),
    Action("list", "move_up", "ctrl+up,alt+up", "Move the item up", "up"),
    Action("list", "move_down", "ctrl+down,alt+down", "Move the item down", "down"),
    Action("dial", "less", "left", "Lower it, or take the value before. With shift, by 0.01", "less"),
    Action("dial", "more", "right", "Raise it, or take the next value. You can also type a number", "more"),
    Action("dial", "unset", "ctrl+r,delete", "Go back to the default", "default"),
    Action("outline", "choose", "enter", "Go to this heading", "go there"),
    Action("edit", "next_section", "f6", "Go to the next section of the form", "section"),
    Action("edit", "next_view", "ctrl+l", "Switch between the form and the source", "view"),
    Action("edit", "undo", "ctrl+z", "Undo", "undo"),
    Action("edit", "redo", "ctrl+y", "Redo", "redo", if_room=True),
    Action("edit", "open_editor", "ctrl+g", "Open the draft in $EDITOR", "$EDITOR", if_room=True),
    Action("edit", "revert_override", "f7", "Revert this field to its template's value"),
    Action("edit", "templates", "f9", "Apply, save, edit or delete a template", "templates", if_room=True),
    Action("edit", "revert", "", "Revert the draft to the saved file"),
    Action("timeline", "mark", "space,m", "Mark this entry, to compare others with it", "mark"),
    Action("timeline", "next_view", "ctrl+l,v", "Compare as source, fields, prompt or behaviour", "view"),
    Action("timeline", "next_change", "n", "Go to the next change", "next"),
    Action("timeline", "previous_change", "p", "Go to the previous change", "previous"),
    Action("timeline", "fold", "z", "Fold or unfold unchanged lines", "fold"),
    Action("timeline", "search", "slash", "Search notes, names, authors and text", "search"),
    Action("timeline", "filter", "f", "Show only the revisions that touched one field", "filter"),
    Action("timeline", "restore", "r", "Restore this revision", "restore"),
    Action("timeline", "restore_field", "o", "Restore one field from this revision", "field"),
    Action("timeline", "name", "t", "Name this revision", "name"),
    Action("timeline", "rollback", "b", "Roll back to the newest backup", "rollback"),
    Action("timeline", "reset", "x", "Reset to the defaults", "reset", if_room=True),
    Action("timeline", "audit", "a", "Read the audit log", "audit"),
    Action("timeline", "review", "enter", "Apply or decline this proposal"),
    Action("timeline", "swap", "s", "Swap the sides of the diff"),
    Action("timeline", "clear", "escape", "Clear the mark, the search and the filter"),
    Action("parts", "choose", "enter", "Go to where this part comes from", "go there"),
    Action("parts", "copy", "c", "Copy the text", "copy"),
    Action("parts", "write", "w", "Write the text to a file", "write"),
    Action("preview", "next_view", "ctrl+l", "Show the prefix, the shaped prompt or the sheet", "view"),
    Action("message", "send", "enter", "Add the message to the conversation", "add turn"),
    Action("message", "new_line", "ctrl+j", "Start a new line"),
    Action("message", "teach", "f7", "This word signals…", "teach"),
    Action("reply", "teach", "f7", "Strip this phrase from replies", "teach"),
    Action("turns", "choose", "enter", "Edit the turn", "edit"),
    Action("turns", "remove_item", "ctrl+r,delete", "Remove the turn", "remove"),
    Action("control", "previous", "left", "Take the previous value", "previous"),
    Action("control", "next", "right,space,enter", "Take the next value", "next"),
    Action("control", "automatic", "ctrl+r,delete,backspace", "Remove the override", "automatic"),
    Action("routing", "clock", "enter", "Set the clock", "clock"),
    Action("routing", "earlier", "left", "Put the clock back an hour", "earlier", if_room=True),
    Action("routing", "later", "right", "Put the clock forward an hour", "later", if_room=True),
    Action("routing", "now", "ctrl+r,delete", "Go by the real clock", "now", if_room=True),
    Action("routing", "semantic", "m", "Turn on matching by meaning", "meaning"),
    Action("routing", "ask_model", "a", "Ask the chat model for the scores", "scores"),
    Action("playground", "ask", "ctrl+g", "Get a reply from the model", "get reply"),
    Action(
        "playground",
        "compare",
        "f9",
        "Compare its reply with that of a revision or another persona",
        "compare",
    ),
    Action("playground", "stop", "escape", "Stop the model"),
    Action("playground", "keep", "ctrl+k", "Keep the conversation as a scenario", "keep"),
    Action("playground", "set_up", "", "Set up the chat server"),
    Action("playground", "sample", "f6", "Fill in a sample message and reply", "sample"),
    Action("playground", "zoom", "ctrl+l", "Enlarge this pane, or bring the others back", "zoom"),
    Action("playground", "start_over", "", "Start a new conversation"),
    Action("scenarios", "try", "enter", "Try the scenario in the playground", "try it"),
    Action(
        "scenarios",
        "ask",
        "ctrl+g",
        "Get replies from the model, for the checks that need one",
        "get replies",
    ),
    Action("scenarios", "stop", "escape", "Stop the model"),
    Action("scenarios", "edit", "e", "Open the scenario file in $EDITOR", "edit file"),
    Action("library", "open", "enter", "Open the persona", "open"),
    Action("library", "new", "ctrl+n", "Build a new persona", "new"),
    Action("library", "duplicate", "ctrl+d", "Duplicate the persona", "duplicate"),
    Action("library", "rename", "f7", "Rename the persona", "rename"),
    Action("library", "mark", "f6", "Mark the persona, to compare others with it", "mark to compare"),
    Action("library", "next_view", "ctrl+l", "Compare as fields, prompt or source"),
    Action("library", "archive", "ctrl+r", "Archive the persona, or bring it back", "archive"),
    Action("library", "back", "escape", "Clear the mark and the search, or go back", "back"),
    Action("app", "save", "ctrl+s", "Save", "save"),
    Action("app", "save_with_note", "ctrl+n", "Save with a note", "note", if_room=True),
    Action("app", "problems", "f8", "List problems and their fixes"),
    Action("app", "edit", "f2", "Go to Edit"),
    Action("app", "timeline", "f3", "Go to Timeline"),
    Action("app", "preview", "f4", "Go to Preview"),
    Action("app", "playground", "f5", "Go to Playground"),
    Action("app", "library", "ctrl+o", "Go to the library", "library"),
    Action("app", "scenarios", "f12", "Go to the scenarios", "scenarios", if_room=True),
    Action("app", "convert", "f10", "Export or import", "export", if_room=True),
    Action("app", "export", "", "Export in another format"),
    Action("app", "import_file", "", "Import a file into this persona"),
    Action("app", "next_screen", "ctrl+t", "Go to the next screen"),
    Action("app", "next_pane", "tab", "Focus the next field or pane"),
    Action("app", "previous_pane", "shift+tab", "Focus the previous field or pane"),
    Action("app", "theme", "", "Change the theme"),
    Action("app", "palette", "ctrl+p", "Open the command palette"),
    Action("app", "help", "f1", "Show the keys", "help"),
    Action("app", "quit", "ctrl+q", "Quit", "quit"),
)
ACTION_WITH_ID = {action.id: action for action in ACTIONS}


def bindings(scope: str) -> list[BindingType]:
    return [
        # One with no key is bound all the same, so that the settings can give it one.
        Binding(
            action.usual_keys or f"no key for {action.name}",
            action.name,
            action.help,
            priority=True,
            id=action.id,
        )
        for action in ACTIONS
        if action.scope == scope
    ]


def _sign(name: str) -> str:
    """Such as `,` for `comma`."""
    character = key_to_character(name) or ""
    return character if character.isprintable() and character.strip() else name


def key_name(key: str) -> str:
    *modifiers, last = key.split("+")
    name = last.upper() if last[:1] == "f" and last[1:].isdigit() else _SIGNS.get(last) or _sign(last)
    return "+".join([*modifiers, name])
