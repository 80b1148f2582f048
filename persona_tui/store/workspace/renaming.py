"""Which folder a persona belongs in once its name has changed."""

import os
from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.slugs import slug_of
from persona_tui.model.wording import quoted
from persona_tui.store.reader import PersonaReader
from persona_tui.store.saving import Change
from persona_tui.store.workspace.layout import Workspace, free_name

RENAME, CONVERT = "rename", "convert"


def rehomed(file: PersonaReader, old: Document | None, change: Change) -> Change:
    """In a Bastion workspace the folder always follows the name. Elsewhere it does so for a rename."""
    bastion, new, folder = Workspace.of_bastion(file), change.document, file.real_path.parent
    is_asked = change.action == RENAME and file.owns_folder and Workspace.around(file.real_path)
    if old is None or old.error or change.action == CONVERT or not (bastion or is_asked):
        return change
    before, wanted = (slug_of(side.persona.name) for side in (old, new))
    if before == wanted or not new.persona.name.strip():
        return change
    if bastion:
        bastion.roster()  # A broken USER.md refuses the rename now, rather than being left behind by it.
    given = new.values.get("slug")
    if given and given != old.values.get("slug"):
        wanted = slug_of(str(given))  # An earlier revision goes back to the folder that it had.
    slug = free_name(wanted, lambda name: name != folder.name and os.path.lexists(folder.with_name(name)))
    return replace(change, document=new.with_values({"slug": slug} if given else {}), slug=slug)


def name_left_behind(old: Document, new: Document) -> list[str]:
    """The prose is the author's, so an old name in it is pointed out and not replaced."""
    was, now = old.persona.name.strip(), new.persona
    is_left = was and was != now.name and was in now.identity_description.replace(now.name or was, "")
    return [f"Its prose still says {quoted(was)}."] if is_left else []
