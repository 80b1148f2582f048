"""What a card's hosts would reject, ignore or misread."""

from collections.abc import Iterator, Sequence

from persona_tui.formats.card.fields import BOOK, BOOK_FIELD
from persona_tui.formats.json_fields import ParsedJson
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch
from persona_tui.model.persona import nested
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.json_splice import splice
from persona_tui.syntax.json_tree import Keys, Node

_MISSPELLING_LIKENESS = 0.9


def card_findings(
    card: ParsedJson, lore_entries: Sequence[Node], missing_keys: list[tuple[Keys, object]]
) -> Iterator[Finding]:
    yield from _stale_mirrors(card)
    if not str(card.values["name"]).strip():
        message = "SillyTavern cannot import a card that has no name; give it one"
        yield card.field_finding("name", LintRule.NO_NAME, message)
    for entry in lore_entries:
        if "enabled" not in entry.value:
            message = 'SillyTavern never sends an entry that lacks `enabled`; add `"enabled": true`'
            yield card.finding(LintRule.LORE_NOT_ENABLED, entry.start, message, BOOK)
            break
    card_keys = [paths[0][-1] for paths in card.paths.values()]
    yield from _misspelt_keys(card, _object_with_fields(card), card_keys)
    entry_keys = [member.name for member in BOOK_FIELD.members]
    for entry in lore_entries:
        yield from _misspelt_keys(card, entry, entry_keys)
    if missing_keys:
        yield _missing_keys_finding(card, missing_keys)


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
