"""The demo's home folder, which keeps it away from the user's files."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from persona_tui.formats.project_root import repository_root
from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import resolved
from persona_tui.store.settings import change_settings, load_settings, settings_path

_NOT_INHERITED = ("XDG_", "GIT_", "HF_HOME", "HF_HUB_CACHE", "PERSONA_TUI_", "ETHOS_")
_OTHER_TEMPORARY_FOLDERS = ("/tmp", "/var/tmp")


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """Work in a temporary home folder. Of the user's files, only the chat settings are read."""
    chat_settings = {}
    with suppress(PersonaError):
        if settings_path().exists():
            chat_settings = dict(load_settings().chat)
    with tempfile.TemporaryDirectory(prefix="persona-tui-demo-", dir=_folder_outside_git()) as scratch:
        home = resolved(Path(scratch))
        with _environment_at(home), chdir(home):
            if chat_settings:
                change_settings({"chat": chat_settings})
            yield home


def _folder_outside_git() -> Path | None:
    """Inside a repository of the user's, the demo's review would be of that repository."""
    for name in (tempfile.gettempdir(), *_OTHER_TEMPORARY_FOLDERS):
        folder = resolved(Path(name))
        if os.access(folder, os.W_OK) and repository_root(folder) is None:
            return folder
    return None


@contextmanager
def _environment_at(home: Path) -> Iterator[None]:
    """Use another home folder for a while, without the variables that lead to the user's own files."""
    original = dict(os.environ)
    try:
        for name in original:
            if name.startswith(_NOT_INHERITED):
                del os.environ[name]
        os.environ |= {"HOME": str(home), "USERPROFILE": str(home), "PERSONA_TUI_HOME": str(home / "own")}
        yield
    finally:
        os.environ.clear()
        os.environ.update(original)
