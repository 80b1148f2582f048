"""The prompt beside the form, with what the draft has changed in it."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.base import Ability
from persona_tui.model.prompt import Prompt, brief
from persona_tui.model.text import shortened
from persona_tui.render.prompt import estimated_tokens, system_prompt
from persona_tui.review import diff
from persona_tui.store.drafts import Draft
from persona_tui.ui.widgets.cells import Cell, subtitle
from persona_tui.ui.widgets.syntax import prompt_line
from persona_tui.ui.widgets.text_view import Row, TextView, note

_CHANGED = [("▌", "warning")]
_SAME = [(" ", "")]


def prompt_of(draft: Draft) -> tuple[Prompt | None, list[diff.Row]]:
    """The draft's prompt, and its diff from the saved one."""
    if draft.source.error:
        return None, []
    format, values = draft.source.format, draft.values
    saved = values if draft.saved.error else draft.saved.values
    now, before = system_prompt(format, values), system_prompt(format, saved).text
    saved_lines = set(before.split("\n"))
    if format.has(Ability.DEFAULTS) and brief(format.persona(values)) and not brief(format.persona(saved)):
        # All of a first brief is new, so what a slider does shows only against the brief of the defaults.
        before = system_prompt(format, {**saved, "profile.display_name": values["name"] or "it"}).text
    rows = diff.diff_rows(before, now.text)
    is_new = (not row.changed and row.new is not None and row.new.text not in saved_lines for row in rows)
    return now, [replace(row, changed=True) if new else row for row, new in zip(rows, is_new, strict=True)]


class LivePrompt(TextView):
    def on_mount(self) -> None:
        self._rows_of: dict[str, tuple[int, int]] = {}

    def show_prompt(self, prompt: Prompt | None, changes: list[diff.Row]) -> None:
        """`changes` is the diff from the saved prompt. New words are stressed, and lost ones struck."""
        self._label("Prompt", f"≈{estimated_tokens(prompt.text):,} tokens" if prompt else "")
        self._rows_of = {}
        if prompt is None or not prompt.parts:
            return self.show(
                [note(" Fill in a field." if prompt else " There is no prompt until the source is fixed.")]
            )
        rows: list[Row] = []
        tops = []
        for change in changes:
            tops += [len(rows)] if change.new else []
            rows += _rows(change)
        tops.append(len(rows))
        line = 0
        for index, part in enumerate(prompt.parts):
            line += bool(index and part.opens_section)
            end = min(line + part.text.count("\n") + 1, len(tops) - 1)
            # A block's parts are followed together, as one slider can move a word from one to another.
            key = (part.field or "").partition(".")[0]
            self._rows_of[key] = self._rows_of.get(key, (tops[min(line, end)], 0))[0], tops[end]
            line = end
        self._show_news(rows)
        return None

    def _show_news(self, rows: list[Row]) -> None:
        """Bring the first line that is new since the last key into view."""
        before = {row.cells[0].text for row in self.rows}
        self.show(rows)
        news = [index for index, row in enumerate(rows) if row.cells[0].text not in before]
        if news and len(news) < len(rows) / 2:
            top, end = self.top_of(news[0]), self.top_of(news[-1] + 1)
            if end - top <= self.size.height:
                self.reveal(top, end - top)

    def show_sheet(self, sheet: str) -> None:
        self._label("Character sheet", "")
        self._rows_of = {}
        self.show([Row([prompt_line(line, _SAME)]) for line in sheet.split("\n")])

    def _label(self, title: str, size: str) -> None:
        if self.border_title != title:
            self.border_title = title
        subtitle(self, size)

    def follow(self, field: str) -> None:
        if span := self._rows_of.get(field.partition(".")[0]):
            top, end = (self.top_of(row) for row in span)
            if end - top <= self.size.height or not top <= self.scroll_offset.y < end:
                self.reveal(top, end - top)
        elif self._rows_of:
            self.reveal(0)


def _rows(change: diff.Row) -> Iterator[Row]:
    old, new = change.old, change.new
    if new:
        cell = prompt_line(new.text, _CHANGED if change.changed else _SAME)
        shift = len(new.text) - len(cell.text)
        stress = [(start - shift, end - shift, "added-word") for start, end in new.highlights]
        yield Row([replace(cell, marks=stress) if stress else cell if old else replace(cell, role="added")])
    if old and (new is None or new.text != old.text):
        lost = " ".join(old.text[start:end] for start, end in old.highlights).strip(" ,.")
        lost = lost or ("" if new and new.highlights else old.text)
        if lost.strip():
            yield Row([Cell(shortened(lost, 80), [(0, 80, "struck")], gutter=_CHANGED, rail=_CHANGED)])
