"""Keeping a picture's second card, which is for older hosts, in step with the first."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from persona_tui.formats.card.fields import fields_of
from persona_tui.formats.card.reading import CardReading
from persona_tui.formats.card.versions import SPEC_KEYS, SPECS, V3_KEYS, Version
from persona_tui.formats.encoding import decode
from persona_tui.formats.json_text.tree import Keys
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_JSON_BYTES


def older_twin(data: bytes) -> bytes | None:
    """A V3 card under the label of V2, as SillyTavern writes it. Other cards need no twin."""
    with suppress(PersonaError):
        if (card := _read(data)).version is Version.V3:
            return _bytes(_labelled(card, SPECS[Version.V2]))
    return None


def carried(before: bytes, after: bytes, held: bytes) -> bytes:
    """The card `held`, with the change from `before` to `after` made in it too."""
    new, other = _read(after), _read(held)
    try:
        old = _read(before)
    except PersonaError:
        # What changed cannot be told, so every field is brought into line.
        return _bytes(_with_fields(other, new, other))
    if all(card.version in SPECS for card in (old, new, other)):
        label = {key: other.root.entries[key].node for key in SPEC_KEYS if key in other.root.entries}
        if _labelled(old, label).text == other.text:
            return _bytes(_labelled(new, label))
        other = other.spliced(list(_shared_changes(old, new, other)))
    return _bytes(_with_fields(old, new, other))


def _shared_changes(old: CardReading, new: CardReading, other: CardReading) -> Iterator[tuple[Keys, object]]:
    """The changed entries, such as the lorebook, on which the two cards agreed."""
    for parent, skipped in (((), (*SPEC_KEYS, "data")), (("data",), ())):
        was, now, own = (c.objects[parent].entries if parent in c.objects else {} for c in (old, new, other))
        for key in was | now:
            earlier, later, held = ([side[key].node.value] if key in side else [] for side in (was, now, own))
            is_foreign = not held and key in V3_KEYS and other.version < Version.V3
            if held == earlier != later and key not in skipped and not is_foreign:
                yield (*parent, key), now[key].node if later else None


def _with_fields(old: CardReading, new: CardReading, other: CardReading) -> CardReading:
    shared = (name for name in new.places if name in other.places)
    return other.write({name: new.values[name] for name in shared if new.values[name] != old.values[name]})


def _labelled(card: CardReading, label: Mapping[str, object]) -> CardReading:
    return card.spliced([((key,), value) for key, value in label.items()])


def _read(data: bytes) -> CardReading:
    return CardReading(*decode(data, MAX_JSON_BYTES), fields_of(Version.V3))


def _bytes(card: CardReading) -> bytes:
    return card.form.encode(card.text)
