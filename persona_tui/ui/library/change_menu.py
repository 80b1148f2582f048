"""The library's menu of changes: the edits that it offers, and how each is worded."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.library.entry import LibraryEntry
from persona_tui.model.errors import PersonaError
from persona_tui.render.kind_counts import counted_kinds
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.persona_flows import PersonaFlow, duplicate, rename, toggle_archived
from persona_tui.ui.widgets.dialogs import LabelledItem, labelled_menu


class BatchEdit(Enum):
    """An edit that can be made to many personas at once."""

    ADD_BOUNDARY = auto()
    REMOVE_BOUNDARY = auto()
    ADD_TOOL = auto()
    REMOVE_TOOL = auto()
    SET_FIELD = auto()
    REPLACE_TEXT = auto()


class EditPrompt(NamedTuple):
    label: str
    remark: str
    """Shown beside the label in the menu."""
    question: str
    """Asked once the edit is chosen."""


_TOOL_EDITS = (BatchEdit.ADD_TOOL, BatchEdit.REMOVE_TOOL)
_TOOL_QUESTION = "Pick one with ↑ and ↓, or type any name, such as an MCP tool's."
EDIT_PROMPTS = {
    BatchEdit.ADD_BOUNDARY: EditPrompt(
        "Add a boundary",
        "such as: Never push to main",
        "It goes with the other boundaries, or under a new heading.",
    ),
    BatchEdit.REMOVE_BOUNDARY: EditPrompt(
        "Remove a boundary", "by some of its words", "Enough of its words to tell it from the others."
    ),
    BatchEdit.ADD_TOOL: EditPrompt("Add a tool", "or an ability, such as web", _TOOL_QUESTION),
    BatchEdit.REMOVE_TOOL: EditPrompt("Remove a tool", "or an ability, such as shell", _TOOL_QUESTION),
    BatchEdit.SET_FIELD: EditPrompt("Set a field", "such as the model", "The field's name, such as: model"),
    BatchEdit.REPLACE_TEXT: EditPrompt(
        "Replace text", "but no tool or permission", "The text to find. Capitals must match."
    ),
}


async def choose_change(app: BaseApp, entries: Sequence[LibraryEntry]) -> BatchEdit | PersonaFlow | None:
    """Ask what to do to these personas. For a single one, the flows on one persona are offered too."""
    items: list[LabelledItem[BatchEdit | PersonaFlow]] = []
    broken = [entry for entry in entries if not entry.document]
    if not broken:
        for batch_edit, prompt in EDIT_PROMPTS.items():
            if any(_applies(batch_edit, entry) for entry in entries):
                items.append(LabelledItem(prompt.label, prompt.remark, batch_edit))
    if len(entries) == 1:
        items += _single_persona_items(entries[0])
    if not items:
        raise PersonaError(f"{broken[0].label} is broken", "fix it, or take its mark away")
    return await app.ask(labelled_menu(f"Change {name_or_count(entries)}", items))


def _applies(batch_edit: BatchEdit, entry: LibraryEntry) -> bool:
    if batch_edit in _TOOL_EDITS:
        return bool(entry.access)
    if batch_edit is BatchEdit.SET_FIELD and entry.document:
        return any(field.editable and not field.is_long for field in entry.document.format.fields)
    return True


def _single_persona_items(entry: LibraryEntry) -> list[LabelledItem[PersonaFlow]]:
    items: list[LabelledItem[PersonaFlow]] = []
    if not entry.is_persona:
        return items
    if entry.document:
        if "name" in entry.document.values:
            items.append(LabelledItem("Rename", "", rename))
        items.append(LabelledItem("Duplicate", "", duplicate))
    archive_label = "Bring back" if entry.is_archived else "Archive"
    items.append(LabelledItem(archive_label, "", toggle_archived))
    return items


def name_or_count(entries: Sequence[LibraryEntry]) -> str:
    if len(entries) == 1:
        return entries[0].label
    return counted_kinds(entry.kind for entry in entries)
