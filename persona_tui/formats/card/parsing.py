"""A card's parsed JSON, through which its fields are read and written."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from persona_tui.formats.card.checks import card_findings
from persona_tui.formats.card.fields import (
    BOOK,
    BOOK_FIELD,
    BOOK_PATH,
    LORE_AFTER,
    LORE_BEFORE,
    NOTE,
    NOTE_PATH,
    paths_of,
)
from persona_tui.formats.card.lorebook import constant_lore
from persona_tui.formats.card.versions import SPEC_KEYS, SPECS, CardVersion, likeliest_version
from persona_tui.formats.json_fields import ParsedJson, has_content
from persona_tui.model.blocks import look_up
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import Field, Value, Values, items_of, record_text
from persona_tui.model.findings import Finding
from persona_tui.model.limits import MAX_DIGITS, limit_error_at
from persona_tui.model.lint_rules import Severity
from persona_tui.syntax.json_splice import Records
from persona_tui.syntax.json_tree import Keys, Node, without_surrogates

_ENTRIES_PATH = (*BOOK_PATH, "entries")
_ENTRY_DEFAULTS = {"keys": [], "content": "", "enabled": True, "insertion_order": 100, "extensions": {}}
"""The keys that a lorebook entry must have."""
_V3_ENTRY_DEFAULTS = _ENTRY_DEFAULTS | {"use_regex": False}
_NOTE_DEFAULTS = {"prompt": "", "depth": 4, "role": "system"}
"""What SillyTavern writes for a new Character Note."""


class ParsedCard(ParsedJson):
    """A card. Its paths follow the version in the text, as an old revision's may differ from the file's."""

    title = "this card"
    wrong_type_severity = Severity.WARNING

    def __init__(self, text: str, encoding: Encoding, fields: Sequence[Field]) -> None:
        super().__init__(text, encoding, fields)
        book = self.root.find(BOOK_PATH)
        if book and BOOK in self.fields:
            self.spans = {**self.spans, BOOK: (book.start, book.node.end)}

    @cached_property
    def version(self) -> CardVersion:
        return likeliest_version(self.root.value)

    def write(self, changes: Values) -> Self:
        if NOTE in changes and NOTE in self.paths:
            note = self.root.find(NOTE_PATH)
            if changes[NOTE] and note is None:
                return self.spliced([(NOTE_PATH, _NOTE_DEFAULTS)]).write(changes)
            if changes[NOTE] is None and note and _has_default_options(note.node):
                other_changes = {name: value for name, value in changes.items() if name != NOTE}
                return self.spliced([(NOTE_PATH, None)]).write(other_changes)
        if BOOK not in changes:
            return super().write(changes)
        # The constant lore is not written, as it follows from the entries.
        lore_fields = (BOOK, LORE_BEFORE, LORE_AFTER)
        other_changes = {name: value for name, value in changes.items() if name not in lore_fields}
        card = super().write(other_changes)
        return card._with_lore_entries(items_of(BOOK_FIELD.accept(changes[BOOK])))

    def extras(self) -> Mapping[str, str]:
        extras = {}
        for parent_path, member in self.unknown_members():
            if parent_path == NOTE_PATH or member.key in SPEC_KEYS or not has_content(member.node):
                continue
            # Hosts keep many settings in `extensions`, which are named together.
            key = "extensions" if parent_path == NOTE_PATH[:-1] else member.key
            extras[f"{without_surrogates(key)}:"] = ""
        return extras

    def other_prose(self) -> Mapping[str, str]:
        contents = [str(entry.value.get("content", "")) for entry in self._lore_entries]
        return {BOOK: "\n\n".join(contents)}

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        yield from card_findings(self, self._lore_entries, self.missing_keys())

    def missing_keys(self) -> list[tuple[Keys, object]]:
        """Return the path of each required key that is absent, with the value that is read in its place."""
        required: dict[Keys, object] = {}
        for key, value in SPECS.get(self.version, {}).items():
            required[(key,)] = value
        for name, paths in self.paths.items():
            if not self.fields[name].is_optional:
                required[paths[0]] = self.values[name]
        if self.version in SPECS:
            required["data", "extensions"] = {}
        return [(path, value) for path, value in required.items() if not self.root.find(path)]

    def _paths(self) -> Mapping[str, Sequence[Keys]]:
        paths = {name: paths for name, paths in paths_of(self.version).items() if name in self.fields}
        if not self._can_hold_note():
            paths.pop(NOTE, None)
        return paths

    def _can_hold_note(self) -> bool:
        """Some hosts write `extensions` as a list, or the note as a bare text. Such a card still opens."""
        for path in (NOTE_PATH[:-1], NOTE_PATH):
            member = self.root.find(path)
            if member and member.node.value is not None and not member.node.is_object:
                return False
        return True

    def _value(self, field: Field) -> Value:
        if field.name == BOOK:
            return tuple(_entry_text(entry) for entry in self._lore_entries) or None
        if field.name in (LORE_BEFORE, LORE_AFTER):
            book = look_up(self.root.value, ".".join(BOOK_PATH))
            return constant_lore(book, position=field.name) or None
        return super()._value(field)

    @cached_property
    def _lore_entries(self) -> list[Node]:
        entries = self.root.find(_ENTRIES_PATH)
        if entries is None:
            return []
        return [member.node for member in entries.node.members if member.node.is_object]

    def _with_lore_entries(self, entry_texts: Sequence[str]) -> Self:
        if not self._can_write_lore():
            raise InvalidValueError("this card's lorebook is not a list of entries", "edit it in the source")
        if not entry_texts and not self._lore_entries:
            return self
        unchanged = set(items_of(self.values[BOOK]))
        records = []
        for text in entry_texts:
            record = json.loads(text)
            if text not in unchanged:
                record = _completed_entry(record, self.version)
            records.append(record)
        edits: list[tuple[Keys, object]] = [(_ENTRIES_PATH, Records(records))]
        book = self.root.find(BOOK_PATH)
        if book is None or not book.node.is_object:
            edits.append(((*BOOK_PATH, "extensions"), {}))
        return self.spliced(edits)

    def _can_write_lore(self) -> bool:
        """Return whether this version has a lorebook, and its entries are absent or a list of objects."""
        if self.version not in SPECS:
            return False
        entries = self.root.find(_ENTRIES_PATH)
        if entries is None:
            return True
        return isinstance(entries.node.value, list) and len(entries.node.members) == len(self._lore_entries)


def _has_default_options(note: Node) -> bool:
    """Return whether a note's object holds nothing of the user's besides its text."""
    return note.is_object and {**note.value, "prompt": ""} == _NOTE_DEFAULTS


def _entry_text(entry: Node) -> str:
    """Return a lorebook entry as an item of the lorebook field."""
    try:
        return record_text(json.loads(entry.source))  # Parsed again, as the tree has integers as floats.
    except ValueError:
        problem = f"a number in this entry is too large, or over the limit of {MAX_DIGITS:,} digits"
        raise limit_error_at(entry.text, entry.start, problem, "shorten it") from None


def _completed_entry(entry: dict[str, Any], version: CardVersion) -> dict[str, Any]:
    """Return an entry with the required keys added, if it is new. Raise if a value has the wrong type."""
    for member in BOOK_FIELD.members:
        if entry.get(member.name) is not None:
            member.accept(entry[member.name])
    if "insertion_order" in entry:  # The form does not set this, so the entry is not new.
        return entry
    defaults = _V3_ENTRY_DEFAULTS if version is CardVersion.V3 else _ENTRY_DEFAULTS
    return entry | {key: value for key, value in defaults.items() if key not in entry}
