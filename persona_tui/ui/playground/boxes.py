"""The playground's text boxes, in which a phrase can be picked to teach to the rules."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from textual.message import Message

from persona_tui.behavior.builtin import REASONING
from persona_tui.behavior.labels import Cleaning
from persona_tui.behavior.phrases import MAX_PHRASE_LENGTH
from persona_tui.behavior.spans import Span, SpanSet
from persona_tui.prose.sentences import sentence_spans
from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.escaping import unescape_controls
from persona_tui.ui.widgets.text_box import TextBox

_WORD = re.compile(r"[\w'’-]+")
_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
# A sentence from its first word character, without its closing punctuation or emphasis.
_BARE_SENTENCE = re.compile(r"\w(?:.*[^.!?\s*_])?")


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
    return _as_phrase(unescape_controls(phrase))


def _as_phrase(text: str) -> str:
    """Put a text on one line, and cut a long one after a whole word."""
    return textwrap.shorten(text, MAX_PHRASE_LENGTH, placeholder="", break_on_hyphens=False)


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

    cleaning: Cleaning | None = None
    """What cleaning makes of the text. The panel sets it."""

    @dataclass
    class TeachRequested(Message):
        phrase: str
        is_removed: bool

    def action_teach(self) -> None:
        removed: list[Span] = []
        kept: Sequence[Span] = ()
        if self.cleaning:
            kept = self.cleaning.kept
            for removal in self.cleaning.removals:
                if removal.rule != REASONING:
                    removed.append((removal.start, removal.end))
        if phrase := self._marked_phrase(removed):
            self.post_message(self.TeachRequested(phrase, is_removed=True))
            return
        phrase = self._marked_phrase(kept) or _phrase_at_cursor(self, _sentences_in)
        self.post_message(self.TeachRequested(phrase, is_removed=False))

    def _marked_phrase(self, spans: Sequence[Span]) -> str:
        """Return the selection if it is all in these spans, or else the words of the span at the cursor."""
        text = self.value
        start, end = sorted(self.offset_of(location) for location in self.selection)
        if start < end:
            marked = SpanSet(spans)
            is_marked = all(marked.overlaps(*word.span()) for word in _WORD.finditer(text, start, end))
            return _as_phrase(text[start:end]) if is_marked else ""
        for span_start, span_end in reversed(spans):
            # The cursor may be just past the last mark, but not on the first letter of what follows.
            is_on_next_word = start == span_end and text[start : start + 1].isalnum()
            is_after_word_before = start == span_start and text[start : start + 1].isspace()
            if span_start <= start <= span_end and not is_on_next_word and not is_after_word_before:
                words = _FIRST_TO_LAST_WORD.search(text, span_start, span_end)
                return _as_phrase(words[0]) if words else ""
        return ""
