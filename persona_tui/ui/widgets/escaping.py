"""Hiding control characters from Textual's TextArea, in a way that can be undone.

TextArea would turn some of them into line ends and send the rest to the terminal. So inside a text box,
each is shifted into the last private-use plane.
"""

import re

from persona_tui.model.unsafe_characters import UNSAFE_CHARACTER, mark_for

_PRIVATE_PLANE = 0x100000
_ESCAPED = re.compile("[\U00100000-\U0010009f\U0010061c\U0010200e-\U00102069]")
ESCAPED_NEWLINE = chr(_PRIVATE_PLANE + ord("\n"))


def escape_controls(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return UNSAFE_CHARACTER.sub(lambda match: chr(_PRIVATE_PLANE + ord(match[0])), text)


def unescape_controls(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(ord(match[0]) - _PRIVATE_PLANE), text)


def escapes_as_symbols(text: str) -> str:
    """Return escaped text as it is drawn, with a symbol for each control character."""
    return _ESCAPED.sub(lambda match: mark_for(unescape_controls(match[0])), text)
