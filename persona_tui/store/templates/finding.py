"""Finding templates: the starters, and the user's own, which are native files in the data folder."""

from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.formats.native import NATIVE
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import PROSE
from persona_tui.model.slugs import slug_of
from persona_tui.model.wording import quoted
from persona_tui.store.disk import read_file
from persona_tui.store.locations import templates_folder

_STARTERS = Path(__file__).parents[2] / "model" / "starters"


@dataclass(frozen=True)
class Template:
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
    if not (name := slug_of(given, "")):
        raise PersonaError(f"{quoted(given)} cannot name a template", "use some Latin letters or digits")
    return name


def template_path(name: str) -> Path:
    """Where the user's template of this name is, or would be."""
    return templates_folder() / f"{slug_of(name)}.yaml"


def starter(name: str) -> Template | None:
    return _read(_STARTERS / template_path(name).name)


def lookup(name: str) -> Template | None:
    """The user's own hides a starter of the same name."""
    return _read(template_path(name)) or starter(name)


def find_template(name: str) -> Template:
    template = lookup(template_name(name))
    if template is None:
        names = ", ".join(template.name for template in all_templates())
        raise PersonaError(f"there is no template {quoted(name)}", f"choose from {names}")
    with located(template.path):
        if template.document.error:
            raise template.document.error
    return template


def all_templates() -> list[Template]:
    names = {path.stem for folder in (_STARTERS, templates_folder()) for path in folder.glob("*.yaml")}
    return [template for name in sorted(names) if name == slug_of(name) and (template := lookup(name))]


def _read(path: Path) -> Template | None:
    data = read_file(path)
    return None if data is None else Template(path.stem, path, Document.from_bytes(NATIVE, data))
