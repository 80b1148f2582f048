"""The form for a section whose main field is a page of prose."""

from collections.abc import Sequence

from persona_tui.model.fields import Field
from persona_tui.ui.edit.field_row import FieldRow
from persona_tui.ui.edit.form import Form
from persona_tui.ui.edit.prose_box import ProseBox


class ProseForm(Form):
    """The prose fills it. The section's other fields, such as a description, each get a row above."""

    def __init__(self, fields: Sequence[Field]) -> None:
        long_fields = [field for field in fields if field.is_long]
        short_fields = [field for field in fields if not field.is_long]
        self.prose_box = ProseBox(long_fields[0])
        super().__init__(short_fields + long_fields, note=None)
        self.active = self.rows[long_fields[0].name]
        self.active.add_class("-prose-row")
        self.active.set_class(len(fields) > 1, "-ruled")

    def new_row(self, field: Field) -> FieldRow:
        if field.is_long:
            return FieldRow(field, self.prose_box)
        return FieldRow(field, is_inline=True)
