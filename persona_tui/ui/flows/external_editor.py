"""Editing the draft, or another file, in the user's $EDITOR."""

import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flows.editor_command import editor_command

_HINT_SECONDS = 5  # An editor that returns sooner, with no change, has probably only opened a window.
_HINT_SHOWN_SECONDS = 10


async def edit_draft(app: BaseApp, line: int) -> None:
    """Open a copy of the draft at a line, and make the result the draft. Only a save writes the file."""
    session = app.session
    with suppress(PersonaError):
        session.autosave()
    copy = session.keeper.copy_for_editor(session.draft)
    started = time.monotonic()
    copy_signature = signature(copy.file)
    edit_file(app, copy.file, line)
    if edited := copy.edited_document(session.draft.document):
        session.edit_document(edited)
        session.autosave()
        copy.delete()
        return
    # The editor may still be open, so the copy stays, and what is saved to it is offered later.
    session.editor_copies[copy.file] = copy_signature
    if time.monotonic() - started < _HINT_SECONDS:
        app.notify(
            "Nothing changed. If your editor is still open, what you save there will be offered here. "
            'To have the app wait for it, add --wait, as in EDITOR="code --wait".',
            timeout=_HINT_SHOWN_SECONDS,
        )


def edit_file(app: BaseApp, path: Path, line: int = 1) -> None:
    command = editor_command(path, line)
    failure = None
    try:
        with app.suspend():
            # An exception that left this block would leave the screen suspended.
            try:
                _run(command)
            except OSError as error:
                program = error.filename or "the editor"
                failure = PersonaError(f"cannot start {program}: {error.strerror}", "check $EDITOR")
    except SuspendNotSupported:
        failure = PersonaError("this terminal cannot be handed to an editor", "use the source view")
    if failure:
        raise failure


def _run(command: list[str] | str) -> None:
    with subprocess.Popen(command) as editor, ExitStack() as handlers:
        # The terminal sends ctrl+c and ctrl+\ to the app too, but they are meant for the editor.
        for number in signal.Signals:
            if number.name in ("SIGINT", "SIGQUIT"):
                old_handler = signal.signal(number, signal.SIG_IGN)
                handlers.callback(signal.signal, number, old_handler)
        editor.wait()
