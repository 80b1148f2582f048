"""Opening the history database, and creating or upgrading its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import data_folder
from persona_tui.store.disk import explained
from persona_tui.store.permissions import Permissions
from persona_tui.store.writing import create_empty, make_folder

SCHEMA_VERSION = 2
"""Version 2 has the tables of version 1, but stores a marker in place of each key."""
WAIT_SECONDS = 5.0
_PRIMARY_CODE_MASK = 0xFF
"""The low byte of an extended SQLite error code is its primary code."""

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

# The tables whose rows may never change, each with the condition under which a new row would replace one.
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
            _create_or_upgrade(connection, path)
            yield connection
    except sqlite3.DatabaseError as error:
        raise explain(error) from error


def explain(error: sqlite3.DatabaseError) -> PersonaError:
    """Return a database error in plain words, with what to do about it."""
    code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        problem = "another program has locked the history"
        hint = "close it and try again"
    elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        problem = f"cannot write the history: {error}"
        hint = "free some space and try again"
    elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        problem = f"cannot write the history: {error}"
        hint = "check its permissions and its folder's"
    elif "no such function" in str(error) or "syntax error" in str(error):  # SQLite has no code for these.
        version = sqlite3.sqlite_version
        problem = f"this Python's SQLite {version} lacks a feature that the history needs ({error})"
        hint = "use a Python with SQLite 3.38 or later, with its JSON functions. The history itself is intact"
    else:
        problem = f"the history is damaged ({error})"
        hint = "move that file aside, and a new one is started"
    return PersonaError(problem, hint, path=database_path())


def _create_or_upgrade(connection: sqlite3.Connection, path: Path) -> None:
    # A journal entry of version 1 may hold a key, which must not stay behind in a free page.
    connection.execute("PRAGMA secure_delete = ON")
    if _stored_version(connection) == 0:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Another process may have got here first.
            if _stored_version(connection) == 0:
                for statement in _schema_statements():
                    connection.execute(statement)
    if _stored_version(connection) == 1:
        # No row changes. The number stops an older program from restoring a marker over a key.
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
    if _stored_version(connection) > SCHEMA_VERSION:
        raise PersonaError("a newer persona-tui wrote this history", "upgrade to use it", path=path)


def _stored_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _schema_statements() -> Iterator[str]:
    yield from _TABLES.split(";")
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    for table, same_row in _APPEND_ONLY.items():
        yield f"CREATE TRIGGER {table}_update BEFORE UPDATE ON {table} {refuse}"
        yield f"CREATE TRIGGER {table}_delete BEFORE DELETE ON {table} {refuse}"
        # INSERT OR REPLACE deletes a row without firing the trigger above.
        exists = f"EXISTS (SELECT 1 FROM {table} WHERE {same_row})"
        yield f"CREATE TRIGGER {table}_replace BEFORE INSERT ON {table} WHEN {exists} {refuse}"
    yield f"PRAGMA user_version = {SCHEMA_VERSION}"
