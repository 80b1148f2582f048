"""Reading and editing one action's rules in version 2's list, with the rest of the text left as it is."""

import json
import re
from collections.abc import Mapping

from persona_tui.formats.agents.opencode.rules import is_valid_entry
from persona_tui.model.access_rules import ANYTHING
from persona_tui.model.patches import Patch, line_end, line_start, patched
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.front_matter import KeyValue
from persona_tui.syntax.yaml_tree import Node, comments

_DASH = lazy_pattern(r"^ *-(?=\s)", re.MULTILINE)


def entries_for(rule_list: Node, action: str) -> dict[str, str]:
    """Return the effect for each resource of an action, in the order in which they apply."""
    effects: dict[str, str] = {}
    for item in _items_for(rule_list, action):
        parts = item.by_key()
        effects.pop(parts["resource"].text, None)  # A repeated resource takes the later place.
        effects[parts["resource"].text] = parts["effect"].text
    return effects


def with_entries(text: str, entry: KeyValue, action: str, effects: Mapping[str, str]) -> str:
    """Return the text with these rules for an action, in place of those that it has.

    New rules go last, so that they win. Those for every action go first, so that the others still apply.
    """
    rule_list = entry.value
    old_items = _items_for(rule_list, action)
    old_resources = [item.by_key()["resource"].text for item in old_items]
    if old_resources == list(effects):
        patches = []
        for item, effect in zip(old_items, effects.values(), strict=True):
            patches.append(item.by_key()["effect"].replaced_by(effect))
        return patched(text, patches)

    new_rules = []
    for resource, effect in effects.items():
        written_action = json.dumps(action) if action == ANYTHING else action
        written_resource = json.dumps(resource, ensure_ascii=False)
        new_rules.append([f"action: {written_action}", f"resource: {written_resource}", f"effect: {effect}"])
    goes_first = action == ANYTHING
    if rule_list.style:
        return _with_flow_items(text, rule_list, old_items, new_rules, goes_first)
    return _with_block_items(text, entry, old_items, new_rules, goes_first)


def _items_for(rule_list: Node, action: str) -> list[Node]:
    items = []
    for item in rule_list.items:
        if is_valid_entry(item.data()) and item.by_key()["action"].text == action:
            items.append(item)
    return items


def _in_braces(rule: list[str]) -> str:
    return "{" + ", ".join(rule) + "}"


def _with_flow_items(
    text: str, rule_list: Node, removed: list[Node], new_rules: list[list[str]], goes_first: bool
) -> str:
    kept = [text[item.start : item.end] for item in rule_list.items if item not in removed]
    added = [_in_braces(rule) for rule in new_rules]
    sources = added + kept if goes_first else kept + added
    # Comments between the items move to the end of the list.
    ending = ""
    for offset, comment in comments(text, rule_list, rule_list.start, rule_list.end):
        if not any(item.start <= offset < item.end and item not in removed for item in rule_list.items):
            ending += f" {comment}\n "
    return patched(text, [rule_list.replaced_by(f"[{', '.join(sources)}{ending}]")])


def _with_block_items(
    text: str, entry: KeyValue, removed: list[Node], new_rules: list[list[str]], goes_first: bool
) -> str:
    items = entry.value.items
    first_dash = _dash_before(text, entry, items[0])
    indent = first_dash[0].removesuffix("-")
    added = ""
    for rule in new_rules:
        source = _in_braces(rule) if items[-1].style else f"\n{indent}  ".join(rule)
        added += f"{indent}- {source}\n"

    patches = []
    for item in removed:
        start = _dash_before(text, entry, item).start()
        end = line_end(text, item.end) + 1
        kept_comments = "".join(f"{indent}{comment}\n" for _, comment in comments(text, item, start, end))
        patches.append(Patch(start, end, kept_comments))
    position = first_dash.start() if goes_first else line_end(text, items[-1].end) + 1
    patches.append(Patch(position, position, added))
    if not added and len(removed) == len(items):
        after_colon = text.index(":", entry.key.end) + 1
        patches.append(Patch(after_colon, after_colon, " []"))
    return patched(text, patches)


def _dash_before(text: str, entry: KeyValue, item: Node) -> re.Match[str]:
    """Return the dash of an item, with its indent. It may be on an earlier line than the item."""
    return list(_DASH.finditer(text, line_start(text, entry.key.start), item.start))[-1]
