"""The list of the conversation's earlier turns."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message

from persona_tui.behavior.labels import TONE_WINDOW
from persona_tui.model.text import shortened
from persona_tui.store.conversations import TurnReply
from persona_tui.ui.actions import bindings
from persona_tui.ui.playground.analysis import MessageAnalysis
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row

_MAX_TURN_CHARACTERS = 400
_MAX_REPLY_CHARACTERS = 200


class TurnList(Picker):
    SCOPE = "turns"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class Removed(Message):
        index: int

    def action_remove_item(self) -> None:
        self.post_message(self.Removed(self.cursor))


def turn_rows(analysis: MessageAnalysis, replies: Sequence[TurnReply]) -> list[Row]:
    """Return each turn and its reply. Turns that are too old to affect the tone are dimmed."""
    conversation = analysis.conversation
    first_for_tone = len(conversation.messages) - TONE_WINDOW
    examples = {reply.messages: reply.text for reply in replies if reply.is_example}
    rows = []
    for index, turn in enumerate(conversation.turns):
        if index >= first_for_tone:
            bar = (" ┃ ", "key")
            role = ""
        else:
            bar = ("   ", "key")
            role = "faint"
        gutter = [(f" {index + 1:>2}", "muted"), bar]
        indent = [("   ", ""), bar]
        text = turn[:_MAX_TURN_CHARACTERS].replace("\n", " ")
        if len(turn) > _MAX_TURN_CHARACTERS:
            text += "…"
        rows.append(Row([Cell(text, analysis.marks(index), role, gutter, indent)], index))
        messages = conversation.turns[: index + 1]
        reply = conversation.replies.get(messages)
        sign = ("↳ ", "faint")
        if reply == "":
            reply = examples.get(messages)
            sign = ("↳ example: ", "warning")
        if reply:
            cell = Cell(shortened(reply, _MAX_REPLY_CHARACTERS), (), "faint", [*indent, sign])
            rows.append(Row([cell], index))
    return rows
