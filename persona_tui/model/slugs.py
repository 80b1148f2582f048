"""A name as a safe folder name."""

import re
import unicodedata

_LONGEST = 60


def unaccented(text: str) -> str:
    """For searching: without case or accents, and as long as it was."""
    return (
        text.lower() if text.isascii() else "".join(unicodedata.normalize("NFKD", c.lower())[0] for c in text)
    )


def told_apart(name: str, slug: str) -> str:
    """The name, with the number that its slug took in a clash."""
    number = slug.removeprefix(slug_of(name) + "-")
    return f"{name} ({number})" if number != slug and number.isdecimal() else name


def slug_of(name: str, otherwise: str = "persona") -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    kept = re.sub(r"[^a-z0-9-]", "", re.sub(r"[\s/\\&_]+", "-", letters))
    return re.sub("-+", "-", kept).strip("-")[:_LONGEST].rstrip("-") or otherwise
