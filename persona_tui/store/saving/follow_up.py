"""The work that follows a save or archiving: moving the persona, and updating its workspace."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from persona_tui.model.errors import PersonaError, located
from persona_tui.store import kept_drafts, recent, variants
from persona_tui.store.disk import explained, read_file
from persona_tui.store.history.audit import AuditEntry
from persona_tui.store.history.revisions import History
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving.journal import read_journal
from persona_tui.store.workspace import RosterFile
from persona_tui.store.writing import make_folder, remove, write_user_file


@dataclass(frozen=True)
class FollowUp:
    """It stays in the journal until it has succeeded.

    The names of its fields are part of the stored format, and `History` expects `moves` to be the first.
    """

    moves: list[tuple[str, str]]
    """The source and target of each file or folder to move."""
    was: str
    """Where the persona's main file is before the moves."""
    path: str
    """Where it is afterwards."""
    entry: str | None = None
    """The entry that the persona had in the roster before it was archived."""
    audit: AuditEntry | None = None

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def plan_follow_up(file: PersonaReader, new_folder_name: str | None) -> FollowUp | None:
    """Return what must follow a save, if anything."""
    path = file.real_path
    folder = path.parent
    if new_folder_name and new_folder_name != folder.name:
        new_folder = folder.with_name(new_folder_name)
        return FollowUp([(str(folder), str(new_folder))], was=str(path), path=str(new_folder / path.name))
    if RosterFile.of(file):
        return FollowUp([], was=str(path), path=str(path))
    return None


def follow_up(file: PersonaReader, history: History) -> tuple[str, ...]:
    """Carry out the journalled follow-up, if any. If it fails, return a warning; the next run tries again."""
    error = try_follow_up(file, history)
    if error:
        return (f"saved, but {error}",)
    return ()


def try_follow_up(file: PersonaReader, history: History) -> PersonaError | None:
    """Carry out the journalled follow-up, if any, and return the error that stopped it."""
    journal = read_journal(history)
    if "moves" in journal:
        try:
            _carry_out(file, history, FollowUp(**journal))
        except PersonaError as error:
            return error
    remove(file.marker)
    return None


def _carry_out(file: PersonaReader, history: History, work: FollowUp) -> None:
    old_path = Path(work.was)
    new_path = Path(work.path)
    if work.moves:
        for source, target in work.moves:
            if os.path.lexists(source):
                _move(Path(source), Path(target), history, new_path)
        with history.connection:
            history.move_to(new_path)
        file.move_to(new_path)
        kept_drafts.follow_move(old_path, new_path)
        recent.follow_move(old_path, new_path)
        variants.follow_move(old_path, new_path)
    _update_workspace(file, old_path, work.entry)
    with history.connection:
        if work.audit:
            history.add_audit(work.audit)
        history.set("pending", None)


def _move(source: Path, target: Path, history: History, new_path: Path) -> None:
    # If the move is done already, a save by the old path can have made the old folder again, empty.
    is_done = os.path.lexists(target)
    if is_done and not _is_empty_folder(source):
        raise PersonaError(
            "the persona cannot move here, as the name is taken", "move that aside", path=target
        )
    with history.connection:
        history.free_path(new_path)
    with explained(source, "move it"):
        if is_done:
            source.rmdir()
        else:
            make_folder(target.parent, is_private=False)
            source.rename(target)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _update_workspace(file: PersonaReader, old_path: Path, archived_entry: str | None) -> None:
    """Update the roster and the generated files of a persona that was saved, or has moved from `old_path`."""
    old_roster = RosterFile.of(file, old_path)
    roster = RosterFile.of(file)
    old_slug = old_path.parent.name
    slug = file.real_path.parent.name
    if old_roster and old_roster != roster:
        old_roster.change(lambda listed: listed.without(old_slug))
    document = file.read()
    if roster is None or file.format.workspace is None or document is None or document.error:
        return
    listed_as = old_slug if old_roster == roster else slug
    roster.change(lambda listed: listed.with_persona(slug, document.values, listed_as, archived_entry))
    for name, generate in file.format.workspace.generated.items():
        path = file.real_path.with_name(name)
        with located(path):
            data = generate(read_file(path), file.slug(document.values), document.values)
        if data is not None:
            write_user_file(path, data, is_locked=True)
