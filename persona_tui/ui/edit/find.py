"""The bar that finds and replaces text: in every field of the form, or in the source."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from textual import events, getters
from textual.app import ComposeResult
from textual.containers import Grid
from textual.css.query import DOMQuery
from textual.widget import Widget
from textual.widgets import Button, Static

from persona_tui.edits.result_checks import require_same_access
from persona_tui.edits.source_replace import replace_in_source
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.fields import Field
from persona_tui.model.search import FieldMatch, find_all, phrase_pattern, replace_all
from persona_tui.model.text import counted
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.edit.form import ListBox
from persona_tui.ui.state import SOURCE, Session
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.text_box import TextBox

_EDIT_BY_HAND = "Edit tools and permissions by hand."


class _Input(TextBox):
    """Its keys would otherwise move within it, and not reach the bar."""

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
    def fields_in_order(self) -> Sequence[Field]: ...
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
        return phrase_pattern(phrase, phrase != phrase.lower(), across_lines=not self.pane.in_source)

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
        if isinstance(box := self.pane.editor, TextBox):
            box.move_cursor(min(box.selection))  # Otherwise the next key would overwrite the match.
        self.pane.enter()

    def search(self) -> None:
        """Count and highlight the matches. Called whenever the phrase, the draft or the view changes."""
        pattern, draft = self.pattern, self.pane.session.draft
        if pattern is None:
            self.matches = []
        elif self.pane.in_source:
            count = len(pattern.findall(self.pane.source.value))
            self.matches = [FieldMatch(SOURCE, number) for number in range(count)]
        else:
            self.matches = list(find_all(self.pane.fields_in_order, draft.values, pattern))
        for box in self.pane.query(TextBox).exclude("_Input"):
            box.show_search(pattern)
        self._show_count()

    def _show_count(self) -> None:
        text = f"{len(self.matches):,} found" if self.matches or not self.phrase.value else "no match"
        if self.current in self.matches:
            text = f"{self.matches.index(self.current) + 1:,} of {len(self.matches):,}"
        self.count.update(plain(text if self.phrase.value else "", "bold"), layout=False)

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

    # Going to a match

    def _spans_in(self, box: TextBox) -> list[tuple[int, int]]:
        pattern = self.pattern
        spans = [found.span() for found in pattern.finditer(box.value)] if pattern else []
        if isinstance(box, ListBox):  # There a line break is between two items.
            return [(start, end) for start, end in spans if "\n" not in box.text[start:end]]
        return spans

    def _is_on_match(self) -> bool:
        box = self.pane.editor
        return isinstance(box, TextBox) and tuple(map(box.offset_of, box.selection)) in self._spans_in(box)

    def _first_from_cursor(self) -> int:
        """Return the index of the first match that starts at or after the editor's cursor."""
        box, here = self.pane.editor, self.pane.place
        if isinstance(box, TextBox):
            cursor = box.offset_of(min(box.selection))
            here = here._replace(number=sum(start < cursor for start, _ in self._spans_in(box)))
        ranks = {field.name: rank for rank, field in enumerate(self.pane.fields_in_order)}

        def order(match: FieldMatch) -> tuple[int, int, int, int]:
            field = self.pane.fields.get(match.field)
            members = [member.name for member in field.members] if field else []
            member = members.index(match.member) if match.member in members else -1
            return ranks.get(match.field, 0), match.entry, member, match.number

        return sum(order(match) < order(here) for match in self.matches)

    async def _go(self, step: int) -> None:
        self.current = None
        self.search()
        if not self.matches:
            return
        if step > 0 and not self._is_on_match():
            step = 0
        self.current = match = self.matches[(self._first_from_cursor() + step) % len(self.matches)]
        focused = self.screen.focused
        if isinstance(left := self.pane.editor, TextBox):
            left.move_cursor(min(left.selection))
        box = await self.pane.show_match(match)
        self.screen.set_focus(focused)
        if isinstance(box, TextBox) and (spans := self._spans_in(box)[match.number :]):
            box.select_match(*spans[0])
        self._show_count()

    # Replacing

    async def _replace_one(self) -> None:
        box = self.pane.editor
        if isinstance(box, TextBox) and self._is_on_match():
            (start, end), new = sorted(map(box.offset_of, box.selection)), self.replacement.text
            if self._sets_access(box, start, end):
                self.app.notify(f"That match sets access, so it stays. {_EDIT_BY_HAND}")
                await self._go(1)
                return
            text = box.text[:start] + new + box.text[end:]
            box.replace_as_one_step(text)
            box.move_cursor(box.location_of(start + len(new)))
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
        session, pattern, matches, new = self.pane.session, self.pattern, self.matches, self.replacement.value
        if pattern is None or not matches:
            self.app.notify("There is no match to replace.")
            return
        draft, where = session.draft, SOURCE
        if self.pane.in_source:
            document = draft.source.with_text(draft.document.text)
            spans = [found.span() for found in pattern.finditer(document.text)]
            document, count = replace_in_source(document, spans, new)
            draft = draft.with_document(document)
        else:
            changes = replace_all(self.pane.fields_in_order, draft.values, pattern, new)
            for name, value in changes.items():
                draft = draft.with_value(name, value)
            if not session.draft.document.error and not draft.document.error:
                require_same_access(session.draft.document, draft.document)
            fields = [self.pane.fields[match.field] for match in matches]
            labels = [field.label for field in fields if not is_access_field(field)]
            count, where = len(labels), ", ".join(dict.fromkeys(labels))
        sentences = []
        if count:
            session.edit(draft, self.pane.place.field)
            sentences.append(f"Made {counted(count, 'replacement')} in {where}. Undo reverts them.")
        if count < len(matches):
            sentences.append(f"Left {len(matches) - count:,} that would change access. {_EDIT_BY_HAND}")
        self.app.notify(" ".join(sentences))
