"""One state of a persona file. It is a value, it may be broken, and it is parsed only when asked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from persona_tui.formats.base import Fix, Format, Reading
from persona_tui.formats.encoding import TextForm, decode
from persona_tui.formats.patch import patched
from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size

_QUICK_CHARACTERS = 4_000


@dataclass(frozen=True)
class Document:
    format: Format
    text: str
    form: TextForm = field(default_factory=TextForm)
    undecodable: bytes | None = None
    """The bytes, if they are not text. `text` is then only a likeness to show."""
    refusal: PersonaError | None = None
    """Why `text` lacks an edit that it should hold."""

    @classmethod
    def from_bytes(cls, format: Format, data: bytes) -> Self:
        try:
            return cls(format, *decode(data))
        except PersonaError:
            return cls(format, data[:MAX_FILE_BYTES].decode(errors="replace"), undecodable=data)

    @cached_property
    def data(self) -> bytes:
        return self.form.encode(self.text) if self.undecodable is None else self.undecodable

    @cached_property
    def _outcome(self) -> Reading | PersonaError:
        try:
            check_file_size(len(self.data))
            if self.undecodable is not None:
                decode(self.undecodable)
            return self.refusal or self.format.read(self.text, self.form)
        except PersonaError as error:
            return error

    @property
    def is_quick(self) -> bool:
        """Whether asking for its values costs too little to notice between two keys."""
        return "_outcome" in vars(self) or len(self.text) < _QUICK_CHARACTERS

    @property
    def error(self) -> PersonaError | None:
        return self._outcome if isinstance(self._outcome, PersonaError) else None

    @property
    def reading(self) -> Reading:
        if isinstance(self._outcome, PersonaError):
            raise self._outcome.with_traceback(None)
        return self._outcome

    @property
    def values(self) -> Values:
        return self.reading.values

    @property
    def persona(self) -> PersonaConfig:
        return self.format.persona(self.values)

    @property
    def version(self) -> int:
        return self.persona.version

    def with_text(self, text: str) -> "Document":
        return self if text == self.text else Document(self.format, text, self.form)

    def with_values(self, values: Values) -> "Document":
        changes = {name: value for name, value in values.items() if value != self.values[name]}
        return self._holding(self.reading.write(changes)) if changes else self

    def normalised(self) -> tuple["Document", list[str]]:
        reading, steps = self.reading.normalised()
        return self._holding(reading), steps

    def _holding(self, reading: Reading) -> "Document":
        document = Document(self.format, reading.text, self.form)
        if len(document.data) <= MAX_FILE_BYTES:
            vars(document)["_outcome"] = reading  # Writing has read it back already.
        return document

    def with_fixes(self, fixes: list[Fix]) -> "Document":
        text = patched(self.text, (fix.patch for fix in fixes if fix.patch))
        document = Document(self.format, text, next((fix.form for fix in fixes if fix.form), self.form))
        return document.with_values({k: v for fix in fixes for k, v in (fix.values or {}).items()})
