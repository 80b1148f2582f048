"""The playground's inputs: the message, the earlier turns and the reply."""

import re
from dataclasses import replace

from textual import getters

from persona_tui.ui.actions import bindings
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.teaching import teach_filler, teach_signal
from persona_tui.ui.widgets.dialogs import TextQuestion
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.text_box import TextBox, without_stand_ins


def _near_cursor(box: TextBox, pattern: str) -> str:
    """The selection, or else the last match of `pattern` that starts at or before the cursor."""
    row, column = box.cursor_location
    before = [found[0] for found in re.finditer(pattern, box.document[row]) if found.start() <= column]
    return " ".join(without_stand_ins(box.selected_text or "".join(before[-1:]))[:200].split())


class MessageBox(TextBox):
    app = getters.app(BaseApp)
    SCOPE = "message"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__(self._report, id="message", placeholder="Type as a user would")

    def _report(self) -> None:
        self.app.desk.converse(replace(self.app.desk.conversation, message=self.value))

    def action_send(self) -> None:
        conversation = self.app.desk.conversation
        self.app.desk.converse(replace(conversation, turns=conversation.messages, message=""))

    def action_new_line(self) -> None:
        self.type_in("\n")

    def action_teach(self) -> None:
        self.app.flow(lambda: teach_signal(self.app, _near_cursor(self, r"[\w'’-]+")))


class ReplyBox(TextBox):
    app = getters.app(BaseApp)
    SCOPE = "reply"
    BINDINGS = bindings(SCOPE)

    def action_teach(self) -> None:
        self.app.flow(lambda: teach_filler(self.app, _near_cursor(self, r"\w[^.!?]*")))


class Turns(Picker):
    app = getters.app(BaseApp)
    SCOPE = "turns"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__(lambda index: self.app.flow(lambda: self._edit(index)), id="turns")

    def action_remove_item(self) -> None:
        self._put(self.cursor, "")

    async def _edit(self, index: int) -> None:
        for turn in self.app.desk.conversation.turns[index : index + 1]:
            text = await self.app.ask(
                TextQuestion(
                    f"Turn {index + 1}", "Leave it empty to remove it.", "Change", turn, is_suggestion=False
                )
            )
            if text is not None:
                self._put(index, text)

    def _put(self, index: int, text: str) -> None:
        conversation = self.app.desk.conversation
        turns = (
            *conversation.turns[:index],
            *([text] if text.strip() else []),
            *conversation.turns[index + 1 :],
        )
        self.app.desk.converse(replace(conversation, turns=turns))
