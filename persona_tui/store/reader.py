"""Finding and reading a persona's files. Nothing here writes, or needs the history."""

import os
import re
from pathlib import Path

from persona_tui.formats import bundle, detect, missy
from persona_tui.formats.base import FileProbe, Format
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Values
from persona_tui.model.text import slug_of
from persona_tui.store.clues import probe_file
from persona_tui.store.disk import read_file, scratch_path, signature
from persona_tui.store.locations import FOLDER_FILES, PERSONAS, persona_path

COLLECTIONS = (PERSONAS, "personalities")
"""Folders in which each persona has a folder of its own."""


class PersonaReader:
    def __init__(
        self, path: str | os.PathLike[str] | None = None, format: Format | str | None = None
    ) -> None:
        self.is_default = path is None
        self.path = persona_path(path)
        self._is_told = format is not None
        with located(self.path):
            self.format = format if isinstance(format, Format) else self._format(format)
        if self.path.name in self.format.files[1:]:
            main = self.format.files[0]
            is_lower = os.path.lexists(self.path.with_name(main.lower()))
            self.path = self.path.with_name(main.lower() if is_lower else main)
        self._last_read: Document | None = None
        self.move_to(self.path)

    def _format(self, name: str | None) -> Format:
        probe = probe_file(self.path)
        return detect.variant(name, probe) if name else detect.detected(probe)

    def move_to(self, path: Path) -> None:
        self.path, self.real_path = path, Path(os.path.realpath(path))

    @property
    def paths(self) -> dict[str, Path]:
        """Each file that it can have, by its name in the format."""
        main, *companions = self.format.files or [""]
        return {main: self.path, **{name: self.path.with_name(name) for name in companions}}

    @property
    def exists(self) -> bool:
        return any(os.path.exists(path) for path in self.paths.values())  # noqa: PTH110 - it never raises.

    @property
    def signature(self) -> tuple[object, ...]:
        return tuple(map(signature, self.paths.values()))

    @property
    def marker(self) -> Path:
        """It exists while several files are being saved or moved, so that a reader knows to settle that."""
        return scratch_path(self.real_path.with_name(f"saving.{self.real_path.name}"))

    @property
    def is_unsettled(self) -> bool:
        return os.path.lexists(self.marker)

    @property
    def scenarios_path(self) -> Path:
        path = self.real_path
        return path.with_name(
            "scenarios.yaml" if path.name in FOLDER_FILES else f"{path.stem}.scenarios.yaml"
        )

    @property
    def owns_folder(self) -> bool:
        return self.real_path.parent.parent.name in COLLECTIONS and self.real_path.name in FOLDER_FILES

    def slug(self, values: Values) -> str:
        """Its folder's name in a collection, else made from its own name or its file's."""
        folder = self.real_path.parent
        if folder.parent.name in COLLECTIONS:
            return slug_of(folder.name) if self.format.is_native else folder.name
        own = (
            ""
            if self.path.name in FOLDER_FILES
            else re.sub(r"(?i)\.?modelfile\.?|\.\w+$", "", self.path.name)
        )
        otherwise = "persona" if self.format.is_native else slug_of(own, "") or slug_of(folder.name)
        return slug_of(str(values.get("slug") or values.get("name") or ""), otherwise)

    def defaults(self) -> Document:
        return Document(self.format, self.format.default_text())

    def read_from(self, path: Path) -> Document | None:
        """A copy of the persona's bytes, such as a backup."""
        data = read_file(path, self.format.text_limit)
        return None if data is None else Document.from_bytes(self.format, data)

    def contents(self) -> dict[str, bytes]:
        found = {name: read_file(path, self.format.file_limit) for name, path in self.paths.items()}
        return {name: content for name, content in found.items() if content is not None}

    def data_of(self, contents: dict[str, bytes]) -> bytes | None:
        """The persona's bytes, given those of its files."""
        if not contents:
            return None
        with located(self.path):
            return (
                bundle.pack(contents, self.format.files)
                if self.format.files
                else self.format.unwrap(contents[""])
            )

    def wrapping(self, format: Format) -> bytes | None:
        """The picture that this persona is in, if a copy in `format` can be in it too."""
        is_wrapped = min(self.format.file_limit, format.file_limit) > self.format.text_limit
        return self.contents().get("") if is_wrapped else None

    def read(self) -> Document | None:
        """The persona as it is now, broken or not. None if it has no file."""
        data = self.data_of(self.contents())
        if data is None:
            return None
        if self._last_read and data == self._last_read.data:
            return self._last_read
        if self.format.is_native and not self._is_told and not missy.may_be(FileProbe(self.path, data)):
            with located(self.path):
                raise detect.NotAPersonaError
        self._last_read = Document.from_bytes(self.format, data)
        return self._last_read

    def load(self) -> Document:
        """The persona, which must be sound. Only a missing one gives the defaults."""
        document = self.read() or self.defaults()
        if error := document.error:
            path, line = self.place_of(document, error.line or 1)
            raise PersonaError(
                error.problem, error.hint, path=path, line=error.line and line, column=error.column
            )
        return document

    def place_of(self, document: Document, line: int) -> tuple[Path, int]:
        """The file that a line of the document is in, and its line there."""
        companion, line = document.place_of(line)
        return self.path.with_name(companion) if companion else self.path, line

    def require(self) -> None:
        """Refuse a path that names nothing, which is more often a slip than a wish for the defaults."""
        if not self.is_default and self.read() is None:
            hint = "check the path, or create it with `edit PATH --name NAME`"
            raise PersonaError("there is no such file", hint, path=self.path)

    def require_native(self, what: str, hint: str = "use `history` and `restore`") -> None:
        if not self.format.is_native:
            raise PersonaError(
                f"{what} is for Missy files, and this is {self.format.title}", hint, path=self.path
            )
