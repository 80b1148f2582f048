"""Checking what the descriptions of a project's agents and skills cost together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

from persona_tui.formats.agent_context import description_cost
from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.formats.project_root import project_root
from persona_tui.library.check import FileFinding
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.lint_rules import LintRule

_MAX_TOKENS = 15_000


def description_findings(entries: Sequence[LibraryEntry]) -> Iterator[FileFinding]:
    """Report each runtime of each project once, at the agent or skill with the longest description."""
    groups: dict[Hashable, dict[Path, Document]] = defaultdict(dict)
    for entry in entries:
        if entry.file and entry.document and _is_listed_in_requests(entry.document) and not entry.is_archived:
            groups[entry.runtime, project_root(entry.file.own_path)][entry.path] = entry.document
    for documents in groups.values():
        path, document = max(documents.items(), key=_description_length)
        cost = description_cost(document.format)
        if cost and cost.tokens > _MAX_TOKENS:
            message = (
                f"the project's descriptions pass {_MAX_TOKENS:,} tokens: {cost.summary}; "
                "shorten them. Of the files checked, this has the longest"
            )
            finding = document.parsed.field_finding("description", LintRule.LONG_DESCRIPTIONS, message)
            yield FileFinding(path, finding)


def _is_listed_in_requests(document: Document) -> bool:
    return document.format.agent is not None or document.format.kind is FileKind.SKILL


def _description_length(file: tuple[Path, Document]) -> int:
    _, document = file
    return len(str(document.values.get("description") or ""))
