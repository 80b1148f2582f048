"""A card's lorebook: its entries as a field, and which of them a chat brings into the prompt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from persona_tui.model.blocks import look_up
from persona_tui.model.fields import Field, Kind
from persona_tui.syntax.json_tree import without_surrogates

BOOK, LORE_BEFORE, LORE_AFTER, IN_CHAT = "character_book", "lore_before", "lore_after", "in the chat"
NEW_ENTRY = {"keys": [], "content": "", "enabled": True, "insertion_order": 100, "extensions": {}}
"""The keys that an entry must have."""


def _switch(name: str, label: str, help: str, default: bool = False) -> Field:
    return Field(name, label, Kind.SWITCH, help, default=default, optional=True)


FIELD = Field(
    BOOK,
    "Lorebook",
    Kind.RECORDS,
    "Each entry is sent when one of its keys is in the last two messages.",
    "Lore",
    unset="no entries",
    optional=True,
    aliases=("lorebook",),
    may_repeat=True,
    members=(
        Field(
            "keys", "Keys", Kind.WORDS, "The words that bring this entry in, one on each line.", default=()
        ),
        Field("content", "Content", Kind.PROSE, "What the model is told.", default=""),
        _switch("enabled", "Enabled", "While it is off, the entry is never sent.", default=True),
        _switch("constant", "Always sent", "The entry is sent whatever the chat says."),
        _switch("selective", "Needs 2nd key", "One of the second keys must be in the chat too."),
        Field(
            "secondary_keys",
            "Second keys",
            Kind.WORDS,
            "They count only if it needs a second key.",
            default=(),
        ),
    ),
)

_DIRECTIVE = re.compile(r"^@@.*\n?", re.MULTILINE)
_SCAN_DEPTH = 2
_MOST_ROUNDS = 10
_POSITIONS = {0: LORE_BEFORE, 4: IN_CHAT}
"""SillyTavern's own numbers. Those beside the examples or its author's note count as after the character."""
_REGEX_KEY = re.compile(r"/(.+)/([gimsuy]*)", re.DOTALL)
_REGEX_SCAN_CHARACTERS = 2000


@dataclass(frozen=True)
class Entry:
    data: dict[str, Any]

    def option(self, name: str, default: Any = None) -> Any:
        """Return SillyTavern's copy of an option, else the standard one. One of a wrong type is ignored."""
        for value in (look_up(self.data, f"extensions.{name}"), self.data.get(name)):
            if value is not None and (default is None or isinstance(value, type(default) | float)):
                return value
        return default

    @cached_property
    def text(self) -> str:
        content = self.data.get("content")
        return without_surrogates(_DIRECTIVE.sub("", content).strip()) if isinstance(content, str) else ""

    @property
    def is_enabled(self) -> bool:
        return bool(self.text and self.data.get("enabled", True)) and not self._has_directive(
            "@@dont_activate"
        )

    @property
    def is_constant(self) -> bool:
        return bool(self.data.get("constant")) or self._has_directive("@@activate")

    @property
    def order(self) -> float:
        return order if isinstance(order := self.data.get("insertion_order"), int | float) else 0

    @property
    def position(self) -> str:
        position = self.option("position")
        if isinstance(position, int | float):
            return _POSITIONS.get(int(min(max(position, -1), 9)), LORE_AFTER)
        return LORE_BEFORE if str(position).startswith("before") else LORE_AFTER

    def is_triggered_by(self, text: str, expand: Callable[[str], str]) -> bool:
        def found(name: str) -> list[bool]:
            keys = self.data.get(name)
            texts = (
                (expand(key).strip() for key in keys if isinstance(key, str))
                if isinstance(keys, list)
                else ()
            )
            return [self._has_key(text, key) for key in texts if key]

        if not any(found("keys")):
            return False
        second = found("secondary_keys") if self.data.get("selective") else []
        by_logic = {0: any(second), 1: not all(second), 2: not any(second), 3: all(second)}
        return not second or by_logic.get(self.option("selectiveLogic", 0), False)

    def _has_key(self, text: str, key: str) -> bool:
        if regex := _REGEX_KEY.fullmatch(key):
            return _matches_regex(regex[1], regex[2], text)
        if not self.option("case_sensitive", False):
            text, key = text.lower(), key.lower()
        if key not in text:
            return False
        is_one_word = len(key.split()) == 1 and self.option("match_whole_words", True)
        return not is_one_word or bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text, re.ASCII))

    def _has_directive(self, directive: str) -> bool:
        return any(line.strip() == directive for line in _DIRECTIVE.findall(self.data["content"]))


def entries_in(book: object) -> list[Entry]:
    """Return the entries that can be sent, in the order in which they are."""
    entries = look_up(book, "entries")
    if isinstance(entries, dict):
        entries = list(entries.values())
    every = [Entry(data) for data in entries if isinstance(data, dict)] if isinstance(entries, list) else []
    return sorted((entry for entry in every if entry.is_enabled), key=lambda entry: entry.order)


def active_entries(book: object, messages: Sequence[str], expand: Callable[[str], str]) -> list[Entry]:
    """Return the constant entries, those whose keys are in the last messages, and those they bring in."""
    entries = entries_in(book)
    book_depth = Entry(book).option("scan_depth", _SCAN_DEPTH) if isinstance(book, dict) else _SCAN_DEPTH
    active: dict[int, Entry] = {}
    lore = ""
    for _ in range(1 if look_up(book, "recursive_scanning") is False else _MOST_ROUNDS):
        before = len(active)
        for index, entry in enumerate(entries):
            depth = int(min(max(entry.option("scan_depth", book_depth), 0), len(messages)))
            text = "\n".join(
                ["" if entry.option("exclude_recursion") else lore, *messages[len(messages) - depth :]]
            )
            if index not in active and (entry.is_constant or entry.is_triggered_by(text, expand)):
                active[index] = entry
        if len(active) == before:
            break
        lore = "\n".join(entry.text for entry in active.values() if not entry.option("prevent_recursion"))
    return [active[index] for index in sorted(active)]


def _matches_regex(pattern: str, flags: str, text: str) -> bool:
    """Run a card's regular expression only if it is too simple to take long. Any other matches nothing."""
    bare = re.sub(r"\\s[*+]|\\.|\[[^]]*\]|\(\?:", lambda found: "(" if found[0] == "(?:" else "x", pattern)
    is_simple = len(re.findall("[*+{]", bare)) <= 1 and len(re.findall("[(?]", bare)) <= 4
    if not is_simple or re.search(r"\)[*+{]|(?:\\s[*+]){2}", bare + pattern):
        return False
    try:
        return bool(re.search(pattern, text[-_REGEX_SCAN_CHARACTERS:], re.IGNORECASE if "i" in flags else 0))
    except (re.error, OverflowError):
        return False
