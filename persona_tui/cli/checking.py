"""The `check` command."""

import sys
from typing import TYPE_CHECKING

import click

from persona_tui.cli.options import ANY_PATH, json_option
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.model.errors import PersonaError

if TYPE_CHECKING:
    from persona_tui.formats.base import Finding


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@click.option("--fix", is_flag=True, help="Mend what is unambiguous, as a new revision.")
@json_option
def check(paths: tuple[str, ...], fix: bool, as_json: bool) -> None:
    """Report mistakes. Exits 1 on an error."""
    from persona_tui.store.locations import persona_path
    from persona_tui.store.settings import load_settings

    budget = load_settings().budget
    found = [(persona_path(path), one) for path in paths or [None] for one in _findings(path, budget, fix)]
    if as_json:
        print_json(
            [
                {
                    "path": str(path),
                    "line": f.line,
                    "rule": f.rule,
                    "severity": f.severity,
                    "message": f.message,
                }
                for path, f in found
            ]
        )
    else:
        for path, finding in found:
            place = ":".join(str(part) for part in (path, finding.line, finding.column) if part)
            print_text(f"{place}: {finding.severity}: {finding.message} [{finding.rule}]")
        fixes = [finding.fix.certain for _, finding in found if finding.fix]
        if not found:
            notice("No problems found.")
        if any(fixes) and not fix:
            notice(f"`check --fix` mends {sum(fixes)} of these.")
        if not all(fixes):
            notice(f"The app offers a likely mend for {fixes.count(False)} of these, under F8.")
    sys.exit(1 if any(finding.severity == "error" for _, finding in found) else 0)


def _findings(path: str | None, budget: int, fix: bool) -> "list[Finding]":
    from persona_tui.review import lint
    from persona_tui.store.reader import PersonaReader
    from persona_tui.store.template_link import link_of

    reader = PersonaReader(path)
    try:
        reader.require()
        document = reader.read() or reader.defaults()
    except PersonaError as error:
        return [lint.error_finding(error, "unreadable")]
    if fix and lint.mended(document) != document:
        _fix(path)
        document = reader.load()
    link = None if document.error else link_of(document, reader.real_path)
    return lint.check(document, budget) + (link.findings(document) if link else [])


def _fix(path: str | None) -> None:
    from persona_tui.formats.document import Document
    from persona_tui.review import lint
    from persona_tui.store.persona_file import PersonaFile
    from persona_tui.store.saving import Change

    def plan(current: Document, _: object) -> Change | None:
        rules = dict.fromkeys(f.rule for f in lint.check(current) if f.fix and f.fix.certain)
        mended = lint.mended(current)
        return None if mended == current else Change(mended, note=f"check --fix: {', '.join(rules)}")

    file = PersonaFile(path)
    saved = file.save(plan)
    for warning in saved.warnings:
        notice(warning)
    if saved.revision:
        notice(f"{file.path}: mended, as revision {saved.revision.number}.")
