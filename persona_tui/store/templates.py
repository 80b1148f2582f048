"""Finding templates: the user's own, and the starters that come with the program."""

from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import PROSE
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.store.disk import read_file
from persona_tui.store.locations import templates_folder

_STARTERS = Path(__file__).with_name("starters")


class Template(NamedTuple):
    name: str
    path: Path
    document: Document

    @property
    def is_starter(self) -> bool:
        return self.path.parent == _STARTERS

    @property
    def summary(self) -> str:
        if error := self.document.error:
            return f"broken on line {error.line or 1}: {error.problem}"
        return str(self.document.values["profile.role"] or self.document.values[PROSE])


def template_name(given: str) -> str:
    name = slug_of(given, "")
    if not name:
        raise PersonaError(f"{quoted(given)} cannot name a template", "use some Latin letters or digits")
    return name


def template_path(name: str) -> Path:
    """Return where the user's template of this name is, or would be."""
    return templates_folder() / f"{slug_of(name)}.yaml"


def starter(name: str) -> Template | None:
    return _read(_STARTERS / template_path(name).name)


def lookup(name: str) -> Template | None:
    """Return the user's template of this name, else the starter."""
    return _read(template_path(name)) or starter(name)


def find_template(name: str) -> Template:
    """Return a template. Raise PersonaError if it is missing or broken."""
    template = lookup(template_name(name))
    if template is None:
        names = ", ".join(template.name for template in all_templates())
        raise PersonaError(f"there is no template {quoted(name)}", f"choose from {names}")
    with located(template.path):
        if template.document.error:
            raise template.document.error
    return template


def all_templates() -> list[Template]:
    """Return the user's templates and the starters, sorted by name."""
    names: set[str] = set()
    for folder in (_STARTERS, templates_folder()):
        names.update(path.stem for path in folder.glob("*.yaml"))
    templates = []
    for name in sorted(names):
        if name != slug_of(name):
            continue  # No template name leads to this file.
        if template := lookup(name):
            templates.append(template)
    return templates


def _read(path: Path) -> Template | None:
    data = read_file(path)
    if data is None:
        return None
    return Template(path.stem, path, Document.from_bytes(default_format(), data))
