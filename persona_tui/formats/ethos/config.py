"""The line syntax of config.yaml, which only looks like YAML."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from persona_tui.formats.ethos.files import LINE_BREAK, SPACE, add_lines, trimmed

KEY = re.compile(r"[A-Za-z0-9_.]+")
QUOTES = ("'", '"')
SAFETY = "safety"

_KEY_LINE = re.compile(rf"({KEY.pattern}):(.*)")
_YAML_PUNCTUATION = re.compile(r"""\A(?:[\[\]{},#&*!|>%@`]|[-?:](?:\s|\Z))|:(?:\s|\Z)|\s#""")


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
        """The one that is at both ends, if any."""
        written = self.written
        return written[0] if len(written) > 1 and written[0] == written[-1] and written[0] in QUOTES else ""


@dataclass
class Block:
    """A bare key, and the indented lines and list items under it."""

    head: Entry
    lines: list[int] = field(default_factory=list)


class Config:
    """A line that ends in CR is read as its author meant it, though Ethos would skip it."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.entries: list[Entry] = []
        """Every line that counts, repeats included."""
        self.blocks: list[Block] = []
        self.comments: list[str] = []
        self.strays: list[int] = []
        """The lines that are none of these."""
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
                self.strays.append(index)
                block = None
        self.last = {entry.key: entry for entry in self.entries}

    def value(self, key: str) -> str:
        return self.last[key].value if key in self.last else ""

    @property
    def is_flat(self) -> bool:
        return not any(block.lines and block.head.key != SAFETY for block in self.blocks) and not any(
            self.lines[index][0] in SPACE or ":" not in self.lines[index] for index in self.strays
        )

    def children(self, block: Block) -> list[Entry]:
        """The keys directly under a bare key."""
        depth = indent_of(self.lines[block.lines[0]]) if block.lines else 0
        found = (entry_in(self.lines[index][depth:], index) for index in block.lines)
        return [entry for entry in found if entry and indent_of(self.lines[entry.line]) == depth]

    def edited(self, spellings: Mapping[str, str | None], renamed: Mapping[str, str]) -> str:
        """The text with these keys set as spelt, or removed with their repeats."""
        lines, added = list(self.lines), []
        places = {block.head.key: block.head for block in self.blocks if not block.lines} | self.last
        for old, new in renamed.items():
            places[new] = entry = places.pop(old)
            lines[entry.line] = new + lines[entry.line].removeprefix(old)
        for key, spelling in spellings.items():
            if spelling is not None and key in places:
                lines[places[key].line] = self.respelt(places[key]._replace(key=key), spelling)
            elif spelling is not None:
                added.append(f"{key}: {spelling}")
        gone = {entry.line for entry in self.entries if spellings.get(entry.key, "") is None}
        lines = [line for index, line in enumerate(lines) if index not in gone]
        add_lines(lines, added)
        return "\n".join(lines)

    def respelt(self, entry: Entry, spelling: str) -> str:
        """Its line with another value, and the same spacing."""
        before, _, after = entry.rest.partition(entry.written) if entry.written else (" ", "", "")
        end = "\r" if self.lines[entry.line].endswith("\r") else ""
        return f"{entry.key}:{before}{spelling}{after}{end}"


def entry_in(line: str, index: int) -> Entry | None:
    found = _KEY_LINE.fullmatch(line.removesuffix("\r"))
    return Entry(found[1], index, found[2]) if found and not LINE_BREAK.search(found[2]) else None


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def unquoted(written: str) -> str:
    """Each end loses one quote, whatever the other end has."""
    inner = written[written.startswith(QUOTES) :]
    return inner[:-1] if inner.endswith(QUOTES) else inner


def spelt(value: str, quote: str = "", *, is_list: bool = False) -> str:
    """Nothing is escaped, as Ethos undoes no escape. `quote` is the one that the line has now."""
    if quote and quote not in value:
        return quote + value + quote
    is_safe = value and unquoted(trimmed(value)) == value and (is_list or not _YAML_PUNCTUATION.search(value))
    return value if is_safe and not quote else f'"{value}"'
