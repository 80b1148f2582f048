"""The review screen: the changed files, and the diff of one with its flags."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from persona_tui.library.review_progress import (
    ReviewProgress,
    Risk,
    RiskState,
)
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.review.flag import Flag
from persona_tui.review.result import FileChange
from persona_tui.ui.actions import bindings
from persona_tui.ui.branch_review import accepting
from persona_tui.ui.branch_review.annotations import annotated
from persona_tui.ui.branch_review.base_menu import ask_for_base
from persona_tui.ui.branch_review.caveats import Caveats
from persona_tui.ui.branch_review.file_diff import FileDiff, Stop
from persona_tui.ui.branch_review.file_list import FileList, Listing, end_of_path, items_of
from persona_tui.ui.branch_review.flagged_diff import FlaggedDiff
from persona_tui.ui.branch_review.loader import ReviewLoader
from persona_tui.ui.branch_review.opening import open_change
from persona_tui.ui.branch_review.putting_back import put_back, reversible_parts
from persona_tui.ui.branch_review.title import ReviewTitle, end_name
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.cells import MARGIN
from persona_tui.ui.widgets.labels import framed, plain, set_subtitle
from persona_tui.ui.widgets.rows import text_row
from persona_tui.ui.widgets.text_view import TextView
from persona_tui.ui.widgets.workers import (
    compute_by_size,
    run_in_daemon_thread,
)

_FRAME_TITLE_MARGINS = 6
_INLINE_SIZE_FACTOR = 4  # A diff is made once for each file, so a longer one can be made inline.


class ReviewPane(Pane):
    SCOPE = "review"
    BINDINGS = bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        self.title = ReviewTitle(id="review-title")
        self.caveats = Caveats(id="review-caveats")
        self.files = framed(FileList("changed-files"), "Files")
        self.diff = framed(FlaggedDiff(id="flagged-diff"), "")
        self.message = TextView(id="review-message")
        self._panes = Container(self.files, self.diff, id="review-panes")
        self._panes.display = False
        self._loader = ReviewLoader(self, self._show_title, self._show_review, self._show_problem)
        self._diffs: dict[str, FileDiff] = {}
        self._shown: FileChange | Listing | None = None
        self._flag: Flag | None = None
        self._stop: Stop | None = None  # Set if the cursor is on one part of the flag.
        self._saved_state: object = None
        self._has_told_way_back = False

    def compose(self) -> ComposeResult:
        yield from (self.title, self.caveats, self._panes, self.message)

    def on_mount(self) -> None:
        self.watch(self.app, "app_focus", self._terminal_focused, init=False)
        self._loader.start()

    @property
    def progress(self) -> ReviewProgress | None:
        return self._loader.progress

    @property
    def change(self) -> FileChange | None:
        return self._shown if isinstance(self._shown, FileChange) else None

    @property
    def risk(self) -> Risk | None:
        if self.change and self._flag and self._flag.is_risk:
            return Risk(self.change, self._flag)
        return None

    @property
    def _file_diff(self) -> FileDiff | None:
        """None while it is being made."""
        return self._diffs.get(self.change.name) if self.change else None

    # Loading

    def enter(self) -> None:
        self.action_refresh()

    def show(self) -> None:
        """Review again once the open persona has been saved, by the app or by another program."""
        self.caveats.show(self.progress, self.state.sessions)
        saved_state = self.state.current.draft.saved if self.state.current else None
        if saved_state is not self._saved_state:
            self._saved_state = saved_state
            if self.progress and not self._loader.status:
                self.action_refresh()

    def _terminal_focused(self, has_focus: bool) -> None:
        if has_focus and self._loader.is_idle:
            self.action_refresh()

    def action_refresh(self) -> None:
        self._loader.refresh()
        self._focus_body()

    # Showing

    def _show_title(self) -> None:
        self.title.show(self.progress, self._loader.status)

    def _show_problem(self, problem: str) -> None:
        self._show_message(problem, "warning")

    def _show_message(self, text: str, role: str = "") -> None:
        self._shown = None
        self._flag = None
        self.message.show([text_row(text, role)])
        self._show_body(has_files=False)
        self._show_state()

    def _show_body(self, has_files: bool) -> None:
        if self._panes.display != has_files:
            self._panes.display = has_files
            self.message.display = not has_files
            self.call_after_refresh(self._show_frames)  # Only then is the diff's width known.
            self._focus_body()

    def _focus_body(self) -> None:
        body = self.files if self._panes.display else self.message
        if self.display and not (self._panes.display and self.diff.has_focus):
            self.screen.set_focus(body)

    def _show_review(self, progress: ReviewProgress) -> None:
        """Keep the cursor on the same file and flag, if they are still there."""
        keeps_order = self._shown is not None and self.files.progress.base == progress.base
        self.files.progress = progress
        self._diffs = {}
        review = progress.review
        items = items_of(review, self.files.items if keeps_order else ())
        if not items:
            key = self.app.keymap.label("review.base")
            self._show_message(f"No file has changed since {review.start}. Press {key} for another base.")
            return
        names = [item.name for item in items]
        cursor = self.files.cursor if self._shown else 0
        if self._shown and self._shown.name in names:
            cursor = names.index(self._shown.name)
        self._show_body(has_files=True)
        self._panes.set_class(len(items) == 1, "-one-file")
        self.files.show(items, cursor)
        flag = None
        if self._flag and isinstance(self.files.current, FileChange):
            flags_by_id = {flag.id: flag for flag in self.files.current.flags}
            flag = flags_by_id.get(self._flag.id)
        stop = self._stop
        self._show_file(flag, stop if stop and stop.flag == flag else None)

    def on_cursor_list_highlighted(self) -> None:
        if self._shown and self.files.current is not self._shown:
            self._show_file()

    def _show_file(self, flag: Flag | None = None, stop: Stop | None = None) -> None:
        """Show the file under the list's cursor, with the diff's cursor on this flag or else the worst."""
        item = self.files.current
        assert item and self.progress
        if self._shown is None or self._shown.name != item.name:
            self.diff.folded = None
            self.diff.show_comparison(None, "Comparing…")
            self.diff.scroll_home(animate=False, immediate=True)
        self._shown = item
        self._stop = stop
        self._flag = None
        if isinstance(item, Listing):
            self._show_listing(item)
        else:
            self._flag = flag or self.progress.worst_risk(item) or next(iter(item.flags), None)
            self._make_diff(item, self.progress)
        self._show_state()

    def _show_listing(self, listing: Listing) -> None:
        self.diff.show_comparison(None)
        self.diff.show([text_row(line, "", MARGIN) for line in listing.lines])

    def _make_diff(self, change: FileChange, progress: ReviewProgress) -> None:
        if change.name in self._diffs:
            return

        def keep(file_diff: FileDiff) -> None:
            if progress is self.progress:
                self._diffs[change.name] = file_diff
                self._show_state()

        make = partial(FileDiff, change, progress.review.start, end_name(progress))
        compute_by_size(self, "diff", make, keep, _length_of(change) // _INLINE_SIZE_FACTOR, debounce=False)

    def _show_state(self) -> None:
        """Redraw all that depends on the cursor or the notes."""
        self._show_title()
        self.caveats.show(self.progress, self.state.sessions)
        self.files.repaint()
        self.post_message(self.ActionsChanged())
        if file_diff := self._file_diff:
            assert self.progress
            stop = self._current_stop()
            self.diff.select(file_diff.stops.index(stop) if stop else None)
            self.diff.show_comparison(annotated(file_diff, self.progress))
        self._show_frames()

    def _current_stop(self) -> Stop | None:
        if self._file_diff is None or self._flag is None:
            return None
        if self._stop not in self._file_diff.stops:  # Its line may have moved since the last review.
            self._stop = None
        return self._stop or self._file_diff.first_stop(self._flag)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_frames)

    def _show_frames(self) -> None:
        self.diff.border_title = self._diff_title()
        set_subtitle(self.diff, self._hints())
        position = ""
        if self.progress and self.change:
            position = f"{self.files.cursor + 1:,} of {len(self.progress.review.changes):,}"
        set_subtitle(self.files, position)

    def _diff_title(self) -> Content:
        if self._shown is None:
            return Content()
        reach = ""
        if self.change and self.change.reaches:
            reach = f" · reaches {counted(len(self.change.reaches), 'agent')}"
        width = (self.diff.outer_size.width or self.app.size.width) - _FRAME_TITLE_MARGINS - len(reach)
        return plain(end_of_path(self._shown.name, width)) + plain(reach, "not bold")

    def _hints(self) -> Content:
        """Return the keys that apply to the flag at the cursor."""
        if self.progress is None or self.change is None:
            return Content()
        labels = {}
        state = self.progress.state_of(self.risk.flag) if self.risk else None
        if state is RiskState.OPEN:
            labels["review.accept"] = "accept"
        if state is RiskState.ACCEPTED_HERE:
            labels["review.reopen"] = "take back"
        if not self.why_unmet(Need.LOST_BOUNDARY):
            labels["review.put_back"] = "put back"
        labels["review.open"] = "open"
        if self._file_diff and len(self._file_diff.stops) > 1:
            labels["review.next_flag"] = "flag"
        return plain("  ").join(self.app.keymap.hint(action, label) for action, label in labels.items())

    def why_unmet(self, need: Need) -> str:
        if need is Need.TRAILERS:
            if self.progress and not self.progress.review.is_in_git:
                return "there is no git here, so nothing needs a trailer"
            return "" if self.progress and self.progress.trailers() else "no risk awaits a commit"
        if need is Need.CHANGED_FILE:
            return "" if self.change else "the cursor is not on a reviewed file"
        if need not in (Need.RISK, Need.LOST_BOUNDARY):
            return ""
        if self.progress is None or self.risk is None:
            return "the cursor is not on a risk"
        if need is Need.LOST_BOUNDARY and self.progress.target.end:
            return "this review is not of the working tree"
        if need is Need.LOST_BOUNDARY and not reversible_parts(*self.risk):
            return "this can be undone only by editing the file"
        return ""

    # Moving

    def action_next_risk(self) -> None:
        self._go_to_open_risk(1)

    def action_previous_risk(self) -> None:
        self._go_to_open_risk(-1)

    def _go_to_open_risk(self, step: int) -> None:
        progress = self.progress
        if progress is None:
            return
        open_risks = {}  # By the positions of their file and their flag.
        here = (self.files.cursor, -1)
        for file_index, item in enumerate(self.files.items if self._shown else ()):
            flags = item.flags if isinstance(item, FileChange) else ()
            for flag_index, flag in enumerate(flags):
                if flag is self._flag:
                    here = (file_index, flag_index)
                if flag.is_risk and progress.state_of(flag) is RiskState.OPEN:
                    open_risks[file_index, flag_index] = flag
        if not open_risks:
            self.app.notify("Nothing is left open.")
            return
        if step > 0:
            position = min((place for place in open_risks if place > here), default=min(open_risks))
        else:
            position = max((place for place in open_risks if place < here), default=max(open_risks))
        self.files.move_to(position[0])
        self._show_file(open_risks[position])
        self.diff.scroll_to_start()

    def action_next_flag(self) -> None:
        self._move_by_stops(1)

    def action_previous_flag(self) -> None:
        self._move_by_stops(-1)

    def _move_by_stops(self, step: int) -> None:
        stop = self._current_stop()
        if self._file_diff and stop:
            stops = self._file_diff.stops
            self._go_to_stop(stops[(stops.index(stop) + step) % len(stops)])

    @on(FlaggedDiff.Clicked)
    def _flag_clicked(self, event: FlaggedDiff.Clicked) -> None:
        if self._file_diff and event.item < len(self._file_diff.stops):
            self._go_to_stop(self._file_diff.stops[event.item])

    def _go_to_stop(self, stop: Stop) -> None:
        self._flag = stop.flag
        self._stop = stop
        self._show_state()
        self.diff.scroll_to_start()

    def action_diff_down(self) -> None:
        self.diff.scroll_relative(y=self.diff.size.height // 2, animate=False, immediate=True)

    def action_diff_up(self) -> None:
        self.diff.scroll_relative(y=-(self.diff.size.height // 2), animate=False, immediate=True)

    def action_fold(self) -> None:
        self.diff.toggle_fold()

    async def action_back(self) -> None:
        await self.app.show_screen(self.state.screen_before_review)

    # Deciding

    def _change_notes(self, change: Callable[[], None]) -> None:
        """If the notes cannot be written, the change still holds until the app ends."""
        try:
            change()
        except PersonaError as error:
            self.app.notify(str(error), severity="error")
        self._show_state()

    def action_seen(self) -> None:
        if self.progress and self.change:
            is_seen = not self.progress.is_seen(self.change)
            self._change_notes(partial(self.progress.set_seen, self.change, is_seen))
            if is_seen:
                self.files.action_step(1)

    def action_reopen(self) -> None:
        if self.progress and self.risk:
            self._change_notes(partial(accepting.reopen, self.progress, self.risk))

    def action_accept(self) -> None:
        self._start_on_risk(self._accept)

    def action_put_back(self) -> None:
        self._start_on_risk(self._put_back)

    def _start_on_risk(self, flow: Callable[[ReviewProgress, Risk], Awaitable[None]]) -> None:
        if self.progress and self.risk:
            self.app.start_flow(flow, self.progress, self.risk)

    async def _accept(self, progress: ReviewProgress, risk: Risk) -> None:
        try:
            is_accepted = await accepting.accept(self.app, progress, risk)
        finally:
            if self.app.is_running:
                self._show_state()
        if is_accepted and progress.review.is_in_git and not progress.counts()[RiskState.OPEN]:
            await accepting.hand_over(self.app, progress)

    async def _put_back(self, _: ReviewProgress, risk: Risk) -> None:
        if await put_back(self.app, risk, self._stop.part if self._stop else None):
            self.action_refresh()

    def action_trailers(self) -> None:
        if self.progress and self.progress.trailers():
            self.app.start_flow(accepting.hand_over, self.app, self.progress)

    def action_base(self) -> None:
        self.app.start_flow(self._choose_base)

    async def _choose_base(self) -> None:
        if base := await ask_for_base(self.app, self._loader.target(), self.progress):
            self._loader.chosen_base = base
            self.action_refresh()

    def action_open(self) -> None:
        self.open_selected(ScreenId.EDIT)

    def open_selected(self, screen: ScreenId) -> None:
        if self.change:
            self.app.start_flow(self._open, self.change, screen)
        else:
            self.app.notify("The cursor is not on a file to open.", severity="warning")

    async def _open(self, change: FileChange, screen: ScreenId) -> None:
        file_diff = self._file_diff or await run_in_daemon_thread(FileDiff, change, "", "")
        stop = self._stop
        if stop is None and self._flag:
            stop = file_diff.first_stop(self._flag)
        field = stop.part.field if stop else ""
        await open_change(self.app, change, file_diff.line_to_open(stop), field, screen)
        if self.display:  # It was opened in $EDITOR.
            self.action_refresh()
        elif not self._has_told_way_back:
            self._has_told_way_back = True
            self.app.notify(f"{self.app.keymap.label('app.review')} goes back to the review.")


def _length_of(change: FileChange) -> int:
    states = change.plain or change
    return sum(len(state.text) for state in (states.old, states.new) if state)
