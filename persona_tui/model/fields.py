"""Fields as data: one table drives the form, the commands, the field diff and the reference page."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import InvalidValueError

Value = str | int | tuple[str, ...]
Values = Mapping[str, Value]


class Kind(Enum):
    LINE = "text"
    PROSE = "prose"
    WORDS = "list of words"
    SENTENCES = "list of sentences"
    COUNTER = "whole number"


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind
    help: str
    guarded_item: str = ""
    """What one item is called, for a list in which a removal or a change deserves a reviewer's eye."""

    @property
    def is_list(self) -> bool:
        return self.kind in (Kind.WORDS, Kind.SENTENCES)

    @property
    def editable(self) -> bool:
        return self.kind is not Kind.COUNTER

    def accept(self, value: object) -> Value:
        """A value from a program, checked against this field's kind."""
        if not self.is_list:
            return self._text(value, "text")
        if not isinstance(value, list | tuple):
            raise self._wrong_type(value, "a list of strings")
        return tuple(self._text(item, "a list of strings") for item in value)

    def parse(self, text: str) -> Value:
        """A value from the command line, where a list is comma-separated or JSON."""
        if not self.is_list:
            return self.accept(text)
        try:
            decoded = json.loads(text)
        except (ValueError, RecursionError) as error:
            if text.lstrip().startswith("[") and text.lstrip("[ ").startswith(('"', "'")):
                raise InvalidValueError(
                    f"the list for {self.name} is not valid JSON", 'write it as ["one", "two"]'
                ) from error
            decoded = None
        return self.accept(decoded if isinstance(decoded, list) else split_commas(text))

    def _text(self, value: object, wanted: str) -> str:
        if not isinstance(value, str):
            raise self._wrong_type(value, wanted)
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InvalidValueError(f"{self.name} is not valid Unicode", "pass it as UTF-8") from error
        return str.__str__(value)

    def _wrong_type(self, value: object, wanted: str) -> InvalidValueError:
        return InvalidValueError(f"{self.name} cannot hold {value!r:.60}", f"give it {wanted}")


def split_commas(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",") if item.strip())


def items_of(value: Value) -> tuple[str, ...]:
    """Any value as its pieces of text: a list's items, or the value alone."""
    return value if isinstance(value, tuple) else (str(value),)


def editable_field(fields: Sequence[Field], name: str) -> Field:
    for field in fields:
        if field.name == name and field.editable:
            return field
    known = any(field.name == name for field in fields)
    problem = f"{name} is set by saving and cannot be edited" if known else f"unknown field {name!r}"
    valid = ", ".join(field.name for field in fields if field.editable)
    raise InvalidValueError(problem, f"the valid fields are {valid}")


def values_of(persona: PersonaConfig) -> dict[str, Value]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in vars(persona).items()}


def persona_of(values: Values) -> PersonaConfig:
    persona = PersonaConfig()
    for name, value in values.items():
        setattr(persona, name, list(value) if isinstance(value, tuple) else value)
    return persona
