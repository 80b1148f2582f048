"""Finding and reading a persona's files. Nothing here writes, or opens the history."""

import os
import warnings
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.formats import detect, packing
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import is_collection_name, is_folder_file
from persona_tui.formats.project_root import project_root
from persona_tui.formats.registry import default_format, registered
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Values
from persona_tui.model.file_signature import signature
from persona_tui.model.slugs import slug_of
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.locations import persona_path, probe_file
from persona_tui.store.writing import scratch_path
from persona_tui.syntax.decoding import GuessedEncodingWarning

if TYPE_CHECKING:
    from persona_tui.store.project_files import ProjectOnDisk

_USE_HISTORY = "use `history` and `restore`"


class PersonaReader:
    """A persona's main file, and its companions if its format has any, such as IDENTITY.md beside SOUL.md."""

    path: Path
    """The main file, as the user named it."""
    real_path: Path
    """What identifies the persona to the history and the drafts. It is usually `path` without links."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, persona_format: Format | str | None = None
    ) -> None:
        """Without a path, read the default persona. Without a format or a format's name, detect it."""
        self.is_default = path is None
        format_name = persona_format.name if isinstance(persona_format, Format) else persona_format
        self.path = persona_path(path, format_name)
        self._is_format_detected = persona_format is None
        with located(self.path):
            if isinstance(persona_format, Format):
                self.format = copy(persona_format)  # The copy gets this persona's location.
            elif persona_format:
                self.format = detect.named(persona_format, probe_file(self.path))
            else:
                self.format = detect.detected(probe_file(self.path))
        self._last_read: Document | None = None
        self.move_to(self._main_file())

    def _main_file(self) -> Path:
        """The user may have named a companion. The main file's name may be in lower case."""
        bundle = self.format.bundle
        if bundle is None or self.path.name not in bundle.companions:
            return self.path
        in_lower_case = self.path.with_name(bundle.main.lower())
        if os.path.lexists(in_lower_case):
            return in_lower_case
        return self.path.with_name(bundle.main)

    def move_to(self, path: Path) -> None:
        """Use this main file from now on.

        A link is the same persona as its target, unless the two have different companions.
        """
        self.path = path
        self.real_path = resolved(path)
        if self._companions(self.own_path) != self._companions(self.real_path):
            self.real_path = self.own_path
        self.format.location = FileProbe(self.own_path, None, self._read_beside, self._current_project)
        self._project: ProjectOnDisk | None = None

    def _current_project(self) -> "ProjectOnDisk | None":
        # Imported here, as most commands send no request.
        from persona_tui.store.project_files import ProjectOnDisk

        project = self._project
        if project is None or project.has_changed:
            root = project_root(self.own_path)
            project = ProjectOnDisk(root) if root else None
            self._project = project
        return project

    def forget_project_if_changed(self) -> bool:
        """Return whether a file that went into an earlier request has changed, and so must be read again."""
        project = self._project
        if project is None or not project.has_changed:
            return False
        self._project = None
        return True

    def _read_beside(self, name: str) -> bytes | None:
        """Read a file that goes into the prompt, unless it links to a private file or out of the folder."""
        target = resolved(self.path.with_name(name))
        is_private = target.name in self.format.layout.private_files
        if target.is_relative_to(self.own_path.parent) and not is_private:
            with suppress(PersonaError):
                return read_file(target)
        return None

    def _companions(self, main: Path) -> set[Path]:
        if self.format.bundle is None:
            return set()
        paths = (main.with_name(name) for name in self.format.bundle.companions)
        return {resolved(path) for path in paths if os.path.lexists(path)}

    @property
    def own_path(self) -> Path:
        """The absolute path of the main file itself, even if that is a link."""
        return resolved(self.path.parent) / self.path.name

    @property
    def shares_main_file(self) -> bool:
        """Whether this is a separate persona whose main file is a link to another's."""
        return self.real_path != resolved(self.path)

    @property
    def paths(self) -> dict[str, Path]:
        """Each file that the persona can have, by its name in the format. A single file's name is empty."""
        bundle = self.format.bundle
        if bundle is None:
            return {"": self.path}
        paths = {bundle.main: self.path}
        for name in bundle.companions:
            paths[name] = self.path.with_name(name)
        return paths

    @property
    def exists(self) -> bool:
        return any(os.path.exists(path) for path in self.paths.values())  # noqa: PTH110 - it never raises.

    @property
    def signature(self) -> tuple[object, ...]:
        """A value that changes whenever any of the persona's files does."""
        return tuple(map(signature, self.paths.values()))

    @property
    def marker(self) -> Path:
        """A file that exists during a save or a move that takes more than one step."""
        return scratch_path(self.real_path.with_name(f"saving.{self.real_path.name}"))

    @property
    def needs_recovery(self) -> bool:
        """Whether a save or a move was interrupted. Opening the persona as a PersonaFile recovers."""
        return os.path.lexists(self.marker)

    @property
    def owns_folder(self) -> bool:
        """Whether the persona has a folder to itself in a collection."""
        path = self.real_path
        return is_collection_name(path.parent.parent.name) and is_folder_file(path.name)

    def slug(self, values: Values) -> str:
        """Return the folder's name if that is in a collection, else a slug of the name or the file name."""
        folder = self.real_path.parent
        if is_collection_name(folder.parent.name):
            return self.format.layout.folder_slug(folder.name)
        file_name = "" if is_folder_file(self.path.name) else self.path.name
        name = str(values.get("slug") or values.get("name") or "")
        return slug_of(name, self.format.layout.default_slug(file_name, folder.name))

    def defaults(self) -> Document:
        return Document(self.format, self.format.default_text())

    def contents(self) -> dict[str, bytes]:
        """Return the bytes of each of its files that exists."""
        contents = {}
        for name, path in self.paths.items():
            content = read_file(path, self.format.layout.file_limit)
            if content is not None:
                contents[name] = content
        return contents

    def data_of(self, contents: dict[str, bytes]) -> bytes | None:
        """Return the persona's bytes as a revision stores them, given those of its files."""
        if not contents:
            return None
        if self.format.bundle:
            return self.format.bundle.pack(contents)
        if self.format.container is None:
            return contents[""]
        with located(self.path):
            return self.format.container.unwrap(contents[""])

    def document_of(self, data: bytes) -> Document:
        """Return the document for stored bytes, which may date from when the file had another format."""
        if not self.format.bundle:
            data = self._main_file_in(data)
        if self.format.container:
            with suppress(PersonaError):  # A picture that was read as another format was stored whole.
                data = self.format.container.unwrap(data)
        return Document.from_bytes(self.format, data)

    def _main_file_in(self, data: bytes) -> bytes:
        """Return this file's part of stored bytes that may hold several files."""
        for name, content in packing.unpack(data, self.path.name).items():
            if name.lower() == self.path.name.lower():
                return content
        return b""

    def has_companions_of(self, data: bytes) -> bool:
        """Return whether stored bytes have the companions that this persona has now."""
        bundle = self.format.bundle
        if bundle is None:
            return True
        stored = bundle.unpack(data)
        current = self.contents()
        return all(stored.get(name) == current.get(name) for name in bundle.companions)

    def container_for(self, target: Format) -> bytes | None:
        """Return the persona's container, such as a picture, if a copy in the target format can use it."""
        if self.format.container and self.format.container == target.container:
            return self.contents().get("")
        return None

    def is_foreign(self, data: bytes) -> bool:
        """Return whether these bytes are no persona, although the lenient default format can read them."""
        return self.format == default_format() and not self.format.may_be(FileProbe(self.path, data))

    def read(self) -> Document | None:
        """Return the persona as it is now, broken or not. None if it has no file."""
        data = self.data_of(self.contents())
        if data is None:
            return None
        if self._last_read and data == self._last_read.data:
            return self._last_read
        if self._is_format_detected and self.is_foreign(data):
            with located(self.path):
                raise detect.NotAPersonaError
        document = Document.from_bytes(self.format, data)
        self._last_read = document
        for document_line, message in document.encoding_guesses():
            path, line = self.place_of(document, document_line)
            warnings.warn(f"{path}:{line}: {message}", GuessedEncodingWarning, stacklevel=1)
        return document

    def load(self) -> Document:
        """Return the persona, or the defaults if it has no file. Raise PersonaError if it is broken."""
        document = self.read() or self.defaults()
        if error := document.error:
            path, line = self.place_of(document, error.line or 1)
            placed = copy(error)  # The document's own error stays as it is, and a copy keeps its class.
            placed.path = path
            if error.line:
                placed.line = line
            raise placed
        return document

    def place_of(self, document: Document, line: int) -> tuple[Path, int]:
        """Return the file that a line of the document is in, and its line there."""
        companion, line_in_file = document.place_of(line)
        path = self.path.with_name(companion) if companion else self.path
        return path, line_in_file

    def require_file(self) -> None:
        """Refuse a path that names no file, as that is usually a typo."""
        if not self.is_default and self.read() is None:
            hint = "check the path, or create it with `edit PATH --name NAME`"
            raise PersonaError("there is no such file", hint, path=self.path)

    def require_bookkeeping(self, job: str, hint: str = _USE_HISTORY) -> None:
        """Refuse a job, such as rolling back, that needs the backups kept beside the file."""
        if not self.format.has_bookkeeping:
            labels = [other.label for other in registered() if other.has_bookkeeping]
            raise self._only_for(labels, job, hint)

    def require_defaults(self, job: str, hint: str = _USE_HISTORY) -> None:
        """Refuse a job, such as resetting, that needs a default for every field."""
        if not self.format.has_defaults:
            labels = [other.label for other in registered() if other.has_defaults]
            raise self._only_for(labels, job, hint)

    def _only_for(self, labels: list[str], job: str, hint: str) -> PersonaError:
        problem = f"{job} is for {' and '.join(labels)} files, and this is {self.format.title}"
        return PersonaError(problem, hint, path=self.path)
