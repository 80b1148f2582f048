"""The entry point of `persona-tui`."""

import gc
import io
import sys
import warnings

import click

from persona_tui.cli.app import open_app
from persona_tui.cli.group import CommandGroup
from persona_tui.cli.options import format_option
from persona_tui.cli.output import notice
from persona_tui.model.errors import PersonaError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@click.group(
    cls=CommandGroup,
    invoke_without_command=True,
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
    epilog="\b\nShell completion (or zsh_source, fish_source):\n"
    '  eval "$(_PERSONA_TUI_COMPLETE=bash_source persona-tui)"',
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@format_option
@click.version_option(package_name="persona-tui", message="%(prog)s %(version)s")
@click.pass_context
def commands(ctx: click.Context) -> None:
    """Edit the persona of an AI agent. With no command, open the app.

    PATH is a persona, or a folder of them. Without it, the app, `check` and `test` take the current folder
    if that has agents or a SOUL.md. Otherwise your default persona is used. REV is a revision's number or
    name, or a git reference.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(open_app, path=None)


def main(args: list[str] | None = None) -> None:
    """Run a command. Warnings and expected errors are printed as plain messages."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: notice(str(message))
            commands.main(args, prog_name="persona-tui")
    except PersonaError as error:
        notice(str(error))
        sys.exit(1)
    except OSError as error:
        if error.filename:
            notice(f"{error.filename}: {error.strerror}")
        else:
            notice(str(error))
        sys.exit(1)


def run() -> None:
    """The entry point of the installed command."""
    # Starting up makes many objects and no garbage, so collecting early only wastes time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        main()
    finally:
        gc.freeze()  # Otherwise Python scans every object again as it exits.
