"""The playground's inputs: the message, the earlier turns, the context controls and the reply."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from textual import events, getters
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.behavior.builtin import REASONING
from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import INTENTS, TONES, URGENCIES, Cleaning
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.chat.reply_builder import Reply
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.prose.sentences import sentence_spans
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.chat import PersonaVersion, ReplyStream, figures_label
from persona_tui.ui.playground.explanations import cleaned_rows
from persona_tui.ui.server_setup import require_server
from persona_tui.ui.widgets.escaping import unescape_controls
from persona_tui.ui.widgets.highlighting import reply_marks
from persona_tui.ui.widgets.labels import clickable, framed, plain, set_subtitle
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size, start_worker
from persona_tui.ui.widgets.wrapping import clipped

_WORD = re.compile(r"[\w'’-]+")
_WITHOUT_OUTER_MARKS = re.compile(r"\w(?:.*[^.!?\s])?")


def _sentences_in(line: str) -> Iterator[re.Match[str]]:
    for start, end in sentence_spans(line, is_chat=True):
        yield from _WITHOUT_OUTER_MARKS.finditer(line, start, end)


def _phrase_at_cursor(box: TextBox, phrases_in: Callable[[str], Iterator[re.Match[str]]]) -> str:
    """Return the selection, or else the line's last phrase that starts at or before the cursor."""
    row, column = box.cursor_location
    matches = [match[0] for match in phrases_in(box.document[row]) if match.start() <= column]
    phrase = box.selected_text or (matches[-1] if matches else "")
    return " ".join(unescape_controls(phrase)[:200].split())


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


class TurnList(Picker):
    SCOPE = "turns"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class Removed(Message):
        index: int

    def action_remove_item(self) -> None:
        self.post_message(self.Removed(self.cursor))


# The context


@dataclass
class ContextOverridden(Message):
    key: str
    value: object  # None removes the override.


class Control(Widget, can_focus=True):
    """One key of the context. With no choices, it is a counter."""

    SCOPE = "control"
    BINDINGS = bindings(SCOPE)

    def __init__(self, key: str, label: str, choices: Sequence[object] = ()) -> None:
        super().__init__(id=key)
        self.key, self.label, self.choices = key, label, choices
        self.automatic: object = None
        self.override: object = None

    @property
    def value(self) -> object:
        return self.automatic if self.override is None else self.override

    def show(self, automatic: object, override: object) -> None:
        if (automatic, override) != (self.automatic, self.override):
            self.automatic, self.override = automatic, override
            self.refresh()

    def render(self) -> Content:
        text = {"None": "none", "True": "yes", "False": "no"}.get(str(self.value), str(self.value))
        value = plain(text) if self.override is None else plain(text, "bold $text-warning")
        left, right = plain("‹", "$text-accent"), plain("›", "$text-accent")
        name = plain(f"{self.label:<14}", "$foreground 72%")
        remark = plain("" if self.override is None else " set by hand", "$foreground 72%")
        return name + clickable(left, step=-1) + clickable(value + right, step=1) + remark

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            self._step(event.style.meta["step"])

    def action_next(self) -> None:
        self._step(1)

    def action_previous(self) -> None:
        self._step(-1)

    def action_automatic(self) -> None:
        self._set_override(None)

    def _step(self, step: int) -> None:
        """Stepping onto the automatic value removes the override."""
        if self.choices:
            values = [*self.choices, None] if self.automatic is None else self.choices
            value = values[(values.index(self.value) + step) % len(values)]
        else:
            value = max(0, int(str(self.value or 0)) + step)
        self._set_override(None if value == self.automatic else value)

    def _set_override(self, value: object) -> None:
        self.show(self.automatic, value)
        self.post_message(ContextOverridden(self.key, value))


class ContextPanel(Vertical):
    def __init__(self) -> None:
        super().__init__(id="context")
        self.topic = TextBox(one_line=True, id="topic", placeholder="(none)", soft_wrap=False)
        self.controls = [
            Control("user_tone", "Tone", TONES),
            Control("intent", "Intent", INTENTS),
            Control("urgency", "Urgency", URGENCIES),
            Control("turn_count", "Turns so far"),
            Control("has_tool_results", "Tool results", (False, True)),
        ]

    def compose(self) -> ComposeResult:
        yield from self.controls[:3]
        yield Horizontal(Static("Topic", classes="key"), self.topic)
        yield from self.controls[3:]

    def show(self, automatic: Mapping[str, object], overrides: Mapping[str, object]) -> None:
        for control in self.controls:
            control.show(automatic.get(control.key), overrides.get(control.key))
        self.topic.show(str(overrides.get("topic", "")))

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        self.post_message(ContextOverridden("topic", event.value or None))


# The reply


class ReplyBox(TextBox):
    SCOPE = "reply"
    BINDINGS = bindings(SCOPE)

    @dataclass
    class TeachRequested(Message):
        phrase: str

    def action_teach(self) -> None:
        self.post_message(self.TeachRequested(_phrase_at_cursor(self, _sentences_in)))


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
        self._streamed = self._streamed_reasoning = ""
        self._sent_messages: tuple[str, ...] | None = None  # None unless the box holds the model's reply.

    def compose(self) -> ComposeResult:
        yield from (framed(self.box, "Reply"), framed(self.cleaned, "Cleaned"))

    def on_mount(self) -> None:
        self.watch(self.box, "scroll_y", partial(self._follow, self.box, self.cleaned), init=False)
        self.watch(self.cleaned, "scroll_y", partial(self._follow, self.cleaned, self.box), init=False)

    def _follow(self, leader: Widget, follower: Widget) -> None:
        """Scroll to the same share of the text, since the two forms differ in length."""
        if leader.max_scroll_y and follower.max_scroll_y:
            gap = leader.scroll_y / leader.max_scroll_y - follower.scroll_y / follower.max_scroll_y
            # Within a line they count as level, or each would answer the other's rounding.
            if abs(gap) * min(leader.max_scroll_y, follower.max_scroll_y) > 0.5:
                wanted = round(follower.scroll_y + gap * follower.max_scroll_y)
                follower.scroll_to(y=wanted, animate=False, immediate=True)

    @property
    def is_stale(self) -> bool:
        return self._sent_messages not in (None, self.app.state.conversation.messages)

    @property
    def complete_reply(self) -> str:
        """The reply, or "" if the model's is unfinished or answers an earlier message."""
        return "" if self.is_stale or self._reply.problem or self.box.read_only else self.box.value

    def show(self) -> None:
        title = plain(self._title)
        if self.is_stale and self.box.text:
            title += " · to an earlier message"
        if self.box.border_title != title.markup:
            self.box.border_title = title
        # With shaping off, the cleaned form is only a what-if.
        cleaned_title = "Cleaned" if self.app.session.is_shaping else "Shaping would leave"
        if self.cleaned.border_title != cleaned_title:
            self.cleaned.border_title = cleaned_title
        if self.app.session.rules is not self._rules:
            self._clean()

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        if self._sent_messages and not self.box.read_only:
            self._sent_messages, self._streamed_reasoning = None, ""
            self._set_status("Reply")  # It is no longer what the model said.
        else:
            self._clean()

    async def ask_model(self) -> None:
        """A flow that ends once the reply has started streaming."""
        messages = self.app.state.conversation.messages
        if not messages:
            raise PersonaError("There is no message to send", "type one first")
        if self.box.read_only:
            raise PersonaError("A reply is on its way", self._stop_hint)
        persona = await PersonaVersion.of_draft(self.app.session)
        if server := await require_server(self.app):
            stream = ReplyStream(self.app.state, server, persona, self.app.state.conversation)
            start_worker(self.app, "reply", partial(self._stream, stream, messages), exclusive=True)

    @property
    def _stop_hint(self) -> str:
        return f"{self.app.keymap.label('playground.stop')} stops it"

    async def _stream(self, stream: ReplyStream, messages: tuple[str, ...]) -> None:
        if self._sent_messages:  # The reply to an earlier message must not pass for this one's.
            with self.box.prevent(TextBox.Edited):
                self.box.replace_all("")
        self.box.read_only, self._sent_messages, self._streamed = True, messages, ""
        self._streamed_reasoning = ""
        self._set_status(f"Reply · asking {clipped(stream.server.model, 20)}…", self._stop_hint)
        try:
            await stream.run(self._show_streamed)
        finally:
            if stream.result and self.is_attached and self.app.is_running:
                self._finish(stream.result, stream.persona.name, messages)
            self.box.read_only = False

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

    def _finish(self, reply: Reply, persona_name: str, messages: tuple[str, ...]) -> None:
        self._show_streamed(reply.text)
        title = f"Reply · {persona_name}" if reply.text else "Reply"
        self._set_status(title, reply.figures, reply)
        self.box.move_cursor((0, 0))
        self.box.scroll_home(animate=False, immediate=True)
        conversation = self.app.state.conversation
        if answer := split_reasoning(reply.text)[1]:
            conversation = replace(conversation, replies={**conversation.replies, messages: answer})
        self.app.state.set_conversation(conversation)

    def _set_status(self, title: str, figures: str = "", reply: Reply | None = None) -> None:
        self._title, self._reply = title, reply or Reply()
        self.box.border_title = plain(title)
        self.box.border_subtitle = figures_label(figures, is_narrow=len(figures) > self.box.size.width - 4)
        self._clean()

    def _clean(self) -> None:
        text = self.box.value
        rules = self._rules = self.app.session.rules
        compute_by_size(self, "cleaning", lambda: clean(text, rules), self._show_cleaning, len(text))

    def _show_cleaning(self, cleaning: Cleaning) -> None:
        is_empty = not cleaning.text and not self._reply.messages
        if self.has_class("-empty") != is_empty:
            self.set_class(is_empty, "-empty")
        self.box.show_marks(reply_marks(cleaning))
        self.cleaned.show(cleaned_rows(cleaning, self._reply.messages))
        self.call_after_refresh(self._follow, self.box, self.cleaned)
        pasted = "".join(one.text for one in cleaning.removals if one.rule == REASONING)
        self.cleaning, self.reasoning = cleaning, self._reply.reasoning + self._streamed_reasoning + pasted
        self.post_message(self.Cleaned())
        counts = []
        if cleaning.removals:
            counts.append(counted(len(cleaning.removals), "removal"))
        if cleaning.code:
            counts.append(counted(len(cleaning.code), "code span") + " kept")
        if cleaning.text and not counts:
            counts.append("nothing to remove")
        set_subtitle(self.cleaned, " · ".join(counts))
