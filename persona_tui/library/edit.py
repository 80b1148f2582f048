"""Editing personas, one or many: plan, check, save. The commands, the app and the API all come here.

`plan` makes every check that a save would, and writes nothing, so a dry run is a plan that is not saved.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from persona_tui.edits.named_edits import Edited, Edits
from persona_tui.edits.result_checks import require_loadable
from persona_tui.formats.document import Document
from persona_tui.library.generated import GeneratedMark, generated_mark
from persona_tui.library.ignored_findings import messages_not_ignored
from persona_tui.library.refusal import NOTHING_WRITTEN, RefusedError
from persona_tui.library.typos import near_path
from persona_tui.library.writable import contents_of, require_writable_files
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.progress import tracked
from persona_tui.model.suggestions import did_you_mean
from persona_tui.render.conversion import completed
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag, risk_lines
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import resolved
from persona_tui.store.history.git_command import remembering_answers
from persona_tui.store.history.revisions import History
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, ChangedOnDiskError, Saved


@dataclass(frozen=True)
class Planned:
    file: PersonaFile
    before: Document
    after: Document
    warnings: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """Why all or part of the edit changes nothing here."""
    missed: dict[int, PersonaError] = field(default_factory=dict)
    """The steps that found nothing to remove or replace, by their position."""
    is_new: bool = False

    @property
    def is_change(self) -> bool:
        return self.is_new or self.after != self.before

    @cached_property
    def generated(self) -> GeneratedMark | None:
        """Set if this changes a file that says it is generated. The user must be told before the save."""
        return generated_mark(self.file, self.before) if self.is_change else None

    @cached_property
    def flags(self) -> list[Flag]:
        return flags_between(self.before, self.after) if self.is_change else []

    @property
    def risks(self) -> list[str]:
        return risk_lines(self.flags)


def plan(files: Sequence[PersonaFile], edits: Edits) -> list[Planned]:
    """Return a checked change for each distinct file, or raise RefusedError.

    A file that lacks the text to remove or replace is left alone, unless they all lack it.
    """
    try:
        refuse_agents()
    except PersonaError as error:
        raise RefusedError([error]) from error
    planned = []
    errors = []
    for file in tracked(files, "Checking the edit"):
        try:
            with located(file.path):
                if not file.exists:
                    _require_meant_as_new(file, edits, is_alone=len(files) == 1)
                change = plan_file(file, file.load(), edits)
                require_savable(change)
                _ = change.flags  # Computed now, while this file's parsed prose is still in the cache.
                planned.append(change)
        except PersonaError as error:
            errors.append(error)
    if errors:
        raise RefusedError(errors)
    planned = _each_file_once(planned)
    _require_found_somewhere(planned)
    return planned


def without_generated(planned: Sequence[Planned]) -> list[Planned]:
    """Leave each generated file as it is. Raise RefusedError if that leaves nothing to change."""
    kept = []
    errors = []
    for change in planned:
        mark = change.generated
        if mark is None:
            kept.append(change)
            continue
        error = PersonaError(mark.statement, f"{mark.advice}, or give --force", path=change.file.path)
        errors.append(error)
        reason = f"left alone, as {error.message}"
        kept.append(replace(change, after=change.before, warnings=(), skipped=(reason,)))
    if errors and not any(change.is_change for change in kept):
        raise RefusedError(errors)
    return kept


def plan_file(file: PersonaFile, before: Document, edits: Edits) -> Planned:
    """Return the checked change to one state of a file, or raise PersonaError."""
    is_new = not file.exists
    with located(file.path):
        if is_new:
            edited = edit_new(before, edits)
            after = completed(edited.document)
        else:
            edited = edits.apply(before)
            after = edited.document
    warnings = (*edited.warnings, *messages_not_ignored(file, after, edited.findings))
    return Planned(file, before, after, warnings, edited.skipped, dict(edited.missed), is_new)


def edit_new(start: Document, edits: Edits) -> Edited:
    """Edit a document that has no file yet. It is checked as it will be once it is `completed`."""
    edited = edits.apply(start, is_new=True)
    edited.require_all_found()
    return checked_as_new(start, edited)


def checked_as_new(start: Document, edited: Edited) -> Edited:
    """Add the findings of a document that has no file yet. Raise PersonaError if it would not load."""
    findings = require_loadable(start, completed(edited.document))
    return replace(edited, findings=tuple(findings))


def _require_meant_as_new(file: PersonaFile, edits: Edits, is_alone: bool) -> None:
    """Refuse a missing path that is probably a typo, and not a request for a new persona."""
    if file.is_default:
        return
    near = near_path(file.path)
    can_be_named = any(field.name == "name" for field in file.format.fields)
    gives_name = can_be_named and any(name.lower() == "name" for name, _ in edits.sets)
    if file.format.agent:
        # A runtime would load it at once, with every tool, so both signs are needed.
        is_meant = gives_name and near is None
    else:
        is_meant = gives_name or near is None
    if is_meant and is_alone:
        return
    hint = "to make a persona, use `new`"
    if near:
        hint = f"{did_you_mean(str(near))} To make a persona, use `new`"
    raise PersonaError("there is no such file", hint)


def require_savable(planned: Planned) -> None:
    """Raise now whatever error the save would raise."""
    if not planned.is_change:
        return
    file = planned.file
    current = None if planned.is_new else planned.before
    file.prepared(Change(planned.after), None, current)
    if file.format.container:
        file.format.container.wrap(planned.after.data, file.contents().get(""))
    require_writable_files(file, planned.before, planned.after, planned.is_new)


def _each_file_once(planned: Sequence[Planned]) -> list[Planned]:
    """Drop each persona that repeats an earlier one: by another path, a symbolic link or a hard link.

    Personas that share a file must agree on what it is to hold, as they may belong to different runtimes.
    """
    distinct: dict[tuple[object, ...], Planned] = {}
    writers: dict[object, tuple[Path, bytes | None]] = {}
    for change in planned:
        file = change.file
        contents = contents_of(file, change.after)
        identities = {name: _identity(path) for name, path in file.paths.items() if path.exists()}
        for name, identity in identities.items():
            other_path, content = writers.setdefault(identity, (file.paths[name], contents.get(name)))
            if content != contents.get(name):
                problem = f"this is the same file as {other_path}, where the edit has another result"
                raise RefusedError([PersonaError(problem, "edit just one of them", path=file.paths[name])])
        key = tuple(identities.values())
        first = distinct.setdefault(key, change)
        if first.file.path != file.path:
            remark = f"{file.path} is the same file, so it is edited once"
            distinct[key] = replace(first, skipped=(*first.skipped, remark))
    return list(distinct.values())


def _identity(path: Path) -> object:
    status = path.stat()
    if not status.st_ino:  # Some file systems have no inode numbers.
        return resolved(path)
    return status.st_dev, status.st_ino


def _require_found_somewhere(planned: Sequence[Planned]) -> None:
    """Refuse a step that found nothing to remove or replace in any of the files."""
    if not planned:
        return
    for position in planned[0].missed:
        if all(position in change.missed for change in planned):
            errors = []
            for change in planned:
                miss = change.missed[position]
                errors.append(PersonaError(miss.problem, miss.hint, path=change.file.path))
            raise RefusedError(errors)


def plan_undo(done: Sequence[Planned]) -> list[Planned]:
    """Return the changes that take an edit back, and keep any later work."""
    from persona_tui.edits.revert import reverted

    planned = []
    for change in tracked(done, "Checking the undo"):
        if change.is_change:
            with located(change.file.path):
                current = change.file.load()
                undo = Planned(change.file, current, reverted(change.before, change.after, current))
                require_savable(undo)
            planned.append(undo)
    return planned


def save(
    planned: Sequence[Planned], action: str = "save", note: str = "", edits: Edits | None = None
) -> list[Saved]:
    """Give each its own revision. If one cannot be written, take back those before it and raise RefusedError.

    A file that has changed since it was planned is refused or, if `edits` is given, planned again.
    """
    done: list[Planned] = []
    results: list[Saved] = []
    with remembering_answers():
        for change in tracked(planned, "Saving"):
            try:
                with located(change.file.path):
                    made, saved = _save_file(change, action, note, edits)
            except PersonaError as error:
                raise RefusedError([error], _take_back(done)) from error
            results.append(saved)
            if saved.written:
                done.append(made)
    return results


def _save_file(planned: Planned, action: str, note: str, edits: Edits | None) -> tuple[Planned, Saved]:
    file = planned.file
    if not planned.is_change:
        return planned, Saved(planned.before, None, written=False)

    def under_lock(current: Document, history: History) -> Change | None:
        nonlocal planned
        if not _is_as_planned(planned, current):
            if edits is None or not file.exists:
                raise ChangedOnDiskError
            planned = plan_file(file, current, edits)
        if file.exists and planned.after.data == current.data:
            return None
        return Change(planned.after, action, note, warnings=_outside_losses(file, history, current))

    saved = file.save(under_lock)
    return planned, saved


def _is_as_planned(planned: Planned, current: Document) -> bool:
    """Return whether a persona is as it was when the edit was planned.

    A file that it shares with an earlier persona of the batch may hold the new content already.
    """
    if current == planned.before:
        return True
    file = planned.file
    old = contents_of(file, planned.before)
    new = contents_of(file, planned.after)
    now = contents_of(file, current)
    return all(now.get(name) in (old.get(name), new.get(name)) for name in file.paths)


def _outside_losses(file: PersonaFile, history: History, current: Document) -> tuple[str, ...]:
    """Return a warning if another program's edit has dropped something since the last save."""
    earlier = file.before_outside_edits(history, current)
    if earlier is None:
        return ()
    from persona_tui.edits.dropped import describe_dropped, dropped

    revision, document = earlier
    lost = describe_dropped(dropped(document, current))
    return (f"An outside edit dropped {lost}; see `diff --from {revision.number}`.",)


def _take_back(done: Sequence[Planned]) -> str:
    """Undo what a failed batch has saved, and return a sentence on how things stand."""
    if not done:
        return NOTHING_WRITTEN
    still_changed = []
    for change in done:
        try:
            for undo in plan_undo([change]):
                _save_file(undo, "revert", "a batch that failed was taken back", None)
        except PersonaError:
            still_changed.append(str(change.file.path))
    if still_changed:
        return f"The batch is half written. These could not be taken back: {', '.join(still_changed)}."
    return "The batch was taken back, so no persona was left changed."
