"""Which scenario file belongs to which persona.

A persona uses its short name, as `scenarios.yaml` or `ada.scenarios.yaml`. Where several personas have the
same short name, one owns it and each of the others uses its full name, as `Modelfile.scenarios.yaml`.
"""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from persona_tui.formats import detect
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import folder_file_names, is_companion_name, is_folder_file
from persona_tui.formats.registry import registered
from persona_tui.model.errors import PersonaError
from persona_tui.model.patterns import lazy_pattern
from persona_tui.store.disk import read_start, resolved
from persona_tui.store.locations import probe_file
from persona_tui.store.writing import shortened_name

SCENARIOS = "scenarios.yaml"
_MAX_PREFIX_BYTES = 240
_OWNER_LINE = lazy_pattern(r"\ufeff?# persona: ([^\r\n]+)")
_OWNER_LINE_BYTES = 1024


class Folder(NamedTuple):
    """A folder on disk, or in a commit."""

    names: Collection[str]
    probe: Callable[[str], FileProbe]
    """Reads enough of a file to detect its format."""
    read_start: Callable[[str], bytes | None]
    """Reads at least a file's first line."""


def short_name(file_name: str) -> str:
    if is_folder_file(file_name):
        return SCENARIOS
    return _with_prefix(PurePath(file_name).stem)


def owner_line(file_name: str) -> str:
    """Return the comment that starts a new scenario file. It keeps a later persona from taking the file."""
    return f"# persona: {file_name}\n" if file_name.isprintable() else ""


def scenarios_name(file_name: str, folder: Folder) -> str:
    """Return the name of the scenario file that goes with a persona's main file."""
    short = short_name(file_name)
    full = _full_name(file_name, folder)
    if full in folder.names:
        return full
    owner = _recorded_owner(short, folder)
    if owner is None:
        rivals = _rivals(file_name, folder)
        if not rivals:
            return short
        owner = min([file_name, *rivals], key=lambda name: _rank(name, folder))
    return short if owner == file_name else full


def scenarios_path(persona: Path) -> Path:
    """Return a persona's scenario file, which may not exist. It is beside the target of a link."""
    path = resolved(persona)
    return path.with_name(scenarios_name(path.name, _folder_on_disk(path.parent)))


def existing_scenarios_path(persona: Path) -> Path | None:
    """Return a persona's scenario file if it has one. Most have none, and then no folder is listed."""
    path = resolved(persona)
    if not any(os.path.lexists(f"{path.parent}/{name}") for name in _possible_names(path.name)):
        return None
    scenarios = scenarios_path(path)
    return scenarios if os.path.lexists(scenarios) else None


def possible_scenarios_paths(persona: Path) -> list[Path]:
    path = resolved(persona)
    return [path.with_name(name) for name in _possible_names(path.name)]


def _possible_names(file_name: str) -> tuple[str, ...]:
    return short_name(file_name), _with_prefix(file_name), _with_prefix(f"{file_name}.own")


def _with_prefix(prefix: str) -> str:
    return f"{shortened_name(prefix, _MAX_PREFIX_BYTES)}.{SCENARIOS}"


def _full_name(file_name: str, folder: Folder) -> str:
    """Return the name that a persona uses if another owns its short name.

    `Modelfile.scenarios.yaml` is also the short name of a `Modelfile.dev`. If that exists, it keeps the
    name, and `Modelfile` uses the spare name `Modelfile.own.scenarios.yaml`.
    """
    usual = _with_prefix(file_name)
    spare = _with_prefix(f"{file_name}.own")
    if spare in folder.names:
        return spare
    if _recorded_owner(usual, folder) == file_name:
        return usual
    for name in folder.names:
        if name.startswith(file_name) and _may_be_persona(name) and short_name(name) == usual:
            return spare
    return usual


def _rivals(file_name: str, folder: Folder) -> list[str]:
    """Return the other personas that would use the same short name."""
    short = short_name(file_name)
    stem = "" if short == SCENARIOS else PurePath(file_name).stem
    rivals = []
    for name in folder.names:
        if name == file_name or not name.startswith(stem) or short_name(name) != short:
            continue
        if _is_main_file(name, folder) and _full_name(name, folder) not in folder.names:
            rivals.append(name)
    return rivals


def _may_be_persona(name: str) -> bool:
    return not name.endswith(SCENARIOS) and any(
        format_class.layout.matches(name) for format_class in registered()
    )


def _is_main_file(name: str, folder: Folder) -> bool:
    if not _may_be_persona(name):
        return False
    if is_companion_name(name):
        return False
    try:
        probe = folder.probe(name)
        return probe.content is not None and detect.detected(probe) is not None
    except PersonaError:
        return False


def _recorded_owner(scenarios_file: str, folder: Folder) -> str | None:
    """Return the persona that a scenario file's first line names.

    A line that was copied from another persona's file, or that names one that is gone, does not count.
    """
    start = None
    if scenarios_file in folder.names:
        with suppress(PersonaError):
            start = folder.read_start(scenarios_file)
    match = _OWNER_LINE.match((start or b"").decode(errors="replace"))
    if match is None:
        return None
    owner = match[1].strip()
    if owner in folder.names and scenarios_file in (short_name(owner), _with_prefix(owner)):
        return owner
    return None


def _rank(name: str, folder: Folder) -> tuple[bool, int, str]:
    """Order the personas that share a name. The first is the one that the folder's path opens."""
    folder_files = list(folder_file_names())
    if name in folder_files:
        return False, folder_files.index(name), name
    is_recognised = False
    with suppress(PersonaError):
        is_recognised = detect.recognised(folder.probe(name)) is not None
    matches = [format_class.layout.matches(name) for format_class in registered()]
    position = matches.index(True) if any(matches) else len(matches)
    return not is_recognised, position, name


def _folder_on_disk(path: Path) -> Folder:
    names: set[str] = set()
    with suppress(OSError), os.scandir(path) as entries:
        for entry in entries:
            # A link to a persona has its scenarios beside its target, so it needs no name here.
            if entry.name.endswith(SCENARIOS) or not entry.is_symlink():
                names.add(entry.name)
    return Folder(
        names,
        probe=lambda name: probe_file(path / name),
        read_start=lambda name: read_start(path / name, _OWNER_LINE_BYTES),
    )
