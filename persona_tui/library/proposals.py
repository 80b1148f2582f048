"""Changes that an agent has asked for, and only a person applies."""

import json
import os
import time
from dataclasses import dataclass

from persona_tui.edits.named_edits import Edits
from persona_tui.edits.result_checks import require_loadable
from persona_tui.formats.document import Document
from persona_tui.library.edit import RefusedError, plan_file
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.secrets import masked
from persona_tui.model.text import quoted
from persona_tui.review.changes import describe
from persona_tui.review.secrets import masked_document
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.history import git
from persona_tui.store.history.audit import AuditLog
from persona_tui.store.history.blobs import read_blob
from persona_tui.store.history.revisions import History, existing_history, storable
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, Saved

PENDING, STALE, APPLIED, DECLINED = "pending", "stale", "applied", "declined"
_STATUS_AFTER = {"apply": APPLIED, "decline": DECLINED}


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


def propose(file: PersonaFile, why: str, edits: Edits) -> str:
    """Record a proposed change, leaving the persona untouched, and return its id."""
    if not why.strip():
        raise PersonaError("a proposal needs a reason", "give one with --why")
    with file.history() as history:
        if not file.exists:
            raise PersonaError(
                "there is no such file", "propose a change to a persona that exists", path=file.path
            )
        base = file.load()
        edited = _edited(file, base, edits)
        result, id = file.prepared(Change(edited), history, base).document, os.urandom(4).hex()
        about = [
            storable(text, result.data) for text in (git.identity(file.real_path.parent), why, edits.note)
        ]
        with history.connection:
            row = (id, history.id, time.time(), *about, history.store(base.data), history.store(result.data))
            history.connection.execute("INSERT INTO proposals VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return id


def _edited(file: PersonaFile, base: Document, edits: Edits) -> Document:
    try:
        planned = plan_file(file, base, edits)
    except PersonaError as error:
        raise RefusedError([error]) from error
    for miss in planned.missed.values():
        raise RefusedError([PersonaError(miss.problem, miss.hint, path=file.path)])
    if not planned.is_change:
        reasons = "; ".join([*planned.skipped, *planned.warnings])
        raise RefusedError([PersonaError(f"that would change nothing: {reasons}", path=file.path)])
    return planned.after


def proposals(file: PersonaFile, history: History, open_only: bool = False) -> list[Proposal]:
    """Return them oldest first."""
    run = history.connection.execute
    entries = run(
        """SELECT entry FROM audit WHERE persona = ? AND entry LIKE '%"proposal": "%'""", (history.id,)
    )
    closed = {
        e["details"].get("proposal"): _STATUS_AFTER.get(e["action"])
        for e in (json.loads(row[0]) for row in entries)
    }
    columns = "id, time, author, why, note, base_hash, hash"
    rows = run(f"SELECT {columns} FROM proposals WHERE persona = ? ORDER BY rowid", (history.id,)).fetchall()
    found, current = [], file.read()
    for id, when, author, why, note, *hashes in rows:
        if not (open_only and closed.get(id)):
            base, result = (file.document_of(read_blob(history.connection, one)) for one in hashes)
            status = closed.get(id) or (PENDING if _is_made_against(base, current) else STALE)
            found.append(Proposal(id, when, author, masked(why), masked(note), base, result, status))
    return found


def pending_ids(file: PersonaFile, current: Document) -> list[str]:
    """Return the pending proposals. This neither locks nor writes, so it can be polled."""
    with existing_history(file.real_path) as history:
        found = proposals(file, history, open_only=True) if history else []
    return [proposal.id for proposal in found if _is_made_against(proposal.base, current)]


def _is_made_against(base: Document, current: Document | None) -> bool:
    """The stored base has markers where the file has keys."""
    return current is not None and masked_document(base) == masked_document(current)


def find_proposal(file: PersonaFile, history: History, id: str) -> Proposal:
    for proposal in proposals(file, history):
        if proposal.id == id:
            return proposal
    raise PersonaError(f"there is no proposal {quoted(id)}", "`proposals` lists them", path=file.path)


def require_applicable(file: PersonaFile, proposal: Proposal) -> None:
    """Check it again, as it may have been filed by an earlier release."""
    try:
        with located(file.path):
            require_loadable(proposal.base, proposal.result)
    except PersonaError as error:
        raise RefusedError([error]) from error


def apply(file: PersonaFile, reviewed: Proposal, typed: str) -> Saved:
    """`typed` is what the person gave when asked for the persona's slug."""
    if typed.strip() != (slug := file.slug(reviewed.base.values)):
        raise PersonaError(
            f"nothing was applied, as {quoted(typed)} is not the slug", f"type {slug} to apply it"
        )

    def plan(current: Document, history: History) -> Change:
        find_proposal(file, history, reviewed.id).require_pending()
        require_applicable(file, reviewed)
        note = f"proposal {reviewed.id}: {reviewed.note or describe(current, reviewed.result)}"
        return Change(reviewed.result, "apply", note, _details(reviewed), verbatim=True)

    return file.save(plan)


def decline(file: PersonaFile, id: str) -> None:
    refuse_agents()
    with file.history() as history:
        proposal, log = find_proposal(file, history, id), AuditLog(file)
        if not proposal.is_open:
            proposal.require_pending()
        entry = log.entry("decline", proposal.base, proposal.result, _details(proposal))
        # The entry says what was asked for, but the persona stays as it is.
        current = file.read()
        stays = current if current and not current.error else proposal.base
        entry |= {"version": stays.version, "name": stays.persona.name}
        with history.connection:
            history.add_audit(entry)
            log.append(entry)


def _details(proposal: Proposal) -> dict[str, str]:
    return {"proposal": proposal.id, "why": proposal.why}
