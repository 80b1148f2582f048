"""Commands that look over changes: one persona's history, or a whole branch."""

import sys
import time
from contextlib import suppress
from datetime import datetime

import click

from persona_tui.cli.options import ANY_PATH, existing_persona, json_option, path_argument
from persona_tui.cli.output import (
    notice,
    print_annotation,
    print_diff,
    print_json,
    print_table,
    print_text,
    print_warnings,
)
from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import items_of
from persona_tui.model.text import counted
from persona_tui.review import report
from persona_tui.review.changes import changes_between
from persona_tui.review.diff import unified
from persona_tui.review.flags import Flag, risk_titles
from persona_tui.store.history.audit import columns
from persona_tui.store.history.moved import find_earlier_history
from persona_tui.store.history.timeline import Blame, Timeline, placed_instructions, source_lines
from persona_tui.store.library import branch, listing
from persona_tui.store.library.watching import Event, Watch
from persona_tui.store.locations import expanded
from persona_tui.store.persona_file import PersonaFile

Named = tuple[str, Document]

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
    revisions = timeline.revisions
    if as_json:
        print_json([_as_json(timeline, index) for index in range(len(revisions))])
    elif revisions:
        table = []
        for index, r in enumerate(revisions):
            change = timeline.change(index) if index >= len(revisions) - _FLAGGED else None
            words = [f"[{label}]" for label in timeline.labels(index)]
            if timeline.changes_nothing(index):
                words.append("[no change]")
            words += [f"⚠ {title} ·" for title in risk_titles(change.flags)] if change else []
            words.append(change.subject if change else r.note.partition("\n")[0])
            table.append((r.number, r.local_time, r.author, r.action, " ".join(words)))
        print_table(table)
    else:
        notice("There are no revisions yet. The first save makes one.")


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
    placed = placed_instructions(document)
    origins = Blame(timeline).origins(timeline.index_of_text(document)) if timeline.revisions else []
    rows = []
    for (field, instruction), index in zip(placed, origins, strict=False):
        _, line = document.place_of(source_lines(document, field, instruction).start)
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
        print_text(f"{change.field.full_label}:" if change.added or change.removed else str(change))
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


# Many personas

_POLL_SECONDS = 0.1


@click.command()
@click.argument("path", required=False, type=ANY_PATH)
@click.option("--from", "start", default="HEAD", metavar="REF", help="The base, such as main. Default: HEAD.")
@click.option("--to", "end", metavar="REF", help="Default: the working tree.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is a risk.")
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
@click.option("--html", is_flag=True, help="Print one page with side-by-side diffs.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@json_option
def review(
    path: str | None,
    start: str,
    end: str | None,
    strict: bool,
    markdown: bool,
    html: bool,
    github: bool,
    as_json: bool,
) -> None:
    """Flag what a branch, or the uncommitted work, does to each persona, worst first.

    PATH defaults to the current folder. Changes count from where the branch left --from.
    """
    if sum((markdown, html, github, as_json)) > 1:
        raise click.UsageError("give one of --markdown, --html, --github and --json")
    found = branch.review(expanded(path or ".").absolute(), start, end)
    if as_json:
        print_json(
            [
                {"path": str(one.path), "status": one.status, "flags": [flag.as_json() for flag in one.flags]}
                for one in found.changes
            ]
        )
    elif github:
        for change in found.changes:
            for flag in change.flags:
                _annotate(change, flag, "error" if strict else "warning")
        notice(f"{found.totals}.")
    elif markdown or html:
        print_text(report.as_markdown(found) if markdown else report.as_html(found))
    else:
        print_text("\n".join(report.as_text(found)))
    sys.exit(1 if strict and found.risk_count else 0)


def _annotate(change: report.PersonaChange, flag: Flag, risk_level: str) -> None:
    path, line, document = change.path, 1, change.new
    if document and not document.error and flag.field in document.values:
        lines = "\n".join(items_of(document.values[flag.field])).split("\n")
        companion, line = document.place_of(document.line_within(flag.field, lines[: (flag.line or 0) + 1]))
        path = path.with_name(companion or path.name)
    message = "\n".join(report.flag_lines(flag))
    print_annotation(risk_level if flag.is_risk else "notice", path, line, flag.title, message, None)


@click.command()
@path_argument
@json_option
def watch(path: str | None, as_json: bool) -> None:
    """Record outside edits as they happen, and print their flags. It restores nothing.

    PATH is a persona or a folder of them. It runs until ctrl+c.
    """
    if path and listing.is_collection(path):
        watching = Watch(listing.require_folder(path), None)
    else:
        watching = Watch(None, existing_persona(path))
    with suppress(KeyboardInterrupt):
        events = list(watching.start())
        notice(f"Watching {counted(len(watching.watched), 'persona')}. ctrl+c stops.")
        while True:
            for event in events:
                _print_event(event, as_json)
            time.sleep(_POLL_SECONDS)
            events = list(watching.poll())


def _print_event(event: Event, as_json: bool) -> None:
    number = event.revision.number if event.revision else None
    if as_json:
        flags = [flag.as_json() for flag in event.flags]
        print_json(
            {"path": str(event.path.absolute()), "revision": number, "note": event.note, "flags": flags},
            one_line=True,
        )
        return
    name = f"{event.path} r{number}" if number else str(event.path)
    print_text(report.inert_line(f"{datetime.now():%H:%M:%S} {name}: {event.note}"))
    for flag in event.flags:
        print_text("  " + "\n      ".join(report.flag_lines(flag)))
    sys.stdout.flush()
