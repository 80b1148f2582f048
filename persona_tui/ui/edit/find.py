"""The bar that finds and replaces text: in every field of the form, or in the source."""

import re
from collections.abc import Mapping
from typing import Protocol

from textual import events, getters
from textual.app import ComposeResult
from textual.containers import Grid
from textual.css.query import DOMQuery
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.edits.source_replace import replace_in_source
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.fields import Field
from persona_tui.model.search import FieldMatch, find_all, phrase_pattern
from persona_tui.model.text import counted
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.edit.list_box import ListBox
from persona_tui.ui.edit.replace import replace_all_in_fields, replace_all_in_source
from persona_tui.ui.edit.sections import Sections
from persona_tui.ui.state import SOURCE, Session
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.text_box import TextBox

_EDIT_BY_HAND = "Edit tools and permissions by hand."


class _Input(TextBox):
    """A box of the bar. It leaves Enter, Up and Down for the bar to handle."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("enter", "cursor_up", "cursor_down")


class SearchablePane(Protocol):
    """What the find bar needs of the Edit screen."""

    @property
    def session(self) -> Session: ...
    @property
    def in_source(self) -> bool: ...
    @property
    def source(self) -> TextBox: ...
    @property
    def editor(self) -> Widget: ...
    @property
    def fields(self) -> Mapping[str, Field]: ...
    @property
    def sections(self) -> Sections: ...
    @property
    def place(self) -> FieldMatch: ...
    def enter(self) -> None: ...
    def query(self, selector: type[TextBox]) -> DOMQuery[TextBox]: ...
    async def show_match(self, match: FieldMatch) -> Widget: ...


class FindBar(Grid):
    app = getters.app(BaseApp)
    SCOPE = "find"
    BINDINGS = [*bindings(SCOPE), *priority_bindings({"enter": "enter"})]

    def __init__(self, pane: SearchablePane) -> None:
        super().__init__()
        self.pane = pane
        self.phrase = _Input(one_line=True, placeholder="capitals match only capitals")
        self.replacement = _Input(one_line=True, placeholder="enter replaces one")
        self.count = Static()
        self.button = Button("Replace all", compact=True)
        self.matches: list[FieldMatch] = []
        self.current: FieldMatch | None = None

    def compose(self) -> ComposeResult:
        yield from (Static(" Find"), self.phrase, self.count)
        yield from (Static(" Replace"), self.replacement, self.button)

    @property
    def pattern(self) -> re.Pattern[str] | None:
        phrase = self.phrase.value
        if not phrase or not self.display:
            return None
        has_capitals = phrase != phrase.lower()
        return phrase_pattern(phrase, match_case=has_capitals, across_lines=not self.pane.in_source)

    def open(self) -> None:
        box = self.pane.editor
        if isinstance(box, TextBox) and box.selected_text and "\n" not in box.selected_text:
            self.phrase.show_escaped(box.selected_text)
        self.display = True
        self.screen.set_focus(self.phrase)
        self.phrase.select_all()
        self.replacement.select_all()
        self.screen.add_class("-finding")
        self.search()

    def action_close(self) -> None:
        self.display = False
        self.screen.remove_class("-finding")
        self.search()
        self._deselect_match()  # Otherwise the next key would overwrite the match.
        self.pane.enter()

    def search(self) -> None:
        """Count and highlight the matches. Called whenever the phrase, the draft or the view changes."""
        pattern = self.pattern
        draft = self.pane.session.draft
        if pattern is None:
            self.matches = []
        elif self.pane.in_source:
            count = len(pattern.findall(self.pane.source.value))
            self.matches = [FieldMatch(SOURCE, number) for number in range(count)]
        else:
            self.matches = list(find_all(self.pane.sections.fields_in_order, draft.values, pattern))
        for box in self.pane.query(TextBox).exclude("_Input"):
            box.show_search(pattern)
        self._show_count()

    def _show_count(self) -> None:
        if not self.phrase.value:
            text = ""
        elif self.current in self.matches:
            text = f"{self.matches.index(self.current) + 1:,} of {len(self.matches):,}"
        elif self.matches:
            text = f"{len(self.matches):,} found"
        else:
            text = "no match"
        self.count.update(plain(text, "bold"), layout=False)

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        if event.box is self.phrase:
            self.app.start_flow(self._go, 0)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.count:
            self.action_next()

    def action_next(self) -> None:
        self.app.start_flow(self._go, 1)

    def action_previous(self) -> None:
        self.app.start_flow(self._go, -1)

    def action_enter(self) -> None:
        if self.button.has_focus:
            self.action_replace_all()
        elif self.replacement.has_focus:
            self.app.start_flow(self._replace_one)
        else:
            self.action_next()

    def on_button_pressed(self) -> None:
        self.action_replace_all()

    def _spans_in(self, box: TextBox) -> list[tuple[int, int]]:
        pattern = self.pattern
        if pattern is None:
            return []
        spans = [match.span() for match in pattern.finditer(box.value)]
        if isinstance(box, ListBox):  # A match must not run from one item into the next.
            return [(start, end) for start, end in spans if "\n" not in box.text[start:end]]
        return spans

    def _is_on_match(self) -> bool:
        box = self.pane.editor
        if not isinstance(box, TextBox):
            return False
        selected = (box.offset_of(box.selection.start), box.offset_of(box.selection.end))
        return selected in self._spans_in(box)

    def _first_from_cursor(self) -> int:
        """Return the index of the first match that starts at or after the editor's cursor."""
        box = self.pane.editor
        here = self.pane.place
        if isinstance(box, TextBox):
            cursor = box.offset_of(min(box.selection))
            here = here._replace(number=sum(start < cursor for start, _ in self._spans_in(box)))
        ranks = {field.name: rank for rank, field in enumerate(self.pane.sections.fields_in_order)}

        def order(match: FieldMatch) -> tuple[int, int, int, int]:
            member_rank = -1
            if field := self.pane.fields.get(match.field):
                member_names = [member.name for member in field.members]
                if match.member in member_names:
                    member_rank = member_names.index(match.member)
            return ranks.get(match.field, 0), match.entry, member_rank, match.number

        return sum(order(match) < order(here) for match in self.matches)

    async def _go(self, step: int) -> None:
        """Select the next match (1), the previous one (-1), or the first from the cursor (0)."""
        self.current = None
        self.search()
        if not self.matches:
            return
        if step > 0 and not self._is_on_match():
            step = 0
        match = self.matches[(self._first_from_cursor() + step) % len(self.matches)]
        self.current = match
        focused = self.screen.focused
        self._deselect_match()
        box = await self.pane.show_match(match)
        self.screen.set_focus(focused)
        if isinstance(box, TextBox):
            spans = self._spans_in(box)
            if match.number < len(spans):
                box.select_match(*spans[match.number])
        self._show_count()

    def _deselect_match(self) -> None:
        box = self.pane.editor
        if isinstance(box, TextBox):
            box.move_cursor(min(box.selection))

    async def _replace_one(self) -> None:
        box = self.pane.editor
        if isinstance(box, TextBox) and self._is_on_match():
            start, end = sorted(map(box.offset_of, box.selection))
            if self._sets_access(box, start, end):
                self.app.notify(f"That match sets access, so it stays. {_EDIT_BY_HAND}")
                await self._go(1)
                return
            replacement = self.replacement.text
            box.replace_as_one_step(box.text[:start] + replacement + box.text[end:])
            box.move_cursor(box.location_of(start + len(replacement)))
            await self.app.wait_for_messages()
        await self._go(0)

    def _sets_access(self, box: TextBox, start: int, end: int) -> bool:
        if self.pane.in_source:
            document = self.pane.session.draft.source.with_text(box.value)
            _, count = replace_in_source(document, [(start, end)], self.replacement.value)
            return count == 0
        field = self.pane.fields.get(self.pane.place.field)
        return field is not None and is_access_field(field)

    def action_replace_all(self) -> None:
        self.app.start_flow(self._replace_all)

    async def _replace_all(self) -> None:
        pattern = self.pattern
        matches = self.matches
        if pattern is None or not matches:
            self.app.notify("There is no match to replace.")
            return
        session = self.pane.session
        if self.pane.in_source:
            replaced = replace_all_in_source(session.draft, pattern, self.replacement.value)
        else:
            fields = self.pane.sections.fields_in_order
            replaced = replace_all_in_fields(session.draft, fields, matches, pattern, self.replacement.value)
        sentences = []
        if replaced.replacements:
            session.edit(replaced.draft, self.pane.place.field)
            made = counted(replaced.replacements, "replacement")
            sentences.append(f"Made {made} in {replaced.where}. Undo reverts them.")
        skipped = len(matches) - replaced.replacements
        if skipped > 0:
            sentences.append(f"Left {skipped:,} that would change access. {_EDIT_BY_HAND}")
        self.app.notify(" ".join(sentences))
