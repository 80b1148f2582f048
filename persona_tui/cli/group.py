"""Finding the command that the first argument names. Its module is imported only then, to start quickly."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from persona_tui.cli.app import open_app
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
    "review": ("review",),
    "routing": ("route",),
    "scenarios": ("test",),
    "templates": ("template",),
    "watch": ("watch",),
}
# The summaries repeat each command's own, so that `--help` need not import them all. A test compares them.
_HELP_SECTIONS = {
    "Write": {
        "new": "Make a persona in DIR/personas/<slug>/ or, for a coding agent, where its runtime looks.",
        "edit": "Change fields and save.",
        "check": "Report what a runtime would reject, misread or ignore.",
        "show": "Print the persona's fields.",
        "prompt": "Print the system prompt.",
        "sheet": "Print the character sheet, as Markdown.",
        "list": (
            "List your library, your own agents, recent files, Missy's file, and drafts whose file is gone."
        ),
        "convert": "Write a persona in another format, and say what did not fit.",
    },
    "Review": {
        "review": "Flag what a branch, or the uncommitted work, does to each persona, worst first.",
        "diff": "Show what changed between two revisions.",
        "history": "List the revisions, oldest first.",
        "blame": "Print each instruction, with the revision and author that gave it its wording.",
        "revert": "Take back one revision's changes, and keep all later ones.",
        "restore": "Save an earlier revision as a new one.",
        "watch": "Record outside edits as they happen, and print their flags.",
    },
    "Try and demonstrate": {
        "demo": "Take a tour of a throwaway persona.",
        "test": "Run the scenarios of a persona, or of all under a folder.",
        "chat": "Send what the persona's runtime would, and print the reply.",
        "route": "Say which personas answer a message, and why.",
        "classify": "Label a message's tone, intent and urgency.",
        "clean": "Remove filler from a reply on standard input.",
    },
    "Templates and proposals": {
        "template": "List, save, apply and delete templates.",
        "propose": "Ask for a change without making it, and print its id.",
        "proposals": "List the proposals, oldest first.",
        "apply": "Review a proposal in a terminal, and apply it.",
        "decline": "Turn a proposal down.",
    },
    "Missy's backups and audit log": {
        "backups": "List the backups, oldest first.",
        "rollback": "Put back the newest backup, as it is.",
        "reset": "Save the default values.",
        "log": "Print the audit log, oldest first.",
    },
}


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
        for heading, summaries in _HELP_SECTIONS.items():
            rows = [(name.ljust(width), summary) for name, summary in summaries.items()]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


def _looks_like_path(argument: str) -> bool:
    from persona_tui.formats.registry import registered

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
