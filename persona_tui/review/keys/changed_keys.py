"""Judging every key that changed, by its format's table. A key that the table lacks is not understood."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pkgutil import resolve_name

from persona_tui.model.key_data import KeyChange, KeyData, KeyPath, file_change, items_in_value
from persona_tui.model.key_meanings import IN_PROSE, KeyFacts, Meaning, Outcome, Verdict

SAME_MEANING = "same meaning"


class KeyTable:
    """A format's facts as a tree, with a level for each key of a path."""

    def __init__(self) -> None:
        self.meaning: Meaning | None = None
        self.branches: dict[str, KeyTable] = {}

    def find(self, path: KeyPath) -> "KeyTable | None":
        """A key's own name wins over a pattern."""
        if not path:
            return self
        if path[0] in self.branches:
            return self.branches[path[0]].find(path[1:])
        for pattern, branch in self.branches.items():
            if "*" in pattern and fnmatchcase(path[0], pattern):
                return branch.find(path[1:])
        return None


@cache
def key_table(facts_name: str) -> KeyTable:
    facts: KeyFacts = resolve_name(facts_name)
    root = KeyTable()
    for path, meaning in facts.items():
        table = root
        for name in path.split("/"):
            table = table.branches.setdefault(name, KeyTable())
        table.meaning = meaning
    return root


def key_verdicts(old: KeyData, new: KeyData, table: KeyTable) -> Iterator[Verdict]:
    """Yield at least one verdict for each key whose value differs, except the fields of prose."""
    for change in file_change(old, new).children():
        yield from _verdicts(change, table)


def _verdicts(change: KeyChange, table: KeyTable) -> Iterator[Verdict]:
    known = table.find(change.path)
    is_in_both = isinstance(change.old, dict) and isinstance(change.new, dict)
    parts: list[Verdict | KeyChange]
    if known and known.meaning is IN_PROSE:
        return
    if known and known.meaning:
        parts = list(known.meaning.judge(change))
    elif is_in_both or (known and change.is_between_maps):
        parts = list(change.children())
    elif _is_same_list(change):
        parts = []
    else:
        parts = [Verdict(change, Outcome.UNKNOWN)]

    if not parts and change.old != change.new:
        yield Verdict(change, Outcome.HARMLESS, SAME_MEANING)
    for part in parts:
        if isinstance(part, Verdict):
            yield part
        else:
            yield from _verdicts(part, table)


def _is_same_list(change: KeyChange) -> bool:
    """Whether a top-level list was only reordered or respelled. Order matters to options and negations."""
    has_list = isinstance(change.old, list) or isinstance(change.new, list)
    old = items_in_value(change.old, has_spaces=True)
    new = items_in_value(change.new, has_spaces=True)
    if len(change.path) > 1 or not has_list or not old or not new:
        return False
    if any(item.startswith(("-", "!")) for item in old):
        return old == new
    return sorted(old) == sorted(new)
