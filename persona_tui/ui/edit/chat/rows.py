"""The rows of the transcript."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rich.cells import cell_len

from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.store.conversations import TurnReply
from persona_tui.ui.replies.markdown import markdown_cells
from persona_tui.ui.replies.reply_text import EXAMPLE_ORIGIN
from persona_tui.ui.widgets.cells import Cell, Piece
from persona_tui.ui.widgets.rows import Row
from persona_tui.ui.widgets.wrapping import clipped

_USER_NAME = "you"
_MAX_NAME_WIDTH = 8


@dataclass(frozen=True)
class ShownTurn:
    message: str
    reply: TurnReply | None = None
    streamed: str = ""
    """What has come of a reply that is on its way. It is shown only if there is no `reply`."""
    status: str = ""
    """Such as what is being waited for."""
    failure: str = ""
    """Why the last request got nothing."""


def transcript_rows(name: str, greeting: str, turns: Sequence[ShownTurn]) -> list[Row]:
    """Each turn's rows have its index as their item."""
    name = clipped(name, _MAX_NAME_WIDTH)
    rows = []
    if greeting:
        cells = [*_spoken(name, greeting), _note(name, "greeting")]
        rows += [Row([cell]) for cell in cells]
    for index, turn in enumerate(turns):
        if rows:
            rows.append(Row([Cell()]))
        rows += _turn_rows(name, turn, index)
    return rows


def shown_text(reply: TurnReply) -> str:
    return reply.text if reply.cleaned is None else reply.cleaned


@lru_cache(maxsize=256)
def _turn_rows(name: str, turn: ShownTurn, index: int) -> list[Row]:
    cells = [Cell(turn.message, gutter=_gutter(name, _USER_NAME, "accent"))]
    if turn.reply:
        cells += _spoken(name, shown_text(turn.reply))
        cells += _reply_notes(name, turn.reply)
    elif turn.streamed:
        cells += _spoken(name, turn.streamed)
    if turn.status:
        cells.append(_note(name, turn.status))
    if turn.failure:
        cells.append(_warning(name, turn.failure))
    return [Row([cell], index) for cell in cells]


def _spoken(name: str, text: str) -> list[Cell]:
    """Return what the persona said, with its name before the first line. Reasoning is dimmed."""
    margin = _gutter(name, "")
    reasoning, answer = split_reasoning(text)
    cells = []
    if reasoning:
        cells.append(Cell(reasoning.strip(), (), "comment", margin))
    cells += markdown_cells(answer, margin)
    if cells:
        first = cells[0]
        cells[0] = replace(first, gutter=[*_gutter(name, name, "heading"), *first.gutter[len(margin) :]])
    return cells


def _reply_notes(name: str, reply: TurnReply) -> list[Cell]:
    if reply.is_example:
        return [Cell(EXAMPLE_ORIGIN, (), "warning", _gutter(name, ""))]
    facts = [reply.model]
    if reply.variant is not None:
        facts.append(f"variant {reply.variant}")
    if shown_text(reply) != reply.text:
        facts.append("cleaned")
    cells = [_note(name, " · ".join(facts))]
    if reply.lore:
        cells.append(_note(name, f"lore sent: {', '.join(reply.lore)}"))
    for message in (reply.problem, *reply.warnings):
        if message:
            cells.append(_warning(name, message))
    return cells


def _note(name: str, text: str) -> Cell:
    return Cell(text, (), "faint", _gutter(name, ""))


def _warning(name: str, message: str) -> Cell:
    return Cell(f"⚠ {message[0].upper()}{message[1:]}.", (), "warning", _gutter(name, ""))


def _gutter(name: str, label: str, role: str = "") -> tuple[Piece, ...]:
    """Return the column of names, which is as wide as the longer one. The cursor takes the first cell."""
    padding = max(cell_len(name), len(_USER_NAME)) - cell_len(label) + 1
    return ((f" {label}{' ' * padding}", role),)
