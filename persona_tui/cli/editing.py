"""Commands that save, and the options that say what to change."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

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
from persona_tui.cli.output import (
    notice,
    print_diff,
    print_json,
    print_text,
    report_save,
    save_as_json,
)
from persona_tui.edits.field_edits import Pairs
from persona_tui.edits.named_edits import Edits
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format, first_named
from persona_tui.library import discovery
from persona_tui.library import edit as pipeline
from persona_tui.library.create import create_persona
from persona_tui.library.discovery import refuse_folder_of_personas
from persona_tui.library.export import Export
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.model.text import counted
from persona_tui.review.patch import unified
from persona_tui.store.locations import expanded
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Saved
from persona_tui.store.workspace import Workspace


def _pairs(_: click.Context, option: click.Parameter, given: Sequence[str]) -> Pairs:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} has no `=`; write {option.metavar}")
    return [(text.partition("=")[0].strip(), text.partition("=")[2]) for text in given]


def _complete_field(_: click.Context, option: click.Parameter, typed: str) -> list[str]:
    fields = [field for field in COMMON_FIELDS if field.editable and (field.is_list or option.name == "sets")]
    return [f"{field.name}=" for field in fields if field.name.startswith(typed)]


_PAIR: dict[str, Any] = {"multiple": True, "callback": _pairs, "shell_complete": _complete_field}
_OPTIONS = (
    click.option("--name", metavar="TEXT", help="Set the name."),
    click.option("--tone", metavar="LIST", help="Set the tone. A list is comma-separated, or JSON."),
    click.option("--identity", metavar="TEXT", help="Set the main prose."),
    click.option(
        "--set", "sets", metavar="FIELD=VALUE", help="Set any field. null unsets an optional one.", **_PAIR
    ),
    click.option(
        "--replace",
        "replacements",
        nargs=2,
        multiple=True,
        metavar="OLD NEW",
        help="Replace text. Tools and permissions stay.",
    ),
    click.option(
        "--add", "adds", metavar="FIELD=ITEM", help="Add an item to a list, or a boundary to prose.", **_PAIR
    ),
    click.option("--remove", "removes", metavar="FIELD=ITEM", help="Remove an item or a boundary.", **_PAIR),
    click.option("--note", metavar="TEXT", default="", help="A note for the history."),
    click.option("--force", is_flag=True, help="Keep even what looks like an API key."),
)
_SHORTHANDS = {"name": "name", "tone": "tone", "identity": "identity_description"}


def edit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them on as one argument, `edits`."""

    @wraps(command)
    def gathered(
        sets: Pairs, adds: Pairs, removes: Pairs, replacements: Pairs, note: str, force: bool, **others: Any
    ) -> None:
        named = [(field, text) for key, field in _SHORTHANDS.items() if (text := others.pop(key)) is not None]
        command(edits=Edits([*named, *sets], adds, removes, replacements, note, force), **others)

    result: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        result = option(result)
    return result


def require_some(edits: Edits) -> None:
    if not edits:
        raise click.UsageError("say what to change, for example --name Ada or --add tone=dry")


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@format_option
@edit_options
@click.option("--all", "is_all", is_flag=True, help="Edit every persona under a folder.")
@click.option("--dry-run", is_flag=True, help="Print the diff and its flags, and write nothing.")
@json_option
def edit(paths: tuple[str, ...], edits: Edits, is_all: bool, dry_run: bool, as_json: bool) -> None:
    """Change fields and save.

    --set, --replace, --remove and --add apply in that order, and each may be repeated. Every change is
    checked before any is written. A missing file is created from the defaults, unless its path looks
    mistyped. For a new coding agent, use `new`.
    """
    require_some(edits)
    if is_all and not paths:
        raise click.UsageError("--all needs a folder, such as .")
    is_batch = is_all or len(paths) > 1
    planned = pipeline.plan(_files_named(paths or [None], is_all), edits)
    for change in planned:
        _print_remarks(change)
    if dry_run:
        _report_dry_run(planned, as_json, is_batch)
        return
    results = pipeline.save(planned, note=edits.note, edits=edits)
    if is_batch:
        _report_batch(planned, results, as_json)
        return
    file = planned[0].file
    report_save(file, results[0], as_json)
    if planned[0].is_new:
        notice(f"{file.path} did not exist, so it was created as {file.format.title}.")


def _files_named(paths: Sequence[str | None], is_all: bool) -> list[PersonaFile]:
    files, errors = [], []
    for path in paths:
        try:
            files += _files_at(path, is_all)
        except PersonaError as error:
            errors.append(error)
    if errors:
        raise pipeline.RefusedError(errors)
    return files


def _files_at(path: str | None, is_all: bool) -> list[PersonaFile]:
    if path is None or not (is_all and discovery.is_collection(path)):
        file = persona_file(path)
        refuse_folder_of_personas(path, file)
        if is_all:
            file.require_file()
        return [file]
    found = [entry for entry in discovery.read_all(discovery.under(expanded(path))) if not entry.is_archived]
    if not found:
        raise discovery.no_personas_error(expanded(path))
    return [persona_file(str(entry.path)) for entry in found]


def _print_remarks(change: pipeline.Planned) -> None:
    for warning in change.warnings:
        notice(pipeline.as_sentence(f"{change.file.path}: warning: {warning}"))
    if not change.is_new:
        for reason in change.skipped:
            notice(pipeline.as_sentence(f"{change.file.path}: {reason}"))


def _report_batch(planned: Sequence[pipeline.Planned], results: Sequence[Saved], as_json: bool) -> None:
    rows = []
    for change, saved in zip(planned, results, strict=True):
        rows.append(save_as_json(change.file, saved))
        was_planned_again = saved.written and saved.replaced != change.before
        risks = saved.risks if was_planned_again else change.risks
        for warning in [*saved.warnings, *risks]:
            notice(f"{change.file.path}: {warning}")
        if saved.revision and not as_json:
            print_text(f"{change.file.path}: revision {saved.revision.number}: {saved.revision.note}")
    if as_json:
        print_json(rows)
    notice(f"Changed {sum(change.is_change for change in planned)} of {counted(len(planned), 'persona')}.")


def _report_dry_run(planned: Sequence[pipeline.Planned], as_json: bool, is_batch: bool) -> None:
    rows = []
    for change in planned:
        path = str(change.file.path)
        text = unified(change.before.text, change.after.text, path, path)
        if as_json:
            unsaved = save_as_json(change.file, Saved(change.before, None))
            rows.append(unsaved | {"diff": text, "flags": [flag.as_json() for flag in change.flags]})
        else:
            print_diff(text)
            for risk in change.risks:
                notice(risk)
        if change.is_new:
            notice(f"{path} does not exist, so it would be created as {change.file.format.title}.")
    if as_json:
        print_json(rows if is_batch else rows[0])
    count = sum(change.is_change for change in planned)
    notice(f"This would change {count} of {len(planned)}. {pipeline.NOTHING_WRITTEN}")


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
    format_name = format_name or default_format().name
    usual = Path.cwd() if first_named(format_name).agent else data_folder()
    workspace = Workspace(usual if folder is None else expanded(folder).absolute())
    warnings: list[str] = []

    def apply_edits(start: Document) -> Document:
        try:
            edited = pipeline.edit_new(start, edits)
        except PersonaError as error:
            raise pipeline.RefusedError([error]) from error
        warnings[:] = edited.warnings if edits else ()
        return edited.document

    created = create_persona(persona_name, workspace, format_name, template, apply_edits, edits.note)
    for warning in warnings:
        notice(pipeline.as_sentence(f"Warning: {warning}"))
    for text in [*created.notices, *(() if as_json else created.saved.warnings)]:
        notice(text)
    if as_json:
        report_save(created.file, created.saved, as_json)
    else:
        print_text(str(created.file.path if created.file.format.agent else created.file.path.parent))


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
    saved, conversion = export.write(force), export.conversion
    for text in [*conversion.report, *saved.warnings]:
        notice(text)
    written = str(export.file.path.absolute())
    if as_json:
        lists = {"folded": conversion.folded, "dropped": conversion.dropped, "warnings": conversion.warnings}
        print_json({"path": written, "format": export.file.format.name, **lists})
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
@click.option("--revision", "reference", required=True, metavar="REV", help="The revision to take back.")
@json_option
def revert(path: str | None, reference: str, as_json: bool) -> None:
    """Take back one revision's changes, and keep all later ones."""
    file = existing_persona(path)
    report_save(file, file.revert(reference), as_json)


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
