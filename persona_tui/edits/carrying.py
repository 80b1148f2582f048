"""Making one agent's edit in its copy for another runtime, which keeps its own keys and its own wording."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Value
from persona_tui.model.text import quoted

SHARED_FIELDS = {PROSE: "prompt", "description": "description"}
"""The fields that copies have in common, each with what a message calls it. All others are a copy's own."""

_QUOTED_LENGTH = 80


class Carried(NamedTuple):
    values: dict[str, Value]
    """The copy's new values."""
    obstacles: list[str]
    """For each field that cannot take the edit, why not."""


def carried(before: Document, after: Document, copy: Document) -> Carried:
    """Merge the change from `before` to `after` into a copy. A field takes all of its change, or none."""
    values: dict[str, Value] = {}
    obstacles = []
    for name in changed_shared_fields(before, after):
        try:
            merge = _merged_prompt if name == PROSE else _merged
            values[name] = merge(_text(before, name), _text(after, name), _text(copy, name))
        except PersonaError as error:
            obstacles.append(f"its {SHARED_FIELDS[name]} {error.problem}")
    return Carried(values, obstacles)


def changed_shared_fields(before: Document, after: Document) -> list[str]:
    return [name for name in SHARED_FIELDS if _text(before, name) != _text(after, name)]


def with_margins_of(old_text: str, new_text: str) -> str:
    """Return a new text between the blank lines of the old, as each format has its own habits there."""
    if not old_text.strip():
        return new_text
    start = len(old_text) - len(old_text.lstrip("\r\n"))
    end = len(old_text.rstrip())
    return old_text[:start] + _without_margins(new_text) + old_text[end:]


def _without_margins(text: str) -> str:
    return text.lstrip("\r\n").rstrip()


def _text(document: Document, name: str) -> str:
    return str(document.values.get(name) or "")


def _merged_prompt(old: str, new: str, copy: str) -> str:
    """A new boundary needs no matching place, so a copy that is worded differently can still take it."""
    from persona_tui.prose.boundary_addition import added_boundaries, with_boundary  # Seldom needed.

    try:
        return _merged(old, new, copy)
    except PersonaError:
        boundaries = added_boundaries(old, new)
        if not boundaries:
            raise
    try:
        for boundary in boundaries:
            copy = with_boundary(copy, boundary)
    except PersonaError as error:
        raise PersonaError(f"cannot take the new boundary, as {error.problem}") from error
    return copy


def _merged(old: str, new: str, copy: str) -> str:
    """Raise PersonaError, with the end of a sentence about the copy's text, if the merge has a conflict."""
    # This is slow to import, and seldom needed.
    from persona_tui.edits.merge.by_sentence.merger import Passage, merge_prose

    def refuse(old_passage: Passage, _new_passage: Passage, copy_passage: Passage) -> bool:
        if copy_passage:
            raise PersonaError(f"has its own wording there: {quoted(str(copy_passage), _QUOTED_LENGTH)}")
        if old_passage:
            raise PersonaError(f"lacks the text that was changed: {quoted(str(old_passage), _QUOTED_LENGTH)}")
        raise PersonaError("has no matching place for the new text")

    is_written_apart = not old.strip() and copy.strip() not in ("", new.strip())
    if is_written_apart:
        refuse(old, new, copy)
    merged = merge_prose(_without_margins(old), _without_margins(new), _without_margins(copy), refuse)
    return with_margins_of(copy, merged)
