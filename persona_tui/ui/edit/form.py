"""The form, made from the format's table of fields."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget

from persona_tui.formats.base import Finding
from persona_tui.model.fields import Field
from persona_tui.store.draft import Draft
from persona_tui.ui.edit.boxes import FieldBox, ListBox, OnEdit
from persona_tui.ui.widgets.cells import clickable, plain

_TOOLS = {"+ add": "append_item", "↑": "move_up", "↓": "move_down", "✕": "remove_item"}


class FieldHead(Widget):
    """A field's label and marks and, for a list, its buttons."""

    def __init__(self, box: FieldBox) -> None:
        super().__init__()
        self.auto_links = False
        self.box = box
        self.marks: dict[str, bool] = {}

    def mark(self, **marks: bool) -> None:
        if self.marks | marks != self.marks:
            self.marks |= marks
            self.refresh()

    def render(self) -> Content:
        is_active = self.marks.get("active")
        label = plain(f"{'▸' if is_active else ' '}{self.box.field.label}", "bold $text-primary")
        label += plain(" ● changed", "$text-warning") if self.marks.get("changed") else ""
        label += plain(" (default)", "$foreground 72%") if self.marks.get("default") else ""
        label += (
            clickable(plain(" ⚠", "$text-warning"), "screen.problems") if self.marks.get("problem") else ""
        )
        if not isinstance(self.box, ListBox):
            return label
        shown = list(_TOOLS.items())[:: 1 if is_active else len(_TOOLS)]
        look = "$text-accent" if is_active else "$foreground 55%"
        tools = Content().join(
            clickable(plain(f" {sign} ", look), f"tool({name!r})") for sign, name in [*shown[1:], shown[0]]
        )
        return label + tools.pad_left(max(0, self.size.width - label.cell_length - tools.cell_length))

    def on_click(self) -> None:
        self.screen.set_focus(self.box, scroll_visible=False)

    async def action_tool(self, name: str) -> None:
        self.screen.set_focus(self.box, scroll_visible=False)
        await self.box.run_action(name)


class FieldRow(Vertical):
    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__()
        self.box = ListBox(field, on_edit) if field.is_list else FieldBox(field, on_edit)
        self.head = FieldHead(self.box)

    def compose(self) -> ComposeResult:
        yield from (self.head, self.box)

    def on_resize(self) -> None:
        self.keep_in_view()

    def keep_in_view(self) -> None:
        if self.screen.focused is self.box:
            self.scroll_visible(animate=False)


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    def __init__(self, fields: Sequence[Field], on_edit: OnEdit) -> None:
        self.rows = {field.name: FieldRow(field, on_edit) for field in fields if field.editable}
        super().__init__(*self.rows.values())
        self.active = next(iter(self.rows.values()))

    def show(self, draft: Draft) -> None:
        values = draft.values
        for name, row in self.rows.items():
            row.box.show_value(values[name])
            row.head.mark(changed=draft.is_changed(name), default=draft.is_default(name))

    def show_findings(self, findings: Sequence[Finding]) -> None:
        troubled = {finding.field for finding in findings}
        for name, row in self.rows.items():
            row.head.mark(problem=name in troubled)

    def follow_focus(self) -> None:
        for row in self.rows.values():
            row.head.mark(active=self.screen.focused is row.box)
            if self.screen.focused is row.box:
                self.active = row
                self.call_after_refresh(row.keep_in_view)
