"""Counting files by their kind, in words."""

from collections import Counter
from collections.abc import Iterable

from persona_tui.formats.base import FileKind
from persona_tui.model.text import counted


def counted_kinds(kinds: Iterable[FileKind]) -> str:
    """Return a text such as "2 personas, 1 instruction file and 3 skills"."""
    counts = Counter(kinds)
    phrases = [counted(counts[kind], kind.noun) for kind in FileKind if counts[kind]]
    if not phrases:
        return counted(0, "persona")
    if len(phrases) == 1:
        return phrases[0]
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"
