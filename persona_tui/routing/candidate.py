"""A persona, reduced to what routing needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import isfinite
from pathlib import Path
from typing import Self

from persona_tui.model.blocks import DEFAULT_WEIGHT
from persona_tui.model.persona import PersonaConfig
from persona_tui.routing.hours import Hours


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
    description: str = ""
    """Set only for an agent whose runtime chooses agents by their descriptions."""
    runtime: str | None = None
    path: Path | None = None

    @property
    def has_subjects(self) -> bool:
        """Whether there is anything to compare a message with by meaning."""
        return bool(self.domains or self.examples)

    @property
    def can_match(self) -> bool:
        return bool(self.keywords or self.domains or self.examples or self.description)

    @classmethod
    def of(
        cls, slug: str, persona: PersonaConfig, live_weight: float | None = None, description: str = ""
    ) -> Self:
        """Read a persona's routing block. It may be a half-typed draft, so invalid values are ignored."""
        block = persona.routing
        base_weight = _first_weight(block.get("base_weight"))
        return cls(
            slug=slug,
            name=persona.name.strip() or slug,
            keywords=_unique_texts(block.get("trigger_keywords")),
            domains=_unique_texts(block.get("domains")),
            examples=_unique_texts(block.get("examples")),
            base_weight=base_weight,
            current_weight=_first_weight(live_weight, block.get("current_weight"), base_weight),
            hours=Hours.from_block(block.get("active_hours")),
            created_at=_parse_timestamp(block.get("created_at")),
            description=description,
        )


Scorer = Callable[[str, Sequence[Candidate]], Sequence[float]]
"""Returns how relevant a message is to each candidate, from 0 to 1, or NaN for no score."""


def _unique_texts(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    texts = [item for item in items if isinstance(item, str)]
    return tuple(text for text in dict.fromkeys(texts) if text.strip())


def _first_weight(*choices: object) -> float:
    """Return the first choice that is a number, clamped to between 0 and 1."""
    for value in choices:
        if type(value) is int or (isinstance(value, float) and isfinite(value)):
            return float(min(1, max(0, value)))
    return DEFAULT_WEIGHT


def _parse_timestamp(value: object) -> datetime | None:
    """With no offset it is UTC, as in YAML, so that ties break the same way on every machine."""
    try:
        timestamp = datetime.fromisoformat(str(value).strip().upper())
    except ValueError:
        return None
    return timestamp.replace(tzinfo=timestamp.tzinfo or UTC)
