"""The column beside the editor. It computes its panels' contents, and shows those that have any."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from persona_tui.edits.draft import Draft
from persona_tui.formats.document import Document
from persona_tui.model.fields import items_of
from persona_tui.model.findings import Finding
from persona_tui.render.sheet import access_summary
from persona_tui.ui.edit.access_panel import AccessPanel
from persona_tui.ui.edit.live_prompt import LivePrompt
from persona_tui.ui.edit.prompt_diff import FOLDED, PromptDiff, prompt_diff
from persona_tui.ui.edit.token_count import TokenCount
from persona_tui.ui.widgets.layout_box import LayoutBox
from persona_tui.ui.widgets.workers import compute_by_size, compute_in_thread

if TYPE_CHECKING:  # These are imported on first use, so that they do not delay the first paint.
    from persona_tui.ui.edit.outline import Outline
    from persona_tui.ui.edit.prose_analysis import ProseAnalysis
    from persona_tui.ui.edit.prose_box import ProseBox

_WORKER_GROUP = "sidebar"
_MAX_CHARACTERS_AT_ONCE = 30_000


class _ProseContents(NamedTuple):
    analysis: "ProseAnalysis"
    access_facts: list[str]
    changes: PromptDiff | None


class Sidebar(LayoutBox):
    """Call `show_prompt`, `show_access` or a `show_beside_` method whenever the draft or the view changes.

    With `at_once`, a draft of moderate size is computed before the next paint. Otherwise the panels
    would appear a moment after the text, and move it.
    """

    def __init__(
        self, prose_box: "ProseBox | None", focus_editor: Callable[[], None], after_layout: Callable[[], None]
    ) -> None:
        super().__init__(id="sidebar")
        self._focus_editor = focus_editor  # Called before a panel that has the focus is hidden.
        self._after_layout = after_layout  # Called after the panels have been chosen.
        self._access = AccessPanel()
        self._prompt = LivePrompt()
        self._panels: list[Widget] = [self._access, self._prompt]
        self._outline: Outline | None = None
        if prose_box:
            from persona_tui.ui.edit import outline

            self._outline = outline.Outline(prose_box)
            self._panels.insert(0, self._outline)
        self._prose_tokens: TokenCount | None = None  # None unless the sidebar is beside prose.
        self.shows_only_access = False
        self._is_hidden = False
        self._wanted_panels: list[Widget] = []

    def compose(self) -> ComposeResult:
        yield from self._panels

    @property
    def unshown_tokens(self) -> TokenCount | None:
        """The size of the prose, if no visible panel shows a count of tokens."""
        if self._outline is None or self._outline.display or self._prompt.display:
            return None
        return self._prose_tokens

    def show_prompt(self, draft: Draft, at_once: bool, after_pause: bool = False) -> None:
        """Show only the prompt. With `after_pause`, wait for a pause in typing even if it is short."""
        self._prose_tokens = None
        self._access.show_facts(())
        self._show_panels([self._prompt])
        compare = partial(prompt_diff, draft)
        if after_pause:
            compute_in_thread(self, _WORKER_GROUP, compare, self._prompt.show_prompt, debounce=True)
        else:
            size = _size_of_work(draft, at_once)
            compute_by_size(self, _WORKER_GROUP, compare, self._prompt.show_prompt, size)

    def show_beside_source(self, draft: Draft, at_once: bool, after_pause: bool) -> None:
        """Show the prompt, unless it would only repeat the prose that the source has."""
        if _prompt_is_only_prose(draft.saved):  # Going by the draft would move the source while it is typed.
            self.workers.cancel_group(self, _WORKER_GROUP)
            self._prose_tokens = None
            self._show_panels([])
        else:
            self.show_prompt(draft, at_once, after_pause)

    def show_access(self, draft: Draft) -> None:
        """Show only what the agent can do, or nothing if its format has no tools."""
        self.workers.cancel_group(self, _WORKER_GROUP)
        self._prose_tokens = None
        facts = access_summary(draft) if draft.format.tools else []
        self._access.show_facts(facts)
        self._show_panels([self._access] if facts else [])

    def show_beside_prose(self, draft: Draft, box: "ProseBox", at_once: bool) -> None:
        """Show each panel that adds to the prose. The same analysis gives the box its gutter marks."""
        from persona_tui.ui.edit.prose_analysis import analyse

        def compute() -> _ProseContents:
            analysis = analyse(draft, box.field.name)
            return _ProseContents(analysis, access_summary(draft), prompt_diff(draft, box.field))

        show = partial(self._show_prose_contents, box)
        compute_by_size(self, _WORKER_GROUP, compute, show, _size_of_work(draft, at_once))

    def set_hidden(self, is_hidden: bool) -> None:
        """Make room for the chat. The contents are still computed, as they give the prose its marks."""
        self._is_hidden = is_hidden
        self._show_panels(self._wanted_panels, self.has_class("-beside-prose"))

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self._access.show_findings(findings)

    def scroll_to_field(self, name: str) -> None:
        self._prompt.scroll_to_field(name)

    def follow_cursor(self) -> None:
        if self._outline:
            self._outline.follow_editor()

    def _show_prose_contents(self, box: "ProseBox", contents: _ProseContents) -> None:
        analysis, access_facts, changes = contents
        assert self._outline
        assert changes
        box.show_line_marks(analysis.marks)
        self._outline.show_analysis(analysis)
        self._access.show_facts(access_facts)
        self._prompt.show_prompt(changes)
        self._prose_tokens = analysis.tokens

        panels: list[Widget] = []
        has_outline = len(analysis.outline) > 1  # One heading gives nowhere to go.
        if has_outline:
            panels.append(self._outline)
        if access_facts:
            panels.append(self._access)
        prompt_has_more = changes.prompt.text.strip() not in (FOLDED, "")
        has_room = not has_outline or self.screen.has_class("-tall")
        if prompt_has_more and has_room:
            panels.append(self._prompt)
        self._show_panels(panels, is_beside_prose=True)

    def _show_panels(self, wanted: list[Widget], is_beside_prose: bool = False) -> None:
        """This runs on every key, so it sets only what has changed."""
        self._wanted_panels = wanted
        if self._is_hidden:
            wanted = []
        for panel in self._panels:
            is_wanted = panel in wanted
            if panel.display != is_wanted:
                if panel.has_focus:
                    self._focus_editor()
                panel.display = is_wanted
        if self.display != bool(wanted):
            self.display = bool(wanted)
        self.set_class(is_beside_prose, "-beside-prose")
        self._prompt.set_class(self._outline in wanted, "-short")
        title = "Whole prompt" if is_beside_prose else "Prompt"
        if self._prompt.border_title != title:
            self._prompt.border_title = title
        self.shows_only_access = wanted == [self._access]
        self._after_layout()


def _prompt_is_only_prose(document: Document) -> bool:
    fields = [field for field in document.format.fields if field.in_prompt]
    if not any(field.is_long for field in fields):
        return False
    if document.error:
        return len(fields) == 1
    return not any(document.values[field.name] for field in fields if not field.is_long)


def _size_of_work(draft: Draft, at_once: bool) -> int:
    """Return the number of characters to give `compute_by_size`. With 0, it computes at once."""
    size = len(draft.source.text)
    for value in draft.edits.values():
        size += sum(len(item) for item in items_of(value))
    if at_once and size < _MAX_CHARACTERS_AT_ONCE:
        return 0
    return size
