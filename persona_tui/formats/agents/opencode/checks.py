"""Finds what OpenCode rejects or ignores in an agent. One wrong value stops the whole program."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent, front_matter_data
from persona_tui.formats.agents.opencode.loader import can_read_front_matter, keys_retried_as_text
from persona_tui.formats.agents.opencode.permissions import ACTIONS, ANYTHING, COVERED_BY_EDIT, TOOLS
from persona_tui.model.fields import MODEL
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest

WILL_NOT_START = "OpenCode will not start"
MODEL_PATTERN = r"[^/\s]+/\S+"
"""A provider, a slash and a model."""


def yaml_finding(parsed: ParsedMarkdownAgent, finding: Finding) -> Finding:
    """Make a finding of invalid YAML an error, unless OpenCode recovers from it."""
    if not can_read_front_matter(parsed):
        return finding.as_error(
            "OpenCode takes this front matter for prompt text, and gives the agent every tool"
        )
    if keys_retried_as_text(parsed) & {"permission", "tools"}:
        return finding.as_error(WILL_NOT_START)
    return finding


def key_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    keys = front_matter_data(parsed)
    yield from _bad_value_findings(parsed, keys)
    model = parsed.values.get(MODEL)
    if model and not re.fullmatch(MODEL_PATTERN, str(model)):
        message = f"each run fails, as the model {model} has no provider; write it as provider/id"
        yield parsed.key_finding("model", LintRule.UNKNOWN_MODEL, message, Severity.ERROR)
    permission = keys.get("permission")
    if isinstance(permission, dict):
        yield from _permission_findings(parsed, list(permission))


def _bad_value_findings(parsed: ParsedMarkdownAgent, keys: Mapping[str, Any]) -> Iterator[Finding]:
    problems = {}
    if not _is_map_of_booleans(keys.get("tools", {})):
        problems["tools"] = "`tools` is not a map of true and false; use `permission`"
    if keys.get("color") == "":
        problems["color"] = "`color` is empty; put quotes around a value that starts with #"
    if "mode" in parsed.unreadable:
        problems["mode"] = "`mode` is not subagent, primary or all; choose one"
    if not _is_valid_permission(keys.get("permission", {})):
        problems["permission"] = "a permission is not allow, ask or deny; choose one"
    for key, problem in problems.items():
        yield parsed.key_finding(key, LintRule.BAD_VALUE, f"{WILL_NOT_START}, as {problem}")


def _permission_findings(parsed: ParsedMarkdownAgent, names: list[str]) -> Iterator[Finding]:
    if ANYTHING in names[1:]:
        message = 'the last match wins, so `"*"` undoes the permissions above it; put it first'
        yield parsed.key_finding("permission", LintRule.PERMISSION_ORDER, message)
    for name in names:
        if name in TOOLS:
            continue
        meant = "edit" if name in COVERED_BY_EDIT else nearest(name, TOOLS, VERY_LIKELY)
        if meant:
            message = f"OpenCode has no permission `{name}`, so it does nothing; {did_you_mean(meant)}"
            yield parsed.key_finding("permission", LintRule.UNKNOWN_TOOL, message)


def _is_valid_permission(permission: object) -> bool:
    if isinstance(permission, dict):
        return all(map(_is_valid_permission, permission.values()))
    return permission in ACTIONS


def _is_map_of_booleans(tools: object) -> bool:
    if not isinstance(tools, dict):
        return False
    return all(str(switch).lower() in ("true", "false") for switch in tools.values())
