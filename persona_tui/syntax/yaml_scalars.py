"""Writing a YAML scalar in the style that the old one had, where that style can hold the new value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import yaml

from persona_tui.model.encoding import Encoding
from persona_tui.model.patches import line_end
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_tree import Node
from persona_tui.syntax.yaml_wrapping import folded, indented, rewrapped

Scalar = str | int | float | bool

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_NEEDS_ESCAPE = lazy_pattern("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# Strings to PyYAML, but numbers or booleans to other YAML readers.
_TYPED_ELSEWHERE = lazy_pattern(r"[yYnN]|0o[0-7]+|[-+]?(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?")
_NOT_PLAIN_ASCII = lazy_pattern(r"[^ !#-\[\]-~]")  # All but printable ASCII, and also `"` and `\`.
_LAST_FOUR_DIGIT_CODE = 0xFFFF
_BLOCK_SIGNS = ("|", ">")
# It is typed as Any because only some versions of PyYAML's stubs give types for `resolve`.
_RESOLVER: Any = yaml.resolver.Resolver()


def plain_type(text: str) -> str:
    """Return the type of an unquoted scalar in YAML 1.1: `str`, `bool`, `int`, `null` and so on."""
    tag: str = _RESOLVER.resolve(yaml.ScalarNode, text, implicit=(True, False))
    return tag.rpartition(":")[2]


def canonical(value: Scalar | None) -> str:
    """Return the usual spelling of a value in YAML. A string is returned as it is."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and "e" in str(value):
        return f"{value:.20f}".rstrip("0") + "0"  # YAML 1.1 reads 1e-05 as text.
    return str(value)


class BlockHeader(NamedTuple):
    """The first line of a block scalar, such as `|- # why`."""

    line: str = ""
    comment: str = ""


@dataclass(frozen=True)
class ScalarWriter:
    source: str
    encoding: Encoding
    always_quote: bool = False
    """Whether to use only double quotes, which can hold any text anywhere."""

    def write(self, value: Scalar | None, old: Node | None, indent: int | None, style: str = "") -> str:
        """Return the source that replaces `old`. `indent` is for further lines; it is None in brackets."""
        if not isinstance(value, str):
            return canonical(value)
        if old and (old.kind != "scalar" or old.is_alias):
            old = None
        if old and old.text:
            style = old.style
        comment = self.header(old).comment
        if self.always_quote or self._needs_escapes(value):
            return self.double_quoted(value) + comment
        for candidate in self._candidates(value, old, indent, style):
            if not _reads_as(candidate, value, in_brackets=indent is None):
                continue
            if candidate.startswith(_BLOCK_SIGNS):
                return candidate  # Its header has the comment already.
            return candidate + comment
        return self.double_quoted(value) + comment

    def double_quoted(self, value: str) -> str:
        escaped = _NOT_PLAIN_ASCII.sub(lambda match: self._escaped(match[0]), value)
        return f'"{escaped}"'

    def header(self, old: Node | None) -> BlockHeader:
        """Return a block scalar's header. It is empty for any other node."""
        if not old or old.is_alias or not old.is_block_scalar:
            return BlockHeader()
        line = self.source[old.start : min(old.end, line_end(self.source, old.start))]
        after_signs = line.lstrip("|>+-0123456789")
        if not after_signs.strip():
            return BlockHeader(line)
        return BlockHeader(line, comment=after_signs)

    def _needs_escapes(self, text: str) -> bool:
        return not self.encoding.can_hold(text) or bool(_NEEDS_ESCAPE.search(text))

    def _escaped(self, character: str) -> str:
        if character in _ESCAPES:
            return _ESCAPES[character]
        if not self._needs_escapes(character):
            return character
        code = ord(character)
        if code <= _LAST_FOUR_DIGIT_CODE:
            return f"\\u{code:04X}"
        return f"\\U{code:08X}"

    def _candidates(self, value: str, old: Node | None, indent: int | None, style: str) -> Iterator[str]:
        """Yield ways to write a value, the closest to the old style first. Some may not read back."""
        old_source = self.source[old.start : old.end] if old else ""
        was_block = style in _BLOCK_SIGNS
        has_lines = "\n" in value
        margin = _continuation_margin(old_source, indent)
        if style == '"':
            yield rewrapped(self.double_quoted(value), old_source, margin)
        if old and "\n" in old.text and has_lines and style in ("", "'"):
            inline = _single_quoted(value) if style else value
            yield indented(folded(inline, old_source), margin).removeprefix(margin)
        if indent is not None and (was_block or (has_lines and self._ends_line(old))):
            yield from self._block_candidates(value, old, margin)
        if has_lines:
            return
        wrapping_to_follow = "" if was_block else old_source
        if style == "'":
            yield rewrapped(_single_quoted(value), old_source, margin)
        elif plain_type(value) == "str" and not _TYPED_ELSEWHERE.fullmatch(value):
            yield rewrapped(value, wrapping_to_follow, margin)
            yield value
        yield rewrapped(self.double_quoted(value), wrapping_to_follow, margin)

    def _block_candidates(self, value: str, old: Node | None, margin: str) -> Iterator[str]:
        body = value.rstrip("\n")
        if not body.strip():
            return
        header = self.header(old)
        kept_breaks = ""
        if old and "+" in header.line.removesuffix(header.comment):
            kept_breaks = _final_breaks(old.text)
        if kept_breaks and kept_breaks == _final_breaks(value):
            chomping = "+"  # The blank lines that it keeps are below the span that is replaced.
        elif value.endswith("\n\n"):
            return
        elif value.endswith("\n"):
            chomping = ""
        else:
            chomping = "-"
        if old and old.style == ">":
            old_body = self.source[old.start + len(header.line) : old.end]
            yield f">{chomping}{header.comment}" + indented(folded(body, old_body), margin)
        yield f"|{chomping}{header.comment}" + indented(body, margin)

    def _ends_line(self, old: Node | None) -> bool:
        if old is None:
            return True
        rest_of_line = self.source[old.end : line_end(self.source, old.end)]
        return not rest_of_line.strip()


def _continuation_margin(old_source: str, indent: int | None) -> str:
    """Return the line break and indent for a scalar's further lines: the old ones, if it had any."""
    if old_margin := re.search(r"\n +(?=\S)", old_source):
        return old_margin[0]
    return "\n" + " " * (indent or 2)


def _final_breaks(text: str) -> str:
    return text[len(text.rstrip("\n")) :]


def _single_quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


@lru_cache(maxsize=16)  # A batch writes the same keys and words into each file.
def _reads_as(candidate: str, value: str, in_brackets: bool) -> bool:
    """Return whether a source, as the only item of a list, is read as exactly this value."""
    if in_brackets:
        document = f"[{candidate}]"
    else:
        line_ends = _final_breaks(value) or "\n"
        document = f"- {candidate}{line_ends}"
    # Only events are read, so no object is ever constructed from the text.
    try:
        events = yaml.parse(document, yaml.SafeLoader)
        _stream_start, _document_start, _list_start, item, after_item = islice(events, 5)
    except (yaml.YAMLError, ValueError, OverflowError):
        return False
    is_only_item = isinstance(after_item, yaml.SequenceEndEvent)
    return is_only_item and isinstance(item, yaml.ScalarEvent) and item.value == value
