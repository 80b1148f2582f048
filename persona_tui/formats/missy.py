"""Missy's `persona.yaml`: the default format, and the one that holds every common field."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from textwrap import dedent

from yaml import SafeLoader, ScalarNode, YAMLError

from persona_tui.formats.base import Format
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.blocks import TEMPLATE_NAME, VOCABULARIES
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import Kind, Value, Values
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.patches import Patch, line_end, line_start
from persona_tui.model.persona import BLOCKS, COMMON_FIELD, COMMON_FIELDS, DEFAULTS, nested
from persona_tui.model.slugs import slug_of
from persona_tui.model.suggestions import did_you_mean, nearest
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_scalars import ScalarWriter, plain_type
from persona_tui.syntax.yaml_splice import splice, value_patch
from persona_tui.syntax.yaml_tree import Node, comments, parse, repeated_key
from persona_tui.syntax.yaml_values import (
    is_clearly_list,
    is_clearly_text,
    is_null,
    is_out_of_range,
    read_value,
    swallowed_text,
    typed_text,
)

_REJECTS = "Missy would reject the whole file"
_TYPE_NAMES = {
    "bool": "true or false",
    "int": "a number",
    "float": "a number",
    "timestamp": "a date",
    "null": "nothing",
}
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_SAFE_TAGS = {"!", *SafeLoader.yaml_constructors}
_TOP_KEYS = list(dict.fromkeys(name.partition(".")[0] for name in COMMON_FIELD))
_MAX_KEY_HINTS = 200
# A file may use `routing` for something else, so a value there that does not fit is only a warning.
_LENIENT_BLOCK = "routing"
_MISSY_KEYS = "identity_description|personality_traits|behavioral_tendencies|response_style_rules"
_MISSY_LINE = re.compile(f"^(?:{_MISSY_KEYS}):", re.MULTILINE)
_LIKELY_LINE = re.compile(r"^(?:tone|boundaries):", re.MULTILINE | re.IGNORECASE)
_FOREIGN_LINE = re.compile(
    r"^(?!(?:name|version|template|profile|routing|capabilities|presentation):)[\w-]+:\s|^-\s", re.M | re.I
)
_COMMON_KEYS = {"name", "version", TEMPLATE_NAME}


class ParsedMissy(ParsedText):
    def __init__(self, text: str, encoding: Encoding, root: Node | None) -> None:
        if root is None:
            raise error_at(text, 0, "the file is empty", "restore a revision, or `reset` it to the defaults")
        if root.kind != "map":
            raise error_at(text, root.start, "this is not a persona", "write keys, such as `name: Ada`")
        self.text = text
        self.encoding = encoding
        self.root = root
        self.known: dict[str, tuple[Node, Node]] = {}
        """The key and value of each field and block that is written, by dotted name."""
        self.unknown: list[tuple[str, Node, Node]] = []
        """The block, key and value of each other entry."""
        self.unreadable: dict[str, PersonaError] = {}
        self._collect(root, "")
        written = {name: pair for name, pair in self.known.items() if name in COMMON_FIELD}
        self.spans = {name: (key.start, value.end) for name, (key, value) in written.items()}
        self.values = DEFAULTS | {name: self._value(name, value) for name, (_, value) in written.items()}
        self.may_refuse = self.has_alias = root.has_alias
        self.scalars = ScalarWriter(text, encoding)

    def write(self, changes: Values) -> "ParsedMissy":
        return self._spliced([(self._keys(name), self._change(name, new)) for name, new in changes.items()])

    def normalised(self) -> tuple["ParsedMissy", list[str]]:
        changes: list[tuple[list[str], object]] = []
        steps = []
        for name in self.spans:
            if is_out_of_range(COMMON_FIELD[name], node := self.known[name][1]):
                changes.append((self._keys(name), self.values[name]))
                steps.append(f"clamped {name} from {node.text} to {self.values[name]}")
        for block, key, value in self.unknown:
            if block in VOCABULARIES:
                changes.append(([*self._keys(block), key.text], None))
                steps.append(f"dropped the unknown {block}.{key.text} ({value.text})")
        return self._spliced(changes) if changes else self, steps

    def findings(self) -> Iterator[Finding]:
        for name, error in self.unreadable.items():
            yield Finding(LintRule.IGNORED_VALUE, error.message, error.line or 1, name)
        if self.encoding.codec != "utf-8":
            message = f"{_REJECTS}, as it is {self.encoding.name}; save it as UTF-8"
            yield Finding(LintRule.ENCODING, message, fix=utf8_fix(self.encoding))
        for name, (key, value) in self.known.items():
            if name in BLOCKS:
                continue
            if COMMON_FIELD[name].block:
                yield from self._block_field_findings(name, value)
                continue
            about_value = list(self._field_findings(name, key, value))
            if key.text != name:
                # Once Missy reads the key, a value that is left unfixed makes it reject the whole file.
                is_safe = all(one.fix and one.fix.certain for one in about_value)
                fix = Fix(f"Rename to {name}", Patch(key.start, key.end, name), certain=is_safe)
                message = f"Missy would ignore `{key.text}`; write `{name}`"
                yield self.finding(LintRule.KEY_SPELLING, key.start, message, name, fix)
            yield from about_value
        for index, (block, key, _) in enumerate(self.unknown):
            if _dotted(block, key.text) not in self.unreadable:
                yield self._unknown_key_finding(block, key, suggest=index < _MAX_KEY_HINTS)
        yield from self._control_findings()
        yield from self._construction_findings()

    def extras(self) -> Mapping[str, str]:
        found = {comment: comment for _, comment in comments(self.text, self.root)}
        # Missy erases our blocks too. Their fields are values, so they need no source here.
        found |= {f"{name}:": "" for name in self.known if name in BLOCKS and "." not in name}
        for key, value in ((key, value) for block, key, value in self.unknown if not block):
            if self.root.style:
                found[f"{key.text}:"] = self.text[key.start : value.end]
            else:
                lines = self.text[line_start(self.text, key.start) : line_end(self.text, value.end)]
                found[f"{key.text}:"] = dedent(lines)
        return found

    def _value(self, name: str, node: Node) -> Value:
        try:
            return read_value(self.text, COMMON_FIELD[name], node)
        except PersonaError as error:
            if not name.startswith(_LENIENT_BLOCK):
                raise
            self.unreadable[name] = error
            return None

    def _collect(self, node: Node, block: str) -> None:
        for key, value in node.entries():
            name = _dotted(block, re.sub(r"[- ]", "_", key.text.lower()))
            if "." in key.text or not (name in COMMON_FIELD or name in BLOCKS):
                self.unknown.append((block, key, value))
                continue
            is_bad_block = name in BLOCKS and value.kind != "map" and not is_null(value)
            if is_bad_block and name.startswith(_LENIENT_BLOCK):
                self.unreadable[name] = self._block_error(name, value, "is ignored")
                self.unknown.append((block, key, value))
                continue
            if name in self.known:
                raise repeated_key(self.text, self.known[name][0], key)
            if is_bad_block:
                raise self._block_error(name, value, "must hold keys")
            self.known[name] = key, value
            if name in BLOCKS:
                self._collect(value, name)

    def _block_error(self, block: str, node: Node, problem: str) -> PersonaError:
        hint = f"indent keys under it, such as `{BLOCKS[block][0]}:`"
        return error_at(self.text, node.start, f"{block} {problem}", hint)

    def _spliced(self, changes: list[tuple[list[str], object]]) -> "ParsedMissy":
        text, root = splice(self.text, self.root, nested(changes), self.encoding)
        return ParsedMissy(text, self.encoding, root)

    def _keys(self, name: str) -> list[str]:
        """Return the keys of a dotted name as the file writes them, such as `Tone` for `tone`."""
        parts = name.split(".")
        entries = (self.known.get(".".join(parts[: depth + 1])) for depth in range(len(parts)))
        return [entry[0].text if entry else part for part, entry in zip(parts, entries, strict=True)]

    def _change(self, name: str, value: Value) -> object:
        field = COMMON_FIELD[name]
        if field.kind is not Kind.MODES or value is None:
            return value
        old, new = (field.plain(side or ()) for side in (self.values[name], value))
        assert isinstance(old, dict) and isinstance(new, dict)
        return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}

    def _field_findings(self, name: str, key: Node, node: Node) -> Iterator[Finding]:
        value = self.values[name]
        if isinstance(value, str):
            yield from self._text_findings(name, node, value)
        elif isinstance(value, int):
            if not node.is_plain or plain_type(node.text) != "int":
                yield self._shape_finding(
                    name, key, node, "is not a bare whole number", f"write `{name}: {value}`"
                )
        elif node.kind != "list":
            hint = "start each item with `- `" if value else "write `[]`"
            yield self._shape_finding(name, key, node, "is not a list", hint)
        elif any(item.is_blank for item in node.items):
            yield self._shape_finding(name, key, node, "has an empty item", "remove it")
        else:
            for item in node.items:
                yield from self._text_findings(name, item, typed_text(self.text, item) or "")

    def _block_field_findings(self, name: str, node: Node) -> Iterator[Finding]:
        """Check a field inside a block. Missy ignores the blocks, so any type is safe there."""
        if is_out_of_range(COMMON_FIELD[name], node):
            value = self.values[name]
            message = f"{name} is {node.text}, and counts as {value}; give it a number from 0 to 1"
            fix = Fix(f"Write {value}", Patch(node.start, node.end, str(value)))
            yield self.finding(LintRule.OUT_OF_RANGE, node.start, message, name, fix)
        if isinstance(self.values[name], str | tuple):
            for item in node.items or [node]:
                yield from self._swallowed_findings(name, item)

    def _shape_finding(self, name: str, key: Node, node: Node, problem: str, hint: str) -> Finding:
        value = self.values[name]
        patch = value_patch(self.scalars, self.root, key, node, value)
        message = f"{_REJECTS}, as {name} {problem}; {hint}"
        is_clear = is_clearly_list(self.text, node, value) if isinstance(value, tuple) else not is_null(node)
        fix = Fix("Rewrite it", patch, certain=is_clear)
        return self.finding(LintRule.WRONG_TYPE, key.start, message, name, fix)

    def _text_findings(self, name: str, node: Node, value: str) -> Iterator[Finding]:
        is_bare = node.is_plain and not (node.tag or "").endswith(":str")
        read_as: str = "str" if node.kind == "scalar" else node.kind
        if is_bare:
            read_as = plain_type(node.text)
        if read_as != "str":
            patch = node.replaced_by(self.scalars.double_quoted(value))
            fix = Fix("Put quotes around it", patch, certain=is_clearly_text(self.text, node))
            what = _TYPE_NAMES.get(read_as, f"a {read_as}")
            message = f"{_REJECTS}, as YAML reads {quoted(value)} as {what}; put quotes around it"
            if not value:
                message = f'{_REJECTS}, as {name} has no value; give it one, or write ""'
            yield self.finding(LintRule.WRONG_TYPE, node.start, message, name, fix)
        else:
            yield from self._swallowed_findings(name, node)

    def _swallowed_findings(self, name: str, node: Node) -> Iterator[Finding]:
        """Find text that YAML silently reads as an anchor, part of another item, or a comment."""
        value, written = node.text, self.text[node.start : node.end]
        if node.is_plain and node.anchor and not node.is_alias and node.anchor not in self._aliased_anchors:
            start = self.text.rfind(f"&{node.anchor}", 0, node.start)
            patch = Patch(start, node.end, self.scalars.double_quoted(f"&{node.anchor} {value}"))
            problem = f"`&{node.anchor}` is read as an anchor, not as text"
            message = f"{problem}; if it is text, quote the whole text"
            yield self.finding(LintRule.SWALLOWED_TEXT, start, message, name, Fix("Quote it", patch))
        if node.is_plain and (dash := re.search(r"\n +- ", written)):
            message = "this line is indented so far that it continues the item above; line its dash up"
            yield self.finding(LintRule.SWALLOWED_TEXT, node.start + dash.end(), message, name)
        if value and (found := swallowed_text(self.scalars, node)):
            message, fix = found
            yield self.finding(LintRule.SWALLOWED_TEXT, node.end, message, name, fix)

    def _unknown_key_finding(self, block: str, key: Node, suggest: bool) -> Finding:
        keys = BLOCKS.get(block, _TOP_KEYS)
        meant = nearest(key.text, keys) if suggest else None
        with_that_word = [name for name in keys if key.text.lower() in name.split("_")]
        if not meant and with_that_word:
            meant = with_that_word[0]
        where = f" of {block}" if block else ""
        effect = "the next save drops it" if block in VOCABULARIES else "it is ignored"
        problem = f"{quoted(key.text)} is not a field{where}, so {effect}"
        if not meant:
            hint = (
                f"it takes {', '.join(keys)}" if block else "it is kept here, but Missy's own save erases it"
            )
            return self.finding(LintRule.UNKNOWN_KEY, key.start, f"{problem}; {hint}")
        name, fix = _dotted(block, meant), None
        if name not in self.known:
            fix = Fix(f"Rename to {meant}", Patch(key.start, key.end, meant))
        return self.finding(LintRule.MISSPELT_KEY, key.start, f"{problem}; {did_you_mean(meant)}", name, fix)

    def _construction_findings(self) -> Iterator[Finding]:
        """Find the values that PyYAML parses but cannot build. Any key counts, even an ignored one."""
        checked = {
            id(one)
            for name, (_, node) in self.known.items()
            if "." not in name and name not in BLOCKS
            for one in node.walk()
        }
        for node in self.root.walk():
            if node.tag not in _SAFE_TAGS:
                message = f"{_REJECTS}, as `{node.tag}` is read as a tag; put quotes around the text"
                yield self.finding(LintRule.WRONG_TYPE, node.start, message)
            elif node.kind == "scalar" and id(node) not in checked and not self._can_be_built(node):
                fix = Fix(
                    "Put quotes around it",
                    node.replaced_by(self.scalars.double_quoted(node.text)),
                    certain=not node.tag,
                )
                message = (
                    f"{_REJECTS}, as YAML cannot make a value of {quoted(node.text)}; put quotes around it"
                )
                yield self.finding(LintRule.WRONG_TYPE, node.start, message, fix=fix)

    def _can_be_built(self, node: Node) -> bool:
        tag = node.tag if node.tag != "!" else None
        if not tag and (not node.is_plain or node.is_alias or plain_type(node.text) in ("str", "null")):
            return True
        is_key = self.text.startswith(":", node.end)  # As a key, `<<` and `=` have a meaning.
        if is_key and node.text in ("<<", "="):
            return True
        try:
            SafeLoader("").construct_object(
                ScalarNode(tag or f"tag:yaml.org,2002:{plain_type(node.text)}", node.text), deep=True
            )
        except (YAMLError, ValueError, LookupError, AttributeError):
            return False
        return True

    def _control_findings(self) -> Iterator[Finding]:
        if not (first := _CONTROL.search(self.text)):
            return
        scalars = (node for node in self.root.walk() if node.kind == "scalar")
        affected = [node for node in scalars if _CONTROL.search(self.text, node.start, node.end)]
        message = f"{_REJECTS}, as it holds a raw control character; escape or remove it"
        for node in affected:
            source = replace(self.scalars, always_quote=True).write(node.text, node, None)
            fix = Fix("Write it as an escape", Patch(node.start, node.end, source), certain=True)
            yield self.finding(LintRule.CONTROL_CHARACTER, node.start, message, None, fix)
        if not affected:
            yield self.finding(LintRule.CONTROL_CHARACTER, first.start(), message)

    @cached_property
    def _aliased_anchors(self) -> set[str | None]:
        return {node.anchor for node in self.root.walk() if node.is_alias}


class _MissyLayout(FileLayout):
    def folder_slug(self, folder_name: str) -> str:
        return slug_of(folder_name)

    def default_slug(self, file_name: str, folder_name: str) -> str:
        return "persona"


class MissyFormat(Format):
    name = runtime = "missy"
    title = "a Missy persona"
    label = "Missy"
    layout: FileLayout = _MissyLayout(
        "persona.yaml",
        patterns=("*.yaml", "*.yml"),
        is_name_conclusive=True,
        hidden_folders=(".missy",),
        home_file=".missy/persona.yaml",
        is_private=True,
    )
    has_bookkeeping = True
    has_defaults = True
    is_shaped = True
    export = ExportOption("{}.yaml", "persona.yaml, which holds the most")
    fields = COMMON_FIELDS
    language = "yaml"
    caveat = "This is our wording of the fields. Missy's own prompt differs."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.path.name == cls.layout.file_name:
            return True
        is_yaml = cls.layout.matches(probe.path.name)
        if (is_yaml or probe.suffix == ".txt") and _MISSY_LINE.search(probe.text):
            return True
        # Other runtimes' personas have a config.yaml, which may well set a tone.
        return is_yaml and probe.path.stem != "config" and bool(_LIKELY_LINE.search(probe.text))

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        """Accept a file that has Missy's keys or no others, even if it is broken."""
        is_yaml, text = cls.layout.matches(probe.path.name), probe.text
        if cls.recognises(probe) or _MISSY_LINE.search(text) or (is_yaml and _LIKELY_LINE.search(text)):
            return True
        with suppress(PersonaError):
            if len(text) <= MAX_FILE_BYTES:
                parsed = ParsedMissy(text, Encoding(), parse(text))
                has_no_other_keys = not parsed.unknown and probe.suffix != ".json"
                return has_no_other_keys or bool(parsed.spans.keys() - _COMMON_KEYS)
        return is_yaml and not _FOREIGN_LINE.search(text)

    def read(self, text: str, encoding: Encoding) -> ParsedMissy:
        return ParsedMissy(text, encoding, parse(text))

    def default_text(self) -> str:
        return splice("", None, {"version": 1, **DEFAULTS})[0]


def _dotted(block: str, key: str) -> str:
    return f"{block}.{key}" if block else key
