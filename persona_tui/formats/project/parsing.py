"""A parsed instruction file, skill or command. It reports only what stops it loading, or misleads."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Self

from persona_tui.formats.front_matter_data import INVALID_YAML
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.formats.project.sources import Source
from persona_tui.model.encoding import Encoding
from persona_tui.model.findings import Finding
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.syntax.front_matter_layout import Dialect, find_layout

KindChecks = Callable[["ParsedProjectFile"], Iterator[Finding]]


class ParsedProjectFile(ParsedMarkdown):
    def __init__(
        self, text: str, encoding: Encoding, keys: Sequence[Key], source: Source, kind_checks: KindChecks
    ) -> None:
        super().__init__(text, encoding, keys)
        self.source = source
        self._kind_checks = kind_checks

    def with_text(self, text: str) -> Self:
        return type(self)(text, self.encoding, self.keys, self.source, self._kind_checks)

    def findings(self) -> Iterator[Finding]:
        if self.encoding.codec != "utf-8":
            yield from self._encoding_findings()
        elif self.source.keys:
            yield from self._front_matter_findings()
        if self.source.reads_yaml:
            yield from self._yaml_findings()
        yield from self._mistaken_key_findings()
        yield from self._size_findings()
        yield from self._kind_checks(self)

    def key_data(self) -> KeyData:
        return self._keys_of_claude or super().key_data()

    def doubts(self) -> Iterator[str]:
        from persona_tui.formats.agents.claude.loaded_keys import loading_doubts

        if not self._keys_of_claude:
            yield from super().doubts()
            return
        yield from loading_doubts(self)
        if self.front.error and self.source.runtime != "claude":
            yield INVALID_YAML

    def is_read_despite_error(self) -> bool:
        return not self.source.reads_yaml

    @cached_property
    def _keys_of_claude(self) -> KeyData | None:
        """A file of no particular runtime, such as a plugin's skill, may be read by Claude Code."""
        from persona_tui.formats.agents.claude.loaded_keys import loaded_keys

        if self.source.reads_yaml and self.source.runtime in ("claude", None):
            return loaded_keys(self)
        return None

    @property
    def is_unclosed(self) -> bool:
        """Whether front matter opens and never closes."""
        layout = find_layout(self.text, Dialect.USUAL)
        return bool(layout.top_keys) and self.front.layout.opener is None

    def _encoding_findings(self) -> Iterator[Finding]:
        for finding in self.opening_findings("its runtime misreads this file"):
            if finding.rule is LintRule.ENCODING:
                yield finding

    def _front_matter_findings(self) -> Iterator[Finding]:
        if self.is_unclosed:
            message = "the front matter never closes, so its keys do not count; add a line of `---`"
            yield Finding(LintRule.NO_FRONT_MATTER, message)
        elif self.front.entries:
            yield from self.opening_findings("its keys do not count", may_have_bom=True)

    def _yaml_findings(self) -> Iterator[Finding]:
        for finding in super().findings():
            if finding.rule is not LintRule.INVALID_YAML or not self._is_repaired_by_runtime():
                yield finding

    def _is_repaired_by_runtime(self) -> bool:
        """Claude Code quotes values such as `argument-hint: [a] [b]` by itself."""
        if self.source.runtime != "claude":
            return False
        from persona_tui.formats.agents.claude.loader import load

        return load(self.text).error is None

    def _mistaken_key_findings(self) -> Iterator[Finding]:
        entries = self.front.entries
        for key, meant in self.source.mistaken_keys.items():
            if key in entries and meant not in entries:
                message = f"`{key}` has no effect in a {self.source.label}; the key is `{meant}`"
                yield self.finding(LintRule.UNKNOWN_KEY, entries[key].key.start, message)

    def _size_findings(self) -> Iterator[Finding]:
        limit = self.source.byte_limit
        content = self.text.encode(errors="replace")
        if limit is None or len(content) <= limit:
            return
        offset = len(content[:limit].decode(errors="ignore"))
        message = f"Codex reads only the first {limit:,} bytes, which end here; shorten the file"
        yield self.finding(LintRule.CUT_TEXT, offset, message, severity=Severity.WARNING)
