"""The text on one side of a diff: a persona's source, its fields or its prompt."""

import json
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from persona_tui.formats.document import Document
from persona_tui.model.fields import Kind, items_of
from persona_tui.model.secrets import masked
from persona_tui.render.prompt import system_prompt
from persona_tui.review.masking.secrets import masked_document, shown_document, shown_text

CHECKS = "checks"
"""The `Side.language` of scenario results, whose lines may start with a tick or a cross."""


class View(Enum):
    SOURCE = "Source"
    FIELDS = "Fields"
    PROMPT = "Prompt"


@dataclass(frozen=True)
class Side:
    text: str
    language: str

    def shown(self) -> "Side":
        """Mask the values of its environments and headers."""
        return Side(shown_text(self.text, self.language), self.language)


def side(document: Document | None, view: View) -> Side:
    """Return a document's text for one side of a diff, masked. A broken document has only its source view."""
    if document is None:
        return Side("", "text")
    if view is View.SOURCE:
        return Side(_readable_source(masked_document(document)), document.format.language).shown()
    document = shown_document(document)
    if document.error:
        return Side(f"(broken on line {document.error.line or 1}: {document.error.problem})", "text")
    if view is View.PROMPT:
        return Side(masked(system_prompt(document).text), "markdown")
    return Side(_field_outline(document), "markdown")


def _readable_source(document: Document) -> str:
    """Return the source. One-line JSON, as in most cards, is indented to make its diff readable."""
    if document.format.language == "json" and "\n" not in document.text.strip() and not document.error:
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(document.text), indent=2, ensure_ascii=False)
    return document.text


def _field_outline(document: Document) -> str:
    lines = []
    for field in document.format.fields:
        value = document.values[field.name]
        if field.kind is Kind.COUNTER or value is None:
            continue
        bullet = "- " if field.is_list else ""
        item_lines = []
        for item in items_of(value):
            if text := field.readable(item):
                item_lines.append(bullet + text.rstrip("\n"))
        lines.append(f"# {field.full_label}")
        lines += item_lines or ["(empty)"]
    return "\n".join(lines)
