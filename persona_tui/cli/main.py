"""The `persona-tui` command. A subcommand's module is imported only when it is run, to start quickly."""

import gc
import io
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from persona_tui.cli.options import format_option, given_format, path_argument, persona_file, require_terminal
from persona_tui.cli.output import notice
from persona_tui.formats.registry import registered
from persona_tui.model.errors import PersonaError
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest

_COMMANDS = {
    "reading": ("show", "prompt", "sheet"),
    "editing": ("edit", "new", "convert", "restore", "revert", "rollback", "reset"),
    "check": ("check",),
    "library": ("list", "route"),
    "history": ("history", "diff", "blame", "backups", "log"),
    "review": ("review", "watch"),
    "templates": ("template",),
    "proposals": ("propose", "proposals", "apply", "decline"),
    "behavior": ("classify", "clean"),
    "chat": ("chat",),
    "scenarios": ("test",),
}
"""The commands of each module."""
_JOBS = {
    "Write": ("new", "edit", "check", "show", "prompt", "sheet", "list", "convert"),
    "Review": ("review", "diff", "history", "blame", "revert", "restore", "watch"),
    "Try and demonstrate": ("demo", "test", "chat", "route", "classify", "clean"),
    "Templates and proposals": ("template", "propose", "proposals", "apply", "decline"),
    "Missy's backups and audit log": ("backups", "rollback", "reset", "log"),
}
"""How `--help` groups them."""


@click.command(hidden=True)
@path_argument
def _open(path: str | None) -> None:
    """Open the app on PATH."""
    folder = None
    if path is None and not given_format():
        from persona_tui.library.discovery import folder_to_open

        path = str(here) if (here := folder_to_open(Path.cwd())) else None
    if path and os.path.isdir(path) and not given_format():  # noqa: PTH112 - it never raises.
        from persona_tui.library.discovery import is_collection, require_folder

        folder = require_folder(path) if is_collection(path) else None
    file = None if folder else persona_file(path)
    if file and not sys.stdin.isatty():
        file.load()
    require_terminal()
    from persona_tui.ui.launch import launch_app

    sys.exit(launch_app(file, folder))


@click.command()
def demo() -> None:
    """Take a tour of a throwaway library. None of your files is touched."""
    require_terminal()
    from persona_tui.ui.launch import launch_demo

    sys.exit(launch_demo())


def _is_persona_name(file_name: str) -> bool:
    return any(kind.layout.matches(file_name) for kind in registered())


class _Commands(click.Group):
    """A first argument that is not a command is a path to open."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = args[0]
        if first in self.list_commands(ctx) or first.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if first.endswith("/") or Path(first).exists() or _is_persona_name(Path(first).name):
            return "", _open, args
        meant = nearest(first, self.list_commands(ctx), POSSIBLE)
        hint = did_you_mean(meant) if meant else "to start a new persona, give a path ending in .yaml"
        raise click.UsageError(f"{first!r} is neither a command nor a file; {hint}", ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _JOBS.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for job, names in _JOBS.items():
            found = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), one.get_short_help_str(100)) for name, one in found if one]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _COMMANDS.items():
            if cmd_name in names:
                defined = vars(import_module(f"persona_tui.cli.{module}")).values()
                return next(one for one in defined if isinstance(one, click.Command) and one.name == cmd_name)
        return super().get_command(ctx, cmd_name)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
    epilog="\b\nShell completion (or zsh_source, fish_source):\n"
    '  eval "$(_PERSONA_TUI_COMPLETE=bash_source persona-tui)"',
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[demo],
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
        ctx.invoke(_open, path=None)


def main(args: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: notice(str(message))
            commands.main(args, prog_name="persona-tui")
    except PersonaError as error:
        notice(str(error))
        sys.exit(1)
    except OSError as error:
        notice(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)


def run() -> None:
    """The entry point of the installed command."""
    # Starting up makes many objects and no garbage, so collecting early only wastes time.
    gc.set_threshold(200_000)
    main()
