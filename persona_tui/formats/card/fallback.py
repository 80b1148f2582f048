"""Keeping a picture's fallback card in step with its main card.

A picture can hold two cards. Runtimes that know V3 read the `ccv3` chunk, the main card, and the others
read the `chara` chunk, the fallback. The history stores only the main card, so a value that only the
fallback has could not be restored, and is never overwritten.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from persona_tui.formats.card.fields import V3_KEYS, fields_of
from persona_tui.formats.card.parsing import ParsedCard
from persona_tui.formats.card.versions import SPEC_KEYS, SPECS, CardVersion
from persona_tui.formats.json_fields import has_content
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.syntax.decoding import decode
from persona_tui.syntax.encoder import encode_text
from persona_tui.syntax.json_tree import Keys

_ABSENT = object()
"""The value of a key that is not there. None would be JSON's null."""


def new_fallback(main: bytes) -> bytes | None:
    """Return a copy of a V3 card that is labelled V2, as SillyTavern writes. Other cards need none."""
    with suppress(PersonaError):
        card = _parsed(main)
        if card.version is CardVersion.V3:
            return _encoded(_with_spec(card, SPECS[CardVersion.V2]))
    return None


def updated_fallback(fallback: bytes, old_main: bytes, new_main: bytes) -> bytes:
    """Return the fallback with the main card's change made in it too. Raise if a card is broken."""
    return _encoded(_with_same_change(_parsed(fallback), _parsed(old_main), _parsed(new_main)))


def _with_same_change(fallback: ParsedCard, old: ParsedCard, new: ParsedCard) -> ParsedCard:
    changes = {}
    for name in new.paths:
        is_changed = name in fallback.paths and new.values[name] != old.values[name]
        if is_changed and not _has_own_value(fallback, old, name):
            changes[name] = new.values[name]
    if all(card.version in SPECS for card in (old, new, fallback)):
        members = fallback.root.entries
        spec = {key: members[key].node for key in SPEC_KEYS if key in members}
        is_exact_copy = _with_spec(old, spec).text == fallback.text
        if is_exact_copy:
            return _with_spec(new, spec)
        fallback = fallback.spliced(list(_shared_changes(fallback, old, new)))
    return fallback.write(changes)


def _has_own_value(fallback: ParsedCard, main: ParsedCard, name: str) -> bool:
    """Return whether a field of the fallback, or a mirror of it, holds a value that the main card lacks."""
    main_values = [copy.node.value for copy in main.copies.get(name, [])]
    return any(
        has_content(copy.node) and copy.node.value not in main_values for copy in fallback.copies[name]
    )


def _shared_changes(fallback: ParsedCard, old: ParsedCard, new: ParsedCard) -> Iterator[tuple[Keys, object]]:
    """Yield the changes to the values, such as the lorebook, that were the same in both cards."""
    for path in _member_paths(old, new):
        is_v3_only = (
            path[-1] in V3_KEYS and fallback.version < CardVersion.V3 and not fallback.root.find(path)
        )
        if is_v3_only:
            continue
        old_value = _value_at(old, path)
        if _value_at(fallback, path) == old_value and _value_at(new, path) != old_value:
            member = new.root.find(path)
            yield path, member.node if member else None


def _member_paths(*cards: ParsedCard) -> list[Keys]:
    """Return the path of each key at the top of these cards or in their `data`, except the spec's."""
    paths = []
    for parent in ((), ("data",)):
        for card in cards:
            if parent in card.objects:
                paths += [(*parent, key) for key in card.objects[parent].entries]
    skipped = {(key,) for key in (*SPEC_KEYS, "data")}
    return [path for path in dict.fromkeys(paths) if path not in skipped]


def _value_at(card: ParsedCard, path: Keys) -> object:
    member = card.root.find(path)
    if member is None:
        return _ABSENT
    return member.node.value


def _with_spec(card: ParsedCard, spec: Mapping[str, object]) -> ParsedCard:
    return card.spliced([((key,), value) for key, value in spec.items()])


def _parsed(card: bytes) -> ParsedCard:
    text, encoding = decode(card, MAX_JSON_BYTES)
    return ParsedCard(text, encoding, fields_of(CardVersion.V3))


def _encoded(card: ParsedCard) -> bytes:
    return encode_text(card.text, card.encoding)
