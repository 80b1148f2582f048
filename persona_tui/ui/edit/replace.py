"""Replacing every match in a draft, except those that would change what the agent can do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.edits.result_checks import require_same_access
from persona_tui.edits.source_replace import replace_in_source
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.fields import Field
from persona_tui.model.search import FieldMatch, replace_all
from persona_tui.ui.state import SOURCE


class Replaced(NamedTuple):
    draft: Draft
    replacements: int
    where: str  # The places, as they are named to the user.


def replace_all_in_source(draft: Draft, pattern: re.Pattern[str], replacement: str) -> Replaced:
    document = draft.source.with_text(draft.document.text)
    spans = [match.span() for match in pattern.finditer(document.text)]
    document, count = replace_in_source(document, spans, replacement)
    return Replaced(draft.with_document(document), count, SOURCE)


def replace_all_in_fields(
    draft: Draft,
    fields: Sequence[Field],
    matches: Sequence[FieldMatch],
    pattern: re.Pattern[str],
    replacement: str,
) -> Replaced:
    """`matches` are those of the pattern in these fields."""
    edited = draft
    for name, value in replace_all(fields, draft.values, pattern, replacement).items():
        edited = edited.with_value(name, value)
    if not draft.document.error and not edited.document.error:
        require_same_access(draft.document, edited.document)
    label_of = {field.name: field.label for field in fields if not is_access_field(field)}
    labels = [label_of[match.field] for match in matches if match.field in label_of]
    return Replaced(edited, len(labels), ", ".join(dict.fromkeys(labels)))
