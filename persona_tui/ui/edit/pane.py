"""Edit: a section of the form, or the source, with help below and the prompt beside."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, items_of
from persona_tui.model.prompt import Prompt
from persona_tui.review import diff
from persona_tui.store.drafts import Draft
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.base import Pane
from persona_tui.ui.edit.boxes import DocumentBox
from persona_tui.ui.edit.checks import Checks, finding_cell
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.live_prompt import LivePrompt, prompt_of
from persona_tui.ui.edit.outline import Outline, headings
from persona_tui.ui.edit.source import SourceBox
from persona_tui.ui.session import SOURCE
from persona_tui.ui.widgets.background import PAUSE, derive, follow
from persona_tui.ui.widgets.cells import switch
from persona_tui.ui.widgets.text_view import Row, TextView, note

_SOURCE_HELP = "The file as it will be saved. The form follows what you type here."


class EditPane(Pane):
    """Its views are the format's sections, then the source. A section is built on its first visit."""

    SCOPE = "edit"
    BINDINGS = bindings(SCOPE)
    IS_PERSONAL = True

    def compose(self) -> ComposeResult:
        self.fields = {field.name: field for field in self.session.file.format.fields if field.editable}
        self.sections = list(dict.fromkeys(field.section for field in self.fields.values()))
        self.forms = {0: self._new_form(0)}
        self.section = 0
        self.source = SourceBox(self._source_edited, self.session.file.format.language)
        self.help = TextView(id="field-help")
        self.help.can_focus = self.source.display = False
        self.frame = Vertical(self.form, self.source, self.help, id="editor", classes="frame")
        self.frame.border_title = switch([*self.sections, "Source"], self.view)
        self.prompt = LivePrompt(classes="frame")
        self.checks = Checks(self, self.frame, self._show_findings)
        self._shown: tuple[object, object] = (None, None)
        self._typed_source: Draft | None = None
        self.outline = Outline(self._go_to_heading)
        yield from (self.frame, Vertical(self.outline, self.prompt, id="beside"))

    @property
    def form(self) -> Form:
        return self.forms[self.section]

    @property
    def field(self) -> Field:
        return self.form.active.box.field

    @property
    def in_source(self) -> bool:
        return self.view == len(self.sections)

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._follow_focus, init=False)

    def enter(self) -> None:
        self.screen.set_focus(self.source if self.in_source else self.form.active.box)

    def show(self) -> None:
        draft, link = self.session.draft, self.session.link
        self.checks.follow()
        if draft is self._shown[0] and link is self._shown[1]:
            return
        self._shown = draft, link
        if draft is not self._typed_source:
            if error := draft.source.error:
                self.reveal(SOURCE, error.line or 1)
            else:
                self._show_editor()
        self._show_outcome()

    def set_view(self, view: int, field: str = "") -> None:
        if view < len(self.sections):
            if error := self.session.draft.source.error:
                self.reveal(SOURCE, error.line or 1)
                return self.app.say(
                    f"The form needs a sound source: fix line {error.line or 1}, or undo.", "warning"
                )
            if view not in self.forms:
                return self.app.flow(lambda: self._build(view, field))
            self.section = view
            self.form.active = self.form.rows.get(field, self.form.active)
        elif self._is_unwritable():
            return None
        self.view = view
        for index, form in self.forms.items():
            form.display = index == view
        self.source.display = self.in_source
        self.frame.border_title = switch([*self.sections, "Source"], view)
        self._show_editor()
        self._show_outcome()
        if self.in_source:
            self.source.go_to_field(self.session.draft.document, self.field.name)
        return self.enter()

    def reveal(self, place: str, line: int = 0) -> None:
        """Go to a field if it is in the form, else to a line of the source."""
        error = self.session.draft.source.error
        if place in self.fields and not error:
            self.set_view(self.sections.index(self.fields[place].section), place)
        elif line:
            self.set_view(len(self.sections))
            if self.in_source:
                self.source.go_to(line, error.column if error else None)

    def action_reveal(self, place: str, line: int) -> None:
        self.reveal(place, line)

    def action_next_view(self) -> None:
        self.set_view(self.section if self.in_source else len(self.sections))

    def action_next_section(self) -> None:
        self.set_view((self.section + (not self.in_source)) % len(self.sections))

    def action_undo(self) -> None:
        self._step(self.session.steps.undo, "Nothing to undo.")

    def action_redo(self) -> None:
        self._step(self.session.steps.redo, "Nothing to redo.")

    def action_revert(self) -> None:
        self.session.edit(Draft.of(self.session.draft.saved))
        self.app.say("The draft is as saved. Undo brings your edits back.")

    def action_revert_override(self) -> None:
        link = self.session.link
        if link is None or self.in_source or self.field.name not in self.session.overrides:
            self.app.say("That works on a field marked ◆, which overrides the persona's template.")
        else:
            self._field_edited(self.field, link.applied[self.field.name], is_typing=False)

    def action_templates(self) -> None:
        from persona_tui.ui.flows import templates

        self.app.flow(lambda: templates.choose(self.app))

    def action_open_editor(self) -> None:
        from persona_tui.ui.flows.editor import open_editor

        if not self._is_unwritable():
            self.app.flow(lambda: open_editor(self.app))

    def _is_unwritable(self) -> bool:
        """The source would lack the form's edits, and typing there would lose them."""
        if refusal := self.session.draft.document.refusal:
            self.app.say(f"Fix the form first: {refusal.message}", "warning")
        return refusal is not None

    def _new_form(self, section: int) -> Form:
        name = self.sections[section]
        fields = [field for field in self.fields.values() if field.section == name]
        return Form(fields, self._field_edited, self.session.file.format.notes.get(name))

    def _document_box(self) -> DocumentBox | None:
        boxes = () if self.in_source else (row.box for row in self.form.rows.values())
        return next((box for box in boxes if isinstance(box, DocumentBox)), None)

    def _go_to_heading(self, line: int) -> None:
        if box := self._document_box():
            self.screen.set_focus(box)
            box.go_to(line)

    async def _build(self, section: int, field: str) -> None:
        if section not in self.forms:
            form = self._new_form(section)
            form.display = False
            await self.frame.mount(form, before=self.source)
            self.forms[section] = form
        self.set_view(section, field)

    def _step(self, take: Callable[[Draft], tuple[Draft, str] | None], otherwise: str) -> None:
        if (step := take(self.session.draft)) is None:
            return self.app.say(otherwise)
        self._typed_source = None
        self.session.replace(step[0])
        return None if self.in_source else self.reveal(step[1])

    def _field_edited(self, field: Field, value: Value, is_typing: bool) -> None:
        draft = self.session.draft
        if is_typing and value == () and not draft.saved.error and draft.saved.values[field.name] is None:
            value = None  # Typed and taken back.
        try:
            self.session.edit(draft.with_value(field.name, value), field.name, is_typing)
        except PersonaError as error:
            self.app.say(error.message, "error")
        self._show_editor()

    def _source_edited(self) -> None:
        draft = self.session.draft
        self._typed_source = draft.with_document(draft.source.with_text(self.source.value))
        self.session.edit(self._typed_source, SOURCE, is_typing=True)

    def _show_editor(self) -> None:
        if self.in_source:
            self.source.show(self.session.draft.document.text)
        else:
            self.form.show(self.session.draft, self.session.overrides, self.checks.findings)
        self._show_help()

    def _show_outcome(self) -> None:
        """The prompt or, for a section that is not in it, the character sheet."""
        draft, box = self.session.draft, self._document_box()
        text = str(draft.values[box.field.name] or "") if box and not draft.source.error else ""
        follow(self, "outline", lambda: headings(text), self.outline.show_headings, len(text))
        if draft is self._typed_source and self.in_source:
            derive(self, "prompt", lambda: prompt_of(draft), self._show_prompt, PAUSE)
        elif self.in_source or self.form.in_prompt:
            size = len(draft.source.text) + sum(
                len(item) for value in draft.edits.values() for item in items_of(value)
            )
            follow(self, "prompt", lambda: prompt_of(draft), self._show_prompt, size)
        else:
            follow(self, "prompt", lambda: self.session.sheet, self.prompt.show_sheet, 0)

    def _show_prompt(self, outcome: tuple[Prompt | None, list[diff.Row]]) -> None:
        self.prompt.show_prompt(*outcome)

    def _show_findings(self) -> None:
        if self.in_source:
            self._show_help()
        else:
            self._show_editor()

    def _follow_focus(self) -> None:
        self.form.follow_focus()
        self._show_help()
        if self.screen.focused is self.form.active.box:
            self.prompt.follow(self.field.name)

    def _show_help(self) -> None:
        own = [
            finding for finding in self.checks.findings if self.in_source or finding.field == self.field.name
        ]
        rows = [Row([finding_cell(finding, with_line=self.in_source)]) for finding in own[:1]]
        rows = rows or [note(_SOURCE_HELP if self.in_source else self.field.help)]
        if not self.in_source and self.field.name in self.session.overrides:
            rows.append(
                note(
                    f"◆ Overrides the template. {ACTION_WITH_ID['edit.revert_override'].key} reverts it.",
                    "number",
                )
            )
        self.help.show(rows)
