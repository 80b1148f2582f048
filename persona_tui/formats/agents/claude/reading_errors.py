"""Finds why Claude Code does not read a file's front matter as it is written.

A write that would cause one of these errors is refused, so each has its `problem` and `hint` apart.
"""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.agents.claude.loader import DASHES, load
from persona_tui.formats.agents.claude.read_back import safe_quotes_patch
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node

# A text that starts with `name:` or `description:`, and has closing dashes further down.
_KEYS_WITHOUT_OPENER = lazy_pattern(r"\s*+(?=(?:name|description):)(?:.*\n)+?---")


def reading_errors(parsed: ParsedMarkdown, effect: str) -> Iterator[Finding]:
    """`effect` says what Claude Code does with such a file, as the start of a sentence."""
    layout = parsed.front.layout
    if layout.opener is None:
        if _KEYS_WITHOUT_OPENER.match(parsed.text):
            yield _missing_opener_error(parsed.text, effect)
        return
    yield from parsed.opening_findings(effect, may_have_bom=True)
    loaded = load(parsed.text)
    if loaded.end is not None and loaded.end < layout.end:
        yield _early_end_error(parsed, loaded.end)
    elif loaded.error:
        yield from _yaml_errors(parsed, loaded.error, effect)


def _worded(finding: Finding, problem: str, hint: str) -> Finding:
    message = PersonaError(problem, hint).message
    return replace(finding, message=message, problem=problem, hint=hint)


def _missing_opener_error(text: str, effect: str) -> Finding:
    first_key_start = len(text) - len(text.lstrip())
    fix = Fix("Add it", Patch(0, first_key_start, f"{DASHES}\n"))
    problem = f"{effect}, as the opening `{DASHES}` is missing"
    return _worded(Finding(LintRule.NO_FRONT_MATTER, "", fix=fix), problem, "add it as the first line")


def _yaml_errors(parsed: ParsedMarkdown, error: PersonaError, effect: str) -> list[Finding]:
    # Prefer the general Markdown findings, which name each invalid value and have its fix.
    errors = []
    for finding in ParsedMarkdown.findings(parsed):
        if finding.rule is LintRule.INVALID_YAML and finding.fix:
            hint = "write it as an indented `|` block, or in quotes"
            errors.append(_worded(finding, f"{effect}, as {finding.problem}", hint))
    if not errors:
        finding = Finding(LintRule.INVALID_YAML, "", error.line or 1)
        errors.append(_worded(finding, f"{effect}, as {error.problem}", error.hint))
    return [finding.with_severity(Severity.ERROR) for finding in errors]


def _early_end_error(parsed: ParsedMarkdown, offset: int) -> Finding:
    fix = None
    if node := _scalar_at(parsed, offset):
        patch = safe_quotes_patch(parsed.scalars, node)
        fix = Fix("Write the dashes as an escape", patch, certain=not parsed.front.error)
    loaded = load(parsed.text)
    if loaded.error:
        effect = "it cannot read the file"
    elif "tools" in parsed.front.entries and "tools" not in loaded.keys:
        effect = "`tools` becomes prompt text, and the agent gets every tool"
    else:
        effect = "what follows becomes prompt text"
    finding = parsed.finding(LintRule.EARLY_END, offset, "", _field_at(parsed, offset), fix)
    problem = f"Claude Code ends the front matter at this `{DASHES}`, so {effect}"
    return _worded(finding, problem, "reword it, or write `-\\x2d-` inside double quotes")


def _scalar_at(parsed: ParsedMarkdown, offset: int) -> Node | None:
    for entry in parsed.front.entries.values():
        for node in entry.value.walk():
            if node.kind == "scalar" and node.start <= offset < node.end:
                return node
    return None


def _field_at(parsed: ParsedMarkdown, offset: int) -> str | None:
    for name, (start, end) in parsed.spans.items():
        if start <= offset < end:
            return name
    return None
