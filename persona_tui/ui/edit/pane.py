"""Edit: the form or the source, with help below and the prompt beside."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.base import Finding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value
from persona_tui.model.wording import counted
from persona_tui.render.prompt import Prompt, prefix
from persona_tui.review.lint import check
from persona_tui.store.draft import Draft
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.bars import key_hint
from persona_tui.ui.base import Pane
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.live_prompt import LivePrompt
from persona_tui.ui.flows.editor import open_editor
from persona_tui.ui.flows.problems import finding_cell
from persona_tui.ui.session import SOURCE
from persona_tui.ui.widgets.background import PAUSE, derive, follow
from persona_tui.ui.widgets.cells import switch
from persona_tui.ui.widgets.syntax import Highlighter
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import Row, TextView, note

FORM_VIEW, SOURCE_VIEW = 0, 1
_SOURCE_HELP = "The file as it will be saved. The form follows what you type here."


class EditPane(Pane):
    SCOPE = "edit"
    BINDINGS = bindings(SCOPE)
    VIEWS = ("Form", "Source")

    def compose(self) -> ComposeResult:
        self.form = Form(self.session.file.format.fields, self._field_edited)
        self.source = TextBox(self._source_edited, id="source", show_line_numbers=True)
        self.help = TextView(id="field-help")
        self.help.can_focus = self.source.display = False
        self.frame = Vertical(self.form, self.source, self.help, id="editor", classes="frame")
        self.frame.border_title = switch(self.VIEWS, self.view)
        self.prompt = LivePrompt(classes="frame")
        self.findings: Sequence[Finding] = ()
        self._shown: Draft | None = None
        self._typed_source: Draft | None = None
        yield from (self.frame, self.prompt)

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._follow_focus, init=False)

    def enter(self) -> None:
        self.screen.set_focus(self.source if self.view == SOURCE_VIEW else self.form.active.box)

    def show(self) -> None:
        draft = self.session.draft
        if draft is self._shown:
            return
        self._shown = draft
        is_typed_source = draft is self._typed_source
        if not is_typed_source and draft.source.error:
            self._show_error()
        elif self.view == FORM_VIEW:
            self.form.show(draft)
        elif not is_typed_source:
            self._show_source()
        budget = self.session.settings.budget
        if is_typed_source:
            derive(self, "prompt", lambda: _prompts(draft), self._show_prompts, PAUSE)
        else:
            size = len(draft.source.text) + len(str(draft.edits))
            follow(self, "prompt", lambda: _prompts(draft), self._show_prompts, size)
        derive(self, "findings", lambda: check(draft.document, budget), self._show_findings, PAUSE)

    def set_view(self, view: int) -> None:
        error = self.session.draft.source.error
        if view == FORM_VIEW and error:
            self._show_error()
            self.app.say(f"The form needs a sound source: mend line {error.line or 1}, or undo.", "warning")
            return
        self.view = view
        self.form.display, self.source.display = view == FORM_VIEW, view == SOURCE_VIEW
        self.frame.border_title = switch(self.VIEWS, view)
        if view == FORM_VIEW:
            self.form.show(self.session.draft)
        else:
            self._show_source()
            document = self.session.draft.document
            start, _ = ({} if document.error else document.reading.spans).get(
                self.form.active.box.field.name, (0, 0)
            )
            self._go_to(self.source.location_of(start)[0] + 1)
        self.enter()
        self._show_help()

    def reveal(self, place: str, line: int = 0) -> None:
        """Go to a field if it is in the form, else to a line of the source."""
        if place in self.form.rows and not self.session.draft.source.error:
            self.form.active = self.form.rows[place]
            self.set_view(FORM_VIEW)
        elif line:
            self.set_view(SOURCE_VIEW)
            error = self.session.draft.source.error
            self._go_to(line, error.column if error else None)

    def action_undo(self) -> None:
        self._step(self.session.steps.undo, "Nothing to undo.")

    def action_redo(self) -> None:
        self._step(self.session.steps.redo, "Nothing to redo.")

    def action_revert(self) -> None:
        self.session.edit(Draft.of(self.session.draft.saved))
        self.app.say("The draft is as saved. Undo brings your edits back.")

    def action_open_editor(self) -> None:
        self.app.flow(lambda: open_editor(self.app))

    def _step(self, take: Callable[[Draft], tuple[Draft, str] | None], otherwise: str) -> None:
        if (step := take(self.session.draft)) is None:
            return self.app.say(otherwise)
        self._typed_source = None
        self.session.replace(step[0])
        return self.reveal(step[1]) if self.view == FORM_VIEW else None

    def _field_edited(self, field: Field, value: Value, is_typing: bool) -> None:
        try:
            self.session.edit(self.session.draft.with_value(field.name, value), field.name, is_typing)
        except PersonaError as error:
            self.app.say(error.message, "error")
            self.form.show(self.session.draft)

    def _source_edited(self) -> None:
        draft = self.session.draft
        self._typed_source = draft.with_document(draft.source.with_text(self.source.value))
        self._colour_source()
        self.session.edit(self._typed_source, SOURCE, is_typing=True)

    def _show_source(self) -> None:
        self.source.show(self.session.draft.document.text)
        self._colour_source()

    def _colour_source(self) -> None:
        self.source.marks = Highlighter(self.source.text, self.session.file.format.language).marks

    def _show_error(self) -> None:
        error = self.session.draft.source.error
        assert error
        self.reveal(SOURCE, error.line or 1)

    def _go_to(self, line: int, column: int | None = None) -> None:
        row = min(line, self.source.document.line_count) - 1
        self.source.move_cursor((row, len(self.source.document[row]) if column is None else column - 1))
        self.call_after_refresh(self.source.scroll_cursor_visible, center=True)

    def _show_prompts(self, prompts: tuple[Prompt | None, Prompt | None]) -> None:
        self.prompt.show_prompt(*prompts)
        self._follow_focus()

    def _show_findings(self, findings: Sequence[Finding]) -> None:
        if findings != self.findings:
            self.findings = findings
            self.form.show_findings(findings)
            hint = key_hint(ACTION_WITH_ID["app.problems"], f"⚠ {counted(len(findings), 'problem')}")
            self.frame.border_subtitle = hint.stylize_before("$text-warning") if findings else ""
            self._show_help()

    def _follow_focus(self) -> None:
        self.form.follow_focus()
        self._show_help()
        if self.view == FORM_VIEW and not self.prompt.has_focus:
            self.prompt.follow(self.form.active.box.field.name)

    def _show_help(self) -> None:
        field, in_form = self.form.active.box.field, self.view == FORM_VIEW
        own = [finding for finding in self.findings if not in_form or finding.field == field.name]
        rows = [Row([finding_cell(finding, with_line=not in_form)]) for finding in own[:1]]
        self.help.set_class(bool(rows), "-problem")
        self.help.show(rows or [note(field.help if in_form else _SOURCE_HELP)])


def _prompts(draft: Draft) -> tuple[Prompt | None, Prompt | None]:
    now = None if draft.source.error else prefix(draft.source.format.persona(draft.values))
    return now, None if draft.saved.error else prefix(draft.saved.persona)
