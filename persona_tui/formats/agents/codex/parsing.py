"""A parsed Codex agent."""

from collections.abc import Iterator, Mapping

from persona_tui.formats.agents.codex.checks import CodexChecks
from persona_tui.formats.agents.codex.fields import KEY_OF_FIELD
from persona_tui.formats.toml_fields import ParsedToml
from persona_tui.model.findings import Finding


class ParsedCodex(ParsedToml):
    key_of_field = KEY_OF_FIELD

    def findings(self) -> Iterator[Finding]:
        return CodexChecks(self, self.table, self._key_spans).findings(self.encoding)

    def subtable(self, key: str) -> Mapping[str, object]:
        """Return the table under a key, or an empty one if the key holds anything else."""
        value = self.table.get(key)
        if isinstance(value, dict):
            return value
        return {}
