"""The `chat` command, and the server options that others share with it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

import click

from persona_tui.behavior.clean import clean
from persona_tui.chat.replies import Reply, reply
from persona_tui.chat.server import Server, models
from persona_tui.cli.options import json_option, load_rules, path_argument, persona_reader, rules_option
from persona_tui.cli.output import notice, print_exact, print_json
from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import Conversation
from persona_tui.store.settings import chosen_server, load_settings, temperature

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
@click.option("--raw", is_flag=True, help="Print the reply as it came, not cleaned.")
@rules_option
@json_option
def chat(
    path: str | None,
    message: str,
    url: str | None,
    model: str | None,
    raw: bool,
    rules: str | None,
    as_json: bool,
) -> None:
    """Get a real reply under the shaped prompt, and print it cleaned.

    If the reply is cut short, what came is printed and the exit code is 1.
    """
    reader, loaded = persona_reader(path), load_rules(rules, path)
    conversation = Conversation(message=message)
    prompt = conversation.shaped_prompt("", reader.format, reader.load().values, loaded).text
    if not conversation.messages:
        raise click.UsageError("--message is empty")
    if (server := required_server(url, model)) is None:
        raise PersonaError("no server is set", "give --url, or set one up in the app's playground")
    reply = ask(server, prompt, conversation.messages)
    text = clean(reply.text, loaded).text
    if as_json and reply.text:
        figures = ("first_token_seconds", "prompt_tokens", "reply_tokens")
        print_json({"text": text, "raw": reply.text, **{name: getattr(reply, name) for name in figures}})
    elif reply.text:
        print_exact(reply.text if raw else text)
        notice(reply.figures)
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


def ask(server: Server, prompt: str, messages: Sequence[str], seed: int | None = None) -> Reply:
    turns = [("user", message) for message in messages]
    return asyncio.run(reply(server, prompt, turns, temperature=temperature(load_settings()), seed=seed))
