"""The persona's own prompt, which a tall playground shows until there is a reply."""

from functools import partial

from persona_tui.edits.draft import Draft
from persona_tui.model.errors import PersonaError
from persona_tui.render.prompt import own_request
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import compute_in_thread


class PromptView(TextView, can_focus=False):
    def __init__(self) -> None:
        super().__init__("own-prompt")
        self._draft: Draft | None = None

    def show_draft(self, draft: Draft) -> None:
        if draft is not self._draft:
            self._draft = draft
            compute_in_thread(self, "own-prompt", partial(_rows_of, draft), self.show)


def _rows_of(draft: Draft) -> list[Row]:
    if draft.source.error:
        return [text_row("There is no prompt until the source is fixed.", "warning", MARGIN)]
    try:
        return prompt_rows(own_request(draft).prompt.text)
    except PersonaError as error:
        return [text_row(str(error), "warning", MARGIN)]
