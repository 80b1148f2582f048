"""What Compare shows of one message without shaping and with it: the replies, the labels, the guidelines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from persona_tui.behavior.labels import Guideline
from persona_tui.library.asking import Speaker
from persona_tui.library.compared_versions import Heading
from persona_tui.library.reply_lookup import ReplyLookup
from persona_tui.library.samples import sample_index, samples
from persona_tui.library.trials import Trial
from persona_tui.model.fields import Field
from persona_tui.ui.playground.analysis import MessageAnalysis
from persona_tui.ui.playground.explanations import (
    guideline_rows,
    labels_row,
    large_label_rows,
    large_labels_width,
)
from persona_tui.ui.playground.sample_list import sample_rows
from persona_tui.ui.replies.table import TableContent
from persona_tui.ui.replies.table_layout import CellText
from persona_tui.ui.widgets.cells import MARGIN, Cell
from persona_tui.ui.widgets.rows import Row, text_row

_HEADINGS = (Heading("Without shaping"), Heading("With shaping"))
_MIN_WIDTH_FOR_LARGE_LABELS = 90
_OTHER_GUIDELINES = "This sample's written examples are for other labels or guidelines than these."


@dataclass(frozen=True)
class ShapingPair:
    content: TableContent
    analysis: MessageAnalysis
    added: Sequence[Guideline]
    """The guidelines that only the shaped column has."""
    sample: int | None
    """The sample's index, if the message is one and there is no server."""
    has_examples: bool

    def explanations(self, fields: Sequence[Field], width: int) -> list[list[Row]]:
        """Return the rows that can go under the replies, from the tallest form to the shortest."""
        gap = [text_row("")]
        warnings = []
        if self.sample is not None and not self.has_examples:
            warnings.append(text_row(_OTHER_GUIDELINES, "warning", MARGIN))
        heading = "Shaping adds these guidelines" if self.added else "Shaping adds no guideline"
        guidelines = [text_row(f"{heading}, and cleans the reply.", "muted", MARGIN)]
        for row in guideline_rows(self.added, self.added, fields):
            guidelines.append(Row([Cell(width=1), *row.cells]))
        large = [*gap, *warnings, *large_label_rows(self.analysis), *guidelines]
        small = [*warnings, labels_row(self.analysis), *guidelines]
        current = sample_index(self.analysis.conversation.messages)
        sample_list = [Row(row.cells) for row in sample_rows(current, width - 1)]
        choices = [[*gap, *small, *gap, *sample_list], [*gap, *small], small]
        if width >= max(_MIN_WIDTH_FOR_LARGE_LABELS, large_labels_width(self.analysis)):
            choices = [[*large, *gap, *sample_list], [*large, *sample_list], large, *choices]
        if width >= max(_MIN_WIDTH_FOR_LARGE_LABELS, large_labels_width(self.analysis, is_doubled=True)):
            doubled = large_label_rows(self.analysis, is_doubled=True)
            choices.insert(0, [*gap, *warnings, *doubled, *guidelines, *gap, *sample_list])
        return choices


def look_up_pair(lookup: ReplyLookup, unshaped: Speaker, shaped: Speaker, trial: Trial) -> ShapingPair:
    """With no server, a sample's written examples stand in for the replies. Call this in a thread."""
    assert shaped.shaping is not None
    state = shaped.state
    analysis = MessageAnalysis.of(
        trial.conversation, state.format.persona(state.values), shaped.shaping.rules
    )
    content = TableContent.look_up(lookup, _HEADINGS, [unshaped, shaped], [trial])
    added = [guideline for guideline in analysis.guidelines if not guideline.field]
    index = None if lookup.server else sample_index(trial.conversation.messages)
    if index is not None:
        sample = samples()[index]
        if sample.was_written_for(analysis.label_names, analysis.guidelines):
            content = _with_examples(content, (sample.unshaped, sample.shaped))
            return ShapingPair(content, analysis, added, index, has_examples=True)

    # A persona's own guidelines differ only where its prompt does not have them already.
    own_prompt = trial.conversation.prompt(state, None).text
    for guideline in analysis.guidelines:
        if guideline.field and guideline.text not in own_prompt:
            added.append(guideline)
    return ShapingPair(content, analysis, added, index, has_examples=False)


def _with_examples(content: TableContent, examples: Sequence[str]) -> TableContent:
    replies = []
    for reply, example in zip(content.replies[0], examples, strict=True):
        replies.append(replace(reply, example=example))
    return replace(content, replies=[replies], texts=[[CellText.of(reply) for reply in replies]])
