"""Parsed Claude Code files, which refuse a write that Claude Code would misread.

The checks are imported on first use, so that a command that only reads starts quickly.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Self

from persona_tui.formats.agents.claude.keys import AGENT_KEYS, KEEP_CODING, REQUIRED_KEYS, SKIPS, STYLE_KEYS
from persona_tui.formats.agents.claude.loaded_keys import loaded_keys, loading_doubts
from persona_tui.formats.agents.claude.loader import DASHES, load
from persona_tui.formats.agents.claude.read_back import (
    is_repaired_without_loss,
    reads_back,
    safe_quotes_patch,
    safely_quoted,
)
from persona_tui.formats.front_matter_fields import cannot_hold_error
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.markdown.keys import EXTRA_SECTION
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import patched
from persona_tui.syntax.front_matter_layout import Dialect


class _ParsedClaudeFile(ParsedMarkdown):
    dialect = Dialect.USUAL
    known_keys: Collection[str]
    unreadable_effect: str
    """What Claude Code does with a file whose front matter it cannot read."""

    def write(self, changes: Values) -> Self:
        """Write as YAML allows. If Claude Code would read that differently, use escapes, or else refuse."""
        result = super().write(changes)
        changed_keys = [key for key in self.keys if key.field.name in changes]
        if self._refusal(result, changed_keys):
            result = result._with_safe_quotes(changed_keys)
        if refusal := self._refusal(result, changed_keys):
            raise refusal
        return result

    def key_data(self) -> KeyData:
        return loaded_keys(self) or super().key_data()

    def doubts(self) -> Iterator[str]:
        return loading_doubts(self) if load(self.text).keys else super().doubts()

    def valid_source(self, text: str) -> str:
        if DASHES in text:
            return safely_quoted(self.scalars, text)
        return super().valid_source(text)

    def findings(self) -> Iterator[Finding]:
        from persona_tui.formats.agents.claude.file_checks import closer_findings, misspelt_key_findings

        if errors := self._reading_errors():
            # Until the front matter is read, anything else about its keys would mislead.
            yield from errors
            for finding in super().findings():
                if finding.rule is not LintRule.INVALID_YAML:
                    yield finding
            return
        declared_fields = [key.field.name for key in self.keys if key.field.section != EXTRA_SECTION]
        yield from self.unreadable_findings(declared_fields)
        yield from self._with_harmless_yaml_marked(list(super().findings()))
        yield from closer_findings(self)
        yield from misspelt_key_findings(self, self.known_keys)
        yield from self.key_findings()

    def key_findings(self) -> Iterator[Finding]:
        raise NotImplementedError

    def _with_harmless_yaml_marked(self, findings: list[Finding]) -> Iterator[Finding]:
        yaml_findings = [finding for finding in findings if finding.rule is LintRule.INVALID_YAML]
        is_harmless = bool(yaml_findings) and is_repaired_without_loss(self.text, yaml_findings)
        for finding in findings:
            if finding.rule is LintRule.INVALID_YAML:
                yield replace(finding, is_harmless=is_harmless)
            else:
                yield finding

    def _reading_errors(self) -> list[Finding]:
        from persona_tui.formats.agents.claude.reading_errors import reading_errors

        return list(reading_errors(self, self.unreadable_effect))

    def _refusal(self, result: Self, changed_keys: list[Key]) -> InvalidValueError | None:
        """Return an error if a write has made the file unreadable, or Claude Code misreads a new value."""
        old_rules = {error.rule for error in self._reading_errors()}
        errors = result._reading_errors()
        for error in errors:
            if error.rule not in old_rules:
                return InvalidValueError(error.problem or error.message, error.hint)
        for key in changed_keys:
            has_dashes = DASHES in "".join(items_of(result.values[key.field.name]))
            # A file that does not load at all can still be edited, on the way to fixing it.
            must_read_back = has_dashes or bool(load(result.text).keys)
            if must_read_back and not reads_back(result, key):
                hint = "run `check --fix` first" if errors else "put it another way"
                return InvalidValueError(f"Claude Code would not read `{key.path[0]}` as it is given", hint)
        return None

    def _with_safe_quotes(self, keys: list[Key]) -> Self:
        patches = []
        for key in keys:
            entry = self.written.get(key.field.name)
            if entry is None:
                continue
            for node in entry.value.walk():
                if node.kind == "scalar":
                    patches.append(safe_quotes_patch(self.scalars, node))
        return self.with_text(patched(self.text, patches))


class ParsedStyle(_ParsedClaudeFile):
    known_keys = STYLE_KEYS
    unreadable_effect = "Claude Code misses this style's front matter"

    def key_findings(self) -> Iterator[Finding]:
        if KEEP_CODING not in self.written:
            message = f"without {KEEP_CODING}, Claude Code drops its coding guidance; set it to true or false"
            yield self.field_finding(KEEP_CODING, LintRule.CODING_INSTRUCTIONS, message)


class ParsedAgent(_ParsedClaudeFile):
    known_keys = AGENT_KEYS
    unreadable_effect = SKIPS

    def write(self, changes: Values) -> Self:
        from persona_tui.formats.agents.claude.agent_checks import why_skipped

        for key in REQUIRED_KEYS:
            if key not in changes:
                continue
            if reason := why_skipped(key, str(changes[key] or "")):
                raise InvalidValueError(
                    f"Claude Code would skip this agent, as {reason.problem}", reason.hint
                )
        # If the description has a `\n` already, its author means it as a line break.
        had_escape = "\\n" in str(self.values.get("description"))
        if "\\n" in str(changes.get("description")) and not had_escape:
            problem = "Claude Code turns `\\n` into a line break"
            raise cannot_hold_error("description", problem, "use a real line break, or `/` in a path")
        return super().write(changes)

    def key_findings(self) -> Iterator[Finding]:
        from persona_tui.formats.agents.claude.agent_checks import agent_findings

        return agent_findings(self)


class ParsedUnknownAgent(ParsedAgent):
    """It skips Claude Code's checks. It keeps its rules for writing, which harm no other runtime."""

    def findings(self) -> Iterator[Finding]:
        return ParsedMarkdown.findings(self)
