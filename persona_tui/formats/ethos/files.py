"""The files of a personality, and where each lies in the one text that is edited."""

import re
from dataclasses import dataclass
from functools import cached_property

from persona_tui.formats import bundle
from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.patch import Patch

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
