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
from persona_tui.syntax.yaml_splice import Change, splice
from persona_tui.syntax.yaml_tree import Node, parse

_CLOSER = re.compile(r"^---", re.MULTILINE)
_NULLS = ("", "~", "null")


class UserFile(Roster):
    file_name = "USER.md"
    empty_text = "---\npersonas: []\n---\n"
    _key: Node | None
    _list: Node | None

    def __init__(self, text: str) -> None:
        if not re.match(r"\s*---[ \t\r]*\n", text):
            text = f"---\n---\n{text}"
        closer = _CLOSER.search(text, text.index("---") + 3)
        if closer is None:
            raise error_at(text, 0, "the front matter is not closed", "end it with a line of `---`")
        self.text, self._end = text, closer.start()
        root = parse(text[: self._end])
        if root and (root.kind != "map" or root.style):
            raise error_at(text, root.start, "keys were expected here", "write `key: value` lines")
        pairs = (pair for pair in (root.pairs if root else []) if pair[0].text == "personas")
        self._key, self._list = next(pairs, (None, None))
        self._entries: dict[str, Node] = {}
        if (node := self._list) and not _is_empty(node):
            if node.kind != "list" or node.style or any(i.kind != "map" or i.is_alias for i in node.items):
                raise error_at(
                    text, node.start, "Bastion cannot read this list", "start each with `- slug: `"
                )
            self._entries = {_text_of(item, "slug"): item for item in reversed(node.items)}

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, slug: str) -> bool:
        return slug in self._entries

    def live_weight(self, slug: str) -> float | None:
        written = _text_of(self._entries[slug], "current_weight") if slug in self else ""
        if (weight := number_in(written)) is None and written not in _NULLS:
            problem = f"the current_weight of {slug} is not a number"
            raise error_at(self.text, self._entries[slug].start, problem, "write one such as 0.5")
        return weight

    def entry(self, slug: str) -> str | None:
        """Return an entry's lines as a YAML map of its own."""
        if slug not in self:
            return None
        node = self._entries[slug]
        margin = re.compile(f"\n {{0,{column(self.text, node.start)}}}")
        return margin.sub("\n", self.text[node.start : line_end(self.text, node.end)])

    def with_persona(
        self, slug: str, values: Values, old_slug: str, archived_entry: str | None
    ) -> "UserFile":
        roster, listed_as = self, slug
        if old_slug != slug and old_slug in self:
            # An entry under the new slug can only be that of a persona that was deleted by hand.
            roster, listed_as = self.without(slug), old_slug
        weight = values[BASE_WEIGHT] if isinstance(values[BASE_WEIGHT], float) else DEFAULT_WEIGHT
        changes: dict[str, Change] = {"slug": slug, "name": values["name"] or slug, "base_weight": weight}
        entry = roster.entry(listed_as) or archived_entry or ""
        if not entry:
            # Only a new entry gets a live weight. After that, Bastion changes it.
            changes["current_weight"] = weight if values[CURRENT_WEIGHT] is None else values[CURRENT_WEIGHT]
        return roster.with_entry(listed_as, entry, changes)

    def with_entry(self, slug: str, entry: str, changes: Mapping[str, Change]) -> "UserFile":
        """Apply the changes to `entry`, and put it in place of the one with this slug, or else add it."""
        root = parse(entry)
        differing = {k: v for k, v in changes.items() if not root or not _is_equal(_text_of(root, k), v)}
        lines = (splice(entry, root, differing)[0] if differing else entry).rstrip("\n")
        node, new = self._entries.get(slug), str(changes["slug"])
        if node is None or (new != slug and self._last_offset_for(new) < self._line_start_of(node)):
            return self.without(slug)._added(new, lines)
        margin = " " * column(self.text, node.start)
        return self._patched(node.start, line_end(self.text, node.end), indent(lines, margin).lstrip(" "))

    def without(self, slug: str) -> "UserFile":
        if not (slug in self and self._key and self._list):
            return self
        node = self._entries[slug]
        shorter = self._patched(self._line_start_of(node) - 1, line_end(self.text, node.end), "")
        after_colon = self.text.index(":", self._key.end) + 1
        return shorter if len(self._list.items) > 1 else shorter._patched(after_colon, after_colon, " []")

    def _added(self, slug: str, lines: str) -> "UserFile":
        margin = " " * (column(self.text, self._list.start) if self._entries and self._list else 2)
        item = f"{margin}- {indent(lines, margin + '  ').lstrip(' ')}\n"
        if not (self._key and self._list):
            return self._patched(self._end, self._end, f"personas:\n{item}")
        end = line_end(self.text, self._list.end)
        if not self._entries:
            return self._patched(self._key.end, end + 1, f":{self.text[self._list.end : end]}\n{item}")
        at = min(self._last_offset_for(slug), end + 1)
        return self._patched(at, at, item)

    def _last_offset_for(self, slug: str) -> int:
        """Return the last offset for a slug. Bastion matches by prefix, so `dev` must precede `dev-2`."""
        longer = (
            self._line_start_of(node) for other, node in self._entries.items() if other.startswith(slug)
        )
        return min(longer, default=len(self.text))

    def _line_start_of(self, node: Node) -> int:
        return line_start(self.text, self.text.rindex("-", 0, node.start))

    def _patched(self, start: int, end: int, text: str) -> "UserFile":
        return UserFile(self.text[:start] + text + self.text[end:])


def _is_empty(node: Node) -> bool:
    return not node.items if node.kind == "list" else node.is_nothing


def _text_of(entry: Node, key: str) -> str:
    return next((value.text for name, value in entry.pairs if name.text == key), "")


def _is_equal(written: str, value: Change) -> bool:
    return number_in(written) == value if isinstance(value, float) else written == value
