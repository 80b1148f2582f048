"""What a card's hosts would reject, ignore or misread."""

import json
import re
from collections.abc import Iterator, Sequence

from persona_tui.formats.card.fields import BOOK, BOOK_FIELD, NOTE
from persona_tui.formats.json_fields import ParsedJson
from persona_tui.model.fields import Value, items_of, record_text
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import nested
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.json_splice import splice
from persona_tui.syntax.json_tree import Keys, Node

_MISSPELLING_LIKENESS = 0.9
# {user}, {char} or {character} in single braces, or {{character}}. SillyTavern fills none of these in.
_FALSE_MACRO = lazy_pattern(r"(?<!\{)\{(?:user|char|character)\}(?!\})|\{\{character\}\}", re.IGNORECASE)
_GREETINGS = ("alternate_greetings", "group_only_greetings")


def card_findings(
    card: ParsedJson, lore_entries: Sequence[Node], missing_keys: list[tuple[Keys, object]]
) -> Iterator[Finding]:
    yield from _stale_mirrors(card)
    if not str(card.values["name"]).strip():
        message = "SillyTavern cannot import a card that has no name; give it one"
        yield card.field_finding("name", LintRule.NO_NAME, message)
    yield from _entries_not_enabled(card, lore_entries)
    yield from _false_macros(card)
    card_keys = [paths[0][-1] for name, paths in card.paths.items() if name != NOTE]
    yield from _misspelt_keys(card, _object_with_fields(card), card_keys)
    entry_keys = [member.name for member in BOOK_FIELD.members]
    for entry in lore_entries:
        yield from _misspelt_keys(card, entry, entry_keys)
    if missing_keys:
        yield _missing_keys_finding(card, missing_keys)


def _entries_not_enabled(card: ParsedJson, lore_entries: Sequence[Node]) -> Iterator[Finding]:
    lacking = [entry for entry in lore_entries if "enabled" not in entry.value]
    if not lacking:
        return
    records = [record_text({**record, "enabled": record.get("enabled", True)}) for record in _records(card)]
    fix = Fix("Enable them", values={BOOK: tuple(records)}) if records else None
    message = 'SillyTavern never sends an entry that lacks `enabled`; add `"enabled": true`'
    yield card.finding(LintRule.LORE_NOT_ENABLED, lacking[0].start, message, BOOK, fix)


def _records(card: ParsedJson) -> list[dict[str, object]]:
    return [json.loads(text) for text in items_of(card.values.get(BOOK))]


def _false_macros(card: ParsedJson) -> Iterator[Finding]:
    for name, field in card.fields.items():
        is_sent = field.in_prompt or name in _GREETINGS
        if not is_sent or not field.editable:
            continue
        value = card.values[name]
        macro = _FALSE_MACRO.search("\n".join(items_of(value)))
        if macro is None:
            continue
        if name == BOOK:  # Writing an entry as a value would also add the keys that it lacks.
            start, end = card.spans[BOOK]
            fix = Fix("Correct the placeholders", Patch(start, end, _corrected_text(card.text[start:end])))
        else:
            fix = Fix("Correct the placeholders", values={name: _corrected(value)})
        message = f"{macro[0]} is sent as it is written, not as a name; write {_real_macro(macro)}"
        yield card.field_finding(name, LintRule.UNKNOWN_MACRO, message, fix)


def _corrected(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(_corrected_text(item) for item in value)
    return _corrected_text(str(value))


def _corrected_text(text: str) -> str:
    return _FALSE_MACRO.sub(_real_macro, text)


def _real_macro(false_macro: re.Match[str]) -> str:
    return "{{user}}" if "user" in false_macro[0].lower() else "{{char}}"


def _stale_mirrors(card: ParsedJson) -> Iterator[Finding]:
    for name, copies in card.copies.items():
        value = card.values[name]
        if value is None:
            continue
        for mirror in copies[1:]:
            if card.read_value(card.fields[name], mirror.node) != value:
                message = f"this copy of `{mirror.key}` differs from the one that counts; make them the same"
                fix = card.rewrite_fix("Update the copy", mirror.node, value, certain=False)
                yield card.finding(LintRule.STALE_MIRROR, mirror.start, message, name, fix)


def _misspelt_keys(card: ParsedJson, node: Node, known_keys: Sequence[str]) -> Iterator[Finding]:
    """Hosts add keys of their own, so only one that is very like an absent known key is reported."""
    absent_keys = [key for key in known_keys if key not in node.value]
    for member in node.members:
        if member.key in known_keys:
            continue
        if meant := nearest(member.key, absent_keys, _MISSPELLING_LIKENESS):
            message = f"a runtime ignores the key {quoted(member.key)}; {did_you_mean(meant)}"
            yield card.finding(LintRule.MISSPELT_KEY, member.start, message)


def _missing_keys_finding(card: ParsedJson, missing_keys: list[tuple[Keys, object]]) -> Finding:
    names = ", ".join(f"`{path[-1]}`" for path, _ in missing_keys)
    message = f"the card lacks {names}, which a strict runtime requires; add what is missing"
    completed = splice(card.root, nested(missing_keys), card.encoding)
    # A new `spec`, or a value copied into `data`, changes what a runtime reads.
    are_all_empty = not any(value for _, value in missing_keys)
    fix = Fix("Add the missing keys", Patch(0, len(card.text), completed), certain=are_all_empty)
    return card.finding(LintRule.MISSING_KEY, _object_with_fields(card).start, message, fix=fix)


def _object_with_fields(card: ParsedJson) -> Node:
    return card.objects.get(("data",), card.root)
