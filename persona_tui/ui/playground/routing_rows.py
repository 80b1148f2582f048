"""Who answers, as rows: a name, a bar for its weight, and the reason."""

from persona_tui.routing.matching import Match, Routing
from persona_tui.ui.widgets.cells import Cell, clipped, joined
from persona_tui.ui.widgets.text_view import Row

_BAR_CELLS = 8
_ACTIVE_SHOWN = 50
_NEAR_SHOWN = 3


def routing_rows(routing: Routing) -> list[Row]:
    rows = [_answering(match) for match in routing.active[:_ACTIVE_SHOWN]]
    if (more := len(routing.active) - _ACTIVE_SHOWN) > 0:
        rows.append(Row([Cell(f"and {more:,} more", role="muted")]))
    for match in routing.near[:_NEAR_SHOWN]:
        nearly = [("nearly".ljust(_BAR_CELLS + 1), "faint")]
        rows.append(Row([Cell(f"{clipped(match.candidate.name, 24)} · {match.why}", (), "muted", nearly)]))
    return rows


def _answering(match: Match) -> Row:
    filled = round(match.weight * _BAR_CELLS)
    bar = [
        ("█" * filled, "key" if match.reason != "fallback" else "muted"),
        ("░" * (_BAR_CELLS - filled) + " ", "faint"),
    ]
    why = f"fallback: {match.why}" if match.reason == "fallback" else match.why
    lead, keyword, rest = [*why.split('"', 2), "", ""][:3]
    return Row(
        [
            joined(
                (f"{match.weight:.2f} ", "number"),
                (f"{clipped(match.candidate.name, 24)} ", "strong"),
                (lead, "warning" if match.is_out_of_hours and not keyword else "muted"),
                (keyword, "keyword"),
                (rest, "warning" if match.is_out_of_hours or "inside a word" in rest else "muted"),
                gutter=bar,
            )
        ]
    )
