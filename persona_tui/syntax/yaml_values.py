"""One YAML value: reading it as a field's value, and writing a scalar in the style that it had."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError, error_at
from persona_tui.model.fields import Field, Kind, Value, items_in, modes_in, number_in, split_commas
from persona_tui.model.findings import Fix
from persona_tui.model.patches import Patch, line_end, line_start
from persona_tui.model.persona import DEFAULTS
from persona_tui.model.sequences import matches
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_tree import Node

Scalar = str | int | float | bool

_FOLD_WIDTH = 100
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# Strings to PyYAML, but numbers or booleans to other YAML readers.
_TYPED_ELSEWHERE = re.compile(r"[yYnN]|0o[0-7]+|[-+]?(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?")
# One space before the hash and none after it: a channel or a number, more likely than a comment.
_HASH_TAIL = re.compile(r" #[^\s#].*?(?= {2,}#|\s+# |\s*$)", re.MULTILINE)
_UNCLEAR_LIST = re.compile(r"[\[\](){}\"]|\A(?:all|none|\*)\Z", re.IGNORECASE)
_RESOLVER = yaml.resolver.Resolver()


def plain_type(text: str) -> str:
    """Return the type of an unquoted scalar in YAML 1.1: `str`, `bool`, `int`, `null` and so on."""
    # Only some versions of the stubs have this method's types.
    tag: str = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call, unused-ignore]
    return tag.rpartition(":")[2]


def is_null(node: Node) -> bool:
    return node.is_plain and plain_type(node.text) == "null"


def canonical(value: Scalar | None) -> str:
    if isinstance(value, float) and "e" in str(value):
        return f"{value:.20f}".rstrip("0") + "0"  # YAML 1.1 reads 1e-05 as text.
    if isinstance(value, bool):
        return str(value).lower()
    return "null" if value is None else str(value)


def typed_text(source: str, node: Node) -> str | None:
    """Return a node's text as typed, even if YAML reads a map or a list, as in `- Refunds: never`."""
    if node.kind == "scalar":
        return node.text
    written = source[node.start : node.end]
    if node.is_alias or (node.kind == "list" and not node.style):
        return None
    if node.style:
        return None if "\n" in written else written
    if len(node.pairs) != 1:
        return None
    value = node.pairs[0][1]
    if "\n" in source[node.start : value.start] or value.is_block_scalar:
        return None
    return " ".join(line.strip() for line in written.split("\n"))


def is_out_of_range(field: Field, node: Node) -> bool:
    """Return whether a level is outside 0 to 1. The node must have been read without error."""
    if field.kind is not Kind.LEVEL or not field.clamps or is_null(node) or node.text in ("", "null"):
        return False
    return not 0 <= float(node.text.replace(",", ".")) <= 1


def is_clearly_list(source: str, node: Node, items: tuple[str, ...]) -> bool:
    """Return whether a badly written list can only mean these items."""
    if node.kind == "list":
        # The item in `- #general` is empty to YAML, but not to its author.
        blanks = (item for item in node.items if item.is_blank)
        return not any(source[item.end : line_end(source, item.end)].strip() for item in blanks)
    if node.is_blank:
        return True
    if "\n" in source[node.start : node.end] or _UNCLEAR_LIST.search(node.text):
        return False
    keeps_every_word = ",".join(items).replace(" ", "") == node.text.replace(" ", "")
    return keeps_every_word and plain_type(node.text) == "str" and not _hash_tail(source, node)


def is_clearly_text(source: str, node: Node) -> bool:
    """Return whether a value that YAML does not read as text can only mean the text as it is typed."""
    is_null_word = is_null(node) and not node.is_blank
    return not (is_null_word or node.style or _hash_tail(source, node))


def swallowed_text(writer: "ScalarWriter", node: Node) -> tuple[str, Fix] | None:
    """Return a message and a fix if a comment may have cut a plain scalar short."""
    if not node.is_plain or node.is_alias or not (tail := _hash_tail(writer.source, node)):
        return None
    patch = Patch(node.start, node.end + len(tail), writer.double_quoted(node.text + tail))
    problem = f"the rest of the line, {quoted(tail.strip())}, is a comment"
    message = f"{problem}; if it is part of the text, quote the whole text"
    return message, Fix("Quote it, to make it part of the text", patch)


def read_value(text: str, field: Field, node: Node) -> Value:
    if field.kind in (Kind.LINE, Kind.PROSE):
        if node.kind != "scalar":
            raise error_at(text, node.start, f"{field.name} must be text", "put quotes around it")
        if node.is_nothing:
            return None if field.is_optional else ""
        return node.text
    if is_null(node):
        # A bare `toolset:` is an empty list. Reading it as unset would allow every tool.
        return () if field.kind in (Kind.WORDS, Kind.SENTENCES) else DEFAULTS.get(field.name)
    if field.kind is Kind.COUNTER:
        if number := re.fullmatch(r"\s*\+?([0-9]{1,30})(?:\.0*)?\s*", node.text):
            return int(number[1])
        raise error_at(text, node.start, f"{field.name} must be a whole number", f"write `{field.name}: 1`")
    if field.kind in (Kind.WORDS, Kind.SENTENCES):
        return _list(text, field, node)
    try:
        if node.kind == "map" and field.kind is Kind.MODES:
            return modes_in(f"{key.text}: {mode.text}" for key, mode in node.entries())
        if node.kind != "scalar" or field.kind is Kind.MODES:
            raise field.refusal(node.data())
        # An invalid choice or weight is left for `check` to report, so that the file still opens.
        if not field.clamps and (weight := number_in(node.text)) is not None:
            return weight
        return node.text.lower() if field.kind is Kind.CHOICE else field.parse(node.text)
    except InvalidValueError as error:
        raise error_at(text, node.start, error.problem, error.hint) from error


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
        comment = self.header(old)[1]
        if not self.always_quote and self.encoding.can_hold(value) and not _NEEDS_ESCAPE.search(value):
            for candidate in self._candidates(value, old, indent, style):
                if _reads_as(candidate, value, in_flow=indent is None):
                    return candidate if candidate.startswith(("|", ">")) else candidate + comment
        return self.double_quoted(value) + comment

    def double_quoted(self, value: str) -> str:
        return '"' + re.sub(r"[^ !#-\[\]-~]", lambda found: self._escaped(found[0]), value) + '"'

    def _escaped(self, character: str) -> str:
        if character in _ESCAPES:
            return _ESCAPES[character]
        if self.encoding.can_hold(character) and not _NEEDS_ESCAPE.match(character):
            return character
        code = ord(character)
        return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"

    def _candidates(self, value: str, old: Node | None, indent: int | None, style: str) -> Iterator[str]:
        written = self.source[old.start : old.end] if old else ""
        was_block = style in ("|", ">")
        continued = re.search(r"\n( +)\S", written)
        margin = "\n" + (continued[1] if continued else " " * (indent or 2))
        if style == '"':
            yield _rewrapped(self.double_quoted(value), written, margin)
        if old and "\n" in old.text and "\n" in value and style in ("", "'"):
            inline = _single_quoted(value) if style else value
            yield _indented(_folded(inline, written), margin).removeprefix(margin)
        if indent is not None and (was_block or ("\n" in value and self._ends_line(old))):
            yield from self._blocks(value, old, margin)
        if "\n" in value:
            return
        if style != "'" and plain_type(value) == "str" and not _TYPED_ELSEWHERE.fullmatch(value):
            yield _rewrapped(value, "" if was_block else written, margin)
            yield value
        if style == "'":
            yield _rewrapped(_single_quoted(value), written, margin)
        yield _rewrapped(self.double_quoted(value), "" if was_block else written, margin)

    def _blocks(self, value: str, old: Node | None, margin: str) -> Iterator[str]:
        body = value.rstrip("\n")
        header, comment = self.header(old)
        chomp = "" if value.endswith("\n") else "-"
        kept_breaks = _final_breaks(old.text) if old and "+" in header.removesuffix(comment) else ""
        if kept_breaks and kept_breaks == _final_breaks(value):
            chomp = "+"  # The blank lines that it keeps are below the span that is replaced.
        elif value.endswith("\n\n"):
            return
        if not body.strip():
            return
        if old and old.style == ">":
            folded = _folded(body, self.source[old.start + len(header) : old.end])
            yield f">{chomp}{comment}" + _indented(folded, margin)
        yield f"|{chomp}{comment}" + _indented(body, margin)

    def header(self, old: Node | None) -> tuple[str, str]:
        """Return a block scalar's first line, and the comment on it."""
        if not old or old.is_alias or not old.is_block_scalar:
            return "", ""
        header = self.source[old.start : min(old.end, line_end(self.source, old.start))]
        comment = header.lstrip("|>+-0123456789")
        return header, comment if comment.strip() else ""

    def _ends_line(self, old: Node | None) -> bool:
        return not old or not self.source[old.end : line_end(self.source, old.end)].strip()


def _final_breaks(text: str) -> str:
    return text[len(text.rstrip("\n")) :]


def _single_quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _folded(text: str, written: str) -> str:
    """Wrap `text` as `written` was. YAML folds one line break into a space, so each real one gets another."""
    wrapped = _rewrapped(text.replace("\n", " \n "), written, "\0")
    return re.sub(r"(?: \n )+", lambda run: "\n" * (run[0].count("\n") + 1), wrapped).replace("\0", "\n")


def _indented(body: str, margin: str) -> str:
    return "".join(margin + line if line else "\n" for line in body.split("\n"))


def _rewrapped(text: str, written: str, margin: str) -> str:
    """Break `text` after the words that ended lines in `written`, so that a small edit is a small diff."""
    lines = [line.split() for line in written.strip().split("\n")]
    if len(lines) < 2:
        return text
    old_words = [word for line in lines for word in line]
    starts, count = set(), 0
    for line in lines[:-1]:
        count += len(line)
        starts.add(count)
    words = text.split(" ")
    pairs = matches(old_words, words)
    matched = {i for i, _ in pairs}
    breaks = {j for i, j in pairs if i in starts}
    breaks |= {j + 1 for i, j in pairs if i + 1 in starts and i + 1 not in matched}
    limit = max(_FOLD_WIDTH, *(len(" ".join(line)) for line in lines))
    pieces, width = [words[0]], len(words[0])
    for index in range(1, len(words)):
        word, previous = words[index], words[index - 1]
        wanted = index in breaks or width + len(word) > limit
        breaking = wanted and bool(word) and bool(previous) and "\n" not in (word, previous)
        pieces += [margin if breaking else " ", word]
        width = len(word) + (0 if breaking or word == "\n" else width + 1)
    return "".join(pieces)


def _reads_as(candidate: str, value: str, in_flow: bool) -> bool:
    probe = f"[{candidate}]" if in_flow else f"- {candidate}" + (_final_breaks(value) or "\n")
    # Only events are read, so no object is ever constructed from the text.
    try:
        events = yaml.parse(probe, yaml.SafeLoader)
        _, _, _, found, after = (next(events) for _ in range(5))
    except (yaml.YAMLError, ValueError, OverflowError):
        return False
    is_alone = isinstance(after, yaml.SequenceEndEvent)
    return is_alone and isinstance(found, yaml.ScalarEvent) and found.value == value


def _hash_tail(source: str, node: Node) -> str:
    """Return a comment after a value that may be meant as its end, as in `post in #general`."""
    found = _HASH_TAIL.match(source, node.end)
    return found[0] if found else ""


def _list(text: str, field: Field, node: Node) -> tuple[str, ...]:
    if node.kind == "map":
        raise error_at(text, node.start, f"{field.name} must be a list", "start each item with `- `")
    if node.kind == "list":
        return tuple(_item(text, field, item) for item in node.items if not item.is_blank)
    # Lines under the key with no dash are one folded text to YAML, but a list to their author.
    is_under_key = node.is_plain and not text[line_start(text, node.start) : node.start].strip()
    lines = items_in(text[node.start : node.end] if is_under_key and not node.is_alias else node.text)
    return split_commas(",".join(lines)) if field.kind is Kind.WORDS else tuple(lines)


def _item(text: str, field: Field, node: Node) -> str:
    item = typed_text(text, node)
    if item is None:
        raise error_at(
            text, node.start, f"each item of {field.name} must be text", "put it on one line, in quotes"
        )
    return item
