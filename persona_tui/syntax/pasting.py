"""What gets into a file that is pasted from a chat or a web page: code fences and unusual spaces."""

import re
import unicodedata

from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patterns import lazy_pattern

FENCE = lazy_pattern(r"^ {0,3}(?:```|~~~)", re.MULTILINE)
ODD_SPACE = lazy_pattern("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
"""The characters that look like a space, but that YAML, JSON and TOML take for text."""


def odd_space_error(text: str, offset: int, syntax: str) -> PersonaError:
    name = unicodedata.name(text[offset]).lower()
    article = "an" if name[0] in "aeiou" else "a"
    return error_at(text, offset, f"{article} {name} is not a space to {syntax}", "use an ordinary one")
