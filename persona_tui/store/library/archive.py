"""Archiving moves a persona into a hidden folder close by, where its runtime no longer finds it."""

import json
import os
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import remove
from persona_tui.store.history import History
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, FollowUp, follow_up, write_marker
from persona_tui.store.workspace import RosterFile, free_name

ARCHIVE = ".archive"


def is_archived(file: PersonaReader) -> bool:
    return _base(file).name == ARCHIVE


def destination(file: PersonaReader) -> Path:
    """Return where its main file goes when it is archived or, if it is archived, brought back."""
    if file.shares_main_file:
        problem = "its main file is a link, which a move could break"
        raise PersonaError(problem, "move its folder by hand", path=file.path)
    base, path = _base(file), file.real_path
    target = (base.parent if is_archived(file) else base / ARCHIVE) / path.relative_to(base)
    if file.owns_folder:
        collection = target.parent.parent
        return (
            collection
            / free_name(target.parent.name, lambda name: os.path.lexists(collection / name))
            / path.name
        )
    if any(os.path.lexists(target.with_name(own.name)) for own in [path, *_companions(file)]):
        raise PersonaError(
            "a file of this name is there already", "move or rename that one first", path=target
        )
    return target


def toggle(file: PersonaFile) -> tuple[str, ...]:
    """Archive a persona, or bring it back, with its history and drafts. Return any warnings."""
    refuse_agents()
    with file.history() as history:
        document, old_path = file.read(), file.real_path
        if document is None:
            raise PersonaError("there is no such file", "look at the list again", path=file.path)
        work = _plan(file, history, document)
        write_marker(file)
        with history.connection:
            history.set("pending", work.as_json())
        warnings = follow_up(file, history)
        if file.real_path == old_path and not any(os.path.lexists(target) for _, target in work.moves):
            with history.connection:
                history.set("pending", None)
            remove(file.marker)
            raise PersonaError("".join(warnings).removeprefix("saved, but "))
    slug = Path(work.path).parent.name
    is_renamed = file.owns_folder and slug != old_path.parent.name
    if is_renamed and not document.error and document.values.get("slug") not in (None, slug):
        file.save(lambda now, _: Change(now.with_values({"slug": slug}), note=f"its slug is now {slug}"))
    return warnings


def _plan(file: PersonaFile, history: History, document: Document) -> FollowUp:
    old_path, path = file.real_path, destination(file)
    if file.owns_folder:
        moves = [(old_path.parent, path.parent)]
    else:
        # Until the main file and the marker have moved, opening the old path finishes the move.
        moves = [(own, path.with_name(own.name)) for own in [*_companions(file), old_path, file.marker]]
    entry = _roster_entry(file, history, path)
    details = {"to": str(path), "entry": entry} if entry else {"to": str(path)}
    audit = AuditLog(file).entry("unarchive" if is_archived(file) else "archive", document, document, details)
    return FollowUp(
        [(str(source), str(target)) for source, target in moves], str(old_path), str(path), entry, audit
    )


def _roster_entry(file: PersonaFile, history: History, path: Path) -> str | None:
    """Its entry in the roster holds its live weight, so the audit log keeps that while it is archived."""
    roster = RosterFile.of(file) or RosterFile.of(file, path)
    # Read first in either direction, so that a broken roster refuses before anything moves.
    listed = roster.read().entry(file.real_path.parent.name) if roster else None
    if roster and not is_archived(file):
        return listed
    entries = (json.loads(line) for line in reversed(history.audit_lines()))
    return next((entry["details"].get("entry") for entry in entries if entry["action"] == "archive"), None)


def _companions(file: PersonaReader) -> list[Path]:
    return list(file.paths.values())[1:]


def _base(file: PersonaReader) -> Path:
    """Return the folder that holds the archive or, if the persona is archived, the archive itself."""
    return file.real_path.parents[2 if file.owns_folder else 0]
