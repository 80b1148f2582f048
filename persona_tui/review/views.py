"""The three ways to compare two states of a persona: as source, field by field, or as the prompt."""

import json
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from persona_tui.formats.document import Document
from persona_tui.model.fields import Kind, Values, items_of
from persona_tui.render.prompt import system_prompt

CHECKS = "checks"
"""The language of a side whose lines may start with a tick or a cross."""


class View(Enum):
    SOURCE = "Source"
    FIELDS = "Fields"
    PROMPT = "Prompt"


@dataclass(frozen=True)
class Side:
    text: str
    language: str


def side(document: Document | None, view: View) -> Side:
    """What to compare for one document. A broken one has only its source."""
    if document is None:
        return Side("", "text")
    if view is View.SOURCE:
        return Side(_readable(document), document.format.language)
    if document.error:
        return Side(f"(broken on line {document.error.line or 1}: {document.error.problem})", "text")
    if view is View.PROMPT:
        return Side(system_prompt(document.format, document.values).text, "markdown")
    return Side(_outline(document, document.values), "markdown")


def _readable(document: Document) -> str:
    """JSON on one line, as most cards are, is indented so that its diff can be read."""
    if document.format.language == "json" and "\n" not in document.text.strip() and not document.error:
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(document.text), indent=2, ensure_ascii=False)
    return document.text


def _outline(document: Document, values: Values) -> str:
    lines = []
    for field in document.format.fields:
        if field.kind is not Kind.COUNTER and values[field.name] is not None:
            bullet = "- " if field.is_list else ""
            items = [bullet + item.rstrip("\n") for item in items_of(values[field.name]) if item]
            lines += [f"# {field.full_label}", *(items or ["(empty)"])]
    return "\n".join(lines)
