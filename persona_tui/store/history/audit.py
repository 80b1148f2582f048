"""The audit log: Missy's `persona_audit.jsonl` beside the file, and our copy in the database."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from persona_tui.formats.document import Document
from persona_tui.model.errors import LimitError
from persona_tui.model.fields import Values
from persona_tui.review.diffs.changes import field_changes
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.disk import explained
from persona_tui.store.history.masking import masked_entry
from persona_tui.store.permissions import Permissions
from persona_tui.store.reader import PersonaReader
from persona_tui.store.writing import append_line

AuditEntry = dict[str, Any]
_MAX_LINE_CHARACTERS = 20_000_000


class AuditLog:
    """A folder's personas share one log. An entry that names no file is about the format's usual one."""

    def __init__(self, reader: PersonaReader) -> None:
        self.file = reader.real_path
        self.path = self.file.parent / "persona_audit.jsonl"
        self.is_on_disk = reader.format.has_bookkeeping
        """If not, the log is only in the database."""
        self._usual_name = reader.format.layout.file_name

    def entry(
        self, action: str, old: Document | None, new: Document | None, details: AuditEntry
    ) -> AuditEntry:
        """Return a new entry. `old` or `new` is None where there is no file."""
        old = old and masked_document(old)
        new = new and masked_document(new)
        last = new or old
        assert last
        changes = field_changes(last.format.fields, _values_of(old), _values_of(new))
        details = dict(details)
        if self.is_on_disk and self.file.name != self._usual_name:
            details["file"] = self.file.name
        details["changes"] = [
            change.as_json() for change in sorted(changes, key=lambda change: change.field.name)
        ]
        entry = {
            "timestamp": datetime.now(UTC).isoformat(timespec="microseconds"),
            "action": action,
            "version": None if last.error else last.version,
            "name": "" if last.error else last.persona.name,
            "details": details,
        }
        return masked_entry(entry)

    def append(self, entry: AuditEntry) -> None:
        if self.is_on_disk:
            with explained(self.path, "add to the audit log"):
                append_line(self.path, json.dumps(masked_entry(entry)), Permissions.of(self.file))

    def entries(self, database_lines: Iterable[str] = ()) -> list[AuditEntry]:
        """Return this persona's entries in the file and in the database, each once, oldest first."""
        in_file = []
        for entry in _parse_entries(self._lines()):
            if entry["details"].get("file", self._usual_name) == self.file.name:
                in_file.append(entry)
        return _merged(in_file, _parse_entries(database_lines))

    def _lines(self) -> Iterator[str]:
        """Yield the file's lines. A log only grows, so the limit is on each line and not on the whole."""
        with explained(self.path, "read the audit log"):
            if not (self.is_on_disk and self.path.is_file()):
                return
            with self.path.open(encoding="utf-8-sig", errors="replace") as file:
                while line := file.readline(_MAX_LINE_CHARACTERS + 1):
                    if len(line) > _MAX_LINE_CHARACTERS:
                        problem = f"a line is over the limit of {_MAX_LINE_CHARACTERS:,} characters"
                        raise LimitError(problem, "remove it, or move the log away", path=self.path)
                    yield line


def with_template_entries(
    entries: list[AuditEntry], connection: sqlite3.Connection, file: Path | None
) -> list[AuditEntry]:
    """Add the entries of the templates that `file` has used or was saved as. If it is None, add all."""
    rows = connection.execute("""SELECT entry FROM audit WHERE entry LIKE '%"action": "template.%'""")
    template_entries = list(_parse_entries(line for (line,) in rows))
    if file is None:
        return _merged(entries, template_entries)
    saved_from_file = [entry for entry in template_entries if entry["details"].get("from") == str(file)]
    names = set()
    for entry in entries + saved_from_file:
        if "template" in entry["details"]:
            names.add(str(entry["details"]["template"]))
    related = [entry for entry in template_entries if entry["details"]["template"] in names]
    return _merged(entries, related)


def _values_of(document: Document | None) -> Values:
    if document is None or document.error:
        return {}
    return document.values


def _merged(entries: list[AuditEntry], others: Iterable[AuditEntry]) -> list[AuditEntry]:
    known = {_identity(entry) for entry in entries}
    extra = [entry for entry in others if _identity(entry) not in known]
    if not extra:
        return entries
    return sorted(entries + extra, key=lambda entry: str(entry.get("timestamp")))


def _identity(entry: AuditEntry) -> str:
    return f"{entry.get('timestamp')} {entry.get('action')}"


def _parse_entries(lines: Iterable[str]) -> Iterator[AuditEntry]:
    """Skip the lines that are not entries. Each entry gets `details`, if it has none."""
    for line in lines:
        try:
            entry = json.loads(line)
            if not isinstance(entry, dict):
                continue
            entry = masked_entry(entry)  # Missy and older releases log keys.
        except (ValueError, RecursionError):
            continue
        if not isinstance(entry.get("details"), dict):
            entry["details"] = {}
        yield entry
