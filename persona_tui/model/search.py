"""Finding and replacing text across a persona's fields."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from persona_tui.model.access_fields import is_access_field
from persona_tui.model.fields import Field, Kind, Value, Values, items_of, record_text

_TEXT_KINDS = (Kind.LINE, Kind.PROSE, Kind.WORDS, Kind.SENTENCES)
_SPACE_OR_WRAP = r"(?:[ \t]*\r?\n[ \t]*| )"


class Match(NamedTuple):
    field: str
    number: int
    """How many matches come before it in the same box of the form."""
    entry: int = 0
    member: str = ""
    """In a list of entries, which entry it is in, and under which key."""


def phrase_pattern(phrase: str, match_case: bool = True, across_lines: bool = True) -> re.Pattern[str]:
    """Return a pattern for a phrase as typed. A space between its words may be a line break in the text."""
    pieces = re.split(r"(?<=\S) (?=\S)", phrase) if across_lines else [phrase]
    return re.compile(_SPACE_OR_WRAP.join(map(re.escape, pieces)), 0 if match_case else re.IGNORECASE)


def find_all(fields: Sequence[Field], values: Values, pattern: re.Pattern[str]) -> Iterator[Match]:
    def numbers(field: Field, value: Value) -> range:
        texts = items_of(value) if field.kind in _TEXT_KINDS else ()
        return range(sum(len(pattern.findall(text)) for text in texts))

    for field in (field for field in fields if field.editable):
        yield from (Match(field.name, number) for number in numbers(field, values[field.name]))
        for index, item in enumerate(items_of(values[field.name]) if field.members else ()):
            for member in field.members:
                found = numbers(member, member.value_in(json.loads(item)))
                yield from (Match(field.name, number, index, member.name) for number in found)


def replace_all(fields: Sequence[Field], values: Values, pattern: re.Pattern[str], new: str) -> Values:
    """Return the fields that change, none of which sets access.

    Raise InvalidValueError if one cannot hold the result.
    """
    changes = {}
    for field in fields:
        if not field.editable or is_access_field(field):
            continue
        value = _mapped(
            field,
            values[field.name],
            lambda text: pattern.sub(lambda found: _wrapped_like(found[0], new), text),
        )
        if value != values[field.name]:
            changes[field.name] = field.accept(value)
    return changes


def _wrapped_like(old: str, new: str) -> str:
    """Give the new words the line breaks that were between the old ones, so that the text stays wrapped."""
    if "\n" in new or "\n" not in old:
        return new
    gaps = chain(re.findall(r"(?<=\S)\s+(?=\S)", old), repeat(" "))
    return re.sub(r"(?<=\S) (?=\S)", lambda _: next(gaps), new)


def _mapped(field: Field, value: Value, change: Callable[[str], str]) -> Value:
    if value is None:
        return None
    if field.members:
        return tuple(_mapped_entry(field, item, change) for item in items_of(value))
    if field.kind not in _TEXT_KINDS:
        return value
    if not field.is_list:
        return change(str(value))
    changed = ((item, change(item)) for item in items_of(value))
    return tuple(new for old, new in changed if new.strip() or new == old)


def _mapped_entry(field: Field, item: str, change: Callable[[str], str]) -> str:
    entry = json.loads(item)
    for member in field.members:
        old = member.value_in(entry)
        if (new := _mapped(member, old, change)) != old:
            entry[member.name] = member.plain(new)
    return record_text(entry)
