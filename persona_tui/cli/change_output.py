"""Printing what a change to a persona does."""

from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.formats.document import Document
from persona_tui.library.generated import generated_mark
from persona_tui.review.find_flags import risks_between
from persona_tui.review.flag import risk_lines
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Saved


def print_risks(old: Document, new: Document) -> None:
    for flag in risks_between(old, new):
        notice(f"⚠ {flag}")


def warn_if_generated(file: PersonaFile) -> None:
    document = file.read()
    mark = generated_mark(file, document) if document else None
    if mark:
        notice(f"{file.path}: warning: {mark.warning}.")


def save_as_json(file: PersonaFile, saved: Saved) -> dict[str, object]:
    number = saved.revision.number if saved.revision else None
    return {"path": str(file.path.absolute()), "version": saved.document.version, "revision": number}


def report_save(file: PersonaFile, saved: Saved, as_json: bool) -> None:
    for warning in [*saved.warnings, *risk_lines(saved.risks)]:
        notice(warning)
    if as_json:
        print_json(save_as_json(file, saved))
    elif saved.revision:
        lead = "Saved"
        if saved.document.version is not None:
            lead = f"Saved version {saved.document.version}"
        print_text(f"{lead} as revision {saved.revision.number}: {saved.revision.note}")
    elif not saved.written:
        notice("Nothing changed, so nothing was saved.")
