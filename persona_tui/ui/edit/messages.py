"""The messages that a field's editor sends to its form."""

from dataclasses import dataclass

from textual.message import Message

from persona_tui.model.fields import Field, Value


@dataclass
class FieldEdited(Message):
    field: Field
    value: Value
    is_typing: bool  # A run of typing is undone as one step.


@dataclass
class FieldLeft(Message):
    """The cursor went past the top (-1) or the bottom (1) of an editor."""

    field: Field
    step: int
