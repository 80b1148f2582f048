"""Commands that show the history: `history`, `diff`, `backups` and `log`."""

import click

from persona_tui.cli.options import existing_persona, json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_table, print_text, print_warnings
from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.changes import changes_between
from persona_tui.review.diff import unified
from persona_tui.store.history.audit import columns
from persona_tui.store.history.moved import find_earlier_history
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.persona_file import PersonaFile

Named = tuple[str, Document]

_FLAGGED = 200  # Flags take parsing, so `history` finds them for this many of the newest revisions.


@click.command()
@path_argument
@json_option
def history(path: str | None, as_json: bool) -> None:
    """List the revisions, oldest first."""
    file = existing_persona(path)
    with file.history() as stored:
        if earlier := find_earlier_history(file, stored):
            notice(f"{earlier}. The app offers to join the two.")
    timeline = Timeline.read(file)
    revisions = timeline.revisions
    if timeline.git_problem:
        notice(timeline.git_problem)
    if as_json:
        keys = ("revision", "time", "author", "action", "note")
        rows = ((r.number, r.iso_time, r.author, r.action, r.note) for r in revisions)
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    elif revisions:
        for index in range(len(revisions))[-_FLAGGED:]:
            timeline.touched(index)
        table = []
        for index, r in enumerate(revisions):
            name = [f"[{timeline.names[r.number]}]"] if r.number in timeline.names else []
            flags = [f"⚠ {flag} ·" for flag in timeline.flags.get(index, ())]
            note = " ".join([*name, *flags, r.note])
            table.append((r.number, r.local_time, r.author, r.action, note))
        print_table(table)
    else:
        notice("There are no revisions yet. The first save makes one.")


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
    changes = changes_between(old, new)
    print_warnings(old, new)
    if not fields:
        text = unified(old.text, new.text, old_name, new_name)
        if as_json:
            print_json({"from": old_name, "to": new_name, "diff": text})
        else:
            print_diff(text)
        if not text:
            notice(
                "There are no differences."
                if old.data == new.data
                else "Only the encoding or line ends differ."
            )
        return
    for name, document in ((old_name, old), (new_name, new)):
        if document.error:
            raise PersonaError(f"{name} is broken, so it has no fields", "leave out --fields", path=file.path)
    if as_json:
        print_json(sorted((change.as_json() for change in changes), key=lambda change: str(change["path"])))
        return
    for change in changes:
        print_text(f"{change.field.name}:" if change.added or change.removed else str(change))
        for sign, items in (("-", change.removed), ("+", change.added)):
            print_diff("\n".join(f"{sign} {line}" for item in items for line in item.splitlines()))
    if not changes:
        notice("No field differs.")


def _sides(file: PersonaFile, start: str | None, end: str | None) -> tuple[Named, Named]:
    backup = file.newest_backup() if start is None and end is None else None
    now = file.path.name, file.read() or file.defaults()
    if backup:
        return (backup[0].name, backup[1]), now
    with file.history() as stored:
        revisions = stored.revisions()
        if stored.git_problem:
            notice(stored.git_problem)
        last = file.find(stored, end) if end is not None else stored.latest()
        previous = revisions[max(0, revisions.index(last) - 1)] if last else None
        first = file.find(stored, start) if start is not None else previous
        old = (f"r{first.number}", file.document_at(stored, first)) if first else now
        return old, (f"r{last.number}", file.document_at(stored, last)) if last and end is not None else now


@click.command()
@path_argument
@json_option
def backups(path: str | None, as_json: bool) -> None:
    """List the backups, oldest first."""
    file = existing_persona(path)
    file.require(Ability.BACKUPS, "a list of backups")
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
