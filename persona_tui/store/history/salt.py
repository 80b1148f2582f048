"""Saving the salt of secrets' markers, so that the markers in the history stay the same from run to run."""

import sqlite3

from persona_tui.model.markers import UNSAVED_SALT, is_salt, salt_path
from persona_tui.store.disk import explained, read_file
from persona_tui.store.history.database import database_path
from persona_tui.store.permissions import Permissions
from persona_tui.store.writing import write_atomically


def ensure_salt(connection: sqlite3.Connection) -> None:
    """Save this process's salt, unless one is saved already. Call it before storing anything masked."""
    if _is_saved():
        return
    with connection:
        # The database's lock makes sure that two processes do not each save their own.
        connection.execute("BEGIN IMMEDIATE")
        if _is_saved():
            return
        with explained(salt_path(), "open the history"):
            # Whoever may use the history needs the salt too.
            write_atomically(salt_path(), UNSAVED_SALT, permissions=Permissions.of(database_path()))


def _is_saved() -> bool:
    return is_salt(read_file(salt_path()) or b"")
