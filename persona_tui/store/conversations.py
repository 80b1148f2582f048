"""A persona's trial conversation, kept beside its variants with the reply that each of them gave."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.secrets import masked
from persona_tui.store.disk import explained, read_file
from persona_tui.store.draft_records import RECORD_ERRORS
from persona_tui.store.variants import folder_of
from persona_tui.store.writing import remove, write_atomically

FORMAT_VERSION = 1
MAX_REPLY_BYTES = MAX_JSON_BYTES // 2
"""For all the replies together. The oldest are left out."""


@dataclass(frozen=True)
class TurnReply:
    """What a model said to the last of some messages."""

    messages: tuple[str, ...]
    text: str
    model: str
    variant: int | None = None
    """The number of the variant that was asked."""
    cleaned: str | None = None
    """The text as shaping leaves it. None if shaping was off."""
    lore: tuple[str, ...] = ()
    """The names of the lorebook entries that were sent."""
    warnings: tuple[str, ...] = ()
    problem: str = ""
    """Why the text is incomplete."""
    is_example: bool = False
    """Whether it is a written text that stands in for a model's. That is never stored."""


class StoredConversation(NamedTuple):
    turns: tuple[str, ...] = ()
    replies: Sequence[TurnReply] = ()
    """Oldest first. The newest for a turn is the one that the conversation goes on from."""


def load_conversation(persona: Path) -> StoredConversation:
    """A file that cannot be read counts as no conversation."""
    with suppress(*RECORD_ERRORS):
        record = json.loads(read_file(_path_of(persona), 2 * MAX_JSON_BYTES) or b"")
        if record["version"] == FORMAT_VERSION:
            turns = _texts(record["turns"])
            return StoredConversation(turns, [_reply_of(reply, turns) for reply in record["replies"]])
    return StoredConversation()


def keep_conversation(persona: Path, conversation: StoredConversation) -> None:
    """Store the turns and the replies to them, with keys masked. With no turns, delete the file."""
    path = _path_of(persona)
    turns = conversation.turns
    if not turns:
        remove(path)
        return
    records: list[dict[str, Any]] = []
    size = 0
    for reply in reversed(conversation.replies):
        if reply.messages != turns[: len(reply.messages)]:
            continue  # Its turn has been edited or removed.
        if reply.is_example:
            continue
        record = _record_of(reply)
        size += len(json.dumps(record))
        if size > MAX_REPLY_BYTES:
            break
        records.insert(0, record)
    content = {"version": FORMAT_VERSION, "turns": [masked(turn) for turn in turns], "replies": records}
    with explained(path.parent, "keep the conversation"):
        write_atomically(path, json.dumps(content).encode())


def _record_of(reply: TurnReply) -> dict[str, Any]:
    record = asdict(reply)
    del record["is_example"]
    record["turn"] = len(record.pop("messages"))
    record["text"] = masked(reply.text)
    record["lore"] = [masked(name) for name in reply.lore]
    if reply.cleaned is not None:
        record["cleaned"] = masked(reply.cleaned)
    return record


def _reply_of(record: dict[str, Any], turns: tuple[str, ...]) -> TurnReply:
    return TurnReply(
        turns[: record["turn"]],
        str(record["text"]),
        str(record["model"]),
        variant=None if record["variant"] is None else int(record["variant"]),
        cleaned=None if record["cleaned"] is None else str(record["cleaned"]),
        lore=_texts(record["lore"]),
        warnings=_texts(record["warnings"]),
        problem=str(record["problem"]),
    )


def _texts(values: list[object]) -> tuple[str, ...]:
    return tuple(str(value) for value in values)


def _path_of(persona: Path) -> Path:
    return folder_of(persona) / "conversation.json"
