"""Writing values into YAML text. Only their own spans change, and the result is read back to check it."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patches import Patch, column, line_end, line_start, patched
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_lists import block_list_patch, flow_list_patch
from persona_tui.syntax.yaml_scalars import Scalar, ScalarWriter, canonical
from persona_tui.syntax.yaml_tree import Node, comments, parse
from persona_tui.syntax.yaml_values import typed_text

Change: TypeAlias = "Scalar | tuple[str, ...] | Changes | None"
"""A key's new value. A tuple is a list, a mapping changes the keys inside it, and None removes the key."""
Changes: TypeAlias = Mapping[str, Change]

# The colon after a key, with any anchor or tag of its value.
_COLON = lazy_pattern(r"\s*:(?: +[&!]\S*)*")


def splice(
    text: str, root: Node | None, changes: Changes, encoding: Encoding | None = None
) -> tuple[str, Node]:
    """Set the keys in `changes`, where None removes a key. Return the new text and its tree."""
    changes = _pruned(root, changes)
    # Try the styles that the file has first. If that does not read back, quote every new value.
    for always_quote in (False, True):
        writer = _Writer(ScalarWriter(text, encoding or Encoding(), always_quote), root)
        result = patched(text, writer.document(changes))
        try:
            new_root = parse(result, allow_odd_indent=True)
        except PersonaError:
            continue
        if new_root and _is_written(result, new_root, root, changes):
            return result, new_root
    raise _cannot_change_error(text, root, changes)


def value_patch(scalars: ScalarWriter, root: Node, key: Node, old: Node, change: Change) -> Patch:
    """Return one patch that replaces the value of a key of `root`."""
    indent = None if root.style else column(scalars.source, key.start)
    patches = list(_Writer(scalars, root).value(key, old, change, indent))
    start = patches[0].start
    end = patches[-1].end
    relative_patches = [Patch(patch.start - start, patch.end - start, patch.text) for patch in patches]
    return Patch(start, end, patched(scalars.source[start:end], relative_patches))


def _values_by_key(node: Node | None) -> dict[str, Node]:
    return node.by_key() if node else {}


def _pruned(node: Node | None, changes: Changes) -> Changes:
    """Return the changes without removals of absent keys, and with emptied blocks removed whole."""
    old_values = _values_by_key(node)
    pruned: dict[str, Change] = {}
    for name, change in changes.items():
        old = old_values.get(name)
        new = change
        if isinstance(change, Mapping):
            inner_changes = _pruned(old, change)
            if not inner_changes:
                continue
            new = inner_changes if _keys_after(old, inner_changes) else None
        if new is not None or old:
            pruned[name] = new
    return pruned


def _is_written(text: str, new: Node, old: Node | None, wanted: Change) -> bool:
    """Return whether `new` is `old` with exactly the wanted changes."""
    if isinstance(wanted, tuple):
        return new.kind == "list" and tuple(typed_text(text, item) for item in new.items) == wanted
    if not isinstance(wanted, Mapping):
        return wanted is not None and new.kind == "scalar" and new.text == canonical(wanted)
    old_values = _values_by_key(old)
    new_values = new.by_key()
    if new_values.keys() != _keys_after(old, wanted):
        return False
    for key, value in new_values.items():
        if key in wanted:
            is_right = _is_written(text, value, old_values.get(key), wanted[key])
        else:
            is_right = value.data() == old_values[key].data()
        if not is_right:
            return False
    return True


def _keys_after(node: Node | None, changes: Changes) -> set[str]:
    """Return the keys that a map has once the changes are made."""
    removed = {key for key, change in changes.items() if change is None}
    return (_values_by_key(node).keys() | changes.keys()) - removed


def _cannot_change_error(text: str, root: Node | None, changes: Changes) -> PersonaError:
    keys = []
    if root:
        for key, _ in root.entries():
            # The version changes with every save, so it is not what the user tried to change.
            if key.text in changes and key.text != "version":
                keys.append(key)
    names = ", ".join(key.text for key in keys) or ", ".join(changes)
    if root and root.has_alias:
        reason = "an alias elsewhere in the file shares its value and would change too"
    else:
        reason = "the way it is written leaves no safe place for the new value"
    offset = keys[0].start if keys else 0
    return error_at(
        text, offset, f"{names} cannot be changed here, because {reason}", "edit it in the source"
    )


class _Writer:
    """Makes the patches for changes. An `indent` is the column of a key, or None inside brackets."""

    def __init__(self, scalars: ScalarWriter, root: Node | None) -> None:
        self.scalars = scalars
        self.text = scalars.source
        self.root = root

    def document(self, changes: Changes) -> Iterator[Patch]:
        if self.root:
            yield from self._map(self.root, changes)
            return
        lines = self._block_entries(changes, 0) + "\n"
        if not self.text or self.text.endswith("\n"):
            lines = lines[1:]
        yield Patch(len(self.text), len(self.text), lines)

    def value(self, key: Node, old: Node, change: Change, indent: int | None) -> Iterator[Patch]:
        """Yield the patches that change one key's value. A map or a list is changed in place if it can be."""
        colon = _COLON.match(self.text, key.end)
        after_colon = colon.end() if colon else key.end
        was_map = old.kind == "map" and not old.is_alias
        was_list = old.kind == "list" and not old.is_alias
        if isinstance(change, Mapping) and was_map and (old.pairs or indent is None):
            yield from self._map(old, change)
        elif isinstance(change, tuple) and was_list and not old.style:
            if not change:
                yield Patch(after_colon, after_colon, " []")
            yield block_list_patch(self.scalars, old, change)
        elif isinstance(change, tuple) and was_list and old.end - old.start > len("[]"):
            yield flow_list_patch(self.scalars, old, change)
        else:
            yield self._replacement(old, after_colon, change, indent)

    def _replacement(self, old: Node, after_colon: int, change: Change, indent: int | None) -> Patch:
        """Return a patch that replaces a value whole."""
        space = " " if old.start == after_colon else ""
        if not isinstance(change, tuple | Mapping):
            value_indent = None if indent is None else indent + 2
            return Patch(old.start, old.end, space + self.scalars.write(change, old, value_indent))
        is_comma_list = old.is_plain and "," in old.text
        if indent is None or not change or is_comma_list:
            return Patch(old.start, old.end, space + self._flow(change))
        # The new value goes on the lines below. The comments around the old one stay above it.
        end = line_end(self.text, old.end)
        before_value = self.text[after_colon : old.start].rstrip()
        kept = before_value + self.scalars.header(old).comment + self.text[old.end : end]
        return Patch(after_colon, end, kept + self._block(change, indent))

    def _map(self, node: Node, changes: Changes) -> Iterator[Patch]:
        removed = {name for name, change in changes.items() if change is None}
        kept_values = [value for key, value in node.pairs if key.text not in removed]
        for index, (key, value) in enumerate(node.pairs):
            if key.text in removed and node.style:
                is_before_kept = bool(kept_values) and kept_values[-1].end > value.end
                yield _without_flow_pair(node, index, is_before_kept)
            elif key.text in removed:
                yield self._without_lines(key, value)
            elif key.text in changes:
                indent = None if node.style else self._indent(node)
                yield from self.value(key, value, changes[key.text], indent)

        not_new = removed | {key.text for key, _ in node.pairs}
        added = {name: change for name, change in changes.items() if name not in not_new}
        if added and node.style:
            yield self._append_to_flow_map(node, added, needs_comma=bool(kept_values))
        elif added:
            yield self._append_to_block_map(node, added)

    def _without_lines(self, key: Node, value: Node) -> Patch:
        """Return a patch that removes a key's lines but keeps their comments."""
        start = line_start(self.text, key.start)
        end = line_end(self.text, value.end)
        margin = "\n" + " " * self._indent(key)
        kept_comments = "".join(margin + comment for _, comment in comments(self.text, value, key.end, end))
        if start == 0:
            return Patch(0, end, kept_comments[1:])
        return Patch(start - 1, end, kept_comments)

    def _append_to_flow_map(self, node: Node, added: Changes, needs_comma: bool) -> Patch:
        offset = node.start + 1
        quote = ""
        if node.pairs:
            first_key, _ = node.pairs[0]
            _, last_value = node.pairs[-1]
            quote = first_key.style
            offset = last_value.end
        comma = ", " if needs_comma else ""
        return Patch(offset, offset, comma + self._flow_pairs(added, quote))

    def _append_to_block_map(self, node: Node, added: Changes) -> Patch:
        lines = self._block_entries(added, self._indent(node))
        offset = line_end(self.text, node.end)
        *_, last_node = node.walk()
        if last_node.is_block_scalar and offset == len(self.text):
            # A line end after this block scalar would become part of its text, so insert above its key.
            last_key, _ = node.pairs[-1]
            offset = line_start(self.text, last_key.start)
            return Patch(offset, offset, lines[1:] + "\n")
        if last_node.is_block_scalar and last_node.text.endswith("\n\n"):
            # The blank lines below it are part of its text.
            while self.text.startswith("\n\n", offset):
                offset += 1
        return Patch(offset, offset, lines)

    def _block_entries(self, changes: Changes, indent: int) -> str:
        """Return the source of new keys with their values. Each starts with a line break."""
        margin = "\n" + " " * indent
        entries = []
        for name, change in changes.items():
            key = self.scalars.write(name, None, None)
            entries.append(f"{margin}{key}:{self._block(change, indent)}")
        return "".join(entries)

    def _block(self, change: Change, indent: int) -> str:
        """Return the text after the colon of a key in column `indent`."""
        if not isinstance(change, tuple | Mapping):
            return " " + self.scalars.write(change, None, indent + 2)
        if not change:
            return " " + self._flow(change)
        if isinstance(change, Mapping):
            return self._block_entries(change, indent + 2)
        dash_column = indent + self._list_step()
        dash = "\n" + " " * dash_column + "- "
        return "".join(dash + self.scalars.write(item, None, dash_column + 2) for item in change)

    def _flow(self, change: Change, quote: str = "") -> str:
        """Return a value's source on one line, with brackets for a list or a map."""
        if isinstance(change, tuple):
            return "[" + ", ".join(self._flow(item, quote) for item in change) + "]"
        if isinstance(change, Mapping):
            return "{" + self._flow_pairs(change, quote) + "}"
        return self.scalars.write(change, None, None, quote)

    def _flow_pairs(self, changes: Changes, quote: str) -> str:
        pairs = []
        for key, value in changes.items():
            pairs.append(f"{self._flow(key, quote)}: {self._flow(value, quote)}")
        return ", ".join(pairs)

    def _indent(self, node: Node) -> int:
        return column(self.text, node.start)

    def _list_step(self) -> int:
        """Return how far this file indents a list under its key."""
        if self.root:
            for _, value in self.root.pairs:
                if value.kind == "list" and not value.style and not value.is_alias:
                    return self._indent(value) - self._indent(self.root)
        return 2


def _without_flow_pair(node: Node, index: int, is_before_kept: bool) -> Patch:
    """Return a patch that removes a pair with one comma: the one after it, if a later pair stays."""
    key, value = node.pairs[index]
    if is_before_kept:
        next_key, _ = node.pairs[index + 1]
        return Patch(key.start, next_key.start, "")
    if index == 0:
        return Patch(key.start, value.end, "")
    _, previous_value = node.pairs[index - 1]
    return Patch(previous_value.end, value.end, "")
