"""Accepting a risk with a reason, taking that back, and handing over the trailers."""

from collections.abc import Callable
from contextlib import suppress

from textual.timer import Timer

from persona_tui.library.review_progress import ReviewProgress, Risk, RiskState
from persona_tui.model.errors import PersonaError
from persona_tui.model.secret_search import find_secrets
from persona_tui.model.text import counted, shortened
from persona_tui.review.accepting.trailers import trailer_line, trailers_in
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.store.history.git import short_id
from persona_tui.store.review_notes import MAX_REASON_CHARACTERS, as_one_line
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.widgets.dialogs import Option, Page, TextQuestion
from persona_tui.ui.widgets.rows import text_row

_AUTOSAVE_SECONDS = 0.3
_MAX_RISK_CHARACTERS = 300
_INDENT = [("  ", "")]


class _ReasonQuestion(TextQuestion):
    """Hands over what has been typed at each pause, so that even a killed app loses none of it."""

    def __init__(self, text: str, value: str, autosave: Callable[[str], None]) -> None:
        super().__init__("Accept this risk", text, "Accept", value)
        self._autosave = autosave
        self._timer: Timer | None = None
        self.typed = value

    def on_text_box_edited(self) -> None:
        self.typed = self.box.value
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(_AUTOSAVE_SECONDS, self.keep_typed)

    def keep_typed(self) -> None:
        if self.typed != self.initial_value:
            self._autosave(self.typed)


async def accept(app: BaseApp, progress: ReviewProgress, risk: Risk) -> bool:
    """Ask for a reason, and return whether the risk was accepted with it."""
    _require_undecided(risk)

    def autosave(typed: str) -> None:
        with suppress(PersonaError):  # Accepting reports the same failure.
            progress.set_reason(risk, typed, progress.accepted_reason(risk.flag))

    about = shortened(inert_line(str(risk.flag)), _MAX_RISK_CHARACTERS)
    text = f"{risk.change.name}\n⚠ {about}\n\nWhy is that all right?"
    if progress.review.is_in_git:
        text += " The reason goes in a commit's trailer."
    question = _ReasonQuestion(text, progress.earlier_reason(risk), autosave)
    while True:
        answer = None
        try:
            answer = await app.ask(question)
        finally:
            if answer is None:
                question.keep_typed()
        if answer is None:
            return False
        reason = as_one_line(answer)
        problem = _problem_with(risk, reason)
        if not problem:
            progress.set_reason(risk, reason, accepted=reason)
            return True
        autosave(answer)
        question = _ReasonQuestion(f"{text}\n⚠ {problem}", answer, autosave)
        question.select_initial_value = False


def _problem_with(risk: Risk, reason: str) -> str:
    trailers = trailers_in(trailer_line(risk.flag.id, reason), who="", commit="")
    if not all(trailer.has_reason for trailer in trailers):
        return "A risk is accepted only with a reason."
    if len(reason) > MAX_REASON_CHARACTERS:
        return f"A reason has at most {MAX_REASON_CHARACTERS:,} characters."
    if find_secrets(reason):
        return "That looks like it holds a key or a password. Leave it out."
    return ""


def reopen(progress: ReviewProgress, risk: Risk) -> None:
    """The reason is kept, and is offered if the risk is accepted again."""
    _require_undecided(risk)
    if progress.state_of(risk.flag) is RiskState.OPEN:
        raise PersonaError("This risk is open already")
    progress.set_reason(risk, progress.earlier_reason(risk), accepted="")


def _require_undecided(risk: Risk) -> None:
    if accepted := risk.flag.accepted:
        problem = f"{accepted.who} accepted this risk in commit {short_id(accepted.commit)}"
        raise PersonaError(problem, "to change that, reword the commit")
    if risk.flag.is_ignored:
        raise PersonaError("The project ignores this kind of flag, so there is nothing to accept")


async def hand_over(app: BaseApp, progress: ReviewProgress) -> None:
    """Show the command that commits the trailers, and copy it. The app itself never commits."""
    trailers = progress.trailers()
    command = progress.commit_command()
    app.copy_to_clipboard(command)
    rows = []  # A long command fills the dialog, so all else comes before it.
    if open_count := progress.counts()[RiskState.OPEN]:
        rows.append(text_row(f"Still open: {counted(open_count, 'risk')}.", "warning"))
    rows += [
        text_row("The command is copied, if your terminal allows that, and is printed when you quit."),
        text_row(f"CI knows only what is in a commit. Run this {progress.where_to_commit}:", ""),
        text_row(""),
        text_row(command, "code-block", _INDENT),
        text_row(""),
        text_row("Or end any commit message of the branch with these:", ""),
        text_row(""),
        *(text_row(trailer, "code-block", _INDENT) for trailer in trailers),
    ]
    title = f"{counted(len(trailers), 'trailer')} to commit"
    if await app.ask(Page(title, rows, [Option("Copy only the trailers", True, key="c")])):
        app.copy_to_clipboard("\n".join(trailers))
        app.notify("Copied the trailers.")
