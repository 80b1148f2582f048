"""Commands that print a persona. They write nothing."""

import sys
from pathlib import Path

import click

from persona_tui.cli.options import (
    ANY_PATH,
    json_option,
    load_rules,
    path_argument,
    persona_reader,
    rules_option,
    shape_option,
)
from persona_tui.cli.output import notice, print_exact, print_json, print_text
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.brief import profile_values
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.render.conversation import Conversation, Shaping, is_shaping_on
from persona_tui.render.prompt import shaped, with_additions
from persona_tui.render.sheet import character_sheet
from persona_tui.store.disk import read_file
from persona_tui.syntax.decoding import decode_file


@click.command()
@path_argument
@json_option
def show(path: str | None, as_json: bool) -> None:
    """Print the persona's fields."""
    reader = persona_reader(path)
    document = reader.load()
    values, has_defaults = dict(document.values), reader.format.has_defaults
    if has_defaults:
        values |= profile_values(document.persona.profile)
    if values.get(TEMPLATE_NAME):
        from persona_tui.store.template_link import link_of

        if link := link_of(document, reader.real_path):
            values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
            if link.updates(document.values):
                notice(f"An update to its template is waiting; run `template apply {link.name}`.")
    fields = [field for field in document.format.fields if values[field.name] is not None]
    if as_json:
        shown = {field.name: field.plain(values[field.name]) for field in fields}
        print_json(
            {
                "path": str(reader.path.absolute()),
                "format": document.format.name,
                "runtime": document.format.runtime,
                "fields": shown,
            }
        )
        return
    for field in fields:
        is_default = has_defaults and field.name not in document.parsed.spans
        default = " (default)" if is_default else ""
        items = map(field.readable, items_of(values[field.name]))
        lines = [f"- {item}" if field.is_list else item.rstrip("\n") for item in items]
        lead = "\n" if field.is_list and lines else " "
        print_text(f"{field.name}{default}:" + (lead + ("\n".join(lines) or "(empty)")).replace("\n", "\n  "))


@click.command()
@path_argument
@json_option
def sheet(path: str | None, as_json: bool) -> None:
    """Print the character sheet, as Markdown."""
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
    guidelines. --json adds the messages and parameters that `chat` would send.
    """
    reader = persona_reader(path)
    format, document = reader.format, reader.load()
    conversation, base_text = Conversation(message=message or ""), _read_base(base)
    is_shaped = is_shaping_on(format, shape)
    is_persona_alone = message is None and base is None and not shape
    shaping = None
    if is_shaped and not is_persona_alone:
        shaping = Shaping(load_rules(rules, path), base_text)
    persona_prompt, request = conversation.prompt(document, shaping), conversation.request(document, shaping)
    if base_text and shaping is None:  # The base prompt is the user's own text, so it needs no shaping.
        persona_prompt, request = shaped(base_text, persona_prompt, ()), with_additions(request, base_text)
    text = persona_prompt.text
    for reason in request.cut_reasons:
        notice(f"Warning: {reason}.")
    if format.caveat and sys.stdout.isatty():
        notice(format.caveat)
    if as_json:
        from persona_tui.store.chat_settings import with_sampling
        from persona_tui.store.settings import load_settings

        parameters = with_sampling(request, load_settings(), is_shaped).parameters
        print_json(
            {"prompt": text, "messages": request.sent_messages(with_chat=False), "parameters": parameters}
        )
    else:
        print_exact(text)


def _read_base(path: str | None) -> str:
    if path is None:
        return ""
    data = read_file(Path(path))
    if data is None:
        raise PersonaError("there is no such file", "check the path given to --base", path=path)
    return decode_file(data, path)[0]
