"""Sizes past which input is refused, so that no file can hang the app or exhaust memory."""

from persona_tui.model.errors import PersonaError

MAX_FILE_BYTES = 1024 * 1024
MAX_TEXT_CHARACTERS = 1024 * 1024
MAX_NESTING = 64


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise PersonaError("the file is over the limit of 1 MB", "shorten it")
