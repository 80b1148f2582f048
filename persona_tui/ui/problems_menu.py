"""The menu that lists the problems, and fixes or goes to the chosen one."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.findings import Finding
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.problems import finding_cell
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.rows import text_row

_MAX_LISTED = 200


async def list_problems(app: BaseApp) -> None:
    """List the notices, and what `check` would find in the draft. Then fix or go to the chosen one."""
    from persona_tui.library.check import check_persona
    from persona_tui.library.check_copies import findings_against_copies
    from persona_tui.library.copies import copies_of
    from persona_tui.ui.widgets.dialogs import Menu, MenuItem

    session = app.session
    document = session.draft.document
    budget = app.state.settings.budget
    report = await asyncio.to_thread(check_persona, session.file, document, budget, in_editor=True)
    items: list[MenuItem[Callable[[], Awaitable[object]]]] = []
    for name, notice in session.notices.items():
        text = Cell(notice.text, (), "warning", [("⚠ ", "")])
        cells = [text, _fix_cell(notice.fix_label or "Dismiss")]
        items.append(MenuItem(cells, notice.fix or partial(_dismiss, app, name)))
    copies = [] if document.error else await asyncio.to_thread(copies_of, session.file, document)
    copy_findings = await asyncio.to_thread(findings_against_copies, session.file, document, copies)
    for finding in [*report.in_document, *copy_findings][:_MAX_LISTED]:
        label = finding.fix.label if finding.fix else "Go there"
        cells = [finding_cell(finding), _fix_cell(label)]
        items.append(MenuItem(cells, partial(_fix_or_reveal, app, document, finding)))
    for path, finding in report.in_sidecars:
        if finding.rule not in session.notices:  # The notice of that name says the same.
            placed = replace(finding, message=f"{path.name}:{finding.line}: {finding.message}")
            cells = [finding_cell(placed, with_line=False), _fix_cell("Open it")]
            items.append(MenuItem(cells, partial(_open_in_editor, app, path)))
    if not items:
        app.notify("No problems found.")
        return
    if resolve := await app.ask(Menu("Problems", "", items, "Do it")):
        await resolve()


async def _dismiss(app: BaseApp, notice_name: str) -> None:
    app.session.clear_notices(notice_name)


async def _open_in_editor(app: BaseApp, path: Path) -> None:
    from persona_tui.ui.flows.external_editor import edit_file

    edit_file(app, path)


async def _fix_or_reveal(app: BaseApp, document: Document, finding: Finding) -> None:
    if finding.fix and finding.fix.encoding and not await _confirm_encoding(app, document):
        return
    if finding.fix:
        app.session.edit_document(document.with_fixes([finding.fix]))
        app.notify("Fixed in the draft. Save to write it to the file.")
    else:
        await app.reveal(finding.field or "", finding.line)


async def _confirm_encoding(app: BaseApp, document: Document) -> bool:
    """Show the lines that depend on a guessed encoding, and ask whether they are correct."""
    from persona_tui.ui.widgets.dialogs import Option, Page

    guessed = " and ".join(document.guessed_encodings())
    if not guessed:
        return True
    advice = (
        f"It was read as {guessed}, which is a guess. Convert it only if this text is correct. "
        "If not, name its encoding with `check --fix --encoding NAME`."
    )
    lines = [line for line in document.text.split("\n") if not line.isascii()]
    rows = [text_row(advice, "warning"), text_row("")]
    rows += [text_row(line) for line in lines[:_MAX_LISTED]]
    return bool(await app.ask(Page("Convert to UTF-8?", rows, [Option("Convert", True, key="y")])))


def _fix_cell(label: str) -> Cell:
    return Cell(label, role="strong", gutter=[("  → ", "accent")])
