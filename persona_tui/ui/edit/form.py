"""The form for one section, made from the format's table of fields."""

from collections.abc import Collection, Sequence

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.formats.base import Ability, Finding
from persona_tui.model.fields import Field, Kind
from persona_tui.store.drafts import Draft
from persona_tui.ui.edit.boxes import DocumentBox, FieldBox, ListBox, ModesBox, OnEdit
from persona_tui.ui.edit.dials import Choice, Dial, Slider, Switch
from persona_tui.ui.widgets.cells import clickable, plain

_EDITORS: dict[Kind, type[FieldBox] | type[Dial]] = {
    Kind.LINE: FieldBox,
    Kind.PROSE: FieldBox,
    Kind.WORDS: ListBox,
    Kind.SENTENCES: ListBox,
    Kind.MODES: ModesBox,
    Kind.LEVEL: Slider,
    Kind.SWITCH: Switch,
    Kind.CHOICE: Choice,
}
_TOOLS = {"↑": "move_up", "↓": "move_down", "✕": "remove_item"}
# A sign, the words that follow it where there is room, its look, and what a click on it does.
_MARKS = {
    "changed": ("●", "changed", "$text-warning", ""),
    "override": ("◆", "override", "$text-accent", "screen.do('edit.revert_override')"),
    "default": ("", "(default)", "$foreground 72%", ""),
    "unsent": ("", "(not in the prompt)", "$foreground 72%", ""),
    "problem": ("⚠", "", "$text-warning", "screen.problems"),
}


class FieldHead(Widget):
    """A field's label and marks and, for a list, its buttons."""

    def __init__(self, box: FieldBox | Dial, is_beside: bool) -> None:
        super().__init__()
        self.auto_links = False
        self.box = box
        self.is_beside = is_beside
        self.marks: dict[str, bool] = {}

    def mark(self, **marks: bool) -> None:
        if self.marks | marks != self.marks:
            self.marks |= marks
            self.refresh()

    def render(self) -> Content:
        is_active = self.marks.get("active")
        weight = "" if self.is_beside and not is_active else "bold "
        label = plain(f"{'▸' if is_active else ' '}{self.box.field.label}", f"{weight}$text-primary")
        tools = Content()
        if isinstance(self.box, ListBox):
            look = "$text-accent" if is_active else "$foreground 55%"
            for sign, name in ({**(_TOOLS if is_active else {}), "+ add": "append_item"}).items():
                tools += clickable(plain(f" {sign} ", look), f"tool({name!r})")
        room = self.size.width - tools.cell_length
        head = label + self._signs(with_words=not self.is_beside)
        head = head if head.cell_length <= room else label + self._signs(with_words=False)
        return head + tools.pad_left(max(0, room - head.cell_length))

    def _signs(self, with_words: bool) -> Content:
        signs = Content()
        for name, (sign, words, look, action) in _MARKS.items():
            if self.marks.get(name) and (text := f"{sign} {words * with_words}".strip()):
                gap = " " if with_words or not signs else ""
                signs += plain(gap) + (clickable(plain(text, look), action) if action else plain(text, look))
        return signs

    def on_mouse_down(self) -> None:
        self.screen.set_focus(self.box, scroll_visible=False)

    async def action_tool(self, name: str) -> None:
        await self.box.run_action(name)


class FieldRow(Container):
    def __init__(self, field: Field, on_edit: OnEdit, is_unsent: bool) -> None:
        # The optional fields are many, so those of one line stand beside their labels.
        is_beside = field.is_optional and not (field.is_list or field.kind is Kind.PROSE or is_unsent)
        super().__init__(classes=f"-beside -{field.kind.name.lower()}" if is_beside else "")
        self.set_class(field.is_long, "-is_long")
        self.box = (DocumentBox if field.is_long else _EDITORS[field.kind])(field, on_edit)
        self.head = FieldHead(self.box, is_beside)
        self.head.marks["unsent"] = is_unsent

    def compose(self) -> ComposeResult:
        yield from (self.head, self.box)

    def on_resize(self) -> None:
        self.keep_in_view()

    def keep_in_view(self) -> None:
        if self.screen.focused is self.box:
            self.scroll_visible(animate=False)


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    def __init__(self, fields: Sequence[Field], on_edit: OnEdit, note: str | None) -> None:
        super().__init__(
            classes="-long" if any(field.clamps and field.kind is Kind.LEVEL for field in fields) else ""
        )
        self.set_class(any(field.is_long for field in fields), "-is_long")
        # Where no field is in the prompt, the section's note says so once.
        self.in_prompt = any(field.in_prompt for field in fields)
        self.rows = {f.name: FieldRow(f, on_edit, self.in_prompt and not f.in_prompt) for f in fields}
        self.note = note or ("" if self.in_prompt else "None of this is in the prompt.")
        self.active = next(iter(self.rows.values()))

    def compose(self) -> ComposeResult:
        group = ""
        if self.note:
            yield Static(plain(self.note), classes="section-note")
        for row in self.rows.values():
            if row.box.field.group != group:
                group = row.box.field.group
                yield Static(plain(group), classes="group" if group else "group -end")
            yield row

    def show(self, draft: Draft, overrides: Collection[str], findings: Sequence[Finding]) -> None:
        values, troubled = draft.values, {finding.field for finding in findings}
        for name, row in self.rows.items():
            row.box.show_value(values[name])
            is_default = (
                draft.source.format.has(Ability.DEFAULTS)
                and not row.box.field.is_optional
                and draft.is_default(name)
            )
            row.head.mark(changed=draft.is_changed(name), override=name in overrides)
            row.head.mark(default=is_default, problem=name in troubled)

    def on_resize(self) -> None:
        self.active.keep_in_view()

    def follow_focus(self) -> None:
        for row in self.rows.values():
            row.head.mark(active=self.screen.focused is row.box)
            if self.screen.focused is row.box:
                self.active = row
                self.call_after_refresh(row.keep_in_view)
