"""The tour's two replies to one message, side by side."""

import asyncio
from collections.abc import Sequence

from textual.containers import Horizontal

from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.server import Server
from persona_tui.library.asking import PreparedRequest, Speaker
from persona_tui.render.conversation import Conversation, Shaping
from persona_tui.ui.replies.stream import ReplyStream
from persona_tui.ui.state import AppState
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.highlighting import reply_marks
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView


class ReplyPair(Horizontal):
    def __init__(self, state: AppState) -> None:
        self.views = (TextView(classes="frame"), TextView(classes="frame"))
        super().__init__(*self.views, id="replies")
        self.state = state

    def show_examples(self, names: Sequence[str], texts: Sequence[str]) -> None:
        for view, name, text in zip(self.views, names, texts, strict=True):
            view.border_title = plain(name)
            view.border_subtitle = "an example, not from a model"
            view.show([text_row(text, "")])

    async def stream(self, server: Server, speakers: Sequence[Speaker], conversation: Conversation) -> bool:
        """Ask each speaker in turn. Return whether any text came."""
        for view, speaker in zip(self.views, speakers, strict=True):
            view.border_title = plain(speaker.name)
            view.border_subtitle = ""
            view.show([text_row("Not asked yet.")])
        has_text = False
        for view, speaker in zip(self.views, speakers, strict=True):
            settings = self.state.settings
            request = await asyncio.to_thread(PreparedRequest.of, speaker, conversation, server, settings)
            if await _stream_into(view, request, speaker.shaping):
                has_text = True
        return has_text


async def _stream_into(view: TextView, request: PreparedRequest, shaping: Shaping | None) -> str:
    """Return the reply's text. Only shaping strikes out the filler."""

    def show(text: str, warnings: Sequence[str] = ()) -> None:
        _, answer = split_reasoning(text)
        warning_rows = [text_row(f"⚠ {warning}", "warning") for warning in warnings]
        marks = reply_marks(clean(answer, shaping.rules)) if shaping else []
        view.show([*warning_rows, Row([Cell(answer, marks)])])

    view.show([text_row("Asking…")])
    stream = ReplyStream(request)
    await stream.run(show)
    assert stream.result is not None
    reply = stream.result.reply
    show(reply.text, reply.messages)
    view.border_subtitle = plain(reply.figures)
    return reply.text
