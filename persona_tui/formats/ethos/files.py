"""The three files of an Ethos personality, as lists of lines within their joined text."""

import re
from functools import cached_property

from persona_tui.formats.bundle import Bundle
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch

SOUL = "SOUL.md"
CONFIG = "config.yaml"
TOOLS = "toolset.yaml"
FILE_NAMES = (SOUL, CONFIG, TOOLS)
BUNDLE = Bundle(*FILE_NAMES)


class EthosFile:
    """One file of the joined text. Its lines count from 0, and offsets are into the joined text."""

    def __init__(self, joined_text: str, text: str = "", start: int = 0) -> None:
        self.joined_text = joined_text
        self.text = text
        self.start = start

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, first: int = 0, last: int = -1) -> tuple[int, int]:
        """Return the offsets of a range of lines, which is the whole file by default."""
        return self._line_starts[first], self._line_starts[last] + len(self.lines[last])

    def fix(self, label: str, first: int, last: int, text: str, *, certain: bool = False) -> Fix | None:
        """Return a fix that replaces these lines with `text`, or None if its offsets would be inexact."""
        if not self._has_exact_offsets:
            return None
        start, end = self.span(first, last)
        return Fix(label, Patch(start, end, text), certain=certain)

    def line_fix(self, label: str, index: int, text: str) -> Fix | None:
        return self.fix(label, index, index, text)

    def finding(
        self, rule: LintRule, index: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        return Finding(rule, message, self._first_line_number + index, field, fix=fix)

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [self.start]
        for line_break in re.finditer("\n", self.text):
            starts.append(self.start + line_break.end())
        return starts

    @cached_property
    def _first_line_number(self) -> int:
        return self.joined_text.count("\n", 0, self.start) + 1

    @cached_property
    def _has_exact_offsets(self) -> bool:
        """False if joining escaped one of its lines, or if its heading is repeated."""
        return self.joined_text.startswith(self.text, self.start)


def files_in(joined_text: str) -> dict[str, EthosFile]:
    files = {}
    for name, file in BUNDLE.split(joined_text).items():
        files[name] = EthosFile(joined_text, file.text, file.start)
    return files
