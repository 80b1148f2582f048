"""Replacing text in a persona's source, where a match can be in a key that sets access."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from persona_tui.edits.result_checks import require_same_access
from persona_tui.formats.document import Document
from persona_tui.model.access_fields import is_access_field, is_access_key
from persona_tui.model.patches import Patch, patched

Span = tuple[int, int]

# A TOML table, a top-level key of YAML or TOML, or the fence that ends front matter.
_BLOCK_START = re.compile(
    r"""^(?:\[+(?P<table>[^\]\n]+)\]+[ \t\r]*$|["']?(?P<key>\w[\w.-]*)["']?[ \t]*[:=]|---)""", re.MULTILINE
)


def replace_in_source(document: Document, spans: Sequence[Span], new: str) -> tuple[Document, int]:
    """Replace each span that sets no access, and return the result with their number.

    Raise PersonaError if what the agent can do would change all the same.
    """
    text_spans, access_spans = _field_spans(document)
    starts, block_sets_access = _blocks(document.text)
    patches = []
    for start, end in spans:
        if any(start < last and first < end for first, last in access_spans):
            continue
        is_in_text = any(first <= start and end <= last for first, last in text_spans)
        if is_in_text or not block_sets_access[bisect_right(starts, start) - 1]:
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


def _blocks(text: str) -> tuple[list[int], list[bool]]:
    """Return where each top-level key starts, and whether it sets access. Many, like hooks, are no field."""
    starts, sets_access = [0], [False]
    is_in_table = False
    for found in _BLOCK_START.finditer(text):
        if found["table"]:
            is_in_table = True  # Codex keeps its servers, features and sandbox in tables.
        elif not found["key"]:
            is_in_table = False
        starts.append(found.start())
        sets_access.append(is_in_table or is_access_key(found["key"] or ""))
    return starts, sets_access
