"""The entries of a lorebook that are sent on every turn."""

import re
from typing import Any

from persona_tui.formats.card.fields import LORE_AFTER, LORE_BEFORE
from persona_tui.formats.json_text.tree import whole
from persona_tui.model.blocks import look_up
from persona_tui.model.fields import Values

_DIRECTIVE = re.compile(r"^@@.*\n?", re.MULTILINE)


def constant_lore(card: object) -> Values:
    entries = look_up(card, "data.character_book.entries")
    if isinstance(entries, dict):
        entries = list(entries.values())
    texts: dict[str, list[str]] = {LORE_BEFORE: [], LORE_AFTER: []}
    for entry in sorted(filter(_is_constant, entries if isinstance(entries, list) else []), key=_order):
        side = LORE_BEFORE if str(entry.get("position")).startswith("before") else LORE_AFTER
        texts[side].append(_DIRECTIVE.sub("", entry["content"]).strip())
    return {name: whole("\n".join(filter(None, own))) or None for name, own in texts.items()}


def _is_constant(entry: Any) -> bool:
    is_entry = isinstance(entry, dict) and isinstance(entry.get("content"), str)
    return is_entry and bool(entry.get("constant") and entry.get("enabled", True))


def _order(entry: dict[str, Any]) -> float:
    return order if isinstance(order := entry.get("insertion_order"), float) else 0
