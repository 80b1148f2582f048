"""Starts the app or the demo.

Textual reads its frame rate once, when it is imported. So this module imports it only after setting that.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from persona_tui.store.persona_file import PersonaFile

if TYPE_CHECKING:
    from persona_tui.library.review_progress import ReviewTarget

# At Textual's default of 60, a key waits up to 17 ms for the next frame. An idle app draws none either way.
_FRAMES_PER_SECOND = 240


def raise_frame_rate() -> None:
    """This has no effect once Textual has been imported."""
    os.environ.setdefault("TEXTUAL_FPS", str(_FRAMES_PER_SECOND))


def launch_app(file: PersonaFile | None, folder: Path | None, review: "ReviewTarget | None" = None) -> int:
    """Run the app on a review, on a persona, or else on the library. Return the exit code."""
    raise_frame_rate()
    from persona_tui.ui.app import run

    return run(file, folder, review)


def launch_demo() -> int:
    """Run the tour, and return the exit code."""
    raise_frame_rate()
    from persona_tui.ui.tour.app import run_demo

    return run_demo()
