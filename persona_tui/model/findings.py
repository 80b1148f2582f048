"""What a check reports, and how it can be fixed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import Values
from persona_tui.model.patches import Patch

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Fix:
    """A way to resolve a finding: a patch to the text, another encoding, or new values."""

    label: str
    patch: Patch | None = None
    encoding: Encoding | None = None
    values: Values | None = None
    certain: bool = False
    """True if it cannot change the meaning, so `check --fix` applies it. The app offers the others too."""


def utf8_fix(encoding: Encoding, companion: str | None = None) -> Fix:
    """Return a fix that makes the main file, or a companion, UTF-8 with no byte order mark."""
    own = encoding.of(companion) if companion else encoding
    utf8 = replace(own, codec="utf-8", bom=b"")
    if companion:
        utf8 = encoding.with_companion(companion, utf8)
    return Fix("Convert to UTF-8", encoding=utf8, certain=not own.is_guessed)


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str
    line: int = 1
    field: str | None = None
    severity: Severity = "warning"
    fix: Fix | None = None
    column: int | None = None
    field_line: int | None = None
    """The index of its line within the field's own text, if that is known."""
    summary: str = ""
    """If most ordinary files have this finding, a few words for the one line that a folder gets instead."""


def errors_if_starting(words: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Make an error of each finding whose message starts with the words for a file that does not load."""
    for finding in findings:
        yield replace(finding, severity="error") if finding.message.startswith(words) else finding
