"""The widgets that draw the library's table of personas."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from textual import events, getters
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from persona_tui.formats.document import Document
from persona_tui.library.copies import Copies, copies_on_disk
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.model.findings import Finding
from persona_tui.model.one_pass import one_pass
from persona_tui.model.prompt import estimated_tokens
from persona_tui.render.prompt import own_request
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.library.columns import Column, ColumnTexts
from persona_tui.ui.library.ranking import SearchHit
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.workers import DEBOUNCE_SECONDS, start_worker
from persona_tui.ui.widgets.wrapping import clipped

_MAX_WIDTHS = {Column.NAME: 32, Column.KIND: 12, Column.FOLDER: 24, Column.RUNTIME: 9, Column.ABILITIES: 29}
_MIN_WIDTH = 9
_COLUMN_GAP = 2
_LEADING_WIDTH = 4  # The cursor, the mark and the status.
_TRAILING_WIDTH = 11  # The number of tokens and of findings.


class Measurement(NamedTuple):
    """A persona's size and findings. They are slow to find, so only the rows on screen are measured."""

    document: Document
    tokens: int
    findings: Sequence[Finding]
    copy_signatures: Sequence[object]
    """Those of its listed copies. A change to a copy can change its findings."""

    @classmethod
    def of(
        cls,
        file: PersonaReader,
        document: Document,
        budget: int | None,
        copies: Sequence[LibraryEntry],
        copy_signatures: Sequence[object],
    ) -> "Measurement":
        # These are slow to import, and the list need not wait.
        from persona_tui.library.check import check_persona
        from persona_tui.library.check_copies import findings_against_copies

        findings = check_persona(file, document, budget).in_document + findings_against_copies(
            file, document, copies
        )
        return cls(document, estimated_tokens(own_request(document).own_text), findings, copy_signatures)


class PersonaTable(CursorList[SearchHit], can_focus=False):
    app = getters.app(BaseApp)

    class Opened(Message):
        """The persona under the cursor was double-clicked."""

    def __init__(self) -> None:
        super().__init__("personas")
        self.marked: dict[Path, LibraryEntry] = {}
        self.unsaved: Collection[Path] = ()
        self.git_status: Mapping[Path, str] = {}
        self.copies: Copies = {}
        self._columns: ColumnTexts = {}
        self._full_widths = {Column.NAME: _MAX_WIDTHS[Column.NAME]}
        self._measurements: dict[Path, Measurement] = {}
        self._unmeasured: dict[Path, LibraryEntry] = {}

    @property
    def selected(self) -> LibraryEntry | None:
        return self.current.entry if self.current else None

    def is_marked(self, item: SearchHit) -> bool:
        return item.entry.path in self.marked

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.post_message(self.Opened())

    def set_columns(self, columns: ColumnTexts) -> None:
        self._columns = columns
        self._full_widths = {Column.NAME: _MIN_WIDTH}
        for column, texts in columns.items():
            distinct_texts = {column.value, *texts.values()}
            longest = max(cell_len(text) for text in distinct_texts)
            self._full_widths[column] = min(longest, _MAX_WIDTHS[column])

    def _fitted_widths(self) -> dict[Column, int]:
        """Narrow the widest column until all fit. Once all are at their narrowest, drop the last."""
        widths = dict(self._full_widths)
        room = self.text_width - _LEADING_WIDTH - _TRAILING_WIDTH

        def weighted_width(column: Column) -> int:
            if column is Column.FOLDER:
                return 2 * widths[column]  # So that it is the first to be clipped.
            return widths[column]

        while sum(widths.values()) + _COLUMN_GAP * len(widths) > room:
            # A kind is one word, so it is shown whole or not at all.
            clippable = [column for column in widths if column is not Column.KIND]
            too_wide = [column for column in clippable if widths[column] > _MIN_WIDTH]
            if too_wide:
                widths[max(too_wide, key=weighted_width)] -= 1
            elif len(widths) > 1:
                widths.popitem()
            else:
                break
        return widths

    def headings(self) -> str:
        if not self.items:
            return ""
        line = " " * _LEADING_WIDTH
        for column, width in self._fitted_widths().items():
            line += column.value.ljust(width + _COLUMN_GAP)
        return line + "Tokens"

    def item_line(self, item: SearchHit, line: int) -> Sequence[Piece]:
        entry = item.entry
        pieces = [(f"{self._status(entry)} ", "warning")]
        for column, width in self._fitted_widths().items():
            text = self._cell_text(entry, column, width)
            if column is Column.NAME:
                pieces += _highlighted_name(item, text)
            else:
                pieces.append((text, "muted"))
            pieces.append((" " * (width - cell_len(text) + _COLUMN_GAP), ""))
        return pieces + self._size_and_problems(entry)

    def _status(self, entry: LibraryEntry) -> str:
        if entry.real_path in self.unsaved:
            return "●"
        return self.git_status.get(entry.real_path, " ")

    def _cell_text(self, entry: LibraryEntry, column: Column, width: int) -> str:
        if column is Column.NAME:
            return clipped(entry.label, width)
        text = self._columns[column].get(entry.path, "")
        if column is Column.FOLDER:
            return clipped(text[::-1], width)[::-1]  # Clip its start, since its end says more.
        cell = clipped(text, width)
        if column is Column.ABILITIES and cell != text and " " in cell:
            whole_words, _ = cell.rsplit(" ", 1)  # "del…" for delegate would read as delete.
            return f"{whole_words} …"
        return cell

    def _size_and_problems(self, entry: LibraryEntry) -> list[Piece]:
        if entry.is_still_loaded:
            return [("⚠ not off", "warning")]
        if entry.error and entry.origin is Origin.DRAFT:
            return [("no file", "warning")]
        if entry.error:
            return [("✗ broken", "error")]
        if entry.is_archived:
            return [("archived", "muted")]
        measurement = self.measurement_of(entry)
        if measurement is None:
            return [("     …", "faint")]
        pieces = [(f"{measurement.tokens:>6,}", "muted")]
        findings = measurement.findings
        if any(finding.is_error for finding in findings):
            pieces.append((f" ✗ {len(findings)}", "error"))
        elif findings:
            pieces.append((f" ⚠ {len(findings)}", "warning"))
        return pieces

    def measurement_of(self, entry: LibraryEntry) -> Measurement | None:
        """Return None if the persona is not yet measured. It is then measured in the background."""
        measurement = self._measurements.get(entry.path)
        if (
            measurement
            and measurement.document is entry.document
            and measurement.copy_signatures == self._copy_signatures(entry.real_path)
        ):
            return measurement
        if entry.file and entry.document:
            if not self._unmeasured:
                start_worker(self, "measure", self._measure_rows)
            self._unmeasured[entry.path] = entry
        return None

    def _copy_signatures(self, real_path: Path) -> list[object]:
        return [copy.signature for copy in self.copies.get(real_path, ())]

    async def _measure_rows(self) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        has_measured = False
        while self._unmeasured:
            waiting = dict(self._unmeasured)
            in_view = [entry for path, entry in waiting.items() if self._is_in_view(path)]
            if in_view:
                await self._measure_together(in_view)
                has_measured = True
            for path in waiting:
                del self._unmeasured[path]
        if has_measured:
            self.repaint()
            self.post_message(self.Highlighted())

    async def _measure_together(self, entries: list[LibraryEntry]) -> None:
        """Finding copies reads every agent of the project, so it is done once for all of these."""
        budget = self.app.state.settings.budget
        signatures = {entry.path: self._copy_signatures(entry.real_path) for entry in entries}
        with one_pass():
            copies = await asyncio.to_thread(copies_on_disk, entries)
        for entry in entries:
            if entry.file and entry.document and self._is_in_view(entry.path):
                its_copies = copies.get(entry.real_path, [])
                self._measurements[entry.path] = await asyncio.to_thread(
                    Measurement.of, entry.file, entry.document, budget, its_copies, signatures[entry.path]
                )

    def _is_in_view(self, path: Path) -> bool:
        if self.selected and self.selected.path == path:
            return True
        top = self.scroll_offset.y
        return any(hit.entry.path == path for hit in self.items[top : top + self.size.height])


def _highlighted_name(hit: SearchHit, name: str) -> list[Piece]:
    """Return the name letter by letter, with those that the search matched in the accent colour."""
    is_switched_off = hit.entry.is_archived and not hit.entry.is_still_loaded
    plain_role = "faint" if is_switched_off else ""
    pieces = []
    for offset, letter in enumerate(name):
        if offset in hit.offsets:
            pieces.append((letter, "accent"))
        else:
            pieces.append((letter, plain_role))
    return pieces


class Headings(Widget):
    """The names of the table's columns. It is a widget of its own, so that it does not scroll away."""

    def __init__(self, table: PersonaTable) -> None:
        super().__init__()
        self.table = table

    def render(self) -> Content:
        return plain(self.table.headings())
