"""The time of day in routing: a persona's active hours, and the time that they are compared with."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime, time
from typing import Self
from zoneinfo import ZoneInfo

from persona_tui.model.clock import clock_time, is_time_zone
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.text import quoted

_MAX_ZONE_NAME_LENGTH = 64


@dataclass(frozen=True)
class Hours:
    """A persona's active hours. They may run past midnight."""

    start: time
    end: time
    zone: ZoneInfo | None = None

    @classmethod
    def from_block(cls, block: object) -> Self | None:
        """Read an `active_hours` block. Return None unless both ends are valid times."""
        if not isinstance(block, Mapping):
            return None
        start = clock_time(str(block.get("start")))
        end = clock_time(str(block.get("end")))
        if start is None or end is None:
            return None
        return cls(start, end, _zone(str(block.get("timezone"))))

    def local_time(self, at: datetime) -> time:
        """Return the time of day in the persona's own time zone."""
        if self.zone:
            at = at.astimezone(self.zone)
        return at.time()

    def contains(self, at: datetime) -> bool:
        now = self.local_time(at)
        if self.start < self.end:
            return self.start <= now < self.end
        return now >= self.start or now < self.end

    def __str__(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"


def parse_time(text: str) -> datetime:
    """Parse an ISO 8601 time, or `HH:MM` today. It is local unless an offset or a zone's name follows."""
    when, zone = _split_off_zone(text)
    with suppress(ValueError, OverflowError, OSError):
        clock = clock_time(when)
        if clock is None:
            moment = datetime.fromisoformat(when.upper())
        else:
            moment = datetime.combine(datetime.now(zone).date(), clock)
        # In the years 1 and 9999, converting to another zone can overflow.
        if MINYEAR < moment.year < MAXYEAR:
            moment = moment.replace(tzinfo=moment.tzinfo or zone)
            return moment if moment.tzinfo else moment.astimezone()
    hint = "write 21:30, 21:30 Europe/Lisbon, 2025-01-15T21:30 or 2025-01-15T21:30-03:00"
    raise InvalidValueError(f"{quoted(text)} is not a time", hint)


def _split_off_zone(text: str) -> tuple[str, ZoneInfo | None]:
    words = text.split()
    zone = _zone(words[-1]) if len(words) > 1 else None
    if zone:
        return " ".join(words[:-1]), zone
    return text.strip(), None


def _zone(name: str) -> ZoneInfo | None:
    name = name.strip()
    if len(name) <= _MAX_ZONE_NAME_LENGTH and is_time_zone(name):
        return ZoneInfo(name)
    return None
