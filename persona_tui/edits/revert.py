"""Taking back one change to a persona, while keeping all later work."""

from collections import Counter
from contextlib import suppress

from persona_tui.edits.merge.by_field import Choice, Conflict, merge
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, items_of
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted
from persona_tui.prose.reader import instructions_in

_QUOTED_LENGTH = 80


def reverted(before: Document, after: Document, current: Document) -> Document:
    """Return `current` without the change from `before` to `after`. Refuse if later work conflicts."""
    for document in (before, after, current):
        if document.error:
            problem = f"a broken file cannot be compared ({document.error.problem})"
            raise PersonaError(problem, "restore a whole revision instead")
    conflicts: list[Conflict] = []

    def record(conflict: Conflict) -> Choice:
        if not _is_gone_already(conflict, current):
            conflicts.append(conflict)
        return "theirs"

    # Going back to `before` is an edit of `after`, just as the later work is.
    result = merge(after, before, current, record, keep_used_headings=True)
    if conflicts:
        raise _later_work_error(_describe_conflict(conflicts[0], before, after, current))
    for field in current.format.fields:
        old_value = before.values[field.name]
        revised_value = after.values[field.name]
        if old_value != revised_value and current.values[field.name] not in (old_value, revised_value):
            _require_no_repeat(field, after, current, result)
    return result


def require_whole_moves(before: Document, partly_reverted: Document, after: Document) -> None:
    """Refuse to take back one end of a move, which would lose the instruction or repeat it."""
    if before.error or partly_reverted.error or after.error:
        return
    for field in after.format.fields:
        old_counts = _instruction_counts(field, before)
        new_counts = _instruction_counts(field, after)
        result_counts = _instruction_counts(field, partly_reverted)
        for instruction in instructions_in(field, after.values[field.name]):
            counts = old_counts[instruction.words], new_counts[instruction.words]
            if not min(counts) <= result_counts[instruction.words] <= max(counts):
                problem = f"this change is one end of a move of {quoted(instruction.text, _QUOTED_LENGTH)}"
                raise PersonaError(problem, "revert the whole revision, or move it back by hand")


def _is_gone_already(conflict: Conflict, current: Document) -> bool:
    """Return whether the change only added names, such as tools, that later work has removed."""
    field = conflict.field
    if field is None or field.kind is not Kind.WORDS or conflict.mine != () or not conflict.base:
        return False
    remaining = items_of(current.values[field.name])
    # `Bash(git:*)` is still some of `Bash`.
    remaining_names = {item.partition("(")[0] for item in remaining}
    added_names = {item.partition("(")[0] for item in items_of(conflict.base)}
    return bool(remaining) and remaining_names.isdisjoint(added_names)


def _require_no_repeat(field: Field, after: Document, current: Document, result: Document) -> None:
    """Refuse to put back an instruction that later work has put back somewhere else."""
    current_counts = _instruction_counts(field, current)
    added_by_later_work = current_counts - _instruction_counts(field, after)
    added_by_revert = _instruction_counts(field, result) - current_counts
    repeated = added_by_later_work & added_by_revert
    for instruction in instructions_in(field, result.values[field.name]):
        if instruction.words in repeated:
            raise _later_work_error(f"has put back {quoted(instruction.text, _QUOTED_LENGTH)} already")


def _instruction_counts(field: Field, document: Document) -> Counter[tuple[str, ...]]:
    instructions = instructions_in(field, document.values[field.name])
    return Counter(instruction.words for instruction in instructions)


def _later_work_error(what_it_did: str) -> PersonaError:
    problem = f"later work {what_it_did}, so nothing was reverted"
    return PersonaError(problem, "edit it by hand, or revert that work first")


def _describe_conflict(conflict: Conflict, before: Document, after: Document, current: Document) -> str:
    if conflict.field is None:
        line = _nearest_later_line(before, after, current)
        return f"changed the same part of the source, at {quoted(line, _QUOTED_LENGTH)}"
    label = conflict.field.full_label
    revised_text = _as_text(conflict.base)
    current_text = _as_text(conflict.theirs)
    if current_text:
        return f"changed the same part of {label}, which now reads {quoted(current_text, _QUOTED_LENGTH)}"
    if revised_text:
        return f"removed {quoted(revised_text, _QUOTED_LENGTH)} from {label}"
    return f"changed the same part of {label}"


def _as_text(value: Value) -> str:
    return ", ".join(items_of(value)).strip()


def _nearest_later_line(before: Document, after: Document, current: Document) -> str:
    """Return the line of later work that is closest to what the revision changed outside its fields."""
    with suppress(PersonaError):
        # With equal values, only the text outside the fields differs.
        equalised_before = before.with_values(current.values)
        after = after.with_values(current.values)
        before = equalised_before
    after_lines = after.text.split("\n")
    current_lines = current.text.split("\n")
    revised_starts = [lines.start for lines, _ in differences(after_lines, before.text.split("\n"))]
    candidates = []
    for old, new in differences(after_lines, current_lines):
        distance = min((abs(old.start - start) for start in revised_starts), default=0)
        lines = current_lines[new.start : new.stop] or after_lines[old.start : old.stop]
        candidates.append((distance, " ".join(lines).strip()))
    if not candidates:
        return ""
    _, nearest_line = min(candidates)
    return nearest_line
