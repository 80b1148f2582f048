"""The widget that shows several versions' replies side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.library.asking import Speaker
from persona_tui.library.compared_versions import Heading
from persona_tui.library.reply_lookup import ReplyLookup, TrialReply
from persona_tui.library.trials import Trial
from persona_tui.ui.replies.markdown import markdown_cells
from persona_tui.ui.replies.run import ReplyRun
from persona_tui.ui.replies.table_layout import CellText, Position, TableLayout, columns_that_fit
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.rows import Row, height_of
from persona_tui.ui.widgets.text_view import TextView


@dataclass(frozen=True)
class TableContent:
    headings: Sequence[Heading] = ()
    trials: Sequence[Trial] = ()
    replies: Sequence[list[TrialReply]] = ()
    """By trial, then by column."""
    texts: Sequence[list[CellText]] = ()

    @classmethod
    def look_up(
        cls,
        lookup: ReplyLookup,
        headings: Sequence[Heading],
        speakers: Sequence[Speaker],
        trials: Sequence[Trial],
    ) -> "TableContent":
        """Call this in a thread."""
        replies = []
        texts = []
        for trial in trials:
            row = [lookup.find(speaker, trial) for speaker in speakers]
            replies.append(row)
            texts.append([CellText.of(reply) for reply in row])
        return cls(headings, trials, replies, texts)

    @property
    def all_replies(self) -> list[TrialReply]:
        replies = []
        for row in self.replies:
            replies += row
        return replies

    def update(self, lookup: ReplyLookup, key: str) -> None:
        """Look up again the cells that a request concerns. Call this in a thread."""
        for replies, texts in zip(self.replies, self.texts, strict=True):
            for column, reply in enumerate(replies):
                if reply.depends_on(key):
                    replies[column] = lookup.find(reply.speaker, reply.trial)
                    texts[column] = CellText.of(replies[column])


class ReplyTable(Vertical):
    """With a cursor, long replies are cut to fit and the columns scroll. Without one, replies are whole."""

    @dataclass
    class Clicked(Message):
        position: Position
        is_double: bool

    def __init__(self, has_cursor: bool) -> None:
        super().__init__()
        self.content = TableContent()
        self.cursor = Position(0, 0) if has_cursor else None
        self.run: ReplyRun | None = None
        self.notes: Sequence[Row] = ()  # Shown above the first message.
        self.footnote_choices: Sequence[Sequence[Row]] = ()  # One is shown below the last reply.
        self.heading_view = TextView(classes="headings")
        self.heading_view.can_focus = False
        self.body = TextView(classes="replies")
        self._first_column = 0

    def compose(self) -> ComposeResult:
        yield self.heading_view
        yield self.body

    @property
    def columns_in_view(self) -> range:
        return self._table_layout().columns

    def show(
        self, content: TableContent, notes: Sequence[Row] = (), footnote_choices: Sequence[Sequence[Row]] = ()
    ) -> None:
        """Of the footnotes, the first that fit under the whole replies are shown, or else the last."""
        self.content = content
        self.notes = notes
        self.footnote_choices = footnote_choices
        self.redraw()

    def move_to(self, row: int, column: int) -> None:
        self.cursor = Position(row, column)
        self.redraw()
        indexes = [index for index, shown in enumerate(self.body.rows) if shown.item == self.cursor.row]
        if indexes:
            top = self.body.top_of(indexes[0]) if self.cursor.row else 0
            self.body.scroll_to_lines(top, self.body.top_of(indexes[-1] + 1) - top)

    def scroll_by_message(self, step: int) -> None:
        """Bring the next or the previous message to the top."""
        tops_by_trial: dict[int, int] = {}
        for index, row in enumerate(self.body.rows):
            if row.item is not None:
                tops_by_trial.setdefault(row.item, self.body.top_of(index))
        current = self.body.scroll_offset.y
        if step > 0:
            target = min((top for top in tops_by_trial.values() if top > current), default=current)
        else:
            target = max((top for top in tops_by_trial.values() if top < current), default=0)
        self.body.scroll_to(y=target, animate=False, force=True, immediate=True)

    def redraw(self) -> None:
        content = self.content
        if self.cursor:
            row = max(0, min(self.cursor.row, len(content.trials) - 1))
            self.cursor = Position(row, max(0, min(self.cursor.column, len(content.headings) - 1)))
        layout = self._table_layout()
        self._first_column = layout.columns.start
        if not self.size.width:
            return
        heading_rows = layout.heading_rows(content.headings)
        self.heading_view.show(heading_rows)
        texts = self._current_texts()
        height = None
        footnotes: Sequence[Row] = ()
        if self.cursor:
            height = self.size.height - height_of([*heading_rows, *self.notes], layout.width)
            footnotes = self._chosen_footnotes(layout, texts, height)
            height -= height_of(footnotes, layout.width)
        body_rows = layout.body_rows(content.trials, texts, height)
        self.body.show([*self.notes, *body_rows, *footnotes])

    def _chosen_footnotes(
        self, layout: TableLayout, texts: Sequence[Sequence[CellText]], height: int
    ) -> Sequence[Row]:
        if not self.footnote_choices:
            return ()
        free_lines = height - len(layout.body_rows(self.content.trials, texts, height))
        for footnotes in self.footnote_choices:
            if height_of(footnotes, layout.width) <= free_lines:
                return footnotes
        return self.footnote_choices[-1]

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if self.cursor is None or not self.content_region.contains_point(event.screen_offset):
            return
        layout = self._table_layout()
        offset = (event.screen_x - self.content_region.x) // max(1, layout.column_width)
        column = min(layout.columns.start + offset, layout.columns.stop - 1)
        row = self.cursor.row
        if event.widget is self.body:
            clicked = self.body.row_at(
                event.screen_y - self.body.content_region.y + self.body.scroll_offset.y
            )
            if clicked is None or clicked.item is None:
                return
            row = clicked.item
        self.post_message(self.Clicked(Position(row, column), event.chain > 1))

    def _table_layout(self) -> TableLayout:
        width = self.size.width - self.body.styles.scrollbar_size_vertical
        total = len(self.content.headings)
        if self.cursor is None:
            return TableLayout(width, range(total), None)
        count = min(total, columns_that_fit(width))
        first = min(self._first_column, self.cursor.column, total - count)
        first = max(first, self.cursor.column - count + 1, 0)
        return TableLayout(width, range(first, min(first + count, total)), self.cursor)

    def _current_texts(self) -> Sequence[Sequence[CellText]]:
        """Return the cells' texts, with the reply that is arriving in the cells that wait for it."""
        if self.run is None:
            return self.content.texts
        _, text = split_reasoning(self.run.text)
        if text.strip():
            arriving = CellText(markdown_cells(text))
        else:
            arriving = CellText([Cell(self.run.wait_message or "Asking…", role="placeholder")])
        rows = []
        for replies, texts in zip(self.content.replies, self.content.texts, strict=True):
            row = list(texts)
            for column, reply in enumerate(replies):
                if reply.request and reply.request.key == self.run.key:
                    row[column] = arriving
            rows.append(row)
        return rows
