"""Reading a card of any version, and what its hosts would stumble on."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.card.fields import places_of
from persona_tui.formats.card.lore import constant_lore
from persona_tui.formats.card.versions import SPEC_KEYS, SPECS, Version, likeliest_version
from persona_tui.formats.json_text.reading import JsonReading, holds_something
from persona_tui.formats.json_text.splice import splice
from persona_tui.formats.json_text.tree import Keys, whole
from persona_tui.formats.patch import Patch
from persona_tui.model.assigning import nested
from persona_tui.model.fields import Field, Value


class CardReading(JsonReading):
    """The text's own version says where the fields are. An earlier revision may be of another."""

    title = "this card"
    wrong_type = "warning"

    @cached_property
    def version(self) -> Version:
        return likeliest_version(self.root.value)

    def _places(self) -> Mapping[str, Sequence[Keys]]:
        return {name: places for name, places in places_of(self.version).items() if name in self.fields}

    def _value(self, field: Field) -> Value:
        return super()._value(field) if field.editable else constant_lore(self.root.value)[field.name]

    def extras(self) -> Mapping[str, str]:
        kept = (member for _, member in self.others() if holds_something(member.node))
        return {f"{whole(member.key)}:": "" for member in kept if member.key not in SPEC_KEYS}

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        yield from self._stale_mirrors()
        if not str(self.values["name"]).strip():
            message = "the card has no name, so {{char}} stands for nothing; give it one"
            yield self.finding("no-name", self.spans.get("name", (0, 0))[0], message, "name")
        if missing := self.missing():
            keys = ", ".join(f"`{keys[-1]}`" for keys, _ in missing)
            message = f"the card lacks {keys}, which a strict host requires; add what is missing"
            patch = Patch(0, len(self.text), splice(self.root, nested(missing), self.form))
            start = self.objects.get(("data",), self.root).start
            yield self.finding("missing-key", start, message, fix=Fix("Add the missing keys", patch))

    def missing(self) -> list[tuple[Keys, object]]:
        """The keys that its version requires and it lacks, each with what it counts as."""
        wanted: list[tuple[Keys, object]] = [((k,), v) for k, v in SPECS.get(self.version, {}).items()]
        homes = {name: keys[0] for name, keys in self.places.items() if not self.fields[name].is_optional}
        wanted += [(home, self.values[name]) for name, home in homes.items()]
        if self.version in SPECS:
            wanted.append((("data", "extensions"), {}))
        return [(keys, value) for keys, value in wanted if not self.root.find(keys)]

    def _stale_mirrors(self) -> Iterator[Finding]:
        for name, copies in self.written.items():
            value = self.values[name]
            for key, start, node in copies[1:]:
                if value is not None and self.read_value(self.fields[name], node) != value:
                    message = f"this copy of `{key}` differs from the one that counts; make them the same"
                    fix = self.rewriting("Update the copy", node, value, certain=False)
                    yield self.finding("stale-mirror", start, message, name, fix)
