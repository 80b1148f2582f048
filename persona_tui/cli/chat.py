"""The `chat` command."""

import click

from persona_tui.behavior.clean import clean
from persona_tui.chat.reply_builder import Reply
from persona_tui.cli.options import (
    json_option,
    load_rules,
    model_option,
    path_argument,
    rules_option,
    shape_option,
    url_option,
)
from persona_tui.cli.output import notice, print_exact, print_json
from persona_tui.cli.personas import persona_reader
from persona_tui.formats.document import Document
from persona_tui.library.chat_server import server_with_model, wait_for_reply
from persona_tui.model.errors import PersonaError
from persona_tui.model.omissions import Reason
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation, Shaping, is_shaping_on


@click.command()
@path_argument
@click.option("--message", required=True, metavar="TEXT", help="What the user says.")
@url_option
@model_option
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

    If the reply is cut short, the part that arrived is printed and the exit code is 1.
    """
    reader = persona_reader(path)
    conversation = Conversation(message=message)
    is_shaped = is_shaping_on(reader.format, shape)
    shaping = Shaping(load_rules(rules, path)) if is_shaped else None
    document = reader.load()
    request = conversation.request(document, shaping)
    if not conversation.messages:
        raise click.UsageError("--message is empty")
    server = server_with_model(url, model, request.model)
    if server is None:
        raise PersonaError("no server is set", "give --url, or set one up in the app's playground")

    _print_warnings(document, request)
    reply = wait_for_reply(server, request, is_shaped, on_wait=lambda wait: notice(wait.message))
    if reply.text:
        _print_reply(reply, shaping, raw, as_json)
    for warning in reply.warnings:
        notice(f"Warning: {warning}.")
    if reply.problem:
        raise reply.problem


def _print_warnings(document: Document, request: Request) -> None:
    for finding in document.parsed.findings():
        if finding.is_error:
            notice(f"Warning: {finding.message}")
    for reason in request.cut_reasons:
        notice(f"Warning: {reason}")
    for omission in request.omissions:
        if omission.reason is Reason.PERSONAL:  # The reply warns of the others that the runtime sends.
            notice(omission.message)


def _print_reply(reply: Reply, shaping: Shaping | None, raw: bool, as_json: bool) -> None:
    text = reply.text
    if shaping:
        text = clean(text, shaping.rules).text
    if as_json:
        print_json(
            {
                "text": text,
                "raw": reply.text,
                "first_token_seconds": reply.first_token_seconds,
                "prompt_tokens": reply.prompt_tokens,
                "reply_tokens": reply.reply_tokens,
                "warnings": reply.warnings,
                "model": reply.model,
            }
        )
    else:
        print_exact(reply.text if raw else text)
        notice(f"{reply.model} · {reply.figures}")
