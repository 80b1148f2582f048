"""A name as a safe folder name."""

import re
import unicodedata

_LONGEST = 60


def unaccented(text: str) -> str:
    """For searching: without case or accents, and as long as it was."""
    return (
        text.lower() if text.isascii() else "".join(unicodedata.normalize("NFKD", c.lower())[0] for c in text)
    )


def slug_of(name: str, otherwise: str = "persona") -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    kept = re.sub(r"[^a-z0-9-]", "", re.sub(r"[\s/\\&_]+", "-", letters))
    return re.sub("-+", "-", kept).strip("-")[:_LONGEST].rstrip("-") or otherwise
