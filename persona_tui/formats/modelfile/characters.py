"""The characters that Ollama drops from a Modelfile: those that Go considers unprintable."""

import re
import unicodedata

from persona_tui.model.patterns import lazy_pattern

_BEYOND_ASCII = lazy_pattern("[^\t\n\r -~]")
# Ollama keeps what is printable in Unicode 15.0, and Python's tables may be older or newer than that.
_EMOJI_OF_15 = lazy_pattern(
    "[\U0001f6dc\U0001fa75-\U0001fa77\U0001fa87\U0001fa88\U0001faad-\U0001faaf\U0001fabb-\U0001fabd\U0001fabf"
    "\U0001face\U0001facf\U0001fada\U0001fadb\U0001fae8\U0001faf7\U0001faf8]"
)
_LATER_EMOJI = lazy_pattern(
    "[\U0001f6d8\U0001fa89-\U0001fa8f\U0001fabe\U0001fac6-\U0001facd\U0001fadc-\U0001fadf\U0001fae9-\U0001faef]"
)


def unprintable_in(text: str) -> list[str]:
    return [character for character in _BEYOND_ASCII.findall(text) if not _is_printable(character)]


def printable(text: str) -> str:
    """Return a text without the characters that Ollama drops."""
    return _BEYOND_ASCII.sub(_kept_text, text)


def describe(character: str) -> str:
    """Return a character's code and name, such as "U+00A0 NO-BREAK SPACE"."""
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _kept_text(match: re.Match[str]) -> str:
    return match[0] if _is_printable(match[0]) else ""


def _is_printable(character: str) -> bool:
    if character.isprintable():
        return not _LATER_EMOJI.match(character)
    return bool(_EMOJI_OF_15.match(character))
