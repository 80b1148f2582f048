"""A review as a pull-request comment. A persona's text may be hostile, so it is always shown as code."""

import re
from collections.abc import Iterator, Sequence

from persona_tui.model.text import counted
from persona_tui.review.flag_types import Flag
from persona_tui.review.report import FileChange, Review
from persona_tui.review.text_report import flag_excerpts, inert_line

_MAX_COMMENT_CHARACTERS = 60_000  # GitHub refuses a comment of over 65,536.
_MIN_ROOM_FOR_A_PERSONA = 1_000
_BLOCK_GAP = "\n\n"


def as_markdown(review: Review) -> str:
    blocks = [f"## {review.totals}", f"From {_code(review.start)} to {_code(review.end)}."]
    for index, change in enumerate(review.changes):
        room = _MAX_COMMENT_CHARACTERS - _length(blocks)
        if room < _MIN_ROOM_FOR_A_PERSONA:
            blocks.append(f"And {len(review.changes) - index} more. Run `persona-tui review` to see them.")
            break
        heading = f"### {_code(change.name)} {change.status}"
        body = list(_change_blocks(change))
        if _length([heading, *body]) > room:
            body = [f"{counted(len(change.risks), 'risk')}, too long to show. Run `persona-tui review`."]
        blocks += [heading, *body]
    return _BLOCK_GAP.join(blocks)


def _length(blocks: list[str]) -> int:
    return sum(len(block) + len(_BLOCK_GAP) for block in blocks)


def _change_blocks(change: FileChange) -> Iterator[str]:
    if summary := change.summary:
        yield _code(summary)
    yield from _flag_blocks(change.risks)
    notes = [flag for flag in change.flags if not flag.is_risk]
    if notes:
        yield f"<details><summary>{counted(len(notes), 'note')}</summary>"
        yield from _flag_blocks(notes)
        yield "</details>"


def _flag_blocks(flags: Sequence[Flag]) -> Iterator[str]:
    for flag in flags:
        heading = f"**{flag.title[:1].upper()}{flag.title[1:]}**"
        if flag.is_risk:
            heading = f"⚠️ {heading}"
        if flag.detail:
            heading += f": {_code(flag.detail)}"
        yield heading
        diff = "\n".join(str(excerpt) for excerpt in flag_excerpts(flag))
        if diff:
            fence = _fence(diff, shortest=3)
            yield f"{fence}diff\n{diff}\n{fence}"


def _code(text: str) -> str:
    line = inert_line(text)
    fence = _fence(line, shortest=1)
    if "`" in line:
        line = f" {line} "
    return f"{fence}{line}{fence}"


def _fence(text: str, shortest: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)
