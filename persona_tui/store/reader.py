"""Finding and reading a persona file. Nothing here writes, or needs the history."""

import os
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.native import FILE_NAME, NATIVE
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.slugs import slug_of
from persona_tui.store.disk import read_file
from persona_tui.store.locations import persona_path


class PersonaReader:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.is_default = path is None
        self.path = persona_path(path)
        self.real_path = Path(os.path.realpath(self.path))
        self.format: Format = NATIVE
        self._last_read: Document | None = None

    def slug(self, name: str) -> str:
        """Its folder's name in a library, else made from the persona's own."""
        folder = self.real_path.parent
        return slug_of(folder.name if folder.parent.name == "personas" else name)

    def defaults(self) -> Document:
        return Document(self.format, self.format.default_text())

    def read_from(self, path: Path) -> Document | None:
        data = read_file(path)
        return None if data is None else Document.from_bytes(self.format, data)

    def read(self) -> Document | None:
        """The file as it is now, broken or not. None if there is none."""
        document = self.read_from(self.path)
        if document is None or document == self._last_read:
            return document and self._last_read
        if not self._is_persona(document):
            mend = f"open a {FILE_NAME}, or a YAML file with keys such as `tone` and `boundaries`"
            raise PersonaError("this is not a persona", mend, path=self.path)
        self._last_read = document
        return document

    def load(self) -> Document:
        """The file, which must be sound. Only a missing one gives the defaults."""
        document = self.read() or self.defaults()
        with located(self.path):
            if document.error:
                raise document.error
        return document

    def require(self) -> None:
        """Refuse a path that names nothing, which is more often a slip than a wish for the defaults."""
        if not self.is_default and self.read() is None:
            mend = "check the path, or create it with `edit PATH --name NAME`"
            raise PersonaError("there is no such file", mend, path=self.path)

    def _is_persona(self, document: Document) -> bool:
        if not document.error:
            return document.reading.is_persona(self.path.name)
        # A broken file is known by its name, or by a key that can still be made out.
        keys = (f"{field.name}:" for field in self.format.fields if field.is_list and not field.block)
        return self.path.suffix.lower() in (".yaml", ".yml") or any(key in document.text for key in keys)
