"""Reading messages from standard input."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from persona_tui.model.errors import PersonaError, located
from persona_tui.model.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from persona_tui.formats.encoding import TextForm

lines_option = click.option("--lines", is_flag=True, help="Read a message a line from standard input.")


def messages(text: str | None, lines: bool) -> Iterable[str]:
    """The argument, else standard input: whole, or line by line."""
    if lines and text is not None:
        raise click.UsageError("--lines reads standard input, so it takes no TEXT")
    if text is None and not lines and sys.stdin.isatty():
        command = click.get_current_context().info_name
        raise click.UsageError(f'give a message, as in: {command} "production is down"')
    if lines:
        return _input_lines()
    return [whole_input()[0].rstrip("\n") if text is None else text]


def whole_input() -> "tuple[str, TextForm]":
    return _decoded(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))


def _input_lines() -> Iterator[str]:
    """Line by line as they arrive, so there is no limit on their number."""
    first = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1)
    if b"\0" in first[:4]:  # UTF-16, whose lines do not end at a byte.
        yield from _decoded(first + sys.stdin.buffer.read(MAX_FILE_BYTES))[0].removesuffix("\n").split("\n")
        return
    line, number = first, 1
    while line:
        try:
            yield from _decoded(line)[0].removesuffix("\n").split("\n")
        except PersonaError as error:
            error.line = number
            raise
        line, number = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1), number + 1


def _decoded(data: bytes) -> "tuple[str, TextForm]":
    from persona_tui.formats.encoding import decode

    with located("<stdin>"):
        return decode(data)
