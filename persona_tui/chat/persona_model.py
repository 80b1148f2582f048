"""Choosing between the settings' model and the one that a persona names, as a Modelfile's FROM does."""

from collections.abc import Iterable
from typing import NamedTuple

from persona_tui.chat.model_list import fetch_models
from persona_tui.chat.transport import Connection
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.model.unsafe_characters import visible


class ModelChoice(NamedTuple):
    model: str
    warnings: tuple[str, ...] = ()


async def choose_model(connection: Connection, persona_model: str) -> ModelChoice:
    """Choose the persona's model if the server has it. The list is never kept, as a model can be pulled."""
    server = connection.server
    if not persona_model or server.is_model_forced or find_model(persona_model, [server.model]):
        return ModelChoice(server.model)
    try:
        listed_name = find_model(persona_model, await fetch_models(connection))
    except PersonaError:
        reason = "the server did not list its models"
    else:
        if listed_name:
            return ModelChoice(listed_name)
        reason = "the server does not have it"
    warning = f"{server.model} answers instead of the persona's model {quoted(persona_model)}: {reason}"
    return ModelChoice(server.model, (visible(warning),))


def find_model(wanted: str, names: Iterable[str]) -> str | None:
    """Return the name that means the wanted model. Ollama ignores case, and its default tag is `latest`."""
    for name in names:
        if name.lower().removesuffix(":latest") == wanted.lower().removesuffix(":latest"):
            return name
    return None
