"""The wording of all but the flags: decisions, whom a file reaches, and the closing lines."""

from typing import NamedTuple

from persona_tui.model.text import counted, first_few, quoted, shortened
from persona_tui.review.accepting.trailers import (
    PLACEHOLDER,
    UnusedTrailer,
    accept_command,
    trailer_line,
    when_to_commit,
)
from persona_tui.review.flag import Acceptance, Flag
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.review.result import FileChange, Review

_SHORT_COMMIT = 7
_MAX_REASON_CHARACTERS = 500
_MAX_AGENTS_NAMED = 12
_MAX_FILES_NAMED = 5
_MAX_RISKS_IN_COMMAND = 20


class Advice(NamedTuple):
    """How to accept the open risks."""

    sentence: str
    command: str


def decision_line(flag: Flag, review: Review) -> str:
    """Say who accepted a flag or that it is ignored. For an open risk, give the trailer that accepts it."""
    if flag.accepted:
        reason = shortened(flag.accepted.why, _MAX_REASON_CHARACTERS)
        return inert_line(f"accepted {_by_whom(flag.accepted)}: {reason}")
    if flag.is_ignored:
        return "ignored by .persona-tui.yaml"
    if flag.is_open and review.is_in_git:
        return trailer_line(flag.id)
    return ""


def reach_line(change: FileChange) -> str:
    if not change.reaches:
        return ""
    names = first_few([shortened(name) for name in change.reaches], ", ", _MAX_AGENTS_NAMED)
    return inert_line(f"reaches {counted(len(change.reaches), 'agent')}: {names}")


def unexamined_names(review: Review) -> str:
    return inert_line(first_few(review.unexamined, ", ", _MAX_FILES_NAMED))


def unused_trailer_source(unused: UnusedTrailer) -> str:
    return inert_line(f"{quoted(unused.trailer.id)} {_by_whom(unused.trailer.acceptance)}")


def _by_whom(acceptance: Acceptance) -> str:
    commit = acceptance.commit[:_SHORT_COMMIT] or "this commit"
    return f"by {shortened(acceptance.who)} in {commit}"


def closing_remarks(review: Review) -> list[str]:
    """Return the trailers that accept nothing, and the files that were not examined."""
    remarks = []
    for unused in review.unused_trailers:
        remarks.append(f"The trailer {unused_trailer_source(unused)} accepts nothing: {unused.fault.value}.")
    if review.unexamined:
        remarks.append(f"Not examined: {unexamined_names(review)}")
    return remarks


def accept_advice(review: Review) -> Advice | None:
    ids = [flag.id for flag in review.risks if flag.is_open]
    if not ids or not review.is_in_git:
        return None
    which = "this risk" if len(ids) == 1 else "these risks"
    if len(ids) > _MAX_RISKS_IN_COMMAND:
        which = f"the first {_MAX_RISKS_IN_COMMAND} risks"
    when = when_to_commit(review.is_uncommitted)
    command = accept_command(dict.fromkeys(ids[:_MAX_RISKS_IN_COMMAND], PLACEHOLDER), review.is_uncommitted)
    return Advice(f"To accept {which}, fill in the reason and run this {when}:", command)
