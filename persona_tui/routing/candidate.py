"""What routing needs to know of a persona."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from persona_tui.model.config import PersonaConfig
from persona_tui.model.routing import DEFAULT_WEIGHT
from persona_tui.routing.clock import Hours


@dataclass(frozen=True)
class Candidate:
    slug: str
    name: str = ""
    keywords: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    base_weight: float = DEFAULT_WEIGHT
    current_weight: float = DEFAULT_WEIGHT
    hours: Hours | None = None
    created_at: datetime | None = None

    @classmethod
    def of(cls, slug: str, persona: PersonaConfig, live_weight: float | None = None) -> Self:
        """The persona may be a half-typed draft, so a value that makes no sense counts as not set."""
        block = persona.routing
        base = _weight(block.get("base_weight"))
        return cls(
            slug,
            persona.name.strip() or slug,
            _texts(block.get("trigger_keywords")),
            _texts(block.get("domains")),
            _texts(block.get("examples")),
            base,
            _weight(live_weight, block.get("current_weight"), base),
            Hours.of(block.get("active_hours")),
            _instant(block.get("created_at")),
        )


def _texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(item for item in items if isinstance(item, str) and item.strip()))


def _weight(*choices: object) -> float:
    for value in choices:
        if type(value) is int or (isinstance(value, float) and math.isfinite(value)):
            return float(min(1, max(0, value)))
    return DEFAULT_WEIGHT


def _instant(value: object) -> datetime | None:
    """Without an offset it is UTC, as in YAML, so that a tie ends the same way on every machine."""
    try:
        instant = datetime.fromisoformat(str(value).strip().upper())
    except ValueError:
        return None
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)
