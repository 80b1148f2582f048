"""Picking an agent's tools from its runtime's list, which says what each allows."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.formats.base import tools_of
from persona_tui.formats.tools import Tools
from persona_tui.model.fields import TOOLSET, items_of, split_commas
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.dialogs import Checklist, Option, TextQuestion

OTHER_NAME = Option("Other…", None, key="o")


class PickedTools(NamedTuple):
    names: tuple[str, ...]
    pressed: Option[None] | None


async def pick_tools(
    app: BaseApp, title: str, text: str, tools: Tools, ticked: Sequence[str], options: Sequence[Option[None]]
) -> PickedTools | None:
    """Return None if the user cancels. Add `OTHER_NAME` to the options to let any name be typed."""
    names = list(ticked)
    while True:
        # Names that the runtime does not list, such as MCP tools, come first so that they are seen.
        shown = [name for name in names if name not in tools.kinds] + list(tools.kinds)
        remarks = {name: tools.purpose_of(name) for name in shown}
        dialog = Checklist(title, text, remarks, names, options)
        answer = await app.ask(dialog)
        if answer is None:
            return None
        kept = [name for name in names if name in answer]  # They keep their order in the file.
        names = kept + [name for name in answer if name not in kept]
        if dialog.pressed is not OTHER_NAME:
            return PickedTools(tuple(names), dialog.pressed)
        question = "Its name, as the runtime spells it. Put commas between several."
        typed = await app.ask(TextQuestion("Another tool, such as an MCP server's", question, "Add"))
        names += split_commas(typed or "")
        names = list(dict.fromkeys(names))


async def pick_draft_tools(app: BaseApp) -> None:
    """Set the draft's list of tools, as one undo step."""
    file_format = app.session.draft.format
    old_list = app.session.draft.values[TOOLSET]
    text = "Space ticks a tool."
    if old_list is None:
        text += " It has no list yet; ticking any limits it to those."
    options = [Option("Done", None, key="enter"), OTHER_NAME]
    title = f"{file_format.label} tools"
    picked = await pick_tools(app, title, text, tools_of(file_format), items_of(old_list), options)
    if picked is None or picked.names == items_of(old_list):
        return
    draft = app.session.draft.with_value(TOOLSET, picked.names)
    app.session.edit(draft, TOOLSET)
    access = file_format.access(draft)
    if not picked.names and access and access.has_every_tool:
        app.notify(
            f"{file_format.label} gives every tool to an agent with an empty list.", severity="warning"
        )
