"""Finding the files that hold personas."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from persona_tui.formats.base import FileKind
from persona_tui.formats.known_names import (
    agent_folder_names,
    agents_by_suffix,
    coding_agents,
    loaded_folders,
)
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.places import ARCHIVE, NEAR_FOLDERS, place_of, searched_folder, without_archive
from persona_tui.formats.registry import default_format, registered
from persona_tui.library.archive import archive_for
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.library.walking import OnError, Walker
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.model.progress import tracked
from persona_tui.store.disk import resolved
from persona_tui.store.locations import expanded, library_folder, names_folder, persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.recent import recent_paths

_PERSONAS_NAMED = 5


def is_collection(given: str | None) -> bool:
    """Return whether a PATH means a folder of personas, rather than one persona's own folder."""
    if given is None:
        return False
    folder = expanded(given)
    if not folder.is_dir():
        return False
    path = persona_path(folder)
    if not os.path.lexists(path):
        return True
    root_persona = LibraryEntry(path, Origin.FOLDER).read()
    if root_persona is None:
        return True
    if path.name == default_format().layout.file_name:
        return False
    # A SOUL.md or a Modelfile at the root of a repository must not hide the other personas in it.
    if (folder / PERSONAS).is_dir():
        return True
    return any(entry.path != root_persona.path for entry in read_all(under(folder)))


def refuse_folder_of_personas(given: str | os.PathLike[str] | None, file: PersonaReader) -> None:
    """Refuse a PATH that is a folder of personas, with none of its own. One of those was probably meant."""
    if given is None or file.exists or not names_folder(given):
        return
    folder = expanded(given)
    paths = [str(entry.path) for entry in read_all(under(folder))]
    if not paths:
        paths = _other_agents(folder)
    if not paths:
        for entry in read_all(under(folder, is_deep=False), every_kind=True):
            if entry.kind is FileKind.SKILL:
                raise PersonaError("this is a skill's folder", f"give {entry.path}", path=folder)
    if paths:
        named = ", ".join(paths[:_PERSONAS_NAMED])
        if len(paths) > _PERSONAS_NAMED:
            named += f" and {len(paths) - _PERSONAS_NAMED} more"
        hint = "give the path of one of them, or the name of a new file; `edit --all` takes them all"
        raise PersonaError(f"this folder is not one persona's own: it holds {named}", hint, path=folder)


def no_personas_error(folder: Path) -> PersonaError:
    return PersonaError(
        "there are no personas under this folder", "check the path, or make one with `new`", path=folder
    )


def project_of(path: Path) -> Path | None:
    """Return the project that an agent's file belongs to.

    The home folder is too large to be a project, so there it is the tool's own folder, such as `~/.claude`.
    """
    tool_folders = {agent.tool_folder for agent in coding_agents()}
    for folder in without_archive(path).parents[: NEAR_FOLDERS + 1]:
        if folder.name in tool_folders:
            return folder if folder.parent == Path.home() else folder.parent
    return None


def is_coding_project(folder: Path) -> bool:
    """Return whether a coding tool would load anything from a folder: agents, instructions or skills."""
    patterns = [f"{loaded_folder}/*" for loaded_folder in loaded_folders()]
    for format_class in registered():
        patterns += format_class.layout.project_files
    return any(any(folder.glob(pattern)) for pattern in patterns)


def folder_to_open(folder: Path, every_kind: bool = False) -> Path | None:
    """Return a folder if it has a runtime's agents, or a persona of several files.

    With `every_kind`, instruction files, skills or commands are enough.
    """
    if folder == Path.home():  # It is too large to search.
        return None
    if every_kind and is_coding_project(folder):
        return folder
    for format_class in registered():
        if format_class.bundle and (folder / format_class.bundle.main).is_file():
            return folder
    names = agent_folder_names()
    # The folder may itself be a tool's own folder, or its folder of agents, or inside that.
    for place in [folder, *(folder / name for name in names)]:
        if searched_folder(place, is_agent=False) and place_of(place / "agent") and any(place.glob("*")):
            return folder
    for agent in coding_agents():
        tool_folder = folder / agent.tool_folder
        for name in names:
            if any(tool_folder.glob(f"{name}/*")) or any(tool_folder.glob(f"{ARCHIVE}/{name}/*")):
                return folder
    return None


def _other_agents(folder: Path) -> list[str]:
    """Return the files that lie where runtimes keep agents, whatever their format."""
    names = agent_folder_names()
    paths = list(folder.glob("*.*")) if resolved(folder).name in names else []
    for name in names:
        paths += folder.glob(f"{name}/*.*")
        paths += folder.glob(f".*/{name}/**/*.*")
    suffixes = agents_by_suffix()
    agents = []
    for path in paths:
        if path.suffix in suffixes and path.stem != "README":
            agents.append(str(path))
    return sorted(agents)


def require_folder(given: str) -> Path:
    folder = expanded(given)
    if not os.path.isdir(folder):  # noqa: PTH112 - it never raises.
        raise PersonaError("there is no such folder", "check the path", path=folder)
    return resolved(folder)


def under(
    folder: Path,
    origin: Origin = Origin.FOLDER,
    is_deep: bool = True,
    on_error: OnError | None = None,
) -> Iterator[LibraryEntry]:
    """Yield the files that may be worth listing, unread."""
    walker = Walker()
    for path in walker.paths(folder, is_deep, on_error):
        yield LibraryEntry(path, origin)
    archive = archive_for(folder) if is_deep else None
    if archive:
        for path in walker.paths(archive, is_deep):
            yield LibraryEntry(path, origin)


def user_agents() -> Iterator[LibraryEntry]:
    """Yield the files in the home folder's own folders of agents, unread. Tools load them in any project."""
    for format_class in registered():
        if format_class.agent is None or format_class.tool_folders is None:
            continue
        for relative_path in format_class.tool_folders.paths:
            folder = Path.home() / relative_path
            if os.path.isdir(folder):  # noqa: PTH112 - it never raises.
                yield from under(folder, Origin.USER)


def candidates(folder: Path | None, opened: Iterable[LibraryEntry] = ()) -> Iterator[LibraryEntry]:
    """Yield all that the library may list, unread."""
    from persona_tui.store.kept_drafts import drafted_paths  # A search of one folder need not import it.

    if folder:
        yield from under(folder)
    yield from under(library_folder(), Origin.LIBRARY)
    yield from under(resolved(data_folder()) / ARCHIVE, Origin.LIBRARY)
    yield from user_agents()
    elsewhere = []
    for format_class in registered():
        home_file = format_class.layout.home_file
        if home_file:
            elsewhere.append(LibraryEntry(Path.home() / home_file, Origin.HOME))
    for path in recent_paths():
        elsewhere.append(LibraryEntry(path, Origin.RECENT))
    elsewhere.extend(opened)
    for entry in elsewhere:
        if os.path.lexists(entry.path):
            yield entry
    for path in sorted(drafted_paths()):
        yield LibraryEntry(path, Origin.DRAFT)


def read_all(unread: Iterable[LibraryEntry], every_kind: bool = False) -> Iterator[LibraryEntry]:
    """Yield the personas among the candidates, each once. `every_kind` adds the other kinds of file."""
    seen_personas: set[Path] = set()
    seen_files: set[Path] = set()  # A persona of several files is a candidate once for each.
    for candidate in tracked(unread, "Reading"):
        if candidate.real_path in seen_files:
            continue
        entry = candidate.read(every_kind)
        if entry is None:
            continue
        if entry.real_path not in seen_personas:
            yield entry
        seen_personas.add(entry.real_path)
        for path in entry.paths:
            seen_files.add(resolved(path.parent) / path.name)
