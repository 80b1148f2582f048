"""Finding the row of a diff that a flag is about, by the text that the diff shows."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from persona_tui.review.diff import Line, Row
from persona_tui.review.flag_types import Flag

# A file may escape or quote part of a text, so shorter and shorter starts of it are tried.
_SEARCHED_LENGTHS = (200, 60, 20)
_MAX_ROWS_BETWEEN_SIDES = 3
_MAX_MATCHES = 200


class DiffPlaces:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._old = _SideText(rows, [row.old for row in rows])
        self._new = _SideText(rows, [row.new for row in rows])

    def row_of(self, flag: Flag) -> int | None:
        """Return the index of a flag's row, or None if it is about the whole file."""
        if flag.is_about_prose:
            return _first_of(self._old.row_of_text(flag.old), self._new.row_of_text(flag.new))
        key = flag.key or (flag.field,)
        row = _first_of(self._old.row_of_key(key, flag.old), self._new.row_of_key(key, flag.new))
        if row is not None:
            return row
        # The file has another name for the key.
        old_row = self._old.row_of_text(flag.old, must_be_changed=True)
        return _first_of(old_row, self._new.row_of_text(flag.new, must_be_changed=True))

    def new_line_at(self, row: int) -> int:
        """Return a row's line in the new text or, for a removed line, the line before it."""
        for index in range(row, -1, -1):
            if line := self._rows[index].new:
                return line.number
        return 1


def _first_of(old_row: int | None, new_row: int | None) -> int | None:
    """Choose the new row, unless the old one is just above it."""
    if old_row is None:
        return new_row
    if new_row is None or 0 < new_row - old_row <= _MAX_ROWS_BETWEEN_SIDES:
        return old_row
    return new_row


class _SideText:
    """One side of a diff. Its lines are joined by single spaces, so that wrapped text is found too."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[Line | None]) -> None:
        self._rows = rows
        self._lines: list[str] = []
        self._row_indexes: list[int] = []
        self._starts: list[int] = []
        pieces = []
        length = 0
        for index, line in enumerate(lines):
            if line is None or not line.text.strip():
                continue
            self._lines.append(line.text)
            self._row_indexes.append(index)
            self._starts.append(length)
            pieces.append(" ".join(line.text.split()))
            length += len(pieces[-1]) + 1
        self._joined = " ".join(pieces)

    def row_of_text(self, text: str | None, must_be_changed: bool = False) -> int | None:
        """Return the row on which a text starts. Of several, prefer one that has changed."""
        words = " ".join((text or "").split())
        if not words:
            return None
        unchanged_row = None
        for length in _SEARCHED_LENGTHS:
            for count, match in enumerate(re.finditer(re.escape(words[:length]), self._joined)):
                first = bisect_right(self._starts, match.start()) - 1
                last = bisect_right(self._starts, match.start() + len(words) - 1) - 1
                if any(self._is_changed(index) for index in range(first, last + 1)):
                    return self._row_indexes[first]
                if unchanged_row is None:
                    unchanged_row = self._row_indexes[first]
                if count == _MAX_MATCHES:
                    break
            if unchanged_row is not None:
                break
        return None if must_be_changed else unchanged_row

    def row_of_key(self, key: Sequence[str], value: str | None) -> int | None:
        """Return a changed row within a key, if the key has one here. Prefer one that has the value."""
        index = 0
        found = None
        for name in key:
            line_index = self._line_with_name(name, index)
            if line_index is not None:
                found = index = line_index
        if found is None:
            return None
        changed = [index for index in self._block_at(found) if self._is_changed(index)]
        for index in changed:
            if value and value in self._lines[index]:
                return self._row_indexes[index]
        return self._row_indexes[changed[0]] if changed else None

    def _line_with_name(self, name: str, start: int) -> int | None:
        """Find a name as a key of YAML, JSON or TOML. Of several, take the least indented."""
        if not name:
            return None
        pattern = re.compile(rf"""(?:^|[\s{{\[,.])["']?{re.escape(name)}["']?\s*[:=.\]]""")
        matches = []
        for index in range(start, len(self._lines)):
            if pattern.search(self._lines[index]):
                matches.append(index)
        if start:
            return matches[0] if matches else None
        return min(matches, key=lambda index: _indent_of(self._lines[index]), default=None)

    def _block_at(self, first: int) -> range:
        """Return a key's line, and those of its value."""
        indent = _indent_of(self._lines[first])
        end = first + 1
        while end < len(self._lines):
            line = self._lines[end]
            is_item = _indent_of(line) == indent and line.lstrip().startswith("- ")
            if _indent_of(line) <= indent and not is_item:
                break
            end += 1
        return range(first, end)

    def _is_changed(self, index: int) -> bool:
        return self._rows[self._row_indexes[index]].changed


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
