"""The history database: its schema and version, and the revisions that it holds."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple

from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.model.secrets import find_secrets, masked
from persona_tui.model.text import quoted
from persona_tui.store.disk import Permissions, create_empty, explained, make_folder
from persona_tui.store.history.masking import masked_data, masked_entry, text_of

# The database

SCHEMA_VERSION = 2
"""Version 2 has the tables of version 1, but stores a marker in place of each key."""
WAIT_SECONDS = 5.0

_TABLES = """
CREATE TABLE personas (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,
    disk_hash TEXT,  -- what the file held when last seen
    git_head TEXT,   -- the commit up to which git's log has been imported
    pending TEXT     -- the journal of a save that has begun, as JSON
);
CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE revisions (
    persona INTEGER NOT NULL REFERENCES personas,
    number INTEGER NOT NULL,
    time REAL NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    note TEXT NOT NULL,
    origin TEXT NOT NULL,  -- the commit or backup that it was taken from
    PRIMARY KEY (persona, number)
) WITHOUT ROWID;
CREATE INDEX revisions_by_time ON revisions (persona, time, number);
CREATE TABLE revision_files (
    persona INTEGER NOT NULL,
    number INTEGER NOT NULL,
    name TEXT NOT NULL,  -- empty for the persona's main file
    hash TEXT NOT NULL REFERENCES blobs,
    PRIMARY KEY (persona, number, name)
) WITHOUT ROWID;
CREATE TABLE revision_names (
    persona INTEGER NOT NULL,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (persona, name)
);
CREATE TABLE proposals (  -- one is closed by an audit entry that names it
    id TEXT PRIMARY KEY,
    persona INTEGER NOT NULL REFERENCES personas,
    time REAL NOT NULL,
    author TEXT NOT NULL,
    why TEXT NOT NULL,
    note TEXT NOT NULL,
    base_hash TEXT NOT NULL REFERENCES blobs,
    hash TEXT NOT NULL REFERENCES blobs
);
CREATE TABLE audit (id INTEGER PRIMARY KEY, persona INTEGER, entry TEXT NOT NULL);
CREATE INDEX audit_by_persona ON audit (persona);
"""
_APPEND_ONLY = {
    "blobs": "rowid = NEW.rowid OR hash = NEW.hash",
    "revisions": "persona = NEW.persona AND number = NEW.number",
    "revision_files": "persona = NEW.persona AND number = NEW.number AND name = NEW.name",
    "proposals": "rowid = NEW.rowid OR id = NEW.id",
    "audit": "id = NEW.id",
}


def database_path() -> Path:
    return data_folder() / "history.sqlite3"


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """Open a connection for one piece of work. `with connection:` makes a transaction."""
    path = database_path()
    with explained(path, "open the history"):
        make_folder(path.parent)
        if not path.exists():
            create_empty(path, Permissions.of(path))
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level="IMMEDIATE")) as connection:
            _prepare(connection, path)
            yield connection
    except sqlite3.DatabaseError as error:
        raise explain(error) from error


def explain(error: sqlite3.DatabaseError) -> PersonaError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        problem, hint = "another program has locked the history", "close it and try again"
    elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        problem, hint = f"cannot write the history: {error}", "free some space and try again"
    elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        problem, hint = f"cannot write the history: {error}", "check its permissions and its folder's"
    elif "no such function" in str(error) or "syntax error" in str(error):
        problem = (
            f"this Python's SQLite {sqlite3.sqlite_version} lacks a feature that the history needs ({error})"
        )
        hint = "use a Python with SQLite 3.38 or later, with its JSON functions. The history itself is intact"
    else:
        problem, hint = f"the history is damaged ({error})", "move that file aside, and a new one is started"
    return PersonaError(problem, hint, path=database_path())


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    # A journal entry of version 1 may hold a key, which must not stay behind in a free page.
    connection.execute("PRAGMA secure_delete = ON")
    if _version(connection) == 0:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Another process may have got here first.
            if _version(connection) == 0:
                for statement in _schema():
                    connection.execute(statement)
    if _version(connection) == 1:
        # No row changes. The number stops an older program from restoring a marker over a key.
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
    if _version(connection) > SCHEMA_VERSION:
        raise PersonaError("a newer persona-tui wrote this history", "upgrade to use it", path=path)


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _schema() -> Iterator[str]:
    yield from _TABLES.split(";")
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    for table, same_row in _APPEND_ONLY.items():
        yield f"CREATE TRIGGER {table}_update BEFORE UPDATE ON {table} {refuse}"
        yield f"CREATE TRIGGER {table}_delete BEFORE DELETE ON {table} {refuse}"
        # INSERT OR REPLACE deletes a row without firing the trigger above.
        exists = f"EXISTS (SELECT 1 FROM {table} WHERE {same_row})"
        yield f"CREATE TRIGGER {table}_replace BEFORE INSERT ON {table} WHEN {exists} {refuse}"
    yield f"PRAGMA user_version = {SCHEMA_VERSION}"


# Revisions

# The actions of revisions that were imported, not saved from here.
FOUND, OUTSIDE, BACKUP, COMMIT, DELETE = IMPORTED = ("found", "outside", "backup", "commit", "delete")

_REVISIONS = """
SELECT number, time, author, action, note, origin, hash FROM revisions
JOIN revision_files USING (persona, number) WHERE persona = ? AND name = ''
"""
_NUMBER = re.compile(r"r?([0-9]+)")
Column = Literal["disk_hash", "git_head", "pending"]


class Revision(NamedTuple):
    number: int
    time: float
    author: str
    action: str
    note: str
    origin: str
    hash: str

    @property
    def iso_time(self) -> str:
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="microseconds")

    @property
    def local_time(self) -> str:
        return f"{datetime.fromtimestamp(self.time):%Y-%m-%d %H:%M:%S}"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hashes_of(data: bytes) -> tuple[str, str]:
    """Return the hashes that a persona's bytes can be stored under: masked, or whole as in version 1."""
    return digest(masked_data(data)), digest(data)


def is_hash_of(content_hash: str | None, data: bytes) -> bool:
    # Most files hold no key, and then need no search for one.
    return content_hash == digest(data) or content_hash == digest(masked_data(data))


def read_blob(connection: sqlite3.Connection, content_hash: str) -> bytes:
    row = connection.execute("SELECT data FROM blobs WHERE hash = ?", (content_hash,)).fetchone()
    if row is None or not isinstance(row[0], bytes) or digest(row[0]) != content_hash:
        raise sqlite3.DatabaseError("a revision's text does not match its checksum")
    return row[0]


class History:
    def __init__(self, connection: sqlite3.Connection, path: Path, content: bytes | None) -> None:
        """`path` is the file's real path. Its `content` lets a moved file find its history."""
        self.connection = connection
        self.path = path
        self.git_problem = ""
        """Why git's commits could not be imported, if they could not."""
        query = "SELECT id FROM personas WHERE path = ?"
        row = connection.execute(query, (os.fsencode(path),)).fetchone()
        self.id: int = row[0] if row else self._adopt_or_create(content)

    @classmethod
    def existing(cls, connection: sqlite3.Connection, path: Path) -> "History | None":
        query = "SELECT 1 FROM personas WHERE path = ? AND disk_hash IS NOT NULL"
        is_known = connection.execute(query, (os.fsencode(path),)).fetchone()
        return cls(connection, path, None) if is_known else None

    def _adopt_or_create(self, content: bytes | None) -> int:
        adopted = None if content is None else self._moved_persona(content)
        statement = """INSERT INTO personas (id, path) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET path = excluded.path, git_head = NULL"""
        with self.connection:
            created = self.connection.execute(statement, (adopted, os.fsencode(self.path))).lastrowid
        return int(adopted or created or 0)

    def _moved_persona(self, content: bytes) -> int | None:
        """Return the persona that was on its way here, else one with this content whose file is gone."""
        run = self.connection.execute
        for id, journal in run(
            """SELECT id, pending FROM personas WHERE pending LIKE '{"moves"%'"""
        ).fetchall():
            if json.loads(journal)["path"] == str(self.path):
                return int(id)
        query = "SELECT id, path FROM personas WHERE disk_hash IN (?, ?) ORDER BY id DESC"
        for id, path in run(query, hashes_of(content)).fetchall():
            if content and not os.path.lexists(path):
                return int(id)
        return None

    def make_room(self, path: Path) -> None:
        """If another persona's history is kept under `path`, keep it under another name."""
        query = "UPDATE personas SET path = CAST(path || '.' || id AS BLOB) WHERE path = ? AND id != ?"
        self.connection.execute(query, (os.fsencode(path), self.id))

    def move_to(self, path: Path) -> None:
        query = "UPDATE personas SET path = ?, git_head = NULL WHERE id = ?"
        self.connection.execute(query, (os.fsencode(path), self.id))
        self.path = path

    def get(self, column: Column) -> str | None:
        row = self.connection.execute(f"SELECT {column} FROM personas WHERE id = ?", (self.id,)).fetchone()
        return None if row[0] is None else str(row[0])

    def set(self, column: Column, value: str | None) -> None:
        self.connection.execute(f"UPDATE personas SET {column} = ? WHERE id = ?", (value, self.id))

    def revisions(self) -> list[Revision]:
        """Return them oldest first. A commit that was imported late has a higher number than its place."""
        # Fetched as one row, as each row releases the GIL to a busy UI thread. `quote` keeps a time exact.
        columns = "number, quote(time), author, action, note, origin, hash"
        query = f"SELECT json_group_array(json_array({columns})) FROM ({_REVISIONS})"
        rows = json.loads(self.connection.execute(query, (self.id,)).fetchone()[0])
        return sorted((Revision(row[0], float(row[1]), *row[2:]) for row in rows), key=itemgetter(1, 0))

    def latest(self) -> Revision | None:
        query = f"{_REVISIONS} ORDER BY time DESC, number DESC LIMIT 1"
        row = self.connection.execute(query, (self.id,)).fetchone()
        return Revision(*row) if row else None

    def has_content(self, data: bytes) -> bool:
        query = "SELECT 1 FROM revision_files WHERE persona = ? AND hash IN (?, ?) ORDER BY number DESC"
        return self.connection.execute(query, (self.id, *hashes_of(data))).fetchone() is not None

    def find(self, reference: str) -> Revision:
        """Return the revision with this number or name."""
        written = _NUMBER.fullmatch(reference.strip())
        number = int(written[1][:18]) if written else self.names().get(reference.strip())
        row = self.connection.execute(f"{_REVISIONS} AND number = ?", (self.id, number)).fetchone()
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
        run, content_hash = self.connection.execute, self.store(data)
        last = run("SELECT max(number) FROM revisions WHERE persona = ?", (self.id,)).fetchone()[0]
        row = ((last or 0) + 1, time, storable(author), action, storable(note, data), storable(origin))
        run("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)", (self.id, *row))
        run("INSERT INTO revision_files VALUES (?, ?, '', ?)", (self.id, row[0], content_hash))
        return Revision(*row, content_hash)

    def store(self, data: bytes) -> str:
        """Store bytes with their keys masked, unless they are stored already, and return their hash."""
        data = masked_data(data)
        row = {"hash": digest(data), "data": data}
        absent = "NOT EXISTS (SELECT 1 FROM blobs WHERE hash = :hash)"
        self.connection.execute(f"INSERT INTO blobs SELECT :hash, :data WHERE {absent}", row)
        return digest(data)

    def names(self) -> dict[str, int]:
        return dict(
            self.connection.execute("SELECT name, number FROM revision_names WHERE persona = ?", (self.id,))
        )

    def name(self, number: int, name: str) -> None:
        """Give a revision this name, taking it from any other. An empty name removes its own."""
        name = name.strip()
        if _NUMBER.fullmatch(name) or name.startswith("-"):
            problem = f"{quoted(name)} would be read as a number or an option"
            raise PersonaError(problem, "use a word, such as shipped")
        if find_secrets(name):
            raise PersonaError("that name looks like an API key", "use a word, such as shipped")
        run = self.connection.execute
        with self.connection:
            run("DELETE FROM revision_names WHERE persona = ? AND number = ?", (self.id, number))
            if name:
                run("REPLACE INTO revision_names VALUES (?, ?, ?)", (self.id, name, number))

    def copy_name(self, number: int, source: "History", source_number: int) -> None:
        """Give a revision the name, if any, of one in another history, within the caller's transaction."""
        query = """REPLACE INTO revision_names
            SELECT ?, name, ? FROM revision_names WHERE persona = ? AND number = ?"""
        self.connection.execute(query, (self.id, number, source.id, source_number))

    def add_audit(self, entry: dict[str, Any]) -> None:
        self.connection.execute(
            "INSERT INTO audit (persona, entry) VALUES (?, ?)", (self.id, json.dumps(masked_entry(entry)))
        )

    def audit_lines(self) -> list[str]:
        rows = self.connection.execute("SELECT entry FROM audit WHERE persona = ? ORDER BY id", (self.id,))
        return [entry for (entry,) in rows]


@contextmanager
def existing_history(path: Path) -> Iterator[History | None]:
    """Open a file's history if it has one, without locking, creating or importing anything."""
    if not database_path().exists():
        yield None
        return
    with connect() as connection:
        yield History.existing(connection, path)


def storable(text: str, about: bytes = b"") -> str:
    """Mask a note on the persona `about`, and replace what is not UTF-8, as in an argument or a file name."""
    return masked(text, text_of(about)).encode(errors="replace").decode()
