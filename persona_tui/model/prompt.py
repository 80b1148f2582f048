"""A prompt as a list of parts, each with its source."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """Whole lines of a prompt."""

    title: str
    text: str
    field: str | None = None
    """The persona field that it came from, if any."""
    signal: str = ""
    """Its source if that is not a field: the base prompt, or a signal in the conversation."""
    opens_section: bool = False


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        pieces = []
        for part in self.parts:
            pieces += ["\n\n" if part.opens_section else "\n", part.text]
        return "".join(pieces[1:])
