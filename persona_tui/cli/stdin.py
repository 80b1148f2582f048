"""Reading text from standard input."""

import json
import sys
from collections.abc import Iterable, Iterator

import click

from persona_tui.model.encoding import Encoding
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.syntax.decoding import decode_file

_NAME_IN_ERRORS = "<stdin>"


def read_messages(text: str | None, by_line: bool) -> Iterable[str]:
    """Return the TEXT argument if there is one. Otherwise read standard input, whole or line by line."""
    if by_line:
        if text is not None:
            raise click.UsageError("--lines reads standard input, so it takes no TEXT")
        return _read_lines()
    if text is not None:
        return [text]
    if sys.stdin.isatty():
        command = click.get_current_context().info_name
        raise click.UsageError(f'give a message, as in: {command} "production is down"')
    message, _ = read_whole_input()
    return [message.rstrip("\n")]


def read_whole_input() -> tuple[str, Encoding]:
    return decode_file(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), _NAME_IN_ERRORS)


def _read_lines() -> Iterator[str]:
    """Yield the lines as they arrive, so there is no limit on their number."""
    number = 0
    while data := sys.stdin.buffer.readline(MAX_FILE_BYTES + 1):
        number += 1
        if number == 1 and not json.detect_encoding(data).startswith("utf-8"):
            data += sys.stdin.buffer.read(MAX_FILE_BYTES)  # In UTF-16 and UTF-32, a line end is not one byte.
        text, _ = decode_file(data, _NAME_IN_ERRORS, number)
        yield from text.removesuffix("\n").split("\n")
