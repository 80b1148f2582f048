"""The lower half of the playground: a reply, typed or from the model, beside its cleaned form."""

from dataclasses import replace

from textual import getters
from textual.app import ComposeResult
from textual.containers import Horizontal

from persona_tui.behavior.clean import clean
from persona_tui.behavior.labels import Cleaning
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.ui.actions import ACTION_WITH_ID
from persona_tui.ui.base import BaseApp
from persona_tui.ui.playground import explanations
from persona_tui.ui.playground.boxes import ReplyBox
from persona_tui.ui.widgets.background import follow, start
from persona_tui.ui.widgets.cells import clipped, plain, subtitle, titled
from persona_tui.ui.widgets.text_view import TextView, note


class Replying(Horizontal):
    app = getters.app(BaseApp)

    def __init__(self) -> None:
        super().__init__(id="cleaning", classes="-empty")
        self.box = ReplyBox(self._edited, id="reply", placeholder="Type or paste a model's reply, or get one")
        self.cleaned = TextView(id="cleaned")
        self._cleaned_with: object = None
        self._problem = ""
        self._answered: tuple[str, ...] | None = None
        """The messages that the model was sent, while the box holds its reply to them."""
        self._title = "Reply"

    def compose(self) -> ComposeResult:
        yield from (titled(self.box, "Reply"), titled(self.cleaned, "Cleaned"))

    @property
    def is_stale(self) -> bool:
        return self._answered not in (None, self.app.desk.conversation.messages)

    @property
    def whole_reply(self) -> str:
        """Nothing, if the model's is cut short or answers another message."""
        return "" if self.is_stale or self._problem or self.box.read_only else self.box.value

    def show(self) -> None:
        title = plain(self._title + " · to an earlier message" * (self.is_stale and bool(self.box.text)))
        if self.box.border_title != title.markup:
            self.box.border_title = title
        if self.app.session.rules is not self._cleaned_with:
            self._clean()

    async def ask(self) -> None:
        """Within a flow, which ends once the asking has begun."""
        from persona_tui.ui.chat.setup import ready_server
        from persona_tui.ui.chat.streaming import Speaker, Stream

        desk, messages = self.app.desk, self.app.desk.conversation.messages
        how_to_stop = f"{ACTION_WITH_ID['playground.stop'].key} stops it"
        if not messages:
            raise PersonaError("There is no message to send", "type one first")
        if self.box.read_only:
            raise PersonaError("A reply is on its way", how_to_stop)
        speaker = await Speaker.of(self.app.session)
        if not (server := await ready_server(self.app)):
            return
        stream, pieces = Stream(self.app, server, speaker), list[str]()

        def add(text: str) -> None:
            if not pieces:
                self.box.replace_all("")
            pieces.append(text)
            self.box.insert(text.replace("\r", ""), self.box.document.end)
            self.box.scroll_end(animate=False, immediate=True)

        async def run() -> None:
            self.box.read_only, self._answered = True, messages
            self._label(f"Reply · asking {clipped(server.model, 20)}…", how_to_stop, "")
            try:
                await stream.run(add)
            finally:
                if (reply := stream.result) and self.is_attached and self.app.is_running:
                    if rest := reply.text[len("".join(pieces)) :]:
                        add(rest)
                    title = f"Reply · {speaker.name}" if reply.text else "Reply"
                    self._label(title, reply.figures, reply.problem.message if reply.problem else "")
                    self.box.move_cursor((0, 0))
                    self.box.scroll_home(animate=False, immediate=True)
                    replies = (
                        {**desk.conversation.replies, messages: reply.text}
                        if reply.text
                        else desk.conversation.replies
                    )
                    desk.converse(replace(desk.conversation, replies=replies))
                self.box.read_only = False

        start(self.app, "reply", run, replacing=True)

    def _label(self, title: str, figures: str, problem: str) -> None:
        is_tight = len(figures) > self.box.size.width - 4
        self._title = title
        self.box.border_title = plain(title)
        self.box.border_subtitle = plain(figures.replace("first token ", "") if is_tight else figures)
        self._problem = problem
        self._clean()

    def _edited(self) -> None:
        if self._answered and not self.box.read_only:
            self._answered = None
            self._label("Reply", "", "")  # It is no longer what the model said.
        else:
            self._clean()

    def _clean(self) -> None:
        text = self.box.value
        rules = self._cleaned_with = self.app.session.rules
        follow(self, "cleaning", lambda: clean(text, rules), self._show_cleaning, len(text))

    def _show_cleaning(self, cleaning: Cleaning) -> None:
        if self.has_class("-empty") != (is_empty := not (cleaning.text or self._problem)):
            self.set_class(is_empty, "-empty")
        self.box.mark(explanations.reply_marks(cleaning))
        problem = (
            [note(f"⚠ {self._problem[0].upper()}{self._problem[1:]}.", "warning")] if self._problem else []
        )
        self.cleaned.show(
            problem + (explanations.cleaned_rows(cleaning) if cleaning.text or not problem else [])
        )
        counts = ((len(cleaning.removals), "removal", ""), (len(cleaning.code), "code span", " kept"))
        summary = " · ".join(counted(count, noun) + rest for count, noun, rest in counts if count)
        subtitle(self.cleaned, summary or ("nothing to remove" if cleaning.text else ""))
