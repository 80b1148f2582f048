"""A review as a pull-request comment. A persona's text may be hostile, so it is always shown as code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import counted, listed, shortened
from persona_tui.review.flag import Flag
from persona_tui.review.reports.changed_lines import changed_lines
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.reports.flag_text import MAX_HEADING_CHARACTERS, flag_lines, place_text
from persona_tui.review.reports.review_text import (
    accept_advice,
    decision_line,
    reach_line,
    unexamined_names,
    unused_trailer_source,
)
from persona_tui.review.reports.safe_text import inert, inert_line
from persona_tui.review.result import FileChange, Review

_MAX_COMMENT_CHARACTERS = 64_000  # GitHub refuses a comment of over 65,536. The rest says what is left out.
_MAX_CODE_CHARACTERS = 700
_MIN_ROOM_FOR_A_DIFF = 600
_MAX_TRAILERS_NAMED = 10
_BLOCK_GAP = "\n\n"
_PLAIN_TITLE = lazy_pattern(r"[A-Za-z0-9 ,'-]+")


class _Content(Enum):
    """What a block holds, in the order in which room is given out. The value is its noun."""

    OPEN_RISK = "open risk"
    SETTLED_RISK = "accepted or ignored risk"
    QUOTATION = "risk's quotation"
    FILE = "file's summary"
    DIFF = "diff"
    NOTES = "file's notes"


_PLURALS = {
    _Content.QUOTATION: "risks' quotations",
    _Content.FILE: "files' summaries",
    _Content.NOTES: "files' notes",
}


@dataclass(eq=False)
class _Block:
    content: _Content
    text: str = ""
    diff: Sequence[str] = ()
    """Lines to show in place of `text`, as many of them as there is room for."""
    parent: "_Block | None" = None
    """The block that it makes no sense without."""
    file_heading: str = ""


def as_markdown(review: Review) -> str:
    opening = [f"## {review.totals}", f"From {_code(review.start)} to {_code(review.end)}."]
    closing = list(_closing(review))
    room = _MAX_COMMENT_CHARACTERS - _length(*opening, *closing)
    blocks = _blocks(review, is_terse=False)
    shown = _fitted(blocks, room)
    if any(block.content is _Content.OPEN_RISK and block not in shown for block in blocks):
        blocks = _blocks(review, is_terse=True)
        shown = _fitted(blocks, room)

    body = []
    file_heading = ""
    for block in blocks:
        if block not in shown:
            continue
        if block.file_heading != file_heading:
            file_heading = block.file_heading
            body.append(file_heading)
        if shown[block]:
            body.append(shown[block])
    left_out = Counter(block.content for block in blocks if block not in shown)
    if left_out:
        opening.append(_left_out_notice(left_out))
    return _BLOCK_GAP.join([*opening, *body, *closing])


def _fitted(blocks: list[_Block], room: int) -> dict[_Block, str]:
    """Return the text of each block that there is room for."""
    shown: dict[_Block, str] = {}
    headings = set()
    for content in _Content:
        wanted = [block for block in blocks if block.content is content]
        for index, block in enumerate(wanted):
            if block.parent and block.parent not in shown:
                continue
            text = block.text
            if block.diff:
                share = max(room // (len(wanted) - index), _MIN_ROOM_FOR_A_DIFF)
                if content is _Content.QUOTATION:
                    share = max(share // 2, _MIN_ROOM_FOR_A_DIFF)  # The rest is for the diffs.
                text = _diff_block(block, share)
            needed = _length(text)
            if block.file_heading not in headings:
                needed += _length(block.file_heading)
            if needed <= room:
                room -= needed
                shown[block] = text
                headings.add(block.file_heading)
        if content is _Content.OPEN_RISK and len(shown) < len(wanted):
            break
    return shown


def _blocks(review: Review, is_terse: bool) -> list[_Block]:
    blocks = []
    for change in review.changes:
        heading = f"### {_code(change.name)} {change.status}"
        for block in _change_blocks(change, review, is_terse):
            block.file_heading = heading
            blocks.append(block)
    return blocks


def _change_blocks(change: FileChange, review: Review, is_terse: bool) -> Iterator[_Block]:
    facts = [_code(text) for text in (change.summary, reach_line(change)) if text]
    if not change.flags:
        facts.append("Nothing flagged.")
    yield _Block(_Content.FILE, " · ".join(facts))

    places = FlagPlaces(change) if change.risks and not is_terse else None
    for flag in change.risks:
        content = _Content.OPEN_RISK if flag.is_open else _Content.SETTLED_RISK
        if places:
            text = _risk_text(flag, place_text(places.in_file(flag), change), review)
        elif flag.is_open:
            text = f"⚠️ {_title(flag)} `{flag.id}`"
        else:
            text = f"{_title(flag)} {_code(decision_line(flag, review))}"
        block = _Block(content, text)
        yield block
        quotation = flag_lines(flag)[1:]
        if quotation:
            yield _Block(_Content.QUOTATION, diff=quotation, parent=block)

    note_lines = []
    notes = [flag for flag in change.flags if not flag.is_risk]
    for note in notes:
        note_lines += flag_lines(note)
        if note.is_ignored:
            note_lines.append(decision_line(note, review))
    if notes:
        yield _Block(_Content.NOTES, counted(len(notes), "note"), note_lines)
    lines = [inert(f"{line.sign} {line.text}") for line in changed_lines(change)]
    if lines:
        yield _Block(_Content.DIFF, counted(len(lines), "changed line"), lines)


def _risk_text(flag: Flag, place: str, review: Review) -> str:
    text = _title(flag)
    if flag.is_open:
        text = f"⚠️ {text}"
    elif flag.accepted:
        text = f"✅ {text}"
    if flag.detail:
        text += f": {_code(flag.detail)}"
    if flag.heading:
        text += f", under {_code(shortened(flag.heading, MAX_HEADING_CHARACTERS))}"
    text += f" ({_code(place)})"
    if decision := decision_line(flag, review):
        text += f"  \n{_code(decision)}"
    return text


def _title(flag: Flag) -> str:
    if not _PLAIN_TITLE.fullmatch(flag.title):  # It may name a key or a file.
        return _code(flag.title)
    return f"**{flag.title[:1].upper()}{flag.title[1:]}**"


def _diff_block(block: _Block, room: int) -> str:
    """Fence as many lines as fit, and at least one. A block with a text is folded under that."""
    lines: list[str] = []
    room -= _MIN_ROOM_FOR_A_DIFF // 3  # For the fences, the fold and the count.
    for line in block.diff:
        room -= _length(line)
        if room < 0 and lines:
            break
        lines.append(line)
    diff = "\n".join(lines)
    fence = _fence(diff, shortest=3)
    text = f"{fence}diff\n{diff}\n{fence}"
    if len(lines) < len(block.diff):
        text += f"\n\nAnd {counted(len(block.diff) - len(lines), 'more line')}, left out for length."
    if block.text:
        text = f"<details><summary>{block.text}</summary>\n\n{text}\n\n</details>"
    return text


def _closing(review: Review) -> Iterator[str]:
    advice = accept_advice(review)
    if review.changes and (advice or review.unused_trailers or review.unexamined):
        yield "---"
    for unused in review.unused_trailers[:_MAX_TRAILERS_NAMED]:
        source = _code(unused_trailer_source(unused))
        yield f"The trailer {source} accepts nothing: {unused.fault.value}."
    more = len(review.unused_trailers) - _MAX_TRAILERS_NAMED
    if more > 0:
        yield f"Nor did {counted(more, 'more trailer')}."
    if review.unexamined:
        yield f"Not examined: {_code(unexamined_names(review))}"
    if advice:
        yield advice.sentence
        yield f"```sh\n{advice.command}\n```"


def _left_out_notice(left_out: Counter[_Content]) -> str:
    phrases = []
    for content in _Content:
        count = left_out[content]
        if count > 1 and content in _PLURALS:
            phrases.append(f"{count:,} {_PLURALS[content]}")
        elif count:
            phrases.append(counted(count, content.value))
    return f"**Left out for length:** {listed(phrases, 'and')}. `persona-tui review --html` shows all."


def _length(*blocks: str) -> int:
    """An emoji counts twice, as it may for GitHub."""
    return sum(len(block.encode("utf-16-le")) // 2 + len(_BLOCK_GAP) for block in blocks)


def _code(text: str) -> str:
    line = inert_line(shortened(text, _MAX_CODE_CHARACTERS))
    fence = _fence(line, shortest=1)
    if "`" in line:
        line = f" {line} "
    return f"{fence}{line}{fence}"


def _fence(text: str, shortest: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)
