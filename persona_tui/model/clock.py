"""Reading the times of day and the time zones of a persona's active hours."""

from datetime import time

from persona_tui.model.patterns import lazy_pattern

_HOUR = "(?P<hour>[01]?[0-9]|2[0-3])"
_MINUTE = "(?P<minute>[0-5][0-9])"
_SECONDS = "(?::[0-5][0-9])?"
_CLOCK = lazy_pattern(rf"\s*(?:{_HOUR}:{_MINUTE}{_SECONDS}|24:00)\s*")


def clock_time(text: str) -> time | None:
    """Parse `HH:MM`, where `24:00` is midnight. Return None if the text is not a time."""
    match = _CLOCK.fullmatch(text)
    if match is None:
        return None
    return time(int(match["hour"] or 0), int(match["minute"] or 0))


def is_time_zone(name: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True
