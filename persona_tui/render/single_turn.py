"""The system prompt and the request for a single message."""

from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.request import Request
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.render.prompt import shaped, with_additions


class SingleTurn(NamedTuple):
    prompt: str
    request: Request


def single_turn(document: Document, message: str, base_text: str, shaping: Shaping | None) -> SingleTurn:
    conversation = Conversation(message=message)
    prompt = conversation.prompt(document, shaping)
    request = conversation.request(document, shaping)
    if base_text and shaping is None:
        # The base prompt is the user's own text, so it is added even when shaping is off.
        prompt = shaped(base_text, prompt, ())
        request = with_additions(request, base_text)
    return SingleTurn(prompt.text, request)
