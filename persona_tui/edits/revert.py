"""Taking back one change, or putting back one instruction, while keeping all later work."""

from collections import Counter
from contextlib import suppress

from persona_tui.edits.merge.by_field import Choice, Conflict, merge
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, items_of
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted
from persona_tui.prose.reader import instructions_in

_QUOTED_LENGTH = 80


def reverted(before: Document, after: Document, current: Document) -> Document:
    """Return `current` without the change from `before` to `after`, unless later work clashes with that."""
    for document in (before, after, current):
        if document.error:
            problem = f"a broken file cannot be compared ({document.error.problem})"
            raise PersonaError(problem, "restore a whole revision instead")
    conflicts: list[Conflict] = []

    def record(conflict: Conflict) -> Choice:
        conflicts.append(conflict)
        return "theirs"

    result = merge(after, before, current, record)
    if conflicts:
        raise _clash(_describe_conflict(conflicts[0], before, after, current))
    for field in current.format.fields:
        if len({document.values[field.name] for document in (before, after, current)}) == 3:
            _require_no_repeat(field, after, current, result)
    return result


def _clash(what: str) -> PersonaError:
    return PersonaError(
        f"later work {what}, so nothing was reverted", "edit it by hand, or revert that work first"
    )


def _describe_conflict(conflict: Conflict, before: Document, after: Document, current: Document) -> str:
    if conflict.field is None:
        line = _nearest_later_line(before, after, current)
        return f"changed the same part of the source, at {quoted(line, _QUOTED_LENGTH)}"
    label = conflict.field.full_label
    was, now = (", ".join(items_of(value)).strip() for value in (conflict.base, conflict.theirs))
    if now:
        return f"changed the same part of {label}, which now reads {quoted(now, _QUOTED_LENGTH)}"
    if was:
        return f"removed {quoted(was, _QUOTED_LENGTH)} from {label}"
    return f"changed the same part of {label}"


def _nearest_later_line(before: Document, after: Document, current: Document) -> str:
    """Return the line of later work that is closest to what the revision changed outside its fields."""
    with suppress(PersonaError):
        before, after = before.with_values(current.values), after.with_values(current.values)
    after_lines, current_lines = after.text.split("\n"), current.text.split("\n")
    revised = [changed.start for changed, _ in differences(after_lines, before.text.split("\n"))]
    candidates = []
    for old, new in differences(after_lines, current_lines):
        distance = min((abs(old.start - start) for start in revised), default=0)
        lines = current_lines[new.start : new.stop] or after_lines[old.start : old.stop]
        candidates.append((distance, " ".join(lines).strip()))
    return min(candidates, default=(0, ""))[1]


def _wordings(field: Field, document: Document) -> Counter[tuple[str, ...]]:
    return Counter(instruction.words for instruction in instructions_in(field, document.values[field.name]))


def _require_no_repeat(field: Field, after: Document, current: Document, result: Document) -> None:
    """Refuse to put back an instruction that later work has put back somewhere else."""
    now = _wordings(field, current)
    repeated = (now - _wordings(field, after)) & (_wordings(field, result) - now)
    for instruction in instructions_in(field, result.values[field.name]):
        if instruction.words in repeated:
            raise _clash(f"has put back {quoted(instruction.text, _QUOTED_LENGTH)} already")


def require_whole_moves(before: Document, partly_reverted: Document, after: Document) -> None:
    """Refuse to take back one end of a move, which would lose the instruction or say it twice."""
    if before.error or partly_reverted.error or after.error:
        return
    for field in after.format.fields:
        old, partial, new = (_wordings(field, document) for document in (before, partly_reverted, after))
        for instruction in instructions_in(field, after.values[field.name]):
            words = instruction.words
            if not min(old[words], new[words]) <= partial[words] <= max(old[words], new[words]):
                problem = f"this change is one end of a move of {quoted(instruction.text, _QUOTED_LENGTH)}"
                raise PersonaError(problem, "revert the whole revision, or move it back by hand")
