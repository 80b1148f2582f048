"""Finds what makes Claude Code skip an agent, or ignore one of its values."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from persona_tui.formats.agents.claude.keys import (
    BLOCKING_HOOKS,
    CHOICES,
    COLOURS,
    MODEL_ALIASES,
    REQUIRED_KEYS,
    SKIPS,
    VALID_MODEL,
)
from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.agents.claude.tool_checks import tool_findings
from persona_tui.formats.agents.defaults import agent_slug
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import VERY_LIKELY, nearest, suggestion
from persona_tui.model.text import quoted

_USUAL_NAME = lazy_pattern(r"[a-z0-9-]+")
_LONGEST_NAME = 256


def agent_findings(parsed: ParsedMarkdown) -> Iterator[Finding]:
    if parsed.front.layout.opener is None:
        message = f"{SKIPS}, as it has no front matter; give it a name and a description"
        yield Finding(LintRule.NO_FRONT_MATTER, message, field="name")
        return
    for key in REQUIRED_KEYS:
        if key not in parsed.unreadable:
            yield from _required_key_findings(parsed, key)
    yield from _choice_findings(parsed)
    yield from tool_findings(parsed)
    yield from _hook_findings(parsed)


def why_skipped(key: str, value: str) -> PersonaError | None:
    """Return why Claude Code skips an agent with this name or description, or None if it does not."""
    if not value:
        return PersonaError(f"it has no {key}", "give it one")
    if key == "name" and (value.startswith("-") or ":" in value):
        return PersonaError("a name cannot start with `-` or hold `:`", f"write {agent_slug(value)}")
    if key == "name" and len(value) > _LONGEST_NAME:
        return PersonaError(f"its name has over {_LONGEST_NAME} characters", "shorten it")
    return None


def _required_key_findings(parsed: ParsedMarkdown, key: str) -> Iterator[Finding]:
    value = str(parsed.values[key] or "")
    if reason := why_skipped(key, value):
        rule = LintRule.AGENT_NAME if value else MISSING_RULES[key]
        yield parsed.field_finding(key, rule, f"{SKIPS}, as {reason.message}")
    elif load(parsed.text).text(key) is None:
        node = parsed.written[key].value
        fix = Fix("Put quotes around it", node.replaced_by(parsed.valid_source(value)), certain=node.is_plain)
        message = f"{SKIPS}, as it does not read the {key} {quoted(value)} as text; put quotes around it"
        yield parsed.field_finding(key, LintRule.WRONG_TYPE, message, fix)
    elif key == "name" and not _USUAL_NAME.fullmatch(value):
        slug = agent_slug(value)
        fix = Fix(f"Rename to {slug}", values={key: slug})
        message = f"{quoted(value)} is not in lower case and hyphens, as Claude Code asks; write {slug}"
        finding = parsed.field_finding(key, LintRule.AGENT_NAME, message, fix, Severity.WARNING)
        yield replace(finding, is_harmless=True)


def _choice_findings(parsed: ParsedMarkdown) -> Iterator[Finding]:
    model = str(parsed.values[MODEL] or "")
    if model and not VALID_MODEL.fullmatch(model):
        problem = f"{quoted(model)} is not a model that Claude Code knows, so the agent's requests may fail"
        yield _unknown_value_finding(parsed, MODEL, LintRule.UNKNOWN_MODEL, problem, MODEL_ALIASES)
    for key, choices in CHOICES.items():
        value = parsed.values.get(key)
        is_effort_budget = key == "effort" and str(value).isdecimal()
        if value and value not in choices and not is_effort_budget:
            problem = f"Claude Code ignores {quoted(str(value))} as `{key}`"
            yield _unknown_value_finding(parsed, key, LintRule.UNKNOWN_VALUE, problem, choices)
    # Report only a typo. Real files have many other colours, which just leave the agent without one.
    colour = str(parsed.values["color"] or "")
    if colour not in COLOURS and nearest(colour, COLOURS, VERY_LIKELY):
        problem = f"Claude Code ignores the colour {quoted(colour)}"
        yield _unknown_value_finding(parsed, "color", LintRule.UNKNOWN_VALUE, problem, COLOURS)


def _unknown_value_finding(
    parsed: ParsedMarkdown, field: str, rule: LintRule, problem: str, choices: Collection[str]
) -> Finding:
    value = str(parsed.values[field])
    fix = None
    if meant := nearest(value, choices):
        fix = Fix(f"Write {meant}", values={field: meant})
    return parsed.field_finding(field, rule, f"{problem}; {suggestion(value, choices)}", fix)


def _hook_findings(parsed: ParsedMarkdown) -> Iterator[Finding]:
    hooks = load(parsed.text).keys.get("hooks")
    if hooks in (None, False, ""):
        return
    entry = parsed.front.entries.get("hooks")
    offset = entry.key.start if entry else 0
    if not isinstance(hooks, dict):
        message = f"{SKIPS}, as `hooks` must hold events; indent them under it, such as `PreToolUse:`"
        yield parsed.finding(LintRule.BAD_HOOKS, offset, message)
        return
    for event in BLOCKING_HOOKS:
        matchers = hooks.get(event)
        if matchers is None or (isinstance(matchers, list) and all(map(_is_valid_matcher, matchers))):
            continue
        hint = "make it a list whose items each have `hooks:`, a list of hooks with a `type`"
        yield parsed.finding(LintRule.BAD_HOOKS, offset, f"{SKIPS}, as `{event}` is malformed; {hint}")


def _is_valid_matcher(matcher: object) -> bool:
    if not isinstance(matcher, dict) or not isinstance(matcher.get("hooks"), list):
        return False
    return all(isinstance(hook, dict) and "type" in hook for hook in matcher["hooks"])
