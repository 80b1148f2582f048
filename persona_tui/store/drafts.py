"""Unsaved work: the draft, its undo stack, and its copy on disk."""

import base64
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from persona_tui.formats.document import Document
from persona_tui.formats.text import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Value, Values
from persona_tui.model.persona import editable_field
from persona_tui.review.merge import Chooser, Conflict, conflicts, merge
from persona_tui.store.disk import explained, remove, write_atomically
from persona_tui.store.locations import state_folder
from persona_tui.store.reader import PersonaReader


@dataclass(frozen=True)
class Draft:
    """Edits stay apart from the source until the text is needed.

    So a key press costs no parsing, and an edit that is typed and taken back leaves no trace.
    """

    saved: Document
    source: Document
    edits: Values = field(default_factory=dict)

    @classmethod
    def of(cls, saved: Document) -> "Draft":
        return cls(saved, saved)

    @cached_property
    def document(self) -> Document:
        try:
            return self.source.with_values(self.edits) if self.edits else self.source
        except PersonaError as error:
            return replace(self.source, refusal=error)

    @property
    def values(self) -> Values:
        return {**self.source.values, **self.edits}

    @property
    def dirty(self) -> bool:
        return bool(self.edits) if self.source == self.saved else self.document != self.saved

    def is_changed(self, name: str) -> bool:
        return not self.saved.error and self.values[name] != self.saved.values[name]

    def is_default(self, name: str) -> bool:
        return name not in self.edits and name not in self.source.parsed.spans

    def with_value(self, name: str, value: Value) -> "Draft":
        edits = {**self.edits, name: value}
        if value == self.source.values[name]:
            del edits[name]
        draft = replace(self, edits=edits)
        # Refuse now, while it is one key press that is refused.
        if self.source.parsed.may_refuse and draft.document.refusal:
            raise draft.document.refusal
        return draft

    def with_document(self, document: Document) -> "Draft":
        return Draft(self.saved, self.saved if document == self.saved else document)

    def conflicts_with(self, on_disk: Document) -> list[Conflict]:
        return conflicts(self.saved, self.source if self.document.refusal else self.document, on_disk)

    def onto(self, on_disk: Document, choose: Chooser) -> "Draft":
        """The same work, carried over to what the file holds now."""
        if self.document.refusal and not self.source.error:
            # Edits that the file cannot hold are in no text to merge, so they stay edits.
            carried = Draft(self.saved, self.source).onto(on_disk, choose)
            return self if carried.source.error else replace(carried, edits=self.edits)
        return Draft.of(on_disk).with_document(merge(self.saved, self.document, on_disk, choose))


_SAME_BURST_SECONDS = 1.0
_MAX_STEPS = 500


@dataclass
class _Step:
    before: Draft
    after: Draft
    place: str
    time: float
    is_typing: bool


class UndoStack:
    """Steps are changes, not states, so undoing one keeps any save or outside edit that came after it."""

    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    def record(self, before: Draft, after: Draft, place: str, is_typing: bool) -> None:
        now, last = time.monotonic(), self._done[-1] if self._done else None
        goes_on = last and last.is_typing and is_typing and last.after is before and last.place == place
        if last and goes_on and now - last.time < _SAME_BURST_SECONDS and not self._undone:
            last.after, last.time = after, now
        else:
            self._done = [*self._done[-_MAX_STEPS:], _Step(before, after, place, now, is_typing)]
        self._undone.clear()

    def undo(self, draft: Draft) -> tuple[Draft, str] | None:
        """The draft with the last step taken back, and where that step was made."""
        if not self._done:
            return None
        self._undone.append(step := self._done.pop())
        return _replay(draft, step.after, step.before), step.place

    def redo(self, draft: Draft) -> tuple[Draft, str] | None:
        if not self._undone:
            return None
        self._done.append(step := self._undone.pop())
        return _replay(draft, step.before, step.after), step.place


def _replay(draft: Draft, start: Draft, end: Draft) -> Draft:
    if draft == start:
        return end
    return draft.with_document(merge(start.document, end.document, draft.document, lambda _: "mine"))


FORMAT_VERSION = 1
_STALE_SCRATCH_SECONDS = 5


@dataclass(frozen=True)
class KeptDraft:
    draft: Draft
    time: float
    path: Path

    def discard(self) -> None:
        remove(self.path)


def drafted_paths() -> set[Path]:
    """The personas that have a draft waiting."""
    return {Path(record["path"]) for _, record in _records()}


def _records() -> Iterator[tuple[Path, dict[str, Any]]]:
    for draft in (state_folder() / "drafts").glob("*.json"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(draft.read_bytes())
            if isinstance(record["path"], str):
                yield draft, record


def follow_move(was: Path, path: Path) -> None:
    """Drafts go where their persona goes."""
    for draft, record in _records():
        if record["path"] == str(was):
            with suppress(OSError):
                write_atomically(draft, json.dumps(record | {"path": str(path)}).encode())


class DraftKeeper:
    """Each running app has a file of its own, so two on one persona cannot overwrite each other's."""

    def __init__(self, file: PersonaReader) -> None:
        self.file = file
        self.folder = state_folder() / "drafts"
        self.path = self.folder / f"{os.urandom(8).hex()}.json"

    def keep(self, draft: Draft) -> None:
        if not draft.dirty:
            return self.discard()
        encoding = draft.source.encoding
        record = {
            "version": FORMAT_VERSION,
            "path": str(self.file.real_path),
            "time": time.time(),
            "saved": base64.b64encode(draft.saved.data).decode(),
            "source": draft.source.text,
            "form": _form_record(encoding),
            "companions": {name: _form_record(own) for name, own in encoding.companions},
            "edits": draft.edits,
        }
        with explained(self.folder, "keep a copy of the draft"):
            return write_atomically(self.path, json.dumps(record).encode())

    def discard(self) -> None:
        remove(self.path)

    def left_behind(self, on_disk: Document) -> list[KeptDraft]:
        """Other runs' drafts of this persona, newest first. One that cannot be read is left where it is."""
        return sorted(self._readable(on_disk), key=lambda kept: -kept.time)

    def _readable(self, on_disk: Document) -> Iterator[KeptDraft]:
        for path in self.folder.glob("*"):
            with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, PersonaError):
                if path.suffix != ".json":
                    if time.time() - path.stat().st_mtime > _STALE_SCRATCH_SECONDS:
                        remove(path)
                    continue
                record = json.loads(path.read_bytes())
                if (
                    path != self.path
                    and record["version"] == FORMAT_VERSION
                    and self._is_ours(record, on_disk)
                ):
                    yield KeptDraft(self._draft(record), float(record["time"]), path)

    def _is_ours(self, record: dict[str, Any], on_disk: Document) -> bool:
        """As with history, a moved file is known by its content."""
        was_moved = not os.path.lexists(record["path"]) and base64.b64decode(record["saved"]) == on_disk.data
        return was_moved or bool(record["path"] == str(self.file.real_path))

    def _draft(self, record: dict[str, Any]) -> Draft:
        format = self.file.format
        encoding = _form(*record["form"])
        for name, own in record.get("companions", {}).items():
            encoding = encoding.with_companion(name, _form(*own))
        source = Document(format, record["source"], encoding)
        # Not checked against the field's rules: a draft may be halfway to a good value.
        edits = {
            editable_field(format.fields, name).name: tuple(value) if isinstance(value, list) else value
            for name, value in record["edits"].items()
        }
        return Draft(Document.from_bytes(format, base64.b64decode(record["saved"])), source, edits)


def _form_record(encoding: Encoding) -> list[str]:
    return [encoding.codec, encoding.bom.hex(), encoding.newline]


def _form(encoding: str, mark: str, newline: str) -> Encoding:
    return Encoding(encoding, bytes.fromhex(mark), newline)
