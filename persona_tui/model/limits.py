"""Sizes past which input is refused, so that no file can hang the app or exhaust memory."""

from persona_tui.model.errors import PersonaError

MAX_FILE_BYTES = 1024 * 1024
MAX_JSON_BYTES = 20 * MAX_FILE_BYTES
MAX_IMAGE_BYTES = 64 * MAX_FILE_BYTES
MAX_TEXT_CHARACTERS = 1024 * 1024
MAX_NESTING = 64
DEFAULT_BUDGET = 20_000


def check_file_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise PersonaError(f"the file is over the limit of {limit // MAX_FILE_BYTES} MB", "shorten it")
