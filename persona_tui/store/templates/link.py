"""How a persona stands to its template: what it overrides, and what an update would bring. Writes nothing.

The file names its template, but not which state of it was applied. That state is found among those in the
template's history, as the one that fits the persona's last save. What differs from it is an override, however
it came about; what has changed in the template since is an update.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from persona_tui.formats.base import Finding
from persona_tui.formats.document import Document
from persona_tui.formats.native import NATIVE
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values, items_of
from persona_tui.store.history.revisions import TAKEN_IN, existing_history
from persona_tui.store.templates import finding

INHERITED = [field.name for field in NATIVE.fields if field.editable]


@dataclass(frozen=True)
class Link:
    name: str
    latest: Values | None
    """None if the template is gone or broken."""
    applied: Values
    pinned: Sequence[str] = ()
    """Recorded overrides that cannot be checked, for want of any state of the template."""

    def overrides(self, values: Values) -> tuple[str, ...]:
        return tuple(name for name in INHERITED if name in self.pinned or values[name] != self.applied[name])

    def updates(self, values: Values) -> Values:
        """What re-applying the template would change."""
        latest, overrides = self.latest or values, self.overrides(values)
        return {
            name: latest[name] for name in INHERITED if name not in overrides and latest[name] != values[name]
        }

    def findings(self, document: Document) -> list[Finding]:
        line = document.line_of(TEMPLATE_NAME)
        if self.latest is None:
            message = f"the template {self.name} is missing or broken; save it again, or remove `template`"
            return [Finding("template-missing", message, line)]
        if updates := self.updates(document.values):
            message = f"an update is waiting for {', '.join(updates)}; run `template apply {self.name}`"
            return [Finding("template-update", message, line)]
        return []


def link_of(document: Document, real_path: Path) -> Link | None:
    if not (name := str(document.values.get(TEMPLATE_NAME) or "")):
        return None
    last = next(_past(real_path, ours_only=True), document)
    settled = last.values if last.values[TEMPLATE_NAME] == name else document.values
    recorded = items_of(settled[TEMPLATE_OVERRIDES])
    template = finding.lookup(name)
    latest = template.document.values if template and not template.document.error else None
    best, fewest = None, len(INHERITED) + 1
    for state in _states(name, latest):
        misfits = sum(settled[field] != state[field] for field in INHERITED if field not in recorded)
        if misfits < fewest:
            best, fewest = state, misfits
        if not fewest:
            break
    return Link(name, latest, best) if best else Link(name, latest, settled, recorded)


def _states(name: str, latest: Values | None) -> Iterator[Values]:
    """Newest first."""
    if latest:
        yield latest
    yield from (past.values for past in _past(finding.template_path(name)))
    if starter := finding.starter(name):
        yield starter.document.values


def _past(path: Path, ours_only: bool = False) -> Iterator[Document]:
    """A file's sound revisions, newest first. Without a history to read there are none."""
    with suppress(PersonaError), existing_history(path) as history:
        if not history:
            return
        for revision in reversed(history.revisions()):
            if not (ours_only and revision.action in TAKEN_IN):
                document = Document.from_bytes(NATIVE, history.content(revision))
                if not document.error:
                    yield document
