"""A Bastion persona's parsed SOUL.md, through which its fields are read and written."""

from collections.abc import Iterator

from persona_tui.formats.bastion.checks import SKIPS, front_matter_findings
from persona_tui.formats.bastion.fields import TIER, WEIGHT_KEY, WEIGHT_PATH
from persona_tui.formats.front_matter_fields import KeyWrite, ParsedFrontMatter
from persona_tui.model.blocks import BASE_WEIGHT
from persona_tui.model.fields import Values
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.syntax.front_matter_layout import Dialect


class ParsedBastion(ParsedFrontMatter):
    dialect = Dialect.STRICT

    def key_writes(self, changes: Values) -> list[KeyWrite]:
        """Add a missing `bastion.weight` when the tier or the weight is set, as Bastion needs both."""
        writes = super().key_writes(changes)
        values = {**self.values, **changes}
        sets_either = TIER in changes or BASE_WEIGHT in changes
        has_both = values[TIER] is not None and values[BASE_WEIGHT] is not None
        if sets_either and has_both and not self.front.find(WEIGHT_PATH):
            writes.append(KeyWrite(WEIGHT_KEY, WEIGHT_PATH, values[BASE_WEIGHT]))
        return writes

    def findings(self) -> Iterator[Finding]:
        yield from self.opening_findings(SKIPS)
        if self.front.layout.opener is None:
            message = f"{SKIPS}, as it has no front matter; give it a name, a privacy tier and a weight"
            yield Finding(LintRule.NO_FRONT_MATTER, message, field="name")
            return
        yield from front_matter_findings(self)
        yield from super().findings()
