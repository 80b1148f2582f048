"""Fields as data: one table drives the form, the commands, the field diff and the checks."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

from persona_tui.model.errors import InvalidValueError

Value = str | int | float | bool | tuple[str, ...] | None
"""None is an optional field that is not set, which is not the same as an empty one."""
Values = Mapping[str, Value]

PROSE, TOOLSET, MODEL = "identity_description", "capabilities.toolset", "capabilities.model"
"""The native names of the fields that most formats have."""

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_BULLET = re.compile(r"^(?:[-*•–] +|-(?=[^\W\d])|[0-9]{1,3}[.)] +)")
_MODE = re.compile(r"\s*([\w-]+)\s*[:=]\s*(\w+)\s*")


class Kind(Enum):
    LINE = "text"
    PROSE = "prose"
    WORDS = "list of words"
    SENTENCES = "list of sentences"
    MODES = "names, each with a choice"
    LEVEL = "number from 0 to 1"
    SWITCH = "true or false"
    CHOICE = "one of a few words"
    COUNTER = "whole number"


@dataclass(frozen=True)
class Guard:
    """The changes to a list that deserve a reviewer's eye, and what to call each."""

    removed: str = ""
    reworded: str = ""
    added: str = ""
    unset: str = ""
    """For a list that sets a limit, and so allows more when it is absent."""
    unset_is_widest: bool = False
    holds_paths: bool = False
    """If so, a path inside one that was there already adds nothing."""


@dataclass(frozen=True)
class Rule:
    """What a text must be."""

    wanted: str
    holds: Callable[[str], bool]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind
    help: str
    section: str = "Core"
    group: str = ""
    default: Value = None
    """What an optional field counts as while it is not set."""
    unset: str = "not set"
    choices: tuple[str, ...] = ()
    rule: Rule | None = None
    guard: Guard | None = None
    in_prompt: bool = True
    editable: bool = True
    optional: bool = False
    """Whether it can be not set. A nested field always can."""
    aliases: tuple[str, ...] = ()
    """Other names that commands take for it, such as its key in the file."""
    clamps: bool = True
    """For a level. If not, a number out of range is refused, and none is rounded."""
    is_long: bool = False
    """For prose that is a whole document: it takes the rest of the form, and has an outline."""

    @property
    def block(self) -> str:
        """The top-level key of a nested field."""
        return self.name.partition(".")[0] if "." in self.name else ""

    @property
    def is_optional(self) -> bool:
        return self.optional or bool(self.block)

    @property
    def full_label(self) -> str:
        return f"{self.group}: {self.label}" if self.group else self.label

    @property
    def is_list(self) -> bool:
        return self.kind in (Kind.WORDS, Kind.SENTENCES, Kind.MODES)

    @property
    def wanted(self) -> str:
        """What it accepts, for an error."""
        choices = " or ".join(filter(None, [", ".join(self.choices[:-1]), *self.choices[-1:]]))
        return {
            Kind.WORDS: "a list of strings",
            Kind.SENTENCES: "a list of strings",
            Kind.MODES: f"names, each with {choices}, as in `approvals: on`",
            Kind.LEVEL: "a number from 0 to 1",
            Kind.SWITCH: "true or false",
            Kind.CHOICE: choices,
        }.get(self.kind, self.rule.wanted if self.rule else "text")

    def accept(self, value: object) -> Value:
        """A value from a program, checked against this field."""
        if value is None and self.is_optional:
            return None
        if self.kind is Kind.LEVEL:
            if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
                raise self.refusal(value)
            if not (self.clamps or 0 <= value <= 1):
                raise self.refusal(value)
            return clamped(value) if self.clamps else math.fabs(value)
        if self.kind is Kind.SWITCH:
            if not isinstance(value, bool):
                raise self.refusal(value)
            return value
        if self.kind is Kind.MODES:
            return self._modes(value)
        if not self.is_list:
            return self._text(value)
        if not isinstance(value, list | tuple):
            raise self.refusal(value)
        return tuple(self._text(item) for item in value)

    def parse(self, text: str) -> Value:
        """A value as a person types it. A list is comma-separated or JSON, and `null` unsets."""
        word = text.strip().lower()
        if self.is_optional and (text == "null" or not (text or self.is_list)):
            return None
        if self.kind is Kind.LEVEL:
            return self.accept(text if (number := number_in(word)) is None else number)
        if self.kind is Kind.SWITCH:
            return self.accept(_SWITCH_WORDS.get(word, text))
        if not self.is_list:
            return self.accept(next((c for c in self.choices if c.lower() == word), text))
        try:
            decoded = json.loads(text)
        except (ValueError, RecursionError) as error:
            if word.startswith("[") and word.lstrip("[ ").startswith(('"', "'")):
                problem = f"the list for {self.name} is not valid JSON"
                raise InvalidValueError(problem, 'write it as ["one", "two"]') from error
            decoded = None
        return self.accept(decoded if isinstance(decoded, list | dict) else split_commas(text))

    def refusal(self, value: object) -> InvalidValueError:
        return InvalidValueError(f"{self.name} cannot hold {value!r:.60}", f"give it {self.wanted}")

    def plain(self, value: Value) -> object:
        """A value as JSON and PersonaConfig hold it."""
        if isinstance(value, tuple):
            return (
                dict(item.partition(": ")[::2] for item in value) if self.kind is Kind.MODES else list(value)
            )
        return value

    def _text(self, value: object) -> str:
        if not isinstance(value, str) or (self.kind is Kind.CHOICE and value not in self.choices):
            raise self.refusal(value)
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InvalidValueError(f"{self.name} is not valid Unicode", "pass it as UTF-8") from error
        if value and self.rule and not self.rule.holds(value):
            raise self.refusal(value)
        return str.__str__(value)

    def _modes(self, value: object) -> Value:
        items = [f"{name}: {mode}" for name, mode in value.items()] if isinstance(value, Mapping) else value
        if not isinstance(items, list | tuple):
            raise self.refusal(value)
        for item in items:
            if not (found := _MODE.fullmatch(str(item))) or found[2].lower() not in self.choices:
                raise self.refusal(item)
        return modes_in(map(str, items))


def modes_in(lines: Iterable[str]) -> Value:
    """`name: choice` items, good or bad, sorted because a mapping has no order to keep."""
    pairs = (re.split("[:=]", f"{line}:", maxsplit=1) for line in lines if line.strip())
    modes = {name.strip(): mode[:-1].strip().lower() for name, mode in pairs}
    return tuple(f"{name}: {mode}" for name, mode in sorted(modes.items())) or None


def number_in(text: str) -> float | None:
    """A number as people write one, with a point or a comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.strip()) else None


def clamped(number: float) -> float:
    return math.fabs(round(min(1, max(0, number)), 2))


def split_commas(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",") if item.strip())


def items_in(text: str) -> list[str]:
    """A list as people write one, an item a line, without its bullets or numbers."""
    lines = (_BULLET.sub("", line.strip()) for line in text.split("\n"))
    return [line for line in lines if line]


def items_of(value: Value) -> tuple[str, ...]:
    """Any value as its pieces of text: a list's items, or the value alone."""
    if isinstance(value, tuple):
        return value
    return () if value is None else (str(value).lower() if isinstance(value, bool) else str(value),)
