"""Making a persona's text safe to print in a terminal, or in the log of a CI job."""

import re

from persona_tui.model.unsafe_characters import visible


def inert(line: str) -> str:
    """Return a line without `##[`, which a CI runner takes for a command anywhere in a line."""
    return re.sub(r"##(?=(?:vso)?\[)", "## ", visible(line))


def inert_line(text: str) -> str:
    """Return any text as one inert line."""
    return inert(" ".join(text.split()))
