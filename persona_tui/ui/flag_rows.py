"""A change's flags as rows of text, in brief or in full. The timeline and the review share them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from textual.geometry import Size

from persona_tui.model.text import shortened
from persona_tui.review.flag import Flag
from persona_tui.review.prose.flag_groups import grouped
from persona_tui.review.reports.flag_text import flag_excerpts, flag_sign, part_heading, unnamed_parts
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.ui.widgets.cells import Piece, joined
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_TALL_SCREEN_ROWS = 32
_MAX_RISKS = 2
_MAX_RISKS_ON_TALL_SCREEN = 4
_SIGN_AND_MARGIN_WIDTH = 3
_MAX_PART_CHARACTERS = 100
_MAX_HEADING_CHARACTERS = 50
_SIGN_ROLES = {"-": "minus", "+": "plus"}


def warning_row(text: str) -> Row:
    return text_row(text, "warning", [("⚠ ", "")])


def flag_summary(flags: Sequence[Flag], size: Size) -> list[Row]:
    """Return a line for each of the worst flags and one line for the rest, to leave room for the diff."""
    flags = grouped(flags)
    width = size.width - _SIGN_AND_MARGIN_WIDTH
    limit = _MAX_RISKS_ON_TALL_SCREEN if size.height >= _TALL_SCREEN_ROWS else _MAX_RISKS
    risks = [flag for flag in flags if flag.is_risk]
    rows = [warning_row(clipped(str(flag), width)) for flag in risks[:limit]]

    other_flags = flags[len(rows) :]  # The risks come first in `flags`.
    if other_flags:
        titles = clipped(_counted_titles(other_flags), width)
        if len(risks) > limit:
            rows.append(warning_row(titles))
        else:
            rows.append(text_row(titles, "muted", [("· ", "")]))
    return rows


def _counted_titles(flags: Sequence[Flag]) -> str:
    titles = []
    for title, count in Counter(flag.title for flag in flags).items():
        if count == 1:
            titles.append(title)
        else:
            titles.append(f"{title} ({count})")
    return ", ".join(titles)


def flag_rows(flags: Sequence[Flag]) -> Iterator[Row]:
    """Yield each flag with the whole instruction or value, before and after."""
    for flag in grouped(flags):
        role = "warning" if flag.is_risk else "muted"
        yield title_row(flag, role, [(f"{flag_sign(flag)} ", "")])
        yield from excerpt_rows(flag, indent="  ")
        for part in unnamed_parts(flag):
            if heading := part_heading(part, flag):
                yield text_row(heading, "muted", [("  ", "")])
            yield from excerpt_rows(part, indent="  ")


def title_row(flag: Flag, role: str, gutter: Sequence[Piece], remark: str = "") -> Row:
    about = flag.under_heading(_MAX_HEADING_CHARACTERS) + remark
    return Row([joined((inert_line(flag.message), role), (about, "muted"), gutter=gutter)])


def excerpt_rows(flag: Flag, indent: str) -> Iterator[Row]:
    excerpts = flag_excerpts(flag)
    if [excerpt.text for excerpt in excerpts] == [flag.detail]:
        return  # The title has the same words.
    for excerpt in excerpts:
        sign_role = _SIGN_ROLES.get(excerpt.sign, "")
        yield text_row(excerpt.text, "", [(f"{indent}{excerpt.sign} ", sign_role)])


def part_row(group: Flag, part: Flag, indent: str = "") -> Row:
    """Return one part of a group in brief, without what the group's own title says."""
    text = part.old or part.new or ""
    about = ""
    if not part.is_about_prose:
        text = part.message
    elif part.kind is not group.kind:
        about = f" · {part.title}"
    if part.heading != group.heading:
        about += part.under_heading(_MAX_HEADING_CHARACTERS)
    brief = shortened(text, _MAX_PART_CHARACTERS)
    return Row([joined((brief, ""), (about, "muted"), gutter=[(f"{indent}• ", "muted")])])
