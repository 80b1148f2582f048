"""Arguments, options and input that several commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persona_tui.behavior.file_name import RULES_FILE
from persona_tui.cli.output import notice
from persona_tui.formats.known_names import folder_file_names
from persona_tui.formats.registry import format_names
from persona_tui.library.opening import open_reader, require_persona
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.store.locations import abbreviated, beside, expanded
from persona_tui.store.reader import PersonaReader
from persona_tui.syntax.decoding import decode_file

if TYPE_CHECKING:
    from persona_tui.behavior.rules import Rules
    from persona_tui.store.persona_file import PersonaFile

ANY_PATH = click.Path(readable=False)


class _FormatChoice(click.Choice[str]):
    """The formats' names, looked up only when they are needed, as that imports every format."""

    def __init__(self) -> None:
        self.case_sensitive = True

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "FORMAT"  # The list of them is too long for one line. A wrong name prints it.

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return format_names()


FORMATS = _FormatChoice()
folder_option = click.option("--dir", "folder", type=ANY_PATH, metavar="DIR", help="Default: your library.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
rules_option = click.option(
    "--rules", type=ANY_PATH, metavar="FILE", help="A behavior.yaml, in place of the one beside the persona."
)
shape_option = click.option(
    "--shape/--no-shape",
    default=None,
    help="Add guidelines that suit the message, and clean replies. Default: for Missy files only.",
)


def _remember_format(ctx: click.Context, _: click.Parameter, name: str | None) -> None:
    ctx.meta["format"] = name or ctx.meta.get("format")


format_option = click.option(
    "--format",
    type=FORMATS,
    expose_value=False,
    callback=_remember_format,
    help="Such as claude or card, if the file's format is not detected.",
)


def path_argument(command: Callable[..., None]) -> Callable[..., None]:
    return click.argument("path", required=False, type=ANY_PATH)(format_option(command))


def given_format() -> str | None:
    name: str | None = click.get_current_context().meta.get("format")
    return name


def persona_file(path: str | None) -> "PersonaFile":
    from persona_tui.store.persona_file import PersonaFile

    return PersonaFile(path, given_format())


def persona_reader(path: str | None) -> PersonaReader:
    """Open a persona for a command that writes nothing, except to finish a save that was interrupted."""
    reader = open_reader(path, given_format())
    require_file(path, reader)
    return reader


def existing_persona(path: str | None) -> "PersonaFile":
    """Open a persona that exists, or that was deleted but has a history."""
    file = persona_file(path)
    if file.exists or file.has_history() or file.was_committed():
        return file
    inside = [expanded(path) / name for name in dict.fromkeys(folder_file_names())] if path else []
    for former in (persona_file(str(one)) for one in inside if not os.path.lexists(one)):
        if former.has_history():
            return former
    require_file(path, file)
    return file


def require_file(path: str | None, reader: PersonaReader) -> None:
    if path is None:
        _explain_default(reader)
    require_persona(path, reader)


def _explain_default(reader: PersonaReader) -> None:
    """Keep the default persona from passing for a project's agent, or for a file that exists."""
    from persona_tui.library.discovery import folder_to_open

    project = folder_to_open(Path.cwd())
    is_another_meant = project is not None and reader.own_path.parent != project
    shown_path = abbreviated(reader.path)
    if is_another_meant and not reader.exists:
        raise PersonaError(
            "no PATH was given, and there is no default persona yet",
            "give the path of one in this folder; `list --dir .` shows them",
        )
    if is_another_meant:
        notice(f"No PATH was given, so this is the default persona, {shown_path}, and not this folder's.")
    elif not reader.exists:
        notice(f"The default persona, {shown_path}, does not exist yet, so the built-in values stand in.")


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PersonaError("the app needs a terminal", "in a script, use a command from `persona-tui --help`")


def load_rules(given: str | None, persona: str | None = None) -> "Rules":
    from persona_tui.behavior.rules_file import RulesFile

    if given is None:
        return RulesFile(beside(persona, RULES_FILE)).current()
    if not Path(given).exists():
        raise PersonaError("there is no such file", "check the path given to --rules", path=given)
    return RulesFile(given).current()


lines_option = click.option("--lines", is_flag=True, help="Read a message a line from standard input.")


def messages(text: str | None, lines: bool) -> Iterable[str]:
    """Return the argument, else standard input: whole, or line by line."""
    if lines and text is not None:
        raise click.UsageError("--lines reads standard input, so it takes no TEXT")
    if text is None and not lines and sys.stdin.isatty():
        command = click.get_current_context().info_name
        raise click.UsageError(f'give a message, as in: {command} "production is down"')
    if lines:
        return _input_lines()
    return [whole_input()[0].rstrip("\n") if text is None else text]


def whole_input() -> tuple[str, Encoding]:
    return _decoded(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))


def _input_lines() -> Iterator[str]:
    """Yield the lines as they arrive, so there is no limit on their number."""
    number = 0
    while data := sys.stdin.buffer.readline(MAX_FILE_BYTES + 1):
        number += 1
        if number == 1 and not json.detect_encoding(data).startswith("utf-8"):
            data += sys.stdin.buffer.read(MAX_FILE_BYTES)  # In UTF-16 and UTF-32, a line end is not one byte.
        yield from _decoded(data, number)[0].removesuffix("\n").split("\n")


def _decoded(data: bytes, first_line: int = 1) -> tuple[str, Encoding]:
    return decode_file(data, "<stdin>", first_line)
