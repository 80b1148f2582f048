"""The files of an Ethos personality, and the line syntax of config.yaml and toolset.yaml."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from persona_tui.formats import bundle
from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.text import Patch
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import TOOLSET
from persona_tui.model.sequences import differences
from persona_tui.model.text import quoted

FILES = SOUL, CONFIG, TOOLS = "SOUL.md", "config.yaml", "toolset.yaml"

SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
"""What JavaScript trims, which is not quite what Python does."""
LINE_BREAK = re.compile("[\n\r\u2028\u2029]")


def trimmed(text: str) -> str:
    return text.strip(SPACE)


def add_lines(lines: list[str], new: list[str]) -> None:
    """At the end, so that the text keeps its final newline or its lack of one."""
    end = len(lines) - (lines[-1:] == [""])
    lines[end:end] = new


@dataclass(frozen=True)
class File:
    """Lines are counted from 0 within the file. Spans, patches and findings are placed in the whole."""

    whole: str
    text: str = ""
    start: int = 0

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [self.start, *(self.start + found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _first_line(self) -> int:
        return self.whole.count("\n", 0, self.start) + 1

    @cached_property
    def _is_verbatim(self) -> bool:
        """It is not where a line of it had to be escaped, or its heading was typed twice."""
        return self.whole.startswith(self.text, self.start)

    def span(self, first: int = 0, last: int = -1) -> tuple[int, int]:
        return self._starts[first], self._starts[last] + len(self.lines[last])

    def fix(self, label: str, first: int, last: int, text: str, *, certain: bool = False) -> Fix | None:
        """One that puts `text` in place of these lines."""
        return (
            Fix(label, Patch(*self.span(first, last), text), certain=certain) if self._is_verbatim else None
        )

    def finding(
        self, rule: str, index: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        return Finding(rule, message, self._first_line + index, field, fix=fix)


def files_in(text: str) -> dict[str, File]:
    return {name: File(text, *member) for name, member in bundle.split(text, FILES).items()}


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


def spelt(value: str, old: Entry | None, *, is_list: bool) -> str:
    """Return a value as its line must hold it. Nothing is escaped, as Ethos undoes no escape.

    The line keeps its quoting, unless that would make it invalid as YAML for the first time.
    """
    if old and old.quote:
        can_stay = old.quote not in value or old.quote in old.value
        return f"{old.quote}{value}{old.quote}" if can_stay else f'"{value}"'
    had_punctuation = old is not None and _YAML_PUNCTUATION.search(old.written)
    looks_plain = is_list or had_punctuation or not _YAML_PUNCTUATION.search(value)
    return value if value and looks_plain and unquoted(trimmed(value)) == value else f'"{value}"'


NO_TOOLS = "# No tools. Keep this line: an empty file would allow every tool."

_HARMLESS = re.compile(r"#.*|---|\.\.\.|-|\[\]|\w+:", re.DOTALL)
_COMMENT = re.compile(r"\s#")


def tools_in(lines: list[str]) -> dict[int, str]:
    """Each name, by its line."""
    return {i: trimmed(line[2:]) for i, line in enumerate(map(trimmed, lines)) if line.startswith("- ")}


def remarks_in(lines: list[str]) -> dict[int, str]:
    """All else that its author wrote, by line."""
    contents = enumerate(map(trimmed, lines))
    return {i: line for i, line in contents if line not in ("", NO_TOOLS) and not line.startswith("- ")}


def is_plain_list(lines: list[str]) -> bool:
    return all(line.startswith("#") for line in remarks_in(lines).values())


def with_tools(text: str, names: tuple[str, ...] | None) -> str | None:
    """None is no file. The text is never empty."""
    lines = text.split("\n")
    if names is None:
        if remarks_in(lines):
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
        add_lines(lines, [NO_TOOLS])
    return "\n".join(lines)


def _spliced(lines: list[str], names: tuple[str, ...]) -> list[str]:
    tools = tools_in(lines)
    if not tools:
        add_lines(lines, [f"- {name}" for name in names])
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


def toolset_findings(file: File, *, allows_all: bool) -> Iterator[Finding]:
    if allows_all:
        message = f"{TOOLS} is missing or empty, so Ethos allows every built-in tool; list those it needs"
        fix = Fix("Allow no tools", values={TOOLSET: ()}, certain=False)
        yield file.finding("every-tool", 0, message, TOOLSET, fix)
    for index, name in tools_in(file.lines).items():
        bare, *comment = _COMMENT.split(name, maxsplit=1)
        if (meant := unquoted(trimmed(bare))) != name:
            line = file.lines[index]
            margin = line[: indent_of(line)]
            fixed = "".join(f"{margin}#{text}\n" for text in comment) + line.replace(name, meant, 1)
            # Not certain, as the agent gains a tool that it does not have now.
            unquote = file.fix("Leave the name alone on its line", index, index, fixed)
            message = f"Ethos takes quotes and comments as part of a tool's name; write only {quoted(meant)}"
            yield file.finding("tool-name", index, message, TOOLSET, unquote)
    for index, line in remarks_in(file.lines).items():
        if not _HARMLESS.fullmatch(line):
            message = f"Ethos ignores {quoted(line)}; write each tool on a line that starts with `- `"
            yield file.finding("ignored-line", index, message, TOOLSET)
