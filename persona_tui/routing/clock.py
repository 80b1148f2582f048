"""Times of day: a persona's active hours, and the moment that a user asks about."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime, time
from typing import Self
from zoneinfo import ZoneInfo

from persona_tui.model.errors import InvalidValueError
from persona_tui.model.routing import clock_time, is_time_zone
from persona_tui.model.text import quoted

_LONGEST_ZONE_NAME = 64
_FORMS = "write 21:30, 21:30 Europe/Lisbon, 2025-01-15T21:30 or 2025-01-15T21:30-03:00"


@dataclass(frozen=True)
class Hours:
    start: time
    end: time
    zone: ZoneInfo | None = None

    @classmethod
    def of(cls, block: object) -> Self | None:
        """None unless both ends are times."""
        if not isinstance(block, Mapping):
            return None
        start, end = (clock_time(str(block.get(key))) for key in ("start", "end"))
        if start is None or end is None:
            return None
        return cls(start, end, _zone(str(block.get("timezone"))))

    def local(self, at: datetime) -> time:
        """What the persona's own clock shows."""
        return (at.astimezone(self.zone) if self.zone else at).time()

    def include(self, at: datetime) -> bool:
        now = self.local(at)
        if self.start < self.end:
            return self.start <= now < self.end
        return now >= self.start or now < self.end

    def __str__(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"


def moment(text: str) -> datetime:
    """An ISO 8601 time, or `HH:MM` today. It is local unless an offset or a zone's name follows."""
    *rest, last = text.split() or [""]
    zone = _zone(last) if rest else None
    when = " ".join(rest) if zone else text.strip()
    try:
        if (clock := clock_time(when)) is not None:
            found = datetime.combine(datetime.now(zone).date(), clock)
        else:
            found = datetime.fromisoformat(when.upper())
        # In the calendar's first and last years, another zone's clock may have no date.
        if MINYEAR < found.year < MAXYEAR:
            found = found.replace(tzinfo=found.tzinfo or zone)
            return found if found.tzinfo else found.astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    raise InvalidValueError(f"{quoted(text)} is not a time", _FORMS)


def _zone(name: str) -> ZoneInfo | None:
    name = name.strip()
    return ZoneInfo(name) if len(name) <= _LONGEST_ZONE_NAME and is_time_zone(name) else None
