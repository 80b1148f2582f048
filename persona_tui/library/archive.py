"""Archiving moves a persona into a hidden folder, outside the folder that its runtime searches.

`.claude/agents/team/a.md` becomes `.claude/.archive/agents/team/a.md`. Version 0.1 put it in
`.claude/agents/team/.archive/`, where some runtimes still load it; `switch_off` moves it from there.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.places import ARCHIVE, searched_folder
from persona_tui.formats.registry import first_named
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.store.disk import resolved
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import existing_scenarios_path
from persona_tui.store.workspace import RosterFile, free_name
from persona_tui.store.writing import remove

if TYPE_CHECKING:
    from persona_tui.store.history.revisions import History
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.saving.follow_up import FollowUp


def is_archived(file: PersonaReader) -> bool:
    return _archive_of(file) is not None


def is_still_loaded(file: PersonaReader) -> bool:
    """Return whether it is archived in a place where its runtime loads it, or may."""
    if not _may_load_hidden(file.format) or file.real_path.parent.name != ARCHIVE:
        return False
    searched = _searched_folder(file.real_path, file.format)
    return searched is not None and searched.parent.name != ARCHIVE


def findings(file: PersonaReader) -> Iterator[Finding]:
    if not is_still_loaded(file):
        return
    runtime = "its runtime"
    if file.format.runtime:
        runtime = first_named(file.format.runtime).label
    folders = file.format.tool_folders
    effect = "still loads it" if folders and folders.loads_hidden else "may still load it"
    message = f"it is archived, but {runtime} {effect} from here; `check --fix` moves it"
    yield Finding(LintRule.ARCHIVED_BUT_LOADED, message)


def archived_path(file: PersonaReader) -> Path:
    """Return the place in the archive for its main file."""
    path = live_path(file)
    searched = _searched_folder(path, file.format)
    if searched:
        base = searched.parent
    elif file.owns_folder:
        base = path.parents[2]  # The workspace, in workspace/personas/slug/file.
    else:
        base = path.parent
    return base / ARCHIVE / path.relative_to(base)


def live_path(file: PersonaReader) -> Path:
    """Return where its main file is when it is not archived."""
    archive = _archive_of(file)
    if archive is None:
        return file.real_path
    return archive.parent / file.real_path.relative_to(archive)


def archive_for(folder: Path) -> Path | None:
    """Return where the agents of a folder are archived, if that is outside the folder."""
    folder = resolved(folder)
    searched = searched_folder(folder, is_agent=True)
    if searched is None:
        return None
    return searched.parent / ARCHIVE / folder.relative_to(searched.parent)


def destination(file: PersonaReader) -> Path:
    """Return where its main file goes when it is archived or, if it is archived, brought back."""
    if is_archived(file):
        return _free_place(file, live_path(file))
    target = archived_path(file)
    _refuse_linked_folder(file, target)
    return _free_place(file, target)


def toggle(file: "PersonaFile") -> tuple[str, ...]:
    """Archive a persona, or bring it back, with its history and drafts. Return any warnings."""
    return _move(file, destination)


def switch_off(file: "PersonaFile") -> tuple[str, ...]:
    """Move an archived agent that is still loaded to where it is not. Return any warnings."""
    return _move(file, lambda moved: _free_place(moved, archived_path(moved)))


def _free_place(file: PersonaReader, target: Path) -> Path:
    if file.shares_main_file:
        problem = "its main file is a link, which a move could break"
        raise PersonaError(problem, "move its folder by hand", path=file.path)
    if file.owns_folder:
        collection = target.parent.parent
        slug = free_name(target.parent.name, lambda name: os.path.lexists(collection / name))
        return collection / slug / target.name
    for moving in [target, *_companions(file)]:
        place = target.with_name(moving.name)
        if os.path.lexists(place):
            problem = "a file of this name is there already"
            raise PersonaError(problem, "move or rename that one first", path=place)
    return target


def _refuse_linked_folder(file: PersonaReader, target: Path) -> None:
    """A runtime follows links to folders, so it would find an archive that is inside a linked one."""
    path = Path(os.path.normpath(file.path.absolute()))
    searched = searched_folder(path.parent, is_agent=False)
    if searched is None or not _may_load_hidden(file.format):
        return
    for folder in path.parents:
        if folder.is_relative_to(searched) and target.is_relative_to(resolved(folder)):
            problem = f"{folder} is a link, through which its runtime would still load the archived file"
            raise PersonaError(problem, "move the file out of that folder by hand", path=file.path)


def _move(file: "PersonaFile", place_for: Callable[[PersonaReader], Path]) -> tuple[str, ...]:
    # Imported here, since every listing uses this module and moves nothing.
    from persona_tui.store.agent_guard import refuse_agents
    from persona_tui.store.save import Change
    from persona_tui.store.saving.files import write_marker
    from persona_tui.store.saving.follow_up import try_follow_up

    refuse_agents()
    file.format.require_persona("archived")
    with file.history() as history:
        document = file.read()
        old_path = file.real_path
        if document is None:
            raise PersonaError("there is no such file", "look at the list again", path=file.path)
        # The move is journalled first, so that an interrupted one is finished when the file is next opened.
        work = _plan(file, history, document, place_for(file))
        write_marker(file)
        with history.connection:
            history.set("pending", work.as_json())
        error = try_follow_up(file, history)
        has_begun = file.real_path != old_path or any(os.path.lexists(target) for _, target in work.moves)
        if not has_begun:
            with history.connection:
                history.set("pending", None)
            remove(file.marker)
            raise error or PersonaError("it could not be moved", path=file.path)
    if old_path.parent.name == ARCHIVE:
        with suppress(OSError):  # The folder stays unless it is empty.
            old_path.parent.rmdir()
    slug = Path(work.path).parent.name
    is_renamed = file.owns_folder and slug != old_path.parent.name
    if is_renamed and not document.error and document.values.get("slug") not in (None, slug):
        file.save(lambda now, _: Change(now.with_values({"slug": slug}), note=f"its slug is now {slug}"))
    if error:
        return (f"saved, but {error}",)
    return ()


def _plan(file: "PersonaFile", history: "History", document: Document, new_path: Path) -> "FollowUp":
    """Return the moves, the change to the roster and the audit entry."""
    from persona_tui.store.history.audit import AuditLog
    from persona_tui.store.saving.follow_up import FollowUp

    old_path = file.real_path
    if file.owns_folder:
        moves = [(str(old_path.parent), str(new_path.parent))]
    else:
        # Until the main file and the marker have moved, opening the old path finishes the move.
        sources = [*_companions(file), old_path, file.marker]
        moves = [(str(source), str(new_path.with_name(source.name))) for source in sources]
    roster_entry = _roster_entry(file, history, new_path)
    details = {"to": str(new_path)}
    if roster_entry:
        details["entry"] = roster_entry
    leaves_archive = new_path.parts.count(ARCHIVE) < old_path.parts.count(ARCHIVE)
    action = "unarchive" if leaves_archive else "archive"
    audit_entry = AuditLog(file).entry(action, document, document, details)
    return FollowUp(moves, str(old_path), str(new_path), roster_entry, audit_entry)


def _roster_entry(file: "PersonaFile", history: "History", new_path: Path) -> str | None:
    """Return its entry in the roster, which holds its live weight. The audit log keeps an archived one's."""
    roster = RosterFile.of(file) or RosterFile.of(file, new_path)
    if roster:
        # Read even when unarchiving, so that a broken roster is reported before anything moves.
        listed_entry = roster.read().entry(file.real_path.parent.name)
        if not is_archived(file):
            return listed_entry
    for line in reversed(history.audit_lines()):
        audit_entry = json.loads(line)
        if audit_entry["action"] == "archive":
            kept_entry: str | None = audit_entry["details"].get("entry")
            return kept_entry
    return None


def _companions(file: PersonaReader) -> list[Path]:
    """Return the files that move with its main file."""
    companions = list(file.paths.values())[1:]
    scenarios = existing_scenarios_path(file.real_path)
    if scenarios:
        companions.append(scenarios)
    return companions


def _searched_folder(path: Path, file_format: Format) -> Path | None:
    return searched_folder(path.parent, is_agent=file_format.tool_folders is not None)


def _may_load_hidden(format: Format) -> bool:
    return format.tool_folders is not None and format.tool_folders.loads_hidden is not False


def _archive_of(file: PersonaReader) -> Path | None:
    """Return the archive that it is in. A whole project under a folder of that name is not archived."""
    path = file.real_path
    if ARCHIVE not in path.parts:
        return None
    nearest = path.parents[2 if file.owns_folder else 0]
    if nearest.name == ARCHIVE:
        return nearest
    searched = _searched_folder(path, file.format)
    if searched and searched.parent.name == ARCHIVE:
        return searched.parent
    return None
