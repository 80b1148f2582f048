"""The server's API key: reading it from the environment, and masking it in everything that is shown."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

from persona_tui.model.errors import PersonaError

MASK = "[key]"
# A shorter key is a placeholder, and masking it would damage ordinary words.
_MIN_SECRET_LENGTH = 4


@dataclass(frozen=True)
class Key:
    secret: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls, variable: str) -> Self:
        """Read the key from the named variable. An empty name means that no key is needed."""
        variable = variable.strip()
        if not variable:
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

    def mask(self, text: str) -> str:
        """Hide the key in a server's text, and replace lone surrogates, which cannot be printed."""
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if len(self.secret) < _MIN_SECRET_LENGTH:
            return text
        return text.replace(self.secret, MASK)


class StreamMasker:
    """Masks the key in streamed text, even when the key is split across pieces."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._pending = ""

    def feed(self, piece: str) -> str:
        """Return the text that is safe to show. An ending that may start the key is held back."""
        text = self._pending + piece
        high_surrogate = text[-1:] if "\ud800" <= text[-1:] <= "\udbff" else ""
        text = self._key.mask(text.removesuffix(high_surrogate))
        secret = self._key.secret
        starts = range(max(0, len(text) - len(secret) + 1), len(text))
        safe_end = next((start for start in starts if secret.startswith(text[start:])), len(text))
        self._pending = text[safe_end:] + high_surrogate
        return text[:safe_end]

    def flush(self) -> str:
        """Return what was held back. If it is long, it is a truncated key and is masked."""
        if len(self._pending) >= 2 * _MIN_SECRET_LENGTH:
            return MASK
        return self._key.mask(self._pending)
