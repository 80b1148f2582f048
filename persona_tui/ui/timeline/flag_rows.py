"""A change's flags as rows of text, in brief or in full."""

from collections import Counter
from collections.abc import Iterator, Sequence

from textual.geometry import Size

from persona_tui.review.flag_types import Flag
from persona_tui.review.text_report import flag_excerpts, flag_sign, inert_line
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_TALL_SCREEN_ROWS = 32
_MAX_RISKS = 2
_MAX_RISKS_ON_TALL_SCREEN = 4
_SIGN_AND_MARGIN_WIDTH = 3


def warning_row(text: str) -> Row:
    return text_row(text, "warning", [("⚠ ", "")])


def flag_summary(flags: Sequence[Flag], size: Size) -> list[Row]:
    """Return a line for each of the worst flags and one line for the rest, to leave room for the diff."""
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
    """Yield each flag with the whole instruction before and after."""
    for flag in flags:
        role = "warning" if flag.is_risk else "muted"
        yield text_row(inert_line(flag.message), role, [(f"{flag_sign(flag)} ", "")])
        for excerpt in flag_excerpts(flag):
            sign_role = "minus" if excerpt.is_old else "plus"
            yield text_row(excerpt.text, "", [(f"  {excerpt.sign} ", sign_role)])
