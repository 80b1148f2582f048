"""The `personas` list in the front matter of Bastion's USER.md. All else in that file is left as it is.

Bastion scans the list line by line, so it stays in block style, with `slug` first in each entry.
"""

import re
from collections.abc import Iterator, Mapping
from textwrap import indent

from persona_tui.formats.roster import Roster
from persona_tui.model.blocks import BASE_WEIGHT, CURRENT_WEIGHT, DEFAULT_WEIGHT
from persona_tui.model.errors import error_at
from persona_tui.model.fields import Values, number_in
from persona_tui.model.patches import column, line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_splice import Change, splice
from persona_tui.syntax.yaml_tree import Node, parse

_OPENER = lazy_pattern(r"\s*---[ \t\r]*\n")
_CLOSER = lazy_pattern(r"^---", re.MULTILINE)
_NULLS = ("", "~", "null")
_DEFAULT_INDENT = 2


class UserFile(Roster):
    file_name = "USER.md"
    empty_text = "---\npersonas: []\n---\n"

    def __init__(self, text: str) -> None:
        if not _OPENER.match(text):
            text = f"---\n---\n{text}"
        self.text = text
        closer = _CLOSER.search(text, text.index("---") + len("---"))
        if closer is None:
            raise error_at(text, 0, "the front matter is not closed", "end it with a line of `---`")
        self._front_matter_end = closer.start()
        self._key, self._list = _personas_in(text, self._front_matter_end)
        self._entries = _entries_by_slug(text, self._list)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, slug: str) -> bool:
        return slug in self._entries

    def live_weight(self, slug: str) -> float | None:
        if slug not in self:
            return None
        node = self._entries[slug]
        written = _text_of(node, "current_weight")
        weight = number_in(written)
        if weight is None and written not in _NULLS:
            problem = f"the current_weight of {slug} is not a number"
            raise error_at(self.text, node.start, problem, "write one such as 0.5")
        return weight

    def entry(self, slug: str) -> str | None:
        """Return an entry's lines as a YAML map of its own."""
        if slug not in self:
            return None
        node = self._entries[slug]
        lines = self.text[node.start : line_end(self.text, node.end)]
        depth = column(self.text, node.start)
        return re.sub(f"\n {{0,{depth}}}", "\n", lines)

    def with_persona(
        self, slug: str, values: Values, old_slug: str, archived_entry: str | None
    ) -> "UserFile":
        roster = self
        listed_as = slug
        if old_slug != slug and old_slug in self:
            # An entry under the new slug can only be that of a persona that was deleted by hand.
            roster = self.without(slug)
            listed_as = old_slug
        weight = values[BASE_WEIGHT]
        if not isinstance(weight, float):
            weight = DEFAULT_WEIGHT
        changes: dict[str, Change] = {"slug": slug, "name": values["name"] or slug, "base_weight": weight}
        entry = roster.entry(listed_as) or archived_entry or ""
        if not entry:
            # Only a new entry gets a live weight. After that, Bastion changes it.
            live_weight = values[CURRENT_WEIGHT]
            changes["current_weight"] = weight if live_weight is None else live_weight
        return roster.with_entry(listed_as, entry, changes)

    def with_entry(self, slug: str, entry: str, changes: Mapping[str, Change]) -> "UserFile":
        """Apply the changes to `entry`, and put it in place of the one with this slug, or else add it."""
        lines = _changed_entry(entry, changes).rstrip("\n")
        new_slug = str(changes["slug"])
        node = self._entries.get(slug)
        if node is None:
            return self._with_added(new_slug, lines)
        must_move_up = new_slug != slug and self._last_offset_for(new_slug) < self._line_start_of(node)
        if must_move_up:
            return self.without(slug)._with_added(new_slug, lines)
        indented = _indented_after_first(lines, column(self.text, node.start))
        return self._patched(node.start, line_end(self.text, node.end), indented)

    def without(self, slug: str) -> "UserFile":
        if slug not in self or self._key is None or self._list is None:
            return self
        node = self._entries[slug]
        previous_line_end = self._line_start_of(node) - 1
        shorter = self._patched(previous_line_end, line_end(self.text, node.end), "")
        if len(self._list.items) > 1:
            return shorter
        after_colon = self.text.index(":", self._key.end) + 1
        return shorter._patched(after_colon, after_colon, " []")

    def _with_added(self, slug: str, lines: str) -> "UserFile":
        if self._key is None or self._list is None:
            item = _list_item(lines, _DEFAULT_INDENT)
            return self._patched(self._front_matter_end, self._front_matter_end, f"personas:\n{item}")
        list_end = line_end(self.text, self._list.end)
        if not self._entries:
            # The empty value, such as `[]`, goes, and a comment after it stays.
            comment = self.text[self._list.end : list_end]
            item = _list_item(lines, _DEFAULT_INDENT)
            return self._patched(self._key.end, list_end + 1, f":{comment}\n{item}")
        offset = min(self._last_offset_for(slug), list_end + 1)
        return self._patched(offset, offset, _list_item(lines, column(self.text, self._list.start)))

    def _last_offset_for(self, slug: str) -> int:
        """Return the last offset for a slug. Bastion matches by prefix, so `dev` must precede `dev-2`."""
        offset = len(self.text)
        for other_slug, node in self._entries.items():
            if other_slug.startswith(slug):
                offset = min(offset, self._line_start_of(node))
        return offset

    def _line_start_of(self, entry: Node) -> int:
        """Return the start of the line that has an entry's dash."""
        return line_start(self.text, self.text.rindex("-", 0, entry.start))

    def _patched(self, start: int, end: int, text: str) -> "UserFile":
        return UserFile(self.text[:start] + text + self.text[end:])


def _personas_in(text: str, front_matter_end: int) -> tuple[Node | None, Node | None]:
    """Return the key `personas` and its value, if the front matter has them."""
    root = parse(text[:front_matter_end])
    if root is None:
        return None, None
    if root.kind != "map" or root.style:
        raise error_at(text, root.start, "keys were expected here", "write `key: value` lines")
    for key, value in root.pairs:
        if key.text == "personas":
            return key, value
    return None, None


def _entries_by_slug(text: str, personas: Node | None) -> dict[str, Node]:
    if personas is None or _is_empty(personas):
        return {}
    is_block_list = personas.kind == "list" and not personas.style
    if not is_block_list or any(item.kind != "map" or item.is_alias for item in personas.items):
        raise error_at(text, personas.start, "Bastion cannot read this list", "start each with `- slug: `")
    # Reversed, so that the first entry with a slug is the one that is kept.
    return {_text_of(item, "slug"): item for item in reversed(personas.items)}


def _changed_entry(entry: str, changes: Mapping[str, Change]) -> str:
    """Write the values that differ. One that is equal stays as it was written."""
    root = parse(entry)
    differing = {}
    for key, value in changes.items():
        if root is None or not _is_equal(_text_of(root, key), value):
            differing[key] = value
    if not differing:
        return entry
    return splice(entry, root, differing)[0]


def _list_item(lines: str, dash_column: int) -> str:
    prefix = " " * dash_column + "- "
    return f"{prefix}{_indented_after_first(lines, len(prefix))}\n"


def _indented_after_first(lines: str, depth: int) -> str:
    return indent(lines, " " * depth).lstrip(" ")


def _is_empty(node: Node) -> bool:
    if node.kind == "list":
        return not node.items
    return node.is_nothing


def _text_of(entry: Node, key: str) -> str:
    for name, value in entry.pairs:
        if name.text == key:
            return value.text
    return ""


def _is_equal(written: str, value: Change) -> bool:
    if isinstance(value, float):
        return number_in(written) == value
    return written == value
