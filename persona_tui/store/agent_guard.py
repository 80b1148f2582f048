"""Keeping an agent from changing a persona. This catches mistakes; it is not a security boundary."""

import os
from contextlib import suppress
from pathlib import Path

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.store.disk import resolved
from persona_tui.store.history.backups import Backups
from persona_tui.store.locations import expanded
from persona_tui.store.reader import PersonaReader
from persona_tui.store.templates import template_path

_AGENT_VARIABLES = ("PERSONA_TUI_AGENT", "ETHOS_TOOL_PROCESS")
"""Environment variables that are set when an agent runs the program."""


def refuse_agents() -> None:
    """Raise PersonaError if an agent is running this program."""
    for name in _AGENT_VARIABLES:
        if os.environ.get(name, "") not in ("", "0"):
            raise PersonaError(f"an agent may not change a persona ({name} is set)", "ask with `propose`")


def is_definition_file(file: PersonaReader, document: Document | None, given: str | os.PathLike[str]) -> bool:
    """Return whether a path is one of the persona's files, its rules, its template or a backup of it."""
    path = resolved(expanded(given))
    backups = Backups(file.real_path)
    definition_files = [*file.paths.values(), resolved(file.path).with_name(RULES_FILE), *backups.paths()]
    if document and not document.error:
        template_name = document.values.get(TEMPLATE_NAME)
        if template_name:
            definition_files.append(template_path(str(template_name)))
    is_backup_name = _is_same_file(path.parent, backups.folder) and path.name.startswith(backups.prefix)
    return is_backup_name or any(_is_same_file(path, other) for other in definition_files)


def _is_same_file(first: Path, second: Path) -> bool:
    """Compare two paths through symbolic and hard links, whether or not they exist yet."""
    with suppress(OSError):
        return first.samefile(second)
    return resolved(first) == resolved(second)
