"""Showing text that holds characters which a terminal would act on."""

from persona_tui.model.patterns import lazy_pattern

_CONTROLS = "\0-\x08\x0b-\x1f\x7f-\x9f"  # All but tab and line feed.
_LINE_SEPARATORS = "\u2028\u2029"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # They reorder the text around them.
_SURROGATES = "\ud800-\udfff"
UNSAFE_CHARACTER = lazy_pattern(f"[{_CONTROLS}{_LINE_SEPARATORS}{_DIRECTION_MARKS}{_SURROGATES}]")

_FIRST_CONTROL_PICTURE = 0x2400  # Unicode has a symbol, such as ␛, for each control below the space.


def mark_for(character: str) -> str:
    """Return the one-cell symbol that is shown in place of an unsafe character."""
    if character < " ":
        return chr(_FIRST_CONTROL_PICTURE + ord(character))
    return "\ufffd"


def visible(text: str) -> str:
    """Replace the characters that are unsafe in a terminal. The length and offsets do not change."""
    return UNSAFE_CHARACTER.sub(lambda match: mark_for(match[0]), text)
