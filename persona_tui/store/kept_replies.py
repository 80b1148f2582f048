"""The cache of a model's replies: one private file for each request, named by a hash of what was sent."""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from persona_tui.chat.failures import SettingsLimitError
from persona_tui.chat.reply_builder import Reply
from persona_tui.chat.server import Server
from persona_tui.model.errors import PersonaError
from persona_tui.model.folders import state_folder
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.request import Request
from persona_tui.model.secrets import masked
from persona_tui.store.disk import explained, read_file
from persona_tui.store.writing import remove, write_atomically

FORMAT_VERSION = 1
MAX_REPLIES = 2_000
MAX_TOTAL_BYTES = 20 * 1024 * 1024


@dataclass(frozen=True)
class KeptReply:
    reply: Reply
    model: str
    time: float


def replies_folder() -> Path:
    return state_folder() / "replies"


def request_key(server: Server, request: Request) -> str:
    """Return what identifies a request. The prompt and the messages cannot be read back from it."""
    persona_model = "" if server.is_model_forced else request.model
    target = [server.base_url, server.api_version, server.model, persona_model, server.max_tokens]
    sent = [target, request.sent_messages(), request.parameters]
    return hashlib.sha256(json.dumps(sent, sort_keys=True).encode()).hexdigest()


def find_reply(key: str) -> KeptReply | None:
    """Return the reply kept for a request. One that cannot be read counts as missing, and is asked again."""
    with suppress(PersonaError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        record = json.loads(read_file(_path_of(key), MAX_JSON_BYTES) or b"")
        if record["version"] == FORMAT_VERSION:
            limit = record.get("cut_at_tokens")
            reply = Reply(
                str(record["text"]),
                problem=SettingsLimitError(int(limit)) if limit else None,
                reasoning=str(record["reasoning"]),
                warnings=tuple(str(warning) for warning in record["warnings"]),
                model=str(record["model"]),
            )
            return KeptReply(reply, str(record["model"]), float(record["time"]))
    return None


def keep_reply(key: str, reply: Reply, model: str) -> KeptReply:
    """Store a reply that did not fail, in place of any earlier one. A storage error becomes a warning."""
    now = time.time()
    record = {
        "version": FORMAT_VERSION,
        "model": model,
        "time": now,
        "text": masked(reply.text),
        "reasoning": masked(reply.reasoning),
        "warnings": reply.warnings,
        "cut_at_tokens": reply.problem.limit if isinstance(reply.problem, SettingsLimitError) else None,
    }
    try:
        with explained(replies_folder(), "keep the reply"):
            write_atomically(_path_of(key), json.dumps(record).encode())
            _remove_oldest()
    except PersonaError as error:
        reply = replace(reply, warnings=(*reply.warnings, error.message))
    return KeptReply(reply, model, now)


def clear_replies() -> int:
    """Delete every kept reply, and return how many there were."""
    paths = list(replies_folder().glob("*.json"))
    with explained(replies_folder(), "clear the replies"):
        for path in paths:
            path.unlink(missing_ok=True)
    return len(paths)


def _path_of(key: str) -> Path:
    return replies_folder() / f"{key}.json"


def _remove_oldest() -> None:
    """Keep the cache within its limits."""
    files = []
    for entry in os.scandir(replies_folder()):
        with suppress(FileNotFoundError):  # Another app has just removed it.
            status = entry.stat()
            files.append((status.st_mtime_ns, status.st_size, entry.path))
    total_bytes = 0
    for count, (_, size, path) in enumerate(sorted(files, reverse=True), 1):
        total_bytes += size
        if count > MAX_REPLIES or total_bytes > MAX_TOTAL_BYTES:
            remove(Path(path))
