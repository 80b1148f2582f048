"""The fields of the `routing` block: when a persona is the one to answer."""

import re
from datetime import time
from typing import Any

from persona_tui.model.fields import Field, Kind, Rule

DOMAINS, KEYWORDS, SKILLS = "routing.domains", "routing.trigger_keywords", "routing.skills"
BASE_WEIGHT, CURRENT_WEIGHT = "routing.base_weight", "routing.current_weight"
CREATED_AT = "routing.created_at"
DEFAULT_WEIGHT = 0.5

_CLOCK = re.compile(r"\s*(?:([01]?[0-9]|2[0-3]):([0-5][0-9])(?::[0-5][0-9])?|24:00)\s*")


def clock_time(text: str) -> time | None:
    """`24:00` is midnight."""
    found = _CLOCK.fullmatch(text)
    return time(int(found[1] or 0), int(found[2] or 0)) if found else None


def is_time_zone(name: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def _field(key: str, label: str, kind: Kind, help: str, **options: Any) -> Field:
    return Field(f"routing.{key}", label, kind, help, "Routing", in_prompt=False, aliases=(key,), **options)


_TIME = Rule("a time such as 09:00", lambda text: clock_time(text) is not None)
_HOURS = "Active hours"

ROUTING = (
    _field(
        "domains", "Domains", Kind.WORDS, "What it knows about. A message is compared with them by meaning."
    ),
    _field(
        "trigger_keywords",
        "Keywords",
        Kind.WORDS,
        "It answers a message that holds one of these, in any case and even inside a word.",
    ),
    _field(
        "examples",
        "Examples",
        Kind.SENTENCES,
        "Messages that it should answer. They sharpen the match by meaning.",
    ),
    _field("skills", "Skills", Kind.WORDS, "The skills it may use, from the workspace's skills folder."),
    _field(
        "base_weight",
        "Weight",
        Kind.LEVEL,
        "Its say among those that answer. A current weight, which its host keeps, counts instead.",
        default=DEFAULT_WEIGHT,
        clamps=False,
    ),
    _field(
        "active_hours.start",
        "From",
        Kind.LINE,
        "Such as 09:00. Outside its hours it has 30% less weight.",
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _field(
        "active_hours.end",
        "Until",
        Kind.LINE,
        "Such as 18:00. The hours may run past midnight.",
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _field(
        "active_hours.timezone",
        "Time zone",
        Kind.LINE,
        "Such as America/Sao_Paulo.",
        group=_HOURS,
        rule=Rule("a time zone such as Europe/Lisbon", is_time_zone),
        unset="the clock's own",
    ),
    _field(
        "current_weight",
        "Current weight",
        Kind.LEVEL,
        "Set when it is created; its host changes it from then on.",
        clamps=False,
        editable=False,
    ),
    _field("created_at", "Created", Kind.LINE, "The newest wins a tie in the fallback.", editable=False),
)
