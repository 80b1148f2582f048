"""The words that show one reply in a table: its text, its checks, and its model and time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from rich.cells import cell_len

from persona_tui.behavior.clean import clean
from persona_tui.behavior.reasoning import split_reasoning
from persona_tui.library.reply_lookup import TrialReply
from persona_tui.library.trials import Trial
from persona_tui.model.text import counted
from persona_tui.scenarios.results import Outcome, Status, worst
from persona_tui.store.kept_replies import KeptReply
from persona_tui.ui.replies.markdown import markdown_cells
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_STATUS_ROLES = {
    Status.PASSED: "plus",
    Status.FAILED: "minus",
    Status.ERROR: "minus",
    Status.SKIPPED: "warning",
}
_NOT_ASKED = "Not asked yet."
EXAMPLE_ORIGIN = "written example, not a model's"


def trial_note(trial: Trial) -> str:
    """Say where a message is from, if that is not plain."""
    if trial.scenario:
        return "scenario" if trial.scenario.is_named_after_message else f"scenario: {trial.scenario.name}"
    turn = len(trial.conversation.messages)
    return f"turn {turn}" if turn > 1 else ""


def reply_cells(reply: TrialReply) -> list[Cell]:
    """Return the reply as its user would see it, or else why there is none."""
    if reply.example:
        return markdown_cells(reply.example)
    if reply.received is None:
        return [Cell(_NOT_ASKED, role="placeholder")]
    received = reply.received.reply
    _, text = split_reasoning(received.text)
    if reply.speaker.shaping:
        text = clean(text, reply.speaker.shaping.rules).text
    if received.problem and not text.strip():
        return [Cell(f"⚠ {received.problem.message}", role="warning")]
    if received.problem and received.has_failed:  # The hint would leave no room for the text.
        return [Cell(f"⚠ {received.problem.problem}", role="warning"), *markdown_cells(text)]
    if received.problem:
        *cells, last = markdown_cells(text)
        return [*cells, replace(last, text=f"{last.text}… ⚠ {received.problem.problem}")]
    if not text.strip():
        return [Cell("The reply is empty.", role="placeholder")]
    return markdown_cells(text)


def checks_piece(outcomes: Sequence[Outcome]) -> Piece:
    """Sum up the checks on one line. It is a pass only if every check passed."""
    if not outcomes:
        return "", ""
    status = worst(outcome.status for outcome in outcomes)
    alike = [outcome for outcome in outcomes if outcome.status is status]
    if status is Status.PASSED:
        text = f"{counted(len(alike), 'check')} passed"
    elif status is not Status.FAILED:
        text = f"{len(alike)} of {len(outcomes)} not checked"
    elif len(alike) == 1:
        text = str(alike[0].expectation)
    else:
        text = f"{len(alike)} of {len(outcomes)} failed"
    return f"{status.sign} {text}", _STATUS_ROLES[status]


def origin_line(received: KeptReply, width: int) -> str:
    """Name the model and the time. A long model name is clipped, so that the time stays."""
    moment = datetime.fromtimestamp(received.time).astimezone()
    today = datetime.now().astimezone().date()
    if moment.date() == today:
        when = f"{moment:%H:%M}"
    elif moment.year == today.year:
        when = f"{moment.day} {moment:%b %H:%M}"
    else:
        when = f"{moment:%Y-%m-%d}"
    sign = "⚠ " if received.reply.messages else ""
    ending = f" · {when}"
    return sign + clipped(received.model, width - cell_len(sign + ending)) + ending


def full_reply_rows(reply: TrialReply) -> list[Row]:
    """Return the message, the whole reply, the filler that was removed from it, and every check."""
    rows = [text_row(reply.trial.message, "strong", [("› ", "accent")]), text_row("")]
    if reply.example:
        rows += [Row([cell]) for cell in reply_cells(reply)]
        rows.append(text_row(EXAMPLE_ORIGIN, "warning"))
    elif reply.received is None:
        rows.append(text_row(_NOT_ASKED, "placeholder"))
    else:
        rows += _received_rows(reply, reply.received)
    if reply.outcomes:
        rows.append(text_row(""))
    for outcome in reply.outcomes:
        rows.append(text_row(str(outcome), "", [(f"{outcome.status.sign} ", _STATUS_ROLES[outcome.status])]))
    return rows


def _received_rows(reply: TrialReply, received: KeptReply) -> list[Row]:
    rows = [text_row(message, "warning", [("⚠ ", "")]) for message in received.reply.messages]
    tagged_reasoning, text = split_reasoning(received.reply.text)
    if reasoning := f"{received.reply.reasoning} {tagged_reasoning}".strip():
        rows.append(text_row(f"▸ {counted(len(reasoning.split()), 'word')} of reasoning", "faint"))
    fillers = []
    if reply.speaker.shaping:
        cleaning = clean(text, reply.speaker.shaping.rules)
        text = cleaning.text
        fillers = [removal.text.strip() for removal in cleaning.removals if removal.text.strip()]
    rows += [Row([cell]) for cell in markdown_cells(text)]
    for filler in fillers:
        rows.append(Row([joined(("removed: ", "faint"), (filler, "struck"))]))
    moment = datetime.fromtimestamp(received.time).astimezone()
    rows.append(text_row(f"{received.model} · {moment:%Y-%m-%d %H:%M}", "faint"))
    return rows
