"""Commands that save an earlier state of a persona, or its defaults."""

import click

from persona_tui.cli.change_output import report_save, warn_if_generated
from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.personas import existing_persona
from persona_tui.model.errors import PersonaError


@click.command()
@path_argument
@click.option("--to", "reference", required=True, metavar="REV", help="The revision's number or name.")
@json_option
def restore(path: str | None, reference: str, as_json: bool) -> None:
    """Save an earlier revision as a new one."""
    file = existing_persona(path)
    warn_if_generated(file)
    report_save(file, file.restore(reference), as_json)


@click.command()
@path_argument
@click.option("--revision", "reference", required=True, metavar="REV", help="The revision to take back.")
@json_option
def revert(path: str | None, reference: str, as_json: bool) -> None:
    """Take back one revision's changes, and keep all later ones."""
    file = existing_persona(path)
    warn_if_generated(file)
    report_save(file, file.revert(reference), as_json)


@click.command()
@path_argument
@json_option
def rollback(path: str | None, as_json: bool) -> None:
    """Put back the newest backup, as it is."""
    file = existing_persona(path)
    warn_if_generated(file)
    rolled_back = file.rollback()
    if rolled_back is None:
        raise PersonaError(
            "there is no backup", "`history` lists what `restore` can bring back", path=file.path
        )
    report_save(file, rolled_back[0], as_json)


@click.command()
@path_argument
@json_option
def reset(path: str | None, as_json: bool) -> None:
    """Save the default values."""
    file = existing_persona(path)
    warn_if_generated(file)
    report_save(file, file.reset(), as_json)
