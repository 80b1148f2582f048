"""Which of a lorebook's entries a chat brings into the prompt, by SillyTavern's rules."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from persona_tui.formats.card.fields import LORE_AFTER, LORE_BEFORE
from persona_tui.formats.card.regex_keys import REGEX_KEY, matches_regex
from persona_tui.model.blocks import look_up
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import shortened
from persona_tui.syntax.json_tree import without_surrogates

IN_CHAT = "in the chat"
"""The position of an entry that goes among the messages. The others are LORE_BEFORE and LORE_AFTER."""

_POSITIONS = {0: LORE_BEFORE, 4: IN_CHAT}
"""By SillyTavern's numbers. The others, such as beside the examples or its author's note, count as after."""
_HIGHEST_POSITION = 9

# SillyTavern's numbers for `selectiveLogic`: which of the second keys must be in the chat.
_AND_ANY = 0
_NOT_ALL = 1
_NOT_ANY = 2
_AND_ALL = 3

_DIRECTIVE = lazy_pattern(r"^@@.*\n?", re.MULTILINE)
_DEFAULT_SCAN_DEPTH = 2
_MAX_ROUNDS = 10


def option_in(data: dict[str, Any], name: str, default: Any = None) -> Any:
    """Return SillyTavern's copy of an option, else the standard one. A value of the wrong type is ignored."""
    for value in (look_up(data, f"extensions.{name}"), data.get(name)):
        if value is None:
            continue
        # The JSON tree has every number as a float.
        if default is None or isinstance(value, type(default) | float):
            return value
    return default


class LoreEntry:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    def option(self, name: str, default: Any = None) -> Any:
        return option_in(self.data, name, default)

    @cached_property
    def text(self) -> str:
        """What the model is told: the content without its `@@` directives."""
        content = self.data.get("content")
        if not isinstance(content, str):
            return ""
        return without_surrogates(_DIRECTIVE.sub("", content).strip())

    @property
    def name(self) -> str:
        """Its title, or else its first key, or else the start of its text."""
        keys = self.data.get("keys")
        first_key = keys[0] if isinstance(keys, list) and keys else None
        for name in (self.data.get("comment"), self.data.get("name"), first_key):
            if isinstance(name, str) and name.strip():
                return shortened(without_surrogates(name))
        return shortened(self.text)

    @property
    def is_enabled(self) -> bool:
        if not self.text or not self.data.get("enabled"):
            return False
        return not self._has_directive("@@dont_activate")

    @property
    def is_constant(self) -> bool:
        return bool(self.data.get("constant")) or self._has_directive("@@activate")

    @property
    def order(self) -> float:
        order = self.data.get("insertion_order")
        return order if isinstance(order, int | float) else 0

    @property
    def position(self) -> str:
        position = self.option("position")
        if isinstance(position, int | float):
            number = _clamped(position, -1, _HIGHEST_POSITION)
            return _POSITIONS.get(number, LORE_AFTER)
        if str(position).startswith("before"):
            return LORE_BEFORE
        return LORE_AFTER

    def is_triggered_by(self, text: str, expand: Callable[[str], str]) -> bool:
        """Return whether a text has this entry's keys. `expand` fills in the macros in a key."""
        if not any(self._key_matches("keys", text, expand)):
            return False
        if not self.data.get("selective"):
            return True
        matches = self._key_matches("secondary_keys", text, expand)
        if not matches:
            return True
        result_by_logic = {
            _AND_ANY: any(matches),
            _NOT_ALL: not all(matches),
            _NOT_ANY: not any(matches),
            _AND_ALL: all(matches),
        }
        return result_by_logic.get(self.option("selectiveLogic", _AND_ANY), False)

    def _key_matches(self, list_name: str, text: str, expand: Callable[[str], str]) -> list[bool]:
        """Return, for each usable key in one of the entry's lists, whether the text has it."""
        keys = self.data.get(list_name)
        if not isinstance(keys, list):
            return []
        matches = []
        for written in keys:
            if not isinstance(written, str):
                continue
            if key := expand(written).strip():
                matches.append(self._is_key_in(key, text))
        return matches

    def _is_key_in(self, key: str, text: str) -> bool:
        if regex := REGEX_KEY.fullmatch(key):
            return matches_regex(regex["pattern"], regex["flags"], text)
        if not self.option("case_sensitive", default=False):
            text = text.lower()
            key = key.lower()
        if key not in text:
            return False
        if len(key.split()) == 1 and self.option("match_whole_words", default=True):
            return bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text, re.ASCII))
        return True

    def _has_directive(self, directive: str) -> bool:
        return any(line.strip() == directive for line in _DIRECTIVE.findall(self.data["content"]))


def constant_lore(book: object, position: str) -> str:
    """Return the text that is sent at a position whatever the chat says."""
    texts = []
    for entry in _enabled_entries(book):
        if entry.is_constant and entry.position == position:
            texts.append(entry.text)
    return "\n".join(texts)


def active_entries(book: object, messages: Sequence[str], expand: Callable[[str], str]) -> list[LoreEntry]:
    """Return the constant entries, those whose keys are in the last messages, and those they bring in."""
    if not isinstance(book, dict):
        return []
    entries = _enabled_entries(book)
    book_depth = option_in(book, "scan_depth", _DEFAULT_SCAN_DEPTH)
    rounds = 1 if book.get("recursive_scanning") is False else _MAX_ROUNDS
    active: dict[int, LoreEntry] = {}
    active_lore = ""
    for _ in range(rounds):
        count_before = len(active)
        for index, entry in enumerate(entries):
            if index in active:
                continue
            text = _scanned_text(entry, active_lore, messages, book_depth)
            if entry.is_constant or entry.is_triggered_by(text, expand):
                active[index] = entry
        if len(active) == count_before:
            break
        recursive_entries = [entry for entry in active.values() if not entry.option("prevent_recursion")]
        active_lore = "\n".join(entry.text for entry in recursive_entries)
    return [active[index] for index in sorted(active)]


def _enabled_entries(book: object) -> list[LoreEntry]:
    """Return the entries that can be sent, in the order in which they are sent."""
    records = look_up(book, "entries")
    if isinstance(records, dict):
        records = list(records.values())
    if not isinstance(records, list):
        return []
    entries = [LoreEntry(record) for record in records if isinstance(record, dict)]
    enabled = [entry for entry in entries if entry.is_enabled]
    return sorted(enabled, key=lambda entry: entry.order)


def _scanned_text(entry: LoreEntry, active_lore: str, messages: Sequence[str], book_depth: float) -> str:
    """Return the text that is searched for an entry's keys."""
    depth = _clamped(entry.option("scan_depth", book_depth), 0, len(messages))
    last_messages = messages[len(messages) - depth :]
    lore = "" if entry.option("exclude_recursion") else active_lore
    return "\n".join([lore, *last_messages])


def _clamped(number: float, lowest: int, highest: int) -> int:
    """Return a whole number within the bounds. A card's number may be infinite, which `int` refuses."""
    return int(min(max(number, lowest), highest))
