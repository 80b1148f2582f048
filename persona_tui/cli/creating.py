"""Commands that write a new persona."""

import click

from persona_tui.cli.change_output import report_save
from persona_tui.cli.edit_options import edit_options
from persona_tui.cli.options import ANY_PATH, FORMATS, folder_option, format_option, json_option
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.cli.personas import persona_reader
from persona_tui.edits.named_edits import Edits
from persona_tui.library.create_edited import create_edited
from persona_tui.library.export import Export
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


@click.command()
@click.argument("path", type=ANY_PATH)
@click.argument("out", type=ANY_PATH)
@click.option("--to", "format_name", type=FORMATS, required=True, help="The format to write.")
@click.option("--model", default="", metavar="M", help="The model to name, as in a Modelfile's FROM.")
@click.option("--force", is_flag=True, help="Overwrite OUT.")
@format_option
@json_option
def convert(path: str, out: str, format_name: str, model: str, force: bool, as_json: bool) -> None:
    """Write a persona in another format, and say what did not fit.

    OUT is a file or a folder. For Ethos it is a folder.
    """
    source = persona_reader(path)
    export = Export.of(source, source.load(), out, format_name, model)
    saved = export.write(force)
    conversion = export.conversion
    for text in [*conversion.report, *saved.warnings]:
        notice(text)
    written_path = str(export.file.path.absolute())
    if as_json:
        print_json(
            {
                "path": written_path,
                "format": export.file.format.name,
                "folded": conversion.folded,
                "dropped": conversion.dropped,
                "warnings": conversion.warnings,
            }
        )
    else:
        print_text(written_path)
