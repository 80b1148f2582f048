"""Which of the listed personas differ from the last commit."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store.history import git
from persona_tui.store.history.git_trees import commit_entries, is_blob_of, read_on_disk
from persona_tui.store.reader import PersonaReader


def uncommitted(folder: Path, personas: Iterable[PersonaReader]) -> dict[Path, str]:
    """Return, by real path, "M" for each persona that differs from the last commit, or "A" if it is new."""
    statuses: dict[Path, str] = {}
    with suppress(PersonaError):
        head = git.head(folder)
        if not head:
            return statuses
        root = git.root(folder)
        committed = _committed_blobs(root, head)
        listed = set(git.working_files(root))
        for persona in personas:
            paths = _paths_in_repository(persona, root)
            known_to_git = [path for path in paths if path in listed or path in committed]
            if any(_differs(root / path, committed.get(path)) for path in known_to_git):
                statuses[persona.real_path] = "M" if paths[0] in committed else "A"
    return statuses


def _committed_blobs(root: Path, commit: str) -> dict[str, str]:
    """Return the blob of each regular file, by its path."""
    blobs = {}
    for path, entry in commit_entries(root, commit).items():
        if entry.is_regular_file:
            blobs[path] = entry.object_id
    return blobs


def _differs(file: Path, blob: str | None) -> bool:
    """A blob of None stands for no file."""
    content = None if file.is_symlink() else read_on_disk(file)
    if content is None or blob is None:
        return content is not None or blob is not None
    return not is_blob_of(content, blob)


def _paths_in_repository(persona: PersonaReader, root: Path) -> list[str]:
    """Return a persona's files as git names them, the main file first."""
    paths = []
    for path in persona.paths.values():
        real_path = persona.real_path.with_name(path.name)
        if real_path.is_relative_to(root):
            paths.append(real_path.relative_to(root).as_posix())
    return paths
