"""Finding the line that a flag is about: its key's or its instruction's, on the old side for a removal."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.fields import items_of
from persona_tui.model.markers import unmasked
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences
from persona_tui.review.diffs.diff import lines_of
from persona_tui.review.diffs.sides import Side
from persona_tui.review.flag import Flag
from persona_tui.review.masking.secrets import masked_document
from persona_tui.review.result import FileChange
from persona_tui.syntax.key_lines import key_lines

_WORD = lazy_pattern(r"\\[nt]|([^\W_]+)")  # An escaped line break is no part of the next word.
_WORDS_SOUGHT = (60, 8, 3)
"""Markup, such as a link, may interrupt a text in the file, so shorter and shorter starts of it are tried."""
_MAX_MATCHES = 50


class SideLine(NamedTuple):
    """A line of one of `FileChange.sides`."""

    line: int
    is_old: bool


class FlagPlace(NamedTuple):
    name: str
    """The file's path from the root of the repository."""
    line: int
    is_old: bool


class FlagPlaces:
    """The places of one file's flags."""

    def __init__(self, change: FileChange) -> None:
        self._change = change
        old_side, new_side = change.sides
        self._old = _SideIndex(old_side, change.old)
        self._new = _SideIndex(new_side, change.new)
        for removed, added in differences(self._old.lines, self._new.lines):
            self._old.changed_lines.update(index + 1 for index in removed)
            self._new.changed_lines.update(index + 1 for index in added)

    def on_side(self, flag: Flag) -> SideLine:
        if flag.parts and not flag.key:
            return self.on_side(flag.parts[0])
        if flag.key:
            line = self._key_line(flag.key)
        elif flag.is_about_prose or not flag.field:
            line = self._text_line(flag) or self._field_line(flag)
        else:
            line = self._field_line(flag) or self._text_line(flag)
        return line or self._first_changed_line()

    def in_file(self, flag: Flag) -> FlagPlace:
        """Return its place in the file itself, which has its secrets and may be one of several."""
        line, is_old = self.on_side(flag)
        side = self._old if is_old else self._new
        name = self._change.old_name if is_old else self._change.name
        line = side.line_before_masking(line)
        if side.document is None:
            return FlagPlace(name, line, is_old)
        if "\n" not in side.document.text.strip():  # One-line JSON is indented for its diff.
            line = 1
        companion, line = side.document.place_of(line)
        if companion:
            name = str(PurePosixPath(name).with_name(companion))
        return FlagPlace(name, line, is_old)

    def _key_line(self, key: tuple[str, ...]) -> SideLine | None:
        """A key that is written nowhere, such as one in an inline table, is shown at its parent."""
        for length in range(len(key), 0, -1):
            for side in (self._new, self._old):
                if key[:length] in side.key_lines:
                    return SideLine(side.key_lines[key[:length]], side is self._old)
        for side in (self._new, self._old):
            line = side.line_of_loose_key(key[0])
            if line:
                return SideLine(line, side is self._old)
        return None

    def _text_line(self, flag: Flag) -> SideLine | None:
        side = self._new if flag.new else self._old
        line = side.line_of_text(flag.new or flag.old or "", flag.heading)
        return SideLine(line, side is self._old) if line else None

    def _field_line(self, flag: Flag) -> SideLine | None:
        line = self._new.line_in_field(flag.field, flag.line)
        if line:
            return SideLine(line, is_old=False)
        line = self._old.line_in_field(flag.field, None)
        return SideLine(line, is_old=True) if line else None

    def _first_changed_line(self) -> SideLine:
        if self._old.changed_lines and not self._new.changed_lines:
            return SideLine(min(self._old.changed_lines), is_old=True)
        return SideLine(min(self._new.changed_lines, default=1), is_old=False)


class _SideIndex:
    """One side of a change, with what is needed to find keys and words in it."""

    def __init__(self, side: Side, document: Document | None) -> None:
        self._side = side
        self.document = document
        self.lines = lines_of(side.text)
        self.changed_lines: set[int] = set()

    @cached_property
    def key_lines(self) -> dict[tuple[str, ...], int]:
        return key_lines(self._side.text, self._side.language)

    def line_of_loose_key(self, name: str) -> int | None:
        """Find a key in a text that only its runtime can parse, such as lax front matter or a Modelfile."""
        pattern = re.compile(rf"(?:PARAMETER\s+)?[\"']?{re.escape(name)}[\"']?[\s:=]", re.IGNORECASE)
        for number, line in enumerate(self.lines, 1):
            if pattern.match(line):
                return number
        return None

    def line_in_field(self, field: str, index: int | None) -> int | None:
        document = self._masked_document
        if document is None or document.error or field not in document.parsed.spans:
            return None
        if index is None:
            return document.line_of(field)
        field_lines = "\n".join(items_of(document.values[field])).split("\n")
        return document.line_within(field, field_lines[: index + 1])

    def line_of_text(self, text: str, heading: str) -> int | None:
        """Of several places with these words, prefer one that changed, and then one under the heading."""
        matches = self._lines_with(text)
        changed = [lines for lines in matches if not self.changed_lines.isdisjoint(lines)]
        starts = [lines.start for lines in changed or matches]
        if len(starts) > 1 and heading:
            heading_line = self._line_of_heading(heading)
            starts = [start for start in starts if start >= heading_line] or starts
        return starts[0] if starts else None

    def line_before_masking(self, line: int) -> int:
        """A private key spans many lines, and its marker only one."""
        return line + self._hidden_line_counts[min(line - 1, len(self.lines))]

    def _line_of_heading(self, heading: str) -> int:
        wanted = _words(heading)
        for lines in self._lines_with(heading):
            if _words(self.lines[lines.start - 1]) == wanted:
                return lines.start
        return 0

    def _lines_with(self, text: str) -> list[range]:
        words = _words(text)
        if not words:
            return []
        all_words, line_starts = self._word_index
        for count in _WORDS_SOUGHT:
            wanted = f" {' '.join(words[:count])} "
            matches: list[range] = []
            offset = all_words.find(wanted)
            while offset >= 0 and len(matches) < _MAX_MATCHES:
                first_line = bisect_right(line_starts, offset)
                last_line = bisect_right(line_starts, offset + len(wanted) - 2)
                matches.append(range(first_line, last_line + 1))
                offset = all_words.find(wanted, offset + 1)
            if matches:
                return matches
        return []

    @cached_property
    def _word_index(self) -> tuple[str, list[int]]:
        """All the words, each after a space, and the offset at which each line's words start."""
        pieces = []
        line_starts = []
        length = 0
        for line in self.lines:
            piece = "".join(f" {word}" for word in _words(line))
            line_starts.append(length)
            pieces.append(piece)
            length += len(piece)
        return "".join(pieces) + " ", line_starts

    @cached_property
    def _masked_document(self) -> Document | None:
        return self.document and masked_document(self.document)

    @cached_property
    def _hidden_line_counts(self) -> list[int]:
        """How many lines the markers above each line hide."""
        counts = [0]
        for line in self.lines:
            counts.append(counts[-1] + unmasked(line).count("\n"))
        return counts


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word]
