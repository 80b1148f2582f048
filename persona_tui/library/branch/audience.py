"""Whom each file of a snapshot reaches: who is told it, runs it or is bound by it."""

import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats import detect
from persona_tui.formats.base import Format
from persona_tui.formats.known_names import agents_by_suffix
from persona_tui.formats.places import without_archive
from persona_tui.formats.stored.names import (
    OWN_PATHS,
    is_in_tool_folder,
    is_loaded_folder,
    project_of,
    settings_places,
)
from persona_tui.formats.stored.told import MAIN_SESSION, ToldFiles, told_files
from persona_tui.formats.stored.tree import StoredProject, joined
from persona_tui.library.branch.pulled_in import PulledInFiles
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.snapshot import Snapshot

_READERS_OF_AGENTS_MD = ("claude", "codex")
"""These stand for any runtime, in a project that shows none. One has imports, and the other has not."""


class Reader(NamedTuple):
    """An agent, or the user's own session in a runtime."""

    project: str
    runtime: str
    path: str = ""
    """The agent's file. Empty for a session."""


def sessions_in(snapshot: Snapshot, scope: Scope) -> set[Reader]:
    projects = {""}
    for path in snapshot.paths:
        if ("/." in path and is_in_tool_folder(path)) and not scope.skips(path):
            projects.add(project_of(path))
    for file_name in OWN_PATHS["opencode"]:  # Its settings can be all that a project has.
        projects.update(project_of(path) for path in snapshot.paths_named(file_name) if not scope.skips(path))
    sessions: set[Reader] = set()
    for project in projects:
        runtimes = [runtime for runtime in OWN_PATHS if _is_used(snapshot, project, runtime)]
        sessions.update(Reader(project, runtime) for runtime in runtimes or _READERS_OF_AGENTS_MD)
    return sessions


def _is_used(snapshot: Snapshot, project: str, runtime: str) -> bool:
    paths = [joined(project, name) for name in OWN_PATHS[runtime]]
    return any(path in snapshot.paths or snapshot.paths_under(path) for path in paths)


class Audience:
    """Each answer is worked out on first use, so a review of a few agents does not read them all."""

    def __init__(
        self, snapshot: Snapshot, sessions: Iterable[Reader], scope: Scope, earlier: "Audience | None" = None
    ) -> None:
        """`earlier` is asked about the files that are the same in both, so that each is parsed once."""
        self._earlier = earlier
        self.snapshot = snapshot
        self.sessions = sorted(sessions)
        self._scope = scope
        self._projects: dict[str, StoredProject] = {}
        self._told: dict[Reader, ToldFiles] = {}
        self._formats: dict[str, Format | None] = {}
        self._names: dict[Reader, str] = {}

    @cached_property
    def pulled_in(self) -> PulledInFiles:
        return PulledInFiles(self.snapshot, self._scope)

    @cached_property
    def readers(self) -> list[Reader]:
        suffixes = tuple(agents_by_suffix())
        paths = [path for path in self.snapshot.paths if path.endswith(suffixes) and is_in_tool_folder(path)]
        self.snapshot.fetch(paths)
        agents = [self.agent_at(path) for path in sorted(paths)]
        return [*filter(None, agents), *self.sessions]

    def agent_at(self, path: str) -> Reader | None:
        """Return the agent whose file this is, if a coding tool loads it from a project."""
        file_format = self._format_of(path)
        if file_format is None or file_format.agent is None or file_format.runtime not in OWN_PATHS:
            return None
        if not is_loaded_folder(posixpath.dirname(path)) or self._scope.skips(path):
            return None
        return Reader(project_of(path), file_format.runtime, path)

    def _is_as_earlier(self, path: str) -> bool:
        if self._earlier is None or not is_in_tool_folder(path):
            return False
        content = self.snapshot.read(path)
        return content is not None and content == self._earlier.snapshot.read(path)

    def _format_of(self, path: str) -> Format | None:
        if self._earlier and path not in self._formats and self._is_as_earlier(path):
            self._formats[path] = self._earlier._format_of(path)
        if path not in self._formats:
            self._formats[path] = None
            if path in self.snapshot.paths and is_in_tool_folder(path):
                self._formats[path] = detect.recognised(self.snapshot.probe(path))
        return self._formats[path]

    def name_of(self, agent: Reader) -> str:
        if self._earlier and self._is_as_earlier(agent.path):
            return self._earlier.name_of(agent)
        if agent not in self._names:
            file_format = self._format_of(agent.path)
            assert file_format
            document = self.snapshot.persona(agent.path, type(file_format))
            name = document.values.get("name") if document and not document.error else None
            file = without_archive(PurePosixPath(agent.path))
            self._names[agent] = str(name or file_format.layout.default_slug(file.name, file.parent.name))
        return self._names[agent]

    def told(self, reader: Reader) -> ToldFiles:
        if reader not in self._told:
            text = self.snapshot.text(reader.path) if reader.path else MAIN_SESSION
            self._told[reader] = self.told_with(reader, text or "")
        return self._told[reader]

    def told_with(self, reader: Reader, agent_text: str) -> ToldFiles:
        """Return what an agent would be told if its file had this text."""
        if reader.project not in self._projects:
            self._projects[reader.project] = StoredProject(self.snapshot, reader.project)
        return told_files(self._projects[reader.project], reader.runtime, agent_text)

    @cached_property
    def told_to_sessions(self) -> set[str]:
        paths: set[str] = set()
        for session in self.sessions:
            told = self.told(session)
            paths |= told.always
            paths.update(path for path in told.sometimes if not self._scope.skips(path))
        return paths

    def readers_of(self, path: str) -> set[Reader]:
        """Return who is reached by a file, or by any file that pulls it in."""
        if path not in self.snapshot.paths:
            return set()
        readers = {reader for reader in self.readers if path in self.told(reader).paths}
        for file in (path, *self.pulled_in.users_of(path)):
            readers |= self._bound_by(file)
            if agent := self.agent_at(file):
                readers.add(agent)
            # Who is told an import depends on the runtime, and `told` has answered that.
            elif file != path and path not in self.told_to_sessions:
                readers.update(reader for reader in self.readers if file in self.told(reader).paths)
        return readers

    def imports_of(self, path: str, runtime: str) -> set[str]:
        """Return what comes with a nested instruction file: what a session in its folder gains by it."""
        folder = posixpath.dirname(path)
        told = self.told(Reader(folder, runtime)).always
        return {file for file in told if path in self.pulled_in.users_of(file)}

    @cached_property
    def _settings_paths(self) -> list[str]:
        return [path for path in self.snapshot.paths if settings_places(path)]

    def settings_of(self, reader: Reader) -> set[str]:
        """Return the settings files that apply to a reader."""
        paths = set()
        for path in self._settings_paths:
            if any(place.binds(reader.runtime, reader.project) for place in settings_places(path)):
                paths.add(path)
        return paths

    def _bound_by(self, path: str) -> set[Reader]:
        readers: set[Reader] = set()
        for place in settings_places(path):
            for reader in self.readers:
                if place.binds(reader.runtime, reader.project):
                    readers.add(reader)
        return readers
