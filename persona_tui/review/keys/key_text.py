"""Writing a key and its values for a flag, with no secret in them."""

import json
from collections.abc import Iterator, Sequence

from persona_tui.model.key_data import Data, KeyChange, KeyPath, as_map, items_in_value
from persona_tui.model.markers import unmasked
from persona_tui.model.secrets import masked
from persona_tui.model.sequences import shared_ends
from persona_tui.model.text import first_few, shortened
from persona_tui.review.masking.private_values import data_without_private_values

_NOT_SET = "not set"
_MAX_VALUE_CHARACTERS = 100
_CONTEXT_CHARACTERS = 20


def value_text(path: KeyPath, value: Data) -> str | None:
    """Return a whole value, or None if the key is absent."""
    if value is None:
        return None
    value = data_without_private_values(value, path)
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        separator = " " if path[-1] in ("command", "args") else ", "
        return masked(separator.join(map(str, value)))
    if isinstance(value, str):
        return masked(value)
    return masked(json.dumps(value, ensure_ascii=False))


def change_text(change: KeyChange) -> str:
    """Return the innermost keys that differ, each with its value before and after."""
    return first_few([_one_change(part) for part in innermost_changes(change)], "; ")


def change_evidence(change: KeyChange, items: Sequence[str]) -> str:
    """Return the change exactly, for its id, without the keys and items beside it that stayed the same."""
    facts = []
    for part in innermost_changes(change):
        old = data_without_private_values(part.old, part.path)
        new = data_without_private_values(part.new, part.path)
        old_items = items_in_value(old)
        new_items = items_in_value(new)
        if items and old_items and new_items and _is_unordered(old_items + new_items):
            lost = set(old_items) - set(new_items)
            gained = set(new_items) - set(old_items)
            facts += [json.dumps([part.path, item, None]) for item in lost]
            facts += [json.dumps([part.path, None, item]) for item in gained]
        else:
            facts.append(json.dumps([part.path, old, new]))
    # A marker differs between machines, so the order must come from the secret.
    return "\n".join(sorted([*facts, *items], key=unmasked))


def _is_unordered(items: list[str]) -> bool:
    """Order matters to options and negations."""
    return not any(item.startswith(("-", "!")) for item in items)


def innermost_changes(change: KeyChange) -> Iterator[KeyChange]:
    old = change.old
    new = change.new
    parts = []
    if isinstance(old, dict) and isinstance(new, dict):
        parts = change.children()
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            if old_item != new_item and as_map(old_item):
                parts.append(change.child(str(index), old_item, new_item))
    if not parts:
        yield change
    for part in parts:
        yield from innermost_changes(part)


def _one_change(change: KeyChange) -> str:
    old = value_text(change.path, change.old)
    new = value_text(change.path, change.new)
    if old and new and max(len(old), len(new)) > _MAX_VALUE_CHARACTERS:
        # Cut off the start that they share, so that the difference is in view.
        shared_start, _ = shared_ends(old, new)
        cut = shared_start - _CONTEXT_CHARACTERS
        if cut > 0:
            old = f"…{old[cut:]}"
            new = f"…{new[cut:]}"
    key = shortened(".".join(change.path), _MAX_VALUE_CHARACTERS)
    return f"{key}: {short_value(old)} → {short_value(new)}"


def short_value(text: str | None) -> str:
    if text is None:
        return _NOT_SET
    return shortened(text, _MAX_VALUE_CHARACTERS) or "empty"
