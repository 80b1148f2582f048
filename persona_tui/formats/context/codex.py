"""What Codex tells an agent: one instruction file from each folder, before the task, up to a size."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePath

from persona_tui.formats.agents.codex.settings import CONFIG_FILE
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.keys import texts_in
from persona_tui.formats.context.settings import applied_keys
from persona_tui.formats.runtime_files import CODEX_INSTRUCTION_BYTES
from persona_tui.model.omissions import Reason
from persona_tui.model.prompt import Cut

_FILE_NAMES = ("AGENTS.override.md", "AGENTS.md")
_LIMIT_KEY = "project_doc_max_bytes"
_OPENING = "# AGENTS.md instructions for .\n\n<INSTRUCTIONS>\n"


def collect(collector: Collector, _agent_text: str) -> None:
    applied = applied_keys(collector, CONFIG_FILE)
    settings = applied[0].data if applied else {}
    personal = collector.existing(Path.home() / ".codex", *_FILE_NAMES)
    collector.omit_all(personal[:1], Reason.PERSONAL)
    fallbacks = texts_in(settings.get("project_doc_fallback_filenames"))
    file_names = dict.fromkeys([*_FILE_NAMES, *(name for name in fallbacks if PurePath(name).name == name)])
    limit = _byte_limit(settings)
    room = limit
    for folder in collector.project.folders:
        paths = collector.existing(folder, *file_names)
        if not paths:
            continue
        collector.omit_all(paths[1:], Reason.UNUSED, f"{paths[0].name} hides it")
        if room <= 0:
            collector.omit(paths[0], Reason.UNUSED, f"Codex reads only {limit:,} bytes in all")
            continue
        text = collector.read(paths[0], folder) or ""
        if text.strip():
            _add(collector, paths[0], text, room, limit)
            room -= len(text.encode())
    _close(collector)


def _byte_limit(settings: Mapping[str, object]) -> int:
    limit = settings.get(_LIMIT_KEY)
    return limit if isinstance(limit, int) else CODEX_INSTRUCTION_BYTES


def _add(collector: Collector, path: Path, text: str, room: int, limit: int) -> None:
    opening = "" if collector.before_task else _OPENING
    part = collector.part(path, opening + text.rstrip())
    kept_length = len(opening) + len(text.encode()[:room].decode(errors="ignore"))
    if kept_length < len(part.text):
        reason = (
            f"Codex reads only {limit:,} bytes of instructions, so it cuts the end of {part.title}; "
            f"shorten it, or raise `{_LIMIT_KEY}`"
        )
        part = replace(part, cut=Cut(kept_length, len(part.text), reason, marker=""))
    collector.before_task.append(part)


def _close(collector: Collector) -> None:
    if collector.before_task:
        last = collector.before_task[-1]
        collector.before_task[-1] = replace(last, text=f"{last.text}\n</INSTRUCTIONS>")
