"""Commands that save."""

from typing import TYPE_CHECKING

import click

from persona_tui.cli.edits import Edits, edit_options
from persona_tui.cli.options import (
    ANY_PATH,
    FORMATS,
    existing_persona,
    folder_option,
    format_option,
    json_option,
    path_argument,
    persona_file,
    persona_reader,
)
from persona_tui.cli.output import notice, print_json, print_text, report_save
from persona_tui.model.errors import PersonaError

if TYPE_CHECKING:
    from persona_tui.formats.document import Document
    from persona_tui.store.history.revisions import History


@click.command()
@path_argument
@edit_options
@json_option
def edit(path: str | None, edits: Edits, as_json: bool) -> None:
    """Change fields and save.

    A missing file is created from the defaults. --set, --remove and --add apply in that order, and each
    may be repeated.
    """
    from persona_tui.render.conversion import completed
    from persona_tui.review.dropped import describe_dropped, dropped
    from persona_tui.review.keywords import routing_findings
    from persona_tui.store.saving import Change

    edits.require_some()
    file = persona_file(path)

    def plan(current: "Document", history: "History") -> Change | None:
        document = edits.applied_to(current)
        for name, _ in edits.adds:
            if file.format.is_native and name not in current.reading.spans and current.values.get(name):
                notice(f"The file had no {name}, so its default items are written too; --set replaces them.")
        if earlier := file.before_outside_edits(history, current):
            lost = describe_dropped(dropped(earlier[1], current))
            notice(f"An outside edit dropped {lost}; see `diff --from {earlier[0].number}`.")
        for finding in routing_findings(document):
            if finding.field and document.values[finding.field] != current.values[finding.field]:
                notice(f"Warning: {finding.message}.")
        if not file.exists:
            return Change(completed(document), note=edits.note)
        return None if document == current else Change(document, note=edits.note)

    report_save(file, file.save(plan), as_json)


@click.command()
@click.argument("persona_name", metavar="NAME")
@folder_option
@click.option("--format", "format_name", type=FORMATS, default="missy", help="Default: missy.")
@click.option("--template", metavar="NAME", help="Base it on this template.")
@edit_options
@json_option
def new(
    persona_name: str, folder: str | None, format_name: str, template: str | None, edits: Edits, as_json: bool
) -> None:
    """Make a persona in DIR/personas/<slug>/, and print that path."""
    from persona_tui.store.library.creating import create_persona
    from persona_tui.store.locations import data_folder, expanded
    from persona_tui.store.workspace.layout import Workspace

    workspace = Workspace(data_folder() if folder is None else expanded(folder).absolute())
    created = create_persona(persona_name, workspace, format_name, template, edits.applied_to, edits.note)
    for text in [*created.notices, *(() if as_json else created.saved.warnings)]:
        notice(text)
    if as_json:
        report_save(created.file, created.saved, as_json)
    else:
        print_text(str(created.file.path.parent))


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
    from persona_tui.store.library.exporting import Export

    source = persona_reader(path)
    export = Export.of(source, source.load(), out, format_name, model)
    saved, conversion = export.write(force), export.conversion
    for text in [*conversion.report, *saved.warnings]:
        notice(text)
    written = str(export.file.path.absolute())
    if as_json:
        lists = {"folded": conversion.folded, "dropped": conversion.dropped, "warnings": conversion.warnings}
        print_json({"path": written, "format": format_name, **lists})
    else:
        print_text(written)


@click.command()
@path_argument
@click.option("--to", "reference", required=True, metavar="REV", help="The revision's number or name.")
@json_option
def restore(path: str | None, reference: str, as_json: bool) -> None:
    """Save an earlier revision as a new one."""
    file = existing_persona(path)
    report_save(file, file.restore(reference), as_json)


@click.command()
@path_argument
@json_option
def rollback(path: str | None, as_json: bool) -> None:
    """Put back the newest backup, as it is."""
    file = existing_persona(path)
    result = file.rollback()
    if result is None:
        raise PersonaError(
            "there is no backup", "`history` lists what `restore` can bring back", path=file.path
        )
    report_save(file, result[0], as_json)


@click.command()
@path_argument
@json_option
def reset(path: str | None, as_json: bool) -> None:
    """Save the default values."""
    file = existing_persona(path)
    report_save(file, file.reset(), as_json)
