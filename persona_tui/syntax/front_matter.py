"""The keys in a Markdown text's front matter, which can be read and set even where it is not valid YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.patches import Patch, line_end, line_start, patched
from persona_tui.syntax.front_matter_layout import Dialect, find_layout
from persona_tui.syntax.front_matter_sections import YamlSection, parse_keys, split_into_sections
from persona_tui.syntax.yaml_splice import Changes, splice
from persona_tui.syntax.yaml_tree import Node, comments, odd_indent_error, parse, refuse_nul

# Detection parses the front matter, and reading then does so again. Nothing changes these nodes.
_parse_keys_cached = once_per_pass(lru_cache(maxsize=2)(parse_keys))


class KeyValue(NamedTuple):
    """A key with its value, and the map that holds them."""

    key: Node
    value: Node
    parent: Node


class FrontMatter:
    def __init__(self, text: str, dialect: Dialect) -> None:
        refuse_nul(text)
        layout = find_layout(text, dialect)
        if layout.opener is not None and not layout.is_closed:
            raise error_at(text, layout.opener, "this front matter is not closed", "end it with a `---` line")
        self.text = text
        self.layout = layout
        self.error: PersonaError | None = None
        """Why it is not valid YAML."""
        # The opening dashes start a YAML document, so the nodes' offsets are into the whole text.
        root_or_error = _parse_keys_cached(text[: layout.end])
        if not isinstance(root_or_error, PersonaError):
            self.sections = [YamlSection(0, layout.end, root_or_error)]
        elif dialect is Dialect.STRICT:
            raise root_or_error
        else:
            self.error = root_or_error
            self.sections = list(split_into_sections(text, layout.start, layout.end))
        self.entries: dict[str, KeyValue] = {}
        for section in self.sections:
            if section.root:
                self.entries |= entries_of(section.root)

    def find(self, path: Sequence[str]) -> KeyValue | None:
        entry = self.entries.get(path[0])
        for name in path[1:]:
            if entry is None:
                return None
            entry = entries_of(entry.value).get(name)
        return entry

    def odd_indent_errors(self) -> Iterator[PersonaError]:
        """Yield an error for each section that is indented with a no-break space or the like."""
        for section in self.sections:
            root = section.root
            if root and section.is_literal:
                root = Node("scalar", root.start, root.end)  # Its quotes are unknown, so all of it counts.
            if error := odd_indent_error(self.text, root):
                yield error

    def comments(self) -> Iterator[str]:
        """Yield its comments, and any lines that belong to no key."""
        for section in self.sections:
            start = max(section.start, self.layout.start)
            if section.root:
                for _, comment in comments(self.text, section.root, start, section.end):
                    yield comment
            else:
                for line in re.findall(r"\S.*", self.text[start : section.end]):
                    yield line.strip()

    def spliced(self, changes: Changes, encoding: Encoding) -> str:
        """Return the whole text with these keys set."""
        if not self.error:
            return patched(self.text, [self.patch(self.sections[0], changes, encoding)])
        patches = []
        for section in self.sections:
            if section_changes := self._changes_in(section, changes):
                patches.append(self.patch(section, section_changes, encoding))
        added = {name: change for name, change in changes.items() if name not in self.entries}
        new_section = YamlSection(self.layout.end, self.layout.end)
        patches.append(self.patch(new_section, added, encoding))
        return patched(self.text, patches)

    def patch(self, section: YamlSection, changes: Changes, encoding: Encoding) -> Patch:
        """Return a patch that sets keys in one section. A literal section becomes valid YAML."""
        text = "" if section.is_literal else self.text[section.start : section.end]
        if text and section.start == 0:
            root = section.root
        else:
            root = parse(text, allow_odd_indent=True)  # The offsets must be into the section's own text.
        if not _is_emptied(root, changes):
            text, _ = splice(text, root, changes, encoding)
        elif root:
            text = _without_keys(text, root)
        return Patch(section.start, section.end, text)

    def _changes_in(self, section: YamlSection, changes: Changes) -> Changes:
        """Return the changes to a section. Only a key's last copy is set, but every copy is removed."""
        if section.root is None:
            return {}
        section_changes = {}
        for name in entries_of(section.root):
            is_last_copy = self.entries[name].parent is section.root
            if name in changes and (changes[name] is None or is_last_copy):
                section_changes[name] = changes[name]
        return section_changes


def entries_of(node: Node) -> dict[str, KeyValue]:
    return {key.text: KeyValue(key, value, node) for key, value in node.entries()}


def _without_keys(text: str, root: Node) -> str:
    """Remove the lines of a map, but keep their comments."""
    start = line_start(text, root.start)
    end = line_end(text, root.end) + 1
    kept_comments = "".join(f"{comment}\n" for _, comment in comments(text, root, start, end))
    return text[:start] + kept_comments + text[end:]


def _is_emptied(node: Node | None, changes: Changes) -> bool:
    """Return whether the changes leave a map with no keys."""
    old_values = node.by_key() if node else {}
    if not old_values.keys() <= changes.keys():
        return False
    for name, change in changes.items():
        if isinstance(change, Mapping):
            is_removed = _is_emptied(old_values.get(name), change)
        else:
            is_removed = change is None
        if not is_removed:
            return False
    return True
