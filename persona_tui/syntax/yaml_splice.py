"""Writing values into YAML text. Only their own spans change, and the result is read back to check it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.patches import Patch, column, line_end, line_start, patched
from persona_tui.model.sequences import differences, matches
from persona_tui.syntax.yaml_tree import Node, comments, parse
from persona_tui.syntax.yaml_values import Scalar, ScalarWriter, canonical, typed_text

Change: TypeAlias = "Scalar | tuple[str, ...] | Changes | None"
Changes: TypeAlias = Mapping[str, Change]

_COLON = re.compile(r"\s*:(?: +[&!]\S*)*")
_DASH_LINE = re.compile(r"^ *-", re.MULTILINE)


def splice(
    text: str, root: Node | None, changes: Changes, encoding: Encoding | None = None
) -> tuple[str, Node]:
    """Set the keys in `changes`, where None removes a key. Return the new text and its tree."""
    changes = _pruned(root, changes)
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
    start, end = patches[0].start, patches[-1].end
    moved = (Patch(patch.start - start, patch.end - start, patch.text) for patch in patches)
    return Patch(start, end, patched(scalars.source[start:end], moved))


def _pruned(node: Node | None, changes: Changes) -> Changes:
    """Return the changes without removals of absent keys, and with emptied blocks removed whole."""
    written = node.by_key() if node else {}
    result: dict[str, Change] = {}
    for name, change in changes.items():
        old = written.get(name)
        if isinstance(change, Mapping):
            change = _pruned(old, change)
            if not change:
                continue
            if not _keys_after(old, change):
                change = None
        if change is not None or old:
            result[name] = change
    return result


def _is_written(text: str, new: Node, old: Node | None, wanted: Change) -> bool:
    """Return whether `new` is `old` with exactly the wanted changes."""
    if isinstance(wanted, tuple):
        return new.kind == "list" and tuple(typed_text(text, item) for item in new.items) == wanted
    if not isinstance(wanted, Mapping):
        return wanted is not None and new.kind == "scalar" and new.text == canonical(wanted)
    before = old.by_key() if old else {}
    after = new.by_key()
    return after.keys() == _keys_after(old, wanted) and all(
        _is_written(text, value, before.get(key), wanted[key])
        if key in wanted
        else value.data() == before[key].data()
        for key, value in after.items()
    )


def _keys_after(node: Node | None, changes: Changes) -> set[str]:
    keys = {*(node.by_key() if node else ()), *changes}
    return keys - {key for key, change in changes.items() if change is None}


def _cannot_change_error(text: str, root: Node | None, changes: Changes) -> PersonaError:
    keys = [key for key, _ in root.entries() if key.text in changes and key.text != "version"] if root else []
    names = ", ".join(key.text for key in keys) or ", ".join(changes)
    if root and root.has_alias:
        reason = "an alias elsewhere in the file shares its value and would change too"
    else:
        reason = "the way it is written leaves no safe place for the new value"
    problem = f"{names} cannot be changed here, because {reason}"
    return error_at(text, keys[0].start if keys else 0, problem, "edit it in the source")


class _Writer:
    def __init__(self, scalars: ScalarWriter, root: Node | None) -> None:
        self.scalars = scalars
        self.text = scalars.source
        self.root = root

    def document(self, changes: Changes) -> Iterator[Patch]:
        if self.root:
            yield from self._map(self.root, changes)
        else:
            lines = self._block_entries(changes, 0) + "\n"
            end = len(self.text)
            yield Patch(end, end, lines if self.text[-1:] not in ("", "\n") else lines[1:])

    def _map(self, node: Node, changes: Changes) -> Iterator[Patch]:
        kept = [value for key, value in node.pairs if changes.get(key.text, "") is not None]
        for index, (key, value) in enumerate(node.pairs):
            if key.text not in changes:
                continue
            if changes[key.text] is not None:
                indent = None if node.style else self._indent(node)
                yield from self.value(key, value, changes[key.text], indent)
            elif not node.style:
                yield self._without_lines(key, value)
            elif kept and kept[-1].end > value.end:
                yield Patch(key.start, node.pairs[index + 1][0].start, "")
            else:
                yield Patch(node.pairs[index - 1][1].end if index else key.start, value.end, "")
        present = {key.text for key, _ in node.pairs}
        added = {name: new for name, new in changes.items() if name not in present and new is not None}
        if added and node.style:
            at = node.pairs[-1][1].end if node.pairs else node.start + 1
            quote = node.pairs[0][0].style if node.pairs else ""
            yield Patch(at, at, (", " if kept else "") + self._flow(added, quote)[1:-1])
        elif added:
            yield self._append(node, self._block_entries(added, self._indent(node)))

    def _without_lines(self, key: Node, value: Node) -> Patch:
        """Return a patch that removes a key's lines but keeps their comments."""
        start, end = line_start(self.text, key.start), line_end(self.text, value.end)
        margin = "\n" + " " * self._indent(key)
        kept_comments = "".join(margin + comment for _, comment in comments(self.text, value, key.end, end))
        return Patch(start - 1, end, kept_comments) if start else Patch(0, end, kept_comments[1:])

    def _append(self, node: Node, lines: str) -> Patch:
        at = line_end(self.text, node.end)
        *_, last = node.walk()
        if at == len(self.text) and last.is_block_scalar:
            # A line end after this block scalar would become part of its text.
            at = line_start(self.text, node.pairs[-1][0].start)
            return Patch(at, at, lines[1:] + "\n")
        while last.is_block_scalar and last.text.endswith("\n\n") and self.text.startswith("\n\n", at):
            at += 1
        return Patch(at, at, lines)

    def value(self, key: Node, old: Node, change: Change, indent: int | None) -> Iterator[Patch]:
        colon = _COLON.match(self.text, key.end)
        after_key = colon.end() if colon else key.end
        is_in_place = not old.is_alias
        if (
            isinstance(change, Mapping)
            and old.kind == "map"
            and is_in_place
            and (old.pairs or indent is None)
        ):
            yield from self._map(old, change)
        elif isinstance(change, tuple) and old.kind == "list" and is_in_place and not old.style:
            if not change:
                yield Patch(after_key, after_key, " []")
            yield _block_list(self.scalars, old, change)
        elif isinstance(change, tuple) and old.kind == "list" and is_in_place and old.end - old.start > 2:
            yield _flow_list(self.scalars, old, change)
        elif not isinstance(change, tuple | Mapping):
            source = self.scalars.write(change, old, None if indent is None else indent + 2)
            yield Patch(old.start, old.end, " " + source if old.start == after_key else source)
        elif indent is None or not change or (old.is_plain and "," in old.text):
            yield Patch(old.start, old.end, (" " if old.start == after_key else "") + self._flow(change))
        else:
            header = self.scalars.header(old)[1]
            end = line_end(self.text, old.end)
            between = self.text[after_key : old.start].rstrip()
            rest = self.text[old.end : end]
            yield Patch(after_key, end, between + header + rest + self._block(change, indent))

    def _block_entries(self, changes: Changes, indent: int) -> str:
        return "".join(
            f"\n{' ' * indent}{self.scalars.write(name, None, None)}:{self._block(change, indent)}"
            for name, change in changes.items()
        )

    def _block(self, change: Change, indent: int) -> str:
        """Return the text after the colon of a key in column `indent`."""
        if not isinstance(change, tuple | Mapping):
            return " " + self.scalars.write(change, None, indent + 2)
        if not change:
            return " " + self._flow(change)
        if isinstance(change, Mapping):
            return self._block_entries(change, indent + 2)
        indent += self._list_step()
        return "".join(f"\n{' ' * indent}- {self.scalars.write(item, None, indent + 2)}" for item in change)

    def _flow(self, change: Change, quote: str = "") -> str:
        if isinstance(change, tuple):
            return "[" + ", ".join(self._flow(item, quote) for item in change) + "]"
        if isinstance(change, Mapping):
            pairs = (f"{self._flow(key, quote)}: {self._flow(value, quote)}" for key, value in change.items())
            return "{" + ", ".join(pairs) + "}"
        return self.scalars.write(change, None, None, quote)

    def _indent(self, node: Node) -> int:
        return column(self.text, node.start)

    def _list_step(self) -> int:
        """Return how far this file indents a list under its key."""
        if self.root:
            for _, value in self.root.pairs:
                if value.kind == "list" and not value.style and not value.is_alias:
                    return self._indent(value) - self._indent(self.root)
        return 2


def _block_list(scalars: ScalarWriter, old: Node, items: Sequence[str]) -> Patch:
    """Return a patch that replaces a block list's lines, from the line end before its first item."""
    text, indent = scalars.source, column(scalars.source, old.start)
    first = done = line_start(text, old.start) - 1
    spans = []
    for item in old.items:
        dash = _DASH_LINE.search(text, done + 1)
        assert dash
        end = line_end(text, item.end)
        spans.append((done, dash.start() - 1, end))
        done = end

    origins = _origins([typed_text(text, item) for item in old.items], items)
    kept = set(origins.values())
    above: dict[int, str] = {}
    comments_above = ""
    for index, (item, (lead, start, end)) in enumerate(zip(old.items, spans, strict=True)):
        comments_above += text[lead:start]
        if index in kept:
            above[index], comments_above = comments_above, ""
        else:
            comments_above += "".join(
                "\n" + " " * indent + comment for _, comment in comments(text, item, start, end)
            )

    gap = re.match(r"- +(?=\S)", text[old.start : old.start + 9])
    bullet = "\n" + " " * indent + (gap[0] if gap else "- ")
    pieces = []
    for index, value in enumerate(items):
        if index not in origins:
            pieces.append(bullet + scalars.write(value, None, indent + 2, _usual_quote(old)))
            continue
        item, (_, start, end) = old.items[origins[index]], spans[origins[index]]
        space = " " if item.is_blank else ""
        source = _item(scalars, item, value, indent + 2)
        pieces += [above[origins[index]], text[start : item.start], space, source, text[item.end : end]]
    return Patch(first, done, "".join(pieces) + comments_above)


def _flow_list(scalars: ScalarWriter, old: Node, items: Sequence[str]) -> Patch:
    text = scalars.source
    origins = _origins([typed_text(text, item) for item in old.items], items)
    sources = [
        _item(scalars, old.items[origins[index]], value, None)
        if index in origins
        else scalars.write(value, None, None, _usual_quote(old))
        for index, value in enumerate(items)
    ]
    # gaps[n] stands before item n, and the last one before the closing bracket.
    edges = [old.start + 1, *(edge for item in old.items for edge in (item.start, item.end)), old.end - 1]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not items:
        return Patch(old.start, old.end, "[" + _without_commas([gap for gap in gaps if "#" in gap]) + "]")
    inner = gaps[1:-1]
    margin = "\n" + " " * column(text, old.items[0].start) if "\n" in gaps[0] and old.items else " "
    usual = next((gap for gap in inner if not gap.strip(", \r\n")), "," + margin)
    unused = dict(enumerate(inner))
    body = gaps[0]
    for index, source in enumerate(sources[:-1]):
        body += source + unused.pop(origins.get(index, -1), usual)
    tail = gaps[-1] if old.items else ""
    if commented := [gap for gap in unused.values() if "#" in gap]:
        tail = _without_commas([*commented, gaps[-1]])
    return Patch(old.start, old.end, f"[{body}{sources[-1]}{tail}]")


def _without_commas(gaps: list[str]) -> str:
    """Join the gaps between items, each without the comma that it starts with."""
    return "".join(re.sub(r"\A(\s*),", r"\1", gap) for gap in gaps)


def _item(scalars: ScalarWriter, old: Node, value: str, indent: int | None) -> str:
    # A block scalar's text depends on the lines after it, so moving one can change it.
    is_risky = scalars.always_quote and old.is_block_scalar
    if typed_text(scalars.source, old) == value and not old.is_blank and not is_risky:
        return scalars.source[old.start : old.end]
    return scalars.write(value, old, indent)


def _usual_quote(old: Node) -> str:
    styles = {item.style for item in old.items}
    return styles.pop() if styles in ({'"'}, {"'"}) else ""


def _origins(old: Sequence[str | None], new: Sequence[str]) -> dict[int, int]:
    """Map the index of each new item that was kept, moved or edited in place to its old index."""
    origins = {j: i for i, j in matches(old, new)}
    ranges = list(differences(old, new))
    removed_by_text: dict[str | None, list[int]] = defaultdict(list)
    for removed, _ in ranges:
        for i in removed:
            removed_by_text[old[i]].append(i)
    for j in (j for _, added in ranges for j in added):
        if moved := removed_by_text[new[j]]:
            origins[j] = moved.pop()
    used = set(origins.values())
    for removed, added in ranges:
        edited = [j for j in added if j not in origins]
        origins.update(zip(edited, (i for i in removed if i not in used), strict=False))
    return origins
