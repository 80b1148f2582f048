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
    print_warnings,
    report_save,
    save_as_json,
)
from persona_tui.formats.base import Ability, Finding
from persona_tui.formats.detect import default_format, first_named
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.model.text import counted
from persona_tui.render.conversion import completed
from persona_tui.review.diff import unified
from persona_tui.review.edits import Edits, Pairs
from persona_tui.review.lint import new_findings
from persona_tui.review.merge import describe_dropped, dropped
from persona_tui.store import library
from persona_tui.store.history import History
from persona_tui.store.library import batch, refuse_folder_of_personas
from persona_tui.store.library.create import Export, create_persona
from persona_tui.store.locations import data_folder, expanded
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, Saved
from persona_tui.store.workspace import Workspace


def _report(findings: Sequence[Finding]) -> None:
    for finding in findings:
        notice(f"Warning: {finding.message}{'' if finding.message.endswith('?') else '.'}")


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
        help="Replace text in all fields.",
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

    A missing file is created from the defaults. --set, --replace, --remove and --add apply in that order,
    and each may be repeated. With several personas, every change is checked before any is written.
    """
    require_some(edits)
    if is_all and not paths:
        raise click.UsageError("--all needs a folder, such as .")
    if is_all or paths[1:]:
        _edit_many([file for path in paths for file in _files_at(path, is_all)], edits, dry_run, as_json)
    elif dry_run:
        file = persona_file(next(iter(paths), None))
        refuse_folder_of_personas(next(iter(paths), None), file)
        (planned := batch.Planned(file, file.load(), edits.applied_to(file.load()))).check()
        _report_dry_run([planned], as_json, is_list=False)
    else:
        _edit_one(next(iter(paths), None), edits, as_json)


def _files_at(path: str, is_all: bool) -> list[PersonaFile]:
    if not (is_all and library.is_collection(path)):
        file = persona_file(path)
        refuse_folder_of_personas(path, file)
        return [file]
    found = [one for one in library.read_all(library.under(expanded(path))) if not one.is_archived]
    if not found:
        raise library.no_personas_error(expanded(path))
    return [persona_file(str(one.path)) for one in found]


def _edit_many(files: list[PersonaFile], edits: Edits, dry_run: bool, as_json: bool) -> None:
    planned = batch.plan_edits(files, edits)
    for one in planned:
        for warning in one.warnings:
            notice(f"{one.file.path}: warning: {warning}")
    if dry_run:
        _report_dry_run(planned, as_json, is_list=True)
        return
    results = list(zip(planned, batch.save_all(planned, note=edits.note), strict=True))
    for one, saved in results:
        for warning in [*saved.warnings, *saved.risks]:
            notice(f"{one.file.path}: {warning}")
        if saved.revision and not as_json:
            print_text(f"{one.file.path}: revision {saved.revision.number}: {saved.revision.note}")
    if as_json:
        print_json([save_as_json(one.file, saved) for one, saved in results])
    notice(f"Changed {sum(one.is_change for one in planned)} of {counted(len(planned), 'persona')}.")


def _report_dry_run(planned: Sequence[batch.Planned], as_json: bool, is_list: bool) -> None:
    rows = []
    for one in planned:
        text = unified(one.before.text, one.after.text, str(one.file.path), str(one.file.path))
        unsaved = save_as_json(one.file, Saved(one.before, None))
        rows.append(unsaved | {"diff": text, "flags": [flag.as_json() for flag in one.flags]})
        if not as_json:
            print_diff(text)
            print_warnings(one.before, one.after)
    if as_json:
        print_json(rows if is_list else rows[0])
    notice(
        f"This would change {sum(one.is_change for one in planned)} of {len(planned)}. Nothing was written."
    )


def _edit_one(path: str | None, edits: Edits, as_json: bool) -> None:
    file = persona_file(path)
    refuse_folder_of_personas(path, file)

    def plan(current: Document, history: History) -> Change | None:
        document = edits.applied_to(current)
        for name, _ in edits.adds:
            if (
                file.format.has(Ability.DEFAULTS)
                and name not in current.parsed.spans
                and current.values.get(name)
            ):
                notice(f"The file had no {name}, so its default items are written too; --set replaces them.")
        if earlier := file.before_outside_edits(history, current):
            lost = describe_dropped(dropped(earlier[1], current))
            notice(f"An outside edit dropped {lost}; see `diff --from {earlier[0].number}`.")
        if not file.exists:
            document = completed(document)
        _report(new_findings(current, document))
        if not file.exists:
            return Change(document, note=edits.note)
        return None if document == current else Change(document, note=edits.note)

    is_new = not file.exists
    report_save(file, file.save(plan), as_json)
    if is_new:
        notice(f"{file.path} did not exist, so it was created as {file.format.title}.")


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
    usual = Path.cwd() if first_named(format_name).project_path else data_folder()
    workspace = Workspace(usual if folder is None else expanded(folder).absolute())
    created = create_persona(persona_name, workspace, format_name, template, edits.applied_to, edits.note)
    for text in [*created.notices, *(() if as_json else created.saved.warnings)]:
        notice(text)
    if as_json:
        report_save(created.file, created.saved, as_json)
    else:
        print_text(str(created.file.path if created.file.format.project_path else created.file.path.parent))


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
