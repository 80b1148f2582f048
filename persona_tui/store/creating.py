"""Making a new persona in a folder of its own."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.formats.native import FILE_NAME, NATIVE
from persona_tui.model.assigning import editable_field
from persona_tui.model.errors import PersonaError
from persona_tui.model.slugs import slug_of
from persona_tui.store.agents import refuse_agents
from persona_tui.store.disk import explained, make_folder
from persona_tui.store.locations import data_folder, expanded
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving import Change, Saved
from persona_tui.store.templating import based_on, remembered


def create_persona(
    name: str,
    folder: str | None,
    template_name: str | None,
    edit: Callable[[Document], Document],
    note: str = "",
) -> tuple[PersonaFile, Saved]:
    refuse_agents()
    if not name.strip():
        raise PersonaError("a persona needs a name", "give one, as in: new Ada")
    editable_field(NATIVE.fields, "name").accept(name)
    blank = Document(NATIVE, NATIVE.default_text())
    if template_name is None:
        own = {"name": name, "identity_description": f"{name} is a helpful assistant."}
        change = Change(edit(blank.with_values(own)), note=note)
    else:
        template = remembered(template_name)
        edited = edit(based_on(template, blank, {"name": name}))
        note = note or f"created from the template {template.name}"
        change = Change(
            based_on(template, edited, edited.values), "template", note, {"template": template.name}
        )
    home = _claim((data_folder() if folder is None else expanded(folder)) / "personas", slug_of(name))
    file = PersonaFile(home / FILE_NAME)
    try:
        return file, file.save(lambda *_: change)
    except PersonaError:
        with suppress(OSError):
            home.rmdir()
        raise


def _claim(parent: Path, slug: str) -> Path:
    """Making the folder is what claims a slug, so two at once cannot get the same."""
    with explained(parent, "create a folder in it"):
        make_folder(parent)
        for number in itertools.count(1):
            folder = parent / (slug if number == 1 else f"{slug}-{number}")
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
                break
    return folder
