"""How a format's fields are divided into the sections of the form."""

from persona_tui.formats.base import Format
from persona_tui.model.fields import Kind
from persona_tui.ui.edit.form import Form


class Sections:
    """A section is known by its index in `names`. A section of prose comes first."""

    def __init__(self, file_format: Format) -> None:
        self._format = file_format
        self.fields = {field.name: field for field in file_format.fields if field.editable}
        prose_first = sorted(self.fields.values(), key=lambda field: not field.is_long)
        self.names = list(dict.fromkeys(field.section for field in prose_first))
        self.titles = [self._title(name) for name in self.names]
        self.fields_in_order = sorted(
            self.fields.values(), key=lambda field: (self.names.index(field.section), field.is_long)
        )

    def __len__(self) -> int:
        return len(self.names)

    def index_of(self, field_name: str) -> int | None:
        """Return the section that a field is edited in, if there is one.

        A field that is derived from another, such as a card's constant lore, has that field's section.
        """
        for field in self._format.fields:
            if field.name == field_name and field.section in self.names:
                return self.names.index(field.section)
        return None

    def new_form(self, index: int) -> Form:
        name = self.names[index]
        fields = [field for field in self.fields.values() if field.section == name]
        note = self._format.notes.get(name)
        # The special forms are imported on first use, so that they do not delay the first paint.
        if fields[0].kind is Kind.RECORDS:
            from persona_tui.ui.edit.entries import EntriesForm

            return EntriesForm(fields[0], note)
        if any(field.is_long for field in fields):
            from persona_tui.ui.edit.prose_form import ProseForm

            return ProseForm(fields)
        return Form(fields, note)

    def _title(self, section_name: str) -> str:
        """A section of prose takes the label of its prose field."""
        for field in self.fields.values():
            if field.section == section_name and field.is_long:
                return field.label
        return section_name
