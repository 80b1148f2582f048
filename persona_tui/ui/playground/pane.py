"""The Playground screen: labels, guidelines, routing and cleaning that update at each key."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from persona_tui.behavior.classify import read_labels, read_tone
from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import TONE_WINDOW, Guideline
from persona_tui.library.samples import Sample, sample_index, samples
from persona_tui.model.errors import PersonaError
from persona_tui.render.conversation import CONTEXT_KEYS, Conversation
from persona_tui.ui.actions import bindings
from persona_tui.ui.keymap import MENU_ID
from persona_tui.ui.pane import Pane
from persona_tui.ui.playground.analysis import MessageAnalysis
from persona_tui.ui.playground.boxes import MessageBox
from persona_tui.ui.playground.context_panel import ContextOverridden, ContextPanel
from persona_tui.ui.playground.explanations import guideline_rows, possible_label_rows, reason_rows
from persona_tui.ui.playground.keeping import keep_as_scenario
from persona_tui.ui.playground.label import Label, LabelGroup
from persona_tui.ui.playground.prompt_view import PromptView
from persona_tui.ui.playground.reply_panel import ReplyPanel
from persona_tui.ui.playground.routing import RoutingPanel
from persona_tui.ui.playground.sample_list import SampleList
from persona_tui.ui.playground.teaching import teach_signal
from persona_tui.ui.playground.turns import TurnList, turn_rows
from persona_tui.ui.replies.conversation import has_example_reply
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.server_setup import configured_server
from persona_tui.ui.widgets.cells import Mark
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion
from persona_tui.ui.widgets.frames import draw_now
from persona_tui.ui.widgets.labels import framed, set_subtitle, view_tabs
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size

_ADVICE_SECONDS = 8
_MODEL_WORKER_GROUPS = ("reply", "scores")


class DetailView(Enum):
    """The views of the middle pane."""

    ADDED = auto()
    WHY = auto()
    CONTEXT = auto()
    ROUTING = auto()
    REASONING = auto()


_VIEW_TITLES = {
    DetailView.ADDED: "Added to the prompt",
    DetailView.WHY: "Why",
    DetailView.CONTEXT: "Context",
    DetailView.ROUTING: "Routing",
    DetailView.REASONING: "Reasoning",
}


def _start_over_question(text: str) -> Question[bool]:
    return Question("Start a new conversation?", text, [Option("Start", True, key="enter")])


class PlaygroundPane(Pane):
    SCOPE = "playground"
    BINDINGS = bindings(SCOPE)

    def compose(self) -> ComposeResult:
        self.message = MessageBox(id="message", placeholder="Type as a user would")
        self.turns = TurnList(id="turns")
        self.turns.display = False
        self.talk = framed(Vertical(self.turns, self.message, id="talk"), "Message")
        self.labels = [Label(kind) for kind in CONTEXT_KEYS]
        self._label_group = LabelGroup(self.labels)
        self.guidelines = TextView(id="guidelines")
        self.reasons = TextView(id="reasons")
        self.reasoning = TextView(id="reasoning")
        self.routing = RoutingPanel()
        self.context = ContextPanel()
        self.reply_panel = ReplyPanel()
        self.reply = self.reply_panel.box
        self.sample_list = framed(SampleList(), "Samples")
        self.own_prompt = framed(PromptView(), "The persona's own prompt")
        self._next_sample = 0
        self._first_kept_turn: str | None = None  # Of a conversation that the user chose to keep.
        self._resumes_presenting = False
        self._shown_message = ""
        self._analysis_inputs: object = None
        self._label_marks: Sequence[Mark] = []
        self._keyword_marks: Sequence[Mark] = []
        self._shown_guidelines: set[Guideline] | None = None
        self._new_guidelines: Collection[Guideline] = ()
        self._analysis: MessageAnalysis | None = None
        self._had_message = False
        self._views: dict[DetailView, Widget] = {
            DetailView.ADDED: self.guidelines,
            DetailView.WHY: self.reasons,
            DetailView.CONTEXT: self.context,
            DetailView.ROUTING: self.routing,
            DetailView.REASONING: self.reasoning,
        }
        self._current_view = DetailView.ADDED
        self._shown_tabs: object = None
        self.details = Vertical(*self._views.values(), id="details", classes="frame")
        yield from (self.talk, self._label_group, self.details)
        yield from (self.own_prompt, self.reply_panel, self.sample_list)

    def on_mount(self) -> None:
        rules = self.session.rules
        sample = samples()[0]
        self.sample_list.border_subtitle = self.app.keymap.hint("playground.sample", "next")

        def compile_rules() -> None:
            """The rules compile on first use, which would otherwise delay the first key."""
            read_labels([sample.message], rules)
            clean(sample.unshaped, rules)

        self.run_worker(compile_rules, "warm-up", thread=True)

    def enter(self) -> None:
        self.screen.set_focus(self.message)
        self.routing.loader.reload_pool()
        if self._resumes_presenting:
            self._resumes_presenting = False
            self.set_presenting(True)

    def tab_order(self, widgets: list[Widget]) -> list[Widget]:
        """The reply is one tab after the message, and the turns are one tab before it."""
        order = [
            self.message,
            self.reply,
            *self.details.walk_children(Widget),
            self.reply_panel.cleaned,
            self.turns,
        ]
        return [widget for widget in order if widget in widgets]

    def fill(self, message: str, reply: str) -> None:
        """Replace the message and the reply, in a way that can be undone."""
        self.message.replace_all(message)
        if not self.reply.read_only:
            self.reply.replace_all(reply)
            self.reply.move_cursor((0, 0))

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        self._shown_message = event.value
        shown_labels = [label.label for label in self.labels]
        if has_example_reply(self.session, self.state.conversation.turns) and not self._has_own_turns():
            self._clear_turns()  # The tour's turns would give their tone to whatever is typed.
        self.state.set_conversation(replace(self.state.conversation, message=event.value))
        if self.display and shown_labels != [label.label for label in self.labels]:
            draw_now(*self.labels)  # The guidelines and the marks follow in the timer's frame.

    def on_message_box_sent(self) -> None:
        conversation = self.state.conversation
        if self.reply.read_only:
            self.app.notify("A reply is on its way. Send this when it has come, or stop it.")
        elif conversation.message.strip():
            self.state.set_conversation(replace(conversation, turns=conversation.messages, message=""))
            if conversation.messages not in conversation.replies:
                self.app.start_flow(self._ask_if_set_up)

    async def _ask_if_set_up(self) -> None:
        if configured_server(self.app):
            await self.reply_panel.ask_model()
            return
        keymap = self.app.keymap
        advice = f"No chat server is set, so no reply comes. {keymap.label('playground.ask')} sets one up."
        if sample_index(self.state.conversation.messages) is not None:
            advice += f" {keymap.label('playground.compare_shaping')} shows this sample's written examples."
        self.app.notify(advice, timeout=_ADVICE_SECONDS)

    def on_picker_selected(self, event: Picker.Selected) -> None:
        if event.index < len(self.state.conversation.turns):
            self.app.start_flow(self._edit_turn, event.index, self.state.conversation.turns[event.index])

    def on_turn_list_removed(self, event: TurnList.Removed) -> None:
        self._set_turn(event.index, "")

    def on_context_overridden(self, event: ContextOverridden) -> None:
        overrides = {**self.state.conversation.overrides, event.key: event.value}
        if event.value is None:
            del overrides[event.key]
        self.state.set_conversation(replace(self.state.conversation, overrides=overrides))

    async def _edit_turn(self, index: int, turn: str) -> None:
        hint = "Leave it empty to remove it."
        text = await self.app.ask(TextQuestion(f"Turn {index + 1}", hint, "Change", turn, select=False))
        if text is not None:
            self._set_turn(index, text)

    def _set_turn(self, index: int, text: str) -> None:
        """Blank text removes the turn."""
        turns = list(self.state.conversation.turns)
        replacement = [text] if text.strip() else []
        turns[index : index + 1] = replacement
        self.state.set_conversation(replace(self.state.conversation, turns=tuple(turns)))

    def on_message_box_teach_requested(self, event: MessageBox.TeachRequested) -> None:
        self.app.start_flow(teach_signal, self.app, event.phrase)

    def action_sample(self) -> None:
        self.show_sample(self._next_sample)

    def on_sample_list_chosen(self, event: SampleList.Chosen) -> None:
        self.show_sample(event.index)

    def show_sample(self, index: int) -> None:
        """Earlier turns can change a sample's tone. They go unasked only if nothing in them is the user's."""
        if self.state.conversation.turns and not self._has_own_turns():
            self._clear_turns()
        sample = samples()[index]
        self._next_sample = (index + 1) % len(samples())
        self.fill(sample.message, sample.unshaped)
        if self.state.conversation.turns:
            self.app.start_flow(self._offer_sample_alone, sample)

    def _has_own_turns(self) -> bool:
        """Whether any turn is more than a sample or one of the tour's, or has a model's reply."""
        conversation = self.state.conversation
        for count, turn in enumerate(conversation.turns, 1):
            messages = conversation.turns[:count]
            is_written = sample_index([turn]) is not None or has_example_reply(self.session, messages)
            if not is_written or conversation.replies.get(messages):
                return True
        return False

    def _clear_turns(self) -> None:
        self.state.set_conversation(replace(self.state.conversation, turns=(), replies={}))

    async def _offer_sample_alone(self, sample: Sample) -> None:
        turns = self.state.conversation.turns
        if not turns or turns[0] == self._first_kept_turn:
            return
        rules = self.session.rules
        tone = await asyncio.to_thread(read_tone, [*turns, sample.message], rules)
        if tone.label == read_tone([sample.message], rules).label:
            return
        reason = f"The earlier turns make this sample's tone {tone.label}. If you start anew, they go."
        if await self.app.ask(_start_over_question(reason)):
            self._clear_turns()
        else:
            self._first_kept_turn = turns[0]

    def action_compare_shaping(self) -> None:
        self.app.start_flow(self.compare_shaping)

    async def compare_shaping(self) -> None:
        """A flow that opens Compare on the last message, without shaping and with it."""
        from persona_tui.ui.compare.pane import ComparePane  # Imported late, to open this screen sooner.

        if self.session.draft.source.error:
            raise PersonaError("The source is broken", "fix it first")
        self._resumes_presenting = self._is_presenting
        await self.app.show_screen(ScreenId.COMPARE)
        self.screen.query_one(ComparePane).show_shaping_pair(self.action_sample)

    def action_start_over(self) -> None:
        self.state.set_conversation(Conversation())
        if not self.reply.read_only:
            self.reply.replace_all("")

    def action_keep(self) -> None:
        self.app.start_flow(keep_as_scenario, self.app, self.reply_panel.complete_reply)

    def action_ask(self) -> None:
        self.app.start_flow(self.reply_panel.ask_model)

    def action_stop(self) -> None:
        """Stop the model if it is working. Otherwise clear a box, or offer to start over."""
        was_running = False
        for worker in self.workers:
            if worker.group in _MODEL_WORKER_GROUPS and not worker.is_finished:
                worker.cancel()
                was_running = True
        if was_running:
            return
        self.screen.set_focus(self.message)
        if self.message.text or not self.state.conversation.turns:
            self._clear_boxes()
        else:
            self.app.start_flow(self._ask_to_start_over)

    def _clear_boxes(self) -> None:
        """Clear the message, or the reply if the message is empty. Undo brings either back."""
        box = self.message if self.message.text else self.reply
        box.replace_all("")

    async def _ask_to_start_over(self) -> None:
        if await self.app.ask(_start_over_question("The earlier turns go.")):
            self.action_start_over()

    def action_present(self) -> None:
        self.set_presenting(not self._is_presenting)
        self.screen.set_focus(self.message)

    @property
    def _is_presenting(self) -> bool:
        return self.screen.has_class("-presenting")

    def set_presenting(self, is_presenting: bool) -> None:
        self.screen.set_class(is_presenting, "-presenting")
        self._label_group.set_large(is_presenting)
        if is_presenting:
            self._current_view = DetailView.ADDED
        self._show_view()
        if self._analysis:
            self._show_guidelines(self._analysis)

    def leave(self) -> None:
        if self._is_presenting:
            self.set_presenting(False)

    @property
    def _available_views(self) -> list[DetailView]:
        is_wanted = {
            DetailView.ROUTING: self.routing.loader.has_choice,
            DetailView.REASONING: bool(self.reply_panel.reasoning),
        }
        if self._is_presenting:
            return [DetailView.ADDED]
        return [view for view in self._views if is_wanted.get(view, True)]

    @property
    def views(self) -> list[str]:
        titles = dict(_VIEW_TITLES)
        if not self.session.is_shaping:
            titles[DetailView.ADDED] = "Shaping would add"
        return [titles[view] for view in self._available_views]

    def set_view(self, view: int) -> None:
        self._current_view = self._available_views[view]
        had_focus = self.details.has_focus_within
        self._show_view()
        if had_focus:
            self.screen.set_focus(self.message)

    def show_scope(self, scope: str) -> None:
        view = {"routing": DetailView.ROUTING, "control": DetailView.CONTEXT}.get(scope)
        if view in self._available_views:
            self.set_view(self._available_views.index(view))
        elif view:
            self.app.notify("That is unavailable: there is nothing to route by.", severity="warning")

    def _show_view(self) -> None:
        available = self._available_views
        if self._current_view not in available:
            self._current_view = DetailView.ADDED
        self.view = available.index(self._current_view)
        titles = self.views
        if (titles, self._current_view) != self._shown_tabs:
            self._shown_tabs = titles, self._current_view
            title = view_tabs(titles, self.view)
            hint = self.app.keymap.hint
            if self._is_presenting:  # That view has no footer.
                title += "  " + hint("playground.present", "show all") + "  " + hint(MENU_ID, "menu")
            else:
                title += "  " + hint("playground.next_view", "next")
            self.details.border_title = title
            for view, widget in self._views.items():
                widget.display = view is self._current_view
            self.details.set_class(self._current_view is DetailView.ADDED, "-guidelines")
        shaping = "shaping on: this is sent" if self.session.is_shaping else "shaping off: this is not sent"
        subtitles = {
            DetailView.ADDED: self.app.keymap.hint("app.shaping", shaping),
            DetailView.ROUTING: self.routing.subtitle,
        }
        set_subtitle(self.details, subtitles.get(self._current_view, ""))

    def show(self) -> None:
        conversation = self.state.conversation
        persona = self.session.persona
        rules = self.session.rules
        if conversation.message != self._shown_message:  # Otherwise the box may be a key ahead of the state.
            self._shown_message = conversation.message
            self.message.show(conversation.message)
        if (conversation, persona, rules) != self._analysis_inputs:
            self._analysis_inputs = conversation, persona, rules
            size = sum(map(len, conversation.messages[-TONE_WINDOW:]))
            analyse = partial(MessageAnalysis.of, conversation, persona, rules)
            compute_by_size(self, "labels", analyse, self._show_analysis, size)
        if bool(conversation.messages) != self._had_message:
            self._had_message = bool(conversation.messages)
            self.post_message(self.ActionsChanged())
        self.own_prompt.show_draft(self.session.draft)
        self.routing.update_routing()
        self.reply_panel.show()
        self._show_view()

    def on_reply_panel_cleaned(self) -> None:
        self.set_class(not self.reply_panel.has_class("-empty"), "-with-reply")
        self.reasoning.show([text_row(line, "") for line in self.reply_panel.reasoning.strip().split("\n")])
        if self._analysis:
            self.reasons.show(reason_rows(self._analysis, self.reply_panel.cleaning))
        self._show_view()

    def on_routing_panel_keywords_matched(self, event: RoutingPanel.KeywordsMatched) -> None:
        event.stop()
        self._mark_message(self._label_marks, event.marks)

    def on_descendant_focus(self) -> None:
        self._scroll_to_last_turn()

    def _show_analysis(self, analysis: MessageAnalysis) -> None:
        conversation = analysis.conversation
        self._analysis = analysis
        self._label_group.show(analysis)
        self.reasons.show(reason_rows(analysis, self.reply_panel.cleaning))
        self._mark_message(analysis.marks(len(conversation.turns)), self._keyword_marks)
        automatic = replace(conversation, overrides={}).context(analysis.labels)
        self.context.show(automatic, conversation.overrides)
        self._show_guidelines(analysis)
        self._show_turns(analysis)
        self._show_sample_keys(conversation)

    def _show_sample_keys(self, conversation: Conversation) -> None:
        """The keys are on the message's frame, since the presenter's view has no footer."""
        keymap = self.app.keymap
        index = sample_index(conversation.messages)
        self.sample_list.mark(index)
        position = "sample" if index is None else f"sample {index + 1} of {len(samples())}"
        hints = [keymap.hint("playground.sample", position)]
        if conversation.messages:
            hints.append(keymap.hint("playground.compare_shaping", "reply with and without shaping"))
        set_subtitle(self.talk, Content("  ").join(hints))

    def _show_guidelines(self, analysis: MessageAnalysis) -> None:
        # New guidelines stay highlighted until the next change, which is long enough to be seen.
        old = self._shown_guidelines
        new = set(analysis.guidelines)
        self._shown_guidelines = new
        if old is not None and old != new:
            self._new_guidelines = {guideline for guideline in new - old if not guideline.field}
        fields = self.session.file.format.fields
        guidelines = analysis.guidelines
        self.details.set_class(any(guideline.field for guideline in guidelines), "-with-own")
        if self._is_presenting:  # The persona's own never change, so they show nothing.
            guidelines = [guideline for guideline in guidelines if not guideline.field]
        rows = guideline_rows(guidelines, self._new_guidelines, fields)
        if not analysis.labels:
            rows.insert(0, text_row("Type a message to see its labels and what they add."))
            if not guidelines and not self._is_presenting:
                rows += possible_label_rows()
        elif not analysis.is_english:
            rows.insert(0, text_row("⚠ The rules are for English.", "warning"))
        self.guidelines.show(rows or [text_row("Nothing, for this message.")])

    def _mark_message(self, labels: Sequence[Mark], keywords: Sequence[Mark]) -> None:
        if (labels, keywords) != (self._label_marks, self._keyword_marks):
            self._label_marks = labels
            self._keyword_marks = keywords
            marks = [*labels, *keywords] if self.state.conversation.message.strip() else []
            self.message.show_marks(marks)

    def _show_turns(self, analysis: MessageAnalysis) -> None:
        has_turns = bool(analysis.conversation.turns)
        if not has_turns and self.turns.has_focus:
            self.screen.set_focus(self.message)
        self.turns.show(turn_rows(analysis, self.session.turn_replies))
        if self.turns.display != has_turns:
            self.turns.display = has_turns
            self.talk.border_title = (
                "Conversation · the tone is read from the turns with ┃" if has_turns else "Message"
            )
            self.set_class(has_turns, "-with-turns")
        if has_turns:
            self.call_after_refresh(self._scroll_to_last_turn)

    def _scroll_to_last_turn(self) -> None:
        if self.turns.display and not self.turns.has_focus:
            self.turns.move_to(self.turns.count - 1)
