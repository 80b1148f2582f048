"""The files that concern an agent but are left out of its request, each with the reason."""

from enum import Enum
from pathlib import Path
from typing import NamedTuple


class Reason(Enum):
    LATER = "sent later"
    UNUSED = "not sent to this agent"
    MISSING = "not found"
    PERSONAL = "personal"
    IGNORED = "git ignores it"
    OUTSIDE = "outside the project"
    UNREADABLE = "cannot be read"
    UNKNOWN = "not examined"


_LEFT_OUT_BY_THE_RUNTIME = (Reason.LATER, Reason.UNUSED, Reason.MISSING)


class Omission(NamedTuple):
    name: str
    """Usually a path, from the project's root or from `~`."""
    reason: Reason
    detail: str = ""
    path: Path | None = None
    """The file, if it may be opened."""

    @property
    def is_withheld(self) -> bool:
        """Whether the runtime may send it at the start, so that our request differs from the real one."""
        return self.reason not in _LEFT_OUT_BY_THE_RUNTIME

    @property
    def explanation(self) -> str:
        return f"{self.reason.value}: {self.detail}" if self.detail else self.reason.value

    @property
    def message(self) -> str:
        return f"Left out {self.name} ({self.explanation})."


class WithheldError(Exception):
    """A file must not or cannot be read into a request."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
