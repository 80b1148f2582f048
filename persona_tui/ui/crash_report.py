"""What is printed when the app crashes. People paste it into bug reports, so it holds only our own code."""

import traceback

from textual.worker import WorkerFailed


def crash_report(error: BaseException) -> str:
    """Return the calls and the type of the error. Its message and the variables may hold text or keys."""
    if isinstance(error, WorkerFailed):
        error = error.error
    calls = "".join(traceback.format_tb(error.__traceback__))
    return (
        f"Traceback (most recent call last):\n{calls}{type(error).__name__}\n"
        "persona-tui crashed. The error's message is left out, because it may quote your text."
    )
