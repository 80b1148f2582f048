"""Editing the draft, or another file, in the user's $EDITOR."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from persona_tui.formats.document import Document
from persona_tui.formats.text import decode
from persona_tui.model.errors import PersonaError, located
from persona_tui.store.disk import explained, read_file, write_atomically
from persona_tui.ui.base import BaseApp


async def edit_draft(app: BaseApp) -> None:
    """Open a temporary copy in the editor, and make the result the draft. Only a save writes the file."""
    session = app.session
    document, is_bundle = session.draft.document, bool(session.file.format.files)
    data = document.text.encode() if is_bundle else document.data
    with suppress(PersonaError):
        session.autosave()
    with explained(Path(tempfile.gettempdir()), "write a copy for the editor"):
        copy = Path(tempfile.mkdtemp(prefix="persona-tui-")) / session.file.path.name.replace(".png", ".json")
        write_atomically(copy, data)
    try:
        edit_file(app, copy)
    except PersonaError:
        shutil.rmtree(copy.parent, ignore_errors=True)
        raise
    # If the copy cannot be read, it is left in place, and the error gives its path.
    edited = read_file(copy, document.format.text_limit)
    if edited is not None and edited != data:
        with located(copy):
            if is_bundle:
                result = document.with_text(decode(edited)[0])
            else:
                result = Document.from_bytes(document.format, edited)
        session.edit_document(result)
    shutil.rmtree(copy.parent, ignore_errors=True)


def edit_file(app: BaseApp, path: Path) -> None:
    command, failure = _editor_command(), None
    try:
        with app.suspend():
            # An exception that left this block would leave the screen suspended.
            try:
                subprocess.run([*command, str(path)], check=False)
            except OSError as error:
                failure = PersonaError(f"cannot start {command[0]}: {error.strerror}", "check $EDITOR")
    except SuspendNotSupported:
        failure = PersonaError("this terminal cannot be handed to an editor", "use the source view")
    if failure:
        raise failure


def _editor_command() -> list[str]:
    given = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        command = shlex.split(given, posix=os.name == "posix")
    except ValueError as error:
        raise PersonaError(f"$EDITOR cannot be read: {error}", "close its quotes") from error
    if command:
        return command
    for name in ("nano", "vi", "notepad"):
        if shutil.which(name):
            return [name]
    raise PersonaError("no editor was found", "set $EDITOR")
