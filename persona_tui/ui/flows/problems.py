"""The list of problems, from which each can be visited or fixed."""

import asyncio
from collections.abc import Awaitable, Callable

from persona_tui.review.lint import check
from persona_tui.ui.base import BaseApp
from persona_tui.ui.edit.checks import finding_cell
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.dialogs import Menu

_MAX_LISTED = 200


async def review(app: BaseApp, reveal: Callable[[str, int], Awaitable[None]]) -> None:
    session = app.session
    document, notices = session.draft.document, list(session.notices.items())
    findings = (await asyncio.to_thread(check, document, app.desk.settings.budget))[:_MAX_LISTED]
    if not notices and not findings:
        return app.say("No problems found.")
    items = [[Cell(n.text, (), "warning", [("⚠ ", "")]), _offer(n.offer or "Dismiss")] for _, n in notices]
    items += [[finding_cell(f), _offer(f.fix.label if f.fix else "Go there")] for f in findings]
    chosen = await app.ask(Menu("Problems", "", items, "Do it"))
    if chosen is None:
        return None
    if chosen < len(notices):
        name, notice = notices[chosen]
        if notice.accept:
            await notice.accept()
        else:
            session.post(name, None)
    elif fix := (finding := findings[chosen - len(notices)]).fix:
        session.edit_document(document.with_fixes([fix]))
        app.say("Fixed in the draft. Save to write it to the file.")
    else:
        await reveal(finding.field or "", finding.line)
    return None


def _offer(text: str) -> Cell:
    return Cell(text, role="strong", gutter=[("  → ", "accent")])
