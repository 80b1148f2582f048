"""What one step of an edit can come to, besides a changed document."""

from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError


class NotThereError(PersonaError):
    """What was to be changed is not in the persona. In a batch, that persona is left as it is."""


class OtherToolError(NotThereError):
    """It lacks the tool to remove, but can do the same through another. A batch warns of that."""


@dataclass(frozen=True)
class Step:
    document: Document
    remark: str = ""
    """Why it changed nothing or, if it did change something, what else the user should know."""
