"""Finding an agent's copies: the agents of the same name, for other runtimes, in the same project."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.formats.project_root import project_root
from persona_tui.formats.registry import registered
from persona_tui.library import discovery
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.store.disk import read_start
from persona_tui.store.reader import PersonaReader

Copies = dict[Path, list[LibraryEntry]]
"""By an agent's real path, its copies. An agent that has none is left out."""

_SEPARATORS = lazy_pattern(r"[\W_]+")


def copies_among(entries: Collection[LibraryEntry]) -> Copies:
    """Return the copies that each of these has among the others."""
    agents = [entry for entry in entries if _is_active_agent(entry)]
    if len({agent.runtime for agent in agents}) <= 1:
        return {}
    namesakes: dict[tuple[Path, str], list[LibraryEntry]] = defaultdict(list)
    for agent in agents:
        if project := project_of(agent):
            for name in names_of(agent):
                namesakes[project, name].append(agent)
    copies: Copies = {}
    for group in namesakes.values():
        for agent in group:
            known = copies.get(agent.real_path, [])
            known_paths = {agent.real_path, *(copy.real_path for copy in known)}
            for other in group:
                if other.runtime != agent.runtime and other.real_path not in known_paths:
                    copies.setdefault(agent.real_path, []).append(other)
    return copies


def copies_on_disk(entries: Collection[LibraryEntry]) -> Copies:
    """Like `copies_among`, but also search the agents' projects for copies that are not among them."""
    agents_by_project: dict[Path, list[LibraryEntry]] = defaultdict(list)
    for entry in entries:
        project = project_of(entry) if _is_active_agent(entry) else None
        if project:
            agents_by_project[project].append(entry)
    if not agents_by_project:
        return {}
    all_runtimes = {format_class.runtime for format_class in registered()}
    everything = {entry.real_path: entry for entry in entries}
    for project, agents in agents_by_project.items():
        names: set[str] = set()
        other_runtimes: set[str | None] = set()
        for agent in agents:
            names |= names_of(agent)
            other_runtimes |= all_runtimes - {agent.runtime}
        for agent in agents_named(project, names, other_runtimes, except_for=everything):
            everything.setdefault(agent.real_path, agent)
    return copies_among(everything.values())


def copies_of(file: PersonaReader, document: Document) -> list[LibraryEntry]:
    """Return the copies of one agent, by the name that it has in `document`."""
    entry = LibraryEntry(file.path, Origin.FOLDER, file, document)
    return copies_on_disk([entry]).get(entry.real_path, [])


def agents_named(
    project: Path, names: set[str], runtimes: Collection[str | None], except_for: Collection[Path] = ()
) -> Iterator[LibraryEntry]:
    """Yield a project's agents, broken or not, that have one of these names. `except_for` has real paths."""
    for folder in _agent_folders(project, runtimes):
        for candidate in discovery.under(folder):
            if candidate.real_path in except_for or not _mentions(candidate.path, names):
                continue
            agent = candidate.read()
            if agent and _is_active_agent(agent) and names_of(agent) & names:
                yield agent


def names_of(agent: LibraryEntry) -> set[str]:
    """Return what an agent is called, without the case and separators in which runtimes differ."""
    name = str(agent.document.values.get("name") or "") if agent.document else ""
    names = {_plain(name)}
    # A name such as "Code Reviewer" is only for display. The agent is then also called by its file.
    if not name.islower() or " " in name:
        names.add(_plain(_file_stem(agent)))
    return names - {""}


def project_of(agent: LibraryEntry) -> Path | None:
    return project_root(agent.file.own_path) if agent.file else None


def path_in_project(agent: LibraryEntry) -> str:
    """Return the path by which a message names a copy."""
    project = project_of(agent)
    if agent.file is None or project is None:
        return str(agent.path)
    return agent.file.own_path.relative_to(project).as_posix()


def _is_active_agent(entry: LibraryEntry) -> bool:
    return bool(entry.file and entry.file.format.agent and entry.runtime) and not entry.is_archived


def _agent_folders(project: Path, runtimes: Collection[str | None]) -> Iterator[Path]:
    for format_class in registered():
        if format_class.agent and format_class.tool_folders and format_class.runtime in runtimes:
            for path in format_class.tool_folders.paths:
                if (project / path).is_dir():
                    yield project / path


def _mentions(path: Path, names: set[str]) -> bool:
    """A quick test, so that only the files that may be copies are parsed."""
    text = path.name
    with suppress(PersonaError):
        content = read_start(path, MAX_FILE_BYTES) or b""
        if b"\0" in content:
            return True  # It may be UTF-16.
        text += " " + content.decode(errors="replace")
    plain_text = _plain(text)
    return any(name in plain_text for name in names)


def _file_stem(agent: LibraryEntry) -> str:
    name = agent.path.name
    if agent.file is None:
        return agent.path.stem
    return name.removesuffix(agent.file.format.layout.suffix_of(name))


def _plain(name: str) -> str:
    return _SEPARATORS.sub("-", name.casefold()).strip("-")
