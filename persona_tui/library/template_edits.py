"""Saving, applying and deleting templates."""

from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values
from persona_tui.model.text import quoted
from persona_tui.render.conversion import converted
from persona_tui.review.diffs.changes import describe
from persona_tui.store import templates
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import explained
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, ChangedOnDiskError, Saved
from persona_tui.store.template_link import INHERITED, link_of
from persona_tui.store.templates import Template


def save_template(
    name: str, source: Document, origin: PersonaFile | None = None
) -> tuple[PersonaFile, Saved]:
    """Create a template from a persona, or update it. No persona changes."""
    file = PersonaFile(templates.template_path(templates.template_name(name)))
    source = converted(source, file.format).document

    def plan(current: Document, _: object) -> Change | None:
        details = {"from": str(origin.real_path)} if origin else {}
        if not file.path.exists() or current.error:
            return Change(
                source.with_values({TEMPLATE_NAME: None, TEMPLATE_OVERRIDES: None}), details=details
            )
        updated = current.with_values({field: source.values[field] for field in INHERITED})
        if updated == current:
            return None
        return Change(updated, details=details)

    return file, file.save(plan)


def delete_template(name: str) -> PersonaFile:
    """Delete a template. Its history stays, so `restore` can bring it back."""
    refuse_agents()
    name = templates.template_name(name)
    file = PersonaFile(templates.template_path(name))
    if not file.path.exists():
        what = "is a starter, which cannot be deleted" if templates.starter(name) else "is not a template"
        raise PersonaError(f"{quoted(name)} {what}", "`template list` shows your own")
    with file.history() as history, history.connection:
        entry = AuditLog(file).entry("template.delete", file.read(), None, {"template": name})
        history.add_audit(entry)
        with explained(file.path, "delete it"):
            file.path.unlink()
    return file


def recorded_template(name: str) -> Template:
    """Return a template, after recording its present state in case it was edited by hand."""
    template = templates.find_template(name)
    if not template.is_starter:
        with PersonaFile(template.path).history():
            pass  # Opening the history records outside edits.
    return template


def based_on(template: Template, document: Document, overrides: Values) -> Document:
    """Return `document` with the template's values, then the overrides, and a record of both."""
    values = {field: template.document.values[field] for field in INHERITED}
    overridden = []
    for field in INHERITED:
        if field in overrides and overrides[field] != values[field]:
            values[field] = overrides[field]
            overridden.append(field)
    values[TEMPLATE_NAME] = template.name
    values[TEMPLATE_OVERRIDES] = tuple(overridden)
    return document.with_values(values)


def applied(template: Template, file: PersonaFile, current: Document) -> Document:
    """Apply a template. The first time, the persona keeps its name and whatever the template omits."""
    file.require_defaults(
        "following a template",
        "start a new persona from it, or import the template's file",
    )
    link = link_of(current, file.real_path)
    if link:
        kept_fields = list(link.overrides(current.values))
    else:
        kept_fields = [field for field in INHERITED if template.document.values[field] is None]
        kept_fields.append("name")
    return based_on(template, current, {field: current.values[field] for field in kept_fields})


def apply_template(template: Template, file: PersonaFile, before: Document, after: Document) -> Saved:
    """Save the result of `applied` that the user has reviewed, unless the file has changed since."""

    def plan(current: Document, _: object) -> Change | None:
        if current != before:
            raise ChangedOnDiskError
        if after == before:
            return None
        note = f"template {template.name}: {describe(before, after)}"
        return Change(after, "template", note, {"template": template.name})

    return file.save(plan)
