"""Arguments, options and input that several commands share."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persona_tui.formats import MODULES
from persona_tui.model.errors import MAX_FILE_BYTES, PersonaError, located

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.reader import PersonaReader

ANY_PATH = click.Path(readable=False)

FORMATS = click.Choice(sorted(MODULES))
folder_option = click.option("--dir", "folder", type=ANY_PATH, metavar="DIR", help="Default: your library.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rules_option = click.option(
    "--rules", type=ANY_PATH, metavar="FILE", help="A behavior.yaml, in place of the one beside the persona."
)


def _note_format(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
    ctx.meta["format"] = name or ctx.meta.get("format")


format_option = click.option(
    "--format",
    type=FORMATS,
    expose_value=False,
    callback=_note_format,
    help="The file's format, if it is not found.",
)


def path_argument(command: Callable[..., None]) -> Callable[..., None]:
    return click.argument("path", required=False, type=ANY_PATH)(format_option(command))


def told_format() -> str | None:
    name: str | None = click.get_current_context().meta.get("format")
    return name


def persona_file(path: str | None) -> "PersonaFile":
    from persona_tui.store.persona_file import PersonaFile

    return PersonaFile(path, told_format())


def persona_reader(path: str | None) -> "PersonaReader":
    """For a command that writes nothing, unless a save was cut short and has to be finished first."""
    from persona_tui.store.reader import PersonaReader

    reader = PersonaReader(path, told_format())
    if reader.is_unsettled:
        reader = persona_file(path)
    reader.require()
    return reader


def existing_persona(path: str | None) -> "PersonaFile":
    """A deleted file counts, as long as its history can bring it back."""
    from persona_tui.store.locations import FOLDER_FILES, expanded

    file = persona_file(path)
    if file.exists or file.is_remembered():
        return file
    inside = [expanded(path) / name for name in FOLDER_FILES] if path else []
    for former in (persona_file(str(one)) for one in inside if not os.path.lexists(one)):
        if former.is_remembered():
            return former
    file.require()
    return file


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PersonaError("the app needs a terminal", "in a script, use a command from `persona-tui --help`")


def load_rules(given: str | None, persona: str | None = None) -> "Rules":
    from persona_tui.behavior import RULES_FILE
    from persona_tui.behavior.rules import RulesFile
    from persona_tui.store.locations import beside

    if given is None:
        return RulesFile(beside(persona, RULES_FILE)).current()
    if not Path(given).exists():
        raise PersonaError("there is no such file", "check the path given to --rules", path=given)
    return RulesFile(given).current()


if TYPE_CHECKING:
    from persona_tui.formats.text import Encoding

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


def whole_input() -> "tuple[str, Encoding]":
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


def _decoded(data: bytes) -> "tuple[str, Encoding]":
    from persona_tui.formats.text import decode

    with located("<stdin>"):
        return decode(data)
