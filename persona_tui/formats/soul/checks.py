"""Finds what OpenClaw ignores or shows badly in SOUL.md and IDENTITY.md."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from persona_tui.formats.bundle import BundledFile
from persona_tui.formats.markdown.keys import EMOJI
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.soul.files import IDENTITY, SOUL
from persona_tui.formats.soul.identity import FIELD_OF_LABEL, IdentityLine, identity_lines
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import quoted

_SHORT_CODE = lazy_pattern(r":[\w+-]+:")
_TWO_LETTERS = lazy_pattern(r"[^\W\d_]{2}")
_ONLY_SCAFFOLDING = lazy_pattern(
    r"(?:\s"
    r"|<!--(?:(?!-->)[\s\S])*+-->"  # A comment.
    r"|^#{1,6}(?:[ \t].*+)?$"  # A heading.
    r"|^-{3,}+$"  # A rule.
    r")++",
    re.MULTILINE,
)


def empty_soul_findings(parsed: ParsedText) -> Iterator[Finding]:
    if _ONLY_SCAFFOLDING.fullmatch(str(parsed.values[PROSE])):
        message = f"{SOUL} has only headings and comments, so it gives no persona; write who the agent is"
        yield parsed.field_finding(PROSE, LintRule.EMPTY_PROMPT, message, severity=Severity.WARNING)


def link_findings(soul_path: Path) -> Iterator[Finding]:
    for path in (soul_path, soul_path.with_name(IDENTITY)):
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(soul_path.parent):
            message = f"OpenClaw may skip {path.name}, as it is a link out of its workspace; copy the file in"
            yield Finding(LintRule.NOT_LOADED, message, severity_override=Severity.WARNING)


def identity_findings(
    parsed: ParsedText, identity: BundledFile, field_lines: Mapping[str, IdentityLine]
) -> Iterator[Finding]:
    """`field_lines` has the line that counts for each field that is set."""
    lines = list(identity_lines(identity.text))
    for name, last in field_lines.items():
        if any(line.label == last.label and line.value not in ("", last.value) for line in lines):
            message = f"{last.label} is set more than once, and only this last line counts; keep one"
            yield parsed.field_finding(name, LintRule.REPEATED_LABEL, message)

    emoji_line = field_lines.get(EMOJI.field.name)
    if emoji_line and not _is_emoji(emoji_line.value):
        message = f"{quoted(emoji_line.value)} is shown wherever the agent's emoji is; give it just the emoji"
        yield parsed.field_finding(EMOJI.field.name, LintRule.NOT_AN_EMOJI, message)

    joins = {}
    for line, below in pairwise(lines):
        is_unset = line.label and FIELD_OF_LABEL[line.label] not in field_lines
        if is_unset and _is_value_of(below, line):
            value = below.text.strip()
            joins[line.label] = Patch(identity.start + line.end, identity.start + below.end, f" {value}")
    for label, patch in joins.items():
        message = f"OpenClaw does not read a value on the line below its label; put it after `{label}:`"
        fix = Fix("Join the lines", patch)
        yield parsed.finding(LintRule.VALUE_BELOW_LABEL, patch.start, message, FIELD_OF_LABEL[label], fix)


def _is_value_of(line: IdentityLine, label_line: IdentityLine) -> bool:
    has_own_label = ":" in line.text.partition("://")[0]  # A URL's colon does not count.
    return line.start == label_line.next_line_start and line.is_prose and not has_own_label


def _is_emoji(value: str) -> bool:
    """Accept a few symbols, or a short code such as `:crab:`, but no words."""
    return bool(_SHORT_CODE.fullmatch(value)) or not _TWO_LETTERS.search(value)
