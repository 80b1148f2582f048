"""The Edit screen: a section of the form or the source, with help below it and the prompt beside it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Kind, Value, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.search import FieldMatch, find_all, phrase_pattern
from persona_tui.render.sheet import access_summary
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.form import Editor, Form
from persona_tui.ui.edit.messages import FieldEdited
from persona_tui.ui.edit.sidebar import FOLDED, AccessPanel, LivePrompt, PromptDiff, prompt_diff
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.problems import Risk, find_problems, find_risks, finding_cell, status_line
from persona_tui.ui.state import SOURCE
from persona_tui.ui.widgets.cells import Cell, Mark, joined
from persona_tui.ui.widgets.highlighting import Highlighter
from persona_tui.ui.widgets.labels import set_subtitle, view_tabs
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_by_size, compute_in_thread

if TYPE_CHECKING:  # These are imported on first use, so that they do not delay the first paint.
    from persona_tui.ui.edit.find import FindBar
    from persona_tui.ui.edit.prose import Analysis, Outline, ProseBox

_MAX_OPENED_AT_ONCE = 30_000
_PROSE_ACTIONS = ("move_up", "move_down", "remove_item")
_SOURCE_HELP = "The file as it will be saved. The form follows what you type here."


class SourceBox(TextBox):
    keeps_cursor = True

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
        prose_first = sorted(self.fields.values(), key=lambda field: not field.is_long)
        self.sections = list(dict.fromkeys(field.section for field in prose_first))
        self.forms = {0: self._new_form(0)}
        self.section = 0  # The last section shown, even while the source is.
        self.source = SourceBox(format.language)
        self.help = TextView(id="field-help")
        self.help.can_focus = self.source.display = False
        self.frame = Vertical(self.form, self.source, self.help, id="editor", classes="frame")
        self.frame.border_title = view_tabs(self.views, self.view)
        self.find_bar: FindBar | None = None
        self.access, self.prompt = AccessPanel(), LivePrompt()
        self.outline: Outline | None = None
        panels: list[Widget] = [self.access, self.prompt]
        if box := self._prose_box():
            from persona_tui.ui.edit import prose

            self.outline = prose.Outline(box)
            panels.insert(0, self.outline)
        self.sidebar = Vertical(*panels, id="sidebar")
        self._access_facts: Sequence[str] = ()
        self._tokens = 0
        self._is_tall = self.screen.has_class("-tall")
        self._findings: Sequence[Finding] = ()
        self._risks: Sequence[Risk] = ()
        self._scenario_statuses: Sequence[str] = ()
        self._shown_draft: Draft | None = None
        self._draft_typed_in_source: Draft | None = None
        self._shown_link: object = None
        self._scenario_inputs: object = None
        yield from (self.frame, self.sidebar)

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_changed, init=False)

    @property
    def views(self) -> Sequence[str]:
        return [*map(self._title_of, self.sections), "Source"]

    @property
    def form(self) -> Form:
        return self.forms[self.section]

    @property
    def field(self) -> Field:
        return self.form.active.field

    @property
    def editor(self) -> "Editor | SourceBox":
        return self.source if self.in_source else self.form.active.editor

    @property
    def in_source(self) -> bool:
        return self.view == len(self.sections)

    def why_unmet(self, need: Need) -> str:
        is_own_field = self.fields.get(self.field.name) is self.field  # An entry's member is not.
        is_on_instructions = not self.in_source and is_own_field and self.field.holds_instructions
        if need is Need.INSTRUCTION_IN_FORM and not is_on_instructions:
            return "only on an instruction of the main prompt, in the form"
        if need is Need.INSTRUCTION and not (is_on_instructions or self.in_source):
            return "only on an instruction of the main prompt"
        return ""

    # Moving between fields, sections and the source

    def enter(self) -> None:
        self.screen.set_focus(self.editor)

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
        self._show_tabs()
        self._show_editor()
        self._show_sidebar(at_once=True)
        self._search()
        if self.in_source:
            self.source.go_to_field(self.session.draft.document, self.field.name)
        self.enter()

    def on_resize(self) -> None:
        self._show_tabs()
        if self._is_tall != self.screen.has_class("-tall"):
            self._is_tall = not self._is_tall
            self._show_sidebar()

    def _show_tabs(self) -> None:
        self.frame.border_title = view_tabs(self.views, self.view, max(0, self.frame.size.width - 4))

    def reveal(self, field: str, line: int = 0) -> None:
        error = self.session.draft.source.error
        # A field that follows from another, as a card's constant lore does, is edited in the same section.
        section = next((one.section for one in self.session.file.format.fields if one.name == field), None)
        if section in self.sections and not error and (field in self.fields or not line):
            self.set_view(self.sections.index(section), field)
            box = self._prose_box()
            found = (one for one in self._findings if (one.field, one.line) == (field, line))
            if box and box.field.name == field and (finding := next(found, None)):
                box.go_to(finding.field_line or 0)
        elif line:
            self.set_view(len(self.sections))
            if self.in_source:
                self.source.go_to(line, error.column if error else None)

    def action_next_view(self) -> None:
        self.set_view(self.section if self.in_source else len(self.sections))

    def action_next_section(self) -> None:
        self.set_view(self.section if self.in_source else (self.section + 1) % len(self.sections))

    def on_prose_box_line_changed(self) -> None:
        if self.outline:
            self.outline.follow_editor()

    def _title_of(self, section: str) -> str:
        prose = (field for field in self.fields.values() if field.section == section and field.is_long)
        return next((field.label for field in prose), section)

    def _new_form(self, section: int) -> Form:
        name = self.sections[section]
        fields = [field for field in self.fields.values() if field.section == name]
        note = self.session.file.format.notes.get(name)
        if fields[0].kind is Kind.RECORDS:
            from persona_tui.ui.edit.entries import EntriesForm

            return EntriesForm(fields[0], note)
        if any(field.is_long for field in fields):
            from persona_tui.ui.edit.prose import ProseForm

            return ProseForm(fields, None)
        return Form(fields, note)

    async def _build_section(self, section: int, field: str) -> None:
        if section not in self.forms:
            form = self._new_form(section)
            form.display = False
            await self.frame.mount(form, before=self.source)
            self.forms[section] = form
        self.set_view(section, field)

    def _prose_box(self) -> "ProseBox | None":
        return None if self.in_source else getattr(self.form, "box", None)

    def _check_form_is_writable(self) -> bool:
        """If the file cannot hold a value in the form, editing the source would lose that value."""
        if refusal := self.session.draft.document.refusal:
            self.app.notify(f"Fix the form first: {refusal.message}", severity="warning")
        return refusal is None

    # Finding

    @property
    def fields_in_order(self) -> list[Field]:
        return sorted(
            self.fields.values(), key=lambda field: (self.sections.index(field.section), field.is_long)
        )

    @property
    def place(self) -> FieldMatch:
        """Where the editor is, as the start of its box."""
        return FieldMatch(SOURCE, 0) if self.in_source else self.form.place

    def action_find(self) -> None:
        self.app.start_flow(self._open_find_bar)

    async def _open_find_bar(self) -> None:
        from persona_tui.ui.edit.find import FindBar

        if self.find_bar is None:
            self.find_bar = FindBar(self)
            await self.frame.mount(self.find_bar)
        self.find_bar.open()

    async def show_match(self, match: FieldMatch) -> "Editor | SourceBox":
        """Show the section and the row that a match is in, and return its editor."""
        if not self.in_source:
            section = self.sections.index(self.fields[match.field].section)
            if section != self.section:
                await self._build_section(section, match.field)
            self.form.go_to(match)
        return self.editor

    async def reveal_phrase(self, phrase: str, line: int) -> None:
        pattern = phrase_pattern(phrase, match_case=False)
        match = next(find_all(self.fields_in_order, self.session.draft.values, pattern), None)
        if match is None or self.in_source:
            self.reveal(SOURCE, line)
        elif isinstance(box := await self.show_match(match), TextBox) and (
            found := pattern.search(box.value)
        ):
            box.select_match(*found.span())
            box.move_cursor(min(box.selection))  # Otherwise the next key would overwrite it.
            self.enter()

    def _search(self) -> None:
        if self.find_bar and self.find_bar.display:
            self.find_bar.search()

    # Editing

    def on_field_edited(self, event: FieldEdited) -> None:
        event.stop()
        self._set_field(event.field.name, event.value, event.is_typing)

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        draft = self.session.draft
        self._draft_typed_in_source = draft.with_document(draft.source.with_text(event.value))
        self.session.edit(self._draft_typed_in_source, SOURCE, event.is_typing)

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

    def action_line_history(self) -> None:
        from persona_tui.ui.timeline.line_history import show_history_at_cursor

        box, document = self.editor, self.session.draft.document
        if isinstance(box, TextBox) and not document.error:
            field = None if self.in_source else self.field
            self.app.start_flow(show_history_at_cursor, self.app, document, field, box.cursor_location)
        else:
            self.app.notify("That works on an instruction in a valid draft.")

    def action_compare(self) -> None:
        from persona_tui.ui.chat import compare_without

        assert isinstance(self.editor, TextBox)  # Only a box holds instructions.
        self.app.start_flow(compare_without, self.app, self.field, self.editor.cursor_location)

    def action_templates(self) -> None:
        from persona_tui.ui.flows.templates import manage_templates

        self.app.start_flow(manage_templates, self.app)

    def action_open_editor(self) -> None:
        from persona_tui.ui.flows.external_editor import edit_draft

        if self._check_form_is_writable():
            self.app.start_flow(edit_draft, self.app, self._cursor_line())

    def _cursor_line(self) -> int:
        """Return the line of the source that the cursor is on, or that holds the text it is on."""
        box = self.editor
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
        for box in self.query(TextBox):
            box.last_change = None
        self.session.set_draft(draft)
        if not self.in_source and (field != self.field.name or self.editor.has_focus):
            self.reveal(field)
        if isinstance(self.editor, TextBox) and self.editor.last_change:
            self.editor.move_cursor(self.editor.last_change)
            if self.outline:
                self.outline.follow_editor()

    # Showing the draft

    def show(self) -> None:
        draft, link = self.session.draft, self.session.template_link
        self._run_scenarios()
        if draft is not self._shown_draft:
            is_first, self._shown_draft = self._shown_draft is None, draft
            if draft is not self._draft_typed_in_source:
                if error := draft.source.error:
                    self.reveal(SOURCE, error.line or 1)
                else:
                    self._show_editor()
            self._show_sidebar(at_once=is_first)
            self._search()
            file, budget = self.session.file, self.state.settings.budget

            def find() -> tuple[list[Finding], list[Risk]]:
                return find_problems(file, draft, budget), find_risks(draft)

            compute_in_thread(self, "findings", find, lambda found: self._set_findings(*found), debounce=True)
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
            self.form.show_badges(self.session.draft, self.session.overrides, [*self._findings, *self._risks])
        self._show_help()

    def _show_help(self) -> None:
        self.help.display = not (self.find_bar and self.find_bar.display)
        is_in_prose = self.editor is self._prose_box()
        findings: Sequence[Finding | Risk]
        if self.in_source:
            findings, help = self._findings, _SOURCE_HELP
        else:
            findings = [*self._findings, *self._risks]
            own = (finding for finding in findings if finding.field == self.field.name)
            # In prose, those that have a line are shown under it.
            findings = [finding for finding in own if not is_in_prose or finding.field_line is None]
            help = self.field.help
        rows = [text_row(help)]
        if findings:
            rows = [Row([finding_cell(findings[0], with_line=self.in_source)])]
        elif is_in_prose and self.session.draft.values[self.field.name]:
            rows = [Row([self._legend()])]
        if not self.in_source and self.field.name in self.session.overrides:
            key = self.app.keymap.label("edit.revert_override") or self.app.keymap.label("app.palette")
            rows.append(text_row(f"◆ Overrides the template. {key} reverts it.", "number"))
        self.help.set_class(is_in_prose, "-short")
        self.help.show(rows)

    def _legend(self) -> Cell:
        up, down, remove = (self.app.keymap.short_label(f"prose.{name}") for name in _PROSE_ACTIONS)
        keys = [(f"{up} {down}", "accent"), (" move  ", "muted"), (remove, "accent"), (" remove   ", "muted")]
        return joined(
            *keys, ("◆", "number"), (" boundary  ", "muted"), ("▌", "warning"), ("changed", "muted")
        )

    def _show_sidebar(self, at_once: bool = False) -> None:
        """Show the prompt if the section is in it, and else the access. Prose also gets its outline."""
        draft, box = self.session.draft, self._prose_box()
        edited = sum(len(item) for value in draft.edits.values() for item in items_of(value))
        size = len(draft.source.text) + edited
        if at_once and size < _MAX_OPENED_AT_ONCE:
            size = 0  # Otherwise the panes would appear, and move the text, a moment after it.
        if box and not draft.source.error:
            from persona_tui.ui.edit.prose import analyse

            def analysed() -> tuple["Analysis", list[str], PromptDiff | None]:
                return analyse(draft, box.field.name), access_summary(draft), prompt_diff(draft, box.field)

            compute_by_size(self, "sidebar", analysed, lambda found: self._show_prose(box, *found), size)
            return
        is_about_access = not (self.in_source or self.form.in_prompt or draft.source.error)
        self._access_facts = access_summary(draft) if is_about_access and draft.format.tools else ()
        self.access.show_access(self._access_facts, self._findings)
        if is_about_access:
            self.workers.cancel_group(self, "sidebar")
            self._show_panels(*([self.access] if self._access_facts else []))
            return
        self._show_panels(self.prompt)
        compare = partial(prompt_diff, draft)
        if self.in_source and draft is self._draft_typed_in_source:
            compute_in_thread(self, "sidebar", compare, self.prompt.show_prompt, debounce=True)
        else:
            compute_by_size(self, "sidebar", compare, self.prompt.show_prompt, size)

    def _show_prose(
        self, box: "ProseBox", analysis: "Analysis", facts: list[str], changes: PromptDiff | None
    ) -> None:
        assert self.outline and changes
        box.show_line_marks(analysis.marks)
        self.outline.show_analysis(analysis)
        self._access_facts, self._tokens = facts, analysis.tokens
        self.access.show_access(facts, self._findings)
        self.prompt.show_prompt(changes)
        differs = changes.prompt.text.strip() not in (FOLDED, "")
        has_room = not analysis.outline or self._is_tall
        wanted = {self.outline: analysis.outline, self.access: facts, self.prompt: differs and has_room}
        self._show_panels(*(panel for panel, is_wanted in wanted.items() if is_wanted))

    def _show_panels(self, *panels: Widget) -> None:
        for widget in (self.outline, self.access, self.prompt):
            if widget and widget.display != (widget in panels):
                if widget.has_focus:
                    self.enter()
                widget.display = widget in panels
        if self.sidebar.display != bool(panels):
            self.sidebar.display = bool(panels)
        self.sidebar.set_class(self._prose_box() is not None, "-beside-prose")
        self.set_class(panels == (self.access,), "-stacked")  # Its few lines would leave a column empty.
        self.prompt.set_class(self.outline in panels, "-short")
        if self.prompt.border_title != (title := "Whole prompt" if self._prose_box() else "Prompt"):
            self.prompt.border_title = title
        self._show_status()

    def _focus_changed(self) -> None:
        self.form.show_focus()
        self._show_help()
        self.post_message(self.ActionsChanged())  # They depend on the active field, which is now known.
        if self.screen.focused is self.form.active.editor:
            self.prompt.scroll_to_field(self.field.name)

    # Problems and scenarios, which are checked in the background

    def _run_scenarios(self) -> None:
        draft, scenarios = self.session.draft, self.session.scenarios
        inputs = None
        if scenarios and not draft.source.error:
            inputs = (draft, scenarios, self.app.routing_status, self.session.is_shaping)
        if inputs == self._scenario_inputs:
            return
        from persona_tui.ui.scenarios.pane import runner_factory

        self._scenario_inputs, new_runner = inputs, runner_factory(self.app)

        def run() -> list[str]:
            return [new_runner().run(scenario).status for scenario in scenarios] if inputs else []

        compute_in_thread(self, "scenarios", run, self._set_scenario_statuses, debounce=True)

    def _set_findings(self, findings: Sequence[Finding], risks: Sequence[Risk]) -> None:
        if (findings, risks) != (self._findings, self._risks):
            self._findings, self._risks = findings, risks
            self.access.show_access(self._access_facts, findings)
            self._show_badges()
            self._show_status()
        if self.outline:
            self.outline.box.show_findings([*findings, *risks])

    def _set_scenario_statuses(self, statuses: Sequence[str]) -> None:
        self._scenario_statuses = statuses
        self._show_status()

    def _show_status(self) -> None:
        link = self.session.template_link
        status = status_line(self.app.keymap, self._findings, self._scenario_statuses, link)
        if self.outline and self._prose_box() and not (self.outline.display or self.prompt.display):
            status += f"{' · ' if status else ''}≈{self._tokens:,} tokens"
        set_subtitle(self.frame, status)
