"""Asking the chat server from code that has no event loop of its own."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from persona_tui.chat.model_list import models
from persona_tui.chat.persona_model import find_model
from persona_tui.chat.replies import reply
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.chat.waiting import OnWait
from persona_tui.model.errors import PersonaError
from persona_tui.model.request import Request
from persona_tui.routing.candidate import Candidate, Scorer
from persona_tui.store.chat_settings import chosen_server, with_sampling
from persona_tui.store.settings import load_settings

_MODELS_LISTED = 20


def server_with_model(
    url: str | None = None, model: str | None = None, persona_model: str = ""
) -> Server | None:
    """Return the server, if one is set.

    If no model is chosen, the server must offer the persona's model, or exactly one.
    """
    server = chosen_server(load_settings(), url, model)
    if server is None or server.model:
        return server
    offered = models(server)
    listed_name = find_model(persona_model, offered)
    if listed_name:
        return replace(server, model=listed_name)
    if len(offered) != 1:
        names = ", ".join(offered[:_MODELS_LISTED]) or "none"
        raise PersonaError("no model is chosen", f"give --model; the server has {names}")
    return replace(server, model=offered[0])


def wait_for_reply(server: Server, request: Request, is_shaped: bool, on_wait: OnWait) -> Reply:
    sampled = with_sampling(request, load_settings(), is_shaped)
    return asyncio.run(reply(server, sampled, on_wait=on_wait))


def model_scorer(notify: Callable[[str], None]) -> Scorer:
    """Return a scorer for routing that asks the chat model in the settings."""
    from persona_tui.chat.relevance import scores

    server = server_with_model()
    if server is None:
        raise PersonaError("no server is set", "set one up in the app's playground")

    def score(message: str, candidates: Sequence[Candidate]) -> list[float]:
        if any(candidate.domains or candidate.examples for candidate in candidates):
            return asyncio.run(scores(server, message, candidates, notify))
        notify("The model was not asked, as no remaining persona has domains or examples.")
        return [0.0] * len(candidates)

    return score
