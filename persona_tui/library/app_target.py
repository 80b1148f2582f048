"""Deciding whether the app opens on one persona or on a folder of them."""

import os
from pathlib import Path
from typing import NamedTuple

from persona_tui.store.persona_file import PersonaFile


class AppTarget(NamedTuple):
    """Exactly one of the two is set."""

    file: PersonaFile | None = None
    folder: Path | None = None


def app_target(path: str | None, format_name: str | None) -> AppTarget:
    """Without a path, take the current folder if it is a project, and otherwise the default persona."""
    is_file = path is not None and not os.path.isdir(path)  # noqa: PTH112 - it never raises.
    if format_name or is_file:
        return AppTarget(file=PersonaFile(path, format_name))
    # Imported here, so that opening a single file starts sooner.
    from persona_tui.library.discovery import folder_to_open, is_collection, require_folder

    if path is None:
        project = folder_to_open(Path.cwd(), every_kind=True)
        path = str(project) if project else None
    if path and is_collection(path):
        return AppTarget(folder=require_folder(path))
    return AppTarget(file=PersonaFile(path, format_name))
