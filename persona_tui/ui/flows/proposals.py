"""Reviewing a proposal."""

import asyncio

from persona_tui.model.text import quoted, shortened
from persona_tui.review.changes import changes_between
from persona_tui.store import proposals
from persona_tui.store.proposals import STALE, Proposal
from persona_tui.ui.base import BaseApp
from persona_tui.ui.flows.comparing import compared, warning_about
from persona_tui.ui.flows.saving import write
from persona_tui.ui.widgets.dialogs import Option, Question, TextQuestion

REASON_CHARACTERS = 600
"""As much as leaves room for the diff on a small screen."""


async def review(app: BaseApp, proposal: Proposal) -> None:
    session, is_stale = app.session, proposal.status == STALE
    text = "It is stale: the persona has changed since. " if is_stale else ""
    labels = ", ".join(change.field.full_label for change in changes_between(proposal.base, proposal.result))
    text += f"It changes {shortened(labels, 130)}.{warning_about(proposal.base, proposal.result)}"
    text += f"\nIts reason, an unverified claim: {quoted(proposal.why, REASON_CHARACTERS)}"
    options = [*([] if is_stale else [Option("Apply…", "a")]), Option("Decline", "d")]
    comparison = await compared("before", proposal.base, "proposed", proposal.result)
    answer = await app.ask(Question(f"Proposal {proposal.id}", text, options, comparison, "Later"))
    if answer == len(options) - 1:
        await asyncio.to_thread(proposals.decline, session.file, proposal.id)
        app.say(f"Declined proposal {proposal.id}.")
        session.history_grew()
    elif answer == 0:
        text = f"Type {session.file.slug(proposal.base.values)} to apply it."
        if (typed := await app.ask(TextQuestion(f"Apply proposal {proposal.id}", text, "Apply"))) is not None:
            await write(
                app, lambda: proposals.apply(session.file, proposal, typed), since=session.draft.saved
            )
