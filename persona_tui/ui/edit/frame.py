"""The frame that shows one view at a time: a section of the form, or the source."""

from typing import TYPE_CHECKING

from textual.containers import Vertical

from persona_tui.ui.edit.dropped_line import DroppedLine
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.help_line import HelpLine
from persona_tui.ui.edit.sections import Sections
from persona_tui.ui.edit.source_box import SourceBox
from persona_tui.ui.widgets.labels import view_tabs

if TYPE_CHECKING:
    from persona_tui.ui.edit.prose_box import ProseBox

_BORDER_WIDTH = 4  # The cells of the top border that the tabs cannot use.


class EditorFrame(Vertical):
    """Its views are the sections, then the source. A section's form is built on its first visit."""

    def __init__(self, sections: Sections, language: str) -> None:
        self.sections = sections
        self.forms = {0: sections.new_form(0)}
        self.source = SourceBox(language)
        self.help_line = HelpLine()
        self.dropped_line = DroppedLine()
        super().__init__(
            self.forms[0], self.source, self.help_line, self.dropped_line, id="editor", classes="frame"
        )
        self.source.display = False
        self.in_source = False
        self.section = 0  # While the source is shown, this is the section that was shown before it.
        self.source_view = len(sections)
        self.titles = [*sections.titles, "Source"]
        self.border_title = view_tabs(self.titles, self.view)

    @property
    def view(self) -> int:
        return self.source_view if self.in_source else self.section

    @property
    def form(self) -> Form:
        return self.forms[self.section]

    @property
    def prose_box(self) -> "ProseBox | None":
        """The editor for prose, if the current view has one."""
        return None if self.in_source else self.form.prose_box

    async def build_section(self, section: int) -> None:
        if section not in self.forms:
            form = self.sections.new_form(section)
            form.display = False
            await self.mount(form, before=self.source)
            self.forms[section] = form

    def show_view(self, view: int, field_name: str) -> None:
        """Show the source, or a section that is built. If the section has the field, make that active."""
        self.in_source = view == self.source_view
        if not self.in_source:
            self.section = view
            self.form.active = self.form.rows.get(field_name, self.form.active)
        for section, form in self.forms.items():
            form.display = section == view
        self.source.display = self.in_source
        self.show_tabs()

    def show_tabs(self) -> None:
        room = max(0, self.size.width - _BORDER_WIDTH)
        self.border_title = view_tabs(self.titles, self.view, room)
