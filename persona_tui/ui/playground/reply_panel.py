"""The playground's reply, shown beside its cleaned form."""

from collections.abc import Sequence
from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget

from persona_tui.behavior.builtin import REASONING
from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import Cleaning
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.reply_builder import Reply
from persona_tui.library.samples import sample_with_reply
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted, shortened
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.playground.boxes import ReplyBox
from persona_tui.ui.playground.teaching import teach_filler, teach_kept_phrase
from persona_tui.ui.replies.live_reply import LiveReply
from persona_tui.ui.replies.turn_asker import ask_turns, is_replying, last_reply
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.highlighting import reply_marks
from persona_tui.ui.widgets.labels import framed, plain, set_subtitle
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size
from persona_tui.ui.widgets.wrapping import clipped

_MAX_MODEL_NAME_WIDTH = 20
_MAX_PERSONA_NAME_WIDTH = 12
_BORDER_WIDTH = 4  # The corners and the padding around a subtitle.


class ReplyPanel(Horizontal):
    """A reply, typed or from the model, beside its cleaned form."""

    app = getters.app(BaseApp)

    class Cleaned(Message):
        """`cleaning` or `reasoning` has changed."""

    def __init__(self) -> None:
        super().__init__(id="cleaning", classes="-empty")
        self.cleaning: Cleaning | None = None
        self.reasoning = ""
        self.box = ReplyBox(id="reply", placeholder="Paste a model's reply, or get one")
        self.cleaned = TextView(id="cleaned")
        self._title = "Reply"
        self._reply = Reply()  # The model's, for its problem and its warnings.
        self._rules: object = None
        self._live: LiveReply | None = None
        self._streamed = ""
        self._streamed_reasoning = ""
        self._sent_messages: tuple[str, ...] | None = None  # None unless the box holds the model's reply.

    def compose(self) -> ComposeResult:
        yield from (framed(self.box, "Reply"), framed(self.cleaned, "Cleaned"))

    def on_mount(self) -> None:
        self.watch(self.box, "scroll_y", partial(self._follow, self.box, self.cleaned), init=False)
        self.watch(self.cleaned, "scroll_y", partial(self._follow, self.cleaned, self.box), init=False)

    def _follow(self, leader: Widget, follower: Widget) -> None:
        """Scroll to the same share of the text, since the two forms differ in length."""
        if not leader.max_scroll_y or not follower.max_scroll_y:
            return
        gap = leader.scroll_y / leader.max_scroll_y - follower.scroll_y / follower.max_scroll_y
        # A gap of half a line is ignored, or each side would keep correcting the other's rounding.
        if abs(gap) * min(leader.max_scroll_y, follower.max_scroll_y) > 0.5:
            target = round(follower.scroll_y + gap * follower.max_scroll_y)
            follower.scroll_to(y=target, animate=False, immediate=True)

    @property
    def _is_from_another_persona(self) -> bool:
        if self._live is None or self._sent_messages is None:
            return False
        return self._live.file is not self.app.session.file

    @property
    def is_stale(self) -> bool:
        is_to_earlier_message = self._sent_messages not in (None, self.app.state.conversation.messages)
        return is_to_earlier_message or self._is_from_another_persona

    @property
    def complete_reply(self) -> str:
        """The reply, or "" if the model's is unfinished, another persona's, or to an earlier message.

        A sample's written example is no reply either.
        """
        if self.is_stale or self._reply.problem or self.box.read_only or sample_with_reply(self.box.value):
            return ""
        return self.box.value

    def show(self) -> None:
        self._show_live_reply()
        self._show_title()
        # With shaping off, the reply would not really be cleaned.
        cleaned_title = "Cleaned" if self.app.session.is_shaping else "Shaping would leave"
        if self.cleaned.border_title != cleaned_title:
            self.cleaned.border_title = cleaned_title
        if self.app.session.rules is not self._rules:
            self._clean()

    def _show_title(self) -> None:
        title = plain(self._title)
        if sample := sample_with_reply(self.box.text):
            is_to_this_message = self.app.state.conversation.messages[-1:] == (sample.message,)
            title = plain(
                "Written example, not a model's" if is_to_this_message else "Example for another message"
            )
        elif self._is_from_another_persona and self.box.text:
            title += " · another persona"
        elif self.is_stale and self.box.text:
            title += " · to an earlier message"
        if self.box.border_title != title.markup:
            self.box.border_title = title

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        if self._sent_messages and not self.box.read_only:
            self._sent_messages = None
            self._streamed_reasoning = ""
            self._set_status("Reply")  # It is no longer what the model said.
        else:
            self._clean()
        self._show_title()

    def on_reply_box_teach_requested(self, event: ReplyBox.TeachRequested) -> None:
        if self._is_from_another_persona:  # The phrase would go to the rules of the open persona.
            problem = "This reply is another persona's. Open that persona, or get a reply from this one."
            self.notify(problem, severity="warning")
        elif event.is_removed:
            self.app.start_flow(teach_kept_phrase, self.app, event.phrase)
        else:
            self.app.start_flow(teach_filler, self.app, event.phrase)

    async def ask_model(self) -> None:
        """A flow that ends once the request has started."""
        messages = self.app.state.conversation.messages
        if not messages:
            raise PersonaError("There is no message to send", "type one first")
        if is_replying(self.app):
            raise PersonaError("A reply is on its way", self._stop_hint)
        await ask_turns(self.app, [len(messages)])

    @property
    def _stop_hint(self) -> str:
        return f"{self.app.keymap.label('playground.stop')} stops it"

    def _show_live_reply(self) -> None:
        """Follow the conversation's newest reply, whichever screen asked for it."""
        live = self.app.state.live_reply or self._live or last_reply(self.app.session)
        if live is None:
            return
        if live is not self._live:
            self._begin(live)
        if not self.box.read_only:
            return  # It has ended, and the box is the user's again.
        if live.result:
            self._finish(live, live.result)
            return
        model = clipped(live.model, _MAX_MODEL_NAME_WIDTH)
        title = f"Reply · {live.wait.message}" if live.wait else f"Reply · asking {model}…"
        if title != self._title:
            self._set_status(title, self._stop_hint)
        self._show_streamed(live.text)

    def _begin(self, live: LiveReply) -> None:
        # An earlier reply or an example could be mistaken for the answer to this message.
        if self._sent_messages or sample_with_reply(self.box.text):
            with self.box.prevent(TextBox.Edited):
                self.box.replace_all("")
        self._live = live
        self.box.read_only = True
        self._sent_messages = live.messages
        self._streamed = ""
        self._streamed_reasoning = ""

    def _show_streamed(self, text: str) -> None:
        self._streamed_reasoning, text = split_reasoning(text)
        if not text.startswith(self._streamed):  # What was shown has turned out to be reasoning.
            self._streamed = ""
        new_text = text[len(self._streamed) :]
        if not new_text and not self._streamed_reasoning:
            return
        with self.box.prevent(TextBox.Edited):
            if not self._streamed and self.box.text:
                self.box.replace_all("")
            self.box.insert(new_text.replace("\r", ""), self.box.document.end)
        self._streamed = text
        self.box.scroll_end(animate=False, immediate=True)
        self._clean()

    def _finish(self, live: LiveReply, reply: Reply) -> None:
        self._show_streamed(reply.text)
        title = "Reply"
        if reply.text:
            title += f" · {shortened(live.persona_name, _MAX_PERSONA_NAME_WIDTH)}"
        if live.variant is not None:
            title += f", variant {live.variant}"
        self._set_status(title, reply.figures, reply)
        self.box.read_only = False
        self.box.move_cursor((0, 0))
        self.box.scroll_home(animate=False, immediate=True)

    def _set_status(self, title: str, figures: str = "", reply: Reply | None = None) -> None:
        self._title = title
        self._reply = reply or Reply()
        self.box.border_title = plain(title)
        if len(figures) > self.box.size.width - _BORDER_WIDTH:
            figures = figures.replace("first token ", "")
        self.box.border_subtitle = plain(figures)
        self._clean()

    def _clean(self) -> None:
        text = self.box.value
        rules = self.app.session.rules
        self._rules = rules
        compute_by_size(self, "cleaning", lambda: clean(text, rules), self._show_cleaning, len(text))

    def _show_cleaning(self, cleaning: Cleaning) -> None:
        is_empty = not cleaning.text and not self._reply.messages
        if self.has_class("-empty") != is_empty:
            self.set_class(is_empty, "-empty")
        self.box.cleaning = cleaning
        self.box.show_marks(reply_marks(cleaning))
        self.cleaned.show(_cleaned_rows(cleaning, self._reply.messages))
        self.call_after_refresh(self._follow, self.box, self.cleaned)
        pasted_reasoning = "".join(removal.text for removal in cleaning.removals if removal.rule == REASONING)
        self.cleaning = cleaning
        self.reasoning = self._reply.reasoning + self._streamed_reasoning + pasted_reasoning
        self.post_message(self.Cleaned())
        set_subtitle(self.cleaned, _summary(cleaning))


def _summary(cleaning: Cleaning) -> str:
    counts = []
    if cleaning.removals:
        counts.append(counted(len(cleaning.removals), "removal"))
    if cleaning.kept:
        counts.append(counted(len(cleaning.kept), "phrase") + " kept")
    elif cleaning.code:  # Both would not fit at 80 columns.
        counts.append(counted(len(cleaning.code), "code span") + " kept")
    if cleaning.text and not counts:
        return "nothing to remove"
    return " · ".join(counts)


def _cleaned_rows(cleaning: Cleaning, problems: Sequence[str]) -> list[Row]:
    """Return any problem with the request, then the cleaned reply."""
    rows = [text_row(f"⚠ {problem[0].upper()}{problem[1:]}.", "warning") for problem in problems]
    if not cleaning.text:
        return rows or [text_row("The reply without its filler appears here. Code is never touched.")]
    return rows + [Row([Cell(line)]) for line in cleaning.text.split("\n")]
