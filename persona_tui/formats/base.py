"""What a format offers. No screen or command knows more of a format than this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from persona_tui.formats.encoding import TextForm
from persona_tui.formats.patch import Patch
from persona_tui.model.config import PersonaConfig
from persona_tui.model.fields import Field, Values


@dataclass(frozen=True)
class Fix:
    label: str
    patch: Patch | None = None
    form: TextForm | None = None
    values: Values | None = None
    certain: bool = True
    """Whether it is safe to apply unasked. The app offers the others too."""


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str
    line: int = 1
    field: str | None = None
    severity: Literal["error", "warning"] = "warning"
    fix: Fix | None = None
    column: int | None = None


class Reading(Protocol):
    """One text, understood."""

    @property
    def text(self) -> str: ...

    @property
    def values(self) -> Values:
        """Every field of the format, an absent one at its default."""

    @property
    def spans(self) -> Mapping[str, tuple[int, int]]:
        """Where each field that the text sets is written."""

    @property
    def fragile(self) -> bool:
        """Whether `write` may refuse some fields."""

    def write(self, changes: Values) -> "Reading":
        """The same text with just these values changed, or a PersonaError."""

    def normalised(self) -> tuple["Reading", list[str]]:
        """As every save leaves it, with numbers in range and fixed vocabularies kept to; and how."""

    def findings(self) -> Iterator[Finding]:
        """What the format's runtime would reject, ignore or misread."""

    def extras(self) -> Mapping[str, str]:
        """What the text holds besides fields, such as comments: a name for each, and its source."""

    def is_persona(self, file_name: str) -> bool: ...


class Format(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def language(self) -> str:
        """The Pygments lexer for its source."""

    @property
    def fields(self) -> Sequence[Field]: ...

    def read(self, text: str, form: TextForm) -> Reading: ...

    def persona(self, values: Values) -> PersonaConfig: ...

    def default_text(self) -> str: ...
