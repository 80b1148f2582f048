"""Who answers, as rows: a bar for its weight, its name, and the reason."""

from persona_tui.model.text import numbered_name
from persona_tui.routing.matching import PENALTY, Match, Routing
from persona_tui.ui.widgets.cells import Cell, Piece, clipped, joined
from persona_tui.ui.widgets.text_view import Row

_BAR_CELLS = 6
_ACTIVE_SHOWN = 50


def routing_rows(routing: Routing, is_brief: bool) -> list[Row]:
    """Brief ones take about a line each, for a pane that the full reasons would overflow."""
    rows = [_answering(match, is_brief) for match in routing.active[:_ACTIVE_SHOWN]]
    if (more := len(routing.active) - _ACTIVE_SHOWN) > 0:
        rows.append(Row([Cell(f"and {more:,} more", role="muted")]))
    for match in routing.nearest:
        text = f"{_name(match, is_brief)} {match.why.partition(',')[0] if is_brief else match.why}"
        rows.append(Row([Cell(text, (), "muted", [("nearly".ljust(_BAR_CELLS + 1), "faint")])]))
    return rows


def _answering(match: Match, is_brief: bool) -> Row:
    filled = round(match.weight * _BAR_CELLS)
    bar = [("━" * filled, "key"), ("─" * (_BAR_CELLS - filled) + " ", "faint")]
    lead = [(f"{match.weight:.2f} ", "number"), (f"{_name(match, is_brief)} ", "strong")]
    return Row([joined(*lead, *(_brief_reason(match) if is_brief else _reason(match)), gutter=bar)])


def _name(match: Match, is_brief: bool) -> str:
    return clipped(numbered_name(match.candidate.name, match.candidate.slug), 13 if is_brief else 28)


def _reason(match: Match) -> list[Piece]:
    if not match.hits:
        why = f"fallback: {match.why}" if match.reason == "fallback" else match.why
        return [(why, "warning" if match.is_out_of_hours else "muted")]
    lead, keyword, rest = match.why.split('"', 2)
    return [
        (lead, "muted"),
        (keyword, "keyword"),
        (rest, "warning" if _is_doubtful(match) or match.is_out_of_hours else "muted"),
    ]


def _brief_reason(match: Match) -> list[Piece]:
    cause = "fallback" if match.reason == "fallback" else f"score {match.score or 0:.2f}"
    flags = " in a word" * _is_doubtful(match) + f" -{PENALTY:.0%}" * match.is_out_of_hours
    hit = min(match.hits, key=lambda hit: hit.is_inside_word, default=None)
    return [(clipped(hit.keyword, 14), "keyword") if hit else (cause, "muted"), (flags, "warning")]


def _is_doubtful(match: Match) -> bool:
    return bool(match.hits) and all(hit.is_inside_word for hit in match.hits)
