"""Finding the file that a mistyped path was meant to name."""

import os
from pathlib import Path

from persona_tui.model.suggestions import nearest

_LIKENESS = 0.8


def near_path(missing: Path) -> Path | None:
    """Return a path that exists, and differs from this one by a typo in the name of one file or folder."""
    wrong = missing  # This becomes the first part of the path that does not exist.
    while wrong != wrong.parent and not os.path.lexists(wrong.parent):
        wrong = wrong.parent
    rest = missing.relative_to(wrong)
    try:
        siblings = sorted(wrong.parent.iterdir())
    except OSError:
        return None
    # Suffixes are left out of the comparison, as they make any two short names alike.
    by_stem = {}
    for sibling in siblings:
        # `agents/ada` is read as a persona's folder, but may have meant the file `agents/ada.md`.
        was_read_as_folder = not wrong.suffix and len(rest.parts) == 1
        if was_read_as_folder and sibling.suffix and sibling.is_file():
            by_stem[_stem(sibling)] = sibling
        elif os.path.lexists(sibling / rest) and _has_like_ending(wrong, sibling):
            by_stem[_stem(sibling)] = sibling / rest
    stem = nearest(_stem(wrong), by_stem, _LIKENESS)
    return by_stem[stem] if stem else None


def _stem(path: Path) -> str:
    return path.name.lstrip(".").partition(".")[0]


def _has_like_ending(wrong: Path, sibling: Path) -> bool:
    if not wrong.suffix or wrong.suffix == sibling.suffix:
        return True
    return nearest(wrong.suffix, [sibling.suffix], _LIKENESS) is not None
