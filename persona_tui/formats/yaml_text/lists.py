"""Rewriting a YAML list so that the items that stay keep their spelling and their comments."""

import re
from collections import defaultdict
from collections.abc import Sequence

from persona_tui.formats.patch import Patch, column, line_end, line_start
from persona_tui.formats.yaml_text.scalars import Speller, typed_text
from persona_tui.formats.yaml_text.tree import Node, comments
from persona_tui.model.sequences import differences, matches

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
