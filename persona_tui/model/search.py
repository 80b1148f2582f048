"""Finding and replacing text across a persona's fields."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from persona_tui.model.access_fields import is_access_field
from persona_tui.model.fields import Field, Kind, Value, Values, items_of, record_text

_TEXT_KINDS = (Kind.LINE, Kind.PROSE, Kind.WORDS, Kind.SENTENCES)
_SPACE_OR_WRAP = r"(?:[ \t]*\r?\n[ \t]*| )"
_SPACE_BETWEEN_WORDS = r"(?<=\S) (?=\S)"
_GAP_BETWEEN_WORDS = r"(?<=\S)\s+(?=\S)"


class FieldMatch(NamedTuple):
    field: str
    number: int
    """How many matches come before it in the same box of the form."""
    entry: int = 0
    member: str = ""
    """In a list of entries, which entry it is in, and under which key."""


def phrase_pattern(phrase: str, match_case: bool = True, across_lines: bool = True) -> re.Pattern[str]:
    """Return a pattern for a phrase as typed. A space between its words may be a line break in the text."""
    pieces = re.split(_SPACE_BETWEEN_WORDS, phrase) if across_lines else [phrase]
    flags = re.NOFLAG if match_case else re.IGNORECASE
    return re.compile(_SPACE_OR_WRAP.join(map(re.escape, pieces)), flags)


def find_all(fields: Sequence[Field], values: Values, pattern: re.Pattern[str]) -> Iterator[FieldMatch]:
    """Yield each match in the editable fields, in the order of the form."""
    for field in fields:
        if not field.editable:
            continue
        if field.members:
            yield from _matches_in_entries(field, values[field.name], pattern)
        for number in range(_match_count(field, values[field.name], pattern)):
            yield FieldMatch(field.name, number)


def replace_all(fields: Sequence[Field], values: Values, pattern: re.Pattern[str], new: str) -> Values:
    """Return the new values of the fields that change. Fields that set access are skipped.

    Raise InvalidValueError if a field cannot hold the result.
    """

    def replace_in(text: str) -> str:
        return pattern.sub(lambda match: _wrapped_like(match[0], new), text)

    changes = {}
    for field in fields:
        if not field.editable or is_access_field(field):
            continue
        value = _with_texts_changed(field, values[field.name], replace_in)
        if value != values[field.name]:
            changes[field.name] = field.accept(value)
    return changes


def _matches_in_entries(field: Field, value: Value, pattern: re.Pattern[str]) -> Iterator[FieldMatch]:
    for index, item in enumerate(items_of(value)):
        entry = json.loads(item)
        for member in field.members:
            for number in range(_match_count(member, member.value_in(entry), pattern)):
                yield FieldMatch(field.name, number, index, member.name)


def _match_count(field: Field, value: Value, pattern: re.Pattern[str]) -> int:
    if field.kind not in _TEXT_KINDS:
        return 0
    return sum(len(pattern.findall(text)) for text in items_of(value))


def _wrapped_like(old: str, new: str) -> str:
    """Give the new words the line breaks that were between the old ones, so that the text stays wrapped."""
    if "\n" in new or "\n" not in old:
        return new
    old_gaps = iter(re.findall(_GAP_BETWEEN_WORDS, old))
    return re.sub(_SPACE_BETWEEN_WORDS, lambda _: next(old_gaps, " "), new)


def _with_texts_changed(field: Field, value: Value, change: Callable[[str], str]) -> Value:
    """Apply `change` to each text in a value. An item that becomes blank is dropped."""
    if value is None:
        return None
    if field.members:
        return tuple(_entry_with_texts_changed(field, item, change) for item in items_of(value))
    if field.kind not in _TEXT_KINDS:
        return value
    if not field.is_list:
        return change(str(value))
    new_items = []
    for item in items_of(value):
        new_item = change(item)
        if new_item.strip() or new_item == item:
            new_items.append(new_item)
    return tuple(new_items)


def _entry_with_texts_changed(field: Field, item: str, change: Callable[[str], str]) -> str:
    entry = json.loads(item)
    for member in field.members:
        old_value = member.value_in(entry)
        new_value = _with_texts_changed(member, old_value, change)
        if new_value != old_value:
            entry[member.name] = member.plain(new_value)
    return record_text(entry)
