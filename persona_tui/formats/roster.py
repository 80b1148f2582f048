"""The list of personas that a runtime keeps at the root of a workspace."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from persona_tui.model.fields import Values


class Roster(ABC):
    """Each save updates it."""

    file_name: str
    empty_text: str
    """The file as a new workspace gets it."""
    text: str

    @abstractmethod
    def __init__(self, text: str) -> None: ...

    @abstractmethod
    def __iter__(self) -> Iterator[str]:
        """Yield the slugs that are listed."""

    @abstractmethod
    def live_weight(self, slug: str) -> float | None:
        """Return the routing weight that the runtime has given a persona, if any."""

    @abstractmethod
    def entry(self, slug: str) -> str | None:
        """Return the text of a persona's entry, to be kept while it is archived."""

    @abstractmethod
    def with_persona(self, slug: str, values: Values, old_slug: str, archived_entry: str | None) -> "Roster":
        """Return the roster with this persona's entry added, renamed or brought up to date."""

    @abstractmethod
    def without(self, slug: str) -> "Roster": ...
