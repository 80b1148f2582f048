"""Taking back one change, or putting back one instruction, while keeping all later work."""

from collections import Counter
from contextlib import suppress

from persona_tui.edits.merge import Choice, Conflict, merge
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted
from persona_tui.prose.align import align
from persona_tui.prose.editing import with_block, with_item
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.reader import instructions_in, parse_prose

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


def with_restored(
    current: Document, earlier: Document, name: str, instruction: str | None = None
) -> Document:
    """Restore a field's earlier value, or only one of its instructions."""
    field = next(field for field in earlier.format.fields if field.name == name)
    old, now = earlier.values[name], current.values[name]
    return current.with_values(
        {name: old if instruction is None else _put_back(field, old, now, instruction)}
    )


def _put_back(field: Field, old: Value, now: Value, text: str) -> Value:
    earlier = instructions_in(field, old)
    lost = next(one for one in earlier if text.startswith(one.text))
    kept = {
        pair.old: pair.new for pair in align(earlier, instructions_in(field, now)) if pair.old and pair.new
    }
    if not field.is_list:
        return _in_prose(parse_prose(str(old)), parse_prose(str(now or "")), lost, kept)
    items = list(items_of(now))
    if reworded := kept.get(lost):
        items[reworded.start] = items_of(old)[lost.start]
    else:
        position = next((kept[one].end for one in reversed(earlier[: lost.start]) if one in kept), 0)
        items.insert(position, items_of(old)[lost.start])
    return tuple(items)


def _in_prose(old: Prose, now: Prose, lost: Instruction, kept: dict[Instruction, Instruction]) -> str:
    text = now.text
    if reworded := kept.get(lost):
        return text[: reworded.start] + old.text[lost.start : lost.end] + text[reworded.end :]
    has_kept_child = any(one.lead is lost for one in kept)
    body = old.text[lost.start : lost.end if has_kept_child else lost.extent.end]
    siblings = [one for one in old.instructions if (one.group, one.form) == (lost.group, lost.form)]
    # The nearest sibling that is still there, preferring one before it.
    for sibling in sorted(siblings, key=lambda one: (one.start > lost.start, abs(one.start - lost.start))):
        if (anchor := kept.get(sibling)) and anchor.form == lost.form:
            is_after, gap = sibling.start < lost.start, "\n" if lost.form == "row" else " "
            if lost.form == "item":
                return with_item(now, anchor, body, is_after).text
            at = anchor.end if is_after else anchor.start
            return text[:at] + (gap + body if is_after else body + gap) + text[at:]
    return _as_block(old, now, lost, kept, old.text[lost.extent.start : lost.start] + body)


def _as_block(
    old: Prose, now: Prose, lost: Instruction, kept: dict[Instruction, Instruction], block: str
) -> str:
    """Put back an instruction whose list or paragraph is gone, with its lead and heading if need be."""
    if lost.lead and lost.lead not in kept:
        block = f"{lost.lead.text}\n{block}"
    section = lost.section
    same = next((one for one in now.sections if section and one.title == section.title), None)
    earlier = [kept[one] for one in old.instructions if one.start < lost.start and one in kept]
    previous = earlier[-1] if earlier else None
    if same and not (previous and previous.section is same):
        return with_block(now.text, same.body_start, "", block).text
    end = next((span.end for span in now.blocks if previous and span.end >= previous.end), 0)
    if section and not same:
        heading = old.text[section.start : section.body_start]
        block = (
            f"{heading}\n{block}\n</{section.title}>" if section.form == "tag" else f"{heading}\n\n{block}"
        )
        next_heading = next((one.start for one in now.sections if one.start >= end), len(now.text))
        end = len(now.text[:next_heading].rstrip())
    return with_block(now.text, end, "", block, is_after=bool(end or not now.text)).text
