"""The audit log: Missy's `persona_audit.jsonl` beside the file, and our copy in the database."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from persona_tui.formats.base import Ability
from persona_tui.formats.document import Document
from persona_tui.model.errors import LimitError
from persona_tui.review.changes import field_changes
from persona_tui.review.secrets import masked_document
from persona_tui.store.disk import Permissions, append_line, explained
from persona_tui.store.history.masking import masked_entry
from persona_tui.store.reader import PersonaReader

Entry = dict[str, Any]
_FIELDS_NAMED = 4
_MAX_LINE = 20_000_000


class AuditLog:
    def __init__(self, reader: PersonaReader) -> None:
        self.file = file = reader.real_path
        self.is_on_disk = reader.format.has(Ability.AUDIT_FILE)
        """If not, the log is in the database alone."""
        self._usual_name = reader.format.file_name
        self.path = file.parent / "persona_audit.jsonl"

    def entry(self, action: str, old: Document | None, new: Document | None, details: Entry) -> Entry:
        """Return a new entry. `old` or `new` is None where there is no file."""
        old, new = old and masked_document(old), new and masked_document(new)
        last = new or old
        assert last
        sides = [side.values if side and not side.error else {} for side in (old, new)]
        changes = sorted(field_changes(last.format.fields, *sides), key=lambda change: change.field.name)
        # The folder's personas share one log. A line that names no file is about the one with the usual name.
        file = {} if self.file.name == self._usual_name or not self.is_on_disk else {"file": self.file.name}
        entry = {
            "timestamp": datetime.now(UTC).isoformat(timespec="microseconds"),
            "action": action,
            "version": None if last.error else last.version,
            "name": "" if last.error else last.persona.name,
            "details": {**details, **file, "changes": [change.as_json() for change in changes]},
        }
        return masked_entry(entry)

    def append(self, entry: Entry) -> None:
        if self.is_on_disk:
            with explained(self.path, "add to the audit log"):
                append_line(self.path, json.dumps(masked_entry(entry)), Permissions.of(self.file))

    def entries(self, stored: Iterable[str] = ()) -> list[Entry]:
        """Return this persona's entries in the file and in `stored`, each once, oldest first."""
        lines = _parsed(self._lines())
        own = [entry for entry in lines if entry["details"].get("file", self._usual_name) == self.file.name]
        return _merged(own, _parsed(stored))

    def _lines(self) -> Iterator[str]:
        """Yield the file's lines. A log only grows, so the limit is on each line and not on the whole."""
        with explained(self.path, "read the audit log"):
            if not (self.is_on_disk and self.path.is_file()):
                return
            with self.path.open(encoding="utf-8-sig", errors="replace") as file:
                while line := file.readline(_MAX_LINE + 1):
                    if len(line) > _MAX_LINE:
                        problem = f"a line is over the limit of {_MAX_LINE:,} characters"
                        raise LimitError(problem, "remove it, or move the log away", path=self.path)
                    yield line


def with_template_entries(own: list[Entry], connection: sqlite3.Connection, file: Path | None) -> list[Entry]:
    """Add the entries of the templates that `file` has used or was saved as. If it is None, add all."""
    rows = connection.execute("""SELECT entry FROM audit WHERE entry LIKE '%"action": "template.%'""")
    found = list(_parsed(entry for (entry,) in rows))
    related = [*own, *(entry for entry in found if entry["details"].get("from") == str(file))]
    names = {str(entry["details"]["template"]) for entry in related if "template" in entry["details"]}
    return _merged(own, (entry for entry in found if file is None or entry["details"]["template"] in names))


def _merged(entries: list[Entry], others: Iterable[Entry]) -> list[Entry]:
    seen = {_identity(entry) for entry in entries}
    extra = [entry for entry in others if _identity(entry) not in seen]
    return sorted(entries + extra, key=lambda entry: str(entry.get("timestamp"))) if extra else entries


def columns(entry: Entry) -> tuple[str, str, str, str, str]:
    """Return an entry for a table: its time, action, version, name and details."""
    action, version, name = (str(entry.get(key, "?")) for key in ("action", "version", "name"))
    return _local_time(entry), action, "" if version == "None" else f"v{version}", name, _summary(entry)


def _summary(entry: Entry) -> str:
    details = entry["details"]
    changes = details.get("changes")
    paths = [str(c.get("path")) for c in changes if isinstance(c, dict)] if isinstance(changes, list) else []
    sources = [
        f"from {details[key]}" for key in ("from_backup", "from_revision", "from_file") if key in details
    ]
    sources += [f"{key} {details[key]}" for key in ("template", "proposal") if key in details]
    fields = ", ".join(paths) if len(paths) <= _FIELDS_NAMED else f"{len(paths)} fields"
    return "; ".join(filter(None, [*sources, fields]))


def _local_time(entry: Entry) -> str:
    stamp = str(entry.get("timestamp", "?"))
    try:
        return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError):
        return stamp


def _identity(entry: Entry) -> str:
    return f"{entry.get('timestamp')} {entry.get('action')}"


def _parsed(lines: Iterable[str]) -> Iterator[Entry]:
    for line in lines:
        try:
            entry = json.loads(line)
            if not isinstance(entry, dict):
                continue
            entry = masked_entry(entry)  # Missy and older releases log keys.
        except (ValueError, RecursionError):
            continue
        yield entry if isinstance(entry.get("details"), dict) else entry | {"details": {}}
