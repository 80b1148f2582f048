"""A reviewer's base, seen files and reasons, kept for each repository."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from persona_tui.model.folders import data_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.secrets import masked
from persona_tui.model.unsafe_characters import visible
from persona_tui.store.disk import explained, read_file
from persona_tui.store.draft_records import RECORD_ERRORS
from persona_tui.store.locks import locked
from persona_tui.store.writing import make_folder, write_atomically

FORMAT_VERSION = 1
MAX_SEEN_FILES = 2_000
MAX_REASONS = 500
MAX_REASON_CHARACTERS = 5_000
_MAX_FILES = 200

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Reason:
    file_name: str
    typed: str
    """What was typed last, even if it was cancelled or taken back. It is offered again."""
    accepted: str
    """The words that the risk is accepted with. Empty while it is open."""


@dataclass
class ReviewNotes:
    base: str = ""
    seen: dict[str, str] = field(default_factory=dict)
    """The digest of the change that was seen, by the file's name. Oldest first."""
    reasons: dict[str, Reason] = field(default_factory=dict)
    """By the risk's id. Oldest first."""
    is_damaged: bool = False
    """The stored notes could not be read. They are set aside when new ones are written."""

    def set_base(self, base: str) -> None:
        self.base = base

    def set_seen(self, file_name: str, digest: str | None) -> None:
        self.seen.pop(file_name, None)
        if digest:
            self.seen[file_name] = digest

    def set_reason(self, risk_id: str, reason: Reason) -> None:
        self.reasons.pop(risk_id, None)
        if reason.typed or reason.accepted:
            self.reasons[risk_id] = reason


def as_one_line(reason: str) -> str:
    """Return a reason as a trailer can hold it, and as it can be pasted into a shell."""
    return visible(" ".join(reason.split()))


def notes_path(root: Path) -> Path:
    return data_folder() / "reviews" / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.json"


def load_notes(root: Path) -> ReviewNotes:
    try:
        data = read_file(notes_path(root), MAX_JSON_BYTES)
        return ReviewNotes() if data is None else _from_record(json.loads(data))
    except RECORD_ERRORS:
        return ReviewNotes(is_damaged=True)


def change_notes(root: Path, change: Callable[[ReviewNotes], None]) -> None:
    """Change the notes as they are stored now, so that two running apps lose nothing of each other's."""
    path = notes_path(root)
    with explained(path.parent, "keep the review's notes"):
        make_folder(path.parent)
        with locked(path.parent):
            notes = load_notes(root)
            if notes.is_damaged:
                path.replace(path.with_suffix(f".{time.time_ns()}.damaged"))
            change(notes)
            write_atomically(path, json.dumps(_as_record(notes)).encode())
            _delete_oldest(path.parent)


def _from_record(record: dict[str, Any]) -> ReviewNotes:
    if record["version"] != FORMAT_VERSION:
        raise ValueError("unknown version")
    notes = ReviewNotes(_text(record["base"]))
    for file_name, digest in record["seen"].items():
        notes.seen[file_name] = _text(digest)
    for risk_id, stored in record["reasons"].items():
        accepted = as_one_line(_text(stored["accepted"]))
        notes.reasons[risk_id] = Reason(_text(stored["file_name"]), _text(stored["typed"]), accepted)
    return notes


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not a text")
    return value


def _as_record(notes: ReviewNotes) -> dict[str, Any]:
    reasons = {}
    for risk_id, reason in _newest(notes.reasons, MAX_REASONS).items():
        typed = masked(reason.typed)[:MAX_REASON_CHARACTERS]
        reasons[risk_id] = asdict(replace(reason, typed=typed, accepted=masked(reason.accepted)))
    seen = _newest(notes.seen, MAX_SEEN_FILES)
    return {"version": FORMAT_VERSION, "base": notes.base, "seen": seen, "reasons": reasons}


def _newest(entries: dict[str, _Value], count: int) -> dict[str, _Value]:
    return dict(list(entries.items())[-count:])


def _delete_oldest(folder: Path) -> None:
    paths = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)
    for path in paths[:-_MAX_FILES]:
        path.unlink()
