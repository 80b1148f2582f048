"""What follows a save or an archiving: moving the persona, and keeping its workspace in step.

It is noted in the database first and each step can be repeated, so the next run finishes what is cut short.
"""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import explained, remove
from persona_tui.store.drafts import recovery
from persona_tui.store.history.audit import Entry
from persona_tui.store.history.revisions import History
from persona_tui.store.library import recent
from persona_tui.store.reader import PersonaReader
from persona_tui.store.workspace.layout import Workspace, keep_in_step


@dataclass(frozen=True)
class FollowUp:
    moves: list[tuple[str, str]]
    was: str
    path: str
    """Where the persona's main file is afterwards."""
    entry: str | None = None
    """The lines that it had in USER.md before it was archived."""
    audit: Entry | None = None

    def noted(self) -> str:
        return json.dumps(asdict(self))


def after_save(file: PersonaReader, slug: str | None) -> FollowUp | None:
    path, folder = file.real_path, file.real_path.parent
    if slug and slug != folder.name:
        home = folder.with_name(slug)
        return FollowUp([(str(folder), str(home))], str(path), str(home / path.name))
    return FollowUp([], str(path), str(path)) if Workspace.of_bastion(file) else None


def resume(file: PersonaReader, history: History) -> tuple[str, ...]:
    """Carry out what is noted, if anything is, and say what failed. That is tried again the next time."""
    noted = json.loads(history.get("pending") or "{}")
    try:
        if "moves" in noted:
            _carry_out(file, history, FollowUp(**noted))
    except PersonaError as error:
        return (f"saved, but {error}",)
    remove(file.marker)
    return ()


def _carry_out(file: PersonaReader, history: History, follow_up: FollowUp) -> None:
    was, path = Path(follow_up.was), Path(follow_up.path)
    if follow_up.moves:
        _move(file, history, follow_up)
        recovery.follow_move(was, path)
        recent.follow_move(was, path)
    keep_in_step(file, was, follow_up.entry)
    with history.connection:
        if follow_up.audit:
            history.add_audit(follow_up.audit)
        history.set("pending", None)


def _move(file: PersonaReader, history: History, follow_up: FollowUp) -> None:
    path = Path(follow_up.path)
    for source, target in ((Path(a), Path(b)) for a, b in follow_up.moves if os.path.lexists(a)):
        if os.path.lexists(target) and not (source.is_dir() and not os.listdir(source)):  # noqa: PTH208
            raise PersonaError(
                "the persona cannot move here, as the name is taken", "move that aside", path=target
            )
        with history.connection:
            history.make_room(path)
        with explained(source, "move it"):
            target.parent.mkdir(parents=True, exist_ok=True)
            # An empty folder is what a save by the old path leaves, once the move is made.
            source.rmdir() if os.path.lexists(target) else source.rename(target)
    with history.connection:
        history.move_to(path)
    file.move_to(path)
