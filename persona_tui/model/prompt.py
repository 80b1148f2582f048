"""A prompt, made of parts that each know where they came from."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

_BYTES_PER_TOKEN = 4


@dataclass(frozen=True)
class Cut:
    """A span of a part's text that the runtime leaves out."""

    start: int
    end: int
    reason: str
    """What happens and how to avoid it, worded as a finding."""
    marker: str | None = None
    """What is sent in its place. None if the model's server does the cutting, so the text is sent whole."""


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
    cut: Cut | None = None
    lore_entry: str = ""
    """The name of the lorebook entry that it came from, if any."""
    file: Path | None = None
    """The project's file that it came from. Such a part is not the persona's own text."""

    @property
    def sent_text(self) -> str:
        if self.cut is None or self.cut.marker is None:
            return self.text
        return self.text[: self.cut.start] + self.cut.marker + self.text[self.cut.end :]

    @property
    def cut_lines(self) -> range:
        """The indexes of the lines that are cut, wholly or in part."""
        if self.cut is None:
            return range(0)
        first_line = self.text.count("\n", 0, self.cut.start)
        last_line = self.text.count("\n", 0, self.cut.end - 1)
        return range(first_line, last_line + 1)


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        """The prompt as it is sent."""
        pieces: list[str] = []
        for part in self.parts:
            if part.cut and not part.sent_text:
                continue
            if pieces:
                pieces.append("\n\n" if part.opens_section else "\n")
            pieces.append(part.sent_text)
        return "".join(pieces)

    @property
    def uncut(self) -> "Prompt":
        return Prompt(tuple(replace(part, cut=None) for part in self.parts))

    def cut_lines_of(self, field: str, value: str) -> range:
        """Return the indexes of the lines of a field's value that are cut."""
        for part in self.parts:
            if part.field == field and part.cut:
                # The part may have front matter above the value.
                value_start = max(0, part.text.rfind(value.rstrip()))
                lines_above = part.text.count("\n", 0, value_start)
                return range(part.cut_lines.start - lines_above, part.cut_lines.stop - lines_above)
        return range(0)


def estimated_tokens(text: str) -> int:
    """Estimate from the UTF-8 bytes. Counting characters would give too few for Japanese."""
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)
