"""Commands that save, and the options that say what to change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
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
from persona_tui.cli.output import notice, print_json, print_text, report_save
from persona_tui.formats.base import Ability, Finding
from persona_tui.formats.detect import default_format
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, PROSE, Field, Values, items_of
from persona_tui.model.persona import COMMON_FIELDS, editable_field, from_text
from persona_tui.model.prose_edits import with_boundary, without_boundary
from persona_tui.model.search import find_all, phrase_pattern, replace_all
from persona_tui.model.text import quoted
from persona_tui.render.conversion import completed
from persona_tui.review.changes import new_secrets, secret_warning
from persona_tui.review.lint import new_findings
from persona_tui.review.merge import describe_dropped, dropped
from persona_tui.store.history.revisions import History
from persona_tui.store.library.create import create_persona
from persona_tui.store.library.export import Export
from persona_tui.store.library.listing import refuse_folder_of_personas
from persona_tui.store.locations import data_folder, expanded
from persona_tui.store.save import Change
from persona_tui.store.workspace import Workspace

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Edits:
    sets: Pairs
    adds: Pairs
    removes: Pairs
    replacements: Pairs
    note: str
    force: bool

    def require_some(self) -> None:
        if not (self.sets or self.adds or self.removes or self.replacements):
            raise click.UsageError("say what to change, for example --name Ada or --add tone=dry")

    def applied_to(self, document: Document) -> Document:
        values, fields = dict(document.values), document.format.fields
        for name, text in self.sets:
            _require_field(document, name)
            values |= from_text(fields, values, name, text)
        for old, new in self.replacements:
            values |= _replaced(fields, values, old, new)
        for is_adding, pairs in ((False, self.removes), (True, self.adds)):
            for name, item in pairs:
                values |= _with_item_changed(document, values, name, item, is_adding)
        edited = document.with_values(values)
        if not self.force and (keys := new_secrets(document.text, f"{edited.text}\n{self.note}")):
            raise PersonaError(secret_warning(keys[0]), "remove it, or save anyway with --force")
        return edited


def _replaced(fields: Sequence[Field], values: Values, old: str, new: str) -> Values:
    if not old:
        raise click.UsageError("--replace needs some text to look for")
    pattern = phrase_pattern(old)
    if not any(find_all(fields, values, pattern)):
        in_other_case = any(find_all(fields, values, phrase_pattern(old, match_case=False)))
        hint = "match its capitals" if in_other_case else "`show` prints the text"
        raise PersonaError(f"no field has {quoted(old)}", hint)
    return replace_all(fields, values, pattern, new)


def _with_item_changed(document: Document, values: Values, name: str, item: str, is_adding: bool) -> Values:
    if is_adding and not item.strip():
        raise PersonaError(f"there is nothing to add to {name}", f"write --add {name}=ITEM")
    if name.lower() == BOUNDARIES and BOUNDARIES not in values:
        change = with_boundary if is_adding else without_boundary
        return {PROSE: change(str(values[PROSE] or ""), item)}
    _require_field(document, name)
    field = editable_field(document.format.fields, name)
    if not field.is_list:
        raise PersonaError(f"{field.full_label} is not a list", f"use --set {name}=VALUE")
    items = items_of(values[field.name])
    if is_adding:
        return {
            field.name: field.accept(items if item in items and not field.is_dialogue else (*items, item))
        }
    if item not in items:
        raise PersonaError(f"{field.full_label} has no item {quoted(item)}", "`show` lists the items")
    return {field.name: field.accept([other for other in items if other != item])}


def _require_field(document: Document, name: str) -> None:
    format = document.format
    has_field = any(name in (field.name, *field.aliases, field.label.lower()) for field in format.fields)
    if not has_field and any(field.name == name for field in COMMON_FIELDS):
        names = ", ".join(dict.fromkeys(field.name for field in format.fields if field.editable))
        hint = f"put it in the prose with --identity, or `convert` the file. Its fields are {names}"
        if name == BOUNDARIES:
            hint = "write them into its prose with --add boundaries=TEXT"
        raise PersonaError(f"{format.title} has no place for {name}", hint)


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


@click.command()
@path_argument
@edit_options
@json_option
def edit(path: str | None, edits: Edits, as_json: bool) -> None:
    """Change fields and save.

    A missing file is created from the defaults. --set, --replace, --remove and --add apply in that order,
    and each may be repeated.
    """
    edits.require_some()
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
    """Make a persona in DIR/personas/<slug>/, and print that path."""
    workspace = Workspace(data_folder() if folder is None else expanded(folder).absolute())
    format_name = format_name or default_format().name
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
