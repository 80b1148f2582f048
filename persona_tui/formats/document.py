"""One state of a persona's files. It is immutable, may be broken, and is parsed on first use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import Self

from persona_tui.formats.base import Format
from persona_tui.formats.bundle import BundledFile
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.access import Access
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, position
from persona_tui.model.fields import Value, Values
from persona_tui.model.findings import Fix
from persona_tui.model.limits import MAX_FILE_BYTES, check_file_size
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.patches import line_end, patched
from persona_tui.model.persona import PersonaConfig
from persona_tui.syntax.decoding import decode, describe_guess, splits_a_letter
from persona_tui.syntax.encoder import convert_hint, encode_text

_QUICK_CHARACTERS = 4_000
_LINE_START_CHARACTERS = 20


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
            text, encoding = _decode(format, data)
        except PersonaError:
            return cls(format, data[:MAX_FILE_BYTES].decode(errors="replace"), undecodable=data)
        return cls(format, text, encoding)

    @cached_property
    def data(self) -> bytes:
        """What a revision stores: the file's bytes, several files packed, or the card within a picture."""
        if self.undecodable is not None:
            return self.undecodable
        bundle = self.format.bundle
        if bundle is None:
            return encode_text(self.text, self.encoding)
        contents = {}
        for name, file in bundle.split(self.text).items():
            contents[name] = encode_text(file.text, self._encoding_of(name))
        return bundle.pack(contents)

    @property
    def error(self) -> PersonaError | None:
        return self._outcome if isinstance(self._outcome, PersonaError) else None

    @property
    def parsed(self) -> ParsedText:
        """Raises `error` if the document is broken."""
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
        """The number that each save raises. None if the format has none, or the document is broken."""
        if not self.format.has_bookkeeping or self.error:
            return None
        return self.persona.version

    @property
    def is_quick(self) -> bool:
        """Whether it is parsed already, or short enough to parse between two key presses."""
        return "_outcome" in vars(self) or len(self.text) < _QUICK_CHARACTERS

    @cached_property
    def cache_inputs(self) -> list[str]:
        """All that a check of it alone depends on: its text, and how that was read."""
        fields = [(item.name, item.full_label, item.holds_instructions) for item in self.format.fields]
        readings = []
        for value in self.values.values():
            # Most of a long text is in the file word for word, and then its place there says as much.
            if isinstance(value, str) and value in self.text:
                readings.append(f"{len(value)} characters from {self.text.index(value)}")
            else:
                readings.append(repr(value))
        return [type(self.format).__qualname__, self.text, repr((fields, self.parsed.spans, readings))]

    def access_in_project(self) -> Access | None:
        location = self.format.location
        return _access_in_project(self, location.path if location else None)

    def line_of(self, field: str) -> int:
        return self._line_at(self.parsed.start_of(field))

    def line_within(self, field: str, lines: list[str]) -> int:
        """Given the first few lines of a field's value, return the line of `text` that has the last one."""
        start, end = self.parsed.spans.get(field, (0, 0))
        joined = "\n".join(lines)
        exact_start = self.text.find(joined, start, end + 1)
        if exact_start >= 0:
            return self._line_at(exact_start + len(joined))
        last_match = start
        search_from = start
        for line in lines:
            # The file may quote or wrap the line, so look for its start alone.
            match = self.text.find(line.strip()[:_LINE_START_CHARACTERS], search_from, end + 1)
            if match >= 0:
                last_match = match
                search_from = line_end(self.text, match) + 1
        return self._line_at(last_match)

    def line_in_field(self, field: str, line: int) -> int | None:
        """Return the index of a line of `text` within a field's value, if `text` has the value verbatim."""
        value = self.values.get(field)
        if not value or not isinstance(value, str):
            return None
        start, _ = self.parsed.spans.get(field, (0, 0))
        offset = self.text.find(value, start)
        index = line - self._line_at(max(offset, 0))
        return index if offset >= 0 and 0 <= index <= value.count("\n") else None

    def place_of(self, line: int) -> tuple[str, int]:
        """Return the companion that a line of `text` is in (empty for the main file), and its line there."""
        file_name = ""
        heading_line = 0
        for name, file in self._files().items():
            lines_above = self._lines_above(file)
            if heading_line <= lines_above <= line:
                file_name = name
                heading_line = lines_above
        companion = file_name if self._is_companion(file_name) else ""
        return companion, max(1, line - heading_line)

    def guessed_encodings(self) -> list[str]:
        """Return the names of the encodings that were guessed for its files."""
        encodings = [self._encoding_of(name) for name in self._files()]
        return sorted({encoding.name for encoding in encodings if encoding.is_guessed})

    def encoding_guesses(self) -> list[tuple[int, str]]:
        """For each file that is not Unicode, return a line of `text` and a message on how it was read."""
        guesses = []
        for name, file in self._files().items():
            encoding = self._encoding_of(name)
            if encoding.is_guessed:
                line, message = describe_guess(file.text, encoding)
                guesses.append((self._lines_above(file) + line, f"{message}; {convert_hint(encoding)}"))
        return guesses

    def utf8_encoding(self) -> Encoding:
        """Return its encoding with UTF-8 in place of each guess. Line ends stay."""
        encoding = self.encoding
        for name, companion_encoding in self.encoding.companions:
            if companion_encoding.is_guessed:
                encoding = encoding.with_companion(name, replace(companion_encoding, codec="utf-8"))
        if encoding.is_guessed:
            encoding = replace(encoding, codec="utf-8")
        return encoding

    def read_as(self, legacy_codec: str) -> "Document":
        """Return the same bytes, with each file that is not Unicode read as `legacy_codec`."""
        text, encoding = _decode(self.format, self.data, legacy_codec)
        return Document(self.format, text, encoding)

    def converted_from(self, legacy_codec: str) -> "Document":
        """Return it with each file that is not Unicode read as `legacy_codec` and stored as UTF-8."""
        reread = self.read_as(legacy_codec)
        return replace(reread, encoding=reread.utf8_encoding())

    def with_line_ends_of(self, other: "Document") -> "Document":
        """Return it with the line ends of `other`, file by file. One with mixed line ends stays as it is."""
        if self.undecodable is not None or "\r" in self.text:
            return self
        encoding = replace(self.encoding, newline=other.encoding.newline)
        for name in self._files():
            if self._is_companion(name):
                newline = other.encoding.of(name).newline
                encoding = encoding.with_companion(name, replace(encoding.of(name), newline=newline))
        return replace(self, encoding=encoding)

    def with_text(self, text: str) -> "Document":
        if text == self.text:
            return self
        return Document(self.format, text, self.encoding)

    def with_values(self, values: Values) -> "Document":
        changes = {name: value for name, value in values.items() if value != self.values[name]}
        if not changes:
            return self
        written = self.parsed.write(changes)
        if self._has_guessed_encoding and splits_a_letter(self.text, written.text):
            problem = "the encoding is a guess, and this edit might cut a letter in two"
            raise PersonaError(problem, "convert the file first, with `check --fix --encoding NAME`")
        return self._from_parsed(written)

    def with_fixes(self, fixes: list[Fix]) -> "Document":
        patches = [fix.patch for fix in fixes if fix.patch]
        new_encodings = [fix.encoding for fix in fixes if fix.encoding]
        encoding = new_encodings[0] if new_encodings else self.encoding
        values: dict[str, Value] = {}
        for fix in fixes:
            values.update(fix.values or {})
        return Document(self.format, patched(self.text, patches), encoding).with_values(values)

    def normalised(self) -> tuple["Document", list[str]]:
        """Return it as a save should leave it, and a note of each change."""
        parsed, notes = self.parsed.normalised()
        return self._from_parsed(parsed), notes

    @cached_property
    def _outcome(self) -> ParsedText | PersonaError:
        try:
            check_file_size(len(self.data), self.format.text_limit)
            if self.undecodable is not None:
                _decode(self.format, self.undecodable)  # Raises the error again, with its place.
            return self.refusal or self.format.read(self.text, self.encoding)
        except PersonaError as error:
            return error

    def _from_parsed(self, parsed: ParsedText) -> "Document":
        document = Document(self.format, parsed.text, self.encoding)
        if len(document.data) <= self.format.text_limit:
            vars(document)["_outcome"] = parsed  # Fill the cache, so that it is not parsed again.
        return document

    @property
    def _has_guessed_encoding(self) -> bool:
        if self.encoding.is_guessed:
            return True
        return any(encoding.is_guessed for _, encoding in self.encoding.companions)

    def _line_at(self, offset: int) -> int:
        return position(self.text, offset)[0]

    def _lines_above(self, file: BundledFile) -> int:
        return self.text.count("\n", 0, file.start)

    def _files(self) -> dict[str, BundledFile]:
        """Return each of its files by name. A format's only file has an empty name."""
        if self.format.bundle:
            return self.format.bundle.split(self.text)
        return {"": BundledFile(self.text, 0)}

    def _is_companion(self, file_name: str) -> bool:
        return self.format.bundle is not None and file_name in self.format.bundle.companions

    def _encoding_of(self, file_name: str) -> Encoding:
        return self.encoding.of(file_name) if self._is_companion(file_name) else self.encoding


@once_per_pass
def _access_in_project(document: Document, _path: PurePath | None) -> Access | None:
    """`_path` is only a part of the question, as equal documents may be in different projects."""
    return document.format.access_in_project(document)


def _decode(format: Format, data: bytes, legacy_codec: str | None = None) -> tuple[str, Encoding]:
    bundle = format.bundle
    if bundle is None:
        return decode(data, format.text_limit, legacy_codec)
    texts = {}
    encodings = {}
    for name, content in bundle.unpack(data).items():
        if name in bundle.names:
            texts[name], encodings[name] = decode(content, legacy_codec=legacy_codec)
    encoding = encodings.pop(bundle.main, Encoding())
    for name, companion_encoding in encodings.items():
        encoding = encoding.with_companion(name, companion_encoding)
    return bundle.join(texts), encoding
