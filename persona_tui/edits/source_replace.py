"""Replacing text in a persona's source, where a match can be in a key that sets access."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.edits.result_checks import require_same_access
from persona_tui.formats.document import Document
from persona_tui.model.access_fields import is_access_field, is_access_key
from persona_tui.model.patches import Patch, patched
from persona_tui.model.patterns import lazy_pattern

Span = tuple[int, int]

_TOML_TABLE = r"\[+(?P<table>[^\]\n]+)\]+[ \t\r]*$"
_TOP_LEVEL_KEY = r"""["']?(?P<key>\w[\w.-]*)["']?[ \t]*[:=]"""  # In YAML or TOML.
_FRONT_MATTER_FENCE = "---"
_BLOCK_START = lazy_pattern(f"^(?:{_TOML_TABLE}|{_TOP_LEVEL_KEY}|{_FRONT_MATTER_FENCE})", re.MULTILINE)


class _SourceBlock(NamedTuple):
    """A top-level key with its value, a table's header, or the text after a fence."""

    start: int
    sets_access: bool


def replace_in_source(document: Document, spans: Sequence[Span], new: str) -> tuple[Document, int]:
    """Replace each span that sets no access. Return the result and the number of replacements.

    Raise PersonaError if the agent's access would still change.
    """
    text_spans, access_spans = _field_spans(document)
    blocks = _blocks(document.text)
    patches = []
    for start, end in spans:
        if any(start < last and first < end for first, last in access_spans):
            continue
        is_in_text = any(first <= start and end <= last for first, last in text_spans)
        block = blocks[bisect_right(blocks, start, key=lambda block: block.start) - 1]
        if is_in_text or not block.sets_access:
            patches.append(Patch(start, end, new))
    after = document.with_text(patched(document.text, patches))
    if not document.error and not after.error:
        require_same_access(document, after)
    return after, len(patches)


def _field_spans(document: Document) -> tuple[list[Span], list[Span]]:
    """Return where the fields of text are, and where those that set access are."""
    text_spans: list[Span] = []
    access_spans: list[Span] = []
    if document.error:
        return text_spans, access_spans
    for field in document.format.fields:
        span = document.parsed.spans.get(field.name)
        if span and is_access_field(field):
            access_spans.append(span)
        elif span:
            text_spans.append(span)
    return text_spans, access_spans


def _blocks(text: str) -> list[_SourceBlock]:
    """Find the blocks in the text itself, as many keys that set access, such as hooks, are not fields."""
    blocks = [_SourceBlock(0, sets_access=False)]
    is_in_table = False
    for match in _BLOCK_START.finditer(text):
        if match["table"]:
            is_in_table = True  # Codex keeps its servers, features and sandbox in tables.
        elif not match["key"]:
            is_in_table = False
        sets_access = is_in_table or is_access_key(match["key"] or "")
        blocks.append(_SourceBlock(match.start(), sets_access))
    return blocks
