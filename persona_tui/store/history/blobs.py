"""The texts that the history holds. Each is stored once, under its hash, with its keys masked."""

import hashlib
import sqlite3

from persona_tui.store.history.masking import masked_data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hashes_of(data: bytes) -> tuple[str, str]:
    """Return the hashes that a persona's bytes can be stored under: masked, or unmasked as in version 1."""
    return digest(masked_data(data)), digest(data)


def is_hash_of(content_hash: str | None, data: bytes) -> bool:
    # The unmasked hash comes first: most files hold no key, and then need no search for one.
    return content_hash == digest(data) or content_hash == digest(masked_data(data))


def read_blob(connection: sqlite3.Connection, content_hash: str) -> bytes:
    row = connection.execute("SELECT data FROM blobs WHERE hash = ?", (content_hash,)).fetchone()
    data = row[0] if row else None
    if not isinstance(data, bytes) or digest(data) != content_hash:
        raise sqlite3.DatabaseError("a revision's text does not match its checksum")
    return data


def store_blob(connection: sqlite3.Connection, data: bytes) -> str:
    """Store bytes with their keys masked, unless they are stored already. Return their hash."""
    stored_data = masked_data(data)
    content_hash = digest(stored_data)
    connection.execute(
        "INSERT INTO blobs SELECT :hash, :data WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE hash = :hash)",
        {"hash": content_hash, "data": stored_data},
    )
    return content_hash
