"""The result of reviewing a branch, and its forms for people: text, a pull-request comment and a web page.

A persona's text may be hostile. It never starts a line, where a CI runner would take `::` for a command. In
Markdown it is always code, and in HTML it is escaped.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.text import counted, shortened
from persona_tui.model.unsafe_characters import visible
from persona_tui.review import diff
from persona_tui.review.changes import describe
from persona_tui.review.flags import Flag

_MAX_COMMENT_CHARACTERS = 60_000  # GitHub refuses a comment of over 65,536.
_MAX_QUOTED = 2_000
_CONTEXT_ROWS = 2


@dataclass(frozen=True)
class PersonaChange:
    path: Path
    name: str
    """Its path from the root of the repository."""
    old_name: str
    old: Document | None
    new: Document | None
    flags: Sequence[Flag]

    @property
    def status(self) -> str:
        if self.old is None or self.new is None:
            return "deleted" if self.old else "added"
        return "modified" if self.name == self.old_name else "renamed"

    @property
    def risks(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.is_risk]

    @property
    def summary(self) -> str:
        parts = [f"from {self.old_name}"] if self.status == "renamed" else []
        if self.old and self.new and self.old.text != self.new.text:
            parts.append(shortened(describe(self.old, self.new), 200))
        return "; ".join(parts)

    @property
    def sides(self) -> tuple[diff.Side, diff.Side]:
        return diff.side(self.old, diff.View.SOURCE), diff.side(self.new, diff.View.SOURCE)


@dataclass(frozen=True)
class Review:
    start: str
    end: str
    changes: Sequence[PersonaChange]
    """The worst first."""

    @property
    def risk_count(self) -> int:
        return sum(len(change.risks) for change in self.changes)

    @property
    def totals(self) -> str:
        if not self.changes:
            return "No persona changed"
        risks = counted(self.risk_count, "risk") if self.risk_count else "no risk"
        return f"{counted(len(self.changes), 'persona')} changed, {risks}"


def inert_line(text: str) -> str:
    """Return text on one line, without `##[`, which a CI runner takes for a command anywhere in a line."""
    return re.sub(r"##(?=(?:vso)?\[)", "## ", visible(" ".join(text.split())))


def _sides_of(flag: Flag) -> Iterator[tuple[str, str]]:
    for sign, text in (("-", flag.old), ("+", flag.new)):
        if text and flag.kind != "model":
            yield sign, shortened(text, _MAX_QUOTED)


def flag_lines(flag: Flag) -> list[str]:
    """Return the message, then the whole instruction before and after."""
    lines = [
        f"{'⚠' if flag.is_risk else '·'} {flag.message}",
        *(f"{sign} {text}" for sign, text in _sides_of(flag)),
    ]
    return list(map(inert_line, lines))


def as_text(review: Review) -> Iterator[str]:
    for change in review.changes:
        yield inert_line(
            f"{change.status} {change.name}" + (f" ({change.summary})" if change.summary else "")
        )
        for flag in change.flags:
            message, *sides = flag_lines(flag)
            yield from (f"  {message}", *(f"      {side}" for side in sides))
    yield inert_line(f"{review.totals}, from {review.start} to {review.end}.")


# Markdown


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    line = inert_line(text)
    fence, padding = _fence(line, 1), " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def _markdown_flags(flags: Sequence[Flag]) -> Iterator[str]:
    for flag in flags:
        words = flag.message.partition(": ")[2]
        yield f"{'⚠️ ' if flag.is_risk else ''}**{flag.title.capitalize()}**" + (
            f": {_code(words)}" if words else ""
        )
        if sides := "\n".join(flag_lines(flag)[1:]):
            yield f"{_fence(sides, 3)}diff\n{sides}\n{_fence(sides, 3)}"


def as_markdown(review: Review) -> str:
    blocks = [f"## {review.totals}", f"From {_code(review.start)} to {_code(review.end)}."]
    for index, change in enumerate(review.changes):
        notes = [flag for flag in change.flags if not flag.is_risk]
        own = [
            f"### {_code(change.name)} {change.status}",
            *([_code(change.summary)] if change.summary else []),
        ]
        own += _markdown_flags(change.risks)
        if notes:
            own += [
                f"<details><summary>{counted(len(notes), 'note')}</summary>",
                *_markdown_flags(notes),
                "</details>",
            ]
        room = _MAX_COMMENT_CHARACTERS - sum(len(block) + 2 for block in blocks)
        if sum(len(block) + 2 for block in own) > room:
            own = [
                own[0],
                f"{counted(len(change.risks), 'risk')}, too long to show. Run `persona-tui review`.",
            ]
        if room < 1_000:
            blocks.append(f"And {len(review.changes) - index} more. Run `persona-tui review` to see them.")
            break
        blocks += own
    return "\n\n".join(blocks)


# HTML

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }}
h2 {{ font-size: 1.1rem; margin-top: 2.5rem; overflow-wrap: anywhere; }}
small, .number, .fold {{ color: #888; font-weight: normal; }}
.flag {{ border-left: 4px solid #8888; padding: .1rem .8rem; margin: .6rem 0; overflow-wrap: anywhere; }}
.flag.risk {{ border-color: #d9822b; }}
.flag p {{ margin: .2rem 0; }}
table {{ width: 100%; margin-top: 1rem; border: 1px solid #8884; border-spacing: 0; table-layout: fixed; }}
td, th {{ font: 13px/1.5 ui-monospace, monospace; vertical-align: top; padding: 0 .4rem; text-align: left; }}
td {{ white-space: pre-wrap; overflow-wrap: anywhere; }}
th, .fold {{ background: #8881; }}
col.number {{ width: 3.6rem; }}
.removed {{ background: #e5534b22; }} .added {{ background: #3fb95022; }} .moved {{ background: #539bf522; }}
del {{ background: #e5534b55; }} ins {{ background: #3fb95055; }}
</style></head><body>
<h1>{title}</h1>
{body}
</body></html>"""
_SIGNS = {"removed": "-", "added": "+", "moved": "↕", "rewrapped": "≈", "": " "}


def _html(text: str) -> str:
    return escape(visible(text)).replace("##[", "##&#91;")


def as_html(review: Review) -> str:
    body = [f"<p>From {_html(review.start)} to {_html(review.end)}.</p><ol>"]
    for index, change in enumerate(review.changes):
        risks = f", ⚠ {counted(len(change.risks), 'risk')}" if change.risks else ""
        body.append(
            f'<li><a href="#p{index}">{_html(inert_line(change.name))}</a> {change.status}{risks}</li>'
        )
    body.append("</ol>")
    for index, change in enumerate(review.changes):
        about = _html(inert_line(f"{change.status} {change.summary}"))
        body.append(f'<h2 id="p{index}">{_html(inert_line(change.name))} <small>{about}</small></h2>')
        for flag in change.flags:
            message, *sides = flag_lines(flag)
            quoted = (
                f'<p class="{"removed" if side[0] == "-" else "added"}">{_html(side)}</p>' for side in sides
            )
            body.append(
                f'<div class="flag {flag.severity}"><p><b>{_html(message)}</b></p>{"".join(quoted)}</div>'
            )
        body += _html_diff(review, change)
    return _PAGE.format(title=review.totals, body="\n".join(body))


def _html_diff(review: Review, change: PersonaChange) -> Iterator[str]:
    rows = diff.diff_rows(*(side.text for side in change.sides))
    changed = [index for index, row in enumerate(rows) if row.changed]
    near = {index + step for index in changed for step in range(-_CONTEXT_ROWS, _CONTEXT_ROWS + 1)}
    if not near:
        return
    yield '<table><col class="number"><col><col class="number"><col>'
    yield f"<tr><th></th><th>{_html(review.start)}</th><th></th><th>{_html(review.end)}</th></tr>"
    for is_shown, group in groupby(enumerate(rows), lambda pair: pair[0] in near):
        run = [row for _, row in group]
        if not is_shown:
            yield f'<tr><td class="fold" colspan="4">⋯ {counted(len(run), "unchanged line")}</td></tr>'
            continue
        for row in run:
            old, new = (
                _html_cells(row.old, row.changed, "removed"),
                _html_cells(row.new, row.changed, "added"),
            )
            yield f"<tr>{old}{new}</tr>"
    yield "</table>"


def _html_cells(line: diff.Line | None, is_changed: bool, side: str) -> str:
    if line is None:
        return "<td></td><td></td>"
    style, tag = (line.kept or side) if is_changed else "", "del" if side == "removed" else "ins"
    pieces, done = [], 0
    for start, end in line.highlights:
        pieces.append(f"{_html(line.text[done:start])}<{tag}>{_html(line.text[start:end])}</{tag}>")
        done = end
    text = "".join([*pieces, _html(line.text[done:])])
    return f'<td class="number {style}">{line.number} {_SIGNS[style]}</td><td class="{style}">{text}</td>'
