"""A Modelfile's fields, and which instruction sets each."""

import re
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.modelfile.parameters import PARAMETERS, STOP, Parameter
from persona_tui.formats.modelfile.syntax import FROM, MESSAGE, PARAMETER, SYSTEM, ModelfileInstruction
from persona_tui.model.fields import MODEL, PROSE, Field, Kind
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import COMMON_FIELD

MESSAGES = "messages"

_PARAMETER_PREFIX = "parameters."
_FIELD_BY_KEYWORD = {FROM: MODEL, SYSTEM: PROSE, MESSAGE: MESSAGES}
_KEYWORD_BY_FIELD = {field: keyword for keyword, field in _FIELD_BY_KEYWORD.items()}
_TURN = lazy_pattern(r"\s*(system|user|assistant)\s*: ?(.*)", re.IGNORECASE | re.DOTALL)


class Turn(NamedTuple):
    role: str
    text: str


def parameter_field_name(parameter_name: str) -> str:
    return _PARAMETER_PREFIX + parameter_name


def parameter_name_of(field_name: str) -> str:
    return field_name.removeprefix(_PARAMETER_PREFIX)


def _parameter_field(name: str, parameter: Parameter) -> Field:
    return Field(
        parameter_field_name(name),
        name,
        Kind.SENTENCES if name == STOP else Kind.LINE,
        parameter.help,
        "Parameters",
        parameter.group,
        unset="the base model's",
        in_prompt=False,
        aliases=(name,),
    )


_PARAMETER_FIELDS = [_parameter_field(name, parameter) for name, parameter in PARAMETERS.items()]
FIELDS = (
    replace(
        COMMON_FIELD[MODEL],
        help="FROM: the model that this one is built on, or the path of its weights.",
        section="Core",
        unset="required",
        aliases=(FROM, FROM.lower(), "model"),
    ),
    replace(
        COMMON_FIELD[PROSE],
        label="Prompt",
        help="SYSTEM: the system prompt. Without one, the base model's own is used.",
        unset="the base model's own",
        optional=True,
        is_long=True,
        aliases=(SYSTEM, SYSTEM.lower()),
    ),
    Field(
        MESSAGES,
        "Example turns",
        Kind.SENTENCES,
        "MESSAGE: turns that come before every chat. Start each with `user:`, `assistant:` or `system:`.",
        "Examples",
        unset="none",
        optional=True,
        aliases=(MESSAGE, MESSAGE.lower()),
        may_repeat=True,
        is_dialogue=True,
    ),
    *_PARAMETER_FIELDS,
)
FIELD_NAMED = {field.name: field for field in FIELDS}


def field_set_by(instruction: ModelfileInstruction) -> str | None:
    if instruction.keyword == PARAMETER and instruction.subject in PARAMETERS:
        return parameter_field_name(instruction.subject)
    return _FIELD_BY_KEYWORD.get(instruction.keyword)


def keyword_of(field_name: str) -> str:
    return _KEYWORD_BY_FIELD.get(field_name, PARAMETER)


def item_of(instruction: ModelfileInstruction) -> str:
    """Return an instruction's value as its field holds it. A message starts with its role."""
    if instruction.keyword == MESSAGE:
        return f"{instruction.subject}: {instruction.value}"
    return instruction.value


def turn_of(item: str) -> Turn | None:
    """Return the turn that an item of the messages field holds, or None if it names no role."""
    match = _TURN.fullmatch(item)
    if match is None:
        return None
    return Turn(match[1].lower(), match[2])
