"""The Edit screen: a section of the form or the source, with help below it and the prompt beside it."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from persona_tui.formats.base import Finding
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, items_of
from persona_tui.store.drafts import Draft
from persona_tui.ui.actions import bindings
from persona_tui.ui.base import Pane
from persona_tui.ui.edit.form import DocumentBox, FieldEdited, Form
from persona_tui.ui.edit.sidebar import LivePrompt, Outline, PromptDiff, find_headings, prompt_diff
from persona_tui.ui.problems import find_problems, finding_cell, status_line
from persona_tui.ui.state import SOURCE
from persona_tui.ui.widgets.text import Highlighter, Mark, set_subtitle, view_tabs
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.views import Picker, Row, TextView, text_row
from persona_tui.ui.widgets.workers import compute_by_size, compute_in_thread

_SOURCE_HELP = "The file as it will be saved. The form follows what you type here."


class SourceBox(TextBox):
    def __init__(self, language: str) -> None:
        super().__init__(id="source", show_line_numbers=True)
        self._syntax = Highlighter("", language)

    def line_marks(self, line: int) -> Sequence[Mark]:
        if self._syntax.text != self.text:
            self._syntax = Highlighter(self.text, self._syntax.language)
        return self._syntax.marks(line)

    def go_to(self, line: int, column: int | None = None) -> None:
        row = min(line, self.document.line_count) - 1
        self.move_cursor((row, len(self.document[row]) if column is None else column - 1))
        self.call_after_refresh(self.scroll_cursor_visible, center=True)

    def go_to_field(self, document: Document, name: str) -> None:
        start, _ = (0, 0) if document.error else document.parsed.spans.get(name, (0, 0))
        self.go_to(self.location_of(start)[0] + 1)


class EditPane(Pane):
    """Its views are the format's sections, then the source. A section is built on its first visit."""

    SCOPE = "edit"
    BINDINGS = bindings(SCOPE)
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        format = self.session.file.format
        self.fields = {field.name: field for field in format.fields if field.editable}
        self.sections = list(dict.fromkeys(field.section for field in self.fields.values()))
        self.forms = {0: self._new_form(0)}
        self.section = 0  # The last section shown, even while the source is.
        self.source = SourceBox(format.language)
        self.help = TextView(id="field-help")
        self.help.can_focus = self.source.display = False
        self.frame = Vertical(self.form, self.source, self.help, id="editor", classes="frame")
        self.frame.border_title = view_tabs([*self.sections, "Source"], self.view)
        self.outline, self.prompt = Outline(), LivePrompt()
        self._findings: Sequence[Finding] = ()
        self._scenario_statuses: Sequence[str] = ()
        self._shown_draft: Draft | None = None
        self._draft_typed_in_source: Draft | None = None
        self._shown_link: object = None
        self._scenario_inputs: object = None
        yield from (self.frame, Vertical(self.outline, self.prompt, id="sidebar"))

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_changed, init=False)

    @property
    def form(self) -> Form:
        return self.forms[self.section]

    @property
    def field(self) -> Field:
        return self.form.active.field

    @property
    def in_source(self) -> bool:
        return self.view == len(self.sections)

    # Moving between fields, sections and the source

    def enter(self) -> None:
        self.screen.set_focus(self.source if self.in_source else self.form.active.editor)

    def set_view(self, view: int, field: str = "") -> None:
        if view == len(self.sections):
            if not self._check_form_is_writable():
                return
        elif error := self.session.draft.source.error:
            line = error.line or 1
            self.reveal(SOURCE, line)
            self.app.notify(f"Fix the error on line {line} to use the form, or undo.", severity="warning")
            return
        elif view not in self.forms:
            self.app.start_flow(self._build_section, view, field)
            return
        else:
            self.section = view
            self.form.active = self.form.rows.get(field, self.form.active)
        self.view = view
        for index, form in self.forms.items():
            form.display = index == view
        self.source.display = self.in_source
        self.frame.border_title = view_tabs([*self.sections, "Source"], view)
        self._show_editor()
        self._show_sidebar()
        if self.in_source:
            self.source.go_to_field(self.session.draft.document, self.field.name)
        self.enter()

    def reveal(self, field: str, line: int = 0) -> None:
        error = self.session.draft.source.error
        # A field that follows from another, as a card's constant lore does, is edited in the same section.
        section = next((one.section for one in self.session.file.format.fields if one.name == field), None)
        if section in self.sections and not error and (field in self.fields or not line):
            self.set_view(self.sections.index(section), field)
        elif line:
            self.set_view(len(self.sections))
            if self.in_source:
                self.source.go_to(line, error.column if error else None)

    def action_next_view(self) -> None:
        self.set_view(self.section if self.in_source else len(self.sections))

    def action_next_section(self) -> None:
        self.set_view(self.section if self.in_source else (self.section + 1) % len(self.sections))

    def on_picker_selected(self, event: Picker.Selected) -> None:
        if box := self._document_box():
            self.screen.set_focus(box)
            box.go_to(self.outline.headings[event.index].line)

    def _new_form(self, section: int) -> Form:
        name = self.sections[section]
        fields = [field for field in self.fields.values() if field.section == name]
        note = self.session.file.format.notes.get(name)
        if fields[0].kind is Kind.RECORDS:
            from persona_tui.ui.edit.entries import EntriesForm

            return EntriesForm(fields[0], note)
        return Form(fields, note)

    async def _build_section(self, section: int, field: str) -> None:
        if section not in self.forms:
            form = self._new_form(section)
            form.display = False
            await self.frame.mount(form, before=self.source)
            self.forms[section] = form
        self.set_view(section, field)

    def _document_box(self) -> DocumentBox | None:
        editors = [] if self.in_source else [row.editor for row in self.form.rows.values()]
        return next((editor for editor in editors if isinstance(editor, DocumentBox)), None)

    def _check_form_is_writable(self) -> bool:
        """If the file cannot hold a value in the form, editing the source would lose that value."""
        if refusal := self.session.draft.document.refusal:
            self.app.notify(f"Fix the form first: {refusal.message}", severity="warning")
        return refusal is None

    # Editing

    def on_field_edited(self, event: FieldEdited) -> None:
        event.stop()
        self._set_field(event.field.name, event.value, event.is_typing)

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        draft = self.session.draft
        self._draft_typed_in_source = draft.with_document(draft.source.with_text(event.value))
        self.session.edit(self._draft_typed_in_source, SOURCE, is_typing=True)

    def action_undo(self) -> None:
        self._apply_undo_step(self.session.undo_stack.undo(self.session.draft), "Nothing to undo.")

    def action_redo(self) -> None:
        self._apply_undo_step(self.session.undo_stack.redo(self.session.draft), "Nothing to redo.")

    def action_revert(self) -> None:
        self.session.edit(Draft.of(self.session.draft.saved))
        self.app.notify("The draft is as saved. Undo brings your edits back.")

    def action_revert_override(self) -> None:
        link, name = self.session.template_link, self.field.name
        if link is None or self.in_source or name not in self.session.overrides:
            self.app.notify("That works on a field marked ◆, which overrides the persona's template.")
        else:
            self._set_field(name, link.applied[name], is_typing=False)

    def action_templates(self) -> None:
        from persona_tui.ui.flows.templates import manage_templates

        self.app.start_flow(manage_templates, self.app)

    def action_open_editor(self) -> None:
        from persona_tui.ui.flows.external_editor import edit_draft

        if self._check_form_is_writable():
            self.app.start_flow(edit_draft, self.app, self._cursor_line())

    def _cursor_line(self) -> int:
        """Return the line of the source that the cursor is on, or that holds the text it is on."""
        box = self.source if self.in_source else self.form.active.editor
        row = box.cursor_location[0] if isinstance(box, TextBox) else 0
        if self.in_source or self.session.draft.document.error:
            return row + 1
        lines = box.value.split("\n")[: row + 1] if isinstance(box, TextBox) else []
        return self.session.draft.document.line_within(self.field.name, lines)

    def _set_field(self, name: str, value: Value, is_typing: bool) -> None:
        draft = self.session.draft
        if is_typing and value == () and not draft.saved.error and draft.saved.values[name] is None:
            value = None  # Typing an item and deleting it leaves the list unset, not empty.
        try:
            self.session.edit(draft.with_value(name, value), name, is_typing)
        except PersonaError as error:
            self.app.notify(error.message, severity="error")
        if self.session.draft is draft:
            self._show_editor()  # Take back a refused edit.

    def _apply_undo_step(self, step: tuple[Draft, str] | None, message_if_none: str) -> None:
        if step is None:
            self.app.notify(message_if_none)
            return
        draft, field = step
        self._draft_typed_in_source = None
        self.session.set_draft(draft)
        if not self.in_source:
            self.reveal(field)

    # Showing the draft

    def show(self) -> None:
        draft, link = self.session.draft, self.session.template_link
        self._run_scenarios()
        if draft is not self._shown_draft:
            self._shown_draft = draft
            if draft is not self._draft_typed_in_source:
                if error := draft.source.error:
                    self.reveal(SOURCE, error.line or 1)
                else:
                    self._show_editor()
            self._show_sidebar()
            find = partial(find_problems, draft, self.state.settings.budget)
            compute_in_thread(self, "findings", find, self._set_findings, debounce=True)
        if link is not self._shown_link:
            self._shown_link = link
            self._show_badges()
            self._show_status()

    def _show_editor(self) -> None:
        if self.in_source:
            self.source.show(self.session.draft.document.text)
        else:
            self.form.show_values(self.session.draft)
        self._show_badges()

    def _show_badges(self) -> None:
        if not self.in_source and not self.session.draft.source.error:
            self.form.show_badges(self.session.draft, self.session.overrides, self._findings)
        self._show_help()

    def _show_help(self) -> None:
        if self.in_source:
            findings, help = self._findings, _SOURCE_HELP
        else:
            findings = [finding for finding in self._findings if finding.field == self.field.name]
            help = self.field.help
        rows = [Row([finding_cell(findings[0], with_line=self.in_source)]) if findings else text_row(help)]
        if not self.in_source and self.field.name in self.session.overrides:
            key = self.app.keymap.label("edit.revert_override")
            rows.append(text_row(f"◆ Overrides the template. {key} reverts it.", "number"))
        self.help.show(rows)

    def _show_sidebar(self) -> None:
        """Show the outline and the prompt. A section that is not in the prompt gets the character sheet."""
        draft, box = self.session.draft, self._document_box()
        text = str(draft.values[box.field.name] or "") if box and not draft.source.error else ""
        compute_by_size(self, "outline", lambda: find_headings(text), self.outline.show_headings, len(text))
        compare = partial(prompt_diff, draft)
        if self.in_source and draft is self._draft_typed_in_source:
            compute_in_thread(self, "prompt", compare, self._show_prompt, debounce=True)
        elif self.in_source or self.form.in_prompt:
            edited = sum(len(item) for value in draft.edits.values() for item in items_of(value))
            size = len(draft.source.text) + edited
            compute_by_size(self, "prompt", compare, self._show_prompt, size)
        else:
            self.workers.cancel_group(self, "prompt")
            self.prompt.show_sheet(self.session.sheet)

    def _show_prompt(self, changes: PromptDiff | None) -> None:
        self.prompt.show_prompt(changes)
        if changes and (box := self._document_box()):
            box.show_cut(changes.prompt.cut_lines_of(box.field.name, box.value))

    def _focus_changed(self) -> None:
        self.form.show_focus()
        self._show_help()
        if self.screen.focused is self.form.active.editor:
            self.prompt.scroll_to_field(self.field.name)

    # Problems and scenarios, which are checked in the background

    def _run_scenarios(self) -> None:
        draft, scenarios = self.session.draft, self.session.scenarios
        inputs = (draft, scenarios, self.app.routing_status) if scenarios and not draft.source.error else None
        if inputs == self._scenario_inputs:
            return
        from persona_tui.ui.scenarios import runner_factory

        self._scenario_inputs, new_runner = inputs, runner_factory(self.app)

        def run() -> list[str]:
            return [new_runner().run(scenario).status for scenario in scenarios] if inputs else []

        compute_in_thread(self, "scenarios", run, self._set_scenario_statuses, debounce=True)

    def _set_findings(self, findings: Sequence[Finding]) -> None:
        if findings != self._findings:
            self._findings = findings
            self._show_badges()
            self._show_status()

    def _set_scenario_statuses(self, statuses: Sequence[str]) -> None:
        self._scenario_statuses = statuses
        self._show_status()

    def _show_status(self) -> None:
        link = self.session.template_link
        set_subtitle(self.frame, status_line(self.app.keymap, self._findings, self._scenario_statuses, link))
