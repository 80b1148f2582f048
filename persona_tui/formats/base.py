"""What a format offers. No screen or command knows more of a format than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from persona_tui.formats.text import Encoding, Patch, decode
from persona_tui.model.blocks import SECTION_NOTES
from persona_tui.model.errors import MAX_FILE_BYTES, MAX_JSON_BYTES, PersonaError
from persona_tui.model.fields import Field, Values
from persona_tui.model.persona import PersonaConfig, persona_of
from persona_tui.model.prompt import Prompt

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Fix:
    label: str
    patch: Patch | None = None
    encoding: Encoding | None = None
    values: Values | None = None
    certain: bool = True
    """Whether it is safe to apply unasked. The app offers the others too."""


def utf8_fix(encoding: Encoding, companion: str | None = None) -> Fix:
    """Makes the main file, or that companion, UTF-8 with no mark. Its line ends stay."""
    utf8 = replace(encoding.of(companion) if companion else encoding, codec="utf-8", bom=b"")
    return Fix("Convert to UTF-8", encoding=encoding.with_companion(companion, utf8) if companion else utf8)


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str
    line: int = 1
    field: str | None = None
    severity: Severity = "warning"
    fix: Fix | None = None
    column: int | None = None


class ParsedText(ABC):
    """One text, understood."""

    text: str
    values: Values
    """Every field of the format. An absent one is None or, in a native file, at its default."""
    spans: Mapping[str, tuple[int, int]]
    """Where each field that the text sets is written."""
    may_refuse = False
    """Whether `write` may refuse a field whatever its value, so that the form should ask at once."""

    @abstractmethod
    def write(self, changes: Values) -> "ParsedText":
        """The same text with just these values changed and read back, or a PersonaError that says why not."""

    def normalised(self) -> tuple["ParsedText", list[str]]:
        """As every save leaves it, with numbers in range and fixed vocabularies kept to; and how."""
        return self, []

    def findings(self) -> Iterator[Finding]:
        """What the format's runtime would reject, ignore or misread."""
        return iter(())

    def extras(self) -> Mapping[str, str]:
        """What the text holds besides fields, and the source of each: comments, and keys named `key:`."""
        return {}


class Format(ABC):
    """A field that means what a native one means has its name, which is all that conversion needs."""

    name: str
    """As `--format` takes it. Several kinds of file can share one."""
    title: str
    """What to call this kind of file in a sentence, such as: a Claude Code agent."""
    language: str
    """The Pygments lexer for its source."""
    fields: Sequence[Field]
    file_name: str
    """What a new file of this kind is called."""
    files: tuple[str, ...] = ()
    """If it can have several in one folder, their names, the main one first. Its text is then a bundle."""
    notes: Mapping[str, str] = SECTION_NOTES
    """A line above a section of the form."""
    caveat = ""
    """Where the preview is only near to what the runtime sends."""
    text_limit = file_limit = MAX_FILE_BYTES
    is_native = False
    """Only native files have a version, backups, an audit file and a template."""

    @abstractmethod
    def read(self, text: str, encoding: Encoding) -> ParsedText: ...

    @abstractmethod
    def default_text(self) -> str:
        """The least that is a file of this kind."""

    def persona(self, values: Values) -> PersonaConfig:
        return persona_of(self.fields, values)

    def prompt(self, values: Values) -> Prompt | None:
        """The system prompt as its runtime assembles it. None leaves that to our own rendering."""
        return None

    def expand(self, text: str, values: Values) -> str:
        """A field's text as other formats must hold it, such as with its placeholders filled."""
        return text

    def required(self, values: Values) -> Values:
        """Given the values of a new file, the further ones that its runtime needs; or a PersonaError."""
        return {}

    def unwrap(self, content: bytes) -> bytes:
        """The persona within a file that holds more, such as a picture."""
        return content

    def wrap(self, data: bytes, content: bytes | None) -> bytes:
        """The file that holds `data` and all else that `content`, the file so far, held."""
        return data


@dataclass(frozen=True)
class FileProbe:
    """What a file's format is told from."""

    path: PurePath
    """Absolute, and past any link."""
    content: bytes | None
    """None for a file that is yet to be written."""
    sibling: Callable[[str], bytes | None] = lambda name: None

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """Empty if it is not text."""
        with suppress(PersonaError):
            text = decode(self.content or b"", MAX_JSON_BYTES)[0]
            return "" if "\0" in text else text
        return ""
