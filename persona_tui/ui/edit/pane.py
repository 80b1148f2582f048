"""The Edit screen. It connects the draft to the editor's frame, the sidebar and the background checks."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from persona_tui.edits.draft import Draft
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value
from persona_tui.model.search import FieldMatch, find_all, phrase_pattern
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.chat.dock import ChatDock
from persona_tui.ui.edit.checks import BackgroundChecks
from persona_tui.ui.edit.field_row import Editor
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.frame import EditorFrame
from persona_tui.ui.edit.messages import FieldEdited
from persona_tui.ui.edit.sections import Sections
from persona_tui.ui.edit.sidebar import Sidebar
from persona_tui.ui.edit.source_box import SourceBox
from persona_tui.ui.edit.status_line import status_line
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.state import SOURCE
from persona_tui.ui.widgets.labels import set_subtitle
from persona_tui.ui.widgets.text_box import TextBox

if TYPE_CHECKING:  # It is imported on first use, so that it does not delay the first paint.
    from persona_tui.ui.edit.find import FindBar


class EditPane(Pane):
    SCOPE = "edit"
    BINDINGS = bindings(SCOPE)
    PER_PERSONA = True

    def compose(self) -> ComposeResult:
        file_format = self.session.file.format
        self.sections = Sections(file_format)
        self.frame = EditorFrame(self.sections, file_format.language)
        self.sidebar = Sidebar(self.frame.prose_box, self.enter, self._fit_to_sidebar)
        self.checks = BackgroundChecks(self, self._show_problems, self._show_status)
        self.chat = ChatDock(self, self.sidebar.set_hidden)
        self.find_bar: FindBar | None = None
        self._is_tall = self.screen.has_class("-tall")
        self._shown_draft: Draft | None = None
        self._draft_typed_in_source: Draft | None = None
        self._shown_link: object = None
        yield self.frame
        yield self.sidebar

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_changed, init=False)

    def on_resize(self) -> None:
        self.frame.show_tabs()
        self.chat.place()
        is_tall = self.screen.has_class("-tall")
        if is_tall != self._is_tall:
            self._is_tall = is_tall
            self._show_sidebar()

    @property
    def views(self) -> Sequence[str]:
        return self.frame.titles

    @property
    def in_source(self) -> bool:
        return self.frame.in_source

    @property
    def source(self) -> SourceBox:
        return self.frame.source

    @property
    def form(self) -> Form:
        return self.frame.form

    @property
    def fields(self) -> Mapping[str, Field]:
        return self.sections.fields

    @property
    def field(self) -> Field:
        return self.form.active.field

    @property
    def editor(self) -> "Editor | SourceBox":
        return self.source if self.in_source else self.form.active.editor

    @property
    def place(self) -> FieldMatch:
        """The start of the active editor, in the form that search matches have."""
        return FieldMatch(SOURCE, 0) if self.in_source else self.form.place

    def why_unmet(self, need: Need) -> str:
        is_top_level = self.fields.get(self.field.name) is self.field  # A member of an entry is not.
        is_on_instructions = not self.in_source and is_top_level and self.field.holds_instructions
        if need is Need.INSTRUCTION_IN_FORM and not is_on_instructions:
            return "only on an instruction of the main prompt, in the form"
        if need is Need.INSTRUCTION and (self.chat.has_focus or not (is_on_instructions or self.in_source)):
            return "only on an instruction of the main prompt"
        if need is Need.UNSAVED_EDITS and not self.session.draft.dirty:
            return "the draft is as saved"
        return ""

    def enter(self) -> None:
        self.screen.set_focus(self.editor)

    def set_view(self, view: int, field: str = "") -> None:
        if view == self.frame.source_view:
            if not self._check_form_is_writable():
                return
        elif error := self.session.draft.source.error:
            line = error.line or 1
            self.reveal(SOURCE, line)
            self.app.notify(f"Fix the error on line {line} to use the form, or undo.", severity="warning")
            return
        elif view not in self.frame.forms:
            self.app.start_flow(self._open_section, view, field)
            return
        self.view = view
        self.frame.show_view(view, field)
        self._show_editor()
        self._show_notes()
        self._show_sidebar(at_once=True)
        self._search_again()
        if self.in_source:
            self.source.go_to_field(self.session.draft.document, self.field.name)
        self.enter()

    async def _open_section(self, section: int, field: str) -> None:
        await self.frame.build_section(section)
        self.set_view(section, field)

    def _check_form_is_writable(self) -> bool:
        """If the file cannot hold a value in the form, editing the source would lose that value."""
        refusal = self.session.draft.document.refusal
        if refusal:
            self.app.notify(f"Fix the form first: {refusal.message}", severity="warning")
        return refusal is None

    def action_next_view(self) -> None:
        view = (self.frame.view + 1) % len(self.views)
        if view == self.frame.source_view and not self._check_form_is_writable():
            view = 0  # The value to fix may be in any section.
        self.set_view(view)

    def reveal(self, field: str, line: int = 0) -> None:
        error = self.session.draft.source.error
        section = self.sections.index_of(field)
        if section is not None and not error and (field in self.fields or not line):
            self.set_view(section, field)
            self._go_to_line_in_prose(field, line)
        elif line:
            self.set_view(self.frame.source_view)
            if self.in_source:
                self.source.go_to(line, error.column if error else None)

    def _go_to_line_in_prose(self, field: str, line: int) -> None:
        box = self.frame.prose_box
        if box is None or box.field.name != field:
            return
        for finding in self.checks.findings:
            if finding.field == field and finding.line == line:
                box.go_to(finding.field_line or 0)
                return
        document = self.session.draft.document
        index = None if document.error else document.line_in_field(field, line)
        if index is not None:
            box.go_to(index)

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        pattern = phrase_pattern(phrase, match_case=False)
        match = next(find_all(self.sections.fields_in_order, self.session.draft.values, pattern), None)
        if match is None or self.in_source:
            self.reveal(SOURCE, line)
            return
        box = await self.show_match(match)
        if not isinstance(box, TextBox):
            return
        if occurrence := pattern.search(box.value):
            box.select_match(*occurrence.span())
            box.move_cursor(min(box.selection))  # Otherwise the next key would overwrite the phrase.
            self.enter()

    async def show_match(self, match: FieldMatch) -> "Editor | SourceBox":
        """Show the section and the row that a match is in, and return its editor."""
        if not self.in_source:
            section = self.sections.names.index(self.fields[match.field].section)
            if section != self.frame.section:
                await self._open_section(section, match.field)
            self.form.go_to(match)
        return self.editor

    def action_find(self) -> None:
        self.app.start_flow(self._open_find_bar)

    async def _open_find_bar(self) -> None:
        from persona_tui.ui.edit.find import FindBar

        if self.find_bar is None:
            self.find_bar = FindBar(self)
            await self.frame.mount(self.find_bar)
        self.find_bar.open()

    def _search_again(self) -> None:
        if self.find_bar and self.find_bar.display:
            self.find_bar.search()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave a key to the focused widget where it means more there."""
        if action == "stop":
            is_finding = self.find_bar is not None and self.find_bar.has_focus_within
            return self.chat.open_panel is not None and not is_finding
        return not (action in ("undo", "redo") and self.chat.is_typing)

    def action_ask(self) -> None:
        self.chat.ask()

    def action_message(self) -> None:
        self.app.start_flow(self.chat.open)

    def action_stop(self) -> None:
        self.chat.stop_or_close()

    def action_start_over(self) -> None:
        from persona_tui.ui.edit.chat.flows import start_over

        self.app.start_flow(start_over, self.app)

    def action_clear_variants(self) -> None:
        from persona_tui.ui.edit.chat.flows import clear_variants

        self.app.start_flow(clear_variants, self.app)

    def on_field_edited(self, event: FieldEdited) -> None:
        event.stop()
        self._set_field(event.field.name, event.value, event.is_typing)

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        """Apply an edit of the source. The form's boxes post `FieldEdited` instead."""
        event.stop()
        draft = self.session.draft
        self._draft_typed_in_source = draft.with_document(draft.source.with_text(event.value))
        self.session.edit(self._draft_typed_in_source, SOURCE, event.is_typing)

    def _set_field(self, name: str, value: Value, is_typing: bool) -> None:
        draft = self.session.draft
        if is_typing and value == () and not draft.saved.error and draft.saved.values[name] is None:
            value = None  # Typing an item and deleting it leaves the list unset, not empty.
        try:
            self.session.edit(draft.with_value(name, value), name, is_typing)
        except PersonaError as error:
            self.app.notify(error.message, severity="error")
        if self.session.draft is draft:
            self._show_editor()  # The edit was refused, so show the old value again.

    def action_undo(self) -> None:
        if step := self.session.undo_stack.undo(self.session.draft):
            self._restore(*step)
        else:
            self.app.notify("Nothing to undo.")

    def action_redo(self) -> None:
        if step := self.session.undo_stack.redo(self.session.draft):
            self._restore(*step)
        else:
            self.app.notify("Nothing to redo.")

    def _restore(self, draft: Draft, changed_field: str) -> None:
        """Switch to a draft that the undo stack has, and move the cursor to what changed."""
        self._draft_typed_in_source = None
        for box in self.query(TextBox):
            box.last_change = None
        self.session.set_draft(draft)
        if not self.in_source and (changed_field != self.field.name or self.editor.has_focus):
            self.reveal(changed_field)
        if isinstance(self.editor, TextBox) and self.editor.last_change:
            self.editor.move_cursor(self.editor.last_change)
            self.sidebar.follow_cursor()

    def action_revert(self) -> None:
        self.session.edit(Draft.of(self.session.draft.saved))
        self.app.notify("The draft is as saved. Undo brings your edits back.")

    def action_put_back(self) -> None:
        from persona_tui.ui.flows.putting_back import offer_dropped

        self.app.start_flow(offer_dropped, self.app, self._apply_and_reveal)

    def _apply_and_reveal(self, draft: Draft, changed_field: str) -> None:
        self.session.undo_stack.record(self.session.draft, draft, changed_field, is_typing=False)
        self._restore(draft, changed_field)

    def action_pick_tools(self) -> None:
        from persona_tui.ui.flows.picking_tools import pick_draft_tools

        self.app.start_flow(pick_draft_tools, self.app)

    def action_revert_override(self) -> None:
        link = self.session.template_link
        name = self.field.name
        if link is None or self.in_source or name not in self.session.overrides:
            self.app.notify("That works on a field marked ◆, which overrides the persona's template.")
        else:
            self._set_field(name, link.applied[name], is_typing=False)

    def action_line_history(self) -> None:
        from persona_tui.ui.timeline.line_history import show_history_at_cursor

        box = self.editor
        document = self.session.draft.document
        if isinstance(box, TextBox) and not document.error:
            field = None if self.in_source else self.field
            self.app.start_flow(show_history_at_cursor, self.app, document, field, box.cursor_location)
        else:
            self.app.notify("That works on an instruction in a valid draft.")

    def action_templates(self) -> None:
        from persona_tui.ui.flows.templates import manage_templates

        self.app.start_flow(manage_templates, self.app)

    def action_open_editor(self) -> None:
        from persona_tui.ui.flows.external_editor import edit_draft

        if self._check_form_is_writable():
            self.app.start_flow(edit_draft, self.app, self._cursor_line())

    def _cursor_line(self) -> int:
        """Return the line of the file that holds the text under the cursor."""
        box = self.editor
        document = self.session.draft.document
        row = 0
        lines_to_cursor: list[str] = []
        if isinstance(box, TextBox):
            row = box.cursor_location[0]
            lines_to_cursor = box.value.split("\n")[: row + 1]
        if self.in_source or document.error:
            return row + 1
        return document.line_within(self.field.name, lines_to_cursor)

    def show(self) -> None:
        draft = self.session.draft
        link = self.session.template_link
        self.checks.run_scenarios()
        self.chat.show()
        if draft is not self._shown_draft:
            self._show_draft(draft)
        if link is not self._shown_link:
            self._shown_link = link
            self._show_badges()
            self._show_status()

    def _show_draft(self, draft: Draft) -> None:
        is_first = self._shown_draft is None
        self._shown_draft = draft
        if draft is not self._draft_typed_in_source:  # The source box already shows what was typed in it.
            if error := draft.source.error:
                self.reveal(SOURCE, error.line or 1)
            else:
                self._show_editor()
        self._show_sidebar(at_once=is_first)
        self._search_again()
        self.checks.check_draft()

    def _show_editor(self) -> None:
        if self.in_source:
            self.source.show(self.session.draft.document.text)
        else:
            self.form.show_values(self.session.draft)
        self._show_badges()

    def _show_badges(self) -> None:
        if not self.in_source and not self.session.draft.source.error:
            self.form.show_badges(self.session.draft, self.session.overrides, self.checks.problems)
        self._show_help()

    def _show_help(self) -> None:
        help_line = self.frame.help_line
        help_line.display = not (self.find_bar and self.find_bar.display)
        if self.in_source:
            help_line.show_for_source(self.checks.findings)
        else:
            is_prose = self.editor is self.frame.prose_box
            problems = self.checks.problems
            if isinstance(self.editor, TextBox):  # Its own risks are under its text.
                unplaced = [risk for risk in self.checks.risks if not risk.field]
                problems = [*self.checks.findings, *unplaced]
            help_line.show_for_field(self.field, problems, is_prose)

    def _show_sidebar(self, at_once: bool = False) -> None:
        draft = self.session.draft
        box = self.frame.prose_box
        if box and not draft.source.error:
            self.sidebar.show_beside_prose(draft, box, at_once)
        elif self.in_source or draft.source.error:
            self.sidebar.show_beside_source(draft, at_once, after_pause=draft is self._draft_typed_in_source)
        elif self.form.in_prompt:
            self.sidebar.show_prompt(draft, at_once)
        else:
            self.sidebar.show_access(draft)

    def _fit_to_sidebar(self) -> None:
        # The access panel has few lines. Alone in a column, it would leave most of that column empty.
        self.set_class(self.sidebar.shows_only_access, "-stacked")
        self._show_status()

    def _show_problems(self, have_changed: bool) -> None:
        if have_changed:
            self.sidebar.show_findings(self.checks.findings)
            self.frame.dropped_line.show_dropped(self.checks.dropped)
            self._show_badges()
            self._show_status()
        self._show_notes()

    def _show_notes(self) -> None:
        self.source.show_risks(self.checks.risks)
        for form in self.frame.forms.values():
            form.show_risks(self.checks.risks)
            if form.prose_box:
                form.prose_box.show_findings(self.checks.problems)

    def _show_status(self) -> None:
        status = status_line(
            self.app.keymap,
            self.checks.findings,
            self.checks.scenario_statuses,
            self.session.template_link,
            self.sidebar.unshown_tokens,
        )
        set_subtitle(self.frame, status)

    def _focus_changed(self) -> None:
        self.chat.place()
        self.form.show_focus()
        self._show_help()
        self.post_message(self.ActionsChanged())  # They depend on the active field, which is now known.
        if self.screen.focused is self.form.active.editor:
            self.sidebar.scroll_to_field(self.field.name)

    def on_prose_box_line_changed(self) -> None:
        self.sidebar.follow_cursor()
