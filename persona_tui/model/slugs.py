"""A slug is the form of a name that is used for files and folders: `tech-lead` for "Tech Lead"."""

import re
import unicodedata

_MAX_SLUG_LENGTH = 60


def slug_of(name: str, otherwise: str = "persona") -> str:
    """Return a name's slug, or `otherwise` if the name has no Latin letter or digit."""
    slug = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    slug = re.sub(r"[\s/\\&_]+", "-", slug)
    slug = re.sub(r"[^a-z0-9-]", "", slug)
    slug = re.sub("-+", "-", slug).strip("-")
    return slug[:_MAX_SLUG_LENGTH].rstrip("-") or otherwise


def numbered_name(name: str, slug: str) -> str:
    """Return "Ada (2)" if the slug was numbered to make it unique, as in `ada-2`. Else return the name."""
    number = slug.removeprefix(slug_of(name) + "-")
    if number != slug and number.isdecimal():
        return f"{name} ({number})"
    return name
