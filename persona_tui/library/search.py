"""Searching the library: words that match any text, and filters by tool, runtime, kind and state."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.base import FileKind
from persona_tui.formats.registry import registered
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.access import ABILITIES, OTHER_TOOL
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.word_forms import unaccented

_PHRASE = r'"(?P<phrase>[^"]+)"?'  # The closing quote may not have been typed yet.
_FILTER = r"(?P<minus>-?)(?P<name>tool|runtime|kind|is):(?P<value>\S*)"
_WORD = r'(?P<word>[^\s"]+)'
_TERM = lazy_pattern(f"{_PHRASE}|{_FILTER}|{_WORD}")
_CHANGED = "changed"
# How much of a very long line is shown around a match.
_CHARACTERS_BEFORE = 200
_CHARACTERS_AFTER = 400


class SearchFilter(NamedTuple):
    """A term such as `tool:bash`, or `-tool:bash` for its opposite."""

    name: str
    value: str
    is_negated: bool

    def accepts(self, entry: LibraryEntry, changed: Collection[Path]) -> bool:
        if self.name == "tool":
            matches = _has_tool(entry, self.value)
        elif self.name == "runtime":
            matches = entry.runtime == self.value
        elif self.name == "kind":
            matches = entry.kind == self.value
        elif self.value == Origin.USER:
            matches = entry.is_users
        else:
            matches = self.value == _CHANGED and entry.real_path in changed
        return matches != self.is_negated


class MatchingLine(NamedTuple):
    number: int | None
    """None for JSON, where the searched text is not the file's own."""
    text: str
    phrase: str
    """The word that matched, as the file spells it."""


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...] = ()
    """A phrase in double quotes is one word."""
    filters: tuple[SearchFilter, ...] = ()

    @classmethod
    def of(cls, text: str) -> "Query":
        words = []
        filters = []
        for term in _TERM.finditer(unaccented(text)):
            if not term["name"]:
                words.append(term["phrase"] or term["word"])
            elif term["value"]:
                filters.append(SearchFilter(term["name"], term["value"], is_negated=bool(term["minus"])))
        return cls(tuple(words), tuple(filters))

    @property
    def wants_changes(self) -> bool:
        return any((name, value) == ("is", _CHANGED) for name, value, _ in self.filters)

    @property
    def asks_for_kind(self) -> bool:
        return any(name == "kind" for name, _, _ in self.filters)

    @property
    def asks_for_users(self) -> bool:
        """Whether it asks for the agents in the home folder."""
        return SearchFilter("is", Origin.USER, is_negated=False) in self.filters

    @property
    def problem(self) -> str:
        """The error for a filter with an unknown value, or an empty string."""
        runtimes = {format_class.runtime for format_class in registered() if format_class.runtime}
        known_values = {
            "is": [_CHANGED, Origin.USER],
            "runtime": sorted(runtimes),
            "kind": list(map(str, FileKind)),
        }
        for name, value, _ in self.filters:
            if name in known_values and value not in known_values[name]:
                return f"`{name}:` takes {', '.join(known_values[name])}"
        return ""

    def lets_through(self, entry: LibraryEntry, changed: Collection[Path]) -> bool:
        """Return whether an entry passes every filter."""
        return all(search_filter.accepts(entry, changed) for search_filter in self.filters)

    def has_word(self, entry: LibraryEntry, word: str) -> bool:
        return word in entry.folded_text or word in entry.folded_names

    def matching_line(self, entry: LibraryEntry) -> MatchingLine | None:
        """Return the first line that holds one of the words."""
        for word in self.words:
            offset = entry.folded_text.find(word)
            if offset < 0:
                continue
            line_start = entry.text.rfind("\n", 0, offset) + 1
            start = max(line_start, offset - _CHARACTERS_BEFORE)
            line = entry.text[start : offset + _CHARACTERS_AFTER].partition("\n")[0]
            is_json = entry.document is not None and entry.document.format.language == "json"
            number = None if is_json else entry.text.count("\n", 0, offset) + 1
            return MatchingLine(number, line.strip(), entry.text[offset : offset + len(word)])
        return None


def _has_tool(entry: LibraryEntry, name: str) -> bool:
    """The name is an ability, or a tool. An agent with every tool has those of its own runtime."""
    access = entry.access
    if access is None:
        return False
    return any(name in (grant.kind, grant.name.lower()) for grant in access.of_kind(*ABILITIES, OTHER_TOOL))
