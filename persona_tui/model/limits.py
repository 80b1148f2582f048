"""The limits on size and nesting that every reader keeps to."""

from persona_tui.model.errors import LimitError, position

MAX_FILE_BYTES = 1024 * 1024
MAX_JSON_BYTES = 20 * MAX_FILE_BYTES
MAX_IMAGE_BYTES = 64 * MAX_FILE_BYTES
MAX_TEXT_CHARACTERS = 1024 * 1024
MAX_NESTING = 64
MAX_DIGITS = 4_300  # Python refuses to convert a longer integer.


def check_file_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise LimitError(f"the file is over the limit of {limit // MAX_FILE_BYTES} MB", "shorten it")


def limit_error_at(text: str, offset: int, problem: str, hint: str) -> LimitError:
    line, column = position(text, offset)
    return LimitError(problem, hint, line=line, column=column)


def nesting_error(text: str, offset: int) -> LimitError:
    problem = f"the nesting is over the limit of {MAX_NESTING} levels"
    return limit_error_at(text, offset, problem, "flatten it")


def long_number_error(text: str, offset: int) -> LimitError:
    problem = f"this number is over the limit of {MAX_DIGITS:,} digits"
    return limit_error_at(text, offset, problem, "shorten it, or put quotes around it")
