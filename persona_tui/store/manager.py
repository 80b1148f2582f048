"""The public PersonaManager."""

import os
import warnings
from pathlib import Path
from typing import Any

from persona_tui.formats.document import Document
from persona_tui.model.assigning import from_object
from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import Value
from persona_tui.render.prompt import system_prompt
from persona_tui.review.diff import unified
from persona_tui.review.secrets import new_secrets, secret_warning
from persona_tui.store.agents import is_definition_file
from persona_tui.store.history.revisions import History
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving import Change, Saved


class PersonaManager:
    """Loads, edits and saves one persona file. A missing file gives the defaults; a broken one raises."""

    def __init__(self, persona_path: str | os.PathLike[str] | None = None) -> None:
        self._file = PersonaFile(persona_path)
        self._seen = self._file.load()
        # For each updated field, the value that the caller last saw in the file, and the new one.
        self._updates: dict[str, tuple[Value, Value]] = {}

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def backup_dir(self) -> Path:
        return self._file.backups.folder

    @property
    def version(self) -> int:
        return self._file.load().persona.version

    def get_persona(self) -> PersonaConfig:
        """A copy of the persona as the file has it now, with any updates that are not yet saved."""
        return self._file.format.persona(self._current_values())

    def get_system_prompt_prefix(self) -> str:
        return system_prompt(self._file.format, self._current_values()).text

    def update(self, /, **kwargs: Any) -> None:
        """Change fields until the next `save`. An unknown field or a wrong type raises ValueError.

        A block, such as `profile`, takes a dict that replaces it. A dotted name sets one field inside it.
        """
        accepted: dict[str, Value] = {}
        for name, given in kwargs.items():
            values = {**self._seen.values, **self._new_values(), **accepted}
            accepted |= from_object(self._file.format.fields, values, name, given)
        for name, value in accepted.items():
            seen = self._updates[name][0] if name in self._updates else self._seen.values[name]
            self._updates[name] = seen, value

    def save(self) -> None:
        """Write the updates and add 1 to `version`.

        Other writers' changes are kept. If one has changed an updated field, nothing is written:
        PersonaError is raised and that update is withdrawn, so that it can be made afresh.
        """
        self._settle(self._file.save(self._plan))

    def reset(self) -> None:
        """Save the default values. `version` goes on counting."""
        self._settle(self._file.reset())

    def rollback(self) -> Path | None:
        """Put back the newest backup as it is, and return its path. None if there is no backup."""
        result = self._file.rollback()
        if result is None:
            return None
        self._settle(result[0])
        return result[1]

    def diff(self) -> str:
        """A unified diff from the newest backup to the file. Empty if there is no backup."""
        backup, current = self._file.newest_backup(), self._file.read()
        if backup is None:
            return ""
        path, document = backup
        return unified(document.text, current.text if current else "", path.name, self.path.name)

    def list_backups(self) -> list[Path]:
        """Oldest first."""
        return self._file.backups.paths()

    def get_audit_log(self) -> list[dict[str, Any]]:
        """Oldest first."""
        return self._file.audit_log()

    def is_definition_file(self, path: str | os.PathLike[str]) -> bool:
        """Whether writing to `path` could change who this persona is. A host can deny it to agents."""
        return is_definition_file(self._file, self._file.read(), path)

    def _current_values(self) -> dict[str, Value]:
        self._seen = self._file.load()
        return {**self._seen.values, **self._new_values()}

    def _new_values(self) -> dict[str, Value]:
        return {name: value for name, (_, value) in self._updates.items()}

    def _plan(self, current: Document, _: History) -> Change | None:
        with located(self.path):
            clashes = [name for name, pair in self._updates.items() if current.values[name] not in pair]
            if clashes:
                ours = ", ".join(f"{name}={self._updates.pop(name)[1]!r}" for name in clashes)
                problem = f"another writer changed {', '.join(clashes)}, so {ours} was not saved"
                raise PersonaError(problem, "read it again with get_persona(), then update and save")
            document = current.with_values(self._new_values())
        for key in new_secrets(current.text, document.text):
            warnings.warn(secret_warning(key), stacklevel=4)
        is_idle = document == current and self._file.exists and not document.format.is_native
        return None if is_idle else Change(document)

    def _settle(self, saved: Saved) -> None:
        self._seen = saved.document
        self._updates.clear()
        for warning in saved.warnings:
            warnings.warn(warning, stacklevel=3)
