"""What a format may look at to recognise a file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from persona_tui.formats.project_files import ProjectFiles
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.syntax.decoding import decode


@dataclass(frozen=True)
class FileProbe:
    path: PurePath
    """Absolute, with links to folders resolved."""
    content: bytes | None
    """None if the file does not exist yet."""
    sibling: Callable[[str], bytes | None] = lambda name: None
    """Reads another file in the same folder."""
    project: Callable[[], ProjectFiles | None] = lambda: None
    """Returns the files of the project that an opened agent belongs to, as they are now."""

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """The content as text, or an empty string if it is not text."""
        try:
            text = decode(self.content or b"", MAX_JSON_BYTES)[0]
        except PersonaError:
            return ""
        return "" if "\0" in text else text
