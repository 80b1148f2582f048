"""Finds the folder whose personas make up the library."""

from pathlib import Path

from persona_tui.formats.places import ARCHIVE
from persona_tui.library.discovery import project_of
from persona_tui.model.folders import data_folder
from persona_tui.store.workspace import Workspace
from persona_tui.ui.state import AppState


def library_folder(state: AppState) -> Path | None:
    """Return the folder that the app was opened on, or else the project or workspace of the first persona."""
    if state.folder or not state.sessions:
        return state.folder
    first_path = state.sessions[0].file.real_path
    workspace = Workspace.around(first_path)
    if workspace is None:
        return project_of(first_path)
    root = workspace.root
    if root.name == ARCHIVE:
        root = root.parent
    if root == data_folder().resolve():
        return None
    return root
