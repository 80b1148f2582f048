"""The personas that a branch, or the uncommitted work, adds, deletes, renames or changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from persona_tui.formats import detect
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.known_names import bundled_file_names
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.registry import registered
from persona_tui.library import archive
from persona_tui.library.branch.bases import merge_base, require_commit
from persona_tui.library.branch.deciding import commit_trailers, decided
from persona_tui.library.branch.snapshot import Snapshot, beside
from persona_tui.library.walking import is_in_skipped_folder
from persona_tui.model.errors import PersonaError
from persona_tui.review.expectation_flags import dropped_expectations
from persona_tui.review.flag_types import Flag, FlagKind, FlagSeverity
from persona_tui.review.flags import flags_between
from persona_tui.review.report import FileChange, Review
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_filters import require_unfiltered
from persona_tui.store.history.similarity import likeness
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import SCENARIOS, short_name


@dataclass
class _PersonaPair:
    """A persona before and after the branch. A side is None where the persona does not exist."""

    path: str
    old: Document | None
    new: Document | None
    old_path: str


class _ArchivedCopy(NamedTuple):
    path: str
    document: Document


def review(path: Path, start: str | None = None, end: str | None = None) -> Review:
    """Compare the merge base of `start` with `end`, or with the working tree. The riskiest come first."""
    path = resolved(path)
    folder = path
    while not folder.is_dir():  # The branch may have deleted it.
        folder = folder.parent
    if not git.is_in_repository(folder):
        raise PersonaError("this is not in a git repository", "for one persona, use `diff`", path=path)
    start = start or "HEAD"
    root = git.root(folder)
    end_commit = None if end is None else require_commit(root, end)
    new = Snapshot(root, end_commit)
    base = merge_base(root, start, end)
    old = Snapshot(root, base)
    scope = PurePosixPath(path.relative_to(root).as_posix())
    if not path.exists() and not _has_file_under(scope, old.paths | new.paths):
        raise PersonaError("there is no such file or folder", "check the path", path=path)
    changes = []
    for pair in _with_renames(list(_changed_personas(old, new, scope))):
        change = _change_of(pair, old, new)
        if change:
            changes.append(change)
    changes.sort(key=lambda change: (change.stakes, -len(change.risks), -len(change.flags), change.name))
    result = Review(start, end or "the working tree", changes)
    return decided(result, old, commit_trailers(root, base, end_commit))


def _has_file_under(scope: PurePosixPath, paths: Iterable[str]) -> bool:
    return any(PurePosixPath(path).is_relative_to(scope) for path in paths)


def _usual_scenarios_path(path: str) -> str:
    return beside(path, short_name(PurePosixPath(path).name))


def _owners_of_scenarios(snapshot: Snapshot, paths: Iterable[str], changed: set[str]) -> set[str]:
    """Return the files whose scenarios have changed."""
    changed_scenarios = [path for path in changed if path.endswith(SCENARIOS)]
    if not changed_scenarios:
        return set()
    owners = set()
    for path in paths:
        # Names are compared first, because `scenarios_path` may have to read files.
        has_short_name = _usual_scenarios_path(path) in changed
        has_long_name = any(scenarios.startswith(f"{path}.") for scenarios in changed_scenarios)
        if (has_short_name or has_long_name) and snapshot.scenarios_path(path) in changed:
            owners.add(path)
    return owners


def _candidate_paths(paths: Iterable[str], folder: PurePosixPath, named_file: str | None) -> list[str]:
    """Return the files under a folder that may be a persona, a part of one, or its scenarios."""
    layouts = [format_class.layout for format_class in registered()]
    companions = bundled_file_names()
    prefix = f"{folder}/" if folder.parts else ""
    candidates = []
    for path in paths:
        if not path.startswith(prefix):
            continue
        name = path.rpartition("/")[2]
        is_companion = name in companions or name.endswith(SCENARIOS)
        is_wanted = is_companion or any(layout.matches(name) for layout in layouts)
        if path == named_file or (is_wanted and not is_in_skipped_folder(PurePosixPath(path), folder)):
            candidates.append(path)
    return candidates


def _changed_paths(old: Snapshot, new: Snapshot, candidates: list[str]) -> list[str]:
    """Return the files that differ, or whose scenarios do. Both snapshots fetch them in one batch."""
    assert old.blobs is not None
    changed = {path for path in candidates if new.differs(path, old.blobs.get(path))}
    changed |= _owners_of_scenarios(old, candidates, changed) | _owners_of_scenarios(new, candidates, changed)
    needed = changed | {_usual_scenarios_path(path) for path in changed}
    old.fetch(needed)
    new.fetch(needed)
    return sorted(changed)


def _changed_personas(old: Snapshot, new: Snapshot, scope: PurePosixPath) -> Iterator[_PersonaPair]:
    """Yield each persona with a changed file or changed scenarios. `scope` is a folder or one file."""
    all_paths = old.paths | new.paths
    named_file = None
    folder = scope
    if str(scope) in all_paths:
        named_file = str(scope)
        folder = scope.parent
    seen = set()
    for path in _changed_paths(old, new, _candidate_paths(all_paths, folder, named_file)):
        file_format = _format_of(path, (new, old), is_named=path == named_file)
        if file_format is None:
            continue
        reader = PersonaReader(new.root / path, file_format)
        is_switched_off = archive.is_archived(reader) and not archive.is_still_loaded(reader)
        if is_switched_off and ARCHIVE not in scope.parts:
            continue
        persona_paths = {beside(path, file_path.name) for file_path in reader.paths.values()}
        if named_file is not None and named_file not in persona_paths:
            continue
        main_path = beside(path, reader.path.name)
        if main_path in seen:
            continue
        seen.add(main_path)
        before = old.persona(main_path, type(file_format))
        after = new.persona(main_path, type(file_format))
        yield _PersonaPair(main_path, before, after, old_path=main_path)


def _format_of(path: str, snapshots: Iterable[Snapshot], is_named: bool) -> Format | None:
    """Return a file's format in either snapshot, so that breaking a persona cannot hide it from review."""
    if path.endswith(SCENARIOS):
        return None
    for snapshot in snapshots:
        probe = snapshot.probe(path)
        if probe.content is None:
            continue
        file_format = detect.detected(probe) if is_named else detect.recognised(probe)
        if file_format:
            return file_format
    return None


def _with_renames(pairs: list[_PersonaPair]) -> list[_PersonaPair]:
    """Join each deleted persona with the added one that is most like it, if any is."""
    added = [pair for pair in pairs if pair.old is None]
    deleted = [pair for pair in pairs if pair.new is None]
    for deletion in deleted:
        renamed = _most_alike(deletion.old, added)
        if renamed:
            added.remove(renamed)
            renamed.old = deletion.old
            renamed.old_path = deletion.path
            pairs.remove(deletion)
    return pairs


def _most_alike(document: Document | None, added: list[_PersonaPair]) -> _PersonaPair | None:
    best = None
    best_score = 0.0
    for pair in added:
        if document and pair.new:
            score = likeness(document, pair.new)
            if score > best_score:
                best = pair
                best_score = score
    return best


def _flags(pair: _PersonaPair, old: Snapshot, new: Snapshot) -> list[Flag]:
    """Return a change's flags.

    Archived personas are not reviewed, so archiving looks like a deletion, and unarchiving like an addition.
    """
    before = pair.old
    after = pair.new
    flags = flags_between(before, after)
    if before and not after:
        copy = _archived_copy(pair.path, before, present_in=new, absent_from=old)
        if copy:
            return [Flag(FlagKind.DELETED, "persona archived", f"now {copy.path}")]
    if after and not before:
        copy = _archived_copy(pair.path, after, present_in=old, absent_from=new)
        if copy:
            flags.append(
                Flag(FlagKind.ACCESS, "persona brought back", f"from {copy.path}", FlagSeverity.NOTE)
            )
            flags += flags_between(copy.document, after)
    is_new_here = not before or pair.old_path != pair.path
    if after and is_new_here:
        for finding in archive.findings(PersonaReader(new.root / pair.path, after.format)):
            flags.append(Flag(FlagKind.ACCESS, "not switched off", finding.message))
    return list(dict.fromkeys(flags))


def _archived_copy(
    path: str, document: Document, present_in: Snapshot, absent_from: Snapshot
) -> _ArchivedCopy | None:
    """Return a persona's copy in the archive, if one snapshot has that and the other does not."""
    root = present_in.root
    reader = PersonaReader(root / path, document.format)
    for place in (archive.archived_path(reader), reader.real_path.parent / ARCHIVE / reader.path.name):
        if not place.is_relative_to(root):
            continue
        archived_path = place.relative_to(root).as_posix()
        if absent_from.read(archived_path) is not None:
            continue
        copy = present_in.persona(archived_path, type(document.format))
        if copy:
            return _ArchivedCopy(archived_path, copy)
    return None


def _change_of(pair: _PersonaPair, old: Snapshot, new: Snapshot) -> FileChange | None:
    """Return the reviewed change, or None if there is nothing to report."""
    before = pair.old
    after = pair.new
    full_path = new.root / pair.path
    if after and before is None and pair.path in old.paths and full_path.parent.is_dir():
        # Git has the file, but not as a persona. A filter, such as encryption, would explain that.
        require_unfiltered(full_path)
    flags = _flags(pair, old, new)
    if before and after:
        flags += dropped_expectations(old.scenarios(pair.old_path), new.scenarios(pair.path))
    has_same_text = (before and before.text) == (after and after.text)
    if has_same_text and pair.old_path == pair.path and not flags:
        return None
    flags.sort(key=lambda flag: not flag.is_risk)
    return FileChange(full_path, pair.path, pair.old_path, before, after, flags)
