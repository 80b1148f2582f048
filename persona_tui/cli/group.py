"""Finding the command that the first argument names. Its module is imported only then, to start quickly."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from persona_tui.cli.app import open_app
from persona_tui.formats.registry import registered
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest

COMMANDS_BY_MODULE = {
    "app": ("demo",),
    "behavior": ("classify", "clean"),
    "bookkeeping": ("backups", "log"),
    "chat": ("chat",),
    "check": ("check",),
    "converting": ("convert",),
    "creating": ("new",),
    "diff": ("diff",),
    "editing": ("edit",),
    "history": ("history", "blame"),
    "listing": ("list",),
    "proposals": ("propose", "proposals", "apply", "decline"),
    "reading": ("show", "prompt", "sheet"),
    "restoring": ("restore", "revert", "rollback", "reset"),
    "review": ("review", "watch"),
    "routing": ("route",),
    "scenarios": ("test",),
    "templates": ("template",),
}
_HELP_SECTIONS = {
    "Write": ("new", "edit", "check", "show", "prompt", "sheet", "list", "convert"),
    "Review": ("review", "diff", "history", "blame", "revert", "restore", "watch"),
    "Try and demonstrate": ("demo", "test", "chat", "route", "classify", "clean"),
    "Templates and proposals": ("template", "propose", "proposals", "apply", "decline"),
    "Missy's backups and audit log": ("backups", "rollback", "reset", "log"),
}
_SHORT_HELP_LENGTH = 100


class CommandGroup(click.Group):
    """The top-level commands. A first argument that is not a command is a path to open in the app."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        first = args[0]
        names = self.list_commands(ctx)
        if first in names or first.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if _looks_like_path(first):
            return "", open_app, args
        hint = "to start a new persona, give a path ending in .yaml"
        if suggestion := nearest(first, names, POSSIBLE):
            hint = did_you_mean(suggestion)
        raise click.UsageError(f"{first!r} is neither a command nor a file; {hint}", ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        names: list[str] = []
        for section in _HELP_SECTIONS.values():
            names.extend(section)
        return names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module_name, names in COMMANDS_BY_MODULE.items():
            if cmd_name in names:
                return _import_command(module_name, cmd_name)
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(len(name) for name in self.list_commands(ctx))
        for heading, names in _HELP_SECTIONS.items():
            rows = []
            for name in names:
                if command := self.get_command(ctx, name):
                    rows.append((name.ljust(width), command.get_short_help_str(_SHORT_HELP_LENGTH)))
            with formatter.section(heading):
                formatter.write_dl(rows)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


def _looks_like_path(argument: str) -> bool:
    path = Path(argument)
    if argument.endswith("/") or path.exists():
        return True
    return any(persona_format.layout.matches(path.name) for persona_format in registered())


def _import_command(module_name: str, command_name: str) -> click.Command:
    module = import_module(f"persona_tui.cli.{module_name}")
    for value in vars(module).values():
        if isinstance(value, click.Command) and value.name == command_name:
            return value
    raise LookupError(f"{module.__name__} does not define the command {command_name}")
