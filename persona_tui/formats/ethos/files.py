"""The files of an Ethos personality, and the line syntax of config.yaml and toolset.yaml."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from persona_tui.formats.bundle import Bundle
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted

FILES = SOUL, CONFIG, TOOLS = "SOUL.md", "config.yaml", "toolset.yaml"
BUNDLE = Bundle(*FILES)

SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
"""The characters that JavaScript trims. Python's differ slightly."""
LINE_BREAK = re.compile("[\n\r\u2028\u2029]")
KEY = re.compile(r"[A-Za-z0-9_.]+")
QUOTES = ("'", '"')
SAFETY = "safety"
NO_TOOLS = "# No tools. Keep this line: an empty file would allow every tool."

_KEY_LINE = re.compile(rf"({KEY.pattern}):(.*)")
_YAML_PUNCTUATION = re.compile(r"""\A(?:[\[\]{},#&*!|>%@`]|[-?:](?:\s|\Z))|:(?:\s|\Z)|\s#""")


@dataclass(frozen=True)
class File:
    """One file of the joined text. Its lines count from 0, and offsets are into the joined text."""

    joined_text: str
    text: str = ""
    start: int = 0

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, first: int = 0, last: int = -1) -> tuple[int, int]:
        return self._starts[first], self._starts[last] + len(self.lines[last])

    def fix(self, label: str, first: int, last: int, text: str, *, certain: bool = False) -> Fix | None:
        """Return a fix that replaces these lines with `text`, or None if its offsets would be inexact."""
        patch = Patch(*self.span(first, last), text)
        return Fix(label, patch, certain=certain) if self._is_verbatim else None

    def finding(
        self, rule: LintRule, index: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        return Finding(rule, message, self._first_line + index, field, fix=fix)

    @cached_property
    def _starts(self) -> list[int]:
        return [self.start, *(self.start + found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _first_line(self) -> int:
        return self.joined_text.count("\n", 0, self.start) + 1

    @cached_property
    def _is_verbatim(self) -> bool:
        """False if a line of it was escaped, or its heading is repeated, so that its offsets are inexact."""
        return self.joined_text.startswith(self.text, self.start)


class Entry(NamedTuple):
    """A line that starts with a key."""

    key: str
    line: int
    rest: str
    """What follows the colon."""

    @property
    def written(self) -> str:
        return trimmed(self.rest)

    @property
    def value(self) -> str:
        return unquoted(self.written)

    @property
    def quote(self) -> str:
        """The quote character at both ends of the value, if any."""
        written = self.written
        return written[0] if len(written) > 1 and written[0] == written[-1] and written[0] in QUOTES else ""


@dataclass
class Block:
    """A bare key, and the indented lines and list items under it."""

    head: Entry
    lines: list[int] = field(default_factory=list)


class Config:
    """config.yaml as Ethos reads it, except that a line that ends in CR is read, though Ethos skips it."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.entries: list[Entry] = []
        """The keys that have a value, repeats included."""
        self.blocks: list[Block] = []
        self.comments: list[str] = []
        self.ignored_lines: list[int] = []
        """The indexes of the lines that are neither entries, blocks nor comments."""
        block = None
        for index, line in enumerate(self.lines):
            content = trimmed(line)
            if content.startswith("#"):
                self.comments.append(content)
            elif entry := entry_in(line, index):
                if entry.rest:
                    self.entries.append(entry)
                block = None if entry.written else Block(entry)
                if block:
                    self.blocks.append(block)
            elif block and content and line.startswith((" ", "\t", "- ")):
                block.lines.append(index)
            elif content not in ("", "---", "..."):
                self.ignored_lines.append(index)
                block = None
        self.last = {entry.key: entry for entry in self.entries}

    def value(self, key: str) -> str:
        return self.last[key].value if key in self.last else ""

    @property
    def is_flat(self) -> bool:
        if any(block.lines and block.head.key != SAFETY for block in self.blocks):
            return False
        ignored = (self.lines[index] for index in self.ignored_lines)
        return all(line[0] not in SPACE and ":" in line for line in ignored)

    def children(self, block: Block) -> list[Entry]:
        """Return the keys directly under a bare key."""
        depth = indent_of(self.lines[block.lines[0]]) if block.lines else 0
        found = (entry_in(self.lines[index][depth:], index) for index in block.lines)
        return [entry for entry in found if entry and indent_of(self.lines[entry.line]) == depth]

    def edited(self, sources: Mapping[str, str | None], renamed: Mapping[str, str]) -> str:
        """Return the text with keys renamed and set. None removes a key and its repeats."""
        lines, added = list(self.lines), []
        places = {block.head.key: block.head for block in self.blocks if not block.lines} | self.last
        for old, new in renamed.items():
            places[new] = entry = places.pop(old)
            lines[entry.line] = new + lines[entry.line].removeprefix(old)
        for key, source in sources.items():
            if source is not None and key in places:
                lines[places[key].line] = self.line_with_value(places[key]._replace(key=key), source)
            elif source is not None:
                added.append(f"{key}: {source}")
        removed = {entry.line for entry in self.entries if sources.get(entry.key, "") is None}
        lines = [line for index, line in enumerate(lines) if index not in removed]
        _add_lines(lines, added)
        return "\n".join(lines)

    def line_with_value(self, entry: Entry, source: str) -> str:
        """Return an entry's line with another value and the same spacing."""
        before, _, after = entry.rest.partition(entry.written) if entry.written else (" ", "", "")
        end = "\r" if self.lines[entry.line].endswith("\r") else ""
        return f"{entry.key}:{before}{source}{after}{end}"


def files_in(text: str) -> dict[str, File]:
    return {name: File(text, *member) for name, member in BUNDLE.split(text).items()}


def trimmed(text: str) -> str:
    return text.strip(SPACE)


def entry_in(line: str, index: int) -> Entry | None:
    found = _KEY_LINE.fullmatch(line.removesuffix("\r"))
    return Entry(found[1], index, found[2]) if found and not LINE_BREAK.search(found[2]) else None


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def unquoted(written: str) -> str:
    """Remove one quote from each end, whatever the other end has, as Ethos does."""
    inner = written[1:] if written.startswith(QUOTES) else written
    return inner[:-1] if inner.endswith(QUOTES) else inner


def with_quoting(value: str, old: Entry | None, *, is_list: bool) -> str:
    """Return a value as its line must hold it. Nothing is escaped, as Ethos undoes no escape.

    The line keeps its quoting, unless that would make it invalid as YAML for the first time.
    """
    if old and old.quote:
        can_stay = old.quote not in value or old.quote in old.value
        return f"{old.quote}{value}{old.quote}" if can_stay else f'"{value}"'
    had_punctuation = old is not None and _YAML_PUNCTUATION.search(old.written)
    looks_plain = is_list or had_punctuation or not _YAML_PUNCTUATION.search(value)
    return value if value and looks_plain and unquoted(trimmed(value)) == value else f'"{value}"'


def tools_in(lines: list[str]) -> dict[int, str]:
    """Return the tools' names by line index."""
    return {i: trimmed(line[2:]) for i, line in enumerate(map(trimmed, lines)) if line.startswith("- ")}


def other_lines_in(lines: list[str]) -> dict[int, str]:
    """Return the comments and other lines that name no tool, by line index."""
    contents = enumerate(map(trimmed, lines))
    return {i: line for i, line in contents if line not in ("", NO_TOOLS) and not line.startswith("- ")}


def is_plain_list(lines: list[str]) -> bool:
    return all(line.startswith("#") for line in other_lines_in(lines).values())


def with_tools(text: str, names: tuple[str, ...] | None) -> str | None:
    """Return toolset.yaml with these tools, never empty. To allow every tool, return None: no file."""
    lines = text.split("\n")
    if names is None:
        if other_lines_in(lines):
            problem = f"allowing every tool means deleting {TOOLS}, and the comments in it with it"
            raise InvalidValueError(problem, "remove them first, or list the tools")
        return None
    for name in names:
        if not name or LINE_BREAK.search(name):
            raise InvalidValueError(f"{quoted(name)} is not a tool's name", "give each name on one line")
    lines = _spliced(lines, names)
    if names:
        lines = [line for line in lines if trimmed(line) != NO_TOOLS]
    elif not any(trimmed(line).startswith("#") for line in lines):
        _add_lines(lines, [NO_TOOLS])
    return "\n".join(lines)


def _spliced(lines: list[str], names: tuple[str, ...]) -> list[str]:
    tools = tools_in(lines)
    if not tools:
        _add_lines(lines, [f"- {name}" for name in names])
        return lines
    places, rows = list(tools), [[line] for line in lines]
    dash = lines[places[0]][: indent_of(lines[places[0]])] + "- "
    for old, new in differences(list(tools.values()), names):
        for index in old:
            rows[places[index]] = []
        added = [dash + names[index] for index in new]
        if old or not old.start:
            rows[places[old.start]][:0] = added
        else:
            rows[places[old.start - 1]] += added
    return [line for row in rows for line in row]


def _add_lines(lines: list[str], new: list[str]) -> None:
    """Append lines, keeping the text's final newline or its lack of one."""
    end = len(lines) - 1 if lines[-1:] == [""] else len(lines)
    lines[end:end] = new
