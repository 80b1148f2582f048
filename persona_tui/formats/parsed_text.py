"""A persona's text once it is parsed. Each format has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from persona_tui.model.fields import Values
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import LineNumbers


class ParsedText(ABC):
    """A persona's text, with its values and their positions."""

    text: str
    values: Values
    """Every field of the format. An absent one is None, or its default if the format has defaults."""
    spans: Mapping[str, tuple[int, int]]
    """The start and end offsets of each field that the text sets."""
    may_refuse = False
    """True if `write` may refuse a field whatever its value. The form then tries each edit at once."""
    has_alias = False
    """True if keys may share one value, as with a YAML alias. A fix could change both, so none is certain."""

    @abstractmethod
    def write(self, changes: Values) -> "ParsedText":
        """Return the text with only these values changed, parsed again. Raise PersonaError if it cannot."""

    @abstractmethod
    def key_data(self) -> KeyData:
        """Return every key in the text, known or not, as its runtime reads it."""

    def doubts(self) -> Iterator[str]:
        """Yield each reason why its runtime may not read the keys as `key_data` has them."""
        return iter(())

    def normalised(self) -> tuple["ParsedText", list[str]]:
        """Return the text as a save should leave it, such as with numbers in range, and what was changed."""
        return self, []

    def findings(self) -> Iterator[Finding]:
        """Yield what the runtime would not load as written (an error), or would ignore (a warning)."""
        return iter(())

    def other_prose(self) -> Mapping[str, str]:
        """Return, by a name for each, the texts that reach the model but are in no field of prose."""
        return {}

    def extras(self) -> Mapping[str, str]:
        """Return the comments and the unknown keys (named `key:`), each with its source."""
        return {}

    @cached_property
    def all_keys(self) -> KeyData:
        """This and `all_doubts` are kept, as the editor compares each draft with the same saved text."""
        return self.key_data()

    @cached_property
    def all_doubts(self) -> list[str]:
        return list(dict.fromkeys(self.doubts()))

    @cached_property
    def lines(self) -> LineNumbers:
        return LineNumbers(self.text)

    def start_of(self, field: str) -> int:
        """Return the offset of a field, or 0 if the text does not set it."""
        return self.spans.get(field, (0, 0))[0]

    def finding(
        self,
        rule: LintRule,
        offset: int,
        message: str,
        field: str | None = None,
        fix: Fix | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        """Return a finding on the line of an offset."""
        if fix and self.has_alias:
            fix = replace(fix, certain=False)
        return Finding(rule, message, self.lines.at(offset), field, fix, severity_override=severity)

    def field_finding(
        self,
        field: str,
        rule: LintRule,
        message: str,
        fix: Fix | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        """Return a finding on the first line of a field."""
        return self.finding(rule, self.start_of(field), message, field, fix, severity)
