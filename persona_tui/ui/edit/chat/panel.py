"""The chat's frame: the transcript, the line that steps through the variants, and the message box."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from textual import events, getters, on
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from persona_tui.edits.draft import Draft
from persona_tui.edits.variants import Variant, matching_variant
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER
from persona_tui.render.prompt import own_request
from persona_tui.store.conversations import TurnReply
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.edit.chat import flows
from persona_tui.ui.edit.chat.rows import ShownTurn, shown_text, transcript_rows
from persona_tui.ui.edit.chat.turns import cached_reply, shown_turns
from persona_tui.ui.edit.chat.widgets import ChatBox, Transcript
from persona_tui.ui.replies.conversation import choose_reply, sent_messages, variant_reply
from persona_tui.ui.replies.live_reply import LiveReply
from persona_tui.ui.replies.speakers import speaker_for
from persona_tui.ui.replies.turn_asker import ask_turns, is_replying, up_to
from persona_tui.ui.replies.variants import make_draft
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.labels import clickable, plain, set_subtitle
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import compute_in_thread

_BORDER_WIDTH = 6  # The corners and the padding around a subtitle.
_HINT_GAP = "  "
_INTRODUCTION = (
    "Send a message. Then change a word in the text and press {ask} to see how the reply changes. "
    "Each draft that gets a reply is kept as a variant."
)


class _DraftFacts(NamedTuple):
    greeting: str = ""
    variant: Variant | None = None  # The one that has the draft's text.


class ChatPanel(Vertical):
    app = getters.app(BaseApp)
    SCOPE = "chat"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        self.transcript = Transcript()
        self.variant_line = Static(id="variant-line")
        self.box = ChatBox(placeholder="Type a message")
        super().__init__(self.transcript, self.variant_line, self.box, id="chat", classes="frame")
        self.border_title = "Chat"
        self.session = self.app.session
        self._turns: list[ShownTurn] = []
        self._facts = _DraftFacts()
        self._facts_inputs: object = None
        self._stepped_to: Variant | None = None  # Its reply is shown in place of the last turn's.
        self._cached_reply: TurnReply | None = None
        self._progress: object = None
        self._shown_inputs: object = None
        self._shown_message = ""
        self._shown_line: Content | None = None
        self._variant_line_rise = 0

    @property
    def messages(self) -> tuple[str, ...]:
        return sent_messages(self.session.conversation)

    @property
    def _live(self) -> LiveReply | None:
        live = self.app.state.live_reply
        return live if live and live.file is self.session.file else None

    @property
    def _shown_variant(self) -> Variant | None:
        """The variant that was stepped to, or else the one that gave the last reply, or else the newest."""
        variants = self.session.variants
        if self._stepped_to or not variants:
            return self._stepped_to
        reply = self._turns[-1].reply if self._turns else None
        for variant in variants:
            if reply and variant.number == reply.variant:
                return variant
        return self._facts.variant or variants[-1]

    @property
    def _is_draft_shown(self) -> bool:
        shown = self._shown_variant
        return shown is None or (
            self._facts.variant is not None and self._facts.variant.number == shown.number
        )

    def enter(self) -> None:
        self._send_answered_message()
        self.screen.set_focus(self.box)

    def show(self) -> None:
        message = self.session.conversation.message
        if message != self._shown_message:  # Otherwise the box may be a key ahead of the state.
            self._shown_message = message
            self.box.show(message)
        live = self._live
        progress = live, live and live.result, self.messages, bool(self.session.variants)
        has_progressed = progress != self._progress
        if has_progressed:
            self._progress = progress
            self._stepped_to = None
        self._read_draft(after_pause=not has_progressed)
        inputs = self._inputs()
        if inputs == self._shown_inputs:
            return  # This runs at every key in the text, which changes none of them.
        self._shown_inputs = inputs
        self._show_transcript()
        if has_progressed:
            self._follow_reply()
        self._show_variant_line()
        self.show_hints()

    def _inputs(self) -> object:
        """Return all that the chat's contents depend on."""
        session = self.session
        live = self.app.state.live_reply
        stream = live and (live, live.text, live.wait, live.result)
        variants = session.variants, self._stepped_to, self._cached_reply
        return session.draft.saved, session.conversation, session.turn_replies, self._facts, stream, variants

    def _read_draft(self, after_pause: bool) -> None:
        inputs = self.session.draft, self.session.variants
        if inputs != self._facts_inputs:
            self._facts_inputs = inputs
            compute_in_thread(self, "facts", partial(_facts_of, *inputs), self._show_facts, after_pause)

    def _show_facts(self, facts: _DraftFacts) -> None:
        if facts != self._facts:
            self._facts = facts
            self.show()

    def _show_transcript(self) -> None:
        turns = shown_turns(self.session, self._live)
        if turns and self._stepped_to:
            reply = variant_reply(self.session, self.messages, self._stepped_to.number) or self._cached_reply
            status = (
                "" if reply else f"no reply from this variant; {self.app.keymap.label('edit.ask')} asks it"
            )
            turns[-1] = ShownTurn(turns[-1].message, reply, status=status)
        self._turns = turns
        rows = transcript_rows(self.session.name, self._facts.greeting, turns)
        if not rows:
            rows = [text_row(_INTRODUCTION.format(ask=self.app.keymap.label("edit.ask")), gutter=MARGIN)]
        self.transcript.show_turns(rows, is_replying(self.app))

    def _follow_reply(self) -> None:
        """Show a reply's end while it streams or if it has a warning. Otherwise show it from its start."""
        live = self._live
        if live is None or live.messages != self.messages[: len(live.messages)]:
            self.transcript.follow(len(self._turns) - 1, to_end=False)
        elif live.result is None:
            self.transcript.follow(len(live.messages) - 1, to_end=True)
        elif self.transcript.is_following:
            self.transcript.follow(len(live.messages) - 1, to_end=bool(live.result.messages))

    def _show_variant_line(self) -> None:
        variant = self._shown_variant
        line = Content()
        if variant and not is_replying(self.app):
            position = plain(f"variant {variant.number} of {self.session.variants[-1].number}", "bold")
            previous = clickable(plain("‹ ", "bold $text-accent"), step=-1)
            following = clickable(plain(" ›", "bold $text-accent"), step=1)
            line = previous + position + following + plain(f"  {variant.name}")
        if line != self._shown_line:
            self._shown_line = line
            self.variant_line.update(line)
        self._raise_variant_line()

    @on(Transcript.Rewrapped)
    def _raise_variant_line(self) -> None:
        """Put it right under a short transcript. While a reply streams, that would cost a layout a line."""
        lines = 0 if is_replying(self.app) else self.transcript.empty_lines
        if lines != self._variant_line_rise:
            self._variant_line_rise = lines
            self.variant_line.styles.offset = (0, -lines)

    def show_hints(self) -> None:
        """Put the keys that matter just now on the border, as many as fit."""
        shown: list[Content] = []
        room = self.outer_size.width - _BORDER_WIDTH
        for hint in self._hints():
            if hint.cell_length <= room:
                shown.append(hint)
                room -= hint.cell_length + len(_HINT_GAP)
        set_subtitle(self, Content(_HINT_GAP).join(shown))

    def _hints(self) -> list[Content]:
        keymap = self.app.keymap
        leave = keymap.hint("edit.stop", "stop" if is_replying(self.app) else "close")
        if not self.has_focus_within:
            is_changed = not self._is_draft_shown and not is_replying(self.app)
            ask = keymap.hint("edit.ask", "ask the changed draft" if is_changed else "ask again")
            return [ask, keymap.hint("edit.message", "chat"), leave]
        hints = [keymap.hint("app.edit", "text")]
        if self._takes_variant_keys and not is_replying(self.app):
            if not self._is_draft_shown:
                hints.append(keymap.hint("transcript.choose", "make it the draft"))
            if len(self.session.variants) > 1:
                previous = keymap.hint("chat.previous_variant", "")
                hints.append(previous + keymap.hint("chat.next_variant", "variants"))
        hints.append(leave)
        if self._turns and self.screen.focused is self.box:
            hints.append(plain("↑", "bold $text-accent") + plain(" turns"))
        return hints

    def on_resize(self) -> None:
        self.show_hints()

    @property
    def _takes_variant_keys(self) -> bool:
        """While a message is being typed, the arrows and enter are for that."""
        return not (self.box.has_focus and self.box.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._takes_variant_keys or action not in ("previous_variant", "next_variant")

    def action_previous_variant(self) -> None:
        self._step(-1)

    def action_next_variant(self) -> None:
        self._step(1)

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            self._step(event.style.meta["step"])

    def _step(self, step: int) -> None:
        variants = self.session.variants
        shown = self._shown_variant
        if shown is None or is_replying(self.app):
            return
        numbers = [variant.number for variant in variants]
        variant = variants[(numbers.index(shown.number) + step) % len(variants)]
        self._stepped_to = variant
        self._cached_reply = None
        self.show()
        self.transcript.follow(len(self._turns) - 1, to_end=False)
        if self._turns and self._turns[-1].reply is None:
            speaker = speaker_for(self.app.state, self.session.name, variant.document)
            conversation = up_to(self.session.conversation, self.messages)
            look_up = partial(cached_reply, variant, speaker, conversation, self.app.state.settings)
            compute_in_thread(self, "cache", look_up, self._show_cached_reply)
        else:
            self.workers.cancel_group(self, "cache")

    def _show_cached_reply(self, reply: TurnReply | None) -> None:
        self._cached_reply = reply
        self.show()

    def on_picker_selected(self, event: Transcript.Selected) -> None:
        event.stop()
        self._take_variant()

    def _take_variant(self) -> None:
        variant = self._shown_variant
        if variant and not is_replying(self.app):
            self.app.start_flow(self._make_draft, variant)

    async def _make_draft(self, variant: Variant) -> None:
        reply = self._turns[-1].reply if self._turns else None
        before = self.session.draft
        if not await make_draft(self.app, variant):
            return
        if reply and reply.variant == variant.number:
            choose_reply(self.session, reply)
        self._stepped_to = variant
        self.show()
        if self.session.draft is before:
            self.app.notify(f"Variant {variant.number} is the draft already.")
        elif not MARKER.search(self.session.draft.source.text):  # Otherwise a warning about that is shown.
            undo_key = self.app.keymap.label("edit.undo")
            self.app.notify(f"Variant {variant.number} is the draft now. {undo_key} undoes that.")

    def ask_again(self) -> None:
        """Ask the selected turn, or else the last. In the chat, a variant that was stepped to is asked."""
        self._send_answered_message()
        count = len(self.messages)
        if self.transcript.has_focus:
            count = self.transcript.cursor + 1
        variant = None
        if self.has_focus_within and count == len(self.messages):
            variant = self._stepped_to
        self.app.start_flow(ask_turns, self.app, [count], variant)

    def _send_answered_message(self) -> None:
        self.app.state.set_conversation(flows.with_answered_message_sent(self.session.conversation))

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        self._shown_message = event.value
        self.app.state.set_conversation(replace(self.session.conversation, message=event.value))

    def on_chat_box_sent(self) -> None:
        if self.box.text.strip():
            self.send()
        elif self._stepped_to or not self._is_draft_shown:
            self._take_variant()

    def send(self) -> None:
        if is_replying(self.app) and self._live:
            self.app.notify("A reply is on its way. Send this when it has come, or stop it.")
            return
        messages = self.session.conversation.messages
        self.app.state.set_conversation(up_to(self.session.conversation, messages))
        self.app.start_flow(ask_turns, self.app, [len(messages)])

    def on_chat_box_left_upwards(self) -> None:
        if self._turns:
            self.transcript.cursor = len(self._turns) - 1
            self.screen.set_focus(self.transcript)

    def action_page_up(self) -> None:
        self.transcript.scroll_page_up(animate=False)

    def action_page_down(self) -> None:
        self.transcript.scroll_page_down(animate=False)

    def on_transcript_edit_requested(self, event: Transcript.EditRequested) -> None:
        self.app.start_flow(flows.edit_turn, self.app, event.index)

    def on_transcript_remove_requested(self, event: Transcript.RemoveRequested) -> None:
        self.app.start_flow(flows.remove_turn, self.app, event.index)

    def on_transcript_copy_requested(self, event: Transcript.CopyRequested) -> None:
        reply = self._turns[event.index].reply
        if reply is None:
            self.app.notify("This turn has no reply to copy.")
        else:
            self.app.copy_to_clipboard(shown_text(reply))
            self.app.notify("Copied the reply, if your terminal allows it.")


def _facts_of(draft: Draft, variants: Sequence[Variant]) -> _DraftFacts:
    if draft.source.error:
        return _DraftFacts()
    try:
        greetings = [message.content.text for message in own_request(draft).messages if message.speaker]
    except PersonaError:
        greetings = []
    variant = None if draft.document.refusal else matching_variant(variants, draft.document)
    return _DraftFacts("\n\n".join(greetings), variant)
