"""A flag's id: a digest of its file's name and of the change, but not of its line or our wording.

Ids are kept in commit messages. Changing what goes into one reopens the risks accepted on every open branch.
"""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from persona_tui.model.markers import MARKER, unmasked
from persona_tui.review.flag import Flag

ID_PATTERN = "[a-z2-7]{16}"

# An author could prepare a mild change and a harmful one with the same id. With 80 bits and a slow digest,
# that takes about 2^50 hashes.
_ID_BYTES = 10
_ROUNDS = 500
_ROUNDS_WITH_A_SECRET = 20_000  # An id is public, so each guess at the secret is made slow.


def with_ids(flags: Iterable[Flag], file_name: str) -> list[Flag]:
    """Return a file's flags, each with an id of its own. `file_name` is from the repository's root."""
    repeats: Counter[str] = Counter()
    identified = []
    for flag in flags:
        facts = _facts(flag)
        repeats[facts] += 1
        salt = json.dumps([file_name, repeats[facts]])
        digest = hashlib.pbkdf2_hmac("sha256", facts.encode(), salt.encode(), _rounds(flag), _ID_BYTES)
        identified.append(replace(flag, id=base64.b32encode(digest).decode().lower()))
    return identified


def _rounds(flag: Flag) -> int:
    if _has_secret(flag):
        return _ROUNDS_WITH_A_SECRET
    return _ROUNDS if flag.is_risk else 1  # No trailer names a note.


def _facts(flag: Flag) -> str:
    # In a command or a pattern, a space or a line break has a meaning.
    is_exact = not flag.is_about_prose
    texts = [_comparable(text, is_exact) for text in _texts(flag)]
    parts = sorted(_facts(part) for part in flag.parts)
    return json.dumps([flag.kind, flag.severity, texts, parts])


def _texts(flag: Flag) -> list[str | None]:
    if flag.evidence and not flag.is_about_prose:
        return [flag.evidence]  # Its `old` and `new` may also hold what other changes did to the key.
    return [flag.old, flag.new, flag.heading, flag.evidence, *flag.key]


def _comparable(text: str | None, is_exact: bool) -> str | None:
    if text is None:
        return None
    text = unmasked(text)  # A secret's marker differs from one machine to the next.
    if is_exact:
        return text.replace("\r\n", "\n")
    return " ".join(text.split())


def _has_secret(flag: Flag) -> bool:
    if any(MARKER.search(text or "") for text in _texts(flag)):
        return True
    return any(_has_secret(part) for part in flag.parts)
