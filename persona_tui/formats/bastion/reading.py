"""A Bastion SOUL.md, and what would make its loader skip it."""

from collections.abc import Iterator
from contextlib import suppress

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.bastion.fields import BLOCK, TIER, TIER_PATH, TIERS, WEIGHT_PATH
from persona_tui.formats.front_matter.head import Entry
from persona_tui.formats.front_matter.keys import Key, Spelling
from persona_tui.formats.front_matter.layout import Dialect
from persona_tui.formats.front_matter.reading import FrontMatterReading, Path
from persona_tui.formats.patch import Patch
from persona_tui.formats.yaml_text.scalars import Speller, is_null, plain_type, typed_text
from persona_tui.formats.yaml_text.splice import value_patch
from persona_tui.formats.yaml_text.tree import Node
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, Kind, Value, Values, number_in
from persona_tui.model.routing import BASE_WEIGHT, DEFAULT_WEIGHT
from persona_tui.model.wording import quoted

_SKIPS = "Bastion would skip this file"
_LOADED = {"name", "description", "scope", "skills", "objectives", "goals", "tools", BLOCK}


class BastionReading(FrontMatterReading):
    dialect = Dialect.STRICT

    def places(self, changes: Values) -> list[tuple[Key, Path, Value]]:
        """A `bastion` block is of no use without its weight, so one that is written to gets it."""
        places, values = super().places(changes), {**self.values, **changes}
        is_whole = values[TIER] is not None and values[BASE_WEIGHT] is not None
        if is_whole and changes.keys() & {TIER, BASE_WEIGHT} and not self.head.find(WEIGHT_PATH):
            key = next(key for key in self.keys if key.twin == WEIGHT_PATH)
            places.append((key, WEIGHT_PATH, values[BASE_WEIGHT]))
        return places

    def findings(self) -> Iterator[Finding]:
        yield from self.opening_findings(_SKIPS)
        if self.head.layout.opener is None:
            message = f"{_SKIPS}, as it has no front matter; give it a name, a privacy tier and a weight"
            yield Finding("no-front-matter", message, field="name")
            return
        if not self.values["name"] and "name" not in self.misread:
            yield self.about("name", "missing-name", "Bastion loads a persona by its name; give it one")
        yield from self._block()
        yield from self.misread_findings(list(self.misread))
        for key in self.keys:
            for path in key.paths:
                if (entry := self.head.find(path)) and not is_null(entry.value):
                    with suppress(PersonaError):
                        yield from self._types(key, path, entry)
        yield from self._tools()
        yield from self._weights()
        yield from super().findings()

    def _block(self) -> Iterator[Finding]:
        for name in (false_blocks := self.false_blocks()):
            message = f"{_fate((name,))}, as {name} must hold keys; indent them under it"
            yield self.finding("wrong-type", self.head.entries[name].key.start, message)
        if BLOCK in false_blocks:
            return
        weight = self.values[BASE_WEIGHT]
        wanted = {TIER_PATH: TIERS[0], WEIGHT_PATH: DEFAULT_WEIGHT if weight is None else weight}
        missing = {
            path[1]: value
            for path, value in wanted.items()
            if not (entry := self.head.find(path)) or is_null(entry.value)
        }
        if missing:
            block, names, fix = self.head.entries.get(BLOCK), " and ".join(missing), None
            with suppress(PersonaError):
                fix = Fix(f"Add {names}", self.head.patch(self.head.sections[0], {BLOCK: missing}, self.form))
            message = f"{_SKIPS}, as it has no `{BLOCK}:` block with {names}; add {names}"
            yield self.finding("no-bastion-block", block.key.start if block else 0, message, TIER, fix)
        if (tier := self.values[TIER]) not in (None, *TIERS):
            message = f"{_SKIPS}, as {quoted(str(tier))} is no privacy tier; write {' or '.join(TIERS)}"
            yield self.about(TIER, "bad-tier", message)

    def _types(self, key: Key, path: Path, entry: Entry) -> Iterator[Finding]:
        node, name, speller = entry.value, key.field.name, Speller(self.text, self.form)
        value = key.read(self.text, node)
        if key.spelling is Spelling.COMMAS:
            return
        if key.spelling is Spelling.QUOTED and node.is_plain:
            message = f"YAML can read a bare {quoted(node.text)} as a number or a date; put quotes around it"
            yield self.finding("bare-time", node.start, message, name, self._quoting(node))
        elif fault := _fault(key, node, value):
            fix = Fix("Rewrite it", value_patch(speller, entry.parent, entry.key, node, value))
            message = f"{_fate(path)}, as {path[-1]} {fault}"
            yield self.finding("wrong-type", entry.key.start, message, name, fix)
        elif key.field.kind is not Kind.LEVEL:
            for item in node.items if isinstance(value, tuple) else [node]:
                if item.kind != "scalar" or (item.is_plain and plain_type(item.text) != "str"):
                    words = quoted(typed_text(self.text, item) or "")
                    message = f"{_fate(path)}, as YAML does not read {words} as text; put quotes around it"
                    yield self.finding("wrong-type", item.start, message, name, self._quoting(item))

    def _quoting(self, node: Node) -> Fix:
        spelling = Speller(self.text, self.form).double_quoted(typed_text(self.text, node) or "")
        return Fix("Put quotes around it", Patch(node.start, node.end, spelling))

    def _tools(self) -> Iterator[Finding]:
        if self.values[TOOLSET] is None:
            yield self.every_tool()
        elif not self.values[TOOLSET] and TOOLSET not in self.misread:
            message = "an empty list denies every tool, and Bastion warns of it; list those that it needs"
            yield self.about(TOOLSET, "no-tools", message)

    def _weights(self) -> Iterator[Finding]:
        twin, weight = self.head.find(WEIGHT_PATH), self.values[BASE_WEIGHT]
        if twin and weight is not None and number_in(twin.value.text) not in (None, weight):
            fix = Fix(f"Write {weight}", Patch(twin.value.start, twin.value.end, str(weight)), certain=False)
            message = (
                f"Bastion loads the weight {twin.value.text}, but base_weight is {weight}; make them agree"
            )
            yield self.finding("weights-differ", twin.key.start, message, BASE_WEIGHT, fix)


def _fate(path: Path) -> str:
    return _SKIPS if path[0] in _LOADED else "Bastion could misread this file"


def _fault(key: Key, node: Node, value: Value) -> str:
    """How a value that we can read is written wrongly as a whole."""
    if isinstance(value, tuple) and node.kind != "list":
        return "is not a list; start each item with `- `"
    if any(item.is_blank for item in node.items):
        return "has an empty item; remove it"
    if isinstance(value, float) and not (node.is_plain and plain_type(node.text) in ("int", "float")):
        return f"is not a bare number; write {value}"
    if value in key.field.choices and node.text != value:
        return f"is not in lower case; write {value}"
    return ""
