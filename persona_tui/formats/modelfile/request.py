"""What Ollama sends for a Modelfile: SYSTEM, the example turns and the chat, with its parameters."""

from dataclasses import replace

from persona_tui.formats.modelfile.parameters import PARAMETERS, STOP, field_name
from persona_tui.formats.modelfile.parsing import MESSAGES, turn_of
from persona_tui.formats.modelfile.syntax import printable
from persona_tui.formats.modelfile.template import sends_system
from persona_tui.model.fields import PROSE, Values, items_of
from persona_tui.model.prompt import Cut, Part, estimated_tokens
from persona_tui.model.request import SYSTEM, Chat, Message, Request

_SMALLEST_CONTEXT = 4096
_NEVER_SENT = (
    "SYSTEM is never sent, as TEMPLATE has neither `.System` nor `.Messages`; add `{{ .System }}` to it"
)


def request_of(values: Values, template: str, chat: Chat) -> Request:
    turns = [(role, printable(text)) for role, text in filter(None, map(turn_of, items_of(values[MESSAGES])))]
    system = [Part("SYSTEM", text, PROSE)] if (text := printable(str(values[PROSE] or ""))) else []
    # Ollama joins messages of one role that follow each other.
    while turns and turns[0][0] == SYSTEM:
        system.append(Part("MESSAGE", turns.pop(0)[1], MESSAGES, opens_section=True))
    if not sends_system(template):
        system = [replace(part, cut=Cut(0, len(part.text), _NEVER_SENT, "")) for part in system]
    elif system:
        system[0] = replace(system[0], cut=_overflow(values, system, chat))
    examples = [Message.of(role, Part("MESSAGE", text, MESSAGES)) for role, text in turns]
    opening = [Message.of(SYSTEM, *system)] if system else []
    return Request((*opening, *examples, *chat), _sampling(values))


def _overflow(values: Values, system: list[Part], chat: Chat) -> Cut | None:
    """Estimate how much of the start is lost. Ollama first drops every turn but the last."""
    given = _value(values, "num_ctx")
    context = given if isinstance(given, int) and given > 0 else _SMALLEST_CONTEXT
    tokens = sum(estimated_tokens(part.text) for part in system)
    excess = tokens + sum(estimated_tokens(message.content.text) for message in chat[-1:]) - context
    if excess <= 0:
        return None
    text = system[0].text
    end = min(len(text), 1 + len(text) * excess // max(1, estimated_tokens(text)))
    limit = f"num_ctx is {context:,}" if given == context else f"the context can be as small as {context:,}"
    reason = f"SYSTEM has about {tokens:,} tokens and {limit}, so Ollama would cut its start"
    return Cut(0, end, f"{reason}; shorten it, or raise num_ctx")


def _sampling(values: Values) -> dict[str, object]:
    sampling: dict[str, object] = {}
    for name, parameter in PARAMETERS.items():
        value = _value(values, name)
        is_unlimited = name == "num_predict" and isinstance(value, int) and value < 1
        if value is not None and parameter.sent_as is not None and not is_unlimited:
            sampling[parameter.sent_as or name] = value
    return sampling


def _value(values: Values, name: str) -> object:
    """Return a parameter as Ollama reads it, or None if it is not set or not valid."""
    texts = [printable(text) for text in items_of(values[field_name(name)])]
    if not texts:
        return None
    return texts if name == STOP else PARAMETERS[name].value_of(texts[0].strip())
