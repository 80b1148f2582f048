"""Printing. Standard output holds only the result, and users' control characters never reach a terminal."""

import json
import os
import re
import sys
from collections.abc import Sequence
from typing import TextIO

import click

from persona_tui.cli.progress import erase_progress
from persona_tui.model.secrets import masked
from persona_tui.model.unsafe_characters import UNSAFE_CHARACTER, visible

_SPECIAL_IN_ANNOTATION_MESSAGE = "%\r\n"
_SPECIAL_IN_ANNOTATION_PROPERTY = "%\r\n:,"
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def notice(text: str) -> None:
    """Print a remark to standard error."""
    erase_progress()
    print(visible(masked(text)), file=sys.stderr)


def print_text(text: str) -> None:
    """Print for people to read."""
    erase_progress()
    print(visible(text))


def print_exact(text: str) -> None:
    """Print for programs: unchanged, unless it is going to a terminal."""
    if sys.stdout.isatty():
        text = visible(text)
    print(text)


def print_json(value: object, one_line: bool = False) -> None:
    indent = None if one_line else 2
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    # A CI runner takes `##[` for a command. It can only be inside a string.
    text = re.sub(r"#(?=#(?:vso)?\[)", r"\\u0023", text)
    print(UNSAFE_CHARACTER.sub(_json_escape, text), flush=one_line)


def _json_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def print_table(rows: Sequence[Sequence[object]]) -> None:
    text_rows = []
    for row in rows:
        text_rows.append([" ".join(str(cell).split()) for cell in row])
    widths = [max(map(len, column)) for column in zip(*text_rows, strict=True)]
    for cells in text_rows:
        padded = [cell.ljust(width) for cell, width in zip(cells, widths, strict=True)]
        print_text("  ".join(padded).rstrip())


def print_diff(text: str, file: TextIO | None = None) -> None:
    erase_progress()
    is_coloured = (file or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    for line in visible(masked(text)).splitlines():
        if is_coloured:
            print(click.style(line, fg=_DIFF_COLOURS.get(line[:1])), file=file)
        else:
            print(line, file=file)


def print_annotation(
    level: str, file: str, line: int, title: str, message: str, column: int | None = None
) -> None:
    """Print a GitHub Actions annotation. `file` is from the root of the repository."""
    values = {"file": file, "line": line, "col": column, "title": title}
    properties = []
    for key, value in values.items():
        if value:
            properties.append(f"{key}={_percent_encoded(str(value), _SPECIAL_IN_ANNOTATION_PROPERTY)}")
    encoded_message = _percent_encoded(message, _SPECIAL_IN_ANNOTATION_MESSAGE)
    print_text(f"::{level} {','.join(properties)}::{encoded_message}")


def _percent_encoded(text: str, characters: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in characters})
