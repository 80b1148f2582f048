"""Commands that save."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from persona_tui.cli.options import existing_persona, json_option, path_argument
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.model.errors import PersonaError

if TYPE_CHECKING:
    from persona_tui.formats.document import Document
    from persona_tui.model.fields import Values
    from persona_tui.store.history import History
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.saving import Saved

Pairs = Sequence[tuple[str, str]]


def _pairs(_: click.Context, option: click.Parameter, given: Sequence[str]) -> Pairs:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} has no `=`; write {option.metavar}")
    return [(text.partition("=")[0].strip(), text.partition("=")[2]) for text in given]


def _complete_field(_: click.Context, option: click.Parameter, typed: str) -> list[str]:
    from persona_tui.formats.native import NATIVE

    fields = [field for field in NATIVE.fields if field.editable and (field.is_list or option.name == "sets")]
    return [f"{field.name}=" for field in fields if field.name.startswith(typed)]


_PAIR: dict[str, Any] = {"multiple": True, "callback": _pairs, "shell_complete": _complete_field}


@click.command()
@path_argument
@click.option("--name", metavar="TEXT", help="Set the name.")
@click.option("--tone", metavar="LIST", help="Set the tone. A list is comma-separated, or JSON.")
@click.option("--identity", metavar="TEXT", help="Set the main prose.")
@click.option("--set", "sets", metavar="FIELD=VALUE", help="Set any field.", **_PAIR)
@click.option("--add", "adds", metavar="FIELD=ITEM", help="Add an item to a list.", **_PAIR)
@click.option("--remove", "removes", metavar="FIELD=ITEM", help="Remove an item from a list.", **_PAIR)
@click.option("--note", metavar="TEXT", default="", help="Why, for the history.")
@click.option("--force", is_flag=True, help="Save even what looks like an API key.")
@json_option
def edit(
    path: str | None,
    name: str | None,
    tone: str | None,
    identity: str | None,
    sets: Pairs,
    adds: Pairs,
    removes: Pairs,
    note: str,
    force: bool,
    as_json: bool,
) -> None:
    """Change fields and save.

    A missing file is created from the defaults. --set, --remove and --add apply in that order, and each
    may be repeated.
    """
    from persona_tui.review.dropped import describe_dropped, dropped
    from persona_tui.review.secrets import new_secrets, secret_warning
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.saving import Change

    named = {"name": name, "tone": tone, "identity_description": identity}
    sets = [*((field, text) for field, text in named.items() if text is not None), *sets]
    if not (sets or adds or removes):
        raise click.UsageError("say what to change, for example --name Ada or --add tone=dry")
    file = PersonaFile(path)

    def plan(current: "Document", history: "History") -> Change | None:
        document = current.with_values(_edited(current, sets, adds, removes))
        if not force and (keys := new_secrets(current.text, f"{document.text}\n{note}")):
            raise PersonaError(secret_warning(keys[0]), "remove it, or save anyway with --force")
        if earlier := file.before_outside_edits(history, current):
            lost = describe_dropped(dropped(earlier[1], current))
            notice(f"An outside edit dropped {lost}; see `diff --from {earlier[0].number}`.")
        return None if document == current and file.path.exists() else Change(document, note=note)

    _report(file, file.save(plan), as_json)


def _edited(document: "Document", sets: Pairs, adds: Pairs, removes: Pairs) -> "Values":
    from persona_tui.model.fields import editable_field, items_of
    from persona_tui.model.wording import quoted

    values, fields = dict(document.values), document.format.fields
    for name, text in sets:
        values[name] = editable_field(fields, name).parse(text)
    for adding, (name, item) in [*((False, pair) for pair in removes), *((True, pair) for pair in adds)]:
        field = editable_field(fields, name)
        if not field.is_list:
            raise PersonaError(f"{name} is not a list", f"use --set {name}=TEXT")
        items = items_of(values[name])
        if adding and not item.strip():
            raise PersonaError(f"there is nothing to add to {name}", f"write --add {name}=ITEM")
        if adding:
            values[name] = field.accept(items if item in items else (*items, item))
        elif item in items:
            values[name] = tuple(other for other in items if other != item)
        else:
            raise PersonaError(f"{name} has no item {quoted(item)}", "`show` lists the items")
    return values


@click.command()
@path_argument
@click.option("--to", "reference", required=True, metavar="REV", help="The revision's number or name.")
@json_option
def restore(path: str | None, reference: str, as_json: bool) -> None:
    """Save an earlier revision as a new one."""
    file = existing_persona(path)
    _report(file, file.restore(reference), as_json)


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
    _report(file, result[0], as_json)


@click.command()
@path_argument
@json_option
def reset(path: str | None, as_json: bool) -> None:
    """Save the default values."""
    file = existing_persona(path)
    _report(file, file.reset(), as_json)


def _report(file: "PersonaFile", saved: "Saved", as_json: bool) -> None:
    for warning in saved.warnings:
        notice(warning)
    version, revision = saved.document.version, saved.revision
    if as_json:
        number = revision.number if revision else None
        print_json({"path": str(file.path.absolute()), "version": version, "revision": number})
    elif revision:
        print_text(f"Saved version {version} as revision {revision.number}: {revision.note}")
    elif not saved.written:
        notice("Nothing changed, so nothing was saved.")
