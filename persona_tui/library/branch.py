"""The personas that a branch, or the uncommitted work, adds, deletes, renames or changes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from persona_tui.formats import detect
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.known_names import bundled_file_names
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.registry import registered
from persona_tui.library import archive
from persona_tui.library.discovery import SKIPPED_FOLDERS
from persona_tui.library.snapshot import Snapshot, beside
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.review.expectation_flags import dropped_expectations
from persona_tui.review.flag_types import Flag, FlagKind, FlagSeverity
from persona_tui.review.flags import flags_between
from persona_tui.review.report import PersonaChange, Review
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_filters import require_unfiltered
from persona_tui.store.history.similarity import likeness
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import SCENARIOS, short_name

_USUAL_BASES = ("main", "master", "origin/main", "origin/master")


@dataclass
class _Sides:
    path: str
    old: Document | None
    new: Document | None
    old_path: str


def usual_base(folder: Path) -> str:
    """Return the branch that work is usually compared with, else HEAD."""
    return next((name for name in _USUAL_BASES if git.commit_of(folder, name)), "HEAD")


def uncommitted(folder: Path, personas: Iterable[PersonaReader]) -> dict[Path, str]:
    """Return, by real path, "M" for each persona that differs from the last commit, or "A" if it is new."""
    found = {}
    with suppress(PersonaError):
        if head := git.head(folder):
            top = git.root(folder)
            committed, now = git.files_at(top, head), Snapshot(top, None)
            for persona in personas:
                own = (
                    one
                    for path in persona.paths.values()
                    if (one := persona.real_path.with_name(path.name)).is_relative_to(top)
                )
                paths = [path.relative_to(top).as_posix() for path in own]
                if any(now.differs(path, committed.get(path)) for path in paths):
                    found[persona.real_path] = "M" if paths[0] in committed else "A"
    return found


def review(path: Path, start: str = "HEAD", end: str | None = None) -> Review:
    """Compare the merge base of `start` with `end`, or with the working tree."""
    path = resolved(path)
    folder = next(one for one in (path, *path.parents) if one.is_dir())
    if not git.is_in_repository(folder):
        raise PersonaError("this is not in a git repository", "for one persona, use `diff`", path=path)
    top = git.root(folder)
    new = Snapshot(top, None if end is None else _commit(top, end))
    old = Snapshot(top, _base(top, start, end))
    scope = PurePosixPath(path.relative_to(top).as_posix())
    if not (path.exists() or any(PurePosixPath(one).is_relative_to(scope) for one in old.paths | new.paths)):
        raise PersonaError("there is no such file or folder", "check the path", path=path)
    changes = (_change(top, old, new, sides) for sides in _with_renames(list(_changed(old, new, scope))))
    found = sorted(filter(None, changes), key=lambda one: (-len(one.risks), -len(one.flags), one.name))
    return Review(start, end or "the working tree", found)


def _commit(top: Path, reference: str) -> str:
    if commit := git.commit_of(top, reference):
        return commit
    branches = [one.name for one in git.references(top, "refs/heads", "refs/remotes")][:8]
    hint = f"fetch it, or use one of {', '.join(branches)}" if branches else "fetch it"
    raise PersonaError(f"git has no commit, branch or tag {quoted(reference)}", hint)


def _base(top: Path, start: str, end: str | None) -> str:
    if start == "HEAD" and not git.head(top):
        return git.empty_tree(top)
    if base := git.merge_base(top, _commit(top, start), _commit(top, end or "HEAD")):
        return base
    hint = "in a shallow clone, run `git fetch --unshallow`"
    raise PersonaError(f"{start} and {end or 'HEAD'} have no commit in common", hint)


def _usual_scenarios_path(path: str) -> str:
    return beside(path, short_name(PurePosixPath(path).name))


def _owners_of_scenarios(side: Snapshot, files: Iterable[str], changed: set[str]) -> set[str]:
    """Return the files whose scenarios are among the changed."""
    changed_scenarios = [path for path in changed if path.endswith(SCENARIOS)]
    owners = set()
    for path in files:
        is_near = _usual_scenarios_path(path) in changed or any(
            scenarios.startswith(f"{path}.") for scenarios in changed_scenarios
        )
        if is_near and side.scenarios_path(path) in changed:
            owners.add(path)
    return owners


def _changed(old: Snapshot, new: Snapshot, scope: PurePosixPath) -> Iterator[_Sides]:
    """Yield each persona of which a file, or the scenarios, differ."""
    assert old.blobs is not None
    kinds = list(registered())
    companions = bundled_file_names()
    named = str(scope) if str(scope) in old.paths | new.paths else None
    folder = scope.parent if named else scope
    prefix = f"{folder}/" if folder.parts else ""
    files = []
    for path in sorted(path for path in old.paths | new.paths if path.startswith(prefix)):
        *folders, name = path.removeprefix(prefix).split("/")
        is_wanted = (
            name in companions or name.endswith(SCENARIOS) or any(kind.layout.matches(name) for kind in kinds)
        )
        if path == named or (is_wanted and SKIPPED_FOLDERS.isdisjoint(folders)):
            files.append(path)
    changed = {path for path in files if new.differs(path, old.blobs.get(path))}
    if any(path.endswith(SCENARIOS) for path in changed):
        changed |= _owners_of_scenarios(old, files, changed) | _owners_of_scenarios(new, files, changed)
    for side in (old, new):
        side.fetch(one for path in changed for one in (path, _usual_scenarios_path(path)))
    seen = set()
    for path in sorted(changed):
        format = _format_of(path, (new, old), is_named=path == named)
        if format is None:
            continue
        reader = PersonaReader(new.top / path, format)
        is_switched_off = archive.is_archived(reader) and not archive.is_still_loaded(reader)
        if is_switched_off and ARCHIVE not in scope.parts:
            continue
        own = {beside(path, one.name) for one in reader.paths.values()}
        if (main := beside(path, reader.path.name)) not in seen and (named is None or named in own):
            seen.add(main)
            yield _Sides(main, old.persona(main, type(format)), new.persona(main, type(format)), main)


def _format_of(path: str, sides: Iterable[Snapshot], is_named: bool) -> Format | None:
    """A file that either side shows to be a persona is one, so that breaking it cannot hide it."""
    for probe in (side.probe(path) for side in sides):
        if probe.content is None or path.endswith(SCENARIOS):
            continue
        if format := detect.detected(probe) if is_named else detect.recognised(probe):
            return format
    return None


def _with_renames(found: list[_Sides]) -> list[_Sides]:
    added = [one for one in found if one.old is None]
    for gone in [one for one in found if one.new is None]:
        scores = {
            index: likeness(gone.old, one.new) for index, one in enumerate(added) if gone.old and one.new
        }
        if scores and scores[best := max(scores, key=scores.__getitem__)]:
            renamed = added.pop(best)
            renamed.old, renamed.old_path = gone.old, gone.path
            found.remove(gone)
    return found


def _flags(old: Snapshot, new: Snapshot, sides: _Sides) -> list[Flag]:
    """An archived persona is not reviewed, so a move into the archive or out of it has one side only."""
    before, after = sides.old, sides.new
    flags = flags_between(before, after)
    if before and not after and (moved := _archived_copy(sides.path, before, new, old)):
        return [Flag(FlagKind.DELETED, "persona archived", f"now {moved[0]}")]
    if after and not before and (moved := _archived_copy(sides.path, after, old, new)):
        flags.append(Flag(FlagKind.ACCESS, "persona brought back", f"from {moved[0]}", FlagSeverity.NOTE))
        flags += flags_between(moved[1], after)
    if after and not (before and sides.old_path == sides.path):
        for finding in archive.findings(PersonaReader(new.top / sides.path, after.format)):
            flags.append(Flag(FlagKind.ACCESS, "not switched off", finding.message))
    return list(dict.fromkeys(flags))


def _archived_copy(
    path: str, document: Document, having: Snapshot, lacking: Snapshot
) -> tuple[str, Document] | None:
    """Return a persona's path in the archive and its text there, if just one of two snapshots has it."""
    reader = PersonaReader(having.top / path, document.format)
    for place in (archive.archived_path(reader), reader.real_path.parent / ARCHIVE / reader.path.name):
        if not place.is_relative_to(having.top):
            continue
        archived = place.relative_to(having.top).as_posix()
        if archived in lacking.paths and lacking.read(archived) is not None:
            continue
        if copy := having.persona(archived, type(document.format)):
            return archived, copy
    return None


def _change(top: Path, old: Snapshot, new: Snapshot, sides: _Sides) -> PersonaChange | None:
    path, before, after = sides.path, sides.old, sides.new
    if after and before is None and path in old.paths and (top / path).parent.is_dir():
        require_unfiltered(top / path)  # What git has of it is then no persona, yet it is not new.
    flags = _flags(old, new, sides)
    if before and after:
        flags += dropped_expectations(old.scenarios(sides.old_path), new.scenarios(path))
    is_same = (before and before.text) == (after and after.text) and sides.old_path == path
    if is_same and not flags:
        return None
    flags.sort(key=lambda flag: not flag.is_risk)
    return PersonaChange(top / path, path, sides.old_path, before, after, flags)
