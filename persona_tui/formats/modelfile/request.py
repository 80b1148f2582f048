"""What Ollama sends to the model for a Modelfile."""

import re
from dataclasses import replace

from persona_tui.formats.modelfile.characters import printable
from persona_tui.formats.modelfile.fields import MESSAGES, Turn, parameter_field_name, turn_of
from persona_tui.formats.modelfile.parameters import PARAMETERS, STOP
from persona_tui.model.fields import MODEL, PROSE, Values, items_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Cut, Part, estimated_tokens
from persona_tui.model.request import SYSTEM, Chat, Message, Request

_SMALLEST_DEFAULT_CONTEXT = 4096
_NEVER_SENT = (
    "SYSTEM is never sent, as TEMPLATE never reaches `.System`; add `{{ .System }}` outside any `if .First`"
)
# Ollama no longer sets `.First`, so what an old template puts under it is never sent.
_IF_FIRST_BLOCK = lazy_pattern(r"\{\{-?\s*if \.First\s*-?\}\}.{0,2000}?\{\{-?\s*(?:end|else)\b", re.DOTALL)
_SYSTEM_FIELD = lazy_pattern(r"\.(?:System|Messages)\b")


def request_of(values: Values, template: str, chat: Chat) -> Request:
    system_parts = []
    if prompt := printable(str(values[PROSE] or "")):
        system_parts.append(Part("SYSTEM", prompt, PROSE))
    turns = _example_turns(values)
    # Ollama joins messages of one role that follow each other.
    while turns and turns[0].role == SYSTEM:
        system_parts.append(Part("MESSAGE", turns.pop(0).text, MESSAGES, opens_section=True))

    messages = []
    if system_parts:
        messages.append(Message.of(SYSTEM, *_with_cuts(system_parts, values, template, chat)))
    for turn in turns:
        messages.append(Message.of(turn.role, Part("MESSAGE", turn.text, MESSAGES)))
    messages += chat
    model = printable(str(values.get(MODEL) or "")).strip()
    return Request(tuple(messages), _sampling(values), model)


def _example_turns(values: Values) -> list[Turn]:
    turns = []
    for item in items_of(values[MESSAGES]):
        if turn := turn_of(item):
            turns.append(Turn(turn.role, printable(turn.text)))
    return turns


def _with_cuts(system_parts: list[Part], values: Values, template: str, chat: Chat) -> list[Part]:
    """Mark the text of the system message that would not reach the model."""
    if not _sends_system(template):
        return [replace(part, cut=Cut(0, len(part.text), _NEVER_SENT, "")) for part in system_parts]
    first, *others = system_parts
    return [replace(first, cut=_overflow(values, system_parts, chat)), *others]


def _sends_system(template: str) -> bool:
    if not template:  # The base model's template applies.
        return True
    return bool(_SYSTEM_FIELD.search(_IF_FIRST_BLOCK.sub("", template)))


def _overflow(values: Values, system_parts: list[Part], chat: Chat) -> Cut | None:
    """Estimate how much of the start is lost. Ollama first drops every turn but the last."""
    context = _parameter_value(values, "num_ctx")
    if isinstance(context, int) and context > 0:
        limit = f"num_ctx is {context:,}"
    else:
        context = _SMALLEST_DEFAULT_CONTEXT
        limit = f"the context can be as small as {context:,}"
    system_tokens = sum(estimated_tokens(part.text) for part in system_parts)
    excess_tokens = system_tokens - context
    if chat:
        excess_tokens += estimated_tokens(chat[-1].content.text)
    if excess_tokens <= 0:
        return None
    text = system_parts[0].text
    lost_characters = 1 + len(text) * excess_tokens // max(1, estimated_tokens(text))
    reason = f"SYSTEM has about {system_tokens:,} tokens and {limit}, so Ollama would cut its start"
    return Cut(0, min(len(text), lost_characters), f"{reason}; shorten it, or raise num_ctx")


def _sampling(values: Values) -> dict[str, object]:
    sampling: dict[str, object] = {}
    for name, parameter in PARAMETERS.items():
        value = _parameter_value(values, name)
        is_unlimited = name == "num_predict" and isinstance(value, int) and value < 1
        if value is not None and parameter.is_sent and not is_unlimited:
            sampling[parameter.sent_as or name] = value
    return sampling


def _parameter_value(values: Values, name: str) -> object:
    """Return a parameter as Ollama reads it, or None if it is not set or not valid."""
    texts = [printable(text) for text in items_of(values[parameter_field_name(name)])]
    if not texts:
        return None
    if name == STOP:
        return texts
    return PARAMETERS[name].value_of(texts[0].strip())
