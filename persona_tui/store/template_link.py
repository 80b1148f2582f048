"""How a persona differs from the template that it follows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.store.history.revisions import IMPORTED, existing_history
from persona_tui.store.templates import lookup, starter, template_path

INHERITED = [field.name for field in COMMON_FIELDS if field.editable]
"""The fields that a persona takes from its template."""


class Link(NamedTuple):
    """A persona's link to its template."""

    name: str
    latest: Values | None
    """The template as it is now. None if it is gone or broken."""
    applied: Values
    """The template as it was when it was last applied."""
    pinned: Sequence[str] = ()
    """The recorded overrides, if no state of the template is left to check them against."""

    def overrides(self, values: Values) -> tuple[str, ...]:
        """Return the fields in which the persona has a value of its own."""
        overridden = []
        for name in INHERITED:
            if name in self.pinned or values[name] != self.applied[name]:
                overridden.append(name)
        return tuple(overridden)

    def updates(self, values: Values) -> Values:
        """Return what re-applying the template would change."""
        if not self.latest:
            return {}
        overrides = self.overrides(values)
        updates = {}
        for name in INHERITED:
            if name not in overrides and self.latest[name] != values[name]:
                updates[name] = self.latest[name]
        return updates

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
    """Return a persona's link to its template, if it has one."""
    name = str(document.values.get(TEMPLATE_NAME) or "")
    if not name:
        return None
    last_save = next(_valid_revisions(real_path, saves_only=True), document)
    saved = last_save.values if last_save.values[TEMPLATE_NAME] == name else document.values
    recorded_overrides = items_of(saved[TEMPLATE_OVERRIDES])
    template = lookup(name)
    latest = None
    if template and not template.document.error:
        latest = template.document.values
    applied = _closest_state(_template_states(name, latest), saved, recorded_overrides)
    if applied is None:
        return Link(name, latest, saved, recorded_overrides)
    return Link(name, latest, applied)


def _closest_state(states: Iterator[Values], saved: Values, overrides: Sequence[str]) -> Values | None:
    """Which state of the template was applied is not recorded. Take the one closest to the last save."""
    inherited = [name for name in INHERITED if name not in overrides]
    closest = None
    fewest_differences = len(INHERITED) + 1
    for state in states:
        differences = sum(saved[name] != state[name] for name in inherited)
        if differences == 0:
            return state
        if differences < fewest_differences:
            closest = state
            fewest_differences = differences
    return closest


def _template_states(name: str, latest: Values | None) -> Iterator[Values]:
    """Yield the states that a template has had, newest first."""
    if latest:
        yield latest
    for document in _valid_revisions(template_path(name)):
        yield document.values
    if built_in := starter(name):
        yield built_in.document.values


def _valid_revisions(path: Path, saves_only: bool = False) -> Iterator[Document]:
    """Yield a file's valid revisions, newest first."""
    with suppress(PersonaError), existing_history(path) as history:
        if history is None:
            return
        for revision in reversed(history.revisions()):
            if saves_only and revision.action in IMPORTED:
                continue
            document = Document.from_bytes(default_format(), history.content(revision))
            if not document.error:
                yield document
