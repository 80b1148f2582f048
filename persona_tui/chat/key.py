"""The server's key: where it is read from, and keeping it out of all that is shown."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

from persona_tui.model.errors import PersonaError

MASK = "[key]"
# A shorter one is a placeholder, and masking it would wreck ordinary words.
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Key:
    secret: str = field(default="", repr=False)

    @classmethod
    def named(cls, variable: str) -> Self:
        if not (variable := variable.strip()):
            return cls()
        secret = os.environ.get(variable, "").strip() if variable.isprintable() else ""
        # Anything that does not look like a variable's name may be a key, pasted in its place.
        name = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "the key's variable"
        if not secret:
            hint = "export it before starting, or name another variable (its name, not the key)"
            raise PersonaError(f"{name} is not set in the environment", hint)
        if not (secret.isascii() and secret.isprintable()):
            hint = "set it to the key alone"
            raise PersonaError(f"{name} holds a line break or another character that no key has", hint)
        return cls(secret)

    def masked(self, text: str) -> str:
        """A server's text without the key, and without the half characters that cannot be printed."""
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.replace(self.secret, MASK) if len(self.secret) >= _SHORTEST_SECRET else text


class Sieve:
    """Masks text that comes in pieces, holding back an end that the next piece may make whole."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._held = ""

    def feed(self, piece: str) -> str:
        text = self._held + piece
        half = text[-1:] if "\ud800" <= text[-1:] <= "\udbff" else ""
        text = self._key.masked(text.removesuffix(half))
        secret = self._key.secret
        starts = range(max(0, len(text) - len(secret) + 1), len(text))
        cut = next((start for start in starts if secret.startswith(text[start:])), len(text))
        self._held = text[cut:] + half
        return text[:cut]

    def rest(self) -> str:
        """What is held when no more will come. A long one is a key that was cut off."""
        return MASK if len(self._held) >= 2 * _SHORTEST_SECRET else self._key.masked(self._held)
