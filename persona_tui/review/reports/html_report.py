"""A review as one web page. A persona's text may be hostile, so all of it is escaped."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from persona_tui.model.text import counted
from persona_tui.model.unsafe_characters import visible
from persona_tui.review.diffs.diff import Line, diff_rows
from persona_tui.review.flag import Flag
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.reports.flag_text import (
    flag_excerpts,
    flag_heading,
    part_heading,
    place_text,
    unnamed_parts,
)
from persona_tui.review.reports.review_text import accept_advice, closing_remarks, decision_line
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.review.result import FileChange, Review, tally

_CONTEXT_ROWS = 2
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }}
h1 {{ font-size: 1.4rem; }}
h2 {{ font-size: 1.1rem; margin-top: 2.5rem; overflow-wrap: anywhere; }}
small, .number, .fold {{ color: #888; font-weight: normal; }}
.flag {{ border-left: 4px solid #8888; padding: .1rem .8rem; margin: .6rem 0; overflow-wrap: anywhere; }}
.flag.open {{ border-color: #d9822b; }} .flag.accepted {{ border-color: #3fb950; }}
pre {{ white-space: pre-wrap; overflow-wrap: anywhere; background: #8881; padding: .6rem; }}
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
"""The sign beside a line, by its CSS class."""


def as_html(review: Review) -> str:
    body = [f"<p>From {_escaped(review.start)} to {_escaped(review.end)}.</p>"]
    body += [f"<p>{_escaped(remark)}</p>" for remark in closing_remarks(review)]
    body.append("<ol>")
    for index, change in enumerate(review.changes):
        link = f'<a href="#p{index}">{_escaped(inert_line(change.name))}</a>'
        sign = "⚠ " if any(flag.is_open for flag in change.flags) else ""
        body.append(f"<li>{link} {change.status}: {sign}{tally(change.flags)}</li>")
    body.append("</ol>")
    advice = accept_advice(review)
    if advice:
        body.append(f"<p>{advice.sentence}</p><pre>{_escaped(advice.command)}</pre>")
    for index, change in enumerate(review.changes):
        summary = _escaped(inert_line(" · ".join(filter(None, [change.status, change.summary]))))
        body.append(f'<h2 id="p{index}">{_escaped(inert_line(change.name))} <small>{summary}</small></h2>')
        if change.reaches:
            body.append(f"<p>Reaches {_escaped(inert_line(', '.join(change.reaches)))}</p>")
        places = FlagPlaces(change)
        for flag in change.flags:
            body.append(_flag_box(flag, place_text(places.in_file(flag), change), review))
        if not change.flags:
            body.append("<p>Nothing flagged.</p>")
        body += _diff_table(review, change)
    if review.unexamined:
        body.append("<h2>Not examined</h2><ul>")
        body += [f"<li>{_escaped(inert_line(name))}</li>" for name in review.unexamined]
        body.append("</ul>")
    return _PAGE.format(title=review.totals, body="\n".join(body))


def _escaped(text: str) -> str:
    """Escape HTML, and also `##[`, which a CI runner takes for a command."""
    return escape(visible(text)).replace("##", "#&#35;")


def _flag_box(flag: Flag, place: str, review: Review) -> str:
    paragraphs = [
        f"<p><b>{_escaped(flag_heading(flag))}</b> <small>{flag.kind}, {_escaped(place)}</small></p>"
    ]
    paragraphs += _excerpts(flag)
    for part in unnamed_parts(flag):
        if heading := part_heading(part, flag):
            paragraphs.append(f"<p>{_escaped(heading)}</p>")
        paragraphs += _excerpts(part)
    if decision := decision_line(flag, review):
        tag = "code" if flag.is_open else "i"
        paragraphs.append(f"<p><{tag}>{_escaped(decision)}</{tag}></p>")
    css_class = "flag"
    if flag.is_open:
        css_class += " open"
    elif flag.accepted:
        css_class += " accepted"
    return f'<div class="{css_class}">{"".join(paragraphs)}</div>'


def _excerpts(flag: Flag) -> Iterator[str]:
    for excerpt in flag_excerpts(flag):
        css_class = {"-": "removed", "+": "added"}.get(excerpt.sign, "")
        yield f'<p class="{css_class}">{_escaped(str(excerpt))}</p>'


def _diff_table(review: Review, change: FileChange) -> Iterator[str]:
    old_side, new_side = change.sides
    rows = diff_rows(old_side.text, new_side.text)
    shown: set[int] = set()
    for index, row in enumerate(rows):
        if row.changed:
            shown.update(range(index - _CONTEXT_ROWS, index + _CONTEXT_ROWS + 1))
    if not shown:
        return
    yield '<table><col class="number"><col><col class="number"><col>'
    yield f"<tr><th></th><th>{_escaped(review.start)}</th><th></th><th>{_escaped(review.end)}</th></tr>"
    for is_shown, indexes in groupby(range(len(rows)), key=lambda index: index in shown):
        run = [rows[index] for index in indexes]
        if not is_shown:
            yield f'<tr><td class="fold" colspan="4">⋯ {counted(len(run), "unchanged line")}</td></tr>'
            continue
        for row in run:
            old_cells = _cells(row.old, row.changed, changed_class="removed", word_tag="del")
            new_cells = _cells(row.new, row.changed, changed_class="added", word_tag="ins")
            yield f"<tr>{old_cells}{new_cells}</tr>"
    yield "</table>"


def _cells(line: Line | None, is_changed: bool, changed_class: str, word_tag: str) -> str:
    """Return one side of a row: the line's number, and its text."""
    if line is None:
        return "<td></td><td></td>"
    css_class = ""
    if is_changed:
        css_class = line.kept or changed_class
    text = ""
    position = 0
    for start, end in line.highlights:
        text += _escaped(line.text[position:start])
        text += f"<{word_tag}>{_escaped(line.text[start:end])}</{word_tag}>"
        position = end
    text += _escaped(line.text[position:])
    number_cell = f'<td class="number {css_class}">{line.number} {_SIGNS[css_class]}</td>'
    return f'{number_cell}<td class="{css_class}">{text}</td>'
