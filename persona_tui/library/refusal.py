"""The error for a change to several files that was not made."""

from collections.abc import Sequence

from persona_tui.model.errors import PersonaError

NOTHING_WRITTEN = "Nothing was written."


class RefusedError(PersonaError):
    """An edit that was not made, with the reason for each file that stood in its way."""

    def __init__(self, errors: Sequence[PersonaError], outcome: str = NOTHING_WRITTEN) -> None:
        super().__init__(outcome)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join([self.problem, *(as_sentence(str(error)) for error in self.errors)])


def as_sentence(text: str) -> str:
    return text if text.endswith((".", "?", '."')) else f"{text}."
