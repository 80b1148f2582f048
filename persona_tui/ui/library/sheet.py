"""The rows that describe the persona under the library's cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding
from persona_tui.model.text import shortened
from persona_tui.model.word_forms import unaccented
from persona_tui.render.sheet import abilities_of, character_sheet
from persona_tui.store.locations import abbreviated
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row

_MAX_FINDINGS = 3
_MAX_DESCRIPTION_CHARACTERS = 300
_MAX_PROMPT_CHARACTERS = 20_000


class LineMatch(NamedTuple):
    """The line of a persona that a search found."""

    number: int | None
    text: str
    phrase: str


def matching_line(entry: LibraryEntry, search_text: str) -> LineMatch | None:
    """Ignore the words that are in the persona's name. They look for the persona, not for a place in it."""
    query = Query.of(search_text)
    words = tuple(word for word in query.words if word not in entry.folded_names)
    line = replace(query, words=words).matching_line(entry)
    if line is None:
        return None
    return LineMatch(*line)


def sheet_rows(
    entry: LibraryEntry, document: Document | None, findings: Sequence[Finding], search_text: str
) -> Iterator[Row]:
    """Yield the line that the search found, the first findings, and then the persona itself."""
    if match := matching_line(entry, search_text):
        yield _match_row(match)
    for finding in findings[:_MAX_FINDINGS]:
        sign = " ✗ " if finding.is_error else " ⚠ "
        yield text_row(finding.message, finding.severity, [(sign, finding.severity)])
    if document and not is_shown_as_sheet(document):
        yield from _agent_rows(entry, document)
        return
    if document and entry.file:
        yield from prompt_rows(character_sheet(document, entry.slug))
    elif entry.error:
        message = entry.error.message
        if entry.error.line:
            message = f"Line {entry.error.line}: {message}"
        yield text_row(message, "error", [(" ✗ ", "")])
    yield text_row("")
    yield _path_row(entry)


def is_shown_as_sheet(document: Document) -> bool:
    """A coding tool's file is shown as its own text, and any other persona as a character sheet."""
    return document.format.is_persona and document.format.agent is None


def _match_row(match: LineMatch) -> Row:
    start = max(0, unaccented(match.text).find(unaccented(match.phrase)))
    marks = [(start, start + len(match.phrase), "match")]
    return Row([Cell(match.text, marks, gutter=[(f" {match.number or '›'} ", "accent")])])


def _agent_rows(entry: LibraryEntry, document: Document) -> Iterator[Row]:
    """What matters is when it is used, what it can do, and its text."""
    description = shortened(str(document.values.get("description") or ""), _MAX_DESCRIPTION_CHARACTERS)
    if description:
        yield text_row(description, "", MARGIN)
    elif entry.kind in (FileKind.PERSONA, FileKind.SKILL):  # A model chooses these by their descriptions.
        yield text_row("It has no description.", "", MARGIN)
    if entry.is_users:
        yield text_row("Your own agent, which is loaded in every project.", "muted", MARGIN)
    access = document.format.access_in_project(document)
    if access and document.format.tools:
        abilities = " ".join(abilities_of(access).split())
        yield text_row(f"Can: {abilities}", "number", MARGIN)
    yield _path_row(entry)
    prompt = f"\n{document.values[PROSE] or ''}"
    yield from prompt_rows(prompt[:_MAX_PROMPT_CHARACTERS])


def _path_row(entry: LibraryEntry) -> Row:
    return text_row(abbreviated(entry.path), "faint", MARGIN)
