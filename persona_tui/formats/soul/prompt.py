"""How OpenClaw and Hermes put the files into the prompt, cutting the middle out of a long one."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.formats.soul.files import AGENTS, SOUL
from persona_tui.model.fields import PROSE
from persona_tui.model.prompt import Cut, Part, Prompt

_LIMIT = 20_000
"""The most characters of one file that either runtime sends, by default."""
_HERMES_HEAD = _LIMIT * 70 // 100
_HERMES_TAIL = _LIMIT * 20 // 100
# OpenClaw gives the rest of the room for AGENTS.md to a digest of its rules, which is not shown.
_AGENTS_HEAD = _LIMIT * 45 // 100
_AGENTS_TAIL = _LIMIT * 15 // 100
_BYTES_PER_UNIT = 2


class PromptFile(NamedTuple):
    name: str
    text: str
    field: str | None = None
    """The field that the preview links to. None if the file is not edited here."""
    newline: str = "\n"


def openclaw_prompt(files: Sequence[PromptFile]) -> Prompt:
    """Return each file whole, front matter and all. A SOUL.md on its own needs no heading."""
    present = [file._replace(text=file.text.rstrip()) for file in files if file.text.strip()]
    has_headings = any(file.name != SOUL for file in present)
    parts = []
    if has_headings:
        parts.append(_heading("# Project Context"))
    for file in present:
        if has_headings:
            parts.append(_heading(f"## {file.name}"))
        parts.append(Part(file.name, file.text, file.field, opens_section=True, cut=_openclaw_cut(file)))
    return Prompt(tuple(parts))


def hermes_prompt(soul: str) -> Prompt:
    text = soul.strip()
    if not text:
        return Prompt(())
    cut = None
    if len(text) > _LIMIT:
        marker = f"\n\n[...truncated {SOUL}...]\n\n"
        cut = Cut(_HERMES_HEAD, len(text) - _HERMES_TAIL, _cut_reason("Hermes", SOUL, len(text)), marker)
    return Prompt((Part(SOUL, text, PROSE, cut=cut),))


def _openclaw_cut(file: PromptFile) -> Cut | None:
    # JavaScript counts UTF-16 units, so an emoji is two characters, and so is a CRLF.
    utf16 = file.text.replace("\n", file.newline).encode("utf-16-le", "replace")
    size = len(utf16) // _BYTES_PER_UNIT
    if size <= _LIMIT:
        return None
    if file.name == AGENTS:
        head = _AGENTS_HEAD
        tail = _AGENTS_TAIL
    else:
        room = _LIMIT - len(_openclaw_marker(file.name, _LIMIT, _LIMIT // 4, size))
        head = room * 3 // 4
        tail = room // 4
    start = _length_in_characters(utf16[: head * _BYTES_PER_UNIT], file.newline)
    end = len(file.text) - _length_in_characters(utf16[-tail * _BYTES_PER_UNIT :], file.newline)
    marker = _openclaw_marker(file.name, head, tail, size)
    return Cut(start, end, _cut_reason("OpenClaw", file.name, size), marker)


def _length_in_characters(utf16: bytes, newline: str) -> int:
    return len(utf16.decode("utf-16-le", "ignore").replace(newline, "\n"))


def _openclaw_marker(name: str, head: int, tail: int, size: int) -> str:
    kept = f"…(truncated {name}: kept {head}+{tail} chars of {size})…"
    return f"\n\n[...truncated, read {name} for full content...]\n{kept}\n\n"


def _cut_reason(runtime: str, name: str, size: int) -> str:
    return f"{name} has {size:,} characters, so {runtime} cuts its middle; shorten it to {_LIMIT:,}"


def _heading(text: str) -> Part:
    return Part("Heading", text, opens_section=True)
