"""The `chat` command, and the server options that others share with it."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

import click

from persona_tui.behavior.clean import clean
from persona_tui.chat.model_list import models
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.cli.options import (
    json_option,
    load_rules,
    path_argument,
    persona_reader,
    rules_option,
    shape_option,
)
from persona_tui.cli.output import notice, print_exact, print_json
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation, Shaping, is_shaping_on
from persona_tui.store.chat_settings import chosen_server, with_sampling
from persona_tui.store.settings import load_settings

_url_option = click.option(
    "--url", metavar="URL", help="An OpenAI-compatible server. Default: from the settings."
)
_model_option = click.option(
    "--model", metavar="M", help="Default: from the settings, else the server's only one."
)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    return _url_option(_model_option(command))


@click.command()
@path_argument
@click.option("--message", required=True, metavar="TEXT", help="What the user says.")
@server_options
@shape_option
@click.option("--raw", is_flag=True, help="Print the reply as it came, even with shaping on.")
@rules_option
@json_option
def chat(
    path: str | None,
    message: str,
    url: str | None,
    model: str | None,
    shape: bool | None,
    raw: bool,
    rules: str | None,
    as_json: bool,
) -> None:
    """Send what the persona's runtime would, and print the reply. Shaping cleans it.

    If the reply is cut short, what came is printed and the exit code is 1.
    """
    reader = persona_reader(path)
    conversation = Conversation(message=message)
    is_shaped = is_shaping_on(reader.format, shape)
    shaping = Shaping(load_rules(rules, path)) if is_shaped else None
    document = reader.load()
    request = conversation.request(document, shaping)
    if not conversation.messages:
        raise click.UsageError("--message is empty")
    if (server := required_server(url, model)) is None:
        raise PersonaError("no server is set", "give --url, or set one up in the app's playground")
    errors = (finding.message for finding in document.parsed.findings() if finding.is_error)
    for warning in [*errors, *request.cut_reasons]:
        notice(f"Warning: {warning}")
    reply = _ask(server, request, is_shaped)
    text = clean(reply.text, shaping.rules).text if shaping else reply.text
    if as_json and reply.text:
        figures = ("first_token_seconds", "prompt_tokens", "reply_tokens", "warnings")
        print_json({"text": text, "raw": reply.text, **{name: getattr(reply, name) for name in figures}})
    elif reply.text:
        print_exact(reply.text if raw else text)
        notice(reply.figures)
    for warning in reply.warnings:
        notice(f"Warning: {warning}.")
    if reply.problem:
        raise reply.problem


def required_server(url: str | None = None, model: str | None = None) -> Server | None:
    server = chosen_server(load_settings(), url, model)
    if server is None or server.model:
        return server
    if len(offered := models(server)) != 1:
        raise PersonaError(
            "no model is chosen", f"give --model; the server has {', '.join(offered[:20]) or 'none'}"
        )
    return replace(server, model=offered[0])


def _ask(server: Server, request: Request, is_shaped: bool) -> Reply:
    return asyncio.run(reply(server, with_sampling(request, load_settings(), is_shaped)))
