"""The library's table: which personas match a search, in what order, and the columns of each row."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from textual import events, getters
from textual.content import Content
from textual.fuzzy import FuzzySearch
from textual.message import Message
from textual.widget import Widget

from persona_tui.formats.document import Document
from persona_tui.formats.known_names import is_collection_name, is_folder_file
from persona_tui.library.check import check_persona
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.search import Query
from persona_tui.model.access import READ, SEARCH
from persona_tui.model.findings import Finding
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.sequences import shared_ends
from persona_tui.render.prompt import own_request
from persona_tui.store.reader import PersonaReader
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.cells import Piece
from persona_tui.ui.widgets.cursor_list import CursorList
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.workers import DEBOUNCE_SECONDS, start_worker
from persona_tui.ui.widgets.wrapping import clipped

_ORIGIN_ORDER = {"folder": -2, "library": -1, "recent": 1, "draft": 2}  # A runtime's home file has 0.
_MAX_FUZZY_CHARACTERS = 32  # The matcher tries every placement of the letters, which is slow in a long name.
_MAX_WIDTHS = {"name": 32, "folder": 24, "runtime": 9, "can": 29}
_MIN_WIDTH = 9
_FIXED_WIDTH = 2 + 2 + 13  # The cursor and the mark, the status, then the size and the problems.


class SearchHit(NamedTuple):
    entry: LibraryEntry
    score: float
    offsets: Sequence[int]  # Of the matched letters in its name.


def search(entries: Iterable[LibraryEntry], text: str, changed: Collection[Path] = ()) -> list[SearchHit]:
    """Sort by score, then origin, then name. Archived personas come last."""
    query, matcher = Query.of(text), FuzzySearch()

    def order(hit: SearchHit) -> tuple[bool, float, int, str]:
        entry = hit.entry
        return entry.is_archived, -hit.score, _ORIGIN_ORDER.get(entry.origin, 0), entry.folded_name

    allowed = [entry for entry in entries if query.lets_through(entry, changed)]
    exact = [entry for entry in allowed if all(query.has_word(entry, word) for word in query.words)]
    # Scattered letters of a name are a last resort, or "mark all" would take personas that lack the word.
    hits = (_match(entry, query, matcher) for entry in exact or allowed)
    return sorted(filter(None, hits), key=order)


def _match(entry: LibraryEntry, query: Query, matcher: FuzzySearch) -> SearchHit | None:
    name, total, all_offsets = entry.folded_name, 0.0, list[int]()
    for word in query.words:
        if word not in name and query.has_word(entry, word):
            continue
        if word[0] not in name:
            return None
        score, offsets = matcher.match(word, name if word in name else name[:_MAX_FUZZY_CHARACTERS])
        if not score:
            return None
        total += score
        all_offsets += offsets
    return SearchHit(entry, total, all_offsets)


class Measurement(NamedTuple):
    """What takes too long to find for every persona, and so is found for the rows on screen."""

    document: Document
    tokens: int
    findings: Sequence[Finding]

    @classmethod
    def of(cls, file: PersonaReader, document: Document, budget: int) -> "Measurement":
        findings = check_persona(file, document, budget).in_document
        return cls(document, estimated_tokens(own_request(document).own_text), findings)


class PersonaTable(CursorList[SearchHit], can_focus=False):
    app = getters.app(BaseApp)

    class Opened(Message):
        """The persona under the cursor was double-clicked."""

    def __init__(self) -> None:
        super().__init__("personas")
        self.marked: dict[Path, LibraryEntry] = {}
        self.unsaved: Collection[Path] = ()
        self.git_status: Mapping[Path, str] = {}
        self._columns: dict[str, dict[Path, str]] = {}
        self._widths = {"name": _MAX_WIDTHS["name"]}
        self._measurements: dict[Path, Measurement] = {}
        self._unmeasured: dict[Path, tuple[PersonaReader, Document]] = {}

    @property
    def selected(self) -> LibraryEntry | None:
        return self.current.entry if self.current else None

    def is_marked(self, item: SearchHit) -> bool:
        return item.entry.path in self.marked

    def on_click(self, event: events.Click) -> None:
        if event.chain > 1:
            self.post_message(self.Opened())

    def set_columns(self, columns: dict[str, dict[Path, str]]) -> None:
        self._columns = columns
        self._widths = {"name": _MIN_WIDTH} | {
            name: min(max(map(cell_len, {name, *texts.values()})), _MAX_WIDTHS[name])
            for name, texts in columns.items()
        }

    def _fitted_widths(self) -> dict[str, int]:
        widths = dict(self._widths)
        while sum(widths.values()) + 2 * len(widths) + _FIXED_WIDTH - 2 > self.text_width:
            # The folder counts double, so that it is the first to be clipped.
            widest = max(widths, key=lambda name: widths[name] / (1 if name == "folder" else 2))
            if widths[widest] > _MIN_WIDTH:
                widths[widest] -= 1
            elif len(widths) > 1:
                widths.popitem()
            else:
                break
        return widths

    def headings(self) -> str:
        titles = (name.title().ljust(width + 2) for name, width in self._fitted_widths().items())
        return f"    {''.join(titles)}Tokens" if self.items else ""

    def item_line(self, item: SearchHit, line: int) -> Sequence[Piece]:
        entry, pieces = item.entry, list[Piece]()
        for column, width in self._fitted_widths().items():
            text = entry.label if column == "name" else self._columns[column].get(entry.path, "")
            text = clipped(text[::-1], width)[::-1] if column == "folder" else clipped(text, width)
            if column == "name":
                role = "faint" if entry.is_archived and not entry.is_still_loaded else ""
                pieces += [
                    (letter, "accent" if at in item.offsets else role) for at, letter in enumerate(text)
                ]
            else:
                pieces.append((text, "muted"))
            pieces.append((" " * (width - cell_len(text) + 2), ""))
        status = "●" if entry.real_path in self.unsaved else self.git_status.get(entry.real_path, " ")
        return [(f"{status} ", "warning"), *pieces, *self._size_and_problems(entry)]

    def _size_and_problems(self, entry: LibraryEntry) -> list[Piece]:
        if entry.is_still_loaded:
            return [("⚠ not off", "warning")]
        if entry.error:
            return [("no file", "warning") if entry.origin == "draft" else ("✗ broken", "error")]
        if entry.is_archived:
            return [("archived", "muted")]
        if (measurement := self.measurement_of(entry)) is None:
            return [("     …", "faint")]
        size, findings = (f"{measurement.tokens:>6,}", "muted"), measurement.findings
        if any(finding.is_error for finding in findings):
            return [size, (f" ✗ {len(findings)}", "error")]
        return [size, (f" ⚠ {len(findings)}" if findings else "", "warning")]

    def measurement_of(self, entry: LibraryEntry) -> Measurement | None:
        """Return it if it is known. If not, it is found in the background, and the table is drawn again."""
        known = self._measurements.get(entry.path)
        if known and known.document is entry.document:
            return known
        if entry.file and entry.document:
            if not self._unmeasured:
                start_worker(self, "measure", self._measure_rows)
            self._unmeasured[entry.path] = entry.file, entry.document
        return None

    async def _measure_rows(self) -> None:
        await asyncio.sleep(DEBOUNCE_SECONDS)
        has_news = False
        while self._unmeasured:
            path, (file, document) = next(iter(self._unmeasured.items()))
            top = self.scroll_offset.y
            in_view = [*self.items[top : top + self.size.height], *self.items[self.cursor : self.cursor + 1]]
            if any(hit.entry.path == path for hit in in_view):
                budget = self.app.state.settings.budget
                self._measurements[path] = await asyncio.to_thread(Measurement.of, file, document, budget)
                has_news = True
            del self._unmeasured[path]
        if has_news:
            self.repaint()
            self.post_message(self.Highlighted())


class Headings(Widget):
    """The names of the table's columns. It is a widget of its own, so that it does not scroll away."""

    def __init__(self, table: PersonaTable) -> None:
        super().__init__()
        self.table = table

    def render(self) -> Content:
        return plain(self.table.headings())


def columns_of(entries: Collection[LibraryEntry]) -> dict[str, dict[Path, str]]:
    """Return each column's text by path. A folder or a runtime that all of them share is left out."""
    columns = {
        "name": {entry.path: entry.label for entry in entries},
        "folder": _folders(entries),
        "runtime": {one.path: one.runtime or one.file.format.name for one in entries if one.file},
        "can": {entry.path: _access(entry) for entry in entries},
    }
    for name in ("folder", "runtime"):
        if len(set(columns[name].values())) < 2:
            del columns[name]
    return {name: texts for name, texts in columns.items() if any(texts.values())}


def _access(entry: LibraryEntry) -> str:
    if (access := entry.access) is None:
        return ""
    if access.has_every_tool and not access.denied:
        return "all tools"
    abilities = [name for name in access.abilities if name != SEARCH or READ not in access.abilities]
    return " ".join(abilities) or ("other tools" if access.tools else "no tools")


def _folders(entries: Collection[LibraryEntry]) -> dict[Path, str]:
    """Return where each one is, without what all share. Those with one name are told apart by their paths."""
    own = {one.path: _folder_parts(one) for one in entries if one.origin == "folder" and not one.is_archived}
    shared = _shared_start(list(own.values())) if own else 0
    texts = {one.path: one.origin for one in entries if one.origin != "folder"}
    texts |= {path: "/".join(parts[shared:]) + "/" for path, parts in own.items()}
    texts = {path: "./" if text == "/" else text for path, text in texts.items()}
    alike = defaultdict(list)
    for entry in entries:
        alike[entry.label, entry.runtime, texts.get(entry.path)].append(entry.path)
    for paths in (paths for paths in alike.values() if len(paths) > 1):
        head = _shared_start([path.parts for path in paths])
        tail = _shared_start([path.parts[head:][::-1] for path in paths])
        texts |= {path: "/".join(path.parts[head : len(path.parts) - tail]) or "." for path in paths}
    return texts


def _folder_parts(entry: LibraryEntry) -> tuple[str, ...]:
    """A runtime's own folders, such as personas or .claude/agents, say nothing more than its column."""
    parts = entry.path.parts[: -2 if is_folder_file(entry.path.name) else -1]
    if is_folder_file(entry.path.name) and parts and is_collection_name(parts[-1]):
        return parts[:-1]
    agent = entry.file.format.agent if entry.file else None
    if agent is None or agent.tool_folder not in parts:
        return parts
    start = parts.index(agent.tool_folder)
    return parts[:start] + parts[start + len(agent.folder.parts) :]


def _shared_start(sequences: Sequence[tuple[str, ...]]) -> int:
    head, _ = shared_ends(min(sequences), max(sequences))  # The others sort between these two.
    return head
