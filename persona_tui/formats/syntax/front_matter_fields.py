"""Fields that are kept in a Markdown text's front matter and body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any, Self

from persona_tui.formats.base import Finding, Fix, ParsedText, utf8_fix
from persona_tui.formats.syntax.front_matter import EMPTY, Dialect, Entry, Head, entries_of, lay_out, trimmed
from persona_tui.formats.syntax.yaml_tree import Node
from persona_tui.formats.syntax.yaml_values import Speller, is_null, plain_type, read_value, typed_text
from persona_tui.formats.text import Encoding, LineNumbers, Patch, patched
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, TOOLSET, Field, Kind, Value, Values, items_in
from persona_tui.model.persona import COMMON_FIELD, nested
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.text import quoted

_TYPES = ("int", "float", "bool", "timestamp")


class Spelling(Enum):
    TEXT = auto()
    QUOTED = auto()
    """YAML 1.1 reads a bare `18:00` as 1080."""
    NUMBER = auto()
    AS_BEFORE = auto()
    """A number or a date stays one."""
    COMMAS = auto()
    """A list as one string, unless the file has a YAML list or a string could not hold the items."""


@dataclass(frozen=True)
class Key:
    field: Field
    path: tuple[str, ...]
    spelling: Spelling = Spelling.TEXT
    twin: tuple[str, ...] = ()
    """A second place for the same value, read if the first is absent."""
    null_is_unset: bool = False
    """If not, a key with nothing after it is an empty list."""
    when_empty: str | tuple[()] = ()

    @property
    def paths(self) -> list[tuple[str, ...]]:
        return [path for path in (self.path, self.twin) if path]

    def read(self, text: str, node: Node) -> Value:
        if is_null(node) and (self.null_is_unset or self.field.kind is Kind.LEVEL):
            return None
        if self.spelling is Spelling.COMMAS and node.kind == "scalar" and not is_null(node):
            return _split(node.text)
        if self.field.kind in (Kind.LINE, Kind.PROSE) and node.kind != "scalar" and node.style:
            # `[draft]` and `{{name}}` are text to their author.
            return typed_text(text, node) or read_value(text, self.field, node)
        return read_value(text, self.field, node)

    def change(self, value: Value, old: Node | None) -> Value:
        """What to splice in."""
        if isinstance(value, float):
            return f"{Decimal(repr(value)):f}"  # To YAML 1.1, `1e-05` is text.
        if self.spelling is not Spelling.COMMAS or not isinstance(value, tuple):
            return value
        if (old and old.kind == "list") or _split(joined := ", ".join(value)) != value:
            return value
        return joined or self.when_empty

    def respellings(self, speller: Speller, new: Node, old: Node | None) -> Iterator[Patch]:
        """Splicing writes text as text, with quotes only where it needs them."""
        was_typed = old is not None and all(
            node.is_plain and plain_type(node.text) in _TYPES for node in old.items or [old]
        )
        is_typed = self.spelling is Spelling.NUMBER or (self.spelling is Spelling.AS_BEFORE and was_typed)
        was_bare = old is not None and old.is_plain and not old.is_blank
        for node in new.items or [new]:
            stays_bare = was_bare and node.text[:1].isalpha()  # Such as a time zone.
            if self.spelling is Spelling.QUOTED and node.is_plain and not stays_bare:
                yield Patch(node.start, node.end, speller.double_quoted(node.text))
            elif is_typed and node.text.isprintable() and plain_type(node.text) in _TYPES:
                yield Patch(node.start, node.end, node.text)


def native(name: str, key: str, help: str, **options: Any) -> Field:
    """A native field as another format holds it."""
    usual: dict[str, Any] = {"optional": True, "in_prompt": False, "aliases": () if key == name else (key,)}
    return replace(COMMON_FIELD[name], help=help, **usual | options)


def own(name: str, label: str, kind: Kind, help: str, section: str = "Core", **options: Any) -> Field:
    return Field(name, label, kind, help, section, in_prompt=False, optional=True, **options)


def body_field(help: str) -> Field:
    return replace(COMMON_FIELD[PROSE], label="Prompt", help=help, is_long=True, aliases=("body",))


def unheld(name: str, reason: str, hint: str) -> PersonaError:
    return PersonaError(f"{name} cannot hold this here, because {reason}", hint)


def _split(text: str) -> tuple[str, ...]:
    """At commas and line ends, but not inside parentheses."""
    joined = ",".join(items_in(text))
    items, start, depth = [], 0, 0
    for sign in re.finditer("[(),]", joined):
        depth = max(0, depth + {"(": 1, ")": -1}.get(sign[0], 0))
        if sign[0] == "," and not depth:
            items.append(joined[start : sign.start()])
            start = sign.end()
    return tuple(item.strip() for item in [*items, joined[start:]] if item.strip())


Path = tuple[str, ...]

# One space before the hash and none after it: a channel or a number, more likely than a comment.
_SWALLOWED = re.compile(r" #[^\s#][^\r\n]*")


class ParsedFrontMatter(ParsedText):
    dialect = Dialect.RARE

    def __init__(self, text: str, encoding: Encoding, keys: Sequence[Key]) -> None:
        self.text = text
        self.encoding = encoding
        self.lines = LineNumbers(text)
        self.keys = keys
        self.head = Head(text, self.dialect)
        self.written: dict[str, Entry] = {}
        self.misread: dict[str, PersonaError] = {}
        """The fields whose keys hold something else. They spoil no other."""
        self.values = {PROSE: self.head.layout.body} | {key.field.name: self._read(key) for key in keys}
        self.spans = {name: (key.start, value.end) for name, (key, value, _) in self.written.items()}
        self.spans[PROSE] = self.head.layout.body_span
        roots = (section.root for section in self.head.sections if section.root)
        self._has_alias = any(node.is_alias for root in roots for node in root.walk())
        self.may_refuse = bool(self.head.fault) or self._has_alias

    def _read(self, key: Key) -> Any:
        if not (entry := next(filter(None, map(self.head.find, key.paths)), None)):
            return None
        self.written[key.field.name] = entry
        try:
            return key.read(self.text, entry.value)
        except PersonaError as error:
            self.misread[key.field.name] = error
            # A list of tools that cannot be read must not come to allow them all.
            return () if key.field.is_list else None

    def write(self, changes: Values) -> Self:
        wanted = {**self.values, **changes}
        text = self._with_keys(self.places(changes))
        if PROSE in changes:
            wanted[PROSE] = body = trimmed(str(changes[PROSE] or ""))
            layout = lay_out(text, self.dialect)
            text = layout.with_body(body)
            if layout.opener is None and lay_out(text, self.dialect).opener is not None:
                text = EMPTY + text  # Or the top of the body would be taken for front matter.
        result = type(self)(text, self.encoding, self.keys)
        if wrong := [name for name, value in wanted.items() if result.values[name] != value]:
            name = next((name for name in wrong if name in changes), next(iter(changes)))
            hint = "run `check --fix` first, or edit the source" if self.head.fault else "edit the source"
            raise unheld(name, f"{wrong[0]} would not read back the same", hint)
        return result

    def places(self, changes: Values) -> list[tuple[Key, Path, Value]]:
        """Where each value goes: wherever the file has it, or else in its first place."""
        return [
            (key, path, changes[key.field.name])
            for key in self.keys
            if key.field.name in changes
            for path in [path for path in key.paths if self.head.find(path)] or [key.path]
        ]

    def _with_keys(self, places: list[tuple[Key, Path, Value]]) -> str:
        if not places:
            return self.text
        head = self.head
        if head.layout.opener is None:
            gap = "\n" if self.text.strip() else ""
            head = Head(EMPTY + gap + self.text, self.dialect)
        olds = {path: entry.value for _, path, _ in places if (entry := head.find(path))}
        for block in {path[0] for _, path, _ in places if path[1:]} & set(self.false_blocks()):
            at = self.head.entries[block].key.start
            raise error_at(self.text, at, f"{block} must hold keys", "fix it in the source")
        changes = nested((path, key.change(value, olds.get(path))) for key, path, value in places)
        head = Head(head.spliced(changes, self.encoding), self.dialect)
        speller = Speller(head.text, self.encoding)
        entries = ((key, path, entry) for key, path, _ in places if (entry := head.find(path)))
        return patched(
            head.text,
            (
                p
                for key, path, entry in entries
                for p in key.respellings(speller, entry.value, olds.get(path))
            ),
        )

    def false_blocks(self) -> list[str]:
        """The keys that should hold others, and hold something else."""
        blocks = {path[0] for key in self.keys for path in key.paths if path[1:]}
        written = ((name, entry.value) for name, entry in self.head.entries.items() if name in blocks)
        return [name for name, node in written if node.kind != "map" and not is_null(node)]

    def extras(self) -> Mapping[str, str]:
        read = {path for key in self.keys if key.field.name not in self.misread for path in key.paths}
        blocks = {path[0] for path in read if path[1:]} - set(self.false_blocks())
        found = {note: note for note in self.head.notes()}
        for name, entry in self.head.entries.items():
            paths = [(name, inner) for inner in entries_of(entry.value)] if name in blocks else [(name,)]
            found |= {f"{'.'.join(path)}:": "" for path in paths if path not in read}
        return found

    def findings(self) -> Iterator[Finding]:
        for name, (_, node, _) in self.written.items():
            if not isinstance(self.values[name], str | tuple):
                continue
            for item in node.items or [node]:
                if item.is_plain and not item.is_alias and (rest := _SWALLOWED.match(self.text, item.end)):
                    spelling = Speller(self.text, self.encoding).double_quoted(item.text + rest[0].rstrip())
                    patch = Patch(item.start, rest.end(), spelling)
                    fix = Fix("Quote it, to make it part of the text", patch, certain=False)
                    message = (
                        f"the rest of the line, {quoted(rest[0].strip())}, is a comment; "
                        "if it is part of the text, quote the whole text"
                    )
                    yield self.finding("swallowed-text", item.end, message, name, fix if item.text else None)

    def misread_findings(self, names: Sequence[str]) -> Iterator[Finding]:
        for name in names:
            if error := self.misread.get(name):
                yield Finding("wrong-type", error.message, error.line or 1, name, "error")

    def opening_findings(self, fate: str) -> Iterator[Finding]:
        """For a runtime that wants the dashes as the first three bytes of UTF-8."""
        if self.encoding.bom or self.encoding.codec != "utf-8":
            is_utf8 = self.encoding.codec == "utf-8"
            fault = "starts with a byte order mark" if is_utf8 else f"is {self.encoding.name}"
            fix = utf8_fix(self.encoding)
            yield Finding("encoding", f"{fate}, as it {fault}; save it as plain UTF-8", fix=fix)
        if opener := self.head.layout.opener:
            # Without a name, the dashes may be rules around prose, which would then leave the prompt.
            fix = Fix("Remove the blank lines", Patch(0, opener, ""), certain=bool(self.values["name"]))
            yield Finding("leading-blank", f"{fate}, as a blank line is above the `---`; remove it", fix=fix)

    def every_tool(self) -> Finding:
        message = "with no list of tools, it may use every tool; list those that it needs"
        return self.about(TOOLSET, "every-tool", message)

    def about(self, name: str, rule: str, message: str, fix: Fix | None = None) -> Finding:
        return self.finding(rule, self.spans.get(name, (0, 0))[0], message, name, fix)

    def finding(
        self, rule: str, offset: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        if fix and self._has_alias:
            fix = replace(fix, certain=False)  # An alias would carry the change to another key.
        return Finding(rule, message, self.lines.at(offset), field, fix=fix)


def body_prompt(values: Values) -> Prompt:
    body = str(values[PROSE] or "").strip()
    return Prompt((Part("Prompt", body, PROSE, opens_section=True),) if body else ())
