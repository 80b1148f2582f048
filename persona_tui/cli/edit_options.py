"""The options that say what to change, which `edit`, `new` and `propose` share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from persona_tui.edits.field_edits import Pairs
from persona_tui.edits.named_edits import Edits
from persona_tui.model.persona import COMMON_FIELDS


def _parse_pairs(_context: click.Context, option: click.Parameter, texts: Sequence[str]) -> Pairs:
    pairs = []
    for text in texts:
        name, equals_sign, value = text.partition("=")
        if not equals_sign:
            raise click.BadParameter(f"{text!r} has no `=`; write {option.metavar}")
        pairs.append((name.strip(), value))
    return pairs


def _complete_field(_context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    completions = []
    for field in COMMON_FIELDS:
        suits_option = field.is_list or option.name == "sets"
        if field.editable and suits_option and field.name.startswith(typed):
            completions.append(f"{field.name}=")
    return completions


_PAIR: dict[str, Any] = {"multiple": True, "callback": _parse_pairs, "shell_complete": _complete_field}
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
    click.option("--force", is_flag=True, help="Keep what looks like an API key, or edit a generated file."),
)
_FIELD_OF_SHORTHAND = {"name": "name", "tone": "tone", "identity": "identity_description"}


def edit_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as one argument, `edits`."""

    @wraps(command)
    def call_with_edits(
        sets: Pairs, adds: Pairs, removes: Pairs, replacements: Pairs, note: str, force: bool, **others: Any
    ) -> None:
        shorthand_sets = []
        for option_name, field_name in _FIELD_OF_SHORTHAND.items():
            value = others.pop(option_name)
            if value is not None:
                shorthand_sets.append((field_name, value))
        edits = Edits([*shorthand_sets, *sets], adds, removes, replacements, note, force)
        command(edits=edits, **others)

    decorated: Callable[..., None] = call_with_edits
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def require_edits(edits: Edits) -> None:
    if not edits:
        raise click.UsageError("say what to change, for example --name Ada or --add tone=dry")
