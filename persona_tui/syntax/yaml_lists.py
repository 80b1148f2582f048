"""Changing the items of a YAML list. An item that stays keeps its spelling and its comments."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.model.patches import Patch, column, line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.sequences import differences, matches
from persona_tui.syntax.yaml_scalars import ScalarWriter
from persona_tui.syntax.yaml_tree import Node, comments
from persona_tui.syntax.yaml_values import typed_text

_DASH_LINE = lazy_pattern(r"^ *-", re.MULTILINE)
_DASH_AND_GAP = lazy_pattern(r"- {1,7}(?=\S)")


class _ItemLines(NamedTuple):
    """Where an item of a block list is. Each offset is that of a line end."""

    node: Node
    comments_start: int
    """Where the comments and blank lines above it start."""
    start: int
    end: int


def block_list_patch(scalars: ScalarWriter, old: Node, items: Sequence[str]) -> Patch:
    """Return a patch that replaces a block list's lines, from the line end before its first item."""
    text = scalars.source
    indent = column(text, old.start)
    margin = "\n" + " " * indent
    old_items = _item_lines(text, old)
    origins = _origins(text, old, items)

    # The comments of a removed item move down to the next item that stays, or to the end.
    kept_indexes = set(origins.values())
    comments_above: dict[int, str] = {}
    pending_comments = ""
    for index, lines in enumerate(old_items):
        pending_comments += text[lines.comments_start : lines.start]
        if index in kept_indexes:
            comments_above[index] = pending_comments
            pending_comments = ""
        else:
            for _, comment in comments(text, lines.node, lines.start, lines.end):
                pending_comments += margin + comment

    first_dash = _DASH_AND_GAP.match(text, old.start)
    dash = first_dash[0] if first_dash else "- "
    quote = _usual_quote(old)
    pieces = []
    for index, value in enumerate(items):
        if index not in origins:
            pieces.append(margin + dash + scalars.write(value, None, indent + 2, quote))
            continue
        lines = old_items[origins[index]]
        before_value = text[lines.start : lines.node.start]
        if lines.node.is_blank:
            before_value += " "
        source = _item_source(scalars, lines.node, value, indent + 2)
        pieces += [comments_above[origins[index]], before_value, source, text[lines.node.end : lines.end]]
    return Patch(old_items[0].comments_start, old_items[-1].end, "".join(pieces) + pending_comments)


def flow_list_patch(scalars: ScalarWriter, old: Node, items: Sequence[str]) -> Patch:
    """Return a patch that replaces a list in brackets."""
    text = scalars.source
    gaps = _flow_gaps(text, old)
    if not items:
        return Patch(old.start, old.end, f"[{_without_commas(_with_comments(gaps))}]")

    origins = _origins(text, old, items)
    quote = _usual_quote(old)
    sources = []
    for index, value in enumerate(items):
        if index in origins:
            sources.append(_item_source(scalars, old.items[origins[index]], value, None))
        else:
            sources.append(scalars.write(value, None, None, quote))

    # An item that stays keeps the gap after it, which may hold its comment.
    unused_gap_after = dict(enumerate(gaps[1:-1]))
    usual_gap = _usual_gap(text, old, gaps)
    pieces = ["[", gaps[0]]
    for index, source in enumerate(sources[:-1]):
        gap = usual_gap
        if index in origins:
            gap = unused_gap_after.pop(origins[index], usual_gap)
        pieces += [source, gap]
    pieces.append(sources[-1])

    if orphaned_comments := _with_comments(list(unused_gap_after.values())):
        pieces.append(_without_commas([*orphaned_comments, gaps[-1]]))
    elif old.items:
        pieces.append(gaps[-1])
    return Patch(old.start, old.end, "".join(pieces) + "]")


def _item_lines(text: str, block_list: Node) -> list[_ItemLines]:
    item_lines = []
    previous_end = line_start(text, block_list.start) - 1
    for item in block_list.items:
        dash_line = _DASH_LINE.search(text, previous_end + 1)
        assert dash_line
        end = line_end(text, item.end)
        item_lines.append(_ItemLines(item, previous_end, dash_line.start() - 1, end))
        previous_end = end
    return item_lines


def _flow_gaps(text: str, flow_list: Node) -> list[str]:
    """Return the text before each item, and last the text before the closing bracket."""
    gaps = []
    gap_start = flow_list.start + 1
    for item in flow_list.items:
        gaps.append(text[gap_start : item.start])
        gap_start = item.end
    gaps.append(text[gap_start : flow_list.end - 1])
    return gaps


def _usual_gap(text: str, flow_list: Node, gaps: list[str]) -> str:
    """Return what to put between two items: the first such gap that has no comment, if there is one."""
    for gap in gaps[1:-1]:
        if not gap.strip(", \r\n"):
            return gap
    if flow_list.items and "\n" in gaps[0]:
        return ",\n" + " " * column(text, flow_list.items[0].start)
    return ", "


def _with_comments(gaps: list[str]) -> list[str]:
    return [gap for gap in gaps if "#" in gap]


def _without_commas(gaps: list[str]) -> str:
    """Join the gaps between items, each without the comma that it starts with."""
    return "".join(re.sub(r"\A(\s*),", r"\1", gap) for gap in gaps)


def _item_source(scalars: ScalarWriter, old: Node, value: str, indent: int | None) -> str:
    is_unchanged = typed_text(scalars.source, old) == value and not old.is_blank
    # A block scalar's text depends on the lines after it, so moving one can change it.
    must_be_quoted = scalars.always_quote and old.is_block_scalar
    if is_unchanged and not must_be_quoted:
        return scalars.source[old.start : old.end]
    return scalars.write(value, old, indent)


def _usual_quote(old: Node) -> str:
    """Return the quote that all of a list's items have, or "" if there is none."""
    styles = {item.style for item in old.items}
    if styles in ({'"'}, {"'"}):
        return styles.pop()
    return ""


def _origins(text: str, old: Node, new_items: Sequence[str]) -> dict[int, int]:
    """Map the index of each new item that was kept, moved or edited in place to its old index."""
    old_items = [typed_text(text, item) for item in old.items]
    origins = {new_index: old_index for old_index, new_index in matches(old_items, new_items)}
    changed_ranges = list(differences(old_items, new_items))

    # An added item that has the text of a removed one was moved.
    removed_by_text: dict[str | None, list[int]] = defaultdict(list)
    for removed, _ in changed_ranges:
        for old_index in removed:
            removed_by_text[old_items[old_index]].append(old_index)
    for _, added in changed_ranges:
        for new_index in added:
            if same_text := removed_by_text[new_items[new_index]]:
                origins[new_index] = same_text.pop()

    # Any other added item is an edit of one that was removed in the same place.
    used_indexes = set(origins.values())
    for removed, added in changed_ranges:
        unmatched_new = [index for index in added if index not in origins]
        unmatched_old = [index for index in removed if index not in used_indexes]
        origins.update(zip(unmatched_new, unmatched_old, strict=False))
    return origins
