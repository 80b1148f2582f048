"""The prompt beside the form."""

from persona_tui.render.prompt import Prompt, estimated_tokens
from persona_tui.ui.widgets.cells import plain
from persona_tui.ui.widgets.syntax import prompt_line
from persona_tui.ui.widgets.text_view import Row, TextView, note

_CHANGED = [("▌", "warning")]
_SAME = [(" ", "")]


class LivePrompt(TextView):
    def on_mount(self) -> None:
        self.border_title = "Prompt"
        self._spans_of: dict[str | None, tuple[int, int]] = {}

    def show_prompt(self, prompt: Prompt | None, saved: Prompt | None) -> None:
        """Lines that differ from the saved prompt get a bar."""
        self._spans_of = {}
        self.border_subtitle = plain(f"≈{estimated_tokens(prompt.text):,} tokens") if prompt else ""
        if prompt is None or not prompt.parts:
            return self.show(
                [note(" Fill in a field." if prompt else " There is no prompt until the source is mended.")]
            )
        old_lines = set((saved or prompt).text.split("\n"))
        rows: list[Row] = []
        for part in prompt.parts:
            rows += [note("")] if rows else []
            start = len(rows)
            for line in part.text.split("\n"):
                bar = _SAME if line in old_lines else _CHANGED
                rows.append(Row([prompt_line(line, bar)]))
            self._spans_of[part.field] = start, len(rows)
        return self.show(rows)

    def follow(self, field: str) -> None:
        if field in self._spans_of:
            top, end = (self.top_of(row) for row in self._spans_of[field])
            if end - top <= self.size.height or not top <= self.scroll_offset.y < end:
                self.reveal(top, end - top)
        elif self._spans_of:
            self.reveal(0)
