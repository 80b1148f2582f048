"""The keys of a text's front matter, read and spliced."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.layout import Dialect, lay_out
from persona_tui.formats.front_matter.lines import Section, parse_keys, sections_in
from persona_tui.formats.patch import Patch, line_end, line_start, patched
from persona_tui.formats.yaml_text.splice import Changes, splice
from persona_tui.formats.yaml_text.tree import Node, comments, parse
from persona_tui.model.errors import PersonaError, error_at


class Entry(NamedTuple):
    key: Node
    value: Node
    parent: Node


class Head:
    def __init__(self, text: str, dialect: Dialect) -> None:
        if "\0" in text:
            raise error_at(text, text.index("\0"), "a NUL byte is not text", "remove it")
        self.text = text
        self.layout = layout = lay_out(text, dialect)
        if layout.opener is not None and not layout.is_closed:
            raise error_at(text, layout.opener, "this front matter is not closed", "end it with a `---` line")
        # The opening dashes start a YAML document, so every place is one in the whole text.
        root = parse_keys(text[: layout.end])
        self.fault = root if isinstance(root, PersonaError) else None
        """Why it is not valid YAML."""
        if not isinstance(root, PersonaError):
            self.sections = [Section(0, layout.end, root)]
        elif dialect is Dialect.STRICT:
            raise root
        else:
            self.sections = list(sections_in(text, layout.start, layout.end))
        roots = [section.root for section in self.sections if section.root]
        self.entries = {name: entry for root in roots for name, entry in entries_of(root).items()}

    def find(self, path: Sequence[str]) -> Entry | None:
        entry = self.entries.get(path[0])
        for name in path[1:]:
            entry = entries_of(entry.value).get(name) if entry else None
        return entry

    def notes(self) -> Iterator[str]:
        """Its comments, and any lines that belong to no key."""
        for start, end, root, _ in self.sections:
            start = max(start, self.layout.start)
            if root:
                yield from (note for _, note in comments(self.text, root, start, end))
            else:
                yield from (line.strip() for line in re.findall(r"\S.*", self.text[start:end]))

    def spliced(self, changes: Changes, form: TextForm) -> str:
        """The whole text with these keys set."""
        if not self.fault:
            return patched(self.text, [self.patch(self.sections[0], changes, form)])
        patches = []
        for section in self.sections:
            # Of a key that is written twice the last counts, so that is set, but all are removed.
            own = {
                name: changes[name]
                for name in (entries_of(section.root) if section.root else {})
                if name in changes and (changes[name] is None or self.entries[name].parent is section.root)
            }
            if own:
                patches.append(self.patch(section, own, form))
        added = {name: change for name, change in changes.items() if name not in self.entries}
        last = Section(self.layout.end, self.layout.end)
        return patched(self.text, [*patches, self.patch(last, added, form)])

    def patch(self, section: Section, changes: Changes, form: TextForm) -> Patch:
        """A section afresh. One that was not valid YAML becomes so."""
        text = "" if section.is_literal else self.text[section.start : section.end]
        root = section.root if text and not section.start else parse(text)
        if not _is_emptied(root, changes):
            text = splice(text, root, changes, form)[0]
        elif root:
            start, end = line_start(text, root.start), line_end(text, root.end) + 1
            notes = "".join(f"{note}\n" for _, note in comments(text, root, start, end))
            text = text[:start] + notes + text[end:]
        return Patch(section.start, section.end, text)


def entries_of(node: Node) -> dict[str, Entry]:
    return {key.text: Entry(key, value, node) for key, value in node.entries()}


def _is_emptied(node: Node | None, changes: Changes) -> bool:
    inner = {key.text: value for key, value in node.entries()} if node else {}
    return inner.keys() <= changes.keys() and all(
        _is_emptied(inner.get(name), change) if isinstance(change, Mapping) else change is None
        for name, change in changes.items()
    )
