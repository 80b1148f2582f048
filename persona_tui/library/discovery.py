"""Finding the files that hold personas."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from persona_tui.formats.known_names import (
    agent_folder_names,
    agents_by_suffix,
    coding_agents,
    searched_hidden_folders,
)
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.places import ARCHIVE, NEAR_FOLDERS, place_of, searched_folder, without_archive
from persona_tui.formats.registry import default_format, registered
from persona_tui.library.archive import archive_for
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.store.disk import resolved
from persona_tui.store.history import backups
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.locations import expanded, library_folder, names_folder, persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.recent import recent_paths

SKIPPED_FOLDERS = {
    "node_modules",
    "__pycache__",
    "site-packages",
    "venv",
    "vendor",
    "target",
    "dist",
    backups.FOLDER,
}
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
    root_persona = LibraryEntry(path, "folder").read()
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


def folder_to_open(folder: Path) -> Path | None:
    """Return a folder if it has a runtime's agents, or a persona of several files."""
    if folder == Path.home():  # It is too large to search.
        return None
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
    origin: str = "folder",
    is_deep: bool = True,
    on_error: Callable[[OSError], None] | None = None,
) -> Iterator[LibraryEntry]:
    """Yield the files that may be personas, unread. Links to folders are followed only in a collection."""
    yield from _walk(folder, origin, is_deep, on_error)
    if not is_deep:
        return
    archive = archive_for(folder)
    if archive:
        yield from _walk(archive, origin, is_deep)


def _walk(
    folder: Path, origin: str, is_deep: bool, on_error: Callable[[OSError], None] | None = None
) -> Iterator[LibraryEntry]:
    layouts = [format_class.layout for format_class in registered()]
    always_searched = {ARCHIVE, *searched_hidden_folders()}
    for parent, folders, names in os.walk(folder, onerror=on_error):
        here = Path(parent)
        in_collection = any(here.name == layout.collection for layout in layouts)
        if not is_deep:
            folders.clear()
        elif not in_collection:
            folders[:] = [name for name in folders if _is_searched(name, always_searched)]
        folders.sort()
        for name in sorted(names):
            if not name.startswith(".") and any(layout.matches(name) for layout in layouts):
                yield LibraryEntry(here / name, origin)
        if in_collection:
            yield from _linked_personas(here, folders, origin)


def _linked_personas(collection: Path, folder_names: list[str], origin: str) -> Iterator[LibraryEntry]:
    """Yield the personas whose folders are links, which `os.walk` does not enter."""
    for name in folder_names:
        if os.path.islink(collection / name):  # noqa: PTH114 - it never raises.
            yield LibraryEntry(persona_path(collection / name), origin)


def candidates(folder: Path | None, opened: Iterable[LibraryEntry] = ()) -> Iterator[LibraryEntry]:
    """Yield all that the library may list, unread."""
    if folder:
        yield from under(folder)
    yield from under(library_folder(), "library")
    yield from under(resolved(data_folder()) / ARCHIVE, "library")
    elsewhere = []
    for format_class in registered():
        home_file = format_class.layout.home_file
        if home_file:
            elsewhere.append(LibraryEntry(Path.home() / home_file, format_class.name))
    for path in recent_paths():
        elsewhere.append(LibraryEntry(path, "recent"))
    elsewhere.extend(opened)
    for entry in elsewhere:
        if os.path.lexists(entry.path):
            yield entry
    for path in sorted(drafted_paths()):
        yield LibraryEntry(path, "draft")


def read_all(unread: Iterable[LibraryEntry], every_kind: bool = False) -> Iterator[LibraryEntry]:
    """Yield the personas among the candidates, each once. `every_kind` adds the other kinds of file."""
    seen_personas: set[Path] = set()
    seen_files: set[Path] = set()  # A persona of several files is a candidate once for each.
    for candidate in unread:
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


def _is_searched(folder_name: str, always_searched: set[str]) -> bool:
    if folder_name in always_searched:
        return True
    return folder_name not in SKIPPED_FOLDERS and not folder_name.startswith(".")
