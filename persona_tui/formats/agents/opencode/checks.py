"""Finds what OpenCode rejects or ignores in an agent. One wrong value stops the whole program."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent, front_matter_data
from persona_tui.formats.agents.opencode.loader import can_read_front_matter, keys_retried_as_text
from persona_tui.formats.agents.opencode.parsing import ParsedOpenCode
from persona_tui.formats.agents.opencode.permissions import TOOLS
from persona_tui.formats.agents.opencode.rules import (
    COVERED_BY_EDIT,
    LIST_KEY,
    MAP_KEY,
    VERSION_1_NAMES,
    VERSION_2_NAMES,
    is_valid_entry,
    is_valid_map,
    rules_at,
)
from persona_tui.model.access_rules import overridden_rules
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
    return replace(finding, is_harmless=_is_repaired_without_loss(parsed, finding))


def _is_repaired_without_loss(parsed: ParsedMarkdownAgent, finding: Finding) -> bool:
    """Only a one-line description is known to be. Any other value with a colon would become text too."""
    patch = finding.fix.patch if finding.fix else None
    if patch is None or "\n" in parsed.text[patch.start : patch.end]:
        return False
    return finding.field == "description" and keys_retried_as_text(parsed) == {"description"}


def key_findings(parsed: ParsedOpenCode) -> Iterator[Finding]:
    keys = front_matter_data(parsed)
    yield from _bad_value_findings(parsed, keys)
    model = parsed.values.get(MODEL)
    if model and not re.fullmatch(MODEL_PATTERN, str(model)):
        message = f"each run fails, as the model {model} has no provider; write it as provider/id"
        yield parsed.key_finding("model", LintRule.UNKNOWN_MODEL, message, Severity.ERROR)
    permission = keys.get("permission")
    if isinstance(permission, dict):
        yield from _permission_findings(parsed, list(permission))
    if LIST_KEY in keys:
        yield from _list_findings(parsed, keys[LIST_KEY])
    yield from _overridden_findings(parsed)


def _bad_value_findings(parsed: ParsedMarkdownAgent, keys: Mapping[str, Any]) -> Iterator[Finding]:
    problems = {}
    if not _is_map_of_booleans(keys.get("tools", {})):
        problems["tools"] = "`tools` is not a map of true and false; use `permission`"
    if keys.get("color") == "":
        problems["color"] = "`color` is empty; put quotes around a value that starts with #"
    if "mode" in parsed.unreadable:
        problems["mode"] = "`mode` is not subagent, primary or all; choose one"
    if not is_valid_map(keys.get("permission", {})):
        problems["permission"] = "a permission is not allow, ask or deny; choose one"
    for key, problem in problems.items():
        yield parsed.key_finding(key, LintRule.BAD_VALUE, f"{WILL_NOT_START}, as {problem}")


def _permission_findings(parsed: ParsedMarkdownAgent, names: list[str]) -> Iterator[Finding]:
    for name in names:
        if name in TOOLS:
            continue
        if name in VERSION_1_NAMES:
            old_name = VERSION_1_NAMES[name]
            message = f"OpenCode 1 has no permission `{name}`; write `{old_name}`, which both versions read"
            yield parsed.key_finding(MAP_KEY, LintRule.UNKNOWN_TOOL, message)
            continue
        meant = "edit" if name in COVERED_BY_EDIT else nearest(name, TOOLS, VERY_LIKELY)
        if meant:
            message = f"OpenCode has no permission `{name}`, so it does nothing; {did_you_mean(meant)}"
            yield parsed.key_finding("permission", LintRule.UNKNOWN_TOOL, message)


def _list_findings(parsed: ParsedOpenCode, entries: object) -> Iterator[Finding]:
    if not isinstance(entries, list):
        problem = f"`{LIST_KEY}` is not a list, so OpenCode 1 ignores it and OpenCode 2 skips this agent"
        yield parsed.key_finding(
            LIST_KEY, LintRule.UNKNOWN_KEY, f"{problem}; write `{MAP_KEY}`", Severity.ERROR
        )
        return
    if rules_at(parsed.loaded_keys).needs_version_2:
        problem = f"OpenCode 1 ignores `{LIST_KEY}`, so there it limits no tool"
    else:
        problem = f"OpenCode 1 ignores `{LIST_KEY}`, and OpenCode 2 reads nothing but that list"
    yield parsed.key_finding(
        LIST_KEY, LintRule.RUNTIME_VERSION, f"{problem}; `{MAP_KEY}` alone works in both"
    )
    assert parsed.rule_list
    for node, entry in zip(parsed.rule_list.items, entries, strict=True):
        if not is_valid_entry(entry):
            hint = "give it an action, a resource and an effect of allow, ask or deny"
            message = f"OpenCode 2 skips this agent, as a rule is not valid; {hint}"
            yield parsed.finding(LintRule.BAD_VALUE, node.start, message)
        elif meant := _action_meant_by(entry["action"]):
            message = (
                f"OpenCode 2 has no action `{entry['action']}`, so it does nothing; {did_you_mean(meant)}"
            )
            yield parsed.finding(LintRule.UNKNOWN_TOOL, node.start, message)


def _action_meant_by(action: str) -> str | None:
    """Return the action that a wrong one stands for. Plugins and MCP servers add actions of any name."""
    actions = [VERSION_2_NAMES.get(tool, tool) for tool in TOOLS]
    if action in actions:
        return None
    if action in COVERED_BY_EDIT:
        return "edit"
    return VERSION_2_NAMES.get(action.lower()) or nearest(action, actions, VERY_LIKELY)


def _overridden_findings(parsed: ParsedOpenCode) -> Iterator[Finding]:
    versions = rules_at(parsed.loaded_keys)
    groups = [versions.version_1]
    if parsed.rule_list is not None:
        groups.append(versions.version_2)
    for in_file_order in groups:
        rules = in_file_order[::-1]
        for index, winner_index in overridden_rules(rules).items():
            rule = rules[index]
            problem = f"{rule} never applies, as the last match wins and {rules[winner_index]} comes later"
            yield Finding(LintRule.OVERRIDDEN_RULE, f"{problem}; move it below that, or remove it", rule.line)


def _is_map_of_booleans(tools: object) -> bool:
    if not isinstance(tools, dict):
        return False
    return all(str(switch).lower() in ("true", "false") for switch in tools.values())
