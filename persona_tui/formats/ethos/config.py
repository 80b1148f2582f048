"""The line syntax of config.yaml, which looks like YAML but is read one line at a time."""

from collections.abc import Mapping
from typing import NamedTuple

from persona_tui.formats.ethos.lines import (
    LINE_BREAK,
    QUOTES,
    SPACE,
    append_lines,
    indent_of,
    trimmed,
    unquoted,
)
from persona_tui.model.patterns import lazy_pattern

KEY = lazy_pattern(r"[A-Za-z0-9_.]+")
SAFETY = "safety"
"""The only key under which Ethos reads indented lines."""

_KEY_LINE = lazy_pattern(rf"({KEY.pattern}):(.*)")
_YAML_PUNCTUATION = lazy_pattern(
    r"\A(?:[\[\]{},#&*!|>%@`]|[-?:](?:\s|\Z))"  # An indicator at the start,
    r"|:(?:\s|\Z)"  # a colon that would end a key,
    r"|\s#"  # or a comment.
)


class ConfigEntry(NamedTuple):
    """A line that starts with a key."""

    key: str
    line: int
    after_colon: str

    @property
    def written(self) -> str:
        """The value with its quotes."""
        return trimmed(self.after_colon)

    @property
    def value(self) -> str:
        return unquoted(self.written)

    @property
    def quote(self) -> str:
        """The quote character at both ends of the value, if any."""
        written = self.written
        if len(written) > 1 and written[0] in QUOTES and written[0] == written[-1]:
            return written[0]
        return ""


class ConfigBlock:
    """A key with no value, and the indexes of the indented lines and list items under it."""

    def __init__(self, head: ConfigEntry) -> None:
        self.head = head
        self.lines: list[int] = []


class Config:
    """config.yaml as Ethos reads it, except that a line that ends in CR is read, though Ethos skips it."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.entries: list[ConfigEntry] = []
        """The keys that have a value, repeats included."""
        self.blocks: list[ConfigBlock] = []
        self.comments: list[str] = []
        self.ignored_lines: list[int] = []
        """The indexes of the lines that are neither entries, blocks nor comments."""
        self._classify_lines()
        self.last = {entry.key: entry for entry in self.entries}
        """Each key's last entry, which is the one that counts."""

    def value(self, key: str) -> str:
        if key not in self.last:
            return ""
        return self.last[key].value

    @property
    def is_flat(self) -> bool:
        """True if it has only unindented `key: value` lines, apart from comments and a `safety` block."""
        for block in self.blocks:
            if block.lines and block.head.key != SAFETY:
                return False
        for index in self.ignored_lines:
            line = self.lines[index]
            if line[0] in SPACE or ":" not in line:
                return False
        return True

    def children(self, block: ConfigBlock) -> list[ConfigEntry]:
        """Return the keys directly under a block's key."""
        if not block.lines:
            return []
        depth = indent_of(self.lines[block.lines[0]])
        children = []
        for index in block.lines:
            line = self.lines[index]
            entry = entry_in(line[depth:], index)
            if entry and indent_of(line) == depth:
                children.append(entry)
        return children

    def edited(self, sources: Mapping[str, str | None], renamed: Mapping[str, str]) -> str:
        """Return the text with keys renamed, then set to their sources. None removes a key's lines."""
        lines = list(self.lines)
        entry_by_key = {block.head.key: block.head for block in self.blocks if not block.lines}
        entry_by_key.update(self.last)
        for old_key, new_key in renamed.items():
            entry = entry_by_key.pop(old_key)
            entry_by_key[new_key] = entry._replace(key=new_key)
            lines[entry.line] = self.line_with_key(entry, new_key)
        new_lines = []
        removed_keys = set()
        for key, source in sources.items():
            if source is None:
                removed_keys.add(key)
            elif key in entry_by_key:
                entry = entry_by_key[key]
                lines[entry.line] = self.line_with_value(entry, source)
            else:
                new_lines.append(f"{key}: {source}")
        removed_lines = {entry.line for entry in self.entries if entry.key in removed_keys}
        lines = [line for index, line in enumerate(lines) if index not in removed_lines]
        append_lines(lines, new_lines)
        return "\n".join(lines)

    def line_with_key(self, entry: ConfigEntry, key: str) -> str:
        return key + self.lines[entry.line].removeprefix(entry.key)

    def line_with_value(self, entry: ConfigEntry, source: str) -> str:
        """Return an entry's line with another value and the same spacing."""
        if entry.written:
            before, _, after = entry.after_colon.partition(entry.written)
            line = f"{entry.key}:{before}{source}{after}"
        else:
            line = f"{entry.key}: {source}"
        if self.lines[entry.line].endswith("\r"):
            line += "\r"
        return line

    def _classify_lines(self) -> None:
        open_block = None
        for index, line in enumerate(self.lines):
            content = trimmed(line)
            if content.startswith("#"):
                self.comments.append(content)
            elif entry := entry_in(line, index):
                if entry.after_colon:
                    self.entries.append(entry)
                open_block = None
                if not entry.written:
                    open_block = ConfigBlock(entry)
                    self.blocks.append(open_block)
            elif open_block and content and line.startswith((" ", "\t", "- ")):
                open_block.lines.append(index)
            elif content not in ("", "---", "..."):
                self.ignored_lines.append(index)
                open_block = None


def entry_in(line: str, index: int) -> ConfigEntry | None:
    match = _KEY_LINE.fullmatch(line.removesuffix("\r"))
    if match is None or LINE_BREAK.search(match[2]):
        return None
    return ConfigEntry(match[1], index, match[2])


def with_quoting(value: str, old: ConfigEntry | None, *, is_list: bool) -> str:
    """Return a value as its line must hold it. Nothing is escaped, as Ethos undoes no escape.

    The line keeps its quoting, unless that would turn valid YAML into invalid YAML.
    """
    double_quoted = f'"{value}"'
    if old and old.quote:
        if old.quote in value and old.quote not in old.value:
            return double_quoted
        return f"{old.quote}{value}{old.quote}"
    if not value or unquoted(trimmed(value)) != value:
        return double_quoted
    had_punctuation = old is not None and _YAML_PUNCTUATION.search(old.written)
    if _YAML_PUNCTUATION.search(value) and not is_list and not had_punctuation:
        return double_quoted
    return value
