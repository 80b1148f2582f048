"""Asking a server which models it has."""

import asyncio
from typing import NamedTuple

from persona_tui.chat.failures import ProtocolError, no_answer_error
from persona_tui.chat.server import LOCAL_SERVERS, Server
from persona_tui.chat.transport import Connection, connect, parse_json, read_body
from persona_tui.model.errors import PersonaError

_LOCAL_TIMEOUT_SECONDS = 2


class OfferedModel(NamedTuple):
    server: Server
    server_name: str = ""


def models(server: Server) -> list[str]:
    """Return the names of the server's models. This blocks, so an app calls it in a thread."""
    return asyncio.run(_connect_and_fetch(server))


async def fetch_models(connection: Connection) -> list[str]:
    server = connection.server
    if server.azure_deployment:
        return [server.azure_deployment]
    try:
        async with asyncio.timeout(server.timeout), connection.request("GET", "models") as response:
            entries = parse_json(await read_body(response))
    except TimeoutError:
        raise no_answer_error(server.timeout) from None
    if isinstance(entries, dict) and "data" in entries:
        entries = entries["data"] or []  # With no model pulled, Ollama's list is null.
    if not isinstance(entries, list):
        raise ProtocolError
    names = []
    for entry in entries:
        name = entry.get("id") if isinstance(entry, dict) else None
        if isinstance(name, str) and name:
            names.append(connection.key.mask(name))
    return list(dict.fromkeys(names))


def local_models() -> list[OfferedModel]:
    """Return each model of the usual servers on this machine, with its server's name. No key is sent."""
    choices = []
    for server_name, url in LOCAL_SERVERS.items():
        try:
            names = models(Server(url, "", timeout=_LOCAL_TIMEOUT_SECONDS))
        except PersonaError:
            continue
        for model in names:
            choices.append(OfferedModel(Server(url, model), server_name))
    return choices


async def _connect_and_fetch(server: Server) -> list[str]:
    async with connect(server) as connection:
        return await fetch_models(connection)
