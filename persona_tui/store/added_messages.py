"""The messages that the user added to compare a persona's versions on, kept beside its variants."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.secrets import masked
from persona_tui.store.disk import explained, read_file
from persona_tui.store.draft_records import RECORD_ERRORS
from persona_tui.store.variants import folder_of
from persona_tui.store.writing import write_atomically

FORMAT_VERSION = 1


def load_messages(persona: Path) -> tuple[str, ...]:
    """A file that cannot be read counts as no messages."""
    with suppress(*RECORD_ERRORS):
        record = json.loads(read_file(_path_of(persona), MAX_JSON_BYTES) or b"")
        if record["version"] == FORMAT_VERSION:
            return tuple(str(message) for message in record["messages"])
    return ()


def keep_messages(persona: Path, messages: Sequence[str]) -> None:
    record = {"version": FORMAT_VERSION, "messages": [masked(message) for message in messages]}
    path = _path_of(persona)
    with explained(path.parent, "keep the messages"):
        write_atomically(path, json.dumps(record).encode())


def _path_of(persona: Path) -> Path:
    return folder_of(persona) / "messages.json"
