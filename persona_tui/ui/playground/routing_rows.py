"""The rows that explain why each persona would answer a message."""

from persona_tui.model.slugs import numbered_name
from persona_tui.routing.matching import Match, MatchReason, Routing
from persona_tui.ui.widgets.cells import Piece, joined
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_BAR_WIDTH = 6
_MAX_ACTIVE = 50
_NAME_WIDTH = 28
_BRIEF_NAME_WIDTH = 13
_BRIEF_KEYWORD_WIDTH = 14


def routing_rows(routing: Routing, brief: bool) -> list[Row]:
    """Brief rows take about a line each, for a panel that the full reasons would overflow."""
    rows = []
    for match in routing.active[:_MAX_ACTIVE]:
        filled = round(match.weight * _BAR_WIDTH)
        bar = [("━" * filled, "key"), ("─" * (_BAR_WIDTH - filled) + " ", "faint")]
        lead = [(f"{match.weight:.2f} ", "number"), (f"{_name(match, brief)} ", "strong")]
        reason = _brief_reason(match) if brief else _full_reason(match)
        rows.append(Row([joined(*lead, *reason, gutter=bar)]))
    if len(routing.active) > _MAX_ACTIVE:
        rows.append(text_row(f"and {len(routing.active) - _MAX_ACTIVE:,} more"))
    for match in routing.nearest:
        why = match.cause if brief else match.why
        gutter = [("nearly".ljust(_BAR_WIDTH + 1), "faint")]
        rows.append(text_row(f"{_name(match, brief)} {why}", "muted", gutter))
    return rows


def _name(match: Match, brief: bool) -> str:
    width = _BRIEF_NAME_WIDTH if brief else _NAME_WIDTH
    return clipped(numbered_name(match.candidate.name, match.candidate.slug), width)


def _full_reason(match: Match) -> list[Piece]:
    role = "warning" if match.is_out_of_hours or _is_only_inside_words(match) else "muted"
    if match.hits:
        before, keyword, after = match.keyword_why()
        return [(before, "muted"), (keyword, "keyword"), (after, role)]
    if match.reason is MatchReason.FALLBACK:
        return [(f"fallback: {match.why}", role)]
    return [(match.why, role)]


def _brief_reason(match: Match) -> list[Piece]:
    if match.reason is MatchReason.DESCRIPTION:
        return [("an estimate", "muted")]
    if match.hits:
        pieces = [(clipped(match.best_hit.keyword, _BRIEF_KEYWORD_WIDTH), "keyword")]
    elif match.reason is MatchReason.FALLBACK:
        pieces = [("fallback", "muted")]
    else:
        pieces = [(f"score {match.score or 0:.2f}", "muted")]
    if _is_only_inside_words(match):
        pieces.append((" in a word", "warning"))
    if match.is_out_of_hours:
        pieces.append((" out of hours", "warning"))
    return pieces


def _is_only_inside_words(match: Match) -> bool:
    return bool(match.hits) and all(hit.is_inside_word for hit in match.hits)
