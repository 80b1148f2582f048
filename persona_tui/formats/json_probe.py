"""A quick look at a JSON file, to recognise its format."""

from typing import Any

from persona_tui.formats.file_probe import FileProbe
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.json_tree import load_value
from persona_tui.syntax.pasting import FENCE

_MAX_TEXT_BEFORE_FENCE = 2_000
_OPENS_OBJECT = lazy_pattern(r"[\s\ufeff]*+\{")


def object_text(probe: FileProbe) -> str:
    """Return a file's text if it seems to hold a JSON object, and otherwise an empty string."""
    text = probe.text
    if not text and probe.content:
        # The start of a file that is over the size limit is enough to recognise it, and then report its size.
        text = probe.content[:MAX_FILE_BYTES].decode(errors="replace")
    if _OPENS_OBJECT.match(text):
        return text
    # JSON that was pasted from a chat can still be in its code fence.
    if probe.suffix == ".json" and FENCE.search(text, 0, _MAX_TEXT_BEFORE_FENCE):
        return text
    return ""


def object_in(text: str) -> dict[str, Any] | None:
    """Return the object that a text holds, or None if it holds none or is broken."""
    try:
        value = load_value(text)
    except PersonaError:
        return None
    return value if isinstance(value, dict) else None
