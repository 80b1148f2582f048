"""Finds what Codex rejects or ignores in an agent's file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from persona_tui.formats.agents.codex.fields import FIELD_OF_KEY, INSTRUCTIONS, READ_ONLY, SANDBOX
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding, utf8_fix
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted

SKIPS = "Codex skips this file"
REQUIRED_KEYS = ("name", "description")
# An agent's file can hold any setting of config.toml. So an unknown key is an error only if it is
# very like one of ours, or is certainly not a setting.
_TYPO_LIKENESS = 0.88
_OTHER_RUNTIMES_KEYS = (
    "color",
    "disallowedTools",
    "permissionMode",
    "maxTurns",
    "mcpServers",
    "temperature",
    "prompt",
)


class CodexChecks:
    def __init__(
        self, parsed: ParsedText, table: Mapping[str, object], key_spans: Mapping[str, tuple[int, int]]
    ) -> None:
        self._parsed = parsed
        self._table = table
        self._key_spans = key_spans

    def findings(self, encoding: Encoding) -> Iterator[Finding]:
        if encoding.codec != "utf-8":
            message = f"{SKIPS}, as it is not UTF-8; convert it"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(encoding))
        yield from self._missing_key_findings()
        yield from self._server_findings()
        for key, value in self._table.items():
            if key in FIELD_OF_KEY:
                yield from self._field_findings(key, value)
            else:
                yield from self._other_key_findings(key, value)
        if self._parsed.values[SANDBOX] == READ_ONLY:
            message = "Codex applies the parent's sandbox, so this agent can write; start with `-s read-only`"
            finding = self._key_finding(SANDBOX, LintRule.IGNORED_SANDBOX, message)
            yield replace(finding, summary="a read-only sandbox_mode, which Codex does not apply")

    def _missing_key_findings(self) -> Iterator[Finding]:
        if not str(self._parsed.values[PROSE]).strip():
            message = f"{SKIPS}, as it has no {INSTRUCTIONS}; write them"
            yield self._key_finding(INSTRUCTIONS, LintRule.EMPTY_PROMPT, message)

    def _server_findings(self) -> Iterator[Finding]:
        servers = self._table.get("mcp_servers")
        if not isinstance(servers, dict):
            return
        for name, server in servers.items():
            if not isinstance(server, dict) or not server.keys() & {"command", "url"}:
                message = f"{SKIPS}, as the MCP server {quoted(name)} has no `command` or `url`; add one"
                header = self._parsed.text.find(f"[mcp_servers.{name}")
                start, _ = self._key_spans.get("mcp_servers", (0, 0))
                yield self._parsed.finding(LintRule.BAD_VALUE, max(header, start), message)

    def _field_findings(self, key: str, value: object) -> Iterator[Finding]:
        if not isinstance(value, str):
            message = f"{SKIPS}, as `{key}` is not text; put quotes around it"
            yield self._key_finding(key, LintRule.WRONG_TYPE, message)
        elif key in REQUIRED_KEYS and not value.strip():
            yield self._key_finding(key, MISSING_RULES[key], f"{SKIPS}, as its {key} is blank; write one")

    def _other_key_findings(self, key: str, value: object) -> Iterator[Finding]:
        if meant := nearest(key, list(FIELD_OF_KEY), _TYPO_LIKENESS):
            message = f"{SKIPS}, as it has no key `{key}`; {did_you_mean(meant)}"
            yield self._key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)
        elif _is_rejected(key, value):
            message = f"{SKIPS}, as it takes no such `{key}`; remove it"
            yield self._key_finding(key, LintRule.UNKNOWN_KEY, message, Severity.ERROR)

    def _key_finding(
        self, key: str, rule: LintRule, message: str, severity: Severity | None = None
    ) -> Finding:
        start, _ = self._key_spans.get(key, (0, 0))
        return self._parsed.finding(rule, start, message, FIELD_OF_KEY.get(key), severity=severity)


def _is_rejected(key: str, value: object) -> bool:
    if key == "tools":
        return not isinstance(value, dict)
    if key == "nickname_candidates":
        return not value
    return key in _OTHER_RUNTIMES_KEYS
