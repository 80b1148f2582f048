"""The files of one git commit, or of the working tree, as a runtime would find them."""

import os
import posixpath
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import is_personal_file, size_limit
from persona_tui.library.branch.links import Links, Target, paths_under
from persona_tui.model.errors import LimitError, PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_IMAGE_BYTES
from persona_tui.scenarios.parsing import parse_scenarios
from persona_tui.scenarios.scenario import Scenario
from persona_tui.store.history import git
from persona_tui.store.history.git_trees import Mode, TreeEntry, is_blob_of, read_on_disk
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import Folder, scenarios_name
from persona_tui.syntax.decoding import decode

Entries = dict[str, TreeEntry]


class Snapshot:
    """Paths are from the repository's root. The path of a link gives the file that it leads to."""

    def __init__(self, root: Path, entries: Entries) -> None:
        self.root = root
        self.entries = entries
        """What git holds, with no link followed."""
        self._contents: dict[str, bytes | None] = {}
        self._texts: dict[str, str | None] = {}
        self._link_paths = [path for path, entry in entries.items() if entry.mode is Mode.LINK]
        self._fetch_entries(self._link_paths)
        self._links = Links(root, entries, self._contents.get)
        self.targets: dict[str, Target] = self._links.targets()

    @property
    def paths(self) -> Collection[str]:
        return self.targets.keys()

    def paths_under(self, folder: str) -> list[str]:
        return paths_under(self._sorted_paths, folder)

    def paths_in(self, folder: str) -> list[str]:
        return [posixpath.join(folder, name) for name in self._names_by_folder.get(folder, ())]

    def paths_named(self, file_name: str) -> list[str]:
        return self._paths_by_name.get(file_name, [])

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.targets)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._sorted_paths:
            paths.setdefault(path.rpartition("/")[2], []).append(path)
        return paths

    @cached_property
    def _names_by_folder(self) -> dict[str, set[str]]:
        names: dict[str, set[str]] = {}
        for path in self.paths:
            folder, _, name = path.rpartition("/")
            names.setdefault(folder, set()).add(name)
        return names

    def real_path(self, path: str) -> str:
        return self.targets[path].real_path if path in self.targets else path

    def entry(self, path: str) -> TreeEntry | None:
        return self.entries[self.real_path(path)] if path in self.targets else None

    def closed_part_of(self, path: str) -> str | None:
        """Return the submodule that was not opened, or the link that was not followed, at or above a path."""
        while path:
            entry = self.entry(path)
            if entry and entry.mode in (Mode.LINK, Mode.SUBMODULE):
                return path
            path = path.rpartition("/")[0]
        return None

    @cached_property
    def linked_submodules(self) -> dict[str, list[str]]:
        """Each submodule that was not opened, with the links that lead into it."""
        links: dict[str, list[str]] = {}
        for link in self._link_paths:
            closed = self.closed_part_of(self._links.resolved(link))
            if closed in self.entries and self.entries[closed].mode is Mode.SUBMODULE:
                links.setdefault(closed, []).append(link)
        return links

    def fetch(self, paths: Iterable[str]) -> None:
        """Read many files with one call to git."""
        self._fetch_entries([self.real_path(path) for path in paths if self._is_readable(path)])

    def _fetch_entries(self, real_paths: Iterable[str]) -> None:
        """Only the start of an oversized file is read. That is enough to recognise it and to refuse it."""
        stored: dict[Path, list[str]] = {}
        for path in set(real_paths).difference(self._contents):
            entry = self.entries[path]
            if entry.content is not None:
                self._contents[path] = entry.content
            elif entry.on_disk:
                self._contents[path] = read_on_disk(entry.on_disk, _most_bytes(path))
            else:
                stored.setdefault(entry.repository, []).append(path)
        for repository, paths in stored.items():
            blobs = {path: self.entries[path].object_id for path in paths}
            small_blobs = git.stored_contents(repository, blobs.values(), MAX_FILE_BYTES)
            for path, blob in blobs.items():
                if blob in small_blobs:
                    self._contents[path] = small_blobs[blob]
                else:
                    self._contents[path] = git.blob_start(repository, blob, _most_bytes(path))

    def _is_readable(self, path: str) -> bool:
        entry = self.entry(path)
        return entry is not None and entry.is_regular_file and not self.is_private(path)

    def is_private(self, path: str) -> bool:
        """Return whether it is a file of secrets, or a link to a personal file. No report may show those."""
        real_path = self.real_path(path)
        name = real_path.rpartition("/")[2]
        return is_personal_file(name) and (real_path != path or name.startswith("."))

    def read(self, path: str) -> bytes | None:
        if not self._is_readable(path):
            return None
        self.fetch([path])
        return self._contents[self.real_path(path)]

    def text(self, path: str) -> str | None:
        """Return a file's text with LF line endings, or None if it is missing or cannot be read."""
        if path not in self._texts:
            content = self.read(path)
            try:
                self._texts[path] = None if content is None else text_of(content)
            except PersonaError:
                self._texts[path] = None
        return self._texts[path]

    def identity(self, path: str) -> bytes:
        """Return bytes that differ whenever the file does, and that committing it leaves the same."""
        entry = self.entry(path)
        if entry is None:
            return b""
        if entry.mode is Mode.SUBMODULE:
            return entry.object_id.encode()
        if entry.mode is Mode.LINK:
            return os.fsencode(self.targets[path].destination)
        content = entry.content
        if entry.on_disk:
            content = read_on_disk(entry.on_disk)
        elif content is None:
            content = git.blob_start(entry.repository, entry.object_id, MAX_IMAGE_BYTES)
        if content is None or len(content) == MAX_IMAGE_BYTES:
            return (content or b"") + entry.object_id.encode()
        return content.replace(b"\r\n", b"\n")

    def differs(self, path: str, old: "Snapshot") -> bool:
        """Return whether a runtime finds something else at a path than it did in an earlier snapshot."""
        entry = self.entry(path)
        old_entry = old.entry(path)
        if entry is None or old_entry is None:
            return entry is not old_entry
        if entry.mode is not old_entry.mode or self.targets[path] != old.targets[path]:
            return True
        if old_entry.content is not None:
            return self.identity(path) != old.identity(path)
        if entry.object_id or entry.on_disk is None or entry.mode is Mode.SUBMODULE:
            return entry.object_id != old_entry.object_id
        content = read_on_disk(entry.on_disk)
        if content is None or not is_blob_of(content, old_entry.object_id):
            return True
        # Line ends are a change once git has stored them, for every checkout then gets them.
        return entry.staged_id not in ("", old_entry.object_id) and is_blob_of(content, entry.staged_id)

    def probe(self, path: str) -> FileProbe:
        return FileProbe(self.root / path, self.read(path), lambda name: self.read(beside(path, name)))

    def persona(self, path: str, format_class: type[Format]) -> Document | None:
        """Return the persona whose main file is at `path`, or None if this snapshot has none there."""
        probe = self.probe(path)
        if probe.content is None and not format_class.bundle:
            return None
        reader = PersonaReader(self.root / path, format_class.for_file(probe))
        contents = {}
        for name, file_path in paths_of(reader, path).items():
            content = self.read(file_path)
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


def paths_of(reader: PersonaReader, path: str) -> dict[str, str]:
    """Return the paths of a persona's files, the main one first, given any of them."""
    if reader.format.bundle is None:  # The disk may have a folder there by now, which a reader would enter.
        return {"": path}
    return {name: beside(path, file.name) for name, file in reader.paths.items()}


def text_of(content: bytes) -> str:
    """Return a file's text with LF line endings. Raise PersonaError if it is too large, or not text."""
    text, _ = decode(content)
    if "\0" in text:
        raise PersonaError("it is not text")
    return text.replace("\r\n", "\n")


def _most_bytes(path: str) -> int:
    return size_limit(path.rpartition("/")[2]) + 1
