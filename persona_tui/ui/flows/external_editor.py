"""Editing the draft, or another file, in the user's $EDITOR."""

import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from textual.app import SuspendNotSupported

from persona_tui.model.errors import PersonaError
from persona_tui.model.file_signature import signature
from persona_tui.ui.base_app import BaseApp

_HINT_SECONDS = 5  # An editor that returns sooner, with no change, has probably only opened a window.
_HINT_SHOWN_SECONDS = 10
# The arguments that open a file at a line, keyed by the names of the editors that take them.
_LINE_ARGUMENTS = {
    "vi vim nvim gvim view editor nano pico emacs emacsclient micro kak joe mg gedit": ("+{line}", "{path}"),
    "code code-insiders codium cursor windsurf": ("--goto", "{path}:{line}"),
    "hx helix subl zed": ("{path}:{line}",),
    "kate mate idea pycharm": ("--line", "{line}", "{path}"),
}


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
    command = _editor_command()
    failure = None
    try:
        with app.suspend():
            # An exception that left this block would leave the screen suspended.
            try:
                _run([*command, *_arguments(command[0], path, line)])
            except OSError as error:
                failure = PersonaError(f"cannot start {command[0]}: {error.strerror}", "check $EDITOR")
    except SuspendNotSupported:
        failure = PersonaError("this terminal cannot be handed to an editor", "use the source view")
    if failure:
        raise failure


def _run(command: list[str]) -> None:
    with subprocess.Popen(command) as editor, ExitStack() as handlers:
        # The terminal sends ctrl+c and ctrl+\ to the app too, but they are meant for the editor.
        for number in signal.Signals:
            if number.name in ("SIGINT", "SIGQUIT"):
                old_handler = signal.signal(number, signal.SIG_IGN)
                handlers.callback(signal.signal, number, old_handler)
        editor.wait()


def _arguments(program: str, path: Path, line: int) -> list[str]:
    """An unknown editor gets only the path, since it might take a line number for a file."""
    for names, arguments in _LINE_ARGUMENTS.items():
        if Path(program).stem.lower() in names.split():
            return [argument.format(path=path, line=line) for argument in arguments]
    return [str(path)]


def _editor_command() -> list[str]:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        command = shlex.split(setting, posix=os.name == "posix")
    except ValueError as error:
        raise PersonaError(f"$EDITOR cannot be read: {error}", "close its quotes") from error
    if command:
        return command
    for name in ("nano", "vi", "notepad"):
        if shutil.which(name):
            return [name]
    raise PersonaError("no editor was found", "set $EDITOR")
