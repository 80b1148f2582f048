"""What OpenCode 1 tells an agent: instruction files, after its own prompt in the system message."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from persona_tui.formats.agents.opencode.settings import CONFIG_FILES
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.keys import texts_in
from persona_tui.formats.context.settings import applied_keys
from persona_tui.model.omissions import Omission, Reason

_FILE_NAMES = ("AGENTS.md", "CLAUDE.md")
_VERSIONS = "This follows OpenCode 1. Version 2 never reads CLAUDE.md, and lists skills before these files."


def collect(collector: Collector, _agent_text: str) -> None:
    collector.notes.append(_VERSIONS)
    personal = collector.existing(Path.home(), ".config/opencode/AGENTS.md", ".claude/CLAUDE.md")
    collector.omit_all(personal[:1], Reason.PERSONAL)
    folder_of = {path: path.parent for path in _main_files(collector)}
    main_files = set(folder_of)
    for keys in applied_keys(collector, *CONFIG_FILES):
        for pattern in texts_in(keys.get("instructions")):
            for path in _listed_files(collector, pattern):
                folder_of.setdefault(path, collector.root)
    for path, folder in folder_of.items():
        text = collector.read(path, folder, is_import=path not in main_files) or ""
        if text.strip():
            heading = f"Instructions from: {collector.name(path)}"
            collector.system.append(collector.part(path, f"{heading}\n{text.rstrip()}"))


def _main_files(collector: Collector) -> list[Path]:
    """Return the files of the first name that any folder has, nearest first."""
    chosen: list[Path] = []
    for file_name in _FILE_NAMES:
        paths = []
        for folder in reversed(collector.project.folders):
            paths += collector.existing(folder, file_name)
        if chosen:
            collector.omit_all(paths, Reason.UNUSED, f"{chosen[0].name} hides it")
        else:
            chosen = paths
            collector.omit_nested(file_name)
    return chosen


def _listed_files(collector: Collector, pattern: str) -> list[Path]:
    """Return the files for one entry of the setting `instructions`: a path, a glob or a URL."""
    if pattern.startswith(("http://", "https://")):
        address = pattern.partition("?")[0].rpartition("@")[2]  # The rest may hold a secret.
        collector.omissions.append(Omission(address, Reason.OUTSIDE, "a URL is not fetched"))
        return []
    if not _is_glob(pattern):
        path = collector.find_import(pattern, collector.root / CONFIG_FILES[0].pattern)
        return [path] if path else []
    whole = Path(os.path.normpath(collector.root / pattern))
    if pattern.startswith("~") or not whole.is_relative_to(collector.root):
        collector.omissions.append(Omission(pattern, Reason.OUTSIDE))
        return []
    if "{" in pattern:
        collector.omissions.append(Omission(pattern, Reason.UNKNOWN, "braces in a glob are not expanded"))
        return []
    folder = collector.root
    globs = whole.relative_to(folder).parts
    while len(globs) > 1 and not _is_glob(globs[0]):
        folder /= globs[0]
        globs = globs[1:]
    return [path for path in collector.files_under(folder) if _matches(path.relative_to(folder).parts, globs)]


def _is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def _matches(names: tuple[str, ...], globs: tuple[str, ...]) -> bool:
    """Match a path against a glob, part by part. `**` stands for any number of folders."""
    ends = {0}  # How many names the globs so far can have matched.
    for glob in globs:
        if not ends:
            return False
        if glob == "**":
            ends = set(range(min(ends), len(names) + 1))
        else:
            unfinished = ends - {len(names)}
            ends = {end + 1 for end in unfinished if fnmatchcase(names[end], glob)}
    return len(names) in ends
