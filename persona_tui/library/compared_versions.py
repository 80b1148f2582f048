"""The versions of a persona that can be compared, and those that are chosen at first."""

from collections.abc import Sequence
from dataclasses import dataclass

from persona_tui.edits.draft import Draft
from persona_tui.edits.variants import Variant, is_same_text
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.text import quoted
from persona_tui.prose.editing import unit_at, without
from persona_tui.prose.instructions import Section
from persona_tui.prose.reader import parse_prose
from persona_tui.render.prompt import own_request
from persona_tui.review.diffs.changes import describe
from persona_tui.store.history.filling import with_keys
from persona_tui.store.history.timeline import Timeline

RECENT_VARIANTS = 5
_MAX_INSTRUCTION_CHARACTERS = 150


@dataclass(frozen=True)
class Column:
    """One fixed text. It can become the draft or the saved file, so `heading_of` works out its title."""

    document: Document
    name: str = ""
    detail: str = ""
    is_shaped: bool | None = None
    """None follows the app's switch."""
    is_other_persona: bool = False
    variant: Variant | None = None
    lacks_a_section: bool = False
    lacks_an_edited_instruction: bool = False
    """Whether what it leaves out of the draft is not in the saved file."""

    def has_text_of(self, document: Document) -> bool:
        if self.is_other_persona or document.error:
            return False
        return is_same_text(self.document, document)

    def repeats(self, other: "Column") -> bool:
        if self.is_other_persona or other.is_other_persona:
            return self == other
        return self.is_shaped == other.is_shaped and self.has_text_of(other.document)


@dataclass(frozen=True)
class Heading:
    title: str
    detail: str = ""
    is_draft: bool = False


def heading_of(column: Column, draft: Draft, variants: Sequence[Variant], has_file: bool) -> Heading:
    is_draft = column.has_text_of(draft.document)
    is_saved = has_file and column.has_text_of(draft.saved)
    name = column.name
    detail = column.detail
    if not name and not is_saved:
        for variant in variants:
            if column.has_text_of(variant.document):
                name = variant_column(variant).name
                detail = variant.name
    parts = [name] if name else []
    if is_saved:
        parts.append("saved")
    elif is_draft:
        parts.append("draft")
    title = ", ".join(parts) or "an earlier text"
    if column.is_shaped is not None:
        detail = "shaping on" if column.is_shaped else "shaping off"
    return Heading(title, detail, is_draft)


def draft_column(draft: Draft) -> Column:
    return Column(draft.document, detail=describe(draft.saved, draft.document) if draft.dirty else "")


def saved_column(saved: Document, timeline: Timeline) -> Column:
    """It is named after its revision, if the history has it."""
    if timeline.revisions:
        revision = revision_column(timeline, timeline.index_of_text(saved), saved)
        if revision.document.data == saved.data:
            return revision
    return Column(saved)


def variant_column(variant: Variant) -> Column:
    return Column(variant.document, f"variant {variant.number}", variant.name, variant=variant)


def revision_name(timeline: Timeline, index: int) -> str:
    number = timeline.revisions[index].number
    return f"r{number} {timeline.names.get(number, '')}".strip()


def revision_column(timeline: Timeline, index: int, saved: Document) -> Column:
    document = with_keys(timeline.document(index), saved)
    subject = timeline.revisions[index].note.partition("\n")[0]
    return Column(document, revision_name(timeline, index), subject)


def column_without(draft: Draft, field: Field, cursor: tuple[int, int], is_shaping: bool) -> Column | None:
    """Return the draft without the instruction or section at a row and column of a field.

    Return None if there is none there, or if the model is not sent it.
    """
    row, offset_in_row = cursor
    is_section = False
    try:
        if field.is_list:
            items = items_of(draft.values[field.name])
            if row >= len(items):
                return None
            text = items[row]
            shorter = draft.with_value(field.name, (*items[:row], *items[row + 1 :]))
        else:
            prose = parse_prose(str(draft.values[field.name] or ""))
            unit = unit_at(prose, prose.line_starts[min(row, len(prose.line_starts) - 1)] + offset_in_row)
            is_section = isinstance(unit, Section)
            text = unit.title if isinstance(unit, Section) else unit.text
            shorter = draft.with_value(field.name, without(prose, unit).text)
    except PersonaError:
        return None
    if shorter.document.error:
        return None
    is_guideline = is_shaping and field.in_prompt
    if not is_guideline and own_request(shorter).sent_messages() == own_request(draft).sent_messages():
        return None
    name = "without the section" if is_section else "without"
    detail = quoted(text, _MAX_INSTRUCTION_CHARACTERS)
    is_edited = not is_section and text not in _saved_instructions(draft, field)
    return Column(
        shorter.document, name, detail, lacks_a_section=is_section, lacks_an_edited_instruction=is_edited
    )


def _saved_instructions(draft: Draft, field: Field) -> Sequence[str]:
    if draft.saved.error:
        return ()
    value = draft.saved.values.get(field.name)
    if field.is_list:
        return items_of(value)
    return [instruction.text for instruction in parse_prose(str(value or "")).instructions]


def opening_columns(
    draft: Draft, variants: Sequence[Variant], timeline: Timeline, without_it: Column | None
) -> list[Column]:
    """Return the saved file, the recent variants and the draft, with `without_it` beside the draft."""
    columns: list[Column] = []
    if not draft.saved.error:
        columns.append(saved_column(draft.saved, timeline))
    variant_columns = [variant_column(variant) for variant in variants]
    unsaved_columns = [column for column in variant_columns if not column.has_text_of(draft.saved)]
    for column in unsaved_columns[-RECENT_VARIANTS:]:
        add_column(columns, column)
    draft_index = add_column(columns, draft_column(draft))
    if without_it and draft_index is not None and _is_wanted(without_it, len(unsaved_columns)):
        add_column(columns, without_it, draft_index + 1)
    if len(columns) == 1 and timeline.revisions:
        # With nothing else to compare, show what the last save changed.
        for parent in timeline.valid_parents(timeline.index_of_text(draft.saved))[:1]:
            add_column(columns, revision_column(timeline, parent, draft.saved), 0)
    return columns


def _is_wanted(without_it: Column, variant_count: int) -> bool:
    """Whether the user is likely to have put the cursor there in order to compare."""
    if without_it.lacks_a_section:
        return False  # A file opens with the cursor on its title.
    # While wordings are being tried, the cursor is just where the typing ended.
    return not (without_it.lacks_an_edited_instruction and variant_count > 1)


def add_column(columns: list[Column], column: Column, index: int | None = None) -> int | None:
    """Insert a column unless it is there already, and return its index. A broken text is not added."""
    if column.document.error:
        return None
    for position, existing in enumerate(columns):
        if existing.repeats(column):
            return position
    if index is None or index > len(columns):
        index = len(columns)
    columns.insert(index, column)
    return index
