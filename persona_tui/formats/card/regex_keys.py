"""Matching a lorebook key that is a regular expression, without letting a card's pattern hang the app."""

import re

from persona_tui.model.patterns import lazy_pattern

REGEX_KEY = lazy_pattern(r"/(?P<pattern>.+)/(?P<flags>[gimsuy]*)", re.DOTALL)
"""A key in JavaScript's notation, such as `/dragons?/i`."""

_SCANNED_CHARACTERS = 2000
_MAX_REPEATS = 1
_MAX_GROUPS_AND_OPTIONS = 4
# A run of spaces, an escaped character, a character class, or the start of a non-capturing group.
_ATOM = lazy_pattern(r"\\s[*+]|\\.|\[[^]]*\]|\(\?:")
# A repeated group, or two runs of spaces in a row.
_SLOW_CONSTRUCT = lazy_pattern(r"\)[*+{]|(?:\\s[*+]){2}")


def matches_regex(pattern: str, flags: str, text: str) -> bool:
    """Search the end of a text. A pattern that is invalid, or that could take long, matches nothing."""
    if not _is_quick(pattern):
        return False
    python_flags = re.IGNORECASE if "i" in flags else re.NOFLAG
    try:
        return bool(re.search(pattern, text[-_SCANNED_CHARACTERS:], python_flags))
    except (re.error, OverflowError):
        return False


def _is_quick(pattern: str) -> bool:
    outline = _ATOM.sub(_placeholder, pattern)
    if len(re.findall("[*+{]", outline)) > _MAX_REPEATS:
        return False
    if len(re.findall("[(?]", outline)) > _MAX_GROUPS_AND_OPTIONS:
        return False
    return not _SLOW_CONSTRUCT.search(outline + pattern)


def _placeholder(atom: re.Match[str]) -> str:
    """Replace an atom, so that the punctuation within it is not counted."""
    return "(" if atom[0] == "(?:" else "x"
