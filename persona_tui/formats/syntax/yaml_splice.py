"""Writing values into YAML text. Only their own spans change, and the result is read back to check it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from persona_tui.formats.syntax.yaml_tree import Node, comments, parse
from persona_tui.formats.syntax.yaml_values import Scalar, Speller, canonical, typed_text
from persona_tui.formats.text import Encoding, Patch, column, line_end, line_start, patched
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.sequences import differences, matches

Change: TypeAlias = "Scalar | tuple[str, ...] | Changes | None"
Changes: TypeAlias = Mapping[str, Change]

_COLON = re.compile(r"\s*:(?: +[&!]\S*)*")


def splice(
    text: str, root: Node | None, changes: Changes, encoding: Encoding | None = None
) -> tuple[str, Node]:
    """Set keys, nested as in `changes`, where None removes one. Returns the new text and its tree."""
    changes = _pruned(root, changes)
    for cautious in (False, True):
        writer = _Writer(Speller(text, encoding or Encoding(), cautious), root)
        result = patched(text, writer.document(changes))
        try:
            new_root = parse(result)
        except PersonaError:
            continue
        if new_root and _holds(result, new_root, root, changes):
            return result, new_root
    raise _refusal(text, root, changes)


def value_patch(speller: Speller, root: Node, key: Node, old: Node, change: Change) -> Patch:
    """One patch that writes a top-level value afresh."""
    indent = None if root.style else column(speller.source, key.start)
    patches = list(_Writer(speller, root).value(key, old, change, indent))
    start, end = patches[0].start, patches[-1].end
    moved = (Patch(patch.start - start, patch.end - start, patch.text) for patch in patches)
    return Patch(start, end, patched(speller.source[start:end], moved))


def _pruned(node: Node | None, changes: Changes) -> Changes:
    """Leave out the removal of what is not there, and remove a block that would be left empty."""
    written = {key.text: value for key, value in node.entries()} if node else {}
    result: dict[str, Change] = {}
    for name, change in changes.items():
        old = written.get(name)
        if isinstance(change, Mapping):
            change = _pruned(old, change)
            if not change:
                continue
            keys = {key.text for key, _ in old.entries()} if old else set()
            if not any(change.get(key, "") is not None for key in keys | change.keys()):
                change = None
        if change is not None or old:
            result[name] = change
    return result


def _holds(text: str, new: Node, old: Node | None, wanted: Change) -> bool:
    """Whether `new` is `old` with just the wanted changes."""
    if isinstance(wanted, tuple):
        return new.kind == "list" and tuple(typed_text(text, item) for item in new.items) == wanted
    if not isinstance(wanted, Mapping):
        return wanted is not None and new.kind == "scalar" and new.text == canonical(wanted)
    before = {key.text: value for key, value in old.entries()} if old else {}
    after = {key.text: value for key, value in new.entries()}
    keys = {key for key in before.keys() | wanted.keys() if wanted.get(key, "") is not None}
    return after.keys() == keys and all(
        _holds(text, value, before.get(key), wanted[key])
        if key in wanted
        else value.data() == before[key].data()
        for key, value in after.items()
    )


def _refusal(text: str, root: Node | None, changes: Changes) -> PersonaError:
    keys = [key for key, _ in root.entries() if key.text in changes and key.text != "version"] if root else []
    names = ", ".join(key.text for key in keys) or ", ".join(changes)
    if root and any(node.is_alias for node in root.walk()):
        reason = "an alias elsewhere in the file shares its value and would change too"
    else:
        reason = "the way it is written leaves no safe place for the new value"
    problem = f"{names} cannot be changed here, because {reason}"
    return error_at(text, keys[0].start if keys else 0, problem, "edit it in the source")


class _Writer:
    def __init__(self, speller: Speller, root: Node | None) -> None:
        self.speller = speller
        self.text = speller.source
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
                yield from self.value(
                    key, value, changes[key.text], None if node.style else self._indent(node)
                )
            elif not node.style:
                yield self._without_lines(key, value)
            elif kept and kept[-1].end > value.end:
                yield Patch(key.start, node.pairs[index + 1][0].start, "")
            else:
                yield Patch(node.pairs[index - 1][1].end if index else key.start, value.end, "")
        written = {key.text for key, _ in node.pairs}
        added = {
            name: change for name, change in changes.items() if name not in written and change is not None
        }
        if added and node.style:
            at = node.pairs[-1][1].end if node.pairs else node.start + 1
            quote = node.pairs[0][0].style if node.pairs else ""
            yield Patch(at, at, (", " if kept else "") + self._flow(added, quote)[1:-1])
        elif added:
            yield self._append(node, self._block_entries(added, self._indent(node)))

    def _without_lines(self, key: Node, value: Node) -> Patch:
        """A removed key leaves its comments behind."""
        start, end = line_start(self.text, key.start), line_end(self.text, value.end)
        margin = "\n" + " " * self._indent(key)
        notes = "".join(margin + note for _, note in comments(self.text, value, key.end, end))
        return Patch(start - 1, end, notes) if start else Patch(0, end, notes[1:])

    def _append(self, node: Node, lines: str) -> Patch:
        at = line_end(self.text, node.end)
        *_, last = node.walk()
        if at == len(self.text) and last.style in ("|", ">"):
            # A line end after this block scalar would become part of its text.
            at = line_start(self.text, node.pairs[-1][0].start)
            return Patch(at, at, lines[1:] + "\n")
        while last.style in ("|", ">") and last.text.endswith("\n\n") and self.text.startswith("\n\n", at):
            at += 1
        return Patch(at, at, lines)

    def value(self, key: Node, old: Node, change: Change, indent: int | None) -> Iterator[Patch]:
        colon = _COLON.match(self.text, key.end)
        after_key = colon.end() if colon else key.end
        is_own = not old.is_alias
        if isinstance(change, Mapping) and old.kind == "map" and is_own and (old.pairs or indent is None):
            yield from self._map(old, change)
        elif isinstance(change, tuple) and old.kind == "list" and is_own and not old.style:
            if not change:
                yield Patch(after_key, after_key, " []")
            yield block_list(self.speller, old, change)
        elif isinstance(change, tuple) and old.kind == "list" and is_own and old.end - old.start > 2:
            yield flow_list(self.speller, old, change)
        elif not isinstance(change, tuple | Mapping):
            spelling = self.speller.spell(change, old, None if indent is None else indent + 2)
            yield Patch(old.start, old.end, " " + spelling if old.start == after_key else spelling)
        elif indent is None or not change or (old.is_plain and "," in old.text):
            yield Patch(old.start, old.end, (" " if old.start == after_key else "") + self._flow(change))
        else:
            header = self.speller.header(old)[1]
            end = line_end(self.text, old.end)
            between = self.text[after_key : old.start].rstrip()
            rest = self.text[old.end : end]
            yield Patch(after_key, end, between + header + rest + self._block(change, indent))

    def _block_entries(self, changes: Changes, indent: int) -> str:
        return "".join(
            f"\n{' ' * indent}{self.speller.spell(name, None, None)}:{self._block(change, indent)}"
            for name, change in changes.items()
        )

    def _block(self, change: Change, indent: int) -> str:
        """What follows the colon of a key that stands at `indent`."""
        if not isinstance(change, tuple | Mapping):
            return " " + self.speller.spell(change, None, indent + 2)
        if not change:
            return " " + self._flow(change)
        if isinstance(change, Mapping):
            return self._block_entries(change, indent + 2)
        indent += self._list_step()
        return "".join(f"\n{' ' * indent}- {self.speller.spell(item, None, indent + 2)}" for item in change)

    def _flow(self, change: Change, quote: str = "") -> str:
        if isinstance(change, tuple):
            return "[" + ", ".join(self._flow(item, quote) for item in change) + "]"
        if isinstance(change, Mapping):
            pairs = (f"{self._flow(key, quote)}: {self._flow(value, quote)}" for key, value in change.items())
            return "{" + ", ".join(pairs) + "}"
        return self.speller.spell(change, None, None, quote)

    def _indent(self, node: Node) -> int:
        return column(self.text, node.start)

    def _list_step(self) -> int:
        """How far this file indents a list under its key."""
        for _, value in self.root.pairs if self.root else []:
            if value.kind == "list" and not value.style and not value.is_alias and self.root:
                return self._indent(value) - self._indent(self.root)
        return 2


_DASH_LINE = re.compile(r"^ *-", re.MULTILINE)


def block_list(speller: Speller, old: Node, items: Sequence[str]) -> Patch:
    """Covers whole lines, from the line end before the first item."""
    text, indent = speller.source, column(speller.source, old.start)
    first = done = line_start(text, old.start) - 1
    spans = []
    for item in old.items:
        dash = _DASH_LINE.search(text, done + 1)
        assert dash
        spans.append((done, dash.start() - 1, done := line_end(text, item.end)))

    origins = _origins([typed_text(text, item) for item in old.items], items)
    kept = set(origins.values())
    above: dict[int, str] = {}
    orphans = ""
    for index, (item, (lead, start, end)) in enumerate(zip(old.items, spans, strict=True)):
        orphans += text[lead:start]
        if index in kept:
            above[index], orphans = orphans, ""
        else:
            orphans += "".join("\n" + " " * indent + note for _, note in comments(text, item, start, end))

    gap = re.match(r"- +(?=\S)", text[old.start : old.start + 9])
    bullet = "\n" + " " * indent + (gap[0] if gap else "- ")
    pieces = []
    for index, value in enumerate(items):
        if index not in origins:
            pieces.append(bullet + speller.spell(value, None, indent + 2, _usual_quote(old)))
            continue
        item, (_, start, end) = old.items[origins[index]], spans[origins[index]]
        space = " " if item.is_blank else ""
        spelling = _item(speller, item, value, indent + 2)
        pieces += [above[origins[index]], text[start : item.start], space, spelling, text[item.end : end]]
    return Patch(first, done, "".join(pieces) + orphans)


def flow_list(speller: Speller, old: Node, items: Sequence[str]) -> Patch:
    text = speller.source
    origins = _origins([typed_text(text, item) for item in old.items], items)
    spellings = [
        _item(speller, old.items[origins[index]], value, None)
        if index in origins
        else speller.spell(value, None, None, _usual_quote(old))
        for index, value in enumerate(items)
    ]
    # gaps[n] stands before item n, and the last one before the closing bracket.
    edges = [old.start + 1, *(edge for item in old.items for edge in (item.start, item.end)), old.end - 1]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not items:
        notes = [gap.replace(",", "", gap.lstrip().startswith(",")) for gap in gaps if "#" in gap]
        return Patch(old.start, old.end, f"[{''.join(notes)}]")
    inner = gaps[1:-1]
    margin = "\n" + " " * column(text, old.items[0].start) if "\n" in gaps[0] and old.items else " "
    usual = next((gap for gap in inner if not gap.strip(", \r\n")), "," + margin)
    unused = dict(enumerate(inner))
    body = gaps[0]
    for index, spelling in enumerate(spellings[:-1]):
        body += spelling + unused.pop(origins.get(index, -1), usual)
    notes = [gap for gap in unused.values() if "#" in gap]
    tail = [gap.replace(",", "", gap.lstrip().startswith(",")) for gap in [*notes, gaps[-1]]]
    body += spellings[-1] + ("".join(tail) if notes else gaps[-1] if old.items else "")
    return Patch(old.start, old.end, f"[{body}]")


def _item(speller: Speller, old: Node, value: str, indent: int | None) -> str:
    # A block scalar's text depends on the lines after it, so moving one can change it.
    is_risky = speller.cautious and old.style in ("|", ">")
    if typed_text(speller.source, old) == value and not old.is_blank and not is_risky:
        return speller.source[old.start : old.end]
    return speller.spell(value, old, indent)


def _usual_quote(old: Node) -> str:
    styles = {item.style for item in old.items}
    return styles.pop() if styles in ({'"'}, {"'"}) else ""


def _origins(old: Sequence[str | None], new: Sequence[str]) -> dict[int, int]:
    """For each new item that has one, the old item that it is: kept, moved, or edited in place."""
    origins = {j: i for i, j in matches(old, new)}
    stretches = list(differences(old, new))
    spare: dict[str | None, list[int]] = defaultdict(list)
    for gone, _ in stretches:
        for i in gone:
            spare[old[i]].append(i)
    origins |= {j: spare[new[j]].pop() for _, added in stretches for j in added if spare[new[j]]}
    used = set(origins.values())
    for gone, added in stretches:
        edited = [j for j in added if j not in origins]
        origins.update(zip(edited, (i for i in gone if i not in used), strict=False))
    return origins
