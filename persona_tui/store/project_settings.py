"""A project's `.persona-tui.yaml`, which holds its budget and what it ignores."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from persona_tui.formats.project_root import is_home
from persona_tui.model.errors import PersonaError, error_at, located
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.suggestions import suggestion
from persona_tui.model.text import quoted
from persona_tui.review.flag import FlagKind
from persona_tui.store.disk import read_file, resolved
from persona_tui.store.yaml_file import YamlFile
from persona_tui.syntax.yaml_tree import Node

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FILE_NAME = ".persona-tui.yaml"
FORMAT_VERSION = 1

_KEYS = ("version", "budget", "ignore")
_ENTRY_KEYS = ("rule", "path")
_RULE_NAMES = frozenset(str(rule) for rule in LintRule)
_FLAG_KINDS = frozenset(str(kind) for kind in FlagKind)
_GROUP_KINDS = (FlagKind.REWRITTEN, FlagKind.SEVERAL)


@dataclass(frozen=True)
class IgnoreEntry:
    name: str
    """The name of a lint rule, or a kind of flag."""
    pattern: str | None = None
    """The files that it covers, written as in `.gitignore`. None covers every file."""

    def covers(self, relative_path: PurePath) -> bool:
        return self.pattern is None or _matches(self.pattern, relative_path)


@dataclass(frozen=True)
class ProjectSettings:
    root: Path | None = None
    """The folder that the file is in. None if the project has no such file."""
    budget: int | None = None
    ignore: tuple[IgnoreEntry, ...] = ()

    def ignores(self, name: str, path: Path) -> bool:
        """Return whether a rule is ignored in a file. A relative path starts at `root`."""
        if self.root and path.is_relative_to(self.root):
            path = path.relative_to(self.root)
        return any(entry.name == name and entry.covers(path) for entry in self.ignore)


def project_settings_path(persona_path: Path) -> Path | None:
    """Return the nearest settings file above a persona. The search ends at its repository's root."""
    return _settings_above(resolved(persona_path.parent))


@once_per_pass
def _settings_above(folder: Path) -> Path | None:
    for candidate in (folder, *folder.parents):
        if os.path.lexists(candidate / FILE_NAME):
            return candidate / FILE_NAME
        if os.path.lexists(candidate / ".git") or is_home(candidate):
            break
    return None


def load_project_settings(persona_path: Path) -> ProjectSettings:
    """Return the settings that apply to a persona. Raise PersonaError if their file is broken."""
    path = project_settings_path(persona_path)
    return _read_settings(path) if path else ProjectSettings()


@once_per_pass
def _read_settings(path: Path) -> ProjectSettings:
    data = read_file(path)
    if data is None:
        raise PersonaError("it is a link to a file that is gone", "repair or remove it", path=path)
    return parse_project_settings(data, path)


def parse_project_settings(data: bytes, path: Path) -> ProjectSettings:
    """Parse the file's bytes, which may come from a commit. `path` gives the root, and is named in errors."""
    file = YamlFile.from_bytes(data, path)
    with located(path):
        version = file.whole_number("version", example=FORMAT_VERSION)
        if version is not None and version != FORMAT_VERSION:
            hint = f"write `version: {FORMAT_VERSION}`, or upgrade persona-tui"
            raise _error_at_key(file, "version", f"version {version} is not one that can be read", hint)
        if file.root:
            _require_known_keys(file, file.root, _KEYS)
        budget = file.whole_number("budget", example=20_000)
        if budget == 0:
            raise _error_at_key(
                file, "budget", "no prompt fits a budget of 0", "remove the key for no budget"
            )
        return ProjectSettings(path.parent, budget, _ignore_entries(file))


def _ignore_entries(file: YamlFile) -> tuple[IgnoreEntry, ...]:
    node = file.node("ignore")
    if node is None or node.is_nothing:
        return ()
    if node.kind != "list":
        raise error_at(file.text, node.start, "ignore must be a list", "write `ignore: [over-budget]`")
    return tuple(_ignore_entry(file, item) for item in node.items)


def _ignore_entry(file: YamlFile, item: Node) -> IgnoreEntry:
    if item.kind != "map":
        return IgnoreEntry(_name(file, item))
    _require_known_keys(file, item, _ENTRY_KEYS)
    values = item.by_key()
    if "rule" not in values:
        raise error_at(
            file.text, item.start, "this entry has no rule", "add one, such as `rule: over-budget`"
        )
    name = _name(file, values["rule"])
    if "path" not in values:
        return IgnoreEntry(name)
    return IgnoreEntry(name, _pattern(file, values["path"]))


def _name(file: YamlFile, node: Node) -> str:
    if node.kind != "scalar" or not node.text:
        raise error_at(file.text, node.start, "one rule's name was expected here", "give one in each entry")
    if node.text == FlagKind.UNREVIEWED:
        problem = "a file that could not be reviewed cannot be ignored"
        raise error_at(file.text, node.start, problem, "remove this entry, and accept that risk instead")
    if node.text in _GROUP_KINDS:
        problem = f"{quoted(node.text)} is a group of flags"
        raise error_at(file.text, node.start, problem, "ignore the kinds of its parts, such as `removed`")
    names = _RULE_NAMES | _FLAG_KINDS
    if node.text in names:
        return node.text
    hint = suggestion(node.text, names, "give the name in brackets after a finding or a flag")
    raise error_at(file.text, node.start, f"there is no rule {quoted(node.text)}", hint)


def _pattern(file: YamlFile, node: Node) -> str:
    hint = 'give one glob from this folder down, with forward slashes, such as "agents/old-*.md"'
    if node.kind != "scalar" or node.is_nothing or not node.text.strip():
        raise error_at(file.text, node.start, "path must be a glob", hint)
    pattern = node.text.strip()
    if pattern.startswith("./"):
        pattern = pattern.removeprefix(".")  # A leading slash stands for the root.
    if pattern.startswith(("!", "#", "../", "~/")) or "\\" in pattern or "{" in pattern:
        raise error_at(file.text, node.start, f"{quoted(node.text)} would match no file", hint)
    try:
        _matches(pattern, PurePath(FILE_NAME))
    except (ValueError, re.error):
        raise error_at(file.text, node.start, f"{quoted(node.text)} is not a valid glob", hint) from None
    return pattern


def _matches(pattern: str, relative_path: PurePath) -> bool:
    return _compiled(pattern).match_file(relative_path)


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Few projects need it, and it is slow to import.

    return GitIgnoreSpec.from_lines([pattern])


def _require_known_keys(file: YamlFile, mapping: Node, known_keys: tuple[str, ...]) -> None:
    """A misspelt `path` would otherwise ignore a rule everywhere."""
    seen_keys = set()
    for key, _ in mapping.entries():
        if key.text not in known_keys:
            problem = f"there is no key {quoted(key.text)} here"
            raise error_at(file.text, key.start, problem, suggestion(key.text, known_keys))
        if key.text in seen_keys:
            raise error_at(file.text, key.start, f"{key.text} is set twice", "keep one")
        seen_keys.add(key.text)


def _error_at_key(file: YamlFile, key: str, problem: str, hint: str) -> PersonaError:
    node = file.node(key)
    return error_at(file.text, node.start if node else 0, problem, hint)
