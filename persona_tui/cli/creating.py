"""The `new` command."""

import click

from persona_tui.cli.change_output import report_save
from persona_tui.cli.edit_options import edit_options
from persona_tui.cli.options import FORMATS, folder_option, json_option
from persona_tui.cli.output import notice, print_text
from persona_tui.edits.named_edits import Edits
from persona_tui.library.create_edited import create_edited
from persona_tui.store.locations import expanded


@click.command()
@click.argument("persona_name", metavar="NAME")
@folder_option
@click.option("--format", "format_name", type=FORMATS, help="Default: missy.")
@click.option("--template", metavar="NAME", help="Base it on this template.")
@edit_options
@json_option
def new(
    persona_name: str,
    folder: str | None,
    format_name: str | None,
    template: str | None,
    edits: Edits,
    as_json: bool,
) -> None:
    """Make a persona in DIR/personas/<slug>/ or, for a coding agent, where its runtime looks.

    It prints that path. For a coding agent, DIR defaults to the current folder.
    """
    root = None if folder is None else expanded(folder).absolute()
    file, saved, notices = create_edited(persona_name, edits, root, format_name, template)
    for text in notices:
        notice(text)
    if as_json:
        report_save(file, saved, as_json)
        return
    for warning in saved.warnings:
        notice(warning)
    shown_path = file.path if file.format.agent else file.path.parent
    print_text(str(shown_path))
