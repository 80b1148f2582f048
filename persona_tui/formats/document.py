"""One state of a persona's files. It is immutable, may be broken, and is parsed on first use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from persona_tui.formats import bundle
from persona_tui.formats.base import Ability, Format
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, position
from persona_tui.model.fields import Values
from persona_tui.model.findings import Fix
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size
from persona_tui.model.patches import line_end, patched
from persona_tui.model.persona import PersonaConfig
from persona_tui.syntax.decoding import decode, describe_guess, splits_a_letter

_QUICK_CHARACTERS = 4_000


@dataclass(frozen=True)
class Document:
    format: Format
    text: str
    encoding: Encoding = field(default_factory=Encoding)
    undecodable: bytes | None = None
    """The bytes, if they are not text. `text` then has replacement characters, and is only for showing."""
    refusal: PersonaError | None = None
    """Why an edit could not be written into `text`."""

    @classmethod
    def from_bytes(cls, format: Format, data: bytes) -> Self:
        try:
            return cls(format, *_decoded(format, data))
        except PersonaError:
            return cls(format, data[:MAX_FILE_BYTES].decode(errors="replace"), undecodable=data)

    @cached_property
    def data(self) -> bytes:
        """What a revision stores: the file's bytes, several files packed, or the card within a picture."""
        if self.undecodable is not None:
            return self.undecodable
        if not (names := self.format.files):
            return self.encoding.encode(self.text)
        members = bundle.split(self.text, names)
        files = {name: self._encoding_of(name).encode(member.text) for name, member in members.items()}
        return bundle.pack(files, names)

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
        return self.persona.version if self.format.has(Ability.VERSION) and not self.error else None

    @property
    def is_quick(self) -> bool:
        """Whether it is parsed already, or short enough to parse between two key presses."""
        return "_outcome" in vars(self) or len(self.text) < _QUICK_CHARACTERS

    def line_of(self, field: str) -> int:
        return position(self.text, self.parsed.start_of(field))[0]

    def line_within(self, field: str, lines: list[str]) -> int:
        """Given a field's lines up to some point, return the line of `text` that the last is written on."""
        offset, end = self.parsed.spans.get(field, (0, 0))
        search_from = offset
        if (top := self.text.find(whole := "\n".join(lines), offset, end + 1)) >= 0:
            return position(self.text, top + len(whole))[0]
        for line in lines:
            # Only its start is looked for, as the file may quote or wrap the rest.
            found = self.text.find(line.strip()[:20], search_from, end + 1)
            if found >= 0:
                offset, search_from = found, line_end(self.text, found) + 1
        return position(self.text, offset)[0]

    def place_of(self, line: int) -> tuple[str, int]:
        """Return the companion that a line of `text` is in (empty for the main file), and its line there."""
        members = bundle.split(self.text, self.format.files) if self.format.files else {}
        tops = [(self.text.count("\n", 0, member.start), name) for name, member in members.items()]
        top, name = max((pair for pair in tops if pair[0] <= line), default=(0, ""))
        return "" if name in self.format.files[:1] else name, max(1, line - top)

    def guessed_encodings(self) -> list[str]:
        """Return the names of the encodings that were guessed for its files."""
        encodings = map(self._encoding_of, self._members())
        return sorted({encoding.name for encoding in encodings if encoding.is_guessed})

    def encoding_guesses(self) -> list[tuple[int, str]]:
        """For each file that is not Unicode, return a line of `text` and a message on how it was read."""
        guesses = []
        for name, member in self._members().items():
            encoding = self._encoding_of(name)
            if encoding.is_guessed:
                line, message = describe_guess(member.text, encoding)
                hint = encoding.convert_hint
                guesses.append((self.text.count("\n", 0, member.start) + line, f"{message}; {hint}"))
        return guesses

    def utf8_encoding(self) -> Encoding:
        """Return its encoding with UTF-8 in place of each guess. Line ends stay."""
        encoding = self.encoding
        for name, own in encoding.companions:
            if own.is_guessed:
                encoding = encoding.with_companion(name, replace(own, codec="utf-8"))
        return replace(encoding, codec="utf-8") if encoding.is_guessed else encoding

    def read_as(self, legacy_codec: str) -> "Document":
        """Return the same bytes, with each file that is not Unicode read as `legacy_codec`."""
        return Document(self.format, *_decoded(self.format, self.data, legacy_codec))

    def converted_from(self, legacy_codec: str) -> "Document":
        """Return it with each file that is not Unicode read as `legacy_codec` and stored as UTF-8."""
        reread = self.read_as(legacy_codec)
        return replace(reread, encoding=reread.utf8_encoding())

    def with_line_ends_of(self, other: "Document") -> "Document":
        """Return it with the line ends of `other`, file by file. One with mixed line ends stays as it is."""
        if self.undecodable is not None or "\r" in self.text:
            return self
        encoding = replace(self.encoding, newline=other.encoding.newline)
        for name in self._members().keys() & self.format.files[1:]:
            own = replace(encoding.of(name), newline=other.encoding.of(name).newline)
            encoding = encoding.with_companion(name, own)
        return replace(self, encoding=encoding)

    def with_text(self, text: str) -> "Document":
        return self if text == self.text else Document(self.format, text, self.encoding)

    def with_values(self, values: Values) -> "Document":
        changes = {name: value for name, value in values.items() if value != self.values[name]}
        if not changes:
            return self
        written = self.parsed.write(changes)
        if self._has_guess and splits_a_letter(self.text, written.text):
            problem = "the encoding is a guess, and this edit might cut a letter in two"
            raise PersonaError(problem, "convert the file first, with `check --fix --encoding NAME`")
        return self._from_parsed(written)

    def with_fixes(self, fixes: list[Fix]) -> "Document":
        text = patched(self.text, (fix.patch for fix in fixes if fix.patch))
        encoding = next((fix.encoding for fix in fixes if fix.encoding), self.encoding)
        values = {name: value for fix in fixes for name, value in (fix.values or {}).items()}
        return Document(self.format, text, encoding).with_values(values)

    def normalised(self) -> tuple["Document", list[str]]:
        parsed, steps = self.parsed.normalised()
        return self._from_parsed(parsed), steps

    @cached_property
    def _outcome(self) -> ParsedText | PersonaError:
        try:
            check_file_size(len(self.data), self.format.text_limit)
            if self.undecodable is not None:
                _decoded(self.format, self.undecodable)  # Raises the error again, with its place.
            return self.refusal or self.format.read(self.text, self.encoding)
        except PersonaError as error:
            return error

    def _from_parsed(self, parsed: ParsedText) -> "Document":
        document = Document(self.format, parsed.text, self.encoding)
        if len(document.data) <= self.format.text_limit:
            vars(document)["_outcome"] = parsed  # Writing has parsed it already.
        return document

    @property
    def _has_guess(self) -> bool:
        return self.encoding.is_guessed or any(own.is_guessed for _, own in self.encoding.companions)

    def _members(self) -> dict[str, bundle.Member]:
        if self.format.files:
            return bundle.split(self.text, self.format.files)
        return {"": bundle.Member(self.text, 0)}

    def _encoding_of(self, file_name: str) -> Encoding:
        return self.encoding.of(file_name) if file_name in self.format.files[1:] else self.encoding


def _decoded(format: Format, data: bytes, legacy_codec: str | None = None) -> tuple[str, Encoding]:
    if not (names := format.files):
        return decode(data, format.text_limit, legacy_codec)
    texts, encodings = {}, {}
    for name, content in bundle.unpack(data, names[0]).items():
        if name in names:
            texts[name], encodings[name] = decode(content, legacy_codec=legacy_codec)
    encoding = encodings.pop(names[0], Encoding())
    for name, own in encodings.items():
        encoding = encoding.with_companion(name, own)
    return bundle.join(texts, names), encoding
