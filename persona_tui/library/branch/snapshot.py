"""The files of one git commit, or of the working tree, read as personas."""

import hashlib
from collections.abc import Iterable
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

_SHA1_LENGTH = 40


class Snapshot:
    """The files of a commit or, with no commit, of the working tree. Paths are from the repository's root."""

    def __init__(self, root: Path, commit: str | None) -> None:
        self.root = root
        self.blobs = git.files_at(root, commit) if commit else None
        """The id of each path's blob, or None for the working tree."""
        self.paths = set(git.working_files(root) if self.blobs is None else self.blobs)
        self._contents: dict[str, bytes | None] = {}

    def fetch(self, paths: Iterable[str]) -> None:
        """Read many files with one call to git.

        Only the start of an oversized file is read. That is enough to recognise it and to report its size.
        """
        wanted = self.paths.intersection(paths).difference(self._contents)
        if self.blobs is None or not wanted:
            return
        small_blobs = git.stored_contents(self.root, [self.blobs[path] for path in wanted], MAX_FILE_BYTES)
        for path in wanted:
            blob = self.blobs[path]
            if blob in small_blobs:
                self._contents[path] = small_blobs[blob]
            else:
                limit = size_limit(PurePosixPath(path).name)
                self._contents[path] = git.blob_start(self.root, blob, limit + 1)

    def read(self, path: str) -> bytes | None:
        if path not in self.paths:
            return None
        if self.blobs is not None:
            self.fetch([path])
            return self._contents[path]
        file = self.root / path
        if file.is_symlink():
            return None
        try:
            return read_start(file, size_limit(file.name) + 1)
        except PersonaError:
            return None

    def differs(self, path: str, blob: str | None) -> bool:
        """Return whether a file differs from a blob. A blob of None stands for no file."""
        if self.blobs is not None:
            return self.blobs.get(path) != blob
        content = self.read(path)
        if content is None or blob is None:
            return content is not None or blob is not None
        algorithm = "sha1" if len(blob) == _SHA1_LENGTH else "sha256"
        # Git may store a file with LF line endings although it has CRLF here.
        variants = {content, content.replace(b"\r\n", b"\n")}
        return all(_blob_id(variant, algorithm) != blob for variant in variants)

    def probe(self, path: str) -> FileProbe:
        return FileProbe(self.root / path, self.read(path), lambda name: self.read(beside(path, name)))

    def persona(self, path: str, format_class: type[Format]) -> Document | None:
        """Return the persona whose main file is at `path`, or None if this snapshot has none there."""
        probe = self.probe(path)
        if probe.content is None and not format_class.bundle:
            return None
        reader = PersonaReader(self.root / path, format_class.for_file(probe))
        contents = {}
        for name, file_path in reader.paths.items():
            content = self.read(beside(path, file_path.name))
            if content is not None:
                contents[name] = content
        try:
            data = reader.data_of(contents)
        except LimitError as error:
            return Document(reader.format, "", refusal=error)
        except PersonaError:  # A picture that holds no card.
            return None
        if data is None:
            return None
        return reader.document_of(data)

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
        """Return a persona's scenarios. A broken file counts as empty, as none of its checks would run."""
        try:
            content = self.read(self.scenarios_path(path)) or b""
            text, _ = decode(content)
            return parse_scenarios(text)
        except PersonaError:
            return []


def beside(path: str, name: str) -> str:
    """Return the path of the file called `name` in the same folder as `path`."""
    folder, separator, _ = path.rpartition("/")
    return folder + separator + name


def _blob_id(content: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(content), content)).hexdigest()
