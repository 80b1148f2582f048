"""Taking back one change, or putting back one instruction, while keeping all later work."""

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.model.instructions import Instruction, Prose, align, instructions_in, parse_prose
from persona_tui.model.prose_edits import with_block, with_item
from persona_tui.model.text import quoted
from persona_tui.review.merge import conflicts, merge


def reverted(before: Document, after: Document, current: Document) -> Document:
    """Return `current` without the change from `before` to `after`, unless later work clashes with that."""
    if broken := next((side.error for side in (before, after, current) if side.error), None):
        problem = f"a broken file cannot be compared ({broken.problem})"
        raise PersonaError(problem, "restore a whole revision instead")
    if conflict := next(iter(conflicts(after, before, current)), None):
        now = ", ".join(items_of(conflict.theirs)).strip() if conflict.field else ""
        label = conflict.field.full_label if conflict.field else "the source"
        reading = f", which now reads {quoted(now, 80)}" if now else ""
        raise _clash(f"changed the same part of {label}{reading}")
    result = merge(after, before, current, lambda _: "theirs")
    for field in current.format.fields:
        _require_later_meaning(
            *(instructions_in(field, side.values.get(field.name)) for side in (after, current, result))
        )
    return result


def _clash(what: str) -> PersonaError:
    return PersonaError(
        f"later work {what}, so nothing was reverted", "edit it by hand, or revert that work first"
    )


def _require_later_meaning(
    after: list[Instruction], current: list[Instruction], result: list[Instruction]
) -> None:
    """Refuse a result in which a later instruction has lost its heading or its lead, or is said twice."""
    later = {pair.new for pair in align(after, current) if pair.old is None}
    lost_a_section = len({one.section for one in result}) < len({one.section for one in current})
    for pair in align(current, result):
        old, new = pair.old, pair.new
        if old and new and old in later:
            has_moved = lost_a_section and (old.section and old.section.title) != (
                new.section and new.section.title
            )
            lost_its_lead = old.lead and not (new.lead and {*old.lead.words} & {*new.lead.words})
            if has_moved or lost_its_lead or old.inherited_force is not new.inherited_force:
                raise _clash(f"put {quoted(old.text, 80)} under what this added")
        elif new and old is None and any(one and one.words == new.words for one in later):
            raise _clash(f"has put back {quoted(new.text, 80)} already")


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
