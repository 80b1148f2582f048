"""One state of a persona file. It is a value, it may be broken, and it is parsed only when asked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from persona_tui.formats import bundle
from persona_tui.formats.base import Fix, Format, ParsedText
from persona_tui.formats.text import Encoding, decode, patched
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError, check_file_size, position
from persona_tui.model.fields import Values
from persona_tui.model.persona import PersonaConfig

_QUICK_CHARACTERS = 4_000


@dataclass(frozen=True)
class Document:
    format: Format
    text: str
    encoding: Encoding = field(default_factory=Encoding)
    undecodable: bytes | None = None
    """The bytes, if they are not text. `text` is then only a likeness to show."""
    refusal: PersonaError | None = None
    """Why `text` lacks an edit that it should hold."""

    @classmethod
    def from_bytes(cls, format: Format, data: bytes) -> Self:
        try:
            return cls(format, *_decoded(format, data))
        except PersonaError:
            return cls(format, data[:MAX_FILE_BYTES].decode(errors="replace"), undecodable=data)

    @cached_property
    def data(self) -> bytes:
        """What a revision holds: the file's bytes, several files packed, or the card within a picture."""
        if self.undecodable is not None:
            return self.undecodable
        if not (names := self.format.files):
            return self.encoding.encode(self.text)
        files = {
            name: (self.encoding if name == names[0] else self.encoding.of(name)).encode(member.text)
            for name, member in bundle.split(self.text, names).items()
        }
        return bundle.pack(files, names)

    def line_of(self, field: str) -> int:
        return position(self.text, self.parsed.spans.get(field, (0, 0))[0])[0]

    def place_of(self, line: int) -> tuple[str, int]:
        """The companion that a line of the text is in, or nothing for the main file; and its line there."""
        members = bundle.split(self.text, self.format.files) if self.format.files else {}
        tops = [(self.text.count("\n", 0, member.start), name) for name, member in members.items()]
        top, name = max((pair for pair in tops if pair[0] <= line), default=(0, ""))
        return "" if name in self.format.files[:1] else name, max(1, line - top)

    @cached_property
    def _outcome(self) -> ParsedText | PersonaError:
        try:
            check_file_size(len(self.data), self.format.text_limit)
            if self.undecodable is not None:
                _decoded(self.format, self.undecodable)
            return self.refusal or self.format.read(self.text, self.encoding)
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
    def parsed(self) -> ParsedText:
        if isinstance(self._outcome, PersonaError):
            raise self._outcome.with_traceback(None)
        return self._outcome

    @property
    def values(self) -> Values:
        return self.parsed.values

    @property
    def persona(self) -> PersonaConfig:
        return self.format.persona(self.values)

    @property
    def version(self) -> int | None:
        return self.persona.version if self.format.is_native else None

    def with_text(self, text: str) -> "Document":
        return self if text == self.text else Document(self.format, text, self.encoding)

    def with_values(self, values: Values) -> "Document":
        changes = {name: value for name, value in values.items() if value != self.values[name]}
        return self._holding(self.parsed.write(changes)) if changes else self

    def normalised(self) -> tuple["Document", list[str]]:
        reading, steps = self.parsed.normalised()
        return self._holding(reading), steps

    def _holding(self, reading: ParsedText) -> "Document":
        document = Document(self.format, reading.text, self.encoding)
        if len(document.data) <= self.format.text_limit:
            vars(document)["_outcome"] = reading  # Writing has read it back already.
        return document

    def with_fixes(self, fixes: list[Fix]) -> "Document":
        text = patched(self.text, (fix.patch for fix in fixes if fix.patch))
        document = Document(
            self.format, text, next((fix.encoding for fix in fixes if fix.encoding), self.encoding)
        )
        return document.with_values({k: v for fix in fixes for k, v in (fix.values or {}).items()})


def _decoded(format: Format, data: bytes) -> tuple[str, Encoding]:
    if not (names := format.files):
        return decode(data, format.text_limit)
    files = {
        name: decode(content) for name, content in bundle.unpack(data, names[0]).items() if name in names
    }
    encoding = files[names[0]][1] if names[0] in files else Encoding()
    for name in files.keys() - names[:1]:
        encoding = encoding.with_companion(name, files[name][1])
    return bundle.join({name: text for name, (text, _) in files.items()}, names), encoding
