"""Editing the draft in the user's own editor."""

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


async def open_editor(app: BaseApp) -> None:
    """The editor gets a copy, and what it leaves becomes the draft: only a save writes the file."""
    session = app.session
    document, is_bundle = session.draft.document, bool(session.file.format.files)
    data = document.text.encode() if is_bundle else document.data
    with suppress(PersonaError):
        session.keep_draft()
    with explained(Path(tempfile.gettempdir()), "write a copy for the editor"):
        copy = Path(tempfile.mkdtemp(prefix="persona-tui-")) / session.file.path.name.replace(".png", ".json")
        write_atomically(copy, data)
    try:
        edit_file(app, copy)
    except PersonaError:
        shutil.rmtree(copy.parent, ignore_errors=True)
        raise
    # If the copy cannot be read, it stays where the error says it is.
    edited = read_file(copy, document.format.text_limit)
    if edited is not None and edited != data:
        with located(copy):
            result = (
                document.with_text(decode(edited)[0])
                if is_bundle
                else Document.from_bytes(document.format, edited)
            )
        session.edit_document(result)
    shutil.rmtree(copy.parent, ignore_errors=True)


def edit_file(app: BaseApp, path: Path) -> None:
    command, failure = _command(), None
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


def _command() -> list[str]:
    given = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        command = shlex.split(given, posix=os.name == "posix")
    except ValueError as error:
        raise PersonaError(f"$EDITOR cannot be read: {error}", "close its quotes") from error
    command = command or [name for name in ("nano", "vi", "notepad") if shutil.which(name)][:1]
    if not command:
        raise PersonaError("no editor was found", "set $EDITOR")
    return command
