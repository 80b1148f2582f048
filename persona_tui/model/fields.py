"""A field of a persona, and the values that it can hold. Forms, commands and checks all use it."""

import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from persona_tui.model.errors import InvalidValueError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import listed

Value = str | int | float | bool | tuple[str, ...] | None
"""None means that an optional field is not set, which differs from being empty."""
Values = Mapping[str, Value]

# The common names of the fields that most formats have.
PROSE = "identity_description"
TOOLSET = "capabilities.toolset"
MODEL = "capabilities.model"
BOUNDARIES = "boundaries"

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MANTISSA = "(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)"
_EXPONENT = "(?:[eE][-+]?[0-9]{1,2})"
_NUMBER = lazy_pattern(f"[-+]?{_MANTISSA}{_EXPONENT}?")
# A bullet, a dash directly before a letter, or an item's number.
_BULLET = lazy_pattern(r"^(?:[-*•–] +|-(?=[^\W\d])|[0-9]{1,3}[.)] +)")
# Up to the next comma, skipping any in the parentheses after a word.
_COMMA_ITEM = lazy_pattern(r"(?:\w\([^()]{0,200}\)|[^,])+")
_MODE = lazy_pattern(r"\s*[\w-]+\s*[:=]\s*(?P<choice>\w+)\s*")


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


class Guard(NamedTuple):
    """Marks a field that limits an agent, with the warnings for a conversion that widens it.

    A review goes by the format's `key_facts`, where `guarded_list` makes a meaning of a guard.
    """

    added: str = ""
    unset: str = ""
    """The warning for removing the whole list, and with it the limit that it set."""
    unset_is_widest: bool = False
    """Whether an unset list allows everything, so that setting it is never flagged."""
    safe: tuple[str, ...] = ()
    """The values that can be added with no warning."""
    holds_paths: bool = False
    """Whether the items are paths. A new path inside an existing one is not flagged."""


class Rule(NamedTuple):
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
    """Whether it holds lines of a chat, such as a greeting. Those are not instructions."""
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
        """The name that it has in its file."""
        if not self.aliases or self.name.endswith(f".{self.aliases[0]}"):
            return self.name
        return self.aliases[0]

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
        if self.kind in (Kind.WORDS, Kind.SENTENCES):
            return "a list of strings"
        if self.kind is Kind.MODES:
            return f"names, each with {listed(self.choices, 'or')}, as in `approvals: on`"
        if self.kind is Kind.RECORDS:
            keys = [member.name for member in self.members]
            return f"JSON objects with {listed(keys, 'and')}"
        if self.kind is Kind.LEVEL:
            return "a number from 0 to 1"
        if self.kind is Kind.SWITCH:
            return "true or false"
        if self.kind is Kind.CHOICE and self.rule is None:
            return listed(self.choices, "or")
        return self.rule.wanted if self.rule else "text"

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
        if self.kind is Kind.RECORDS:
            return tuple(self._record(item) for item in value)
        return tuple(self._text(item) for item in value)

    def parse(self, text: str) -> Value:
        """Parse typed text. A list is comma-separated or JSON, and `null` unsets an optional field."""
        word = text.strip().lower()
        means_unset = text == "null" or (text == "" and not self.is_list)
        if self.is_optional and means_unset:
            return None
        if self.kind is Kind.LEVEL:
            number = number_in(word)
            return self.accept(text if number is None else number)
        if self.kind is Kind.SWITCH:
            return self.accept(_SWITCH_WORDS.get(word, text))
        if self.is_list:
            return self._parse_list(text)
        for choice in self.choices:
            if choice.lower() == word:
                return self.accept(choice)
        return self.accept(text)

    def _parse_list(self, text: str) -> Value:
        stripped = text.strip()
        try:
            decoded = json.loads(text)
        except (ValueError, RecursionError) as error:
            looks_like_json = stripped.startswith("[") and stripped.lstrip("[ ").startswith(('"', "'"))
            if looks_like_json:
                problem = f"the list for {self.full_label} is not valid JSON"
                raise InvalidValueError(problem, 'write it as ["one", "two"]') from error
            decoded = None
        if isinstance(decoded, list):
            return self.accept(decoded)
        if self.kind is Kind.RECORDS:
            entries = [text] if stripped else []
            return self.accept(entries)
        if isinstance(decoded, dict):
            return self.accept(decoded)
        return self.accept(split_commas(text))

    def refusal(self, value: object) -> InvalidValueError:
        """Return the error for a value that it cannot hold."""
        problem = f"{self.full_label} cannot hold {value!r:.60}"
        return InvalidValueError(problem, f"give {self.key} {self.wanted}")

    def plain(self, value: Value) -> object:
        """Convert a value to the form that JSON and PersonaConfig use."""
        if not isinstance(value, tuple):
            return value
        if self.kind is Kind.MODES:
            modes = {}
            for item in value:
                name, _, mode = item.partition(": ")
                modes[name] = mode
            return modes
        if self.kind is Kind.RECORDS:
            return [json.loads(item) for item in value]
        return list(value)

    def readable(self, item: str) -> str:
        """Return an item as it is shown to people. An entry gets a line for each key that it sets."""
        if self.kind is not Kind.RECORDS:
            return item
        entry = json.loads(item)
        lines = []
        for member in self.members:
            value = member.value_in(entry)
            if value != member.default:
                lines.append(f"{member.label}: {', '.join(items_of(value))}")
        return "\n".join(lines)

    def value_in(self, entry: Mapping[str, object]) -> Value:
        """Return this member's value in an entry, or its default if that is missing or of the wrong type."""
        if self.kind is Kind.SWITCH and entry.get(self.name) is None:
            return False  # To a runtime, a switch that is missing is off, even if a new entry has it on.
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
        is_closed_choice = self.kind is Kind.CHOICE and self.rule is None  # A rule can allow other values.
        if not isinstance(value, str) or (is_closed_choice and value not in self.choices):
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
        items = value
        if isinstance(value, Mapping):
            items = [f"{name}: {mode}" for name, mode in value.items()]
        if not isinstance(items, list | tuple):
            raise self.refusal(value)
        for item in items:
            match = _MODE.fullmatch(str(item))
            if match is None or match["choice"].lower() not in self.choices:
                raise self.refusal(item)
        return modes_in(map(str, items))


def record_text(entry: object) -> str:
    """Return the item that stands for an entry. It is ASCII, so it can hold any string."""
    return json.dumps(entry, allow_nan=False)


def modes_in(lines: Iterable[str]) -> Value:
    """Normalise lines to sorted `name: choice` items, without validating them."""
    modes = {}
    for line in lines:
        if line.strip():
            name, *after_name = re.split("[:=]", line, maxsplit=1)
            modes[name.strip()] = "".join(after_name).strip().lower()
    return tuple(f"{name}: {mode}" for name, mode in sorted(modes.items())) or None


def number_in(text: str) -> float | None:
    """Parse a number with a decimal point or comma. Return None if the text is not one."""
    if not _NUMBER.fullmatch(text.strip()):
        return None
    return float(text.replace(",", "."))


def clamped(number: float) -> float:
    """Return the nearest level: from 0 to 1, with two decimals."""
    return float(round(min(1, max(0, number)), 2))


def split_commas(text: str) -> tuple[str, ...]:
    """Split at commas, except those in parentheses, as in `Bash(git add, git commit)`."""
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
    if isinstance(value, bool):
        return (str(value).lower(),)
    return (str(value),)
