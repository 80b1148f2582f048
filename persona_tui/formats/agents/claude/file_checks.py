"""The checks that Claude Code's agents and output styles share."""

from collections.abc import Collection, Iterator

from persona_tui.formats.agents.claude.keys import KEY_SYNONYMS
from persona_tui.formats.agents.claude.loader import DASHES
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_tree import Node

_MAX_UNKNOWN_KEYS = 50
_LONGEST_EXCERPT = 80
_SAME_WORD = 1
"""The likeness of two spellings of one word."""


def closer_findings(parsed: ParsedMarkdown) -> Iterator[Finding]:
    """Find text on the line of the closing dashes."""
    layout = parsed.front.layout
    if not layout.is_closed:
        return
    start = layout.end + len(DASHES)
    rest_of_line = parsed.text[start : start + _LONGEST_EXCERPT].partition("\n")[0].strip()
    if rest_of_line:
        message = f"the {quoted(rest_of_line)} after the closing `{DASHES}` starts the prompt; remove it"
        yield parsed.finding(LintRule.LONG_CLOSER, start, message, PROSE)


def misspelt_key_findings(parsed: ParsedMarkdown, known_keys: Collection[str]) -> Iterator[Finding]:
    """Real files add keys of their own, so report only a synonym, or a key that is close to a missing one."""
    entries = parsed.front.entries
    unknown_keys = [entry.key for name, entry in entries.items() if name not in known_keys]
    for key in unknown_keys[:_MAX_UNKNOWN_KEYS]:
        synonym = nearest(key.text, KEY_SYNONYMS, _SAME_WORD)
        if synonym and KEY_SYNONYMS[synonym] in known_keys:
            yield _misspelt_key_finding(parsed, key, KEY_SYNONYMS[synonym])
            continue
        meant = nearest(key.text, known_keys, VERY_LIKELY)
        if meant and meant not in entries:
            yield _misspelt_key_finding(parsed, key, meant)


def _misspelt_key_finding(parsed: ParsedMarkdown, key: Node, meant: str) -> Finding:
    problem = f"Claude Code ignores the key `{key.text}`"
    severity = Severity.WARNING
    fix = None
    if meant not in parsed.front.entries:
        fix = Fix(f"Rename to {meant}", Patch(key.start, key.end, meant))
        if meant in ("tools", "disallowedTools"):
            problem += ", so it limits no tool"
            severity = Severity.ERROR
    message = f"{problem}; {did_you_mean(meant)}"
    return parsed.finding(LintRule.MISSPELT_KEY, key.start, message, fix=fix, severity=severity)
