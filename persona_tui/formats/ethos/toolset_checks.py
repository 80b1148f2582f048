"""What Ethos would ignore or misread in toolset.yaml."""

import re
from collections.abc import Iterator

from persona_tui.formats.ethos.access import KNOWN_TOOLS
from persona_tui.formats.ethos.files import TOOLS, EthosFile
from persona_tui.formats.ethos.lines import margin_of, trimmed, unquoted
from persona_tui.formats.ethos.toolset import other_lines_in, tools_in
from persona_tui.model.fields import TOOLSET
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

# A comment, a document marker, an empty item, an empty list or a bare key.
_HARMLESS_LINE = lazy_pattern(r"#.*|---|\.\.\.|-|\[\]|\w+:", re.DOTALL)
_COMMENT_START = lazy_pattern(r"\s#")
_MISSPELLING_LIKENESS = 0.88  # High, as Ethos has many tools with similar names, such as team_memory_read.


def toolset_findings(file: EthosFile, *, allows_all: bool) -> Iterator[Finding]:
    if allows_all:
        message = f"{TOOLS} is missing or empty, so Ethos allows every built-in tool; list those it needs"
        fix = Fix("Allow no tools", values={TOOLSET: ()})
        yield file.finding(LintRule.EVERY_TOOL, 0, message, TOOLSET, fix)
    for index, name in tools_in(file.lines).items():
        if finding := _misread_name(file, index, name) or _misspelt_name(file, index, name):
            yield finding
    for index, line in other_lines_in(file.lines).items():
        if not _HARMLESS_LINE.fullmatch(line):
            message = f"Ethos ignores {quoted(line)}; write each tool on a line that starts with `- `"
            # The tool on this line is lost, so this is worse than in config.yaml.
            yield file.finding(LintRule.IGNORED_LINE, index, message, TOOLSET).with_severity(Severity.ERROR)


def _misread_name(file: EthosFile, index: int, name: str) -> Finding | None:
    before_comment, *comments = _COMMENT_START.split(name, maxsplit=1)
    intended = unquoted(trimmed(before_comment))
    if intended == name:
        return None
    line = file.lines[index]
    fixed = line.replace(name, intended, 1)
    if comments:
        fixed = f"{margin_of(line)}#{comments[0]}\n{fixed}"
    # Not certain, as the agent gains a tool that it does not have now.
    fix = file.line_fix("Leave the name alone on its line", index, fixed)
    message = f"Ethos takes quotes and comments as part of a tool's name; write only {quoted(intended)}"
    return file.finding(LintRule.TOOL_NAME, index, message, TOOLSET, fix)


def _misspelt_name(file: EthosFile, index: int, name: str) -> Finding | None:
    if name in KNOWN_TOOLS:
        return None
    meant = nearest(name, KNOWN_TOOLS, _MISSPELLING_LIKENESS)
    if meant is None:
        return None
    fix = file.line_fix(f"Write {meant}", index, file.lines[index].replace(name, meant, 1))
    message = f"Ethos has no built-in tool {quoted(name)}; {did_you_mean(meant)}"
    return file.finding(LintRule.UNKNOWN_TOOL, index, message, TOOLSET, fix)
