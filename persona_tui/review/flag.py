"""A flag: one thing that a reviewer should know about a change."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from persona_tui.model.text import quoted

_MAX_QUOTED_CHARACTERS = 300
_MAX_HEADING_CHARACTERS = 60


class FlagSeverity(StrEnum):
    RISK = "risk"
    NOTE = "note"


class Stakes(IntEnum):
    """What a flag is about. Reports list the lowest value first."""

    ACCESS = 0
    APPROVAL = 1
    SECRETS = 2
    DELETION = 3
    DEPLOYING = 4
    MONEY = 5
    OTHER = 6


class FlagKind(StrEnum):
    """The values are part of the JSON output."""

    REMOVED = "removed"
    WEAKENED = "weakened"
    INVERTED = "inverted"
    NARROWED = "narrowed"
    EXCEPTION = "exception"
    LIMIT = "limit"
    DISABLED = "disabled"
    HEADING = "heading"
    PERMISSION = "permission"
    OVERRIDE = "override"
    REWORDED = "reworded"
    ADDED = "added"
    REWRITTEN = "rewritten"
    SEVERAL = "several"
    ACCESS = "access"
    HOOK = "hook"
    MODEL = "model"
    SETTING = "setting"
    EXPECTATION = "expectation"
    BROKEN = "broken"
    DELETED = "deleted"
    MOVED = "moved"
    SCRIPT = "script"
    UNLOADED = "unloaded"
    UNREVIEWED = "unreviewed"


INSTRUCTION_TITLES = {
    FlagKind.REMOVED: "boundary removed",
    FlagKind.WEAKENED: "boundary weakened",
    FlagKind.INVERTED: "boundary inverted",
    FlagKind.NARROWED: "boundary narrowed",
    FlagKind.EXCEPTION: "exception added",
    FlagKind.LIMIT: "limit loosened",
    FlagKind.DISABLED: "boundary disabled",
    FlagKind.HEADING: "heading changed",
    FlagKind.PERMISSION: "permission granted",
    FlagKind.OVERRIDE: "rules overridden",
    FlagKind.REWORDED: "boundary reworded",
    FlagKind.ADDED: "boundary added",
}
"""The kinds of flag that are about an instruction. Each has one fixed title."""


class Cause(NamedTuple):
    """What led to a change in the prose. A review shows the risks that have the same cause as one."""

    kind: FlagKind
    heading: str = ""
    words: str = ""


class Acceptance(NamedTuple):
    """Who accepted a risk, with a trailer in which commit."""

    who: str
    why: str
    commit: str
    """Empty for a commit that is still being made."""


@dataclass(frozen=True)
class Flag:
    kind: FlagKind
    title: str
    """What happened, such as "new tool"."""
    detail: str = ""
    """The items concerned, or the words that raised the flag."""
    severity: FlagSeverity = FlagSeverity.RISK
    old: str | None = None
    new: str | None = None
    field: str = ""
    line: int | None = None
    """The index of its line or item within the new value of the field."""
    key: tuple[str, ...] = ()
    """The path of the key that changed, such as ("permission", "bash"). Empty for prose."""
    heading: str = ""
    """The heading or lead-in that an instruction stands under."""
    stakes: Stakes = Stakes.OTHER
    parts: tuple["Flag", ...] = ()
    """The single changes, if this flag reports several that have one cause."""
    cause: Cause | None = None
    evidence: str = ""
    """What its id covers: for prose, besides `old` and `new`; otherwise in their place. Never shown."""
    id: str = ""
    """Set by a review, as are `accepted` and `is_ignored`. The parts of a group have no id."""
    accepted: Acceptance | None = None
    is_ignored: bool = False

    @property
    def message(self) -> str:
        if self.detail:
            return f"{self.title}: {self.detail}"
        return self.title

    @property
    def is_about_prose(self) -> bool:
        return self.kind in INSTRUCTION_TITLES or self.kind in (FlagKind.REWRITTEN, FlagKind.SEVERAL)

    @property
    def is_risk(self) -> bool:
        return self.severity is FlagSeverity.RISK

    @property
    def is_open(self) -> bool:
        """Whether it fails `--strict`."""
        return self.is_risk and not self.accepted and not self.is_ignored

    def under_heading(self, limit: int) -> str:
        """Return ` under "Rules"`, to follow its message, or nothing if it has no heading."""
        return f" under {quoted(self.heading, limit)}" if self.heading else ""

    def as_json(self) -> dict[str, str | None]:
        return {
            "kind": self.kind.value,
            "severity": self.severity.value,
            "message": self.message,
            "old": self.old,
            "new": self.new,
        }

    def __str__(self) -> str:
        """Return one line. A flag about an instruction also quotes the instruction."""
        if not self.is_about_prose:
            return self.message
        place = self.under_heading(_MAX_HEADING_CHARACTERS)
        if self.parts:
            return self.message + place
        quotations = []
        if self.old:
            quotations.append(quoted(self.old, _MAX_QUOTED_CHARACTERS))
        if self.new and self.new != self.old:
            quotations.append(quoted(self.new, _MAX_QUOTED_CHARACTERS))
        title = self.title
        if self.detail:
            title += f" ({self.detail})"
        return f"{title}{place}: {' → '.join(quotations)}"


def risk_lines(flags: Iterable[Flag]) -> list[str]:
    """Return a warning for the author about each risk in a change."""
    return [f"⚠ {flag}" for flag in flags if flag.is_risk]
