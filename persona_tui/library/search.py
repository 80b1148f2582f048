"""Searching the library: words that match any text, and filters by tool, runtime and change."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.registry import registered
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.access import ABILITIES, OTHER_TOOL
from persona_tui.model.word_forms import unaccented

_TERM = re.compile(r'"([^"]+)"?|(-?(?:tool|runtime|is)):(\S*)|([^\s"]+)')
_CHANGED = "changed"


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...] = ()
    """A phrase in double quotes is one word."""
    filters: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, text: str) -> "Query":
        terms = _TERM.findall(unaccented(text))
        words = tuple(phrase or word for phrase, _, _, word in terms if phrase or word)
        return cls(words, tuple((name, value) for _, name, value, _ in terms if value))

    @property
    def wants_changes(self) -> bool:
        return any(name.endswith("is") for name, _ in self.filters)

    @property
    def problem(self) -> str:
        """Why a filter can match nothing, if it cannot."""
        known = {
            "is": [_CHANGED],
            "runtime": sorted({one.runtime for one in registered() if one.runtime}),
        }
        for written, value in self.filters:
            name = written.removeprefix("-")
            if name in known and value not in known[name]:
                return f"`{name}:` takes {', '.join(known[name])}"
        return ""

    def lets_through(self, entry: LibraryEntry, changed: Collection[Path]) -> bool:
        """Return whether an entry passes every filter. One that starts with `-` must not match."""

        def matches(name: str, value: str) -> bool:
            if name == "tool":
                return _has_tool(entry, value)
            if name == "runtime":
                return entry.runtime == value
            return value == _CHANGED and entry.real_path in changed

        return all(matches(name.lstrip("-"), value) != name.startswith("-") for name, value in self.filters)

    def has_word(self, entry: LibraryEntry, word: str) -> bool:
        return word in entry.folded_text or word in entry.folded_names

    def matching_line(self, entry: LibraryEntry) -> tuple[int | None, str, str] | None:
        """Return the first line with one of the words: its number in the file, its text, and the word."""
        for word in self.words:
            if (offset := entry.folded_text.find(word)) >= 0:
                start = entry.text.rfind("\n", 0, offset) + 1
                line = entry.text[max(start, offset - 200) : offset + 400].partition("\n")[0]
                is_source = not entry.document or entry.document.format.language != "json"
                number = entry.text.count("\n", 0, offset) + 1 if is_source else None
                return number, line.strip(), entry.text[offset : offset + len(word)]
        return None


def _has_tool(entry: LibraryEntry, name: str) -> bool:
    """The name is an ability, or a tool. An agent with every tool has those of its own runtime."""
    access = entry.access
    if access is None:
        return False
    return any(name in (grant.kind, grant.name.lower()) for grant in access.of_kind(*ABILITIES, OTHER_TOOL))
