"""The limits on a file that carries a card, whether it is a PNG or a CHARX."""

from persona_tui.model.errors import LimitError
from persona_tui.model.limits import MAX_FILE_BYTES, MAX_JSON_BYTES

MAX_PARTS = 100_000
"""The most chunks in a picture, or files in an archive. Each takes far more memory than its few bytes."""


def unpacked_size_error() -> LimitError:
    problem = f"unpacked, the card is over the limit of {MAX_JSON_BYTES // MAX_FILE_BYTES} MB"
    return LimitError(problem, "shorten it, or export it again")
