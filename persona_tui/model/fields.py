"""A field's definition, and parsing and validating its values. Forms, commands and checks all use it."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

from persona_tui.model.errors import InvalidValueError
from persona_tui.model.text import listed

Value = str | int | float | bool | tuple[str, ...] | None
"""None means that an optional field is not set, which differs from being empty."""
Values = Mapping[str, Value]

PROSE, TOOLSET, MODEL = "identity_description", "capabilities.toolset", "capabilities.model"
"""The common names of the fields that most formats have."""
BOUNDARIES = "boundaries"

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_BULLET = re.compile(r"^(?:[-*•–] +|-(?=[^\W\d])|[0-9]{1,3}[.)] +)")
_COMMA_ITEM = re.compile(r"(?:\w\([^()]{0,200}\)|[^,])+")
_MODE = re.compile(r"\s*([\w-]+)\s*[:=]\s*(\w+)\s*")


class Kind(Enum):
    LINE = "text"
    PROSE = "prose"
    WORDS = "list of words"
    SENTENCES = "list of sentences"
    MODES = "names, each with a choice"
    RECORDS = "list of entries"
    LEVEL = "number from 0 to 1"
    SWITCH = "true or false"
    CHOICE = "one of a few words"
    COUNTER = "whole number"


@dataclass(frozen=True)
class Guard:
    """The warning for each kind of change to a list. An empty one means that the change is not flagged."""

    removed: str = ""
    added: str = ""
    unset: str = ""
    """The warning for removing the whole list, and with it the limit that it set."""
    unset_is_widest: bool = False
    """Whether an unset list allows everything, so that setting it is never flagged."""
    safe: tuple[str, ...] = ()
    """The values that can be added with no warning."""
    holds_paths: bool = False
    """Whether the items are paths. A new path inside an existing one is not flagged."""


@dataclass(frozen=True)
class Rule:
    """A condition on a text: `holds` tests it, and `wanted` describes it in errors."""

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
    """The value that applies while an optional field is not set."""
    unset: str = "not set"
    """The text that is shown while it is not set."""
    choices: tuple[str, ...] = ()
    rule: Rule | None = None
    guard: Guard | None = None
    in_prompt: bool = True
    editable: bool = True
    optional: bool = False
    """Whether it may be left unset. A nested field always may."""
    aliases: tuple[str, ...] = ()
    """Other names that commands accept for it, such as its key in the file."""
    clamps: bool = True
    """Whether a level is clamped and rounded. If not, a number out of range is an error."""
    is_long: bool = False
    """Whether prose is a whole document, which fills the rest of the form and has an outline."""
    is_dialogue: bool = False
    """Whether it holds things that are said in a chat, such as a greeting, which instruct no one."""
    may_repeat: bool = False
    """Whether a list can have good reason to hold an item twice."""
    members: tuple["Field", ...] = ()
    """For RECORDS, the keys of an entry that the form edits. Each item is a whole entry, as JSON."""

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
    def key(self) -> str:
        """Its name as its file has it."""
        is_common_name = not self.aliases or self.name.endswith(f".{self.aliases[0]}")
        return self.name if is_common_name else self.aliases[0]

    @property
    def holds_instructions(self) -> bool:
        is_text = self.kind in (Kind.PROSE, Kind.SENTENCES)
        return is_text and self.in_prompt and self.editable and not self.is_dialogue

    @property
    def is_list(self) -> bool:
        return self.kind in (Kind.WORDS, Kind.SENTENCES, Kind.MODES, Kind.RECORDS)

    @property
    def wanted(self) -> str:
        """A description of the valid values, for error messages."""
        choices = listed(self.choices, "or")
        return {
            Kind.WORDS: "a list of strings",
            Kind.SENTENCES: "a list of strings",
            Kind.MODES: f"names, each with {choices}, as in `approvals: on`",
            Kind.RECORDS: f"JSON objects with {listed([member.name for member in self.members], 'and')}",
            Kind.LEVEL: "a number from 0 to 1",
            Kind.SWITCH: "true or false",
            Kind.CHOICE: choices,
        }.get(self.kind, self.rule.wanted if self.rule else "text")

    def accept(self, value: object) -> Value:
        """Validate a Python value and return it in normal form, or raise InvalidValueError."""
        if value is None and self.is_optional:
            return None
        if self.kind is Kind.LEVEL:
            return self._level(value)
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
        return tuple(map(self._record if self.kind is Kind.RECORDS else self._text, value))

    def parse(self, text: str) -> Value:
        """Parse typed text. A list is comma-separated or JSON, and `null` unsets an optional field."""
        word = text.strip().lower()
        if self.is_optional and (text == "null" or not (text or self.is_list)):
            return None
        if self.kind is Kind.LEVEL:
            number = number_in(word)
            return self.accept(text if number is None else number)
        if self.kind is Kind.SWITCH:
            return self.accept(_SWITCH_WORDS.get(word, text))
        if not self.is_list:
            return self.accept(next((choice for choice in self.choices if choice.lower() == word), text))
        try:
            decoded = json.loads(text)
        except (ValueError, RecursionError) as error:
            if word.startswith("[") and word.lstrip("[ ").startswith(('"', "'")):
                problem = f"the list for {self.full_label} is not valid JSON"
                raise InvalidValueError(problem, 'write it as ["one", "two"]') from error
            decoded = None
        if self.kind is Kind.RECORDS and not isinstance(decoded, list):
            return self.accept([text] if word else [])
        return self.accept(decoded if isinstance(decoded, list | dict) else split_commas(text))

    def refusal(self, value: object) -> InvalidValueError:
        return InvalidValueError(
            f"{self.full_label} cannot hold {value!r:.60}", f"give {self.key} {self.wanted}"
        )

    def plain(self, value: Value) -> object:
        """Convert a value to the form that JSON and PersonaConfig use."""
        if not isinstance(value, tuple):
            return value
        if self.kind is Kind.MODES:
            return {name: mode for name, _, mode in (item.partition(": ") for item in value)}
        return list(map(json.loads, value)) if self.kind is Kind.RECORDS else list(value)

    def readable(self, item: str) -> str:
        """Return an item as it is shown to people. An entry gets a line for each key that it sets."""
        if self.kind is not Kind.RECORDS:
            return item
        entry = json.loads(item)
        values = ((member, member.value_in(entry)) for member in self.members)
        shown = ((member, value) for member, value in values if value != member.default)
        return "\n".join(f"{member.label}: {', '.join(items_of(value))}" for member, value in shown)

    def value_in(self, entry: Mapping[str, object]) -> Value:
        """Return this member's value in an entry, or its default if that is missing or of the wrong type."""
        try:
            value = self.accept(entry.get(self.name))
        except InvalidValueError:
            value = None
        return self.default if value is None else value

    def _record(self, value: object) -> str:
        try:
            entry = json.loads(value) if isinstance(value, str) else value
            if isinstance(entry, dict):
                return record_text(entry)
        except (ValueError, TypeError, RecursionError) as error:
            raise self.refusal(value) from error
        raise self.refusal(value)

    def _level(self, value: object) -> float:
        # NaN differs from itself. math.isnan would overflow on a huge integer.
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            raise self.refusal(value)
        if self.clamps:
            return clamped(value)
        if not 0 <= value <= 1:
            raise self.refusal(value)
        return math.fabs(value)  # So that -0.0 becomes 0.0.

    def _text(self, value: object) -> str:
        if not isinstance(value, str) or (self.kind is Kind.CHOICE and value not in self.choices):
            raise self.refusal(value)
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise InvalidValueError(
                f"{self.full_label} is not valid Unicode", f"pass {self.key} as UTF-8"
            ) from error
        if value and self.rule and not self.rule.holds(value):
            raise self.refusal(value)
        return str.__str__(value)  # A subclass, such as an enum member, becomes a plain string.

    def _modes(self, value: object) -> Value:
        items = [f"{name}: {mode}" for name, mode in value.items()] if isinstance(value, Mapping) else value
        if not isinstance(items, list | tuple):
            raise self.refusal(value)
        for item in items:
            if not (found := _MODE.fullmatch(str(item))) or found[2].lower() not in self.choices:
                raise self.refusal(item)
        return modes_in(map(str, items))


def record_text(entry: object) -> str:
    """Return the item that stands for an entry. It is ASCII, so it can hold any string."""
    return json.dumps(entry, allow_nan=False)


def modes_in(lines: Iterable[str]) -> Value:
    """Normalise lines to sorted `name: choice` items, without validating them."""
    pairs = (re.split("[:=]", f"{line}:", maxsplit=1) for line in lines if line.strip())
    modes = {name.strip(): mode[:-1].strip().lower() for name, mode in pairs}
    return tuple(f"{name}: {mode}" for name, mode in sorted(modes.items())) or None


def number_in(text: str) -> float | None:
    """Parse a number with a decimal point or comma. Return None if the text is not one."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.strip()) else None


def clamped(number: float) -> float:
    return float(round(min(1, max(0, number)), 2))


def split_commas(text: str) -> tuple[str, ...]:
    """Split at each comma that is not in parentheses, as it is in `Bash(git add, git commit)`."""
    return tuple(item.strip() for item in _COMMA_ITEM.findall(text) if item.strip())


def items_in(text: str) -> list[str]:
    """Parse a list with one item per line, dropping any bullets or numbers."""
    lines = (_BULLET.sub("", line.strip()) for line in text.split("\n"))
    return [line for line in lines if line]


def items_of(value: Value) -> tuple[str, ...]:
    """Return a list's items, or any other value as one item of text."""
    if value is None:
        return ()
    if isinstance(value, tuple):
        return value
    return (str(value).lower() if isinstance(value, bool) else str(value),)
