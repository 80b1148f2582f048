"""Changes that an agent has asked for, and only a person applies.

The app looks for proposals at every start, so editing and saving are imported only where they are used.
"""

import json
import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from persona_tui.formats.document import Document
from persona_tui.library.refusal import RefusedError
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.secrets import masked
from persona_tui.model.text import quoted
from persona_tui.review.diffs.changes import describe
from persona_tui.review.masking.secrets import masked_document
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.revisions import History, existing_history, storable
from persona_tui.store.persona_file import PersonaFile

if TYPE_CHECKING:
    from persona_tui.edits.named_edits import Edits
    from persona_tui.store.save import Saved

PENDING = "pending"
STALE = "stale"
APPLIED = "applied"
DECLINED = "declined"
_STATUS_AFTER_ACTION = {"apply": APPLIED, "decline": DECLINED}
_ID_BYTES = 4


@dataclass(frozen=True)
class Proposal:
    id: str
    time: float
    author: str
    why: str
    note: str
    base: Document
    """The file that it was made against."""
    result: Document
    """What applying it writes, once the file's keys are in place of their markers."""
    status: str

    @property
    def is_open(self) -> bool:
        return self.status in (PENDING, STALE)

    def require_pending(self) -> None:
        if self.status == STALE:
            problem = f"proposal {self.id} is stale: the persona has changed since it was made"
            raise PersonaError(problem, "decline it, and ask for a new one")
        if self.status != PENDING:
            raise PersonaError(f"proposal {self.id} is {self.status} already", "`proposals` lists the others")


def propose(file: PersonaFile, why: str, edits: "Edits") -> str:
    """Record a proposed change, leaving the persona untouched, and return its id."""
    from persona_tui.store.save import Change

    if not why.strip():
        raise PersonaError("a proposal needs a reason", "give one with --why")
    with file.history() as history:
        if not file.exists:
            raise PersonaError(
                "there is no such file", "propose a change to a persona that exists", path=file.path
            )
        base = file.load()
        edited = _edited(file, base, edits)
        result = file.prepared(Change(edited), history, base).document
        proposal_id = os.urandom(_ID_BYTES).hex()
        author = git.identity(file.real_path.parent)
        with history.connection:
            row = (
                proposal_id,
                history.id,
                time.time(),
                storable(author, result.data),
                storable(why, result.data),
                storable(edits.note, result.data),
                history.store(base.data),
                history.store(result.data),
            )
            history.connection.execute("INSERT INTO proposals VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return proposal_id


def _edited(file: PersonaFile, base: Document, edits: "Edits") -> Document:
    from persona_tui.library.edit import plan_file

    try:
        planned = plan_file(file, base, edits)
    except PersonaError as error:
        raise RefusedError([error]) from error
    if planned.missed:
        miss = next(iter(planned.missed.values()))
        raise RefusedError([PersonaError(miss.problem, miss.hint, path=file.path)])
    if not planned.is_change:
        reasons = "; ".join([*planned.skipped, *planned.warnings])
        raise RefusedError([PersonaError(f"that would change nothing: {reasons}", path=file.path)])
    return planned.after


def proposals(file: PersonaFile, history: History, open_only: bool = False) -> list[Proposal]:
    """Return a persona's proposals, oldest first."""
    closed = _closed_statuses(history)
    query = (
        "SELECT id, time, author, why, note, base_hash, hash FROM proposals WHERE persona = ? ORDER BY rowid"
    )
    rows = history.connection.execute(query, (history.id,)).fetchall()
    current = file.read()
    listed = []
    for proposal_id, made_at, author, why, note, base_hash, result_hash in rows:
        status = closed.get(proposal_id)
        if status and open_only:
            continue
        base = file.document_of(read_blob(history.connection, base_hash))
        result = file.document_of(read_blob(history.connection, result_hash))
        if not status:
            status = PENDING if _is_made_against(base, current) else STALE
        listed.append(Proposal(proposal_id, made_at, author, masked(why), masked(note), base, result, status))
    return listed


def _closed_statuses(history: History) -> dict[str, str | None]:
    """Return, by id, the status of each proposal that the audit log shows as applied or declined."""
    query = """SELECT entry FROM audit WHERE persona = ? AND entry LIKE '%"proposal": "%'"""
    statuses = {}
    for (line,) in history.connection.execute(query, (history.id,)):
        entry = json.loads(line)
        statuses[entry["details"].get("proposal")] = _STATUS_AFTER_ACTION.get(entry["action"])
    return statuses


def pending_ids(file: PersonaFile, current: Document) -> list[str]:
    """Return the ids of the pending proposals. This neither locks nor writes, so it can be polled."""
    with existing_history(file.real_path) as history:
        if not history:
            return []
        open_proposals = proposals(file, history, open_only=True)
    return [proposal.id for proposal in open_proposals if _is_made_against(proposal.base, current)]


def _is_made_against(base: Document, current: Document | None) -> bool:
    """Compare with secrets masked, because the stored base has markers in their place."""
    return current is not None and masked_document(base) == masked_document(current)


def find_proposal(file: PersonaFile, history: History, proposal_id: str) -> Proposal:
    for proposal in proposals(file, history):
        if proposal.id == proposal_id:
            return proposal
    raise PersonaError(
        f"there is no proposal {quoted(proposal_id)}", "`proposals` lists them", path=file.path
    )


def require_applicable(file: PersonaFile, proposal: Proposal) -> None:
    """Check it again, as it may have been filed by an earlier release."""
    from persona_tui.edits.result_checks import require_loadable

    try:
        with located(file.path):
            require_loadable(proposal.base, proposal.result)
    except PersonaError as error:
        raise RefusedError([error]) from error


def apply(file: PersonaFile, reviewed: Proposal, typed: str) -> "Saved":
    """Save a proposal's result. The person confirms by typing the persona's slug, which is `typed`."""
    from persona_tui.store.save import Change

    slug = file.slug(reviewed.base.values)
    if typed.strip() != slug:
        raise PersonaError(
            f"nothing was applied, as {quoted(typed)} is not the slug", f"type {slug} to apply it"
        )

    def plan(current: Document, history: History) -> Change:
        find_proposal(file, history, reviewed.id).require_pending()
        require_applicable(file, reviewed)
        note = f"proposal {reviewed.id}: {reviewed.note or describe(current, reviewed.result)}"
        return Change(reviewed.result, "apply", note, _details(reviewed), verbatim=True)

    return file.save(plan)


def decline(file: PersonaFile, proposal_id: str) -> None:
    refuse_agents()
    with file.history() as history:
        proposal = find_proposal(file, history, proposal_id)
        if not proposal.is_open:
            proposal.require_pending()  # This raises, and says how it was closed.
        log = AuditLog(file)
        entry = log.entry("decline", proposal.base, proposal.result, _details(proposal))
        # The entry lists the changes that were asked for, with the version and name that the persona keeps.
        current = file.read()
        if current is None or current.error:
            current = proposal.base
        entry |= {"version": current.version, "name": current.persona.name}
        with history.connection:
            history.add_audit(entry)
            log.append(entry)


def _details(proposal: Proposal) -> dict[str, str]:
    return {"proposal": proposal.id, "why": proposal.why}
