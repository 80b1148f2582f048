"""Keeping an agent from changing a persona. It is a tripwire for honest mistakes, not a security boundary."""

import os
from contextlib import suppress
from pathlib import Path

from persona_tui.behavior import RULES_FILE
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.store.history.backups import Backups
from persona_tui.store.locations import expanded
from persona_tui.store.reader import PersonaReader
from persona_tui.store.templates import template_path

_MARKERS = ("PERSONA_TUI_AGENT", "ETHOS_TOOL_PROCESS")


def refuse_agents() -> None:
    for name in _MARKERS:
        if os.environ.get(name, "") not in ("", "0"):
            raise PersonaError(f"an agent may not change a persona ({name} is set)", "ask with `propose`")


def is_definition_file(file: PersonaReader, document: Document | None, given: str | os.PathLike[str]) -> bool:
    """The file, its rules, its template, and the backups that a rollback would put in its place."""
    path, backups = Path(os.path.realpath(expanded(given))), Backups(file.real_path)
    files = [*file.paths.values(), file.real_path.with_name(RULES_FILE), *backups.paths()]
    if document and not document.error and (template := document.values.get(TEMPLATE_NAME)):
        files.append(template_path(str(template)))
    is_backup = _same(path.parent, backups.folder) and path.name.startswith(f"{file.real_path.name}.")
    return is_backup or any(_same(path, other) for other in files)


def _same(one: Path, other: Path) -> bool:
    """Through links of either kind, and whether or not the file exists yet."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
