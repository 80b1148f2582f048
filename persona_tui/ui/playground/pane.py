"""Playground: labels, guidelines and cleaning that follow each key."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import TONE_WINDOW, Guideline
from persona_tui.render.prompt import Conversation
from persona_tui.ui.actions import bindings
from persona_tui.ui.base import Pane
from persona_tui.ui.playground import explanations
from persona_tui.ui.playground.analysis import Analysis
from persona_tui.ui.playground.boxes import MessageBox, Turns
from persona_tui.ui.playground.context import ContextBox
from persona_tui.ui.playground.replying import Replying
from persona_tui.ui.playground.routing import RoutingView
from persona_tui.ui.playground.samples import SAMPLES
from persona_tui.ui.widgets.background import derive, follow
from persona_tui.ui.widgets.cells import titled
from persona_tui.ui.widgets.palette import Mark
from persona_tui.ui.widgets.text_view import TextView


class PlaygroundPane(Pane):
    SCOPE = "playground"
    BINDINGS = bindings(SCOPE)

    def compose(self) -> ComposeResult:
        self.message, self.turns = MessageBox(), Turns()
        self.labels, self.guidelines = TextView(id="labels"), TextView(id="guidelines")
        self.routing = RoutingView(lambda marks: self._mark(hits=marks))
        self._marks: dict[str, Sequence[Mark]] = {}
        self.context = ContextBox(self._override)
        self.replying = Replying()
        self.reply = self.replying.box
        self.turns.display = False
        self.talk = titled(Vertical(self.turns, self.message, id="talk"), "Message")
        self._samples = cycle(SAMPLES)
        self._analysed: tuple[object, ...] = ()
        self._guidelines: Collection[Guideline] | None = None
        self._fresh: Collection[Guideline] = ()
        with Horizontal(id="understanding"):
            yield Vertical(self.talk, titled(self.labels, "Labels"))
            yield Vertical(titled(self.guidelines, "Guidelines for this turn"), self.routing)
        yield self.context
        yield self.replying

    def enter(self) -> None:
        self._zoom(None)
        self.screen.set_focus(self.message)
        self.routing.colleagues.read()

    def on_mount(self) -> None:
        # The rules compile on first use, which should not be the first key.
        rules, (message, reply) = self.session.rules, SAMPLES[0]
        derive(self, "warm-up", lambda: (read_labels([message], rules), clean(reply, rules)), lambda _: None)

    def tab_order(self, widgets: list[Widget]) -> list[Widget]:
        """The reply is one tab from the message, and the turns one tab back."""
        rank: dict[Widget, int] = {self.message: 0, self.reply: 1, self.routing: 2, self.turns: 5}
        return sorted(
            widgets, key=lambda widget: rank.get(widget, 3 if self.context in widget.ancestors else 4)
        )

    def on_descendant_focus(self) -> None:
        self._follow_turns()

    def show(self) -> None:
        conversation, persona, rules = self.desk.conversation, self.session.persona, self.session.rules
        self.message.show(conversation.message)
        if (conversation, persona, rules) != self._analysed:
            self._analysed = conversation, persona, rules
            size = sum(map(len, conversation.messages[-TONE_WINDOW:]))
            follow(
                self, "labels", lambda: Analysis.of(conversation, persona, rules), self._show_analysis, size
            )
        self.routing.follow()
        self.replying.show()

    def action_sample(self) -> None:
        self.action_fill(*next(self._samples))

    def action_fill(self, message: str, reply: str) -> None:
        self.message.replace_all(message)
        if not self.reply.read_only:
            self.reply.replace_all(reply)
            self.reply.move_cursor((0, 0))

    def action_ask(self) -> None:
        self.app.flow(self.replying.ask)

    def action_stop(self) -> None:
        for group in ("reply", "scores"):
            self.workers.cancel_group(self.app, group)

    def action_compare(self) -> None:
        from persona_tui.ui.chat.comparing import compare

        self.app.flow(lambda: compare(self.app))

    def action_keep(self) -> None:
        from persona_tui.ui.scenarios.keeping import keep

        self.app.flow(lambda: keep(self.app, self.replying.whole_reply))

    def action_set_up(self) -> None:
        from persona_tui.ui.chat.setup import set_up

        self.app.flow(lambda: set_up(self.app))

    def action_start_over(self) -> None:
        self.desk.converse(Conversation())

    def action_zoom(self) -> None:
        around = self.screen.focused.ancestors_with_self if self.screen.focused else []
        frame = next((node for node in around if node.has_class("frame") and isinstance(node, Widget)), None)
        self._zoom(None if self.query(".-zoomed") else frame)

    def _zoom(self, frame: Widget | None) -> None:
        self.query(".-zoomed, .-aside").remove_class("-zoomed", "-aside")
        while frame and frame is not self and isinstance(frame.parent, Widget):
            for sibling in frame.parent.children:
                sibling.add_class("-zoomed" if sibling is frame else "-aside")
            frame = frame.parent

    def _override(self, key: str, value: object) -> None:
        conversation = self.desk.conversation
        overrides = {k: v for k, v in {**conversation.overrides, key: value}.items() if v is not None}
        self.desk.converse(replace(conversation, overrides=overrides))

    def _show_analysis(self, analysis: Analysis) -> None:
        conversation = analysis.conversation
        self.labels.show(explanations.label_rows(analysis))
        self._mark(labels=analysis.marks(len(conversation.turns)))
        self.context.show(
            replace(conversation, overrides={}).context(analysis.labels), conversation.overrides
        )
        # New lines stand out until the guidelines next change, which is long enough to be seen.
        if self._guidelines is not None and self._guidelines != (now := set(analysis.guidelines)):
            self._fresh = {line for line in now.difference(self._guidelines) if not line.field}
        self._guidelines = set(analysis.guidelines)
        fields = self.session.file.format.fields
        self.guidelines.show(explanations.guideline_rows(analysis.guidelines, self._fresh, fields))
        self._show_turns(analysis)

    def _mark(self, **marks: Sequence[Mark]) -> None:
        if self._marks | marks != self._marks:
            self._marks |= marks
            is_typed = bool(self.desk.conversation.message.strip())
            self.message.mark([mark for some in self._marks.values() for mark in some if is_typed])

    def _show_turns(self, analysis: Analysis) -> None:
        count = len(analysis.conversation.turns)
        if not count and self.turns.has_focus:
            self.screen.set_focus(self.message)
        self.turns.show(explanations.turn_rows(analysis))
        if self.turns.display != bool(count):
            self.turns.display = bool(count)
            self.talk.border_title = "Conversation" if count else "Message"
            self.talk.border_subtitle = "┃ counts for tone" if count else ""
        self.call_after_refresh(self._follow_turns)

    def _follow_turns(self) -> None:
        if self.turns.display and not self.turns.has_focus:
            self.turns.move_to(self.turns.count - 1)
