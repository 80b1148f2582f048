"""Commands that list one persona's revisions: in order, or by instruction."""

import click

from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_json, print_table
from persona_tui.cli.personas import existing_persona
from persona_tui.library.blaming import BlamedInstruction, blame_instructions
from persona_tui.review.find_flags import risk_titles
from persona_tui.store.history.joining import find_earlier_history
from persona_tui.store.history.timeline import Timeline
from persona_tui.store.persona_file import PersonaFile

_REVISIONS_WITH_FLAGS = 200  # Finding flags is slow, so the table shows them only for the newest revisions.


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
            print_json([_revision_as_json(timeline, index) for index in indexes])
        elif indexes:
            print_table([_revision_row(timeline, index) for index in indexes])
        else:
            notice("There are no revisions yet. The first save makes one.")


def _revision_row(timeline: Timeline, index: int) -> list[object]:
    revision = timeline.revisions[index]
    words = [f"[{label}]" for label in timeline.labels(index)]
    if timeline.changes_nothing(index):
        words.append("[no change]")
    if index >= len(timeline.revisions) - _REVISIONS_WITH_FLAGS:
        change = timeline.change(index)
        for title in risk_titles(change.flags):
            words.append(f"⚠ {title} ·")
        words.append(change.subject)
    else:
        words.append(revision.note.partition("\n")[0])
    return [revision.number, revision.local_time, revision.author, revision.action, " ".join(words)]


def _revision_as_json(timeline: Timeline, index: int) -> dict[str, object]:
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
    instructions = blame_instructions(file.load(), _timeline_of(file))
    if as_json:
        print_json([_blame_as_json(instruction) for instruction in instructions])
    elif instructions:
        print_table([_blame_row(instruction) for instruction in instructions])
    else:
        notice("It has no saved instructions.")


def _blame_row(instruction: BlamedInstruction) -> list[object]:
    revision = instruction.revision
    date = revision.local_time[: len("YYYY-MM-DD")]
    return [f"r{revision.number}", revision.author, date, instruction.line, instruction.text]


def _blame_as_json(instruction: BlamedInstruction) -> dict[str, object]:
    return {
        "text": instruction.text,
        "line": instruction.line,
        "revision": instruction.revision.number,
        "author": instruction.revision.author,
        "time": instruction.revision.iso_time,
    }


def _timeline_of(file: PersonaFile) -> Timeline:
    timeline = file.timeline()
    if timeline.git_problem:
        notice(timeline.git_problem)
    return timeline
