"""The API key, which is read from the environment and masked in everything that is shown."""

import os
from dataclasses import dataclass, field
from typing import Self

from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern

MASK = "[key]"
# A shorter key is a placeholder, and masking it would damage ordinary words.
_MIN_SECRET_LENGTH = 4
_VARIABLE_NAME = lazy_pattern(r"[A-Z_][A-Z0-9_]*")


@dataclass(frozen=True)
class ApiKey:
    secret: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls, variable: str) -> Self:
        """Read the key from the named variable. An empty name means that no key is needed."""
        variable = variable.strip()
        if not variable:
            return cls()
        secret = ""
        if variable.isprintable():
            secret = os.environ.get(variable, "").strip()
        # Text that does not look like a variable's name may be a key pasted by mistake, so it is not shown.
        name = variable if _VARIABLE_NAME.fullmatch(variable) else "the key's variable"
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

    def __init__(self, key: ApiKey) -> None:
        self._key = key
        self._pending = ""

    def feed(self, piece: str) -> str:
        """Return the text that is safe to show. An ending that may start the key is held back."""
        text = self._pending + piece
        high_surrogate = ""
        if "\ud800" <= text[-1:] <= "\udbff":  # The other half of this character is in the next piece.
            high_surrogate = text[-1]
        text = self._key.mask(text.removesuffix(high_surrogate))
        safe_end = self._start_of_partial_key(text)
        self._pending = text[safe_end:] + high_surrogate
        return text[:safe_end]

    def flush(self) -> str:
        """Return what was held back. If it is long, it is a truncated key and is masked."""
        if len(self._pending) >= 2 * _MIN_SECRET_LENGTH:
            return MASK
        return self._key.mask(self._pending)

    def _start_of_partial_key(self, text: str) -> int:
        """Return where the text's ending starts to spell the key, or the text's length if it does not."""
        secret = self._key.secret
        earliest = max(0, len(text) - len(secret) + 1)
        for start in range(earliest, len(text)):
            if secret.startswith(text[start:]):
                return start
        return len(text)
