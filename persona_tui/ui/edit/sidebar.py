"""What stands beside the form: the live prompt with the draft's changes, and what the agent can do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.formats.base import PersonaState
from persona_tui.model.brief import brief
from persona_tui.model.fields import Field
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.prompt import Prompt, estimated_tokens
from persona_tui.model.request import SYSTEM
from persona_tui.model.text import shortened
from persona_tui.render.prompt import own_request, system_prompt
from persona_tui.review import diff
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.highlighting import prompt_line
from persona_tui.ui.widgets.labels import set_subtitle
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.text_view import TextView

FOLDED = "‹what you are editing›"
_CHANGED = [("▌", "warning")]


class PromptDiff(NamedTuple):
    prompt: Prompt
    rows: list[diff.Row]
    tokens: int


def _whole_prompt(state: PersonaState, folded: Field | None) -> Prompt:
    """Return every message as one text. The text of `folded`, which is in the editor, takes one line."""
    request = own_request(state)
    named = (
        one if one.role == SYSTEM else replace(one, speaker=one.speaker or one.role)
        for one in request.messages
    )
    parts = replace(request, messages=tuple(named)).prompt.parts
    if folded is None:
        return Prompt(parts)
    own = str(state.values[folded.name] or "").strip()
    return Prompt(
        tuple(
            replace(part, text=part.text.replace(own, FOLDED, 1), cut=None)
            if part.field == folded.name and own and own in part.text
            else part
            for part in parts
        )
    )


def prompt_diff(draft: Draft, folded: Field | None = None) -> PromptDiff | None:
    """Compare the draft's prompt with the saved one. Return None if the source has an error."""
    if draft.source.error:
        return None
    format, values = draft.format, draft.values
    saved = draft if draft.saved.error else Draft.of(draft.saved)
    prompt, old_text = _whole_prompt(draft, folded), _whole_prompt(saved, folded).uncut.text
    saved_lines = set(old_text.split("\n"))
    if format.has_defaults and brief(format.persona(values)) and not brief(format.persona(saved.values)):
        # A first brief is all new. Compare it with the default brief, so that a slider's words stand out.
        old_text = system_prompt(replace(saved, edits={"profile.display_name": values["name"] or "it"})).text
    rows = list(diff.diff_rows(old_text, prompt.uncut.text))
    for index, row in enumerate(rows):
        if not row.changed and row.new and row.new.text not in saved_lines:
            rows[index] = replace(row, changed=True)
    return PromptDiff(prompt, rows, estimated_tokens(own_request(draft).own_text))


class LivePrompt(TextView):
    def __init__(self) -> None:
        super().__init__(classes="frame")
        self._field_name = ""
        self._row_ranges: dict[str, tuple[int, int]] = {}  # By field or, for a nested field, by its block.

    def show_prompt(self, changes: PromptDiff | None) -> None:
        """Highlight new words, and strike through removed ones."""
        self._row_ranges = {}
        set_subtitle(self, f"≈{changes.tokens:,} tokens" if changes else "")
        if changes is None:
            self.show([text_row(" There is no prompt until the source is fixed.")])
            return
        if not changes.prompt.parts:
            self.show([text_row(" Fill in a field.")])
            return
        rows: list[Row] = []
        row_of_line = []
        for change in changes.rows:
            if change.new:
                row_of_line.append(len(rows))
            rows += _change_rows(change)
        for line in self._locate_parts(changes.prompt, [*row_of_line, len(rows)]):
            if line < len(row_of_line):
                rows[row_of_line[line]] = Row(
                    [replace(rows[row_of_line[line]].cells[0], marks=(), role="cut")]
                )
        self._show_and_scroll_to_new(rows)

    def on_show(self) -> None:
        self.call_after_refresh(self.scroll_to_field, self._field_name)  # While hidden, it could not scroll.

    def scroll_to_field(self, name: str) -> None:
        self._field_name = name
        if row_range := self._row_ranges.get(name.partition(".")[0]):
            top, end = (self.top_of(row) for row in row_range)
            if end - top <= self.size.height or not top <= self.scroll_offset.y < end:
                self.scroll_to_lines(top, end - top)
        elif self._row_ranges:
            self.scroll_to_lines(0)

    def _locate_parts(self, prompt: Prompt, row_of_line: list[int]) -> list[int]:
        """Record the rows of each field, and return the prompt's lines that are cut."""
        line, cut = 0, []
        for index, part in enumerate(prompt.parts):
            if index and part.opens_section:
                line += 1
            end = min(line + part.text.count("\n") + 1, len(row_of_line) - 1)
            # A block's parts share one range, because a slider can move a word from one to another.
            block = (part.field or "").partition(".")[0]
            first_row, _ = self._row_ranges.get(block, (row_of_line[min(line, end)], 0))
            self._row_ranges[block] = first_row, row_of_line[end]
            cut += [line + number for number in part.cut_lines]
            line = end
        return cut

    def _show_and_scroll_to_new(self, rows: list[Row]) -> None:
        old_texts = {row.cells[0].text for row in self.rows}
        self.show(rows)
        new = [index for index, row in enumerate(rows) if row.cells[0].text not in old_texts]
        if new and len(new) < len(rows) / 2:
            top, end = self.top_of(new[0]), self.top_of(new[-1] + 1)
            if end - top <= self.size.height:
                self.scroll_to_lines(top, end - top)


def _change_rows(change: diff.Row) -> Iterator[Row]:
    old, new = change.old, change.new
    if new:
        cell = prompt_line(new.text, _CHANGED if change.changed else MARGIN)
        if new.highlights:
            shift = len(new.text) - len(cell.text)  # A bullet has moved to the gutter.
            marks = [(start - shift, end - shift, "added-word") for start, end in new.highlights]
            cell = replace(cell, marks=marks)
        elif old is None and not new.kept:
            cell = replace(cell, role="added")
        yield Row([cell])
    if old and not old.kept and (new is None or new.text != old.text):
        removed = " ".join(old.text[start:end] for start, end in old.highlights).strip(" ,.")
        if not removed and not (new and new.highlights):
            removed = old.text
        if removed.strip():
            yield Row([Cell(shortened(removed, 80), [(0, 80, "struck")], "", _CHANGED, _CHANGED)])


class AccessPanel(TextView, can_focus=False):
    def __init__(self) -> None:
        super().__init__(classes="frame")
        self.border_title = "Can"

    def show_access(self, facts: Sequence[str], findings: Sequence[Finding]) -> None:
        rows = [text_row(fact, "", MARGIN) for fact in facts]
        for finding in findings:
            if finding.rule is LintRule.CONTRADICTS_ACCESS:
                rows.append(text_row(finding.problem, "warning", [(" ⚠ ", "")]))
        self.show(rows)
