"""Commands that read Missy's own records of a persona: its backups and its audit log."""

import click

from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_json, print_table, print_text
from persona_tui.cli.personas import existing_persona
from persona_tui.store.history.audit_table import columns


@click.command()
@path_argument
@json_option
def backups(path: str | None, as_json: bool) -> None:
    """List the backups, oldest first."""
    file = existing_persona(path)
    file.require_bookkeeping("a list of backups")
    paths = [str(backup) for backup in file.backups.paths()]
    if as_json:
        print_json(paths)
    elif paths:
        print_text("\n".join(paths))
    else:
        notice("There are no backups yet. Each save makes one.")


@click.command()
@path_argument
@click.option("-n", "count", type=click.IntRange(min=0), metavar="N", help="Only the last N entries.")
@json_option
def log(path: str | None, count: int | None, as_json: bool) -> None:
    """Print the audit log, oldest first."""
    entries = existing_persona(path).audit_log()
    shown = entries
    if count is not None:
        first = max(0, len(entries) - count)
        shown = entries[first:]
    if as_json:
        print_json(shown)
    elif entries:
        print_table([columns(entry) for entry in shown])
    else:
        notice("The audit log is empty. Each save adds to it.")
