"""The line below the editor. It shows the active field's first problem, or else help."""

from collections.abc import Sequence

from textual import getters

from persona_tui.model.fields import TOOLSET, Field
from persona_tui.model.findings import Finding
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.problems import Risk, finding_cell
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView

_SOURCE_HELP = "The file as it will be saved. The form follows what you type here."


class HelpLine(TextView, can_focus=False):
    app = getters.app(BaseApp)

    def __init__(self) -> None:
        super().__init__(id="field-help")

    def show_for_source(self, findings: Sequence[Finding]) -> None:
        self.set_class(False, "-short")
        if findings:
            self.show([Row([finding_cell(findings[0])])])
        else:
            self.show([text_row(_SOURCE_HELP)])

    def show_for_field(self, field: Field, problems: Sequence[Finding | Risk], is_prose: bool) -> None:
        session = self.app.session
        if problem := _first_problem(field, problems, is_prose):
            rows = [Row([finding_cell(problem, with_line=False)])]
        elif is_prose and session.draft.values[field.name]:
            rows = [Row([self._prose_legend()])]
        else:
            rows = [text_row(field.help)]
        if field.name == TOOLSET and (hints := self._tool_hints()):
            rows.append(Row([joined(*hints)]))
        if field.name in session.overrides:
            key = self.app.keymap.label("edit.revert_override") or self.app.keymap.label("app.palette")
            rows.append(text_row(f"◆ Overrides the template. {key} reverts it.", "number"))
        self.set_class(is_prose, "-short")
        self.show(rows)

    def _tool_hints(self) -> list[Piece]:
        draft = self.app.session.draft
        key_of = self.app.keymap.short_label
        hints = []
        if draft.format.tools:
            hints.append((key_of("edit.pick_tools"), "accent"))
            hints.append((f" picks from {draft.format.label}'s tools  ", "muted"))
        if not draft.values[TOOLSET]:
            other_state = "no tool" if draft.values[TOOLSET] is None else "every tool"
            hints.append((key_of("list.remove_item"), "accent"))
            hints.append((f" allows {other_state}", "muted"))
        return hints

    def _prose_legend(self) -> Cell:
        key_of = self.app.keymap.short_label
        return joined(
            (key_of("prose.move_up"), "accent"),
            (" up  ", "muted"),
            (key_of("prose.move_down"), "accent"),
            (" down  ", "muted"),
            (key_of("prose.remove_item"), "accent"),
            (" remove   ", "muted"),
            ("◆", "number"),
            (" boundary  ", "muted"),
            ("▌", "warning"),
            ("changed", "muted"),
        )


def _first_problem(field: Field, problems: Sequence[Finding | Risk], is_prose: bool) -> Finding | Risk | None:
    for problem in problems:
        is_shown_under_its_line = is_prose and problem.field_line is not None
        if problem.field == field.name and not is_shown_under_its_line:
            return problem
    for problem in problems:
        if isinstance(problem, Risk) and not problem.field:  # It is about a key that only the source shows.
            return problem
    return None
