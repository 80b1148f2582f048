"""The menus from which the user adds a column."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from persona_tui.library import discovery
from persona_tui.library.compared_versions import (
    Column,
    draft_column,
    revision_column,
    revision_name,
    saved_column,
    variant_column,
)
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import shortened
from persona_tui.store.history.timeline import Timeline
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.folder import library_folder
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.widgets.dialogs import LabelledItem, labelled_menu
from persona_tui.ui.widgets.wrapping import clipped

_MAX_NAME_WIDTH = 20
_MAX_DESCRIPTION_CHARACTERS = 42


class _Submenu(Enum):
    OTHER_PERSONA = auto()


_Choice = Column | _Submenu | int  # A number is a revision's index, as only the chosen one is read.


async def choose_column(
    app: BaseApp, shown: Sequence[Column], cursor: int, without_it: Column | None
) -> Column | None:
    """Offer the versions that are not shown yet. `cursor` is the index of the selected column."""
    session = app.session
    timeline = await asyncio.to_thread(read_timeline, app)
    items: list[LabelledItem[_Choice]] = []

    def offer(name: str, column: Column, description: str = "") -> None:
        if not column.document.error and not any(column.repeats(other) for other in shown):
            items.append(_item(name, description or column.detail, column))

    offer("The draft", draft_column(session.draft))
    if session.draft.dirty:
        offer("The saved file", await asyncio.to_thread(saved_column, session.draft.saved, timeline))
    if without_it:
        offer("Without the section" if without_it.lacks_a_section else "The draft without", without_it)
    if cursor < len(shown):
        label, switched = _with_shaping_switched(app, shown[cursor])
        offer(label, switched, "for the selected column")
    items.append(_item("Another persona…", "", _Submenu.OTHER_PERSONA))
    for variant in reversed(session.variants):
        offer(f"Variant {variant.number}", variant_column(variant))
    items += _revision_items(timeline, shown)

    chosen = await app.ask(labelled_menu("Add a column", items))
    if chosen is None or isinstance(chosen, Column):
        return chosen
    if isinstance(chosen, _Submenu):
        return await _choose_other_persona(app)
    column = await asyncio.to_thread(revision_column, timeline, chosen, session.draft.saved)
    if column.document.error:
        raise PersonaError(f"{column.name} is broken", "choose another revision")
    return column


def _revision_items(timeline: Timeline, shown: Sequence[Column]) -> list[LabelledItem[_Choice]]:
    """Return the revisions that have no column, newest first. Names are compared, so none has to be read."""
    shown_names = {
        column.name for column in shown if column.is_shaped is None and not column.is_other_persona
    }
    items = []
    for index, revision in reversed(list(enumerate(timeline.revisions))):
        name = revision_name(timeline, index)
        if name not in shown_names:
            items.append(_item(name, revision.note, index))
    return items


def _with_shaping_switched(app: BaseApp, column: Column) -> tuple[str, Column]:
    """Return the label of the menu's row, and the column."""
    is_shaped = speaker_for(app.state, column.name, column.document, column.is_shaped).shaping is not None
    label = "Shaping off" if is_shaped else "Shaping on"
    if column.is_shaped is None:
        return label, replace(column, is_shaped=not is_shaped)
    return label, replace(column, is_shaped=None)


def read_timeline(app: BaseApp) -> Timeline:
    """With no history, the other versions can still be compared. The banner says what is wrong with it."""
    try:
        return app.session.file.timeline()
    except PersonaError:
        return Timeline(app.session.file)


async def _choose_other_persona(app: BaseApp) -> Column | None:
    folder = library_folder(app.state)
    entries = await asyncio.to_thread(lambda: list(discovery.read_all(discovery.candidates(folder))))
    items = []
    for entry in entries:
        if not entry.document or not entry.file or entry.file.real_path == app.session.file.real_path:
            continue
        document = entry.document
        detail = entry.file.format.label
        session = app.state.session_at(entry.file.real_path)
        if session and session.draft.dirty and not session.draft.document.error:
            document = session.draft.document
            detail += ", unsaved"
        column = Column(document, entry.label, f"another persona: {detail}", is_other_persona=True)
        items.append(_item(entry.label, f"{detail} · {entry.origin_label}", column))
    if not items:
        raise PersonaError("There is no other persona", "make or open one in the library")
    chosen = await app.ask(labelled_menu("Add another persona", items))
    return chosen if isinstance(chosen, Column) else None


def _item(name: str, description: str, choice: _Choice) -> LabelledItem[_Choice]:
    short_description = shortened(description, _MAX_DESCRIPTION_CHARACTERS)
    return LabelledItem(clipped(name, _MAX_NAME_WIDTH), short_description, choice)
