"""A review together with the reviewer's own notes: what is open, what is accepted and what has been seen."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from persona_tui.library.branch.backups import backup_names
from persona_tui.library.branch.bases import merge_base, usual_base
from persona_tui.library.branch.reviewing import review
from persona_tui.library.branch.working_state import folder_stamp, repository_stamp, unseen_by_ci
from persona_tui.model.errors import PersonaError
from persona_tui.model.one_pass import one_pass
from persona_tui.model.text import first_few
from persona_tui.review.accepting.trailers import accept_command, trailer_line, when_to_commit
from persona_tui.review.flag import Flag
from persona_tui.review.result import FileChange, Review
from persona_tui.store.disk import resolved
from persona_tui.store.history import git
from persona_tui.store.history.git_command import git_text, nearest_existing
from persona_tui.store.review_notes import Reason, ReviewNotes, change_notes, load_notes

_ONLY_UNCOMMITTED = "only what is not committed"


class ReviewTarget(NamedTuple):
    path: Path
    base: str | None = None
    """With None, it is the remembered base or else the usual one."""
    end: str | None = None
    """With None, it is the working tree."""


class RiskState(Enum):
    """The most pressing comes first."""

    OPEN = auto()
    ACCEPTED_HERE = auto()  # No commit has its trailer yet, so to CI it is still open.
    ACCEPTED = auto()
    IGNORED = auto()


class Risk(NamedTuple):
    change: FileChange
    flag: Flag


@dataclass
class ReviewProgress:
    target: ReviewTarget
    root: Path
    """What the notes belong to: the repository, or with no git the path that is reviewed."""
    review: Review
    notes: ReviewNotes
    base: str = ""
    """As it is named among the known bases. Empty for the oldest backups."""
    lost_base: str = ""
    """The remembered base, if it could not be used."""
    uncommitted: list[str] = field(default_factory=list)
    """The files whose text here is not the one that the branch has, and that CI reviews."""
    stamp: Hashable = None
    """Stands for the state of the files just before they were reviewed."""
    _digests: dict[str, str] = field(default_factory=dict)

    def refreshed(self) -> "ReviewProgress":
        """Review the same again, since the user may have committed. If that fails, this review stands."""
        try:
            progress = load_progress(self.target._replace(base=self.base or None))
        except PersonaError:
            return self
        progress.notes = self.notes
        return progress

    def is_out_of_date(self) -> bool:
        """Return whether a file has changed, or a commit was made. It is far quicker than a review."""
        try:
            return _stamp(self.root, self.review.is_in_git) != self.stamp
        except PersonaError:
            return True

    def state_of(self, risk: Flag) -> RiskState:
        if risk.accepted:
            return RiskState.ACCEPTED
        if risk.is_ignored:
            return RiskState.IGNORED
        return RiskState.ACCEPTED_HERE if self.accepted_reason(risk) else RiskState.OPEN

    def accepted_reason(self, risk: Flag) -> str:
        reason = self.notes.reasons.get(risk.id)
        return reason.accepted if reason else ""

    def counts(self) -> Counter[RiskState]:
        return Counter(self.state_of(risk) for risk in self.review.risks)

    def worst_risk(self, change: FileChange) -> Flag | None:
        return min(change.risks, key=lambda risk: self.state_of(risk).value, default=None)

    def earlier_reason(self, risk: Risk) -> str:
        """Return what was typed for a risk, or for one in its file whose change has changed since."""
        if reason := self.notes.reasons.get(risk.flag.id):
            return reason.typed or reason.accepted
        current_ids = {flag.id for flag in risk.change.risks}
        for risk_id, reason in reversed(self.notes.reasons.items()):
            if reason.file_name == risk.change.name and risk_id not in current_ids:
                return reason.typed
        return ""

    def is_seen(self, change: FileChange) -> bool:
        return change.name in self.notes.seen and self.notes.seen[change.name] == self.digest_of(change)

    def digest_of(self, change: FileChange) -> str:
        """Return a hash of all that is shown of a change."""
        if change.name not in self._digests:
            texts = [side.text for side in change.sides]
            shown = [change.old_name, texts, change.remarks, sorted(flag.id for flag in change.flags)]
            self._digests[change.name] = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:32]
        return self._digests[change.name]

    def set_base(self, base: str) -> None:
        self._change_notes(lambda notes: notes.set_base(base))

    def set_seen(self, change: FileChange, is_seen: bool) -> None:
        digest = self.digest_of(change) if is_seen else None
        self._change_notes(lambda notes: notes.set_seen(change.name, digest))

    def set_reason(self, risk: Risk, typed: str, accepted: str) -> None:
        reason = Reason(risk.change.name, typed, accepted)
        self._change_notes(lambda notes: notes.set_reason(risk.flag.id, reason))

    def _change_notes(self, change: Callable[[ReviewNotes], None]) -> None:
        """If the notes cannot be written, this raises PersonaError, and the change still holds in memory."""
        change(self.notes)
        change_notes(self.root, change)

    def _uncommitted_reasons(self) -> dict[str, str]:
        """Return the reason of each risk that is accepted here and needs a trailer, by its id."""
        reasons = {}
        for risk in self.review.risks:
            if self.review.is_in_git and self.state_of(risk) is RiskState.ACCEPTED_HERE:
                reasons[risk.id] = self.accepted_reason(risk)
        return reasons

    def trailers(self) -> list[str]:
        return [trailer_line(risk_id, reason) for risk_id, reason in self._uncommitted_reasons().items()]

    def commit_command(self) -> str:
        return accept_command(self._uncommitted_reasons(), self.review.is_uncommitted)

    @property
    def where_to_commit(self) -> str:
        when = when_to_commit(self.review.is_uncommitted)
        if self.uncommitted:
            return f"{when}, after you commit {first_few(self.uncommitted, ', ')}"
        return when


def reviewed_path(path: Path) -> Path:
    """Return what to review around a file or folder. In git it is the whole repository, to hide nothing."""
    folder = _folder_of(path)
    return git.root(folder) if git.is_in_repository(folder) else path


@one_pass()
def load_progress(target: ReviewTarget) -> ReviewProgress:
    folder = _folder_of(target.path)
    has_git = git.is_in_repository(folder)
    root = git.root(folder) if has_git else resolved(target.path)
    stamp = _stamp(root, has_git)
    notes = load_notes(root)
    default_base = usual_base(folder) if has_git else None

    def review_since(base: str | None) -> Review:
        # On the base itself only uncommitted work differs, and its trailers belong in its own commit.
        is_checked_out = has_git and not target.end and base == _current_branch(folder)
        return review(target.path, "HEAD" if is_checked_out else base, target.end)

    base = target.base or notes.base or default_base
    lost_base = ""
    try:
        result = review_since(base)
    except PersonaError:
        if target.base or not notes.base:
            raise
        lost_base = notes.base
        base = default_base
        result = review_since(base)
    progress = ReviewProgress(target, root, result, notes, base or "", lost_base, stamp=stamp)
    progress.uncommitted = unseen_by_ci(result, target.path)
    for change in result.changes:
        progress.is_seen(change)  # Hashes the change now, so that drawing the list need not.
    return progress


def _stamp(root: Path, has_git: bool) -> Hashable:
    return repository_stamp(root) if has_git else folder_stamp(root)


def known_bases(path: Path) -> dict[str, str]:
    """Return the bases to choose from, each with a remark. The usual one is first."""
    folder = _folder_of(path)
    if not git.is_in_repository(folder):
        return dict.fromkeys(backup_names(path), "a backup")
    remarks = {usual_base(folder): "", "HEAD": _ONLY_UNCOMMITTED}
    if branch := _current_branch(folder):
        remarks[branch] = f"this branch: {_ONLY_UNCOMMITTED}"
    for reference in git.references(folder, "refs/heads", "refs/remotes", "refs/tags"):
        remarks.setdefault(reference.name, "")
    return remarks


def require_usable_base(target: ReviewTarget, base: str) -> None:
    """Raise PersonaError for a base that names no commit, backup or revision to compare with."""
    folder = _folder_of(target.path)
    if git.is_in_repository(folder):
        merge_base(git.root(folder), base, target.end)
    else:
        review(target.path, base, target.end)


def _current_branch(folder: Path) -> str:
    return git_text(folder, "branch", "--show-current")


def _folder_of(path: Path) -> Path:
    return nearest_existing(resolved(path))
