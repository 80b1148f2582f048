"""What `check --fix` does to one persona."""

from collections.abc import Collection

from persona_tui.formats.document import Document
from persona_tui.library import archive
from persona_tui.library.generated import generated_mark
from persona_tui.lint.fixes import fixable_findings, with_certain_fixes
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.lint_rules import LintRule
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change


def fix_persona(
    file: PersonaFile, encoding: str | None, ignored: Collection[LintRule], is_alone: bool
) -> list[str]:
    """Make every certain fix, and return what to tell the user."""
    notes = _fix_text(file, encoding, ignored, is_alone)
    if LintRule.ARCHIVED_BUT_LOADED not in ignored and archive.is_still_loaded(file):
        notes += _move_out_of_reach(file)
    return notes


def _move_out_of_reach(file: PersonaFile) -> list[str]:
    """Move an archived agent to where its runtime does not load it."""
    old_path = file.path
    try:
        warnings = archive.switch_off(file)
    except PersonaError as error:  # Its finding stays, and the other files are still fixed.
        return [f"{old_path} was not moved: {error}"]
    return [*warnings, f"{old_path}: moved to {file.path}, where it is not loaded."]


def _fix_text(
    file: PersonaFile, encoding: str | None, ignored: Collection[LintRule], is_alone: bool
) -> list[str]:
    """Save the certain fixes as a new revision, and return what to tell the user.

    A file that is not Unicode is converted from `encoding`, but only if it is checked alone. The files of
    a batch may have different encodings.
    """

    def plan(current: Document, _: object) -> Change | None:
        with located(file.path):
            return _plan_fixes(current, encoding, ignored)

    document = file.read() or file.defaults()
    if encoding and not is_alone and _is_encoding_unknown(document):
        return [f"{file.path} is not converted, as several files may differ in encoding; name it alone."]
    if plan(document, None) is None:
        return []
    if mark := generated_mark(file, document):
        return [f"{file.path} is not fixed, as {mark.warning}."]
    saved = file.save(plan)
    notes = list(saved.warnings)
    if saved.revision:
        notes.append(f"{file.path}: fixed, as revision {saved.revision.number}.")
    return notes


def _plan_fixes(current: Document, encoding: str | None, ignored: Collection[LintRule]) -> Change | None:
    document = current
    rule_names = []
    if encoding and _is_encoding_unknown(current):
        document = current.converted_from(encoding)
        rule_names.append(f"encoding (from {encoding})")
    for finding in fixable_findings(document, ignored):
        if finding.rule not in rule_names:
            rule_names.append(finding.rule)
    fixed = with_certain_fixes(document, ignored)
    if fixed == current:
        return None
    note = f"check --fix: {', '.join(rule_names)}"
    # `exact` keeps the save from clamping values. A broken file can still be converted. It is saved
    # verbatim, as it has no version number to raise.
    return Change(fixed, note=note, exact=True, verbatim=bool(fixed.error))


def _is_encoding_unknown(document: Document) -> bool:
    return bool(document.undecodable or document.guessed_encodings())
