"""Fields that are kept in a Markdown text's front matter and body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any, Self

from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, Field, Kind, Value, Values, items_in, items_of
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, patched
from persona_tui.model.persona import COMMON_FIELD, nested
from persona_tui.model.prompt import Part, Prompt
from persona_tui.syntax.front_matter import (
    EMPTY,
    Dialect,
    Entry,
    FrontMatter,
    entries_of,
    find_layout,
    trimmed,
)
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_values import (
    ScalarWriter,
    is_null,
    plain_type,
    read_value,
    swallowed_text,
    typed_text,
)

KeyPath = tuple[str, ...]

_TYPES = ("int", "float", "bool", "timestamp")


class Style(Enum):
    """How a key's value is written."""

    TEXT = auto()
    QUOTED = auto()
    """For a time, as YAML 1.1 reads a bare `18:00` as 1080."""
    NUMBER = auto()
    AS_BEFORE = auto()
    """As text, unless the file had a number, a boolean or a date."""
    COMMAS = auto()
    """As one comma-separated string, unless the file has a YAML list or an item has a comma."""
    COMMAS_OR_LIST = auto()
    """Read as COMMAS, but a new value is written as a YAML list."""
    NAMES = auto()
    """As COMMAS, but a space also ends an item, even in a YAML list."""


@dataclass(frozen=True)
class Key:
    field: Field
    path: KeyPath
    style: Style = Style.TEXT
    alternate_path: KeyPath = ()
    """Another key for the same value, which is read if the first is absent."""
    null_is_unset: bool = False
    """Whether a key with no value is unset. Otherwise it is an empty list."""
    when_empty: str | tuple[()] = ()

    @property
    def paths(self) -> list[KeyPath]:
        return [path for path in (self.path, self.alternate_path) if path]

    def read(self, text: str, node: Node) -> Value:
        if is_null(node) and (self.null_is_unset or self.field.kind is Kind.LEVEL):
            return None
        if self.style is Style.NAMES:
            is_text = node.kind == "scalar" and not is_null(node)
            items = items_in(node.text) if is_text else items_of(read_value(text, self.field, node))
            return tuple(name for item in items for name in split_outside_parentheses(item, ", "))
        if self.style in (Style.COMMAS, Style.COMMAS_OR_LIST) and node.kind == "scalar" and not is_null(node):
            return _split_items(node.text)
        if self.field.kind in (Kind.LINE, Kind.PROSE) and node.kind != "scalar" and node.style:
            # `[draft]` and `{{name}}` are text to their author.
            return typed_text(text, node) or read_value(text, self.field, node)
        return read_value(text, self.field, node)

    def change(self, value: Value, old: Node | None) -> Value:
        """Return the value in the form in which it is spliced in."""
        if isinstance(value, float):
            return f"{Decimal(repr(value)):f}"  # To YAML 1.1, `1e-05` is text.
        if self.style not in (Style.COMMAS, Style.NAMES) or not isinstance(value, tuple):
            return value
        if (old and old.kind == "list") or _split_items(joined := ", ".join(value)) != value:
            return value
        return joined or self.when_empty

    def style_patches(self, scalars: ScalarWriter, new: Node, old: Node | None) -> Iterator[Patch]:
        """Yield the patches that add or remove quotes after splicing, which writes every string as text."""
        was_typed = old is not None and all(
            node.is_plain and plain_type(node.text) in _TYPES for node in old.items or [old]
        )
        is_typed = self.style is Style.NUMBER or (self.style is Style.AS_BEFORE and was_typed)
        was_bare = old is not None and old.is_plain and not old.is_blank
        for node in new.items or [new]:
            stays_bare = was_bare and node.text[:1].isalpha()  # Such as a time zone.
            if self.style is Style.QUOTED and node.is_plain and not stays_bare:
                yield Patch(node.start, node.end, scalars.double_quoted(node.text))
            elif is_typed and node.text.isprintable() and plain_type(node.text) in _TYPES:
                yield Patch(node.start, node.end, node.text)


def common_key(name: str, key: str, help: str, style: Style = Style.TEXT, **options: Any) -> Key:
    """Return the key that holds the common field `name`. The options override the field's attributes."""
    usual: dict[str, Any] = {"optional": True, "in_prompt": False, "aliases": () if key == name else (key,)}
    return Key(replace(COMMON_FIELD[name], help=help, **usual | options), (key,), style)


def custom_key(name: str, label: str, kind: Kind, help: str, section: str = "Core", **options: Any) -> Key:
    """Return a key that holds a field of the same name, which only this format has."""
    style = options.pop("style", Style.TEXT)
    field = Field(name, label, kind, help, section, in_prompt=False, optional=True, **options)
    return Key(field, (name,), style)


def body_field(help: str) -> Field:
    return replace(COMMON_FIELD[PROSE], label="Prompt", help=help, is_long=True, aliases=("body",))


def body_prompt(values: Values) -> Prompt:
    body = str(values[PROSE] or "").strip()
    return Prompt((Part("Prompt", body, PROSE, opens_section=True),) if body else ())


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
        self.written: dict[str, Entry] = {}
        self.unreadable: dict[str, PersonaError] = {}
        """The fields whose values are of the wrong kind. The other fields can still be read."""
        self.values = {PROSE: self.front.layout.body} | {key.field.name: self._read(key) for key in keys}
        self.spans = {name: (key.start, value.end) for name, (key, value, _) in self.written.items()}
        self.spans[PROSE] = self.front.layout.body_span
        self.has_alias = any(section.root.has_alias for section in self.front.sections if section.root)
        self.may_refuse = bool(self.front.error) or self.has_alias

    def write(self, changes: Values) -> Self:
        wanted = {**self.values, **changes}
        text = self._with_keys(self.targets(changes))
        if PROSE in changes:
            wanted[PROSE] = body = trimmed(str(changes[PROSE] or ""))
            layout = find_layout(text, self.dialect)
            text = layout.with_body(body)
            if layout.opener is None and find_layout(text, self.dialect).opener is not None:
                text = EMPTY + text  # Otherwise the top of the body would be taken for front matter.
        result = self.with_text(text)
        if wrong := [name for name, value in wanted.items() if result.values[name] != value]:
            name = next((name for name in wrong if name in changes), next(iter(changes)))
            hint = "fix its invalid YAML first, or edit the source" if self.front.error else "edit the source"
            titles = {PROSE: "Prompt"} | {
                key.field.name: key.field.label or key.field.name for key in self.keys
            }
            raise cannot_hold_error(titles[name], f"{titles[wrong[0]]} would not read back the same", hint)
        return result

    def with_text(self, text: str) -> Self:
        return type(self)(text, self.encoding, self.keys)

    def targets(self, changes: Values) -> list[tuple[Key, KeyPath, Value]]:
        """Return the paths to write each value to: those that the file has, or else the key's main one."""
        targets = []
        for key in self.keys:
            if key.field.name in changes:
                paths = [path for path in key.paths if self.front.find(path)] or [key.path]
                targets += [(key, path, changes[key.field.name]) for path in paths]
        return targets

    def invalid_blocks(self) -> list[str]:
        """Return the keys that should hold a map, but hold something else."""
        blocks = {path[0] for key in self.keys for path in key.paths if path[1:]}
        written = ((name, entry.value) for name, entry in self.front.entries.items() if name in blocks)
        return [name for name, node in written if node.kind != "map" and not is_null(node)]

    def extras(self) -> Mapping[str, str]:
        read = {path for key in self.keys if key.field.name not in self.unreadable for path in key.paths}
        blocks = {path[0] for path in read if path[1:]} - set(self.invalid_blocks())
        found = {comment: comment for comment in self.front.comments()}
        for name, entry in self.front.entries.items():
            paths = [(name, inner) for inner in entries_of(entry.value)] if name in blocks else [(name,)]
            found |= {f"{'.'.join(path)}:": "" for path in paths if path not in read}
        return found

    def findings(self) -> Iterator[Finding]:
        for error in self.front.odd_indent_errors():
            yield Finding(LintRule.SYNTAX, error.message, error.line or 1, column=error.column)
        for name, (_, node, _) in self.written.items():
            if not isinstance(self.values[name], str | tuple):
                continue
            for item in node.items or [node]:
                if found := swallowed_text(self.scalars, item):
                    message, fix = found
                    yield self.finding(
                        LintRule.SWALLOWED_TEXT, item.end, message, name, fix if item.text else None
                    )

    def unreadable_findings(self, names: Sequence[str]) -> Iterator[Finding]:
        for name in names:
            if error := self.unreadable.get(name):
                yield Finding(LintRule.WRONG_TYPE, error.message, error.line or 1, name)

    def opening_findings(self, effect: str, may_have_bom: bool = False) -> Iterator[Finding]:
        """Yield the findings for a runtime that needs UTF-8, and `---` on the first line."""
        is_utf8 = self.encoding.codec == "utf-8"
        if not is_utf8 or (self.encoding.bom and not may_have_bom):
            problem = "starts with a byte order mark" if is_utf8 else f"is {self.encoding.name}"
            fix = utf8_fix(self.encoding)
            message = f"{effect}, as it {problem}; save it as plain UTF-8"
            yield Finding(LintRule.ENCODING, message, fix=fix)
        if opener := self.front.layout.opener:
            # Without a name, the dashes may be rules around prose, which would then leave the prompt.
            fix = Fix("Remove the blank lines", Patch(0, opener, ""), certain=bool(self.values["name"]))
            message = f"{effect}, as a blank line is above the `---`; remove it"
            yield Finding(LintRule.LEADING_BLANK, message, fix=fix)

    def _read(self, key: Key) -> Any:
        if not (entry := next(filter(None, map(self.front.find, key.paths)), None)):
            return None
        self.written[key.field.name] = entry
        try:
            return key.read(self.text, entry.value)
        except PersonaError as error:
            self.unreadable[key.field.name] = error
            # An unreadable list is empty, as an unset list of tools would allow them all.
            return () if key.field.is_list else None

    def _with_keys(self, targets: list[tuple[Key, KeyPath, Value]]) -> str:
        if not targets:
            return self.text
        front = self.front
        if front.layout.opener is None:
            gap = "\n" if self.text.strip() else ""
            front = FrontMatter(EMPTY + gap + self.text, self.dialect)
        old_nodes = {path: entry.value for _, path, _ in targets if (entry := front.find(path))}
        for block in {path[0] for _, path, _ in targets if path[1:]} & set(self.invalid_blocks()):
            at = self.front.entries[block].key.start
            raise error_at(self.text, at, f"{block} must hold keys", "fix it in the source")
        changes = nested((path, key.change(value, old_nodes.get(path))) for key, path, value in targets)
        front = FrontMatter(front.spliced(changes, self.encoding), self.dialect)
        scalars = ScalarWriter(front.text, self.encoding)
        patches: list[Patch] = []
        for key, path, _ in targets:
            if entry := front.find(path):
                patches += key.style_patches(scalars, entry.value, old_nodes.get(path))
        return patched(front.text, patches)


def _split_items(text: str) -> tuple[str, ...]:
    return split_outside_parentheses(",".join(items_in(text)), ",")


def split_outside_parentheses(text: str, separators: str) -> tuple[str, ...]:
    items, start, depth = [], 0, 0
    for sign in re.finditer(f"[(){separators}]", text):
        depth = max(0, depth + {"(": 1, ")": -1}.get(sign[0], 0))
        if sign[0] in separators and not depth:
            items.append(text[start : sign.start()])
            start = sign.end()
    return tuple(item.strip() for item in [*items, text[start:]] if item.strip())
