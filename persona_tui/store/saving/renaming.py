"""What a save does when it changes the persona's name."""

import os
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change
from persona_tui.store.workspace import RosterFile, Workspace, free_name

# Actions of a Change.
RENAME = "rename"
CONVERT = "convert"


def with_new_folder(file: PersonaReader, change: Change, old: Document | None) -> Change:
    """Have the persona's folder follow a new name: always if a roster lists it, else only for a rename."""
    new = change.document
    if old is None or old.error or new.error or change.action == CONVERT:
        return change
    roster = RosterFile.of(file)
    is_rename_in_workspace = change.action == RENAME and file.owns_folder and Workspace.around(file.real_path)
    if not (roster or is_rename_in_workspace):
        return change
    wanted_slug = slug_of(new.persona.name)
    if wanted_slug == slug_of(old.persona.name) or not new.persona.name.strip():
        return change
    if roster:
        roster.read()  # A broken roster refuses the rename now, before anything has moved.
    slug_in_file = new.values.get("slug")
    if slug_in_file and slug_in_file != old.values.get("slug"):
        wanted_slug = slug_of(str(slug_in_file))  # An earlier revision goes back to the folder that it had.

    folder = file.real_path.parent
    slug = free_name(
        wanted_slug, lambda name: name != folder.name and os.path.lexists(folder.with_name(name))
    )
    new_values = {"slug": slug} if slug_in_file else {}
    return replace(change, document=new.with_values(new_values), slug=slug)


def old_name_notices(old: Document, new: Document) -> list[str]:
    """Point out an old name in the prose. It is not replaced, as the prose is the author's."""
    old_name = old.persona.name.strip()
    new_name = new.persona.name
    if not old_name or old_name == new_name:
        return []
    # The new name may contain the old one.
    prose = new.persona.identity_description.replace(new_name or old_name, "")
    if old_name in prose:
        return [f"Its prose still says {quoted(old_name)}."]
    return []
