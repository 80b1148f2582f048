"""The outcomes of one step of an edit, such as a single --add or --remove."""

from dataclasses import dataclass

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError


class NotThereError(PersonaError):
    """The persona lacks what was to be changed. In a batch, that persona is left as it is."""


class OtherToolError(NotThereError):
    """The agent lacks the tool to remove, but another tool gives it that ability. A batch warns of it."""


@dataclass(frozen=True)
class Step:
    document: Document
    remark: str = ""
    """If the step changed nothing, the reason. Otherwise, a warning about the change."""
