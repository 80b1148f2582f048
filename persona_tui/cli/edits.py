"""The options that say what to change, shared by `edit`, `new` and `propose`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from persona_tui.model.errors import PersonaError
from persona_tui.model.wording import quoted

if TYPE_CHECKING:
    from persona_tui.formats.document import Document
    from persona_tui.model.fields import Field, Value

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Edits:
    sets: Pairs
    adds: Pairs
    removes: Pairs
    note: str
    force: bool

    def require_some(self) -> None:
        if not (self.sets or self.adds or self.removes):
            raise click.UsageError("say what to change, for example --name Ada or --add tone=dry")

    def applied_to(self, document: "Document") -> "Document":
        from persona_tui.model.assigning import editable_field, from_text
        from persona_tui.review.secrets import new_secrets, secret_warning

        values, fields = dict(document.values), document.format.fields
        for name, _ in [*self.sets, *self.adds, *self.removes]:
            _require_held(document, name)
        for name, text in self.sets:
            values |= from_text(fields, values, name, text)
        for change, pairs in ((_without, self.removes), (_with, self.adds)):
            for name, item in pairs:
                field = editable_field(fields, name)
                if not field.is_list:
                    raise PersonaError(f"{name} is not a list", f"use --set {name}=VALUE")
                values[field.name] = field.accept(change(field, values[field.name], item))
        edited = document.with_values(values)
        if not self.force and (keys := new_secrets(document.text, f"{edited.text}\n{self.note}")):
            raise PersonaError(secret_warning(keys[0]), "remove it, or save anyway with --force")
        return edited


def _require_held(document: "Document", name: str) -> None:
    from persona_tui.formats.native import NATIVE

    format = document.format
    is_held = any(name in (field.name, *field.aliases) for field in format.fields)
    if not is_held and any(field.name == name for field in NATIVE.fields):
        held = ", ".join(dict.fromkeys(field.name for field in format.fields if field.editable))
        mend = f"put it in the prose with --identity, or `convert` the file. Its fields are {held}"
        raise PersonaError(f"{format.title} has no place for {name}", mend)


def _with(field: "Field", value: "Value", item: str) -> tuple[str, ...]:
    items = value if isinstance(value, tuple) else ()
    if not item.strip():
        raise PersonaError(f"there is nothing to add to {field.name}", f"write --add {field.name}=ITEM")
    return items if item in items else (*items, item)


def _without(field: "Field", value: "Value", item: str) -> tuple[str, ...]:
    if not isinstance(value, tuple) or item not in value:
        raise PersonaError(f"{field.name} has no item {quoted(item)}", "`show` lists the items")
    return tuple(other for other in value if other != item)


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
_OPTIONS = (
    click.option("--name", metavar="TEXT", help="Set the name."),
    click.option("--tone", metavar="LIST", help="Set the tone. A list is comma-separated, or JSON."),
    click.option("--identity", metavar="TEXT", help="Set the main prose."),
    click.option(
        "--set", "sets", metavar="FIELD=VALUE", help="Set any field. null unsets an optional one.", **_PAIR
    ),
    click.option("--add", "adds", metavar="FIELD=ITEM", help="Add an item to a list.", **_PAIR),
    click.option("--remove", "removes", metavar="FIELD=ITEM", help="Remove an item from a list.", **_PAIR),
    click.option("--note", metavar="TEXT", default="", help="A note for the history."),
    click.option("--force", is_flag=True, help="Keep even what looks like an API key."),
)
_SHORTHANDS = {"name": "name", "tone": "tone", "identity": "identity_description"}


def edit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them on as one argument, `edits`."""

    @wraps(command)
    def gathered(sets: Pairs, adds: Pairs, removes: Pairs, note: str, force: bool, **others: Any) -> None:
        named = [(field, text) for key, field in _SHORTHANDS.items() if (text := others.pop(key)) is not None]
        command(edits=Edits([*named, *sets], adds, removes, note, force), **others)

    result: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        result = option(result)
    return result
