"""TODO."""

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.prose.align import align
from persona_tui.prose.editing import with_block, with_item
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.reader import instructions_in, parse_prose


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
