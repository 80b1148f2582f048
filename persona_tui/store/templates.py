"""Templates: finding them, and how a persona differs from the one that it follows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import PROSE, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.store.disk import read_file
from persona_tui.store.history.revisions import IMPORTED, existing_history
from persona_tui.store.locations import templates_folder

INHERITED = [field.name for field in COMMON_FIELDS if field.editable]
_STARTERS = Path(__file__).with_name("starters")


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
    """Return where the user's template of this name is, or would be."""
    return templates_folder() / f"{slug_of(name)}.yaml"


def starter(name: str) -> Template | None:
    return _read(_STARTERS / template_path(name).name)


def lookup(name: str) -> Template | None:
    """Return the user's template of this name, else the starter."""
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
    return None if data is None else Template(path.stem, path, Document.from_bytes(default_format(), data))


@dataclass(frozen=True)
class Link:
    """How a persona stands to the template that it follows."""

    name: str
    latest: Values | None
    """None if the template is gone or broken."""
    applied: Values
    """The template as it was when it was last applied."""
    pinned: Sequence[str] = ()
    """The recorded overrides, if no state of the template is left to check them against."""

    def overrides(self, values: Values) -> tuple[str, ...]:
        return tuple(name for name in INHERITED if name in self.pinned or values[name] != self.applied[name])

    def updates(self, values: Values) -> Values:
        """Return what re-applying the template would change."""
        latest, overrides = self.latest or values, self.overrides(values)
        return {
            name: latest[name] for name in INHERITED if name not in overrides and latest[name] != values[name]
        }

    def findings(self, document: Document) -> list[Finding]:
        line = document.line_of(TEMPLATE_NAME)
        if self.latest is None:
            message = f"the template {self.name} is missing or broken; save it again, or remove `template`"
            return [Finding(LintRule.TEMPLATE_MISSING, message, line)]
        if updates := self.updates(document.values):
            message = f"an update is waiting for {', '.join(updates)}; run `template apply {self.name}`"
            return [Finding(LintRule.TEMPLATE_UPDATE, message, line)]
        return []


def link_of(document: Document, real_path: Path) -> Link | None:
    """Return a persona's link, if it has one. The state applied is the one that its last save fits best."""
    if not (name := str(document.values.get(TEMPLATE_NAME) or "")):
        return None
    last = next(_revisions(real_path, saves_only=True), document)
    saved = last.values if last.values[TEMPLATE_NAME] == name else document.values
    recorded = items_of(saved[TEMPLATE_OVERRIDES])
    template = lookup(name)
    latest = template.document.values if template and not template.document.error else None
    best, fewest = None, len(INHERITED) + 1
    for state in _states(name, latest):
        differences = sum(saved[field] != state[field] for field in INHERITED if field not in recorded)
        if differences < fewest:
            best, fewest = state, differences
        if not fewest:
            break
    return Link(name, latest, best) if best else Link(name, latest, saved, recorded)


def _states(name: str, latest: Values | None) -> Iterator[Values]:
    """Yield the states that a template has had, newest first."""
    if latest:
        yield latest
    yield from (past.values for past in _revisions(template_path(name)))
    if built_in := starter(name):
        yield built_in.document.values


def _revisions(path: Path, saves_only: bool = False) -> Iterator[Document]:
    """Yield a file's valid revisions, newest first."""
    with suppress(PersonaError), existing_history(path) as history:
        if not history:
            return
        for revision in reversed(history.revisions()):
            if not (saves_only and revision.action in IMPORTED):
                document = Document.from_bytes(default_format(), history.content(revision))
                if not document.error:
                    yield document
