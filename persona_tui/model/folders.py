"""The folders in which persona-tui keeps a user's data, settings, state and cache."""

import os
from pathlib import Path
from typing import Literal

_APP = "persona-tui"


def data_folder() -> Path:
    return _folder("data")


def config_folder() -> Path:
    return _folder("config")


def state_folder() -> Path:
    return _folder("state")


def cache_folder() -> Path:
    return _folder("cache")


def _folder(purpose: Literal["data", "config", "state", "cache"]) -> Path:
    if home := os.environ.get("PERSONA_TUI_HOME"):
        return Path(home).expanduser().absolute() / purpose
    import platformdirs

    folders = platformdirs.PlatformDirs(_APP, appauthor=False)
    return Path(getattr(folders, f"user_{purpose}_dir"))
