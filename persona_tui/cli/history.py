"""Commands that read one persona's history."""

import click

from persona_tui.cli.options import existing_persona, json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_table, print_text, print_warnings
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.secrets import line_before_masking
from persona_tui.review.changes import changes_between
from persona_tui.review.flags import risk_titles
from persona_tui.review.patch import unified
from persona_tui.review.secrets import masked_document
from persona_tui.store.history.audit_table import columns
from persona_tui.store.history.blame import Blame, placed_instructions, source_lines
from persona_tui.store.history.joining import find_earlier_history
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.persona_file import PersonaFile

Named = tuple[str, Document]

_NO_FILE_TO_COMPARE = "There is no file to compare."
_FLAGGED = 200  # Flags take parsing, so the table has them for this many of the newest revisions.


@click.command()
@path_argument
@json_option
def history(path: str | None, as_json: bool) -> None:
    """List the revisions, oldest first."""
    file = existing_persona(path)
    with file.history() as stored:
        if earlier := find_earlier_history(file, stored):
            notice(f"{earlier}. The app offers to join the two.")
    timeline = _timeline_of(file)
    indexes = range(len(timeline.revisions))
    with timeline.kept_open():
        if as_json:
            print_json([_as_json(timeline, index) for index in indexes])
        elif indexes:
            print_table([_table_row(timeline, index) for index in indexes])
        else:
            notice("There are no revisions yet. The first save makes one.")


def _table_row(timeline: Timeline, index: int) -> tuple[int, str, str, str, str]:
    revision = timeline.revisions[index]
    words = [f"[{label}]" for label in timeline.labels(index)]
    if timeline.changes_nothing(index):
        words.append("[no change]")
    if index >= len(timeline.revisions) - _FLAGGED:
        change = timeline.change(index)
        words += [f"⚠ {title} ·" for title in risk_titles(change.flags)]
        words.append(change.subject)
    else:
        words.append(revision.note.partition("\n")[0])
    return revision.number, revision.local_time, revision.author, revision.action, " ".join(words)


def _timeline_of(file: PersonaFile) -> Timeline:
    timeline = file.timeline()
    if timeline.git_problem:
        notice(timeline.git_problem)
    return timeline


def _as_json(timeline: Timeline, index: int) -> dict[str, object]:
    revision = timeline.revisions[index]
    return {
        "revision": revision.number,
        "time": revision.iso_time,
        "author": revision.author,
        "action": revision.action,
        "note": revision.note,
        "labels": timeline.labels(index),
        "flags": [flag.as_json() for flag in timeline.change(index).flags],
    }


@click.command()
@path_argument
@json_option
def blame(path: str | None, as_json: bool) -> None:
    """Print each instruction, with the revision and author that gave it its wording."""
    file = existing_persona(path)
    file.require_file()
    document, timeline = file.load(), _timeline_of(file)
    shown = masked_document(document)
    placed = placed_instructions(shown)
    origins = Blame(timeline).origins(timeline.index_of_text(document)) if timeline.revisions else []
    rows = []
    for (field, instruction), index in zip(placed, origins, strict=False):
        shown_line = source_lines(shown, field, instruction).start
        _, line = document.place_of(line_before_masking(document.text, shown_line))
        rows.append((instruction.text, line, timeline.revisions[index]))
    if as_json:
        print_json(
            [
                {"text": text, "line": line, "revision": r.number, "author": r.author, "time": r.iso_time}
                for text, line, r in rows
            ]
        )
    elif rows:
        print_table([(f"r{r.number}", r.author, r.local_time[:10], line, text) for text, line, r in rows])
    else:
        notice("It has no saved instructions.")


@click.command()
@path_argument
@click.option("--from", "start", metavar="REV", help="Default: the newest backup, else the revision before.")
@click.option("--to", "end", metavar="REV", help="Default: the file as it is now.")
@click.option("--fields", is_flag=True, help="Compare field by field.")
@json_option
def diff(path: str | None, start: str | None, end: str | None, fields: bool, as_json: bool) -> None:
    """Show what changed between two revisions."""
    file = existing_persona(path)
    (old_name, old), (new_name, new) = _sides(file, start, end)
    old, new = masked_document(old), masked_document(new)
    changes = changes_between(old, new)
    print_warnings(old, new)
    is_file_missing = end is None and not file.exists
    if not fields:
        text = unified(old.text, new.text, old_name, new_name)
        if as_json:
            print_json({"from": old_name, "to": new_name, "diff": text})
        else:
            print_diff(text)
        if text:
            return
        if is_file_missing:
            notice(_NO_FILE_TO_COMPARE)
        elif old.data == new.data:
            notice("There are no differences.")
        else:
            notice("Only the encoding or line ends differ.")
        return
    for name, document in ((old_name, old), (new_name, new)):
        if document.error:
            raise PersonaError(f"{name} is broken, so it has no fields", "leave out --fields", path=file.path)
    if as_json:
        print_json(sorted((change.as_json() for change in changes), key=lambda change: str(change["path"])))
        return
    for change in changes:
        print_text(f"{change.field.full_label}:" if change.added or change.removed else str(change))
        for sign, items in (("-", change.removed), ("+", change.added)):
            print_diff("\n".join(f"{sign} {line}" for item in items for line in item.splitlines()))
    if not changes:
        notice(_NO_FILE_TO_COMPARE if is_file_missing else "No field differs.")


def _sides(file: PersonaFile, start: str | None, end: str | None) -> tuple[Named, Named]:
    backup = file.newest_backup() if start is None and end is None else None
    now = file.path.name, file.read() or file.defaults()
    if backup:
        return (backup[0].name, backup[1]), now
    with file.history() as stored:
        if stored.git_problem:
            notice(stored.git_problem)
        first, last = (None if name is None else file.find(stored, name) for name in (start, end))
        new = (last.name, last.document) if last else now
        if first:
            return (first.name, first.document), new
        if last and last.revision is None:
            return file.find(stored, f"{last.name}^")[:2], new
        timeline = Timeline(file, stored)
    if not timeline.revisions:
        return now, new
    index = timeline.index_of(last.revision) if last and last.revision else timeline.index_of_text(now[1])
    previous = (*timeline.parents(index), index)[0]
    return (f"r{timeline.revisions[previous].number}", timeline.document(previous)), new


@click.command()
@path_argument
@json_option
def backups(path: str | None, as_json: bool) -> None:
    """List the backups, oldest first."""
    file = existing_persona(path)
    file.require_bookkeeping("a list of backups")
    paths = [str(backup) for backup in file.backups.paths()]
    if as_json:
        print_json(paths)
    elif paths:
        print_text("\n".join(paths))
    else:
        notice("There are no backups yet. Each save makes one.")


@click.command()
@path_argument
@click.option("-n", "count", type=click.IntRange(min=0), metavar="N", help="Only the last N entries.")
@json_option
def log(path: str | None, count: int | None, as_json: bool) -> None:
    """Print the audit log, oldest first."""
    entries = existing_persona(path).audit_log()
    shown = entries if count is None else entries[max(0, len(entries) - count) :]
    if as_json:
        print_json(shown)
    elif entries:
        print_table([columns(entry) for entry in shown])
    else:
        notice("The audit log is empty. Each save adds to it.")
