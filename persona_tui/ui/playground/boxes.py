"""The playground's text boxes, in which a phrase can be picked to teach to the rules."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.message import Message

from persona_tui.prose.sentences import sentence_spans
from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.escaping import unescape_controls
from persona_tui.ui.widgets.text_box import TextBox

_MAX_PHRASE_CHARACTERS = 200
_WORD = re.compile(r"[\w'’-]+")
# A sentence from its first word character, without its closing punctuation.
_BARE_SENTENCE = re.compile(r"\w(?:.*[^.!?\s])?")


def _sentences_in(line: str) -> Iterator[re.Match[str]]:
    for start, end in sentence_spans(line, is_chat=True):
        yield from _BARE_SENTENCE.finditer(line, start, end)


def _phrase_at_cursor(box: TextBox, phrases_in: Callable[[str], Iterator[re.Match[str]]]) -> str:
    """Return the selection, or else the line's last phrase that starts at or before the cursor."""
    row, column = box.cursor_location
    phrase = box.selected_text
    if not phrase:
        for match in phrases_in(box.document[row]):
            if match.start() <= column:
                phrase = match[0]
    words = unescape_controls(phrase)[:_MAX_PHRASE_CHARACTERS].split()
    return " ".join(words)


class MessageBox(TextBox):
    SCOPE = "message"
    BINDINGS = bindings(SCOPE)

    class Sent(Message):
        pass

    @dataclass
    class TeachRequested(Message):
        phrase: str

    def action_send(self) -> None:
        self.post_message(self.Sent())

    def action_new_line(self) -> None:
        self.type_text("\n")

    def action_teach(self) -> None:
        self.post_message(self.TeachRequested(_phrase_at_cursor(self, _WORD.finditer)))


class ReplyBox(TextBox):
    SCOPE = "reply"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class TeachRequested(Message):
        phrase: str

    def action_teach(self) -> None:
        self.post_message(self.TeachRequested(_phrase_at_cursor(self, _sentences_in)))
