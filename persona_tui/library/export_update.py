"""Bringing a copy up to date: a conversion that changes only the prompt and description of a file."""

from dataclasses import replace

from persona_tui.edits.carrying import SHARED_FIELDS, with_margins_of
from persona_tui.edits.named_edits import Edits
from persona_tui.formats.document import Document
from persona_tui.library.edit import plan_file
from persona_tui.library.export import Export
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Value
from persona_tui.render.conversion import Conversion, reference_warnings


def as_update(export: Export, source: Document, force: bool) -> Export:
    """Turn an export to a file that exists into an update. A generated file needs `force`."""
    copy = export.file.load()
    new_values: dict[str, Value] = {}
    for name in SHARED_FIELDS:
        # A description that was only made up for the conversion must not replace a real one.
        if source.values.get(name):
            new_text = str(export.conversion.document.values[name])
            new_values[name] = with_margins_of(str(copy.values[name] or ""), new_text)
    change = plan_file(export.file, copy, Edits(values=new_values, force=True))
    remarks = [*change.warnings, *reference_warnings(source, change.after)]
    remarks += [str(flag) for flag in change.flags if flag.is_risk]
    if mark := change.generated:
        if not force:
            raise PersonaError(mark.statement, f"{mark.advice}, or give --force", path=export.file.path)
        remarks.append(mark.warning)
    return replace(export, conversion=Conversion(change.after, remarks=tuple(remarks)), is_update=True)
