"""A draft's problems: finding them, counting them for the form's frame, and the dialog that fixes them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from textual.content import Content

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import counted, quoted
from persona_tui.store.reader import PersonaReader
from persona_tui.store.template_link import Link
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.keymap import Keymap
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.rows import text_row

_MAX_LISTED = 200


@dataclass(frozen=True)
class Risk:
    """An unsaved change that a review would flag. The form shows it as it does a finding."""

    message: str
    field: str
    field_line: int | None


def find_problems(file: PersonaReader, draft: Draft, budget: int) -> list[Finding]:
    """Return the form's value that the file cannot hold, if there is one, or else the draft's findings."""
    from persona_tui.library.check import check_persona

    if draft.document.refusal:
        for name, value in draft.edits.items():
            try:
                draft.source.with_values({name: value})
            except PersonaError as error:
                return [Finding(LintRule.BAD_VALUE, error.message, draft.source.line_of(name), name)]
    return check_persona(file, draft.document, budget).in_document


def find_risks(draft: Draft) -> list[Risk]:
    """Return the draft's risky changes, so that the form shows each at its line."""
    if not draft.dirty or draft.document.error:
        return []
    from persona_tui.review.flags import risks_between

    found = []
    for flag in risks_between(draft.saved, draft.document):
        message = flag.message
        if flag.old and flag.line is not None:
            message = (
                f"{flag.title}: was {quoted(flag.old, 200)}"
                if flag.new
                else f"{message}: {quoted(flag.old, 200)}"
            )
        found.append(Risk(message, flag.field, flag.line))
    return found


def finding_cell(finding: Finding | Risk, with_line: bool = True) -> Cell:
    if isinstance(finding, Risk):
        return Cell(finding.message, role="warning", gutter=[("⚠ ", "")])
    text = f"line {finding.line}: {finding.message}" if with_line else finding.message
    sign = "✗ " if finding.is_error else "⚠ "
    return Cell(text, role=finding.severity, gutter=[(sign, "")])


def status_line(
    keymap: Keymap, findings: Sequence[Finding], scenario_statuses: Sequence[str], template: Link | None
) -> Content:
    hints = []
    if findings:
        hint = keymap.hint("app.problems", f"⚠ {counted(len(findings), 'problem')}")
        hints.append(hint.stylize_before("$text-warning"))
    if scenario_statuses:
        hints.append(_scenarios_hint(keymap, scenario_statuses))
    if template:
        missing = "" if template.latest else " (missing)"
        hints.append(keymap.hint("edit.templates", f"from {template.name}{missing}"))
    return Content(" · ").join(hints)


def _scenarios_hint(keymap: Keymap, statuses: Sequence[str]) -> Content:
    from persona_tui.scenarios.results import Status

    failed = statuses.count(Status.FAILED)
    unchecked = len(statuses) - statuses.count(Status.PASSED)
    if failed:
        hint = keymap.hint("app.scenarios", f"✗ {counted(failed, 'scenario')} failing")
        return hint.stylize_before("$text-error")
    if unchecked:
        return keymap.hint("app.scenarios", f"{counted(unchecked, 'scenario')} unchecked")
    return keymap.hint("app.scenarios", "no scenario fails")


async def list_problems(app: BaseApp) -> None:
    """List the notices, and what `check` would find in the draft. Then fix or go to the chosen one."""
    from persona_tui.library.check import check_persona
    from persona_tui.ui.widgets.dialogs import Menu, MenuItem

    session = app.session
    document = session.draft.document
    found = await asyncio.to_thread(check_persona, session.file, document, app.state.settings.budget)
    items: list[MenuItem[Callable[[], Awaitable[object]]]] = []
    for name, notice in session.notices.items():
        text = Cell(notice.text, (), "warning", [("⚠ ", "")])
        cells = [text, _fix_cell(notice.fix_label or "Dismiss")]
        items.append(MenuItem(cells, notice.fix or partial(_dismiss, app, name)))
    for finding in found.in_document[:_MAX_LISTED]:
        cells = [finding_cell(finding), _fix_cell(finding.fix.label if finding.fix else "Go there")]
        items.append(MenuItem(cells, partial(_fix_or_reveal, app, document, finding)))
    for path, finding in found.in_sidecars:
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

    if not (guessed := " and ".join(document.guessed_encodings())):
        return True
    advice = (
        f"It was read as {guessed}, which is a guess. Convert it only if this text is correct. "
        "If not, name its encoding with `check --fix --encoding NAME`."
    )
    lines = [line for line in document.text.split("\n") if not line.isascii()]
    rows = [text_row(advice, "warning"), text_row(""), *map(text_row, lines[:_MAX_LISTED])]
    return bool(await app.ask(Page("Convert to UTF-8?", rows, [Option("Convert", True, key="y")])))


def _fix_cell(label: str) -> Cell:
    return Cell(label, role="strong", gutter=[("  → ", "accent")])
