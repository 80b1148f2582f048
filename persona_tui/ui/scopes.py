"""Where actions work: the screens, and the scopes on them.

A scope belongs to the widget with that `SCOPE`. Its actions work while the focus is inside that widget.
"""

from enum import StrEnum
from typing import NamedTuple

from persona_tui.ui.needs import Need


class ScreenId(StrEnum):
    """Each value is also the name of the screen's own scope."""

    EDIT = "edit"
    TIMELINE = "timeline"
    PREVIEW = "preview"
    PLAYGROUND = "playground"
    SCENARIOS = "scenarios"
    COMPARE = "compare"
    LIBRARY = "library"
    REVIEW = "review"

    @property
    def label(self) -> str:
        return self.value.capitalize()


TABS = (ScreenId.EDIT, ScreenId.TIMELINE, ScreenId.PREVIEW, ScreenId.PLAYGROUND)
"""The screens that are in the header whichever is shown."""
PERSONA_SCREENS = (ScreenId.PLAYGROUND, ScreenId.SCENARIOS, ScreenId.COMPARE)
"""The screens that talk to a persona. An instruction file, a skill or a command has none of them."""
FOLDER_SCREENS = (ScreenId.LIBRARY, ScreenId.REVIEW)
"""The screens that list the files of a folder. They need no open persona."""


def tabs_for(is_persona: bool) -> list[ScreenId]:
    if is_persona:
        return list(TABS)
    return [screen for screen in TABS if screen not in PERSONA_SCREENS]


class Scope(NamedTuple):
    screen: ScreenId | None  # None for the scope that covers the whole app.
    place: str = ""  # Where on the screen, such as "in a list". Empty for the whole screen.
    needs: Need = Need.PERSONA  # What its actions need, unless their rows say otherwise.
    takes_text: bool = True  # Whether the user may be typing here, so that a letter cannot be a shortcut.
    is_at_cursor: bool = False  # Its actions edit where the cursor is, so the palette says to go there first.

    @property
    def label(self) -> str:
        if self.screen is None:
            return "Everywhere"
        if self.place:
            return f"{self.screen.label}, {self.place}"
        return self.screen.label


APP_SCOPE = "app"
SCOPES = {
    "list": Scope(ScreenId.EDIT, "in a list", Need.LIST_FIELD, is_at_cursor=True),
    "dial": Scope(ScreenId.EDIT, "on a slider or switch", Need.DIAL_FIELD, is_at_cursor=True),
    "entries": Scope(ScreenId.EDIT, "on a lorebook", Need.LOREBOOK, takes_text=False, is_at_cursor=True),
    "prose": Scope(ScreenId.EDIT, "in prose", Need.PROSE_FIELD, is_at_cursor=True),
    "find": Scope(ScreenId.EDIT, "in the find bar"),
    "outline": Scope(ScreenId.EDIT, "on the outline", Need.PROSE_FIELD, takes_text=False, is_at_cursor=True),
    "chat_box": Scope(ScreenId.EDIT, "in the chat's message", Need.PERSONA_KIND, is_at_cursor=True),
    "transcript": Scope(
        ScreenId.EDIT, "on a turn of the chat", Need.PERSONA_KIND, takes_text=False, is_at_cursor=True
    ),
    "chat": Scope(ScreenId.EDIT, "in the chat", Need.PERSONA_KIND, is_at_cursor=True),
    "edit": Scope(ScreenId.EDIT),
    "timeline": Scope(ScreenId.TIMELINE, takes_text=False),
    "preview": Scope(ScreenId.PREVIEW),
    "parts": Scope(ScreenId.PREVIEW, "on the prompt", takes_text=False),
    "message": Scope(ScreenId.PLAYGROUND, "in the message"),
    "reply": Scope(ScreenId.PLAYGROUND, "in the reply"),
    "turns": Scope(ScreenId.PLAYGROUND, "on an earlier turn", takes_text=False),
    "control": Scope(ScreenId.PLAYGROUND, "on the context", takes_text=False),
    "routing": Scope(ScreenId.PLAYGROUND, "on the routing", Need.ROUTING_CHOICE, takes_text=False),
    "playground": Scope(ScreenId.PLAYGROUND),
    "scenarios": Scope(ScreenId.SCENARIOS, takes_text=False),
    "compare": Scope(ScreenId.COMPARE, takes_text=False),
    "library": Scope(ScreenId.LIBRARY, needs=Need.NOTHING),
    "review": Scope(ScreenId.REVIEW, needs=Need.NOTHING, takes_text=False),
    APP_SCOPE: Scope(None),
}
