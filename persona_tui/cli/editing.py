"""Commands that save."""

from typing import TYPE_CHECKING

import click

from persona_tui.cli.edits import Edits, edit_options
from persona_tui.cli.options import ANY_PATH, existing_persona, json_option, path_argument
from persona_tui.cli.output import notice, print_text, report_save
from persona_tui.model.errors import PersonaError

if TYPE_CHECKING:
    from persona_tui.formats.document import Document
    from persona_tui.store.history import History


@click.command()
@path_argument
@edit_options
@json_option
def edit(path: str | None, edits: Edits, as_json: bool) -> None:
    """Change fields and save.

    A missing file is created from the defaults. --set, --remove and --add apply in that order, and each
    may be repeated.
    """
    from persona_tui.review.dropped import describe_dropped, dropped
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.saving import Change

    edits.require_some()
    file = PersonaFile(path)

    def plan(current: "Document", history: "History") -> Change | None:
        document = edits.applied_to(current)
        for name, _ in edits.adds:
            if name not in current.reading.spans and current.values[name]:
                notice(f"The file had no {name}, so its default items are written too; --set replaces them.")
        if earlier := file.before_outside_edits(history, current):
            lost = describe_dropped(dropped(earlier[1], current))
            notice(f"An outside edit dropped {lost}; see `diff --from {earlier[0].number}`.")
        return None if document == current and file.path.exists() else Change(document, note=edits.note)

    report_save(file, file.save(plan), as_json)


@click.command()
@click.argument("persona_name", metavar="NAME")
@click.option("--dir", "folder", type=ANY_PATH, metavar="DIR", help="Default: the data folder.")
@click.option("--template", metavar="NAME", help="Base it on this template.")
@edit_options
@json_option
def new(persona_name: str, folder: str | None, template: str | None, edits: Edits, as_json: bool) -> None:
    """Make a persona in DIR/personas/<slug>/, and print that path."""
    from persona_tui.model.slugs import slug_of
    from persona_tui.store.creating import create_persona

    file, saved = create_persona(persona_name, folder, template, edits.applied_to, edits.note)
    made, wanted = file.path.absolute().parent, slug_of(persona_name)
    if made.name != wanted:
        notice(f"There is a persona called {wanted} already, so this one is {made.name}.")
    if as_json:
        report_save(file, saved, as_json)
    else:
        print_text(str(made))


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
