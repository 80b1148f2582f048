"""A first look at a file that may be JSON, or broken JSON."""

import re
from typing import Any

from persona_tui.formats.base import Clue
from persona_tui.formats.json_text.syntax import load
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES

# Past any byte-order mark, and the zeros of UTF-16.
_OPENS_OBJECT = re.compile(rb"[\0\s\xef\xbb\xbf\xfe\xff]*+\{")


def object_text(clue: Clue) -> str:
    """Empty unless it opens an object. Of a file that is too large or cannot be decoded, a likeness."""
    if not (clue.content and _OPENS_OBJECT.match(clue.content)):
        return ""
    return clue.text or clue.content[:MAX_FILE_BYTES].decode(errors="replace")


def object_in(text: str) -> dict[str, Any] | None:
    """None if it is broken."""
    try:
        value = load(text)
    except PersonaError:
        return None
    return value if isinstance(value, dict) else None
