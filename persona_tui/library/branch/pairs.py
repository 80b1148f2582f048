"""Finding the changed files that a format reads, each as it was before and after."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind, Format
from persona_tui.formats.document import Document
from persona_tui.formats.known_names import bundled_file_names
from persona_tui.formats.registry import registered
from persona_tui.formats.stored.names import is_loaded_folder, settings_places
from persona_tui.formats.stored.references import Use
from persona_tui.library import archive
from persona_tui.library.branch.comparison import Comparison
from persona_tui.library.branch.own_settings import is_own_settings
from persona_tui.library.branch.pulled_in import PROSE_SUFFIXES
from persona_tui.library.branch.snapshot import Snapshot, beside, paths_of
from persona_tui.store.reader import PersonaReader
from persona_tui.store.scenario_files import SCENARIOS, short_name


@dataclass
class Pair:
    """A side is None where the file does not exist."""

    path: str
    old_path: str
    old: Document | None
    new: Document | None
    files: list[str]
    """The paths of all its files, on both sides."""
    is_supporting: bool = False
    """True for a page that an agent may choose to read, such as a skill's reference."""
    is_unloaded: bool = False
    """True if the file is still there, but its runtime no longer takes it for what it was."""


def prose_format() -> type[Format]:
    """Return the format in which to read any text that an agent is told."""
    return next(format_class for format_class in registered() if format_class.kind is FileKind.INSTRUCTIONS)


def changed_pairs(comparison: Comparison) -> Iterator[Pair]:
    """Yield each persona, instruction file, skill or command with a changed file or changed scenarios."""
    paths = _candidates(comparison, [*comparison.changed, *_owners_of_scenarios(comparison)])
    for snapshot in (comparison.old, comparison.new):
        snapshot.fetch([*paths, *map(_usual_scenarios_path, paths)])
    seen: set[str] = set()
    for path in paths:
        if path not in seen and (pair := _recognised_pair(comparison, path)):
            seen.update(pair.files)
            yield pair
    for path in comparison.changed:
        if path not in seen and (pair := _pulled_in_pair(comparison, path)):
            yield pair


def _candidates(comparison: Comparison, paths: Iterable[str]) -> list[str]:
    """Return the files whose names some format has, and the one that the review is of."""
    layouts = [format_class.layout for format_class in registered()]
    companions = bundled_file_names()
    candidates = []
    for path in sorted(set(paths)):
        name = posixpath.basename(path)
        is_wanted = name in companions or any(layout.matches(name) for layout in layouts)
        if name.endswith(SCENARIOS) or settings_places(path):
            continue
        if path == comparison.scope.path or (is_wanted and not comparison.scope.skips(path)):
            candidates.append(path)
    return candidates


def _usual_scenarios_path(path: str) -> str:
    return beside(path, short_name(posixpath.basename(path)))


def _owners_of_scenarios(comparison: Comparison) -> set[str]:
    """Return the files whose scenarios have changed."""
    changed = {path for path in comparison.changed if path.endswith(SCENARIOS)}
    owners = set()
    for snapshot in (comparison.old, comparison.new):
        for folder in {posixpath.dirname(path) for path in changed}:
            for path in snapshot.paths_in(folder):
                # Names are compared first, because `scenarios_path` may have to read files.
                has_short_name = _usual_scenarios_path(path) in changed
                has_long_name = any(scenarios.startswith(f"{path}.") for scenarios in changed)
                if (has_short_name or has_long_name) and snapshot.scenarios_path(path) in changed:
                    owners.add(path)
    return owners


def _recognised_pair(comparison: Comparison, path: str) -> Pair | None:
    """A format on either side counts, so that breaking a persona cannot hide it."""
    old_format = _format_of(comparison.old, path)
    new_format = _format_of(comparison.new, path)
    is_unloaded = bool(old_format) and comparison.new.read(path) is not None
    if old_format and new_format:
        is_unloaded = old_format.is_persona and not new_format.is_persona
    file_format = old_format if is_unloaded else new_format or old_format
    if file_format is None and path == comparison.scope.path:
        file_format = _format_of_named_file(comparison, path)
    if file_format is None:
        return None
    reader = PersonaReader(comparison.new.root / path, file_format)
    is_switched_off = archive.is_archived(reader) and not archive.is_still_loaded(reader)
    if is_switched_off and not comparison.scope.is_in_archive:
        return None
    files = list(paths_of(reader, path).values())
    main_path = files[0]
    before = comparison.old.persona(main_path, type(file_format))
    after = comparison.new.persona(main_path, type(file_format))
    return Pair(main_path, main_path, before, after, files, is_unloaded=is_unloaded)


def _format_of(snapshot: Snapshot, path: str) -> Format | None:
    probe = snapshot.probe(path)
    return None if probe.content is None else detect.recognised(probe)


def _format_of_named_file(comparison: Comparison, path: str) -> Format | None:
    """A file that the user names needs less evidence, unless it is known to be something else."""
    if comparison.use_of(path) is not None or is_own_settings(path):
        return None
    for snapshot in (comparison.new, comparison.old):
        if snapshot.read(path) is not None:
            return detect.detected(snapshot.probe(path))
    return None


def _pulled_in_pair(comparison: Comparison, path: str) -> Pair | None:
    """Prose is reviewed as prose, whatever its name, once an agent is told it or may read it."""
    if not path.endswith(PROSE_SUFFIXES) and posixpath.splitext(path)[1]:
        return None
    use = comparison.use_of(path)
    is_among_agents = is_loaded_folder(posixpath.dirname(path)) and not path.lower().endswith("/readme.md")
    if use is not Use.TOLD and not (path.endswith(PROSE_SUFFIXES) and (use is not None or is_among_agents)):
        return None
    before = comparison.old.persona(path, prose_format())
    after = comparison.new.persona(path, prose_format())
    if before is None and after is None:
        return None
    return Pair(path, path, before, after, [path], is_supporting=use is not Use.TOLD)
