"""The `edit` command."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from persona_tui.cli.change_output import report_save, save_as_json
from persona_tui.cli.edit_options import edit_options, require_edits
from persona_tui.cli.options import ANY_PATH, format_option, given_format, json_option
from persona_tui.cli.output import notice, print_diff, print_json, print_text
from persona_tui.cli.progress import showing_progress
from persona_tui.edits.named_edits import Edits
from persona_tui.library.edit import Planned, plan, save, without_generated
from persona_tui.library.edit_targets import files_to_edit
from persona_tui.library.refusal import NOTHING_WRITTEN, as_sentence
from persona_tui.model.progress import tracked
from persona_tui.model.text import counted, first_few, listed
from persona_tui.review.diffs.patch import unified
from persona_tui.review.flag import risk_lines
from persona_tui.store.kept_drafts import drafted_paths
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Saved


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@format_option
@edit_options
@click.option("--all", "is_all", is_flag=True, help="Edit every persona under a folder.")
@click.option("--copies", is_flag=True, help="Make the same edit in its copies for other runtimes.")
@click.option("--dry-run", is_flag=True, help="Print the diff and its flags, and write nothing.")
@json_option
@showing_progress()
def edit(
    paths: tuple[str, ...], edits: Edits, is_all: bool, copies: bool, dry_run: bool, as_json: bool
) -> None:
    """Change fields and save.

    --set, --replace, --remove and --add apply in that order, and each may be repeated. Every change is
    checked before any is written. A missing file is created from the defaults, unless its path looks
    mistyped. For a new coding agent, use `new`.
    """
    require_edits(edits)
    if is_all and not paths:
        raise click.UsageError("--all needs a folder, such as .")
    is_batch = is_all or copies or len(paths) > 1
    files = files_to_edit(paths or [None], given_format(), search_folders=is_all)
    changes = plan(files, edits)
    if not edits.force:
        changes = without_generated(changes)
    if copies:
        changes += _plan_copies(changes, edits)
    elif any(change.file.format.agent for change in changes):
        _mention_copies(changes)
    for change in changes:
        _print_remarks(change)
    if dry_run:
        _report_dry_run(changes, as_json, is_batch)
        return
    # A copy takes only a part of the edits, so one that has changed meanwhile cannot be planned again.
    results = save(changes, note=edits.note, edits=None if copies else edits)
    if is_batch:
        _report_batch(changes, results, as_json)
        return
    file = changes[0].file
    report_save(file, results[0], as_json)
    if changes[0].is_new:
        notice(f"{file.path} did not exist, so it was created as {file.format.title}.")


def _mention_copies(changes: Sequence[Planned]) -> None:
    from persona_tui.library.copies import path_in_project
    from persona_tui.library.copy_edits import copies_left_behind

    if paths := [path_in_project(copy) for copy in copies_left_behind(changes)]:
        notice(
            f"Without --copies, these copies for other runtimes stay as they are: {first_few(paths, ', ')}"
        )


def _plan_copies(changes: Sequence[Planned], edits: Edits) -> list[Planned]:
    """Return the changes to the copies, and say what is left alone."""
    from persona_tui.library.copy_edits import own_fields_changed, plan_with_edit

    drafted = drafted_paths()
    seen = {change.file.real_path for change in changes}
    copy_changes = []
    for change in tracked(changes, "Editing copies"):
        copy_edits = plan_with_edit(change, edits, drafted, except_for=seen)
        seen.update(copy_edits.real_paths)
        for planned in copy_edits.planned:
            file = PersonaFile(_written_like(change.file.path, planned.file.path), planned.file.format)
            copy_changes.append(replace(planned, file=file))
        for path, reason in (copy_edits.refused | copy_edits.unaffected).items():
            notice(as_sentence(f"{_written_like(change.file.path, path)}: not changed: {reason}"))
        own_fields = own_fields_changed(change)
        if copy_edits.real_paths and own_fields:
            notice(f"{change.file.path}: each copy keeps its own {listed(own_fields, 'and')}.")
        elif not copy_edits.real_paths and len(changes) == 1:
            notice(f"{change.file.path} has no copies for other runtimes in its project.")
    return copy_changes


def _written_like(given: Path, path: Path) -> Path:
    """Make a copy's path relative, if the user gave the agent's that way."""
    if not given.is_absolute() and path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd())
    return path


def _print_remarks(change: Planned) -> None:
    if change.generated:
        notice(as_sentence(f"{change.file.path}: warning: {change.generated.warning}"))
    for warning in change.warnings:
        notice(as_sentence(f"{change.file.path}: warning: {warning}"))
    if not change.is_new:
        for reason in change.skipped:
            notice(as_sentence(f"{change.file.path}: {reason}"))


def _report_batch(changes: Sequence[Planned], results: Sequence[Saved], as_json: bool) -> None:
    rows = []
    for change, saved in zip(changes, results, strict=True):
        rows.append(save_as_json(change.file, saved))
        was_planned_again = saved.written and saved.replaced != change.before
        risks = risk_lines(saved.risks) if was_planned_again else change.risks
        for warning in [*saved.warnings, *risks]:
            notice(f"{change.file.path}: {warning}")
        if saved.revision and not as_json:
            print_text(f"{change.file.path}: revision {saved.revision.number}: {saved.revision.note}")
    if as_json:
        print_json(rows)
    changed_count = sum(change.is_change for change in changes)
    notice(f"Changed {changed_count} of {counted(len(changes), 'persona')}.")


def _report_dry_run(changes: Sequence[Planned], as_json: bool, is_batch: bool) -> None:
    rows = []
    for change in changes:
        path = str(change.file.path)
        diff = unified(change.before.text, change.after.text, path, path)
        if as_json:
            row = save_as_json(change.file, Saved(change.before, None))
            row["diff"] = diff
            row["flags"] = [flag.as_json() for flag in change.flags]
            rows.append(row)
        else:
            print_diff(diff)
            for risk in change.risks:
                notice(risk)
        if change.is_new:
            notice(f"{path} does not exist, so it would be created as {change.file.format.title}.")
    if as_json:
        print_json(rows if is_batch else rows[0])
    changed_count = sum(change.is_change for change in changes)
    notice(f"This would change {changed_count} of {len(changes)}. {NOTHING_WRITTEN}")
