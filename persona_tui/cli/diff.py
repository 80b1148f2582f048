"""The `diff` command."""

from collections.abc import Iterable
from pathlib import Path

import click

from persona_tui.cli.change_output import print_risks
from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_text
from persona_tui.cli.personas import existing_persona
from persona_tui.library.diff_sides import DiffSide, diff_sides
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.changes import changes_between
from persona_tui.review.diffs.patch import unified
from persona_tui.review.masking.secrets import shown_document

_NO_FILE_TO_COMPARE = "There is no file to compare."


@click.command()
@path_argument
@click.option("--from", "start", metavar="REV", help="Default: the newest backup, else the revision before.")
@click.option("--to", "end", metavar="REV", help="Default: the file as it is now.")
@click.option("--fields", is_flag=True, help="Compare field by field.")
@json_option
def diff(path: str | None, start: str | None, end: str | None, fields: bool, as_json: bool) -> None:
    """Show what changed between two revisions."""
    file = existing_persona(path)
    old, new = diff_sides(file, start, end, notice)
    old = old.masked()
    new = new.masked()
    print_risks(old.document, new.document)
    old = DiffSide(old.name, shown_document(old.document))
    new = DiffSide(new.name, shown_document(new.document))
    is_file_missing = end is None and not file.exists
    if fields:
        _require_fields(old, file.path)
        _require_fields(new, file.path)
        _print_field_diff(old, new, as_json, is_file_missing)
    else:
        _print_text_diff(old, new, as_json, is_file_missing)


def _print_text_diff(old: DiffSide, new: DiffSide, as_json: bool, is_file_missing: bool) -> None:
    text = unified(old.document.text, new.document.text, old.name, new.name)
    if as_json:
        print_json({"from": old.name, "to": new.name, "diff": text})
    else:
        print_diff(text)
    if text:
        return
    if is_file_missing:
        notice(_NO_FILE_TO_COMPARE)
    elif old.document.data == new.document.data:
        notice("There are no differences.")
    else:
        notice("Only the encoding or line ends differ.")


def _require_fields(side: DiffSide, path: Path) -> None:
    if side.document.error:
        raise PersonaError(f"{side.name} is broken, so it has no fields", "leave out --fields", path=path)


def _print_field_diff(old: DiffSide, new: DiffSide, as_json: bool, is_file_missing: bool) -> None:
    changes = changes_between(old.document, new.document)
    if as_json:
        rows = [change.as_json() for change in changes]
        print_json(sorted(rows, key=lambda row: str(row["path"])))
        return
    for change in changes:
        if change.added or change.removed:
            print_text(f"{change.field.full_label}:")
        else:
            print_text(str(change))
        print_diff(_with_sign("-", change.removed))
        print_diff(_with_sign("+", change.added))
    if not changes:
        notice(_NO_FILE_TO_COMPARE if is_file_missing else "No field differs.")


def _with_sign(sign: str, items: Iterable[str]) -> str:
    lines = []
    for item in items:
        for line in item.splitlines():
            lines.append(f"{sign} {line}")
    return "\n".join(lines)
