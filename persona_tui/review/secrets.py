"""Spotting text that looks like a credential, before history keeps it for ever."""

import re
from collections.abc import Iterator

_SECRET = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"sk-[A-Za-z0-9_-]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}"
    r"|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[A-Za-z0-9-]{10,}"
    r"|AIza[\w-]{30,}|(?:hf|gsk|npm)_[A-Za-z0-9]{30,}|eyJ[\w-]{10,200}\.eyJ[\w-]{10,}"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY"
    r"|(?i:(?:api[_ -]?key|secret|token|password)[\"']? ?[:=] ?[\"']?|bearer )(?P<bare>[\w+/-]{24,})"
    r")"
)
_PLACEHOLDER = re.compile(r"(?:[a-z]+[-_]){3,}[a-z]+|(?:[A-Z]+_){2,}[A-Z]+")


def find_secrets(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each likely key. Hyphenated words and PLACEHOLDER_NAMES are not keys."""
    for found in _SECRET.finditer(text):
        key = found["bare"] or found[0]
        if not _PLACEHOLDER.fullmatch(key):
            yield found.start(), key


def new_secrets(before: str, after: str) -> list[str]:
    known = {key for _, key in find_secrets(before)}
    return [key for _, key in find_secrets(after) if key not in known]


def secret_warning(key: str) -> str:
    return f'"{key[:6]}…" looks like an API key, and history keeps every save for ever'
