"""Merging one set of edits with another in a thread, asking the user about each conflict."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from persona_tui.edits.draft import Draft
from persona_tui.edits.merge.by_field import Choice, Conflict
from persona_tui.formats.document import Document
from persona_tui.model.fields import Kind, items_of
from persona_tui.review.diffs.sides import Side
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.diff_layout import Comparison

T = TypeVar("T")


class MergeSides(NamedTuple):
    """A draft, and the document that its edits are to be merged into."""

    mine: Draft
    theirs: Document


class _Merged(NamedTuple):
    draft: Draft
    all_mine: Draft  # The result if the user had kept their own side of every conflict.


def keep_mine(_conflict: Conflict) -> Choice:
    return "mine"


async def compute_from_draft(app: BaseApp, compute: Callable[[Draft], T]) -> T:
    """Run `compute` on the draft in a thread, and again if the user types meanwhile.

    Keys wait only briefly for a flow, so a slow one may end with a newer draft than it began with. The
    result holds for the draft as it is on return: use it before awaiting anything else.
    """
    while True:
        draft = app.session.draft
        # A key can be in a text box and not yet in the draft, so comparing drafts is not enough.
        last_key_time = app.state.last_key_time
        result = await asyncio.to_thread(compute, draft)
        if app.session.draft is draft and app.state.last_key_time == last_key_time:
            return result


async def merge_or_ask(app: BaseApp, sides_for: Callable[[Draft], MergeSides]) -> Draft | None:
    """Merge the sides that `sides_for` gives for the current draft. Return None if a conflict is put off."""
    choices: dict[Conflict, Choice] = {}
    while True:
        # One answer can raise another conflict, so the merge starts again after each.
        result = await compute_from_draft(app, lambda draft: _try_merge(sides_for(draft), choices))
        if isinstance(result, _Merged):
            break
        choice = await _ask_about(app, result)
        if choice is None:
            return None
        choices[result] = choice
    if result.all_mine != result.draft:  # Undo brings back what the user gave up.
        app.session.undo_stack.record(result.all_mine, result.draft, "", is_typing=False)
    return result.draft


def _try_merge(sides: MergeSides, choices: dict[Conflict, Choice]) -> _Merged | Conflict:
    """Return the merge, or the first conflict that `choices` does not settle."""
    if unsettled := sides.mine.conflicts_with(sides.theirs, choices):
        return unsettled[0]
    merged = sides.mine.onto(sides.theirs, lambda conflict: choices.get(conflict, "mine"))
    if "theirs" in choices.values():
        return _Merged(merged, sides.mine.onto(sides.theirs, keep_mine))
    return _Merged(merged, merged)


async def _ask_about(app: BaseApp, conflict: Conflict) -> Choice | None:
    label = conflict.field.full_label if conflict.field else "The source"
    if conflict.field and conflict.field.kind is Kind.PROSE:
        label = f"This passage of {label}"
    theirs = Side("\n".join(items_of(conflict.theirs)), "text")
    mine = Side("\n".join(items_of(conflict.mine)), "text")
    text = f"{label} changed both in the file and in your draft. The file's text stays on the timeline."
    options: list[Option[Choice]] = [Option("Keep mine", "mine"), Option("Take the file's", "theirs")]
    comparison = await asyncio.to_thread(Comparison.of, "the file", theirs, "mine", mine)
    return await app.ask(Question("The file changed on disk", text, options, comparison, "Later"))
