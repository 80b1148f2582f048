"""Checking an agent against its project's settings, and those settings themselves."""

from collections.abc import Iterator
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.access import Access, SettingsUse
from persona_tui.model.access_rules import Effect, overridden_rules, winning_rule
from persona_tui.model.fields import TOOLSET, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.secrets import masked


def agent_findings(document: Document, access: Access) -> Iterator[Finding]:
    """Yield what the agent's file asks for in vain. `access` has the project's settings applied."""
    for key in access.ignored_keys:
        message = f"a plugin's agent cannot set `{key.name}`, so it is ignored; remove it"
        yield Finding(LintRule.IGNORED_VALUE, message, key.line)
    for item in items_of(document.values.get(TOOLSET)):
        tool = item.partition("(")[0]
        rule = winning_rule(access.rules, tool)
        if rule and rule.source and rule.effect is Effect.DENY and tool not in access.tools:
            message = f"it lists {item}, but {rule} in {rule.source} wins; remove one of them"
            yield document.parsed.field_finding(TOOLSET, LintRule.OVERRIDDEN_RULE, masked(message))


def settings_findings(access: Access) -> Iterator[tuple[Path, Finding]]:
    """Yield the findings in the settings files, each with its file."""
    paths = {status.name: status.path for status in access.settings_files}
    for status in access.settings_files:
        if status.use is SettingsUse.UNREADABLE and status.error:
            message = f"these settings are left out of the access that is shown, as {status.error.message}"
            yield status.path, Finding(LintRule.UNREADABLE_SETTINGS, masked(message), status.error.line or 1)
    for index, winner_index in overridden_rules(access.rules).items():
        rule = access.rules[index]
        winner = access.rules[winner_index]
        # A rule that gives way only for this agent still applies to the others.
        if not rule.source or not winner.source or winner.is_for_one_agent != rule.is_for_one_agent:
            continue
        message = (
            f"{rule} never applies, as {winner} ({winner.source}:{winner.line}) wins; change one of them"
        )
        yield paths[rule.source], Finding(LintRule.OVERRIDDEN_RULE, masked(message), rule.line)
