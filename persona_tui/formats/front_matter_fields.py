"""Fields that are kept in a Markdown text's front matter and body."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from persona_tui.formats.front_matter_data import (
    INVALID_YAML,
    node_data,
    opening_doubts,
    repeat_doubts,
    stray_line_doubts,
)
from persona_tui.formats.front_matter_keys import Key, KeyPath
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, Value, Values
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.key_data import KeyData
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, patched
from persona_tui.model.persona import nested
from persona_tui.syntax.front_matter import FrontMatter, KeyValue, entries_of
from persona_tui.syntax.front_matter_layout import EMPTY, Dialect, find_layout, trimmed
from persona_tui.syntax.yaml_scalars import ScalarWriter
from persona_tui.syntax.yaml_values import is_null, swallowed_text


class KeyWrite(NamedTuple):
    """A value to write at one of a key's paths."""

    key: Key
    path: KeyPath
    value: Value


def cannot_hold_error(name: str, reason: str, hint: str) -> PersonaError:
    return PersonaError(f"{name} cannot hold this here, because {reason}", hint)


class ParsedFrontMatter(ParsedText):
    dialect = Dialect.RARE

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key]) -> None:
        self.text = text
        self.encoding = encoding
        self.scalars = ScalarWriter(text, encoding)
        self.keys = keys
        self.front = FrontMatter(text, self.dialect)
        self.written: dict[str, KeyValue] = {}
        """For each field that the front matter sets, its entry there."""
        self.unreadable: dict[str, PersonaError] = {}
        """The fields whose values are of the wrong kind. The other fields can still be read."""
        values: dict[str, Value] = {PROSE: self.front.layout.body}
        for key in keys:
            values[key.field.name] = self._read(key)
        self.values = values
        self.spans = {name: (entry.key.start, entry.value.end) for name, entry in self.written.items()}
        self.spans[PROSE] = self.front.layout.body_span
        self.has_alias = any(section.root.has_alias for section in self.front.sections if section.root)
        self.may_refuse = bool(self.front.error) or self.has_alias

    def write(self, changes: Values) -> Self:
        wanted = {**self.values, **changes}
        text = self._with_keys(self.key_writes(changes))
        if PROSE in changes:
            body = trimmed(str(changes[PROSE] or ""))
            wanted[PROSE] = body
            text = self._with_body(text, body)
        result = self.with_text(text)
        misread = [name for name, value in wanted.items() if result.values[name] != value]
        if misread:
            raise self._read_back_error(changes, misread)
        return result

    def with_text(self, text: str) -> Self:
        return type(self)(text, self.encoding, self.keys)

    def key_writes(self, changes: Values) -> list[KeyWrite]:
        """Return where to write each value: at the key's paths that the file has, or else its main one."""
        writes = []
        for key in self.keys:
            if key.field.name not in changes:
                continue
            present = [path for path in key.paths if self.front.find(path)]
            for path in present or [key.path]:
                writes.append(KeyWrite(key, path, changes[key.field.name]))
        return writes

    def invalid_blocks(self) -> list[str]:
        """Return the top-level keys that should hold a map, but hold something else."""
        blocks = _block_names(_paths_of(self.keys))
        invalid = []
        for name, entry in self.front.entries.items():
            if name in blocks and entry.value.kind != "map" and not is_null(entry.value):
                invalid.append(name)
        return invalid

    def key_data(self) -> KeyData:
        return {name: node_data(entry.value) for name, entry in self.front.entries.items()}

    def doubts(self) -> Iterator[str]:
        yield from opening_doubts(self.front, self.encoding)
        if self.encoding.bom and self.dialect is Dialect.STRICT:
            yield "the file starts with a byte order mark"
        if self.front.error:
            yield from repeat_doubts(self.front)
            yield from stray_line_doubts(self.front)
            if not self.is_read_despite_error():
                yield INVALID_YAML

    def is_read_despite_error(self) -> bool:
        """Return whether its runtime reads this front matter, although it is not valid YAML."""
        return False

    def extras(self) -> Mapping[str, str]:
        read_paths = _paths_of([key for key in self.keys if key.field.name not in self.unreadable])
        blocks = _block_names(read_paths) - set(self.invalid_blocks())
        extras = {comment: comment for comment in self.front.comments()}
        for name, entry in self.front.entries.items():
            paths: list[KeyPath] = [(name,)]
            if name in blocks:
                paths = [(name, inner) for inner in entries_of(entry.value)]
            for path in paths:
                if path not in read_paths:
                    extras[f"{'.'.join(path)}:"] = ""
        return extras

    def findings(self) -> Iterator[Finding]:
        for error in self.front.odd_indent_errors():
            yield Finding(LintRule.SYNTAX, error.message, error.line or 1, column=error.column)
        for name, entry in self.written.items():
            if not isinstance(self.values[name], str | tuple):
                continue
            for item in entry.value.items or [entry.value]:
                if swallowed := swallowed_text(self.scalars, item):
                    message, fix = swallowed
                    offered_fix = fix if item.text else None
                    yield self.finding(LintRule.SWALLOWED_TEXT, item.end, message, name, offered_fix)

    def unreadable_findings(self, names: Sequence[str]) -> Iterator[Finding]:
        for name in names:
            if error := self.unreadable.get(name):
                yield Finding(LintRule.WRONG_TYPE, error.message, error.line or 1, name)

    def opening_findings(self, effect: str, may_have_bom: bool = False) -> Iterator[Finding]:
        """Yield the findings for a runtime that needs UTF-8, and `---` on the first line.

        `effect` starts each message, and says what the runtime does with such a file.
        """
        is_utf8 = self.encoding.codec == "utf-8"
        if not is_utf8 or (self.encoding.bom and not may_have_bom):
            problem = "it starts with a byte order mark" if is_utf8 else f"it is {self.encoding.name}"
            hint = "save it as plain UTF-8"
            message = f"{effect}, as {problem}; {hint}"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(self.encoding), problem=problem, hint=hint)
        if opener := self.front.layout.opener:
            # Without a name, the dashes may be horizontal rules. The fix would then take the prose
            # between them out of the prompt.
            fix = Fix("Remove the blank lines", Patch(0, opener, ""), certain=bool(self.values.get("name")))
            problem = "a blank line is above the `---`"
            hint = "remove it"
            message = f"{effect}, as {problem}; {hint}"
            yield Finding(LintRule.LEADING_BLANK, message, fix=fix, problem=problem, hint=hint)

    def _entry_for(self, key: Key) -> KeyValue | None:
        for path in key.paths:
            if entry := self.front.find(path):
                return entry
        return None

    def _read(self, key: Key) -> Value:
        entry = self._entry_for(key)
        if entry is None:
            return None
        self.written[key.field.name] = entry
        try:
            return key.read(self.text, entry.value)
        except PersonaError as error:
            self.unreadable[key.field.name] = error
            # An unreadable list is empty, as an unset list of tools would allow them all.
            return () if key.field.is_list else None

    def _with_keys(self, writes: list[KeyWrite]) -> str:
        """Return the text with these values in its front matter, which is added if there is none."""
        if not writes:
            return self.text
        self._refuse_invalid_blocks(writes)
        old_front = self.front
        if old_front.layout.opener is None:
            gap = "\n" if self.text.strip() else ""
            old_front = FrontMatter(EMPTY + gap + self.text, self.dialect)
        old_nodes = {}
        changes = []
        for key, path, value in writes:
            if entry := old_front.find(path):
                old_nodes[path] = entry.value
            changes.append((path, key.to_splice(value, old_nodes.get(path))))
        new_front = FrontMatter(old_front.spliced(nested(changes), self.encoding), self.dialect)
        scalars = ScalarWriter(new_front.text, self.encoding)
        patches: list[Patch] = []
        for key, path, _ in writes:
            if entry := new_front.find(path):
                patches += key.style_patches(scalars, entry.value, old_nodes.get(path))
        return patched(new_front.text, patches)

    def _refuse_invalid_blocks(self, writes: list[KeyWrite]) -> None:
        needed_blocks = _block_names({write.path for write in writes})
        for block in self.invalid_blocks():
            if block in needed_blocks:
                offset = self.front.entries[block].key.start
                raise error_at(self.text, offset, f"{block} must hold keys", "fix it in the source")

    def _with_body(self, text: str, body: str) -> str:
        layout = find_layout(text, self.dialect)
        new_text = layout.with_body(body)
        if layout.opener is None and find_layout(new_text, self.dialect).opener is not None:
            return EMPTY + new_text  # Otherwise the top of the body would be taken for front matter.
        return new_text

    def _read_back_error(self, changes: Values, misread: list[str]) -> PersonaError:
        """Return the refusal of an edit after which the fields `misread` do not have the wanted values."""
        labels = {PROSE: "Prompt"}
        for key in self.keys:
            labels[key.field.name] = key.field.label or key.field.name
        edited = [name for name in misread if name in changes] or list(changes)
        hint = "edit the source"
        if self.front.error:
            hint = "fix its invalid YAML first, or edit the source"
        reason = f"{labels[misread[0]]} would not read back the same"
        return cannot_hold_error(labels[edited[0]], reason, hint)


def _paths_of(keys: Sequence[Key]) -> set[KeyPath]:
    paths: set[KeyPath] = set()
    for key in keys:
        paths.update(key.paths)
    return paths


def _block_names(paths: set[KeyPath]) -> set[str]:
    """Return the top-level keys under which any of these paths is nested."""
    return {path[0] for path in paths if len(path) > 1}
