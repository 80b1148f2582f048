"""The stored form of a draft: a JSON record in the state folder."""

import base64
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from persona_tui.edits.draft import Draft
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.field_names import editable_field
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.store.disk import explained, read_file
from persona_tui.store.writing import write_atomically

FORMAT_VERSION = 1
RECORD_ERRORS = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, PersonaError)
"""What reading a damaged record can raise."""
_MAX_RECORD_BYTES = 8 * MAX_JSON_BYTES  # The largest persona: saved, as source and as edits, all escaped.

DraftRecord = dict[str, Any]


def drafts_folder() -> Path:
    return state_folder() / "drafts"


def new_record_path() -> Path:
    return drafts_folder() / f"{os.urandom(8).hex()}.json"


def write_record(path: Path, record: DraftRecord) -> None:
    with explained(path.parent, "keep a copy of the draft"):
        write_atomically(path, json.dumps(record).encode())


def all_records() -> Iterator[tuple[Path, DraftRecord]]:
    """Yield each record that can be read, with its path."""
    for path in drafts_folder().glob("*.json"):
        with suppress(*RECORD_ERRORS):
            record = json.loads(read_file(path, _MAX_RECORD_BYTES) or b"")
            if isinstance(record["path"], str):
                yield path, record


def record_of(draft: Draft, persona: Path) -> DraftRecord:
    encoding = draft.source.encoding
    return {
        "version": FORMAT_VERSION,
        "path": str(persona),
        "time": time.time(),
        "saved": base64.b64encode(draft.saved.data).decode(),
        "source": draft.source.text,
        "form": _stored_encoding(encoding),
        "companions": {name: _stored_encoding(companion) for name, companion in encoding.companions},
        "edits": draft.edits,
    }


def draft_of(record: DraftRecord, persona_format: Format) -> Draft:
    encoding = _encoding_of(*record["form"])
    for name, stored in record.get("companions", {}).items():
        encoding = encoding.with_companion(name, _encoding_of(*stored))
    source = Document(persona_format, record["source"], encoding)
    edits = {}
    for name, value in record["edits"].items():
        field = editable_field(persona_format.fields, name)
        # The value is not validated, as a draft may be halfway to a good one.
        edits[field.name] = tuple(value) if isinstance(value, list) else value
    return Draft(Document.from_bytes(persona_format, saved_data_of(record)), source, edits)


def saved_data_of(record: DraftRecord) -> bytes:
    """Return the bytes that the draft was started from."""
    return base64.b64decode(record["saved"])


def _stored_encoding(encoding: Encoding) -> list[str]:
    return [encoding.codec, encoding.bom.hex(), encoding.newline]


def _encoding_of(codec: str, bom: str, newline: str) -> Encoding:
    return Encoding(codec, bytes.fromhex(bom), newline)
