"""Commands that open the app. Every run imports this module, so it imports the app only when needed."""

import sys

import click

from persona_tui.cli.options import given_format, path_argument
from persona_tui.model.errors import PersonaError


@click.command(hidden=True)
@path_argument
def open_app(path: str | None) -> None:
    """Open the app on PATH."""
    from persona_tui.library.app_target import app_target

    target = app_target(path, given_format())
    if target.file and not sys.stdin.isatty():
        target.file.load()  # A broken file is a more useful error than the missing terminal.
    require_terminal()
    from persona_tui.ui.launch import launch_app

    sys.exit(launch_app(target.file, target.folder))


@click.command()
def demo() -> None:
    """Take a tour of a throwaway persona. None of your files is touched."""
    require_terminal()
    from persona_tui.ui.launch import launch_demo

    sys.exit(launch_demo())


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PersonaError("the app needs a terminal", "in a script, use a command from `persona-tui --help`")
