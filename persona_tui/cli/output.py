"""Printing. Standard output holds the result alone, and users' control characters never reach a terminal."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from persona_tui.model.secrets import masked
from persona_tui.model.unsafe_characters import UNSAFE_CHARACTER, visible

if TYPE_CHECKING:
    from persona_tui.formats.document import Document
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.save import Saved

_ENDS_MESSAGE, _ENDS_PROPERTY = "%\r\n", "%\r\n:,"
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def print_text(text: str) -> None:
    """Print for people to read."""
    print(visible(text))


def print_exact(text: str) -> None:
    """Print for programs: as it is, unless it is going to a terminal."""
    print(visible(text) if sys.stdout.isatty() else text)


def print_json(value: object, one_line: bool = False) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=None if one_line else 2)
    print(UNSAFE_CHARACTER.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=one_line)


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print_text("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_diff(text: str, file: TextIO | None = None) -> None:
    coloured = (file or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    for line in visible(masked(text)).splitlines():
        print(click.style(line, fg=_DIFF_COLOURS.get(line[:1])) if coloured else line, file=file)


def print_annotation(
    level: str, path: Path, line: int, title: str, message: str, column: int | None = None
) -> None:
    """Print a GitHub Actions annotation. Its path must be relative to the checkout, where a job runs."""

    def escaped(value: object, special: str) -> str:
        return "".join(f"%{ord(sign):02X}" if sign in special else sign for sign in str(value))

    path = path.absolute()
    file = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    properties = {"file": file.as_posix(), "line": line, "col": column, "title": title}
    listed = ",".join(f"{key}={escaped(value, _ENDS_PROPERTY)}" for key, value in properties.items() if value)
    print_text(f"::{level} {listed}::{escaped(message, _ENDS_MESSAGE)}")


def notice(text: str) -> None:
    print(visible(masked(text)), file=sys.stderr)


def print_warnings(old: "Document", new: "Document") -> None:
    from persona_tui.review.flags import risks_between

    for flag in risks_between(old, new):
        notice(f"⚠ {flag}")


def save_as_json(file: "PersonaFile", saved: "Saved") -> dict[str, object]:
    number = saved.revision.number if saved.revision else None
    return {"path": str(file.path.absolute()), "version": saved.document.version, "revision": number}


def report_save(file: "PersonaFile", saved: "Saved", as_json: bool) -> None:
    for warning in [*saved.warnings, *saved.risks]:
        notice(warning)
    version, revision = saved.document.version, saved.revision
    if as_json:
        print_json(save_as_json(file, saved))
    elif revision:
        what = "" if version is None else f" version {version}"
        print_text(f"Saved{what} as revision {revision.number}: {revision.note}")
    elif not saved.written:
        notice("Nothing changed, so nothing was saved.")
