"""Planning the same edit for each of an agent's copies. `library.edit.save` writes the result."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from persona_tui.edits.carrying import SHARED_FIELDS, Carried, carried, changed_shared_fields
from persona_tui.edits.field_edits import Pairs
from persona_tui.edits.named_edits import Edits
from persona_tui.formats.document import Document
from persona_tui.library.copies import copies_of, copies_on_disk, project_of
from persona_tui.library.edit import Planned, plan_file, require_savable
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES
from persona_tui.review.diffs.changes import changes_between
from persona_tui.store.persona_file import PersonaFile

_NOTHING_TO_CHANGE = "the edit changes nothing in it"


@dataclass(frozen=True)
class CopyEdits:
    planned: list[Planned] = field(default_factory=list)
    """The copies that change. One that takes only a part of the edit has a warning."""
    refused: dict[Path, str] = field(default_factory=dict)
    """The copies that cannot take the edit, each with the reason."""
    unaffected: dict[Path, str] = field(default_factory=dict)
    """The copies that do not need it, each with the reason."""
    real_paths: list[Path] = field(default_factory=list)
    """Every copy."""


def plan_after_save(
    file: PersonaFile, before: Document, after: Document, drafted: Collection[Path]
) -> CopyEdits:
    """Plan a saved change for the agent's copies. `drafted` has the real paths of unsaved drafts."""
    if before.error or after.error or not changed_shared_fields(before, after):
        return CopyEdits()
    return _plan_each(copies_of(file, before), partial(carried, before, after), drafted, force=False)


def plan_with_edit(
    change: Planned, edits: Edits, drafted: Collection[Path], except_for: Collection[Path]
) -> CopyEdits:
    """Plan named edits for the copies of the agent that `change` is for. Both collections have real paths."""
    copies = [copy for copy in copies_of(change.file, change.before) if copy.real_path not in except_for]
    return _plan_each(copies, partial(_with_named_edits, change, edits), drafted, edits.force)


def copies_left_behind(changes: Collection[Planned]) -> list[LibraryEntry]:
    """Return the copies that these changes leave as they are, though they change what copies share."""
    agents = []
    for change in changes:
        if not change.is_new and changed_shared_fields(change.before, change.after):
            agents.append(LibraryEntry(change.file.path, Origin.FOLDER, change.file, change.before))
    copies = copies_on_disk(agents)
    edited = {change.file.real_path for change in changes}
    left_behind = {}
    for agent in agents:
        for copy in copies.get(agent.real_path, []):
            if copy.real_path not in edited:
                left_behind[copy.real_path] = copy
    return list(left_behind.values())


def own_fields_changed(change: Planned) -> list[str]:
    """Return the labels of the fields that a change touches, and that are not carried to copies."""
    labels = []
    for field_change in changes_between(change.before, change.after):
        if field_change.field.name not in SHARED_FIELDS:
            labels.append(field_change.field.label.lower())
    return labels


def _plan_each(
    copies: list[LibraryEntry], carry: Callable[[Document], Carried], drafted: Collection[Path], force: bool
) -> CopyEdits:
    result = CopyEdits(real_paths=[copy.real_path for copy in copies])
    for copy in copies:
        try:
            change = _plan_copy(copy, carry)
            if not change.is_change:
                result.unaffected[copy.path] = _NOTHING_TO_CHANGE
                continue
            _require_free_to_edit(copy, change, drafted, force)
            require_savable(change)
        except PersonaError as error:
            result.refused[copy.path] = error.message
        else:
            result.planned.append(change)
    return result


def _plan_copy(copy: LibraryEntry, carry: Callable[[Document], Carried]) -> Planned:
    if copy.error:
        raise PersonaError(f"it is broken: {copy.error.problem}")
    file = PersonaFile(copy.path, copy.file.format if copy.file else None)
    before = file.load()
    values, obstacles = carry(before)
    # Text that looks like a key was accepted already, for the agent itself.
    change = plan_file(file, before, Edits(values=values, force=True))
    if obstacles and not change.is_change:
        raise PersonaError("; ".join(obstacles))
    partial_warnings = [f"it takes only a part of the edit: {obstacle}" for obstacle in obstacles]
    return replace(change, warnings=(*partial_warnings, *change.warnings), skipped=())


def _require_free_to_edit(
    copy: LibraryEntry, change: Planned, drafted: Collection[Path], force: bool
) -> None:
    project = project_of(copy)
    if project and not copy.real_path.is_relative_to(project):
        raise PersonaError("it is a link to a file outside the project")
    if copy.real_path in drafted:
        raise PersonaError("it has an unsaved draft", "save or discard that first")
    if change.generated and not force:
        raise PersonaError(change.generated.statement)


def _with_named_edits(change: Planned, edits: Edits, copy: Document) -> Carried:
    """Merge what is set. Take the other steps in the copy itself, as it may lack what the agent has."""
    after_sets = Edits(sets=edits.sets, values=edits.values, force=True).apply(change.before).document
    values, obstacles = carried(change.before, after_sets, copy)
    text_edits = Edits(
        adds=_of_boundaries(edits.adds),
        removes=_of_boundaries(edits.removes),
        replacements=edits.replacements,
        force=edits.force,
    )
    edited = text_edits.apply(copy.with_values(values))
    new_values = {name: edited.document.values[name] for name in changed_shared_fields(copy, edited.document)}
    if changed_shared_fields(after_sets, change.after):  # Otherwise the steps were for the agent's own keys.
        obstacles += [miss.problem for miss in edited.missed.values()]
    return Carried(new_values, obstacles)


def _of_boundaries(pairs: Pairs) -> Pairs:
    return [(name, item) for name, item in pairs if name.lower() == BOUNDARIES]
