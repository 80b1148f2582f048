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

_MARKERS = ("PERSONA_TUI_AGENT", "ETHOS_TOOL_PROCESS")


def refuse_agents() -> None:
    for name in _MARKERS:
        if os.environ.get(name, "") not in ("", "0"):
            raise PersonaError(f"an agent may not change a persona ({name} is set)", "ask with `propose`")


def is_definition_file(file: PersonaReader, document: Document | None, given: str | os.PathLike[str]) -> bool:
    """Return whether a path is one of the persona's files, its rules, its template or a backup of it."""
    path, backups = resolved(expanded(given)), Backups(file.real_path)
    files = [*file.paths.values(), resolved(file.path).with_name(RULES_FILE), *backups.paths()]
    if document and not document.error and (template := document.values.get(TEMPLATE_NAME)):
        files.append(template_path(str(template)))
    is_backup = _same(path.parent, backups.folder) and path.name.startswith(backups.prefix)
    return is_backup or any(_same(path, other) for other in files)


def _same(one: Path, other: Path) -> bool:
    """Compare two paths through symbolic and hard links, whether or not they exist yet."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
