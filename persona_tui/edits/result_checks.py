"""Checking an edit's result: what was asked for is there, nothing else changed, and the file still loads."""

from collections.abc import Collection

from persona_tui.formats.document import Document
from persona_tui.lint.checks import new_findings
from persona_tui.model.access import ABILITIES, OTHER_TOOL
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Field, Value, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.review.diffs.changes import changes_between

_USE_THE_SOURCE = "reword it, or edit the source"


def with_checked_values(before: Document, wanted: Values) -> Document:
    """Return the document with these values, or raise PersonaError if its bytes would say anything else."""
    after = before.with_values(wanted)
    if after == before:
        return before
    written = _read_back(after)
    changed = []
    for field in before.format.fields:
        if not field.editable:
            continue
        old = before.values[field.name]
        new = written.values[field.name]
        if wanted.get(field.name, old) != old:
            changed.append(field)
            _require_value(field, wanted[field.name], new)
        elif new != old:
            raise PersonaError(f"this would also change {field.full_label}", _USE_THE_SOURCE)
    _require_same_other_keys(before, written, changed)
    if not any(is_access_field(field) for field in changed):
        require_same_access(before, written)
    return after


def _read_back(document: Document) -> Document:
    """Return the document as it will be read once it is saved."""
    written = Document.from_bytes(document.format, document.data)
    # The same text needs no second parse. A guess at an old encoding can vary, though the bytes are right.
    if written == document or written.guessed_encodings():
        written = document
    if written.error:
        raise written.error
    return written


def _require_value(field: Field, wanted: Value, written: Value) -> None:
    field.accept(written)
    if _words(field, written) != _words(field, wanted):
        raise PersonaError(f"{field.full_label} would not read back as it was given", _USE_THE_SOURCE)


def _words(field: Field, value: Value) -> list[str]:
    """Only words are compared, as a format may trim spaces, omit an empty value or reorder keys."""
    words = []
    for item in items_of(value):
        words += field.readable(item).split()
    return words


def _require_same_other_keys(before: Document, after: Document, changed: Collection[Field]) -> None:
    changed_keys = set()
    for field in changed:
        for name in (field.name, *field.aliases):
            changed_keys.update(name.split("."))
    for key in sorted(_other_keys(before) ^ _other_keys(after)):
        if key.partition(".")[0] not in changed_keys:
            raise PersonaError(f"this would also change the key `{key}`", _USE_THE_SOURCE)


def _other_keys(document: Document) -> set[str]:
    """Return the keys that belong to no field."""
    keys = set()
    for name in document.parsed.extras():
        if name.endswith(":") and not name.startswith("#"):
            keys.add(name.removesuffix(":"))
    return keys


def require_same_access(before: Document, after: Document) -> None:
    """Refuse an edit of text that changes what the agent can do, as by breaking its front matter."""
    old = before.format.access(before)
    new = after.format.access(after)
    if old is None or new is None or old == new:
        return
    gains_tool = any(grant.kind in (*ABILITIES, OTHER_TOOL) for grant in new.gains_over(old))
    if not gains_tool and _repaired_errors(before, after):
        return  # The runtime can now read the limits that the file already had.
    raise PersonaError("this edit of text would change what the agent can do", _USE_THE_SOURCE)


def require_loadable(before: Document, after: Document) -> list[Finding]:
    """Refuse an edit that causes an error in the runtime. Return the edit's other new findings."""
    findings = new_findings(before, after)
    errors = [finding for finding in findings if finding.is_error]
    if not errors:
        return findings
    repaired_rules = {finding.rule for finding in _repaired_errors(before, after)}
    changed = {change.field.name for change in changes_between(before, after)}
    for error in errors:
        # Repairing one error can uncover another, which the edit did not cause.
        if error.field == PROSE and PROSE in changed:
            was_hidden = error.rule in repaired_rules
        else:
            was_hidden = bool(repaired_rules) and error.field not in changed
        if not was_hidden:
            raise PersonaError(f"with this edit, {error.message}")
    return findings


def _repaired_errors(before: Document, after: Document) -> list[Finding]:
    return [finding for finding in new_findings(after, before) if finding.is_error]
