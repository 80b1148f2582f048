"""An audit entry as a row of a table. Other programs write entries too, so any part may be missing."""

from datetime import datetime
from typing import NamedTuple

from persona_tui.store.history.audit import AuditEntry

_MAX_FIELDS_NAMED = 4


class AuditColumns(NamedTuple):
    time: str
    action: str
    version: str
    name: str
    summary: str


def columns(entry: AuditEntry) -> AuditColumns:
    version = entry.get("version", "?")
    return AuditColumns(
        time=_local_time(str(entry.get("timestamp", "?"))),
        action=str(entry.get("action", "?")),
        version="" if version is None else f"v{version}",
        name=str(entry.get("name", "?")),
        summary=_summary(entry["details"]),
    )


def _summary(details: AuditEntry) -> str:
    parts = [
        f"from {details[key]}" for key in ("from_backup", "from_revision", "from_file") if key in details
    ]
    parts += [f"{key} {details[key]}" for key in ("template", "proposal") if key in details]
    if fields := _changed_fields(details.get("changes")):
        parts.append(fields)
    return "; ".join(parts)


def _changed_fields(changes: object) -> str:
    if not isinstance(changes, list):
        return ""
    names = [str(change.get("path")) for change in changes if isinstance(change, dict)]
    if len(names) > _MAX_FIELDS_NAMED:
        return f"{len(names)} fields"
    return ", ".join(names)


def _local_time(timestamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError):
        return timestamp
