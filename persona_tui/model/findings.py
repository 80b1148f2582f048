"""What a check reports: a finding, which may come with a fix."""

from dataclasses import dataclass, replace
from typing import Self

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patches import Patch


@dataclass(frozen=True)
class Fix:
    """A way to resolve a finding: a patch to the text, another encoding, or new values."""

    label: str
    patch: Patch | None = None
    encoding: Encoding | None = None
    values: Values | None = None
    certain: bool = False
    """True if it cannot change the meaning, so `check --fix` applies it. The app offers the others too."""


@dataclass(frozen=True)
class Finding:
    rule: LintRule
    message: str
    line: int = 1
    field: str | None = None
    fix: Fix | None = None
    column: int | None = None
    field_line: int | None = None
    """The index of its line within the field's own text, if that is known."""
    summary: str = ""
    """Shown once for a folder, in place of one finding a file. It completes "3 of 5 have ..."."""
    severity_override: Severity | None = None
    """Set where this runtime makes the finding more or less severe than its rule usually is."""
    problem: str = ""
    """Only what is wrong. Set where other code needs a part of the message, so that it need not parse it."""
    hint: str = ""
    """The advice that goes with `problem`."""
    is_harmless: bool = False
    """True if the file's runtime is known to load it with the same meaning. Only the editor shows it."""

    @classmethod
    def from_error(cls, rule: LintRule, error: PersonaError) -> Self:
        line = error.line or 1
        return cls(rule, error.message, line, column=error.column, problem=error.problem, hint=error.hint)

    @property
    def severity(self) -> Severity:
        return self.severity_override or self.rule.severity

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    def with_severity(self, severity: Severity) -> Self:
        return replace(self, severity_override=severity)

    def as_error(self, effect: str) -> Self:
        """Make it an error that starts with its effect, such as "Cursor skips this file"."""
        message = f"{effect}, as {self.problem}"
        if self.hint:
            message += f"; {self.hint}"
        return replace(self, message=message, severity_override=Severity.ERROR)


def utf8_fix(encoding: Encoding, companion: str | None = None) -> Fix:
    """Return a fix that makes the main file, or a companion, UTF-8 with no byte order mark."""
    current = encoding.of(companion) if companion else encoding
    converted = replace(current, codec="utf-8", bom=b"")
    if companion:
        converted = encoding.with_companion(companion, converted)
    return Fix("Convert to UTF-8", encoding=converted, certain=not current.is_guessed)
