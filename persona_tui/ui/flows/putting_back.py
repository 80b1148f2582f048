"""Lists the instructions that the draft has dropped, and puts back those that the user picks."""

import asyncio
from collections.abc import Callable

from persona_tui.edits.draft import Draft
from persona_tui.edits.dropped_instructions import DroppedInstruction, dropped_instructions, with_put_back
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.text import counted, shortened
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.dialogs import Menu, MenuItem

_MAX_TEXT_CHARACTERS = 300
_MAX_PLACE_CHARACTERS = 30


async def offer_dropped(app: BaseApp, apply: Callable[[Draft, str], None]) -> None:
    """Keep the list open until it is empty or closed. `apply` gets each new draft, and the changed field."""
    dropped = await asyncio.to_thread(dropped_instructions, app.session.draft)
    if not dropped:
        app.notify("The draft has every instruction of the saved file.")
    cursor = 0
    while dropped:
        draft = app.session.draft
        title = f"The draft has dropped {counted(len(dropped), 'instruction')}"
        menu = Menu(title, "", [_menu_item(item) for item in dropped], "Put it back", cancel="Close")
        menu.start_at = cursor
        chosen = await app.ask(menu)
        if chosen is None:
            return
        cursor = dropped.index(chosen)
        if app.session.draft is draft:  # After a change on disk, the list is out of date and is shown again.
            apply(with_put_back(draft, chosen), chosen.field.name)
        dropped = await asyncio.to_thread(dropped_instructions, app.session.draft)


def _menu_item(dropped: DroppedInstruction) -> MenuItem[DroppedInstruction]:
    instruction = dropped.instruction
    sign = "◆ " if instruction.is_boundary else "- "
    size = counted(estimated_tokens(instruction.text), "token")
    about = f"  {shortened(dropped.place, _MAX_PLACE_CHARACTERS)} · ≈{size}"
    text = shortened(instruction.text, _MAX_TEXT_CHARACTERS)
    return MenuItem([joined((text, ""), (about, "muted"), gutter=[(sign, "number")])], dropped)
