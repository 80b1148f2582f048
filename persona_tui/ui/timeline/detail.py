"""Works out what the timeline shows beside its list: a diff, with its description and flags."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.review.diffs.sides import Side, View, side
from persona_tui.review.find_flags import flags_between
from persona_tui.review.flag import Flag
from persona_tui.review.masking.secrets import masked_document
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.flag_rows import warning_row
from persona_tui.ui.timeline.entries import NamedDocument, TimelineEntry
from persona_tui.ui.widgets.cells import joined
from persona_tui.ui.widgets.diff_layout import Comparison
from persona_tui.ui.widgets.rows import Row, text_row

Replay = Callable[[Document, Document], tuple[Side, Side, list[str]]]
"""Replays the scenarios on two documents. Returns the two sides of the Behaviour view, and its warnings."""

_LONG_PERSONA_CHARACTERS = 15_000


class Detail(NamedTuple):
    description: Sequence[Row] = ()
    comparison: Comparison | None = None
    empty_text: str = ""
    """Shown in place of the diff when there is no comparison."""
    flags: Sequence[Flag] = ()
    find_flags_later: Callable[[], Sequence[Flag]] | None = None
    """For a long persona, the flags are found after the diff is shown."""


class DiffChoice(NamedTuple):
    """What the user has chosen to compare: an entry with the marked one, or else with what came before it."""

    entry: TimelineEntry
    marked: TimelineEntry | None
    is_swapped: bool

    def sides(self) -> tuple[NamedDocument, NamedDocument]:
        """Return the left side, then the right. The older is on the left, unless they are swapped."""
        older, newer = self._older_and_newer()
        if self.is_swapped:
            return newer, older
        return older, newer

    @property
    def other_entry(self) -> TimelineEntry | None:
        """The marked entry, unless the cursor is on it."""
        if self.marked is None or self.marked.key == self.entry.key:
            return None
        return self.marked

    def _older_and_newer(self) -> tuple[NamedDocument, NamedDocument]:
        other = self.other_entry
        if other is None:
            return self.entry.before(), self.entry.after()
        name, document = other.after()
        marked_side = NamedDocument(f"{name} ✓", document)
        if other.order < self.entry.order:
            return marked_side, self.entry.after()
        return self.entry.after(), marked_side


def scenario_replay(app: BaseApp) -> Replay:
    """Return a replay of the persona's scenarios and of the user's own messages."""
    from persona_tui.scenarios.scenario import Scenario
    from persona_tui.ui.scenarios.running import compare_behaviour, runner_factory

    new_runner = runner_factory(app)
    scenarios = list(app.session.scenarios)
    messages = app.state.conversation.messages
    if messages and all(scenario.messages != messages for scenario in scenarios):
        scenarios.append(Scenario("the playground", messages, None, ()))
    for message in app.state.added_messages:
        scenarios.append(Scenario(message, (message,), None, ()))
    return lambda old, new: compare_behaviour(new_runner(), scenarios, old, new)


def build_detail(choice: DiffChoice, view: View | Replay | None) -> Detail:
    """Compare the chosen documents in a text view, or by replaying the scenarios. Runs in a thread.

    With no view, there is only the description and the flags.
    """
    try:
        old, new = choice.sides()
    except PersonaError as error:
        return Detail(empty_text=str(error))
    old = _masked(old)
    new = _masked(new)

    if view is None:
        detail = Detail()
    elif isinstance(view, View):
        comparison = Comparison.of(old.name, side(old.document, view), new.name, side(new.document, view))
        detail = Detail(comparison=comparison)
    else:
        detail = _behaviour_detail(old, new, view)
    detail = detail._replace(description=[*detail.description, _heading(choice, old.name, new.name)])

    find_flags = partial(_find_flags, choice, old.document, new.document)
    if _is_long(old.document) or _is_long(new.document):
        return detail._replace(find_flags_later=find_flags)
    return detail._replace(flags=find_flags())


def _masked(named: NamedDocument) -> NamedDocument:
    if named.document is None:
        return named
    return NamedDocument(named.name, masked_document(named.document))


def _is_long(document: Document | None) -> bool:
    return document is not None and len(document.text) > _LONG_PERSONA_CHARACTERS


def _behaviour_detail(old: NamedDocument, new: NamedDocument, replay: Replay) -> Detail:
    if old.document is None or new.document is None or old.document.error or new.document.error:
        return Detail(empty_text="There is no valid revision before this one to replay the scenarios on.")
    old_side, new_side, warnings = replay(old.document, new.document)
    warning_rows = [warning_row(warning) for warning in warnings]
    if not new_side.text:
        return Detail(warning_rows)
    return Detail(warning_rows, Comparison.of(old.name, old_side, new.name, new_side))


def _heading(choice: DiffChoice, old_name: str, new_name: str) -> Row:
    if choice.other_entry is not None:
        return text_row(f"All changes from {old_name} to {new_name}", "accent")
    if choice.marked is not None:
        return text_row("✓ Marked. Move to any other entry to compare the two.", "accent")
    return Row([joined(*choice.entry.description())])


def _find_flags(choice: DiffChoice, old: Document | None, new: Document | None) -> list[Flag]:
    try:
        if choice.other_entry is None and not choice.is_swapped:
            return choice.entry.flags()  # The entry caches the flags of its own change.
        return flags_between(old, new)
    except PersonaError:  # An earlier revision cannot be read. Its own diff says why.
        return []
