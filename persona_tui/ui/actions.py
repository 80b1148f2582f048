"""The table of actions. Key bindings, the footer, the menu, help, the palette and the manual come from it."""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import NamedTuple

from textual.binding import Binding, BindingType

from persona_tui.ui.needs import Need
from persona_tui.ui.scopes import APP_SCOPE, SCOPES, ScreenId


class Rank(IntEnum):
    """Which hints get a place in the footer first, when they do not all fit."""

    ALWAYS = 0
    FIRST = 1
    NORMAL = 2
    LAST = 3


class InMenu(NamedTuple):
    """An action's entry in the letter menu."""

    letter: str
    label: str


@dataclass(frozen=True)
class Action:
    scope: str  # A key of `SCOPES`.
    name: str  # The scope's widget has a method `action_<name>`.
    default_keys: str  # Comma-separated. It can be empty: the palette has every action.
    help: str
    footer: str = ""  # Its label in the footer. With none, it is not shown there.
    _: KW_ONLY
    rank: Rank = Rank.NORMAL
    needs: Need | None = None  # By default, what its scope needs: for most scopes, an open persona.
    opens: ScreenId | None = None  # The screen that it switches to.
    off_in: str = ""  # A scope to which it gives way, so that both can have the same key.
    alias_of: str = ""  # The id of the action that it runs, on that action's screen.
    menu: InMenu | None = None  # Required if some terminals send none of its keys.

    @property
    def id(self) -> str:
        return f"{self.scope}.{self.name}"

    @property
    def letter(self) -> str:
        """What picks it in the menu, or "" if it is not there."""
        return self.menu.letter if self.menu else ""

    @property
    def screen(self) -> ScreenId | None:
        """The screen that it works on, or None if it works everywhere."""
        return SCOPES[self.scope].screen

    @property
    def requirement(self) -> Need:
        """What it needs, whether its row or its scope says so."""
        return self.needs or SCOPES[self.scope].needs

    @property
    def is_off_in_library(self) -> bool:
        """Whether it is an app-wide action on the current persona. The library shows no such persona."""
        return self.scope == APP_SCOPE and self.requirement is not Need.NOTHING


ACTIONS = (
    Action("list", "add_item", "enter", "Add an item", "add"),
    Action(
        "list",
        "new_line",
        "ctrl+j",
        "Break the line within a sentence or a greeting",
        menu=InMenu("j", "Break the line"),
    ),
    Action("list", "remove_item", "ctrl+r", "Remove the item", "remove"),
    Action(
        "list",
        "move_up",
        "ctrl+up,alt+up",
        "Move the item up",
        "up",
        rank=Rank.LAST,
        menu=InMenu("u", "Move up"),
    ),
    Action(
        "list",
        "move_down",
        "ctrl+down,alt+down",
        "Move the item down",
        "down",
        rank=Rank.LAST,
        menu=InMenu("d", "Move down"),
    ),
    Action("dial", "less", "left", "Lower it, or take the value before. With shift, by 0.01", "less"),
    Action("dial", "more", "right", "Raise it, or take the next value. You can also type a number", "more"),
    Action("dial", "unset", "delete", "Go back to the default", "default"),
    Action("entries", "choose", "enter", "Edit this entry, or add one", "edit"),
    Action("entries", "remove_item", "ctrl+r,delete", "Remove the entry", "remove"),
    Action(
        "prose",
        "move_up",
        "ctrl+up,alt+up",
        "Move the instruction up; on a heading, the section",
        menu=InMenu("u", "Move up"),
    ),
    Action(
        "prose",
        "move_down",
        "ctrl+down,alt+down",
        "Move the instruction or section down",
        menu=InMenu("d", "Move down"),
    ),
    Action("prose", "indent", "tab", "Indent the list item, or the selected ones"),
    Action("prose", "outdent", "shift+tab", "Outdent the list item, or the selected ones"),
    Action(
        "prose", "leave", "escape", "Leave the editor, for the next field or pane", "leave", off_in="edit"
    ),
    Action("prose", "remove_item", "ctrl+r", "Remove the instruction or section"),
    Action("prose", "go_to_start", "ctrl+home", "Go to the start", menu=InMenu("<", "To the start")),
    Action("prose", "go_to_end", "ctrl+end", "Go to the end", menu=InMenu(">", "To the end")),
    Action("find", "next", "down", "Go to the next match", "next"),
    Action("find", "previous", "up", "Go to the previous match", "previous"),
    Action("find", "replace_all", "", "Replace every match", menu=InMenu("R", "Replace all")),
    Action("find", "close", "escape", "Close the find bar", "close"),
    Action("outline", "choose", "enter", "Go to this section", "go there"),
    Action("outline", "move_up", "ctrl+up,alt+up", "Move the section up", "up", menu=InMenu("u", "Move up")),
    Action(
        "outline",
        "move_down",
        "ctrl+down,alt+down",
        "Move the section down",
        "down",
        menu=InMenu("d", "Move down"),
    ),
    Action("outline", "remove_item", "ctrl+r", "Remove the section", "remove"),
    Action("chat_box", "send", "enter", "Send it. With no text, make the shown variant the draft", "send"),
    Action("chat_box", "new_line", "ctrl+j", "Start a new line", menu=InMenu("j", "New line")),
    Action("transcript", "edit", "e", "Edit the turn, and ask it and the later ones again", "edit"),
    Action("transcript", "copy", "c", "Copy the reply", "copy"),
    Action("transcript", "remove_item", "ctrl+r,delete", "Remove the turn", "remove"),
    Action("transcript", "choose", "enter", "Make the shown variant the draft"),
    Action("chat", "previous_variant", "left", "Show the previous variant's reply"),
    Action("chat", "next_variant", "right", "Show the next variant's reply"),
    Action("chat", "page_up", "pageup", "Scroll up"),
    Action("chat", "page_down", "pagedown", "Scroll down"),
    Action(
        "edit",
        "ask",
        "ctrl+t",
        "Open the chat; then ask again with the draft",
        "ask",
        rank=Rank.FIRST,
        needs=Need.PERSONA_KIND,
    ),
    Action(
        "edit",
        "message",
        "",
        "Go to the chat's message box",
        needs=Need.PERSONA_KIND,
        menu=InMenu("m", "Message box"),
    ),
    Action(
        "edit",
        "stop",
        "escape",
        "Stop the reply; else close the chat",
        needs=Need.PERSONA_KIND,
        off_in="find",
    ),
    Action("edit", "start_over", "", "Start a new conversation in the chat", needs=Need.PERSONA_KIND),
    Action("edit", "clear_variants", "", "Delete this persona's variants", needs=Need.PERSONA_KIND),
    Action("edit", "next_view", "ctrl+l", "Go to the next tab of the form, or to the source", "tabs"),
    Action("edit", "find", "ctrl+f", "Find and replace", "find", menu=InMenu("f", "Find, replace")),
    Action(
        "edit",
        "line_history",
        "ctrl+b",
        "Blame: show this instruction's history",
        "blame",
        rank=Rank.LAST,
        needs=Need.INSTRUCTION,
        menu=InMenu("B", "Blame"),
    ),
    Action("edit", "undo", "ctrl+z", "Undo", "undo", rank=Rank.LAST),
    Action("edit", "redo", "ctrl+y", "Redo", "redo", rank=Rank.LAST),
    Action(
        "edit", "open_editor", "ctrl+g", "Open the draft in $EDITOR", "$EDITOR", menu=InMenu("E", "$EDITOR")
    ),
    Action(
        "edit",
        "put_back",
        "",
        "Put back instructions that the draft has dropped",
        needs=Need.UNSAVED_EDITS,
        menu=InMenu("b", "Put back dropped"),
    ),
    Action(
        "edit",
        "pick_tools",
        "",
        "Pick tools from the runtime's list",
        needs=Need.TOOL_LIST,
        menu=InMenu("A", "Allowed tools"),
    ),
    Action("edit", "revert_override", "", "Revert this field to its template's value", needs=Need.TEMPLATES),
    Action("edit", "templates", "", "Apply, save, edit or delete a template", needs=Need.TEMPLATES),
    Action("edit", "revert", "", "Revert the draft to the saved file", needs=Need.UNSAVED_EDITS),
    Action("timeline", "mark", "space,m", "Mark this entry, to compare others with it", needs=Need.HISTORY),
    Action(
        "timeline",
        "next_view",
        "ctrl+l,v",
        "Compare in the next view, such as by fields or replies",
        "view",
        needs=Need.OTHER_VIEW,
    ),
    Action(
        "timeline", "ask", "ctrl+t", "Show the replies, and ask for the missing ones", needs=Need.PERSONA_KIND
    ),
    Action("timeline", "next_change", "n", "Go to the next change", "next", needs=Need.HISTORY),
    Action(
        "timeline",
        "previous_change",
        "p",
        "Go to the previous change",
        "previous",
        rank=Rank.LAST,
        needs=Need.HISTORY,
    ),
    Action(
        "timeline", "fold", "z", "Fold or unfold unchanged lines", "fold", rank=Rank.LAST, needs=Need.HISTORY
    ),
    Action(
        "timeline",
        "search",
        "slash",
        "Search notes, names, authors and text",
        "search",
        rank=Rank.LAST,
        needs=Need.HISTORY,
    ),
    Action(
        "timeline",
        "filter",
        "f",
        "Show only the revisions that touched one field",
        "filter",
        rank=Rank.LAST,
        needs=Need.FIELD_HISTORY,
    ),
    Action(
        "timeline",
        "restore",
        "r",
        "Restore this revision, or one field or boundary",
        "restore",
        needs=Need.RESTORABLE,
    ),
    Action(
        "timeline",
        "revert",
        "u",
        "Revert this revision or the change at ▸, keeping later work",
        "revert",
        needs=Need.REVERTIBLE,
    ),
    Action(
        "timeline",
        "line_history",
        "ctrl+b,h",
        "Blame: show the history of the instruction at ▸",
        "blame",
        needs=Need.HISTORY,
    ),
    Action("timeline", "details", "i", "Show the whole note and every flag"),
    Action("timeline", "reference", "b", "Compare with a git branch, tag or commit", needs=Need.GIT),
    Action(
        "timeline",
        "unchanged",
        "c",
        "Show or fold the commits that change nothing",
        needs=Need.FOLDED_COMMITS,
    ),
    Action("timeline", "name", "t", "Name this revision", "name", rank=Rank.LAST, needs=Need.REVISION),
    Action("timeline", "rollback", "", "Roll back to the newest backup", needs=Need.BACKUPS),
    Action("timeline", "reset", "", "Reset to the defaults", needs=Need.DEFAULTS),
    Action("timeline", "audit", "a", "Read the audit log", "audit", rank=Rank.LAST, needs=Need.BACKUPS),
    Action("timeline", "review", "enter", "Go into the diff; on a proposal, apply or decline it"),
    Action("timeline", "swap", "s", "Swap the sides of the diff", needs=Need.HISTORY),
    Action("timeline", "clear", "escape", "Stop the model; else clear the mark, search and filter"),
    Action(
        "parts", "choose", "enter", "Go to where this part comes from", "go there", needs=Need.PROMPT_VIEW
    ),
    Action("parts", "copy", "c", "Copy the text", "copy"),
    Action("parts", "write", "w", "Write the text to a file", "write"),
    Action(
        "preview",
        "next_view",
        "ctrl+l",
        "Show the next view, such as the character sheet",
        "view",
        needs=Need.OTHER_VIEW,
    ),
    Action("message", "send", "enter", "Send the message; with a server set, the model replies", "send"),
    Action("message", "new_line", "ctrl+j", "Start a new line", menu=InMenu("j", "New line")),
    Action(
        "message",
        "teach",
        "f7",
        "Teach the rules what this word signals",
        "teach",
        rank=Rank.LAST,
        menu=InMenu("i", "Teach this word"),
    ),
    Action(
        "reply",
        "teach",
        "f7",
        "Keep this struck-out phrase, or remove any other",
        "keep/remove phrase",
        rank=Rank.FIRST,
        menu=InMenu("i", "Keep or remove"),
    ),
    Action("turns", "choose", "enter", "Edit the turn", "edit"),
    Action("turns", "remove_item", "ctrl+r,delete", "Remove the turn", "remove"),
    Action("control", "previous", "left", "Take the previous value", "previous"),
    Action("control", "next", "right,space,enter", "Take the next value", "next"),
    Action("control", "automatic", "delete,backspace", "Go back to what the rules say", "automatic"),
    Action("routing", "clock", "enter", "Set the clock", "clock"),
    Action("routing", "earlier", "left", "Put the clock back an hour", "earlier", rank=Rank.LAST),
    Action("routing", "later", "right", "Put the clock forward an hour", "later", rank=Rank.LAST),
    Action("routing", "now", "delete", "Go by the real clock", "now", rank=Rank.LAST),
    Action("routing", "semantic", "m", "Turn on matching by meaning", "meaning"),
    Action("routing", "ask_model", "a", "Ask the chat model for the scores", "scores"),
    Action(
        "playground",
        "compare_shaping",
        "ctrl+right_square_bracket",
        "Compare the reply with and without shaping",
        needs=Need.MESSAGE,
        menu=InMenu("b", "Both replies"),
    ),
    Action("playground", "ask", "ctrl+t", "Get a reply from the model", "reply"),
    Action("playground", "stop", "escape", "Stop the model; else clear the message, then the rest", "clear"),
    Action(
        "playground",
        "present",
        "",
        "Show only what an audience needs, or all again",
        "present",
        menu=InMenu("z", "Presenter's view"),
    ),
    Action(
        "playground",
        "keep",
        "ctrl+k",
        "Keep the conversation as a scenario",
        "keep",
        needs=Need.MESSAGE,
        menu=InMenu("K", "Keep as scenario"),
    ),
    Action("playground", "sample", "ctrl+d", "Fill in the next sample message"),
    Action("playground", "next_view", "ctrl+l", "Show what is added, why, the context or the routing"),
    Action("playground", "start_over", "", "Start a new conversation"),
    Action("scenarios", "try", "enter", "Try the scenario in the playground", "try it", needs=Need.SCENARIOS),
    Action(
        "scenarios",
        "ask",
        "ctrl+t",
        "Get the model's replies for checks that need one",
        "get replies",
        needs=Need.MODEL_SCENARIO,
    ),
    Action("scenarios", "stop", "escape", "Stop the model", needs=Need.MODEL_SCENARIO),
    Action("scenarios", "open_editor", "ctrl+g,e", "Open the scenario file in $EDITOR", "$EDITOR"),
    Action("compare", "ask", "ctrl+t", "Ask for the missing replies"),
    Action(
        "compare", "choose", "enter", "Make this column the draft", "make draft", needs=Need.OTHER_VERSION
    ),
    Action(
        "compare",
        "read",
        "space",
        "Read this reply in full, with its checks",
        "read",
        needs=Need.COMPARED_MESSAGE,
    ),
    Action("compare", "back", "escape", "Stop the model; else go back", "back"),
    Action(
        "compare",
        "ask_again",
        "a",
        "Ask for this reply alone, or for another",
        "ask this one",
        needs=Need.COMPARED_MESSAGE,
    ),
    Action("compare", "add_message", "m", "Add a message", needs=Need.VERSIONS),
    Action("compare", "remove_message", "X", "Remove a message that was added here", needs=Need.VERSIONS),
    Action(
        "compare",
        "add_column",
        "c",
        "Add a column: a variant, a revision, another persona or shaping",
        needs=Need.VERSIONS,
    ),
    Action("compare", "remove_column", "x,delete", "Remove the column", needs=Need.SECOND_COLUMN),
    Action("compare", "undo", "ctrl+z", "Undo", needs=Need.VERSIONS),
    Action(
        "compare",
        "sample",
        "ctrl+d",
        "Compare shaping on the next sample",
        "next sample",
        rank=Rank.FIRST,
        needs=Need.SHAPING_PAIR,
    ),
    Action("library", "open", "enter", "Open the persona", "open", needs=Need.LISTED_FILE),
    Action("library", "new", "", "Make a new persona", "new", menu=InMenu("n", "New persona")),
    Action(
        "library",
        "mark",
        "ctrl+space,ctrl+@,insert",
        "Mark the persona, to change or compare it",
        "mark",
        needs=Need.LISTED_FILE,
        menu=InMenu("m", "Mark"),
    ),
    Action(
        "library",
        "mark_all",
        "ctrl+a",
        "Mark every match",
        "all",
        needs=Need.LISTED_FILE,
        menu=InMenu("M", "Mark all"),
    ),
    Action(
        "library",
        "edit_many",
        "ctrl+e",
        "Change this persona, or all the marked",
        "change",
        needs=Need.LISTED_FILE,
        menu=InMenu("E", "Change"),
    ),
    Action("library", "undo", "ctrl+z", "Undo the last change made here", needs=Need.LIBRARY_CHANGE),
    Action(
        "library",
        "duplicate",
        "",
        "Duplicate the persona",
        needs=Need.SELECTED_PERSONA,
        menu=InMenu("d", "Duplicate"),
    ),
    Action(
        "library", "rename", "", "Rename the persona", needs=Need.SELECTED_PERSONA, menu=InMenu("R", "Rename")
    ),
    Action("library", "skipped", "", "List the files that were skipped", needs=Need.SKIPPED_FILES),
    Action(
        "library", "next_view", "ctrl+l", "Compare as fields, prompt or source", needs=Need.MARKED_PERSONA
    ),
    Action(
        "library",
        "archive",
        "",
        "Archive the persona, or bring it back",
        needs=Need.SELECTED_PERSONA,
        menu=InMenu("A", "Archive"),
    ),
    Action(
        "library",
        "back",
        "escape",
        "Clear the marks and the search, or go back",
        "back",
        rank=Rank.LAST,
        needs=Need.WAY_BACK,
    ),
    Action("review", "next_risk", "n", "Go to the next open risk, in any file", "next risk"),
    Action("review", "previous_risk", "p,N", "Go to the previous open risk"),
    Action("review", "next_flag", "right", "Go to this file's next flag, whether open or not"),
    Action("review", "previous_flag", "left", "Go to this file's previous flag"),
    Action("review", "accept", "a", "Accept the risk, with a reason; or change the reason", needs=Need.RISK),
    Action("review", "reopen", "x", "Take back accepting the risk", needs=Need.RISK),
    Action("review", "put_back", "u", "Put back the boundary, or some of them", needs=Need.LOST_BOUNDARY),
    Action("review", "open", "e,enter", "Open the file at this line", needs=Need.CHANGED_FILE),
    Action("review", "seen", "s,space", "Mark the file as seen, or unseen", "seen", needs=Need.CHANGED_FILE),
    Action(
        "review",
        "trailers",
        "t",
        "Show and copy the trailers that accept the risks in a commit",
        "trailers",
        rank=Rank.FIRST,
        needs=Need.TRAILERS,
    ),
    Action("review", "base", "b", "Change the base", "base"),
    Action("review", "diff_down", "J", "Scroll the diff down", "scroll", needs=Need.CHANGED_FILE),
    Action("review", "diff_up", "K", "Scroll the diff up", needs=Need.CHANGED_FILE),
    Action("review", "fold", "z", "Fold or unfold unchanged lines", needs=Need.CHANGED_FILE),
    Action("review", "refresh", "r", "Review the files again", "refresh", rank=Rank.LAST),
    Action("review", "back", "escape", "Go back", "back", rank=Rank.LAST),
    Action(
        "app",
        "compare",
        "f9",
        "Go to Compare",
        "compare",
        opens=ScreenId.COMPARE,
        needs=Need.NOTHING,
        menu=InMenu("c", "Compare"),
    ),
    Action("app", "save", "ctrl+s", "Save", "save", menu=InMenu("s", "Save")),
    Action("app", "save_with_note", "", "Save with a note", menu=InMenu("S", "Save with a note")),
    Action("app", "new", "", "Make a new persona", alias_of="library.new", menu=InMenu("n", "New persona")),
    Action("app", "problems", "f8", "List problems and their fixes", menu=InMenu("w", "Warnings, errors")),
    Action(
        "app",
        "shaping",
        "",
        "Switch shaping, which adds guidelines to suit each message",
        needs=Need.PERSONA_KIND,
        menu=InMenu("g", "Shaping on/off"),
    ),
    Action(
        "app", "edit", "f2", "Go to Edit", opens=ScreenId.EDIT, needs=Need.NOTHING, menu=InMenu("e", "Edit")
    ),
    Action(
        "app",
        "timeline",
        "f3",
        "Go to Timeline",
        opens=ScreenId.TIMELINE,
        needs=Need.NOTHING,
        menu=InMenu("t", "Timeline"),
    ),
    Action(
        "app",
        "preview",
        "f4",
        "Go to Preview",
        opens=ScreenId.PREVIEW,
        needs=Need.NOTHING,
        menu=InMenu("v", "Preview"),
    ),
    Action(
        "app",
        "playground",
        "f5",
        "Go to Playground",
        opens=ScreenId.PLAYGROUND,
        needs=Need.NOTHING,
        menu=InMenu("p", "Playground"),
    ),
    Action(
        "app",
        "library",
        "ctrl+o",
        "Go to the library",
        "library",
        opens=ScreenId.LIBRARY,
        needs=Need.NOTHING,
        menu=InMenu("l", "Library"),
    ),
    Action(
        "app",
        "scenarios",
        "",
        "Go to the scenarios",
        opens=ScreenId.SCENARIOS,
        needs=Need.NOTHING,
        menu=InMenu("k", "Scenario checks"),
    ),
    Action(
        "app",
        "review",
        "",
        "Review a branch, or the uncommitted work",
        "review",
        rank=Rank.LAST,
        opens=ScreenId.REVIEW,
        needs=Need.NOTHING,
        menu=InMenu("r", "Review"),
    ),
    Action(
        "app", "export", "", "Export in another format", needs=Need.PERSONA_KIND, menu=InMenu("x", "Export")
    ),
    Action(
        "app",
        "import_file",
        "",
        "Import a file into this persona",
        needs=Need.PERSONA_KIND,
        menu=InMenu("I", "Import"),
    ),
    Action("app", "next_screen", "", "Go to the next screen", needs=Need.NOTHING),
    Action("app", "next_pane", "tab", "Focus the next field or pane", needs=Need.NOTHING, off_in="prose"),
    Action(
        "app",
        "previous_pane",
        "shift+tab",
        "Focus the previous field or pane",
        needs=Need.NOTHING,
        off_in="prose",
    ),
    Action(
        "app",
        "open_folder",
        "",
        "Open a folder of personas",
        needs=Need.NOTHING,
        menu=InMenu("o", "Open a folder"),
    ),
    Action("app", "tour", "", "Take the tour", needs=Need.NOTHING, menu=InMenu("T", "Tour")),
    Action("app", "set_up_server", "", "Set up the chat server", needs=Need.NOTHING),
    Action("app", "clear_replies", "", "Clear the cache of kept replies", needs=Need.NOTHING),
    Action("app", "theme", "", "Change the theme", needs=Need.NOTHING),
    Action(
        "app",
        "palette",
        "ctrl+p",
        "Open the command palette",
        needs=Need.NOTHING,
        menu=InMenu("a", "All actions"),
    ),
    Action(
        "app",
        "help",
        "f1",
        "Show the keys",
        "help",
        needs=Need.NOTHING,
        rank=Rank.LAST,
        menu=InMenu("h", "Help"),
    ),
    Action(
        "app",
        "menu",
        "ctrl+n",
        "Open the menu of screens and actions",
        "menu",
        needs=Need.NOTHING,
        rank=Rank.ALWAYS,
    ),
    Action(
        "app", "quit", "ctrl+q", "Quit", "quit", needs=Need.NOTHING, rank=Rank.FIRST, menu=InMenu("q", "Quit")
    ),
)
ACTIONS_BY_ID = {action.id: action for action in ACTIONS}


def bindings(scope: str) -> list[BindingType]:
    """Return the `BINDINGS` for the widget of a scope."""
    result: list[BindingType] = []
    for action in ACTIONS:
        if action.scope == scope:
            # An action with no key is still bound, so that the settings can give it one.
            keys = action.default_keys or f"no key for {action.name}"
            result.append(Binding(keys, action.name, action.help, priority=True, id=action.id))
    return result
