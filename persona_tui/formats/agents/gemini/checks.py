"""Finds what makes Gemini CLI reject an agent, skip it, or fail when it is called."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from persona_tui.formats.agents.gemini.access import is_valid_tool
from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent
from persona_tui.formats.places import ARCHIVE
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern

REJECTS = "Gemini CLI rejects this file"
MODEL_PATTERN = r"inherit|auto|pro|flash|gemini-\S+"
UNKNOWN_INPUT = lazy_pattern(r"\$\{(?!(?:query|today|cliVersion|activeModel)\})(\w+)\}")
"""Any `${name}` other than the four that Gemini CLI fills in."""
CARD_KEYS = ("agent_card_url", "agent_card_json")
"""A remote agent has one of these, in place of a prompt."""
_LOCAL_KEYS = ("tools", "mcp_servers", "model", "temperature", "max_turns", "timeout_mins")


def content_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    name = parsed.values["name"]
    if name and not re.fullmatch("[a-z0-9_-]+", str(name)):
        message = f"{REJECTS}, as a name takes only lower case, digits, - and _; change it"
        yield parsed.key_finding("name", LintRule.AGENT_NAME, message)
    kind_entry = parsed.front.entries.get("kind")
    if kind_entry and kind_entry.value.text not in ("local", "remote"):
        message = f"{REJECTS}, as `kind` is not local or remote; remove it"
        yield parsed.key_finding("kind", LintRule.BAD_VALUE, message)
    if kind_entry:
        is_remote = kind_entry.value.text == "remote"
    else:
        is_remote = any(key in parsed.front.entries for key in CARD_KEYS)
    if is_remote:
        yield from _remote_agent_findings(parsed)
    else:
        yield from _local_agent_findings(parsed)


def _remote_agent_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    entries = parsed.front.entries
    if not any(key in entries for key in CARD_KEYS):
        message = f"{REJECTS}, as a remote agent needs `agent_card_url`; add it"
        yield parsed.key_finding("kind", LintRule.MISSING_KEY, message, Severity.ERROR)
    for key in _LOCAL_KEYS:
        if key in entries:
            message = f"{REJECTS}, as a remote agent takes no `{key}`; remove it"
            yield parsed.key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)


def _local_agent_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    if not parsed.values["description"]:
        message = f"{REJECTS}, as it has no description; add one"
        yield parsed.key_finding("description", LintRule.MISSING_DESCRIPTION, message)
    yield from _tool_findings(parsed)
    model = parsed.values[MODEL]
    if model and not re.fullmatch(MODEL_PATTERN, str(model)):
        message = f"the model {model} is sent as written; use inherit, or a Gemini model's id"
        yield parsed.key_finding("model", LintRule.UNKNOWN_MODEL, message)
    yield from _prompt_findings(parsed)


def _tool_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    entry = parsed.front.entries.get("tools")
    if entry is None:
        return
    if entry.value.kind != "list":
        message = f"{REJECTS}, as `tools` is not a list; write it as [read_file, glob]"
        yield parsed.key_finding("tools", LintRule.WRONG_TYPE, message)
        return
    for tool in items_of(parsed.values[TOOLSET]):
        if not is_valid_tool(tool):
            yield parsed.unknown_tool_finding(tool, f"{REJECTS}, as it does not know", Severity.ERROR)


def _prompt_findings(parsed: ParsedMarkdownAgent) -> Iterator[Finding]:
    start, end = parsed.spans[PROSE]
    if start == end:
        message = "each call fails, as the prompt is empty; write one"
        yield parsed.field_finding(PROSE, LintRule.EMPTY_PROMPT, message)
    if match := UNKNOWN_INPUT.search(parsed.text, start):
        message = f"each call fails, as Gemini CLI takes {match[0]} for an input; write ${match[1]}"
        yield parsed.finding(LintRule.PLACEHOLDER, match.start(), message, PROSE)


def path_findings(path: PurePath) -> Iterator[Finding]:
    if ARCHIVE in path.parts:
        return
    if "/.gemini/agents/" in path.parent.as_posix():
        message = "Gemini CLI skips this file, as it is in a subfolder; move it up"
        yield Finding(LintRule.NOT_LOADED, message, severity_override=Severity.ERROR)
    elif path.name.startswith("_"):
        message = "Gemini CLI skips this file, as it starts with _; rename it to use it"
        yield Finding(LintRule.NOT_LOADED, message, severity_override=Severity.WARNING)
