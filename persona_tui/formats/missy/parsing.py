"""A parsed Missy file, which is changed by splicing so that the rest of its text stays as it is.

The checks are imported on first use, so that a command that only reads starts quickly.
"""

from collections.abc import Iterator, Mapping
from textwrap import dedent

from persona_tui.formats.front_matter_data import map_data
from persona_tui.formats.missy.entries import MissyEntries, MissyEntry, dotted
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.fields import Kind, Value, Values
from persona_tui.model.findings import Finding
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import line_end, line_start
from persona_tui.model.persona import BLOCKS, COMMON_FIELD, nested
from persona_tui.syntax.yaml_splice import splice
from persona_tui.syntax.yaml_tree import comments
from persona_tui.syntax.yaml_values import is_out_of_range

_Changes = list[tuple[list[str], object]]
"""Paths of keys, each with its new value. None removes the key."""


class ParsedMissy(MissyEntries):
    def write(self, changes: Values) -> "ParsedMissy":
        yaml_changes: _Changes = []
        for name, value in changes.items():
            yaml_changes.append((self._key_path(name), self._yaml_change(name, value)))
        return self._spliced(yaml_changes)

    def normalised(self) -> tuple["ParsedMissy", list[str]]:
        changes: _Changes = []
        steps = []
        for name in self.spans:
            node = self.known[name].value
            if is_out_of_range(COMMON_FIELD[name], node):
                changes.append((self._key_path(name), self.values[name]))
                steps.append(f"clamped {name} from {node.text} to {self.values[name]}")
        for block, key, value in self.unknown:
            if block in VOCABULARIES:
                changes.append(([*self._key_path(block), key.text], None))
                steps.append(f"dropped the unknown {block}.{key.text} ({value.text})")
        if not changes:
            return self, []
        return self._spliced(changes), steps

    def findings(self) -> Iterator[Finding]:
        from persona_tui.formats.missy.field_checks import FieldChecks
        from persona_tui.formats.missy.key_checks import unknown_key_findings
        from persona_tui.formats.missy.loader_checks import (
            construction_findings,
            control_character_findings,
            encoding_findings,
        )

        for name, error in self.unreadable.items():
            yield Finding(LintRule.IGNORED_VALUE, error.message, error.line or 1, name)
        yield from encoding_findings(self)
        yield from FieldChecks(self).findings()
        yield from unknown_key_findings(self)
        yield from control_character_findings(self)
        yield from construction_findings(self)

    def key_data(self) -> KeyData:
        return map_data(self.root)

    def doubts(self) -> Iterator[str]:
        """Missy discards the whole file, and its boundaries with it, for one value of the wrong type."""
        from persona_tui.formats.missy.field_checks import FieldChecks

        for finding in FieldChecks(self).findings():
            if finding.is_error:
                yield f"Missy cannot load `{finding.field}`"

    def extras(self) -> Mapping[str, str]:
        extras = {comment: comment for _, comment in comments(self.text, self.root)}
        # Missy erases our blocks too. Their fields are values, so they need no source here.
        for name, entry in self.known.items():
            if name in BLOCKS and not entry.block:
                extras[f"{name}:"] = ""
        for entry in self.unknown:
            if not entry.block:
                extras[f"{entry.key.text}:"] = self._source_of(entry)
        return extras

    def _source_of(self, entry: MissyEntry) -> str:
        start = entry.key.start
        end = entry.value.end
        if self.root.style:  # The file is one map in braces, so a line may hold other entries.
            return self.text[start:end]
        return dedent(self.text[line_start(self.text, start) : line_end(self.text, end)])

    def _spliced(self, changes: _Changes) -> "ParsedMissy":
        text, root = splice(self.text, self.root, nested(changes), self.encoding)
        return ParsedMissy(text, self.encoding, root)

    def _key_path(self, name: str) -> list[str]:
        """Return the keys of a dotted name as the file writes them, such as `Tone` for `tone`."""
        path = []
        name_so_far = ""
        for part in name.split("."):
            name_so_far = dotted(name_so_far, part)
            entry = self.known.get(name_so_far)
            path.append(entry.key.text if entry else part)
        return path

    def _yaml_change(self, name: str, value: Value) -> object:
        """Return what to splice in. For a map of modes, that is only the modes that change."""
        field = COMMON_FIELD[name]
        if field.kind is not Kind.MODES or value is None:
            return value
        old = field.plain(self.values[name] or ())
        new = field.plain(value or ())
        assert isinstance(old, dict) and isinstance(new, dict)
        return {mode: new.get(mode) for mode in old | new if old.get(mode) != new.get(mode)}
