"""The keys of a settings file, as plain data that can say which line each part is on."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from persona_tui.model.errors import PersonaError
from persona_tui.model.patches import LineNumbers
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax import json_tree
from persona_tui.syntax.jsonc import as_plain_json

DataPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_MAX_RULES = 2_000
# An escaped backslash and a whole pair are matched too, so that they are left alone.
_SURROGATE_ESCAPE = lazy_pattern(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f]\w\w)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Keys:
    """An agent's front matter has this form too, so that one function can read a key in either place."""

    source: str
    """The settings file's name. Empty for an agent's own file."""
    data: Mapping[str, Any]
    line_of: Callable[[DataPath], int] = lambda path: 1

    def get(self, *path: str) -> Any:
        value: Any = self.data
        for key in path:
            if not isinstance(value, Mapping):
                return None
            value = value.get(key)
        return value

    def table(self, *path: str) -> Mapping[str, Any]:
        """Return the map at a path, or an empty one if anything else is there."""
        value = self.get(*path)
        return value if isinstance(value, Mapping) else {}

    def texts(self, *path: str) -> list[str]:
        """Return the list of texts at a path. Raise PersonaError if anything else is there."""
        value = self.get(*path)
        if value is None:
            return []
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise self.wrong_type_error(path, "a list of texts")
        check_rule_count(len(value))
        return value

    def wrong_type_error(self, path: tuple[str, ...], wanted: str) -> PersonaError:
        return PersonaError(f"`{'.'.join(path)}` is not {wanted}", "correct it", line=self.line_of(path))


def parse_keys(name: str, text: str, allows_comments: bool = False) -> Keys:
    """Parse JSON, or TOML if the name says so. Raise PersonaError, with the line, if it is broken."""
    if name.endswith(".toml"):
        from persona_tui.syntax import toml_table  # Only Codex needs it.

        return Keys(name, toml_table.parse(text))
    if allows_comments:
        text = as_plain_json(text)
    if not text.strip():
        return Keys(name, {})
    text = _SURROGATE_ESCAPE.sub(_printable_escape, text)
    root = json_tree.parse(text)
    if not root.is_object:
        raise PersonaError("this is not a JSON object", "put its keys inside { and }", line=1)
    return Keys(name, root.value, partial(_line_in_json, root, LineNumbers(text)))


def check_rule_count(count: int) -> None:
    """Rules are compared in pairs, so there must not be too many."""
    if count > _MAX_RULES:
        raise PersonaError(f"it is over the limit of {_MAX_RULES:,} rules", "shorten it")


def _printable_escape(match: re.Match[str]) -> str:
    """JSON can escape half of a surrogate pair, which cannot be printed."""
    return r"\ufffd" if match["lone"] else match[0]


def _line_in_json(root: json_tree.Node, lines: LineNumbers, path: DataPath) -> int:
    member = json_tree.Member("", root.start, root)
    for step in path:
        if isinstance(step, int):
            member = member.node.members[step]
        else:
            member = member.node.entries[step]
    return lines.at(member.start)
