"""Reading a mind seed, a PUT body or a bare personality, and what Noema's API would make of it."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from persona_tui.formats.base import Finding, Fix, Severity
from persona_tui.formats.json_text.reading import JsonReading, holds_something
from persona_tui.formats.json_text.tree import Keys, Member, Node, whole
from persona_tui.formats.noema.fields import PLACES, SEED_PLACES
from persona_tui.formats.patch import Patch
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.fields import Kind
from persona_tui.model.wording import quoted, shortened

SCHEMA = "noema.mind-seed/1"
_SEED_KEYS = ("schema", "slug", "display_name", "notes", "personality", "config", "memories", "beliefs")
_BODY_KEYS = ("personality", "change_note")
_MAX_KEY_HINTS = 200


class NoemaReading(JsonReading):
    title = "a Noema personality that is not a mind seed"
    wrong_type = "error"

    @cached_property
    def _is_seed(self) -> bool:
        keys = self.root.entries
        return "identity" not in keys and ("schema" in keys or ("slug" in keys and "personality" in keys))

    @cached_property
    def _top(self) -> Keys:
        """Where the personality is."""
        is_wrapped = "identity" not in self.root.entries and self.root.entries.keys() & _BODY_KEYS
        return ("personality",) if self._is_seed or is_wrapped else ()

    def _places(self) -> Mapping[str, Sequence[Keys]]:
        places = {name: [(*self._top, *keys)] for name, keys in PLACES.items()}
        return places | {name: [keys] for name, keys in SEED_PLACES.items() if self._is_seed}

    def normalised(self) -> tuple["NoemaReading", list[str]]:
        edits: list[tuple[Keys, object]] = []
        steps = []
        for name, node in self._out_of_range():
            edits.append((self.places[name][0], self.values[name]))
            steps.append(f"clamped {name} from {shortened(node.source)} to {self.values[name]}")
        for keys, (key, _, node) in self.others():
            if self._is_vocabulary(keys):
                edits.append(((*keys, key), None))
                steps.append(
                    f"dropped the unknown profile.{keys[-1]}.{whole(key)} ({shortened(node.source)})"
                )
        return self.spliced(edits), steps

    def extras(self) -> Mapping[str, str]:
        kept = [(keys, member) for keys, member in self.others() if holds_something(member.node)]
        names = (".".join((*keys[len(self._top) :], whole(member.key))) for keys, member in kept)
        return {f"{name}:": "" for name in names if name != "schema"}

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        if not str(self.values["name"]).strip():
            message = "Noema rejects a personality without `identity.name`; give it a name"
            yield self.finding("no-name", self._nearest("name"), message, "name", severity="error")
        if self._is_seed and (schema := self.root.entries.get("schema")) and schema.node.value != SCHEMA:
            message = f"the schema is {shortened(schema.node.source)}, which may differ; this reads {SCHEMA}"
            yield self.finding("unknown-schema", schema.start, message)
        for name, node in self._out_of_range():
            value = self.values[name]
            message = (
                f"{name} is {shortened(node.source)}, and counts as {value}; give it a number from 0 to 1"
            )
            fix = self.rewriting(f"Write {value}", node, value)
            yield self.finding("out-of-range", node.start, message, name, fix)
        for name, field in self.fields.items():
            if field.kind is Kind.LEVEL and field.default == 0 and self.values[name] is None:
                message = f"{name} is not set, which Noema takes as 0; set it, to 0.5 for the middle"
                fix = Fix("Set it to 0.5", values={name: 0.5}, certain=False)
                yield self.finding("missing-level", self._nearest(name), message, name, fix)
        for index, (keys, member) in enumerate(self.others()):
            if member.key not in self._keys_in(keys):
                yield self._unknown(keys, member, suggest=index < _MAX_KEY_HINTS)

    def _unknown(self, keys: Keys, member: Member, suggest: bool) -> Finding:
        fate = "Noema's API rejects it"
        severity: Severity = "error"
        if self._is_vocabulary(keys):
            fate, severity = "the next save drops it", "warning"
        elif self._is_seed and not keys:
            fate, severity = "Noema has no use for it", "warning"
        known = self._keys_in(keys)
        free = [key for key in known if key not in self.objects[keys].entries]
        close = get_close_matches(member.key.lower()[:60], free, 1, 0.7) if suggest else []
        what = f"{quoted(whole(member.key))} is not a key{f' of {keys[-1]}' if keys else ''}, so {fate}"
        if not close:
            message = f"{what}; it takes {', '.join(known)}"
            return self.finding("unknown-key", member.start, message, severity=severity)
        key_end = self.text.rindex('"', member.start, member.node.start)
        fix = Fix(f"Rename to {close[0]}", Patch(member.start + 1, key_end, close[0]), certain=False)
        message = f"{what}; did you mean `{close[0]}`?"
        return self.finding("misspelt-key", member.start, message, fix=fix, severity=severity)

    def _keys_in(self, parent: Keys) -> Sequence[str]:
        if self._top and not parent:
            return _SEED_KEYS if self._is_seed else _BODY_KEYS
        inner = parent[len(self._top) :]
        return list(
            dict.fromkeys(keys[len(inner)] for keys in PLACES.values() if keys[: len(inner)] == inner)
        )

    def _is_vocabulary(self, keys: Keys) -> bool:
        return ".".join(("profile", *keys[len(self._top) :])) in VOCABULARIES

    def _out_of_range(self) -> Iterator[tuple[str, Node]]:
        for name, copies in self.written.items():
            for _, _, node in copies if self.fields[name].kind is Kind.LEVEL else ():
                if isinstance(node.value, float) and not 0 <= node.value <= 1:
                    yield name, node

    def _nearest(self, name: str) -> int:
        """Where a field is, or else the object that should hold it."""
        home = self.places[name][0]
        found = (self.root.find(home[:depth]) for depth in range(len(home), -1, -1))
        return next(member.start for member in found if member)
