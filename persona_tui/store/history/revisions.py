"""One persona's rows in the history database."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secret_search import find_secrets
from persona_tui.model.secrets import masked
from persona_tui.model.text import quoted
from persona_tui.store.history.blobs import hashes_of, read_blob, store_blob
from persona_tui.store.history.database import connect, database_path
from persona_tui.store.history.masking import masked_entry, text_of

# The actions of revisions that were imported, and not saved by persona-tui.
FOUND = "found"
OUTSIDE = "outside"
BACKUP = "backup"
COMMIT = "commit"
DELETE = "delete"
IMPORTED = (FOUND, OUTSIDE, BACKUP, COMMIT, DELETE)

Column = Literal["disk_hash", "git_head", "pending"]
"""The columns of the `personas` table that hold a persona's state."""

_SELECT_REVISIONS = """
SELECT number, time, author, action, note, origin, hash FROM revisions
JOIN revision_files USING (persona, number) WHERE persona = ? AND name = ''
"""
_REVISION_NUMBER = lazy_pattern(r"r?([0-9]+)")
_MAX_NUMBER_DIGITS = 18  # A longer number may not fit in an SQLite integer.


class Revision(NamedTuple):
    number: int
    time: float
    author: str
    action: str
    note: str
    origin: str
    """The commit or backup that it was imported from, if any."""
    hash: str

    @property
    def is_from_git(self) -> bool:
        return self.action in (COMMIT, DELETE)

    @property
    def iso_time(self) -> str:
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="microseconds")

    @property
    def local_time(self) -> str:
        return f"{datetime.fromtimestamp(self.time):%Y-%m-%d %H:%M:%S}"


class History:
    """A persona's revisions, their names, and its audit entries."""

    def __init__(self, connection: sqlite3.Connection, path: Path, content: bytes | None) -> None:
        """`path` is the file's real path. Its `content` lets a moved file find its history."""
        self.connection = connection
        self.path = path
        self.git_problem = ""
        """Why some or all of git's commits could not be imported. Empty if they were."""
        self.can_follow_git = True
        """False if git failed, or stores the file through a filter."""
        row = self._execute("SELECT id FROM personas WHERE path = ?", os.fsencode(path)).fetchone()
        self.id: int = row[0] if row else self._adopt_or_create(content)

    @classmethod
    def existing(cls, connection: sqlite3.Connection, path: Path) -> "History | None":
        query = "SELECT 1 FROM personas WHERE path = ? AND disk_hash IS NOT NULL"
        if connection.execute(query, (os.fsencode(path),)).fetchone() is None:
            return None
        return cls(connection, path, None)

    def _execute(self, query: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(query, parameters)

    def _adopt_or_create(self, content: bytes | None) -> int:
        """Take over the row of a persona that has moved here, or else add a row. Return its id."""
        moved_id = None if content is None else self._moved_persona_id(content)
        query = """INSERT INTO personas (id, path) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET path = excluded.path, git_head = NULL"""
        with self.connection:
            new_id = self._execute(query, moved_id, os.fsencode(self.path)).lastrowid
        return int(moved_id or new_id or 0)

    def _moved_persona_id(self, content: bytes) -> int | None:
        """Return the persona that was being moved here, else one with this content whose file is gone."""
        query = """SELECT id, pending FROM personas WHERE pending LIKE '{"moves"%'"""
        for persona_id, journal in self._execute(query).fetchall():
            if json.loads(journal)["path"] == str(self.path):
                return int(persona_id)
        query = "SELECT id, path FROM personas WHERE disk_hash IN (?, ?) ORDER BY id DESC"
        for persona_id, path in self._execute(query, *hashes_of(content)).fetchall():
            if content and not os.path.lexists(path):
                return int(persona_id)
        return None

    def free_path(self, path: Path) -> None:
        """If another persona's history is kept under `path`, keep it under another name."""
        query = "UPDATE personas SET path = CAST(path || '.' || id AS BLOB) WHERE path = ? AND id != ?"
        self._execute(query, os.fsencode(path), self.id)

    def move_to(self, path: Path) -> None:
        query = "UPDATE personas SET path = ?, git_head = NULL WHERE id = ?"
        self._execute(query, os.fsencode(path), self.id)
        self.path = path

    def get(self, column: Column) -> str | None:
        value = self._execute(f"SELECT {column} FROM personas WHERE id = ?", self.id).fetchone()[0]
        return None if value is None else str(value)

    def set(self, column: Column, value: str | None) -> None:
        self._execute(f"UPDATE personas SET {column} = ? WHERE id = ?", value, self.id)

    def revisions(self) -> list[Revision]:
        """Return the revisions, oldest first. A commit that was imported late can precede lower numbers."""
        # They are fetched as one row, as each row releases the GIL to a busy UI thread.
        # `quote` keeps a time exact.
        columns = "number, quote(time), author, action, note, origin, hash"
        query = f"SELECT json_group_array(json_array({columns})) FROM ({_SELECT_REVISIONS})"
        rows: Sequence[Any] = json.loads(self._execute(query, self.id).fetchone()[0])
        revisions = [Revision(row[0], float(row[1]), *row[2:]) for row in rows]
        return sorted(revisions, key=attrgetter("time", "number"))

    def latest(self) -> Revision | None:
        query = f"{_SELECT_REVISIONS} ORDER BY time DESC, number DESC LIMIT 1"
        row = self._execute(query, self.id).fetchone()
        return Revision(*row) if row else None

    def latest_time(self) -> float:
        """Return the time of the latest revision, or 0 if there is none."""
        latest = self.latest()
        return latest.time if latest else 0

    def has_content(self, data: bytes) -> bool:
        query = "SELECT 1 FROM revision_files WHERE persona = ? AND hash IN (?, ?) ORDER BY number DESC"
        return self._execute(query, self.id, *hashes_of(data)).fetchone() is not None

    def find(self, reference: str) -> Revision:
        """Return the revision with this number or name."""
        number: int | None
        if match := _REVISION_NUMBER.fullmatch(reference.strip()):
            number = int(match[1][:_MAX_NUMBER_DIGITS])
        else:
            number = self.names().get(reference.strip())
        row = self._execute(f"{_SELECT_REVISIONS} AND number = ?", self.id, number).fetchone()
        if row is None:
            hint = "`history` lists the numbers and names"
            raise PersonaError(f"there is no revision {quoted(reference)}", hint, path=self.path)
        return Revision(*row)

    def content(self, revision: Revision) -> bytes:
        return read_blob(self.connection, revision.hash)

    def add(
        self, data: bytes, time: float, author: str, action: str, note: str, origin: str = ""
    ) -> Revision:
        """Append a revision, within the caller's transaction."""
        content_hash = self.store(data)
        last_number = self._execute(
            "SELECT max(number) FROM revisions WHERE persona = ?", self.id
        ).fetchone()[0]
        number = (last_number or 0) + 1
        row = (number, time, storable(author), action, storable(note, data), storable(origin))
        self._execute("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)", self.id, *row)
        self._execute("INSERT INTO revision_files VALUES (?, ?, '', ?)", self.id, number, content_hash)
        return Revision(*row, content_hash)

    def store(self, data: bytes) -> str:
        """Store a text without making it a revision, and return its hash."""
        return store_blob(self.connection, data)

    def names(self) -> dict[str, int]:
        """Return the number of each named revision, by its name."""
        return dict(self._execute("SELECT name, number FROM revision_names WHERE persona = ?", self.id))

    def name(self, number: int, name: str) -> None:
        """Give a revision this name, taking it from any other. An empty name removes the revision's name."""
        name = name.strip()
        hint = "use a word, such as shipped"
        if _REVISION_NUMBER.fullmatch(name) or name.startswith("-"):
            raise PersonaError(f"{quoted(name)} would be read as a number or an option", hint)
        if find_secrets(name):
            raise PersonaError("that name looks like an API key", hint)
        with self.connection:
            self._execute("DELETE FROM revision_names WHERE persona = ? AND number = ?", self.id, number)
            if name:
                self._execute("REPLACE INTO revision_names VALUES (?, ?, ?)", self.id, name, number)

    def copy_name(self, number: int, source: "History", source_number: int) -> None:
        """Copy the name, if any, of a revision in another history, within the caller's transaction."""
        query = """REPLACE INTO revision_names
            SELECT ?, name, ? FROM revision_names WHERE persona = ? AND number = ?"""
        self._execute(query, self.id, number, source.id, source_number)

    def add_audit(self, entry: dict[str, Any]) -> None:
        line = json.dumps(masked_entry(entry))
        self._execute("INSERT INTO audit (persona, entry) VALUES (?, ?)", self.id, line)

    def audit_lines(self) -> list[str]:
        rows = self._execute("SELECT entry FROM audit WHERE persona = ? ORDER BY id", self.id)
        return [line for (line,) in rows]


@contextmanager
def existing_history(path: Path) -> Iterator[History | None]:
    """Open a file's history if it has one, without locking, creating or importing anything."""
    if not database_path().exists():
        yield None
        return
    with connect() as connection:
        yield History.existing(connection, path)


def storable(text: str, persona_data: bytes = b"") -> str:
    """Return a note or a name as the database may hold it.

    Keys are masked, including any that the text quotes from `persona_data`. Characters that are not
    valid UTF-8, which an argument or a file name can have, are replaced.
    """
    return masked(text, text_of(persona_data)).encode(errors="replace").decode()
