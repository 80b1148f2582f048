"""Flags for the shell commands that the body of a skill or a command runs."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.model.fields import PROSE
from persona_tui.model.patches import LineNumbers
from persona_tui.model.text import first_few, shortened
from persona_tui.review.flag import Flag, FlagKind, Stakes
from persona_tui.syntax.shell_commands import SHELL_COMMAND


def shell_flags(old: Document | None, new: Document) -> Iterator[Flag]:
    old_commands = _shell_commands(old) if old else {}
    flags = []
    for command, line in _shell_commands(new).items():
        if command not in old_commands:
            flag = Flag(FlagKind.ACCESS, "new shell command", shortened(command), new=command, field=PROSE)
            flags.append(replace(flag, line=line, stakes=Stakes.ACCESS))
    if len(flags) > 1:
        detail = first_few([flag.detail for flag in flags], ", ")
        yield replace(flags[0], detail=detail, new=None, parts=tuple(flags))
    else:
        yield from flags


def _shell_commands(document: Document) -> dict[str, int]:
    """Return each command, with the index of its line in the prose."""
    if document.format.kind not in (FileKind.SKILL, FileKind.COMMAND):
        return {}
    prose = str(document.values[PROSE] or "")
    lines = LineNumbers(prose)
    return {match[0]: lines.at(match.start()) - 1 for match in SHELL_COMMAND.finditer(prose)}
