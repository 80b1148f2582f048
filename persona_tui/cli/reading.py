"""Commands that print a persona. They write nothing."""

import sys
from pathlib import Path

import click

from persona_tui.cli.options import (
    ANY_PATH,
    json_option,
    load_rules,
    path_argument,
    rules_option,
    shape_option,
)
from persona_tui.cli.output import notice, print_exact, print_json, print_text
from persona_tui.cli.personas import persona_reader
from persona_tui.library.shown_values import shown_values
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.store.disk import read_file
from persona_tui.syntax.decoding import decode_file


@click.command()
@path_argument
@json_option
def show(path: str | None, as_json: bool) -> None:
    """Print the persona's fields."""
    reader = persona_reader(path)
    document = reader.load()
    values = shown_values(reader, document, notice)
    fields = [field for field in document.format.fields if values[field.name] is not None]
    if as_json:
        print_json(
            {
                "path": str(reader.path.absolute()),
                "format": document.format.name,
                "runtime": document.format.runtime,
                "fields": {field.name: field.plain(values[field.name]) for field in fields},
            }
        )
        return
    for field in fields:
        label = field.name
        if reader.format.has_defaults and field.name not in document.parsed.spans:
            label += " (default)"
        _print_field(label, field, values[field.name])


def _print_field(label: str, field: Field, value: Value) -> None:
    items = [field.readable(item) for item in items_of(value)]
    if field.is_list and items:
        text = "".join(f"\n- {item}" for item in items)
    else:
        prose = "\n".join(item.rstrip("\n") for item in items)
        text = " " + (prose or "(empty)")
    indented = text.replace("\n", "\n  ")
    print_text(f"{label}:{indented}")


@click.command()
@path_argument
@json_option
def sheet(path: str | None, as_json: bool) -> None:
    """Print the character sheet, as Markdown."""
    from persona_tui.render.sheet import character_sheet

    reader = persona_reader(path)
    document = reader.load()
    text = character_sheet(document, reader.slug(document.values))
    if as_json:
        print_json({"sheet": text})
    else:
        print_text(text)


@click.command()
@path_argument
@click.option("--message", metavar="TEXT", help="The user's message that the prompt is for.")
@click.option("--base", type=ANY_PATH, metavar="FILE", help="The base prompt that the persona is added to.")
@shape_option
@rules_option
@json_option
def prompt(
    path: str | None,
    message: str | None,
    base: str | None,
    shape: bool | None,
    rules: str | None,
    as_json: bool,
) -> None:
    """Print the system prompt.

    That is the persona as its runtime sends it. With shaping on, --message, --base or --shape adds the
    guidelines. --json adds the messages and parameters that `chat` would send. For a coding agent, the
    messages also hold its project's instructions.
    """
    from persona_tui.render.conversation import Shaping, is_shaping_on
    from persona_tui.render.single_turn import single_turn

    reader = persona_reader(path)
    document = reader.load()
    base_text = _read_base(base)
    is_shaped = is_shaping_on(reader.format, shape)
    wants_guidelines = message is not None or base is not None or shape
    shaping = None
    if is_shaped and wants_guidelines:
        shaping = Shaping(load_rules(rules, path), base_text)
    text, request = single_turn(document, message or "", base_text, shaping)

    for reason in request.cut_reasons:
        notice(f"Warning: {reason}.")
    if reader.format.caveat and sys.stdout.isatty():
        notice(reader.format.caveat)
    if as_json:
        from persona_tui.store.chat_settings import with_sampling
        from persona_tui.store.settings import load_settings

        for omission in request.omissions:
            notice(omission.message)
        parameters = with_sampling(request, load_settings(), is_shaped).parameters
        messages = request.sent_messages(with_chat=False)
        print_json({"prompt": text, "messages": messages, "parameters": parameters})
    else:
        print_exact(text)


def _read_base(path: str | None) -> str:
    if path is None:
        return ""
    data = read_file(Path(path))
    if data is None:
        raise PersonaError("there is no such file", "check the path given to --base", path=path)
    text, _ = decode_file(data, path)
    return text
