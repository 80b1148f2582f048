"""A prompt as parts that know where they came from. The plain text is those parts joined."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """Whole lines of a prompt."""

    title: str
    text: str
    field: str | None = None
    """The persona field that it came from, if any."""
    signal: str = ""
    """What else it came from: the base prompt, or a signal in the conversation."""
    opens_section: bool = False


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(
            ("" if index == 0 else "\n\n" if part.opens_section else "\n") + part.text
            for index, part in enumerate(self.parts)
        )
