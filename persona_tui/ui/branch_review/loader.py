"""Running the review for its screen, and running it again when the files have changed."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from persona_tui.library.review_progress import (
    ReviewProgress,
    ReviewTarget,
    load_progress,
    reviewed_path,
)
from persona_tui.model.errors import PersonaError
from persona_tui.store.locations import abbreviated
from persona_tui.store.review_notes import notes_path
from persona_tui.ui.base_app import MAX_INPUT_WAIT_SECONDS
from persona_tui.ui.pane import Pane
from persona_tui.ui.progress import showing_progress
from persona_tui.ui.widgets.workers import (
    run_in_daemon_thread,
    start_worker,
    wait_for_workers,
)

_POLL_SECONDS = 2.0
_REST_FACTOR = 20  # In a huge repository, looking for changes takes at most a twentieth of the time.
_WORKER_GROUP = "review"


class ReviewLoader:
    def __init__(
        self,
        pane: Pane,
        on_status: Callable[[], None],
        on_review: Callable[[ReviewProgress], None],
        on_no_review: Callable[[str], None],
    ) -> None:
        """`on_no_review` is given the problem, which is empty while the first review is under way."""
        self._pane = pane
        self._on_status = on_status
        self._on_review = on_review
        self._on_no_review = on_no_review
        self.progress: ReviewProgress | None = None
        self.status = ""
        """What is going on. Empty unless a review is under way."""
        self.chosen_base: str | None = None
        """Set until a review with this base has loaded, and the base is remembered."""
        self._place: Path | None = None  # The folder or file that the review was asked for from.
        self._next_poll_time = 0.0

    def start(self) -> None:
        self._pane.set_interval(_POLL_SECONDS, self._poll)
        if target := self._pane.state.review_target:
            self.chosen_base = target.base

    @property
    def is_idle(self) -> bool:
        return self._pane.display and not self.status and not self._pane.app.has_flow

    def target(self) -> ReviewTarget:
        target = self._pane.state.review_target or ReviewTarget(reviewed_path(self._current_place()))
        return target._replace(base=self.chosen_base)

    def refresh(self) -> None:
        place = self._current_place()
        if place != self._place:
            self._place = place
            self.progress = None
            self._on_no_review("")
        self._set_status("Reviewing…")
        start_worker(self._pane, _WORKER_GROUP, self._load, exclusive=True)
        if self.progress is None or self.chosen_base:
            self._pane.app.start_flow(self._hold_keys)

    def _current_place(self) -> Path:
        state = self._pane.state
        if state.review_target:
            return state.review_target.path
        if state.folder:
            return state.folder
        if state.current:
            return state.current.file.real_path
        return Path.cwd()

    async def _hold_keys(self) -> None:
        """A key can arrive before the review that it is meant for. It waits, unless the review is slow."""
        with suppress(TimeoutError):
            async with asyncio.timeout(MAX_INPUT_WAIT_SECONDS):
                await wait_for_workers(self._pane, lambda worker: worker.group == _WORKER_GROUP)

    async def _load(self) -> None:
        status = self.status
        try:
            with showing_progress(self._pane, lambda text: self._set_status(text or status)):
                progress = await run_in_daemon_thread(lambda: load_progress(self.target()))
        except PersonaError as error:
            self._fail(error)
            return
        self._take_over_notes(progress)
        self.progress = progress
        self.status = ""
        self._on_review(progress)
        self._remember_chosen_base(progress)

    def _take_over_notes(self, progress: ReviewProgress) -> None:
        app = self._pane.app
        reviews = self._pane.state.reviews
        if earlier := reviews.get(progress.root):
            progress.notes = earlier.notes  # They may have changed while the review was loading.
        elif progress.notes.is_damaged:
            folder = abbreviated(notes_path(progress.root).parent)
            message = f"Your notes cannot be read, so this review starts anew. They stay in {folder}."
            app.notify(message, severity="warning")
        elif progress.lost_base:
            app.notify(f"Your last base, {progress.lost_base}, is gone.", severity="warning")
        reviews[progress.root] = progress

    def _remember_chosen_base(self, progress: ReviewProgress) -> None:
        base = self.chosen_base
        self.chosen_base = None
        if not base:
            return
        try:
            progress.set_base(base)
        except PersonaError as error:
            self._pane.app.notify(str(error), severity="error")

    def _fail(self, error: PersonaError) -> None:
        """A base that cannot be used leaves the last review. Any other failure makes that out of date."""
        if self.chosen_base and self.progress:
            self._pane.app.notify(str(error), severity="error")
        else:
            self.progress = None
            self._on_no_review(f"Not reviewed: {error}.")
        self.chosen_base = None
        self._set_status("")

    def _set_status(self, status: str) -> None:
        self.status = status
        self._on_status()

    def _poll(self) -> None:
        is_due = time.monotonic() >= self._next_poll_time
        if is_due and self.progress and self.is_idle and self._pane.app.is_running:
            self._next_poll_time = math.inf
            start_worker(self._pane, "poll", partial(self._refresh_if_out_of_date, self.progress))

    async def _refresh_if_out_of_date(self, progress: ReviewProgress) -> None:
        started = time.monotonic()
        try:
            is_out_of_date = await run_in_daemon_thread(progress.is_out_of_date)
        finally:
            self._next_poll_time = started + (time.monotonic() - started) * _REST_FACTOR
        if is_out_of_date and progress is self.progress and self.is_idle:
            self.refresh()
