"""Reading a YAML node as a field's value, the way that its author meant it."""

import re

from persona_tui.model.errors import InvalidValueError, error_at
from persona_tui.model.fields import Field, Kind, Value, items_in, modes_in, number_in, split_commas
from persona_tui.model.findings import Fix
from persona_tui.model.patches import Patch, line_end, line_start
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import DEFAULTS
from persona_tui.model.text import quoted
from persona_tui.syntax.yaml_scalars import ScalarWriter, plain_type
from persona_tui.syntax.yaml_tree import Node

# With one space before the hash and none after it, this is more likely a channel or a number than a comment.
_HASH_TAIL = lazy_pattern(r" #[^\s#].*?(?= {2,}#|\s+# |\s*$)", re.MULTILINE)
# Brackets, quotes and words such as "all" may mean more than a list of plain items.
_UNCLEAR_LIST = lazy_pattern(r"[\[\](){}\"]|\A(?:all|none|\*)\Z", re.IGNORECASE)
_WHOLE_NUMBER = lazy_pattern(r"\s*\+?(?P<digits>[0-9]{1,30})(?:\.0*)?\s*")


def is_null(node: Node) -> bool:
    return node.is_plain and plain_type(node.text) == "null"


def typed_text(source: str, node: Node) -> str | None:
    """Return a node's text as typed, even if YAML reads a map or a list, as in `- Refunds: never`.

    Return None if it cannot be meant as one text.
    """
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
        for item in node.items:
            if item.is_blank and source[item.end : line_end(source, item.end)].strip():
                return False
        return True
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


def swallowed_text(writer: ScalarWriter, node: Node) -> tuple[str, Fix] | None:
    """Return a message and a fix if a comment may have cut a plain scalar short."""
    if not node.is_plain or node.is_alias:
        return None
    tail = _hash_tail(writer.source, node)
    if not tail:
        return None
    patch = Patch(node.start, node.end + len(tail), writer.double_quoted(node.text + tail))
    problem = f"the rest of the line, {quoted(tail.strip())}, is a comment"
    message = f"{problem}; if it is part of the text, quote the whole text"
    return message, Fix("Quote it, to make it part of the text", patch)


def read_value(source: str, field: Field, node: Node) -> Value:
    """Return a field's value, or raise an error that gives the node's place."""
    if field.kind in (Kind.LINE, Kind.PROSE):
        return _read_text(source, field, node)
    if field.kind in (Kind.WORDS, Kind.SENTENCES):
        return _read_list(source, field, node)
    if is_null(node):
        return DEFAULTS.get(field.name)
    if field.kind is Kind.COUNTER:
        return _read_counter(source, field, node)
    try:
        return _read_setting(field, node)
    except InvalidValueError as error:
        raise error_at(source, node.start, error.problem, error.hint) from error


def _read_text(source: str, field: Field, node: Node) -> str | None:
    if node.kind != "scalar":
        raise error_at(source, node.start, f"{field.name} must be text", "put quotes around it")
    if node.is_nothing:
        return None if field.is_optional else ""
    return node.text


def _read_counter(source: str, field: Field, node: Node) -> int:
    number = _WHOLE_NUMBER.fullmatch(node.text)
    if number is None:
        raise error_at(source, node.start, f"{field.name} must be a whole number", f"write `{field.name}: 1`")
    return int(number["digits"])


def _read_setting(field: Field, node: Node) -> Value:
    """Read a level, a switch, a choice or a map of modes."""
    if node.kind == "map" and field.kind is Kind.MODES:
        return modes_in(f"{key.text}: {mode.text}" for key, mode in node.entries())
    if node.kind != "scalar" or field.kind is Kind.MODES:
        raise field.refusal(node.data())
    # An invalid weight or choice is left for `check` to report, so that the file still opens.
    if not field.clamps:
        weight = number_in(node.text)
        if weight is not None:
            return weight
    if field.kind is Kind.CHOICE:
        return node.text.lower()
    return field.parse(node.text)


def _read_list(source: str, field: Field, node: Node) -> tuple[str, ...]:
    if is_null(node):
        # A bare `toolset:` is an empty list. Reading it as unset would allow every tool.
        return ()
    if node.kind == "map":
        raise error_at(source, node.start, f"{field.name} must be a list", "start each item with `- `")
    if node.kind == "list":
        return tuple(_read_item(source, field, item) for item in node.items if not item.is_blank)
    # Lines under the key with no dash are one folded text to YAML, but a list to their author.
    starts_line = not source[line_start(source, node.start) : node.start].strip()
    if node.is_plain and starts_line and not node.is_alias:
        lines = items_in(source[node.start : node.end])
    else:
        lines = items_in(node.text)
    if field.kind is Kind.WORDS:
        return split_commas(",".join(lines))
    return tuple(lines)


def _read_item(source: str, field: Field, node: Node) -> str:
    item = typed_text(source, node)
    if item is None:
        problem = f"each item of {field.name} must be text"
        raise error_at(source, node.start, problem, "put it on one line, in quotes")
    return item


def _hash_tail(source: str, node: Node) -> str:
    """Return a comment after a value that may be meant as its end, as in `post in #general`."""
    match = _HASH_TAIL.match(source, node.end)
    return match[0] if match else ""
