"""The files of one git commit, or of the working tree, read as personas."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import size_limit
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.disk import read_start
from persona_tui.store.history import git
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import Folder, scenarios_name
from persona_tui.syntax.decoding import decode


class Snapshot:
    """The files of a commit or, with no commit, of the working tree. Paths are from the repository's root."""

    def __init__(self, top: Path, commit: str | None) -> None:
        self.top = top
        self.blobs = git.files_at(top, commit) if commit else None
        self.paths = set(git.working_files(top) if self.blobs is None else self.blobs)
        self._contents: dict[str, bytes | None] = {}

    def fetch(self, paths: Iterable[str]) -> None:
        """Read many files with one call to git.

        Of one that is over its limit, the start is enough to recognise it and to report its size.
        """
        wanted = [path for path in paths if path in self.paths and path not in self._contents]
        if self.blobs is None or not wanted:
            return
        small = git.stored_contents(self.top, (self.blobs[path] for path in wanted), MAX_FILE_BYTES)
        for path in wanted:
            blob, limit = self.blobs[path], size_limit(PurePosixPath(path).name)
            self._contents[path] = small[blob] if blob in small else git.blob_start(self.top, blob, limit + 1)

    def read(self, path: str) -> bytes | None:
        if path not in self.paths:
            return None
        if self.blobs is not None:
            self.fetch([path])
            return self._contents[path]
        file = self.top / path
        with suppress(PersonaError):
            return None if file.is_symlink() else read_start(file, size_limit(file.name) + 1)
        return None

    def differs(self, path: str, blob: str | None) -> bool:
        if self.blobs is not None:
            return self.blobs.get(path) != blob
        content = self.read(path)
        if content is None or blob is None:
            return content is not None or blob is not None
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        # Git may store a file with other line ends than it has here.
        forms = {content, content.replace(b"\r\n", b"\n")}
        return all(
            hashlib.new(algorithm, b"blob %d\0%s" % (len(one), one)).hexdigest() != blob for one in forms
        )

    def probe(self, path: str) -> FileProbe:
        return FileProbe(self.top / path, self.read(path), lambda name: self.read(beside(path, name)))

    def persona(self, path: str, kind: type[Format]) -> Document | None:
        probe = self.probe(path)
        if probe.content is None and not kind.bundle:
            return None
        reader = PersonaReader(self.top / path, kind.for_file(probe))
        files = {name: self.read(beside(path, own.name)) for name, own in reader.paths.items()}
        try:
            data = reader.data_of({name: content for name, content in files.items() if content is not None})
        except LimitError as error:
            return Document(reader.format, "", refusal=error)
        except PersonaError:  # A picture that holds no card.
            return None
        return None if data is None else reader.document_of(data)

    @cached_property
    def _names_by_folder(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for path in self.paths:
            folder, _, name = path.rpartition("/")
            names.setdefault(folder, set()).add(name)
        return names

    def scenarios_path(self, path: str) -> str:
        parent, _, file_name = path.rpartition("/")
        folder = Folder(
            self._names_by_folder.get(parent, set()),
            lambda name: self.probe(beside(path, name)),
            lambda name: self.read(beside(path, name)),
        )
        return beside(path, scenarios_name(file_name, folder))

    def scenarios(self, path: str) -> list[Scenario]:
        """A file that cannot be read has none, as none of its checks would run."""
        with suppress(PersonaError):
            return parse_scenarios(decode(self.read(self.scenarios_path(path)) or b"")[0])
        return []


def beside(path: str, name: str) -> str:
    return path[: path.rfind("/") + 1] + name
