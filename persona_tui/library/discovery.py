"""The list of personas: finding their files, and reading them one at a time."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.known_names import (
    agent_folder_names,
    agents_by_suffix,
    coding_agents,
    is_collection_name,
    is_folder_file,
    searched_hidden_folders,
)
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.places import ARCHIVE, NEAR_FOLDERS, place_of, searched_folder, without_archive
from persona_tui.formats.registry import default_format, registered
from persona_tui.library.archive import archive_for, is_archived, is_still_loaded
from persona_tui.model.access import Access
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.model.folders import data_folder
from persona_tui.model.slugs import numbered_name
from persona_tui.model.text import counted
from persona_tui.model.word_forms import unaccented
from persona_tui.store.disk import read_start, resolved
from persona_tui.store.history import backups
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.locations import expanded, library_folder, names_folder, persona_path, probe_file
from persona_tui.store.persona_file import PersonaFile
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
_SKIMMED_BYTES = 100_000
_AGENT_START = re.compile(r"---\s*\n(?:.*\n){0,20}?description:")


@dataclass(frozen=True)
class LibraryEntry:
    path: Path
    origin: str
    """Why it is listed: `folder`, `library`, `recent`, `draft`, or for a home file its format's name."""
    file: PersonaReader | None = None
    document: Document | None = None
    """None until it is read, and if it is broken."""
    error: PersonaError | None = None
    signature: object = None
    skimmed_text: str = ""
    """Its text, from before it is read as a persona, which takes far longer."""

    @property
    def is_certain(self) -> bool:
        """Whether its name or place shows that it is a persona, whatever it holds."""
        name, folder = self.path.name, self.path.parent
        if self.file or self.origin in ("recent", "draft") or folder.name == ARCHIVE:
            return True
        for kind in registered():
            if name == kind.layout.file_name and kind.layout.is_name_conclusive:
                return True
            is_main_file = name in kind.layout.folder_files and not (
                kind.bundle and name in kind.bundle.companions
            )
            if is_main_file and is_collection_name(folder.parent.name):
                return True
        return False

    @cached_property
    def real_path(self) -> Path:
        """What identifies it. Until it is read, a link may still be a persona of its own."""
        return self.file.real_path if self.file else resolved(self.path.parent) / self.path.name

    @property
    def is_read(self) -> bool:
        return bool(self.document or self.error)

    @cached_property
    def text(self) -> str:
        """What a search looks through. JSON can hide its text in escapes, so there the values are added."""
        document = self.document
        texts = [document.text if document else self.skimmed_text]
        if document and document.format.language == "json":
            texts += [
                field.readable(item)
                for field in document.format.fields
                for item in items_of(document.values[field.name])
            ]
        return "\n".join(reversed(texts))

    @cached_property
    def folded_name(self) -> str:
        return unaccented(self.name)

    @cached_property
    def folded_names(self) -> str:
        return unaccented(
            " ".join([self.name, self.slug, self.path.name, self.file.format.name if self.file else ""])
        )

    @cached_property
    def folded_text(self) -> str:
        return unaccented(self.text)

    @cached_property
    def access(self) -> Access | None:
        return self.document.format.access(self.document) if self.document else None

    def prepare_search(self) -> tuple[object, ...]:
        """Fill the caches that a search uses, so that a thread can do it before the first key."""
        return (
            self.folded_text,
            self.folded_name,
            self.folded_names,
            self.access,
            self.label,
            self.is_archived,
        )

    @property
    def runtime(self) -> str | None:
        return self.file.format.runtime if self.file else None

    @cached_property
    def is_archived(self) -> bool:
        return is_archived(self.file) if self.file else ARCHIVE in self.path.parts[-4:]

    @cached_property
    def is_still_loaded(self) -> bool:
        """Whether it is archived in a place where its runtime loads it, or may."""
        return self.file is not None and is_still_loaded(self.file)

    @cached_property
    def slug(self) -> str:
        if self.file:
            return self.file.slug(self.document.values if self.document else {})
        return self.path.parent.name if is_folder_file(self.path.name) else self.path.stem

    @cached_property
    def name(self) -> str:
        name = self.document.values.get("name") if self.document else None
        return " ".join(str(name or self.slug).split())

    @cached_property
    def label(self) -> str:
        return numbered_name(self.name, self.slug)

    def skimmed(self) -> "LibraryEntry | None":
        """Return it with its text, ready to be searched, if it looks like a persona."""
        if self.is_read:
            return self
        text = ""
        with suppress(PersonaError):
            text = (read_start(self.path, _SKIMMED_BYTES) or b"").decode(errors="replace")
        is_likely = self.is_certain or (_AGENT_START.match(text) and not self.path.stem.isupper())
        return replace(self, skimmed_text=text) if is_likely else None

    def read(self) -> "LibraryEntry | None":
        """Return it as it is now, or None if it is not a persona. An unchanged file is not read again."""
        if self.file and self.signature == self.file.signature and self.file.exists:
            return self
        file = None
        try:
            probe = probe_file(self.path)
            if probe.content is None and (orphan := self._as_orphaned_draft()):
                return orphan
            format = detect.recognised(probe) or (detect.detected(probe) if self.is_certain else None)
            if format is None:
                return None
            file = PersonaReader(self.path, format)
            if not file.exists:
                return None
            if file.needs_recovery:
                file = PersonaFile(self.path, format)
            signature = file.signature
            return LibraryEntry(file.path, self.origin, file, file.load(), None, signature)
        except PersonaError as error:
            if file is None and (not self.is_certain or isinstance(error, detect.NotAPersonaError)):
                return None
            return replace(self, path=file.path if file else self.path, file=file, document=None, error=error)

    def _as_orphaned_draft(self) -> "LibraryEntry | None":
        if self.path not in drafted_paths() or (file := PersonaFile(self.path)).exists:
            return None
        hint = "open it in the app to get the draft back"
        return LibraryEntry(
            self.path,
            "draft",
            file,
            error=PersonaError("the file is gone, but a draft is kept", hint, path=self.path),
        )


def is_collection(given: str | None) -> bool:
    """Return whether a PATH means a folder of personas, rather than one persona's own folder."""
    if given is None or not (folder := expanded(given)).is_dir():
        return False
    path = persona_path(folder)
    own = LibraryEntry(path, "folder").read() if os.path.lexists(path) else None
    if own is None:
        return True
    if path.name == default_format().layout.file_name:
        return False
    # A SOUL.md or a Modelfile at the root of a repository must not hide the other personas in it.
    return (folder / PERSONAS).is_dir() or any(one.path != own.path for one in read_all(under(folder)))


def refuse_folder_of_personas(given: str | os.PathLike[str] | None, file: PersonaReader) -> None:
    """Refuse a PATH that is a folder of personas, with none of its own. One of those was probably meant."""
    if given is None or file.exists or not names_folder(given):
        return
    folder = expanded(given)
    if paths := [str(one.path) for one in read_all(under(folder))] or _other_agents(folder):
        named = ", ".join(paths[:_PERSONAS_NAMED])
        if len(paths) > _PERSONAS_NAMED:
            named += f" and {len(paths) - _PERSONAS_NAMED} more"
        hint = "give the path of one of them, or the name of a new file; `edit --all` takes them all"
        raise PersonaError(f"this folder is not one persona's own: it holds {named}", hint, path=folder)


def no_personas_error(folder: Path) -> PersonaError:
    return PersonaError(
        "there are no personas under this folder", "check the path, or make one with `new`", path=folder
    )


def skipped_files(candidates: Iterable[Path], personas: Iterable[LibraryEntry]) -> dict[Path, str]:
    """Return the files that lie among agents but are not listed, each with the reason."""
    listed: set[Path] = set()
    # Each folder that holds an agent, with that agent's suffix.
    neighbours: set[tuple[Path, str]] = set()
    for persona in personas:
        listed.update(persona.file.paths.values() if persona.file else [persona.path])
        if not is_folder_file(persona.path.name):
            neighbours.add((persona.path.parent, persona.path.suffix))
    agents = agents_by_suffix()
    skipped = {}
    for path in candidates:
        agent = agents.get(path.suffix)
        is_document = path.stem.isupper() or path.stem.lower() in ("readme", "index")
        if agent is None or is_document or path in listed:
            continue
        is_in_agents_folder = path.parent.name == agent.folder.name and not agent.shares_suffix
        if is_in_agents_folder or (path.parent, path.suffix) in neighbours:
            try:
                skipped[path] = agent.why_not_agent(probe_file(path).text)
            except PersonaError as error:
                skipped[path] = error.problem
    return skipped


def describe_skipped(skipped: Mapping[Path, str]) -> str:
    reasons = Counter(skipped.values())
    why = ", ".join(
        f"{reason} ({count})" if reasons.keys() - {reason} else reason for reason, count in reasons.items()
    )
    return f"{counted(len(skipped), 'file')} skipped: {why}"


def project_of(path: Path) -> Path | None:
    """Return the project whose coding tool's folder a file is in. In the home folder, that is the tool's."""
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
    return sorted(str(path) for path in paths if path.suffix in suffixes and path.stem != "README")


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
    if is_deep and (archive := archive_for(folder)):
        yield from _walk(archive, origin, is_deep)


def _walk(
    folder: Path, origin: str, is_deep: bool, on_error: Callable[[OSError], None] | None = None
) -> Iterator[LibraryEntry]:
    formats = list(registered())
    searched = {ARCHIVE, *searched_hidden_folders()}
    for parent, folders, names in os.walk(folder, onerror=on_error):
        here = Path(parent)
        in_collection = any(here.name == kind.layout.collection for kind in formats)
        if not is_deep:
            folders.clear()
        elif not in_collection:
            folders[:] = [name for name in folders if name in searched or not _is_skipped(name)]
        folders.sort()
        for name in sorted(names):
            if not name.startswith(".") and any(kind.layout.matches(name) for kind in formats):
                yield LibraryEntry(here / name, origin)
        if in_collection:
            links = filter(os.path.islink, (here / name for name in folders))
            yield from (LibraryEntry(persona_path(link), origin) for link in links)


def candidates(folder: Path | None, opened: Iterable[LibraryEntry] = ()) -> Iterator[LibraryEntry]:
    """Yield all that the library may list, unread."""
    if folder:
        yield from under(folder)
    yield from under(library_folder(), "library")
    yield from under(resolved(data_folder()) / ARCHIVE, "library")
    elsewhere = [
        *(
            LibraryEntry(Path.home() / kind.layout.home_file, kind.name)
            for kind in registered()
            if kind.layout.home_file
        ),
        *(LibraryEntry(path, "recent") for path in recent_paths()),
        *opened,
    ]
    yield from (one for one in elsewhere if os.path.lexists(one.path))
    yield from (LibraryEntry(path, "draft") for path in sorted(drafted_paths()))


def read_all(found: Iterable[LibraryEntry]) -> Iterator[LibraryEntry]:
    """Yield the personas among the candidates, each once."""
    personas: set[Path] = set()
    files: set[Path] = set()
    for one in found:
        if one.real_path in files or (listed := one.read()) is None:
            continue
        if listed.real_path not in personas:
            yield listed
        personas.add(listed.real_path)
        paths = listed.file.paths.values() if listed.file else [listed.path]
        files.update(resolved(path.parent) / path.name for path in paths)


def _is_skipped(folder_name: str) -> bool:
    return folder_name in SKIPPED_FOLDERS or folder_name.startswith(".")
