"""Checks a Claude Code agent's lists of allowed and denied tools."""

from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.agents.claude.access import access_of
from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.agents.claude.read_back import reads_back
from persona_tui.formats.agents.claude.tools import (
    MAIN_AGENT_ONLY,
    RETIRED_TOOLS,
    TOOLS,
    gives_a_tool,
    tool_name,
)
from persona_tui.formats.front_matter_keys import Style
from persona_tui.formats.markdown.parsing import BLOCK_INDENT, ParsedMarkdown
from persona_tui.model.access import Access
from persona_tui.model.fields import TOOLSET, items_of
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

_MAX_UNKNOWN_TOOLS = 50


class _Diagnosis(NamedTuple):
    problem: str
    hint: str
    replacement: str | None = None


def tool_findings(parsed: ParsedMarkdown) -> Iterator[Finding]:
    for key in parsed.keys:
        field = key.field.name
        if key.style is not Style.NAMES or field not in parsed.written or field in parsed.unreadable:
            continue
        node = parsed.written[field].value
        items = items_of(parsed.values[field])
        if not reads_back(parsed, key):
            source = parsed.scalars.write(", ".join(items), None, BLOCK_INDENT)
            fix = Fix("Rewrite it", node.replaced_by(source))
            message = f"Claude Code misreads this list of tools; write it as `{key.path[0]}: Read, Grep`"
            yield parsed.field_finding(field, LintRule.WRONG_TYPE, message, fix)
        elif field == TOOLSET and not items and node.kind == "scalar":
            fix = Fix("Write []", node.replaced_by("[]"))
            message = "a blank list means no tools at all; write `[]` for that, or remove the key for all"
            yield parsed.field_finding(field, LintRule.BLANK_TOOLS, message, fix)
        else:
            yield from _unknown_tool_findings(parsed, field, items)


def _unknown_tool_findings(parsed: ParsedMarkdown, field: str, items: tuple[str, ...]) -> Iterator[Finding]:
    access = access_of(load(parsed.text))
    unknown_items = [item for item in items if not gives_a_tool(item)]
    cannot_start = field == TOOLSET and len(unknown_items) == len(items) and not access.tools
    for item in unknown_items[:_MAX_UNKNOWN_TOOLS]:
        if not cannot_start and _is_harmless(tool_name(item), field, access):
            continue
        problem, hint, meant = _diagnose(item)
        severity = Severity.WARNING
        if cannot_start:
            problem += ", and with no tool left the agent cannot start"
            severity = Severity.ERROR
        fix = None
        if meant:
            fix = Fix(f"Write {meant}", values={field: _with_replacement(items, item, meant)})
        yield parsed.field_finding(field, LintRule.UNKNOWN_TOOL, f"{problem}; {hint}", fix, severity)


def _is_harmless(name: str, field: str, access: Access) -> bool:
    if name in MAIN_AGENT_ONLY:
        return field != TOOLSET
    if name in RETIRED_TOOLS:
        # Many files still list these, at no cost unless the agent has no other way to edit.
        loses_editing = field == TOOLSET and RETIRED_TOOLS[name] == "Edit" and "Edit" not in access.tools
        return not loses_editing
    return False


def _diagnose(item: str) -> _Diagnosis:
    name = tool_name(item)
    if name in MAIN_AGENT_ONLY:
        return _Diagnosis(f"Claude Code never gives {name} to a subagent", "remove it")
    if successor := RETIRED_TOOLS.get(name):
        return _Diagnosis(f"Claude Code no longer has the tool {name}", did_you_mean(successor), successor)
    problem = f"Claude Code has no tool {quoted(item)}"
    if meant := nearest(name, TOOLS):
        return _Diagnosis(problem, did_you_mean(meant), meant)
    return _Diagnosis(problem, "remove it, or name an MCP server's tool as `mcp__server__tool`")


def _with_replacement(items: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    """Replace an item, and drop any repeats."""
    replaced = []
    for item in items:
        if item == old:
            replaced.append(new)
        else:
            replaced.append(item)
    return tuple(dict.fromkeys(replaced))
