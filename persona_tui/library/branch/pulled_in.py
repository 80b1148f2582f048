"""The files of a snapshot that other files read in or run, such as imports and the scripts of hooks."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from persona_tui.formats import detect
from persona_tui.formats.base import FileKind
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.runtime_files import SKILL_FILE
from persona_tui.formats.stored.names import (
    is_in_hooks_folder,
    is_in_tool_folder,
    project_of,
    settings_places,
)
from persona_tui.formats.stored.references import Reference, Use, references_in, run_by
from persona_tui.formats.stored.side_files import use_by_place
from persona_tui.formats.stored.tree import joined
from persona_tui.library.branch.scope import Scope
from persona_tui.library.branch.snapshot import Snapshot
from persona_tui.model.patterns import lazy_pattern
from persona_tui.store.history.git_trees import Mode

PROSE_SUFFIXES = (".md", ".mdx", ".mdc", ".markdown", ".txt")
_SCRIPT_SUFFIX = lazy_pattern(r"\.(?:(?:ba|z)?sh|fish|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php|lua|go|swift|exe)$")
_SHELL_SUFFIX = lazy_pattern(r"\.(?:ba|z)?sh$")
_SHELL_SHEBANG = lazy_pattern(r"#!.*sh\b")
_PLUGIN_FOLDER = lazy_pattern(r"(?:^|/)(?:agents|commands)/")
_PLUGIN_DEPTH = 3


def is_script(snapshot: Snapshot, path: str) -> bool:
    entry = snapshot.entry(path)
    if entry is None or path.endswith(PROSE_SUFFIXES):
        return False
    if entry.mode is Mode.EXECUTABLE or _SCRIPT_SUFFIX.search(path):
        return True
    return (snapshot.read(path) or b"").startswith(b"#!")


class PulledInFiles:
    def __init__(self, snapshot: Snapshot, scope: Scope) -> None:
        self._snapshot = snapshot
        self._scope = scope
        self._uses: dict[str, Use] = {}
        self._named_by: dict[str, set[str]] = {}
        self._visited: set[str] = set()
        loaded = [path for path in snapshot.paths if self._may_name_files(path) and not scope.skips(path)]
        snapshot.fetch(loaded)
        waiting = [(path, project_of(path)) for path in loaded]
        self._visited.update(loaded)
        while waiting:
            waiting += self._follow(*waiting.pop())

    def use_of(self, path: str) -> Use | None:
        if path in self._uses:
            return self._uses[path]
        if path not in self._snapshot.paths or self._scope.skips(path):
            return None
        if is_in_hooks_folder(path) and is_script(self._snapshot, path):  # Another hook may import it.
            return Use.RUN
        if placed := use_by_place(path, self._snapshot.paths):
            return placed.use
        return Use.AVAILABLE if self._skill_of(path) else None

    def direct_users_of(self, path: str) -> set[str]:
        users = set(self._named_by.get(path, ()))
        if skill := self._skill_of(path):
            users.add(skill)
        if placed := use_by_place(path, self._snapshot.paths):
            users.add(placed.owner)
        return users - {path}

    def files_named_by(self, user: str) -> set[str]:
        return {path for path, users in self._named_by.items() if user in users}

    def users_of(self, path: str) -> set[str]:
        """Return the files that pull a file in, directly or through others."""
        users: set[str] = set()
        waiting = [path]
        while waiting:
            found = self.direct_users_of(waiting.pop()) - users
            users |= found
            waiting += found
        return users - {path}

    def _skill_of(self, path: str) -> str | None:
        for folder in PurePosixPath(path).parents[:-1]:
            if f"{folder}/{SKILL_FILE}" in self._snapshot.paths:
                return f"{folder}/{SKILL_FILE}"
        # A skill that is a whole repository has only the folders that the specification names.
        if SKILL_FILE in self._snapshot.paths and path.startswith(("scripts/", "references/", "assets/")):
            return SKILL_FILE
        return None

    def _may_name_files(self, path: str) -> bool:
        if path.endswith((".json", ".jsonc", ".toml")) and settings_places(path):
            return True
        if not path.endswith((".md", ".mdc", ".toml")):
            return False
        if is_in_tool_folder(path) or _PLUGIN_FOLDER.search(path):
            return True
        return self._kind_by_name(path) is not FileKind.PERSONA

    def _kind_by_name(self, path: str) -> FileKind:
        return detect.kind_of(FileProbe(self._snapshot.root / path, b""))

    def _follow(self, path: str, project: str) -> Iterator[tuple[str, str]]:
        """Record what one file names, and yield the files that may name more."""
        for reference in self._references(path):
            for target in self._targets(reference, path, project):
                use = self._use(reference, path, target)
                if use is None:
                    continue
                self._uses[target] = max(use, self._uses.get(target, use))
                self._named_by.setdefault(target, set()).add(path)
                if target not in self._visited:
                    self._visited.add(target)
                    yield target, project

    def _references(self, path: str) -> Iterable[Reference]:
        text = self._text_to_search(path)
        if self._is_shell_script(path):
            return run_by(line for line in text.split("\n") if not line.lstrip().startswith("#"))
        if not path.endswith((*PROSE_SUFFIXES, ".toml")) and not settings_places(path):
            return ()
        # An `@path` in an agent's own prompt is not expanded.
        has_imports = "@" in text and (path in self._uses or self._kind_by_name(path) is not FileKind.PERSONA)
        return references_in(path, text, has_imports)

    def _text_to_search(self, path: str) -> str:
        """A runtime may load a file that is over our limit, or is not text. Search what can be read of it."""
        text = self._snapshot.text(path)
        if text is not None:
            return text
        if settings_places(path) or self._kind_by_name(path) is FileKind.INSTRUCTIONS:
            return (self._snapshot.read(path) or b"").decode(errors="replace")
        return ""

    def _is_shell_script(self, path: str) -> bool:
        if self._uses.get(path) is not Use.RUN:
            return False
        return bool(_SHELL_SUFFIX.search(path) or _SHELL_SHEBANG.match(self._snapshot.text(path) or ""))

    def _use(self, reference: Reference, user: str, target: str) -> Use | None:
        if self._snapshot.closed_part_of(target) or is_script(self._snapshot, target):
            return reference.use
        if self._is_shell_script(user):  # A script names the files that it works on, too.
            return None
        if reference.use is Use.RUN and (target.endswith(PROSE_SUFFIXES) or not settings_places(user)):
            return Use.AVAILABLE
        return reference.use

    def _targets(self, reference: Reference, user: str, project: str) -> set[str]:
        folders = {posixpath.dirname(user), posixpath.dirname(self._snapshot.real_path(user))}
        if reference.use is Use.RUN or self._kind_by_name(user) in (FileKind.COMMAND, FileKind.SKILL):
            # A command starts in the project, or names a file from the root of its plugin.
            folders.add(project)
            folders.update(joined("", str(above)) for above in PurePosixPath(user).parents[:_PLUGIN_DEPTH])
        elif settings_places(user) or is_in_tool_folder(user):
            folders.add(project)
        targets = set()
        for folder in folders:
            path = joined(folder, reference.written)
            if path in self._snapshot.paths:
                targets.add(path)
            elif closed := self._snapshot.closed_part_of(path):
                targets.add(closed)
        return targets
