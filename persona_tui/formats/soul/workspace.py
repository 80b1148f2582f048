"""How OpenClaw and Hermes put a workspace's files into the prompt, and where they cut a long one."""

from collections.abc import Sequence
from typing import NamedTuple

from persona_tui.model.fields import PROSE
from persona_tui.model.prompt import Cut, Part, Prompt

AGENTS, SOUL, IDENTITY = "AGENTS.md", "SOUL.md", "IDENTITY.md"
_LIMIT = 20_000
"""The most characters of one file that either runtime sends, by default."""


class File(NamedTuple):
    name: str
    text: str
    field: str | None = None
    """The field that the preview leads to. None if the file is not edited here."""
    newline: str = "\n"


def openclaw_prompt(files: Sequence[File]) -> Prompt:
    """Return each file whole, front matter and all. A SOUL.md on its own needs no heading."""
    present = [file._replace(text=file.text.rstrip()) for file in files if file.text.strip()]
    has_headings = any(file.name != SOUL for file in present)
    parts = [_heading("# Project Context")] if has_headings else []
    for file in present:
        if has_headings:
            parts.append(_heading(f"## {file.name}"))
        parts.append(Part(file.name, file.text, file.field, opens_section=True, cut=_openclaw_cut(file)))
    return Prompt(tuple(parts))


def hermes_prompt(soul: str) -> Prompt:
    text, cut = soul.strip(), None
    if len(text) > _LIMIT:
        marker = f"\n\n[...truncated {SOUL}...]\n\n"
        cut = Cut(
            _LIMIT * 70 // 100, len(text) - _LIMIT * 20 // 100, _reason("Hermes", SOUL, len(text)), marker
        )
    return Prompt((Part(SOUL, text, PROSE, cut=cut),) if text else ())


def _openclaw_cut(file: File) -> Cut | None:
    # JavaScript counts UTF-16 units, so an emoji is two characters, and so is a CRLF.
    units = file.text.replace("\n", file.newline).encode("utf-16-le", "replace")
    size = len(units) // 2
    if size <= _LIMIT:
        return None
    if file.name == AGENTS:  # The rest of its room goes to a digest of the rules, which is not shown.
        head, tail = _LIMIT * 45 // 100, _LIMIT * 15 // 100
    else:
        room = _LIMIT - len(_marker(file.name, _LIMIT, _LIMIT // 4, size))
        head, tail = room * 3 // 4, room // 4

    def characters(some_units: bytes) -> int:
        return len(some_units.decode("utf-16-le", "ignore").replace(file.newline, "\n"))

    start, end = characters(units[: 2 * head]), len(file.text) - characters(units[-2 * tail :])
    return Cut(start, end, _reason("OpenClaw", file.name, size), _marker(file.name, head, tail, size))


def _marker(name: str, head: int, tail: int, size: int) -> str:
    kept = f"…(truncated {name}: kept {head}+{tail} chars of {size})…"
    return f"\n\n[...truncated, read {name} for full content...]\n{kept}\n\n"


def _reason(runtime: str, name: str, size: int) -> str:
    return f"{name} has {size:,} characters, so {runtime} cuts its middle; shorten it to {_LIMIT:,}"


def _heading(text: str) -> Part:
    return Part("Heading", text, opens_section=True)
