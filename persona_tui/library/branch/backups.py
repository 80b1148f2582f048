"""Reviewing personas that are in no repository, against the backups that their runtime keeps."""

import os
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.library import discovery
from persona_tui.library.branch.comparison import not_reviewed
from persona_tui.library.branch.document_changes import why_unread
from persona_tui.library.walking import is_skipped_folder
from persona_tui.model.errors import PersonaError
from persona_tui.model.progress import tracked
from persona_tui.review.find_flags import flags_between
from persona_tui.review.prose.flag_groups import grouped
from persona_tui.review.result import FileChange, Review
from persona_tui.store.disk import read_file
from persona_tui.store.history.backups import backed_up_files
from persona_tui.store.persona_file import PersonaFile


def backup_names(path: Path) -> list[str]:
    """Return the bases that a review outside git can have, oldest first. Several personas share none."""
    files = [file for file in _personas(path) if _backups(file)]
    return [backup.name for backup in _backups(files[0])] if len(files) == 1 else []


def review_backups(path: Path, start: str | None, end: str | None) -> Review:
    """`start` and `end` each name a backup or a revision. The defaults are the oldest backup and the file."""
    personas = _personas(path)
    files = [file for file in personas if _backups(file) or (start and len(personas) == 1)]
    if not files:
        problem = "this is not in a git repository, and has no backups"
        raise PersonaError(problem, "for one persona, use `diff`", path=path)
    if (start or end) and len(files) > 1:
        problem = f"outside git, --from and --to are for one persona, and this has {len(files)}"
        raise PersonaError(problem, "give the path of one", path=path)
    folder = path if path.is_dir() else path.parent
    changes = [_change(file, _name_in(folder, file), start, end) for file in tracked(files, "Reviewing")]
    unexamined = [_name_in(folder, file) for file in personas if file not in files]
    if start is None:
        start = _backups(files[0])[0].name if len(files) == 1 else "the oldest backups"
    return Review(start, end or "now", list(filter(None, changes)), unexamined)


def _personas(path: Path) -> list[PersonaFile]:
    if not path.is_dir():
        return [PersonaFile(path)]
    entries = discovery.read_all(discovery.under(path))
    personas = [PersonaFile(entry.path, entry.file.format if entry.file else None) for entry in entries]
    return personas + _deleted_personas(path)


def _deleted_personas(top: Path) -> list[PersonaFile]:
    """Return the personas of which only backups are left."""
    deleted = []
    for folder, folder_names, _ in os.walk(top):
        folder_names[:] = sorted(name for name in folder_names if not is_skipped_folder(Path(folder), name))
        for path in backed_up_files(Path(folder)):
            if not path.exists():
                deleted.append(PersonaFile(path))
    return deleted


def _backups(file: PersonaFile) -> list[Path]:
    return file.backups.paths() if file.format.has_bookkeeping else []


def _name_in(folder: Path, file: PersonaFile) -> str:
    return file.path.relative_to(folder).as_posix() if file.path.is_relative_to(folder) else str(file.path)


def _change(file: PersonaFile, name: str, start: str | None, end: str | None) -> FileChange | None:
    old = _state(file, start or _backups(file)[0].name)
    new = _state(file, end) if end else file.read()
    if new and new.text == old.text:
        return None
    reason = why_unread(old, new)
    flags = [not_reviewed(reason)] if reason else grouped(flags_between(old, new))
    return FileChange(file.path, name, name, old, new, flags)


def _state(file: PersonaFile, reference: str) -> Document:
    """A backup is named by its path, its file's name, or the time at the end of that."""
    for backup in _backups(file):
        if Path(reference).name in (backup.name, backup.name.removeprefix(file.backups.prefix)):
            return file.document_of(read_file(backup) or b"")
    with file.history() as history:
        return file.find(history, reference).document
