"""Archiving moves a persona into a hidden folder close by, where its runtime no longer finds it."""

import json
import os
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store import save
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import remove
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change, mark
from persona_tui.store.workspace import Workspace, free_name

ARCHIVE = ".archive"


def is_archived(file: PersonaReader) -> bool:
    return _base(file).name == ARCHIVE


def destination(file: PersonaReader) -> Path:
    """Where its main file goes when it is archived or, if it is, brought back."""
    base, path = _base(file), file.real_path
    target = (base.parent if is_archived(file) else base / ARCHIVE) / path.relative_to(base)
    if file.owns_folder:
        folder = target.parent
        return (
            folder.with_name(free_name(folder.name, lambda n: os.path.lexists(folder.with_name(n))))
            / path.name
        )
    if any(os.path.lexists(target.with_name(own.name)) for own in [path, *list(file.paths.values())[1:]]):
        raise PersonaError(
            "a file of this name is there already", "move or rename that one first", path=target
        )
    return target


def toggle(file: PersonaFile) -> tuple[str, ...]:
    """Archive it, or bring it back. Its history and drafts follow. Returns any warnings."""
    refuse_agents()
    with file.history() as history:
        document, was, path = file.read(), file.real_path, destination(file)
        if document is None:
            raise PersonaError("there is no such file", "look at the list again", path=file.path)
        if file.owns_folder:
            moves = [(was.parent, path.parent)]
        else:
            # The main file goes last, with the marker close behind it.
            own = [*list(file.paths.values())[1:], was, file.marker]
            moves = [(one, path.with_name(one.name)) for one in own]
        # Its lines in USER.md hold the live weight, so the audit log keeps them for its return.
        past = (json.loads(line) for line in reversed(history.audit_lines()))
        lines = next((entry["details"].get("entry") for entry in past if entry["action"] == "archive"), None)
        if workspace := Workspace.of_bastion(file) or Workspace.of_bastion(file, path):
            listed = workspace.roster().entry(was.parent.name)
            lines = lines if is_archived(file) else listed
        action, log = "unarchive" if is_archived(file) else "archive", AuditLog(file)
        entry = log.entry(
            action, document, document, {"to": str(path), **({"entry": lines} if lines else {})}
        )
        follow_up = save.FollowUp([(str(a), str(b)) for a, b in moves], str(was), str(path), lines, entry)
        mark(file)
        with history.connection:
            history.set("pending", follow_up.noted())
        warnings = save.resume(file, history)
        if file.real_path == was and not any(os.path.lexists(target) for _, target in moves):
            with history.connection:
                history.set("pending", None)
            remove(file.marker)
            raise PersonaError("".join(warnings).removeprefix("saved, but "))
    slug = path.parent.name
    if (
        file.owns_folder
        and slug != was.parent.name
        and not document.error
        and document.values.get("slug") not in (None, slug)
    ):
        file.save(lambda now, _: Change(now.with_values({"slug": slug}), note=f"its slug is now {slug}"))
    return warnings


def _base(file: PersonaReader) -> Path:
    """The folder that holds the archive, or that is it."""
    return file.real_path.parents[2 if file.owns_folder else 0]
