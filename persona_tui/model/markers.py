"""The marker that stands in for a secret. It ends in a fingerprint, so a new secret is seen as a change.

The fingerprint is salted with a random value that only this user has. Without that value, nobody can test
a guess at a password against a marker.
"""

import os
import re
from functools import lru_cache
from pathlib import Path

from persona_tui.model.folders import data_folder
from persona_tui.model.patterns import lazy_pattern

# A marker needs no quoting or escaping in any syntax or encoding, so a masked file still parses.
_MARKER_START = "hidden-secret-"
_FINGERPRINT_DIGITS = 10
MARKER = lazy_pattern(f"{_MARKER_START}[0-9a-f]{{{_FINGERPRINT_DIGITS}}}")

_SALT_BYTES = 32
UNSAVED_SALT = os.urandom(_SALT_BYTES)
"""The salt while none is saved. Opening the history saves it, so a command that only reads writes nothing."""

# A short secret may be a weak password. Each guess at it is made slow, in case the salt leaks too.
_SHORT_SECRET_LENGTH = 20
_ROUNDS_FOR_SHORT_SECRETS = 2_000

_secrets_by_marker: dict[str, str] = {}


def salt_path() -> Path:
    return data_folder() / "marker-salt"


def is_salt(data: bytes) -> bool:
    return len(data) == _SALT_BYTES


def current_salt() -> bytes:
    """Return the saved salt, or else this process's. It is not cached, as another process may save one."""
    try:
        saved = salt_path().read_bytes()
    except OSError:
        return UNSAVED_SALT
    return saved if is_salt(saved) else UNSAVED_SALT


def marker_for(secret: str, salt: bytes | None = None) -> str:
    """Return a secret's marker. For many secrets, read the salt once and pass it."""
    return _marker(secret, salt or current_salt())


@lru_cache(maxsize=65_536)
def _marker(secret: str, salt: bytes) -> str:
    import hashlib  # It is slow to import, and most personas have no secret.

    rounds = _ROUNDS_FOR_SHORT_SECRETS if len(secret) < _SHORT_SECRET_LENGTH else 1
    data = secret.replace("\r", "").encode(errors="backslashreplace")
    fingerprint = hashlib.pbkdf2_hmac("sha256", data, salt, rounds).hex()
    marker = _MARKER_START + fingerprint[:_FINGERPRINT_DIGITS]
    _secrets_by_marker[marker] = secret
    return marker


def unmasked(text: str) -> str:
    """Put back the secrets that this process masked. The result is for hashing, and never for showing."""
    return MARKER.sub(_secret_behind, text)


def _secret_behind(marker: re.Match[str]) -> str:
    if marker[0] not in _secrets_by_marker:
        return marker[0]
    return unmasked(_secrets_by_marker[marker[0]])  # A private value may have had a key masked in it first.
