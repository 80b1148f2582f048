"""Commands for proposals: an agent may ask, and only a person applies."""

import sys

import click

from persona_tui.cli.change_output import print_risks, report_save, warn_if_generated
from persona_tui.cli.edit_options import edit_options, require_edits
from persona_tui.cli.options import json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_text
from persona_tui.cli.personas import existing_persona
from persona_tui.edits.named_edits import Edits
from persona_tui.library import proposals as store
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.review.diffs.changes import changes_between, describe
from persona_tui.review.diffs.patch import unified
from persona_tui.review.find_flags import risks_between
from persona_tui.review.masking.secrets import masked_document, new_secrets, secret_warning
from persona_tui.store.agent_guard import refuse_agents

_REASON_LENGTH = 1000
_id_option = click.option("--id", "proposal_id", required=True, metavar="ID", help="As `proposals` lists it.")


def _reason_line(why: str) -> str:
    """Return the reason on one line, so that it cannot be mistaken for part of the diff."""
    return f"Its reason, an unverified claim: {quoted(why, _REASON_LENGTH)}"


@click.command()
@path_argument
@click.option("--why", required=True, metavar="TEXT", help="The reason, for the person who reviews it.")
@edit_options
@json_option
def propose(path: str | None, why: str, edits: Edits, as_json: bool) -> None:
    """Ask for a change without making it, and print its id."""
    require_edits(edits)
    secrets = new_secrets("", why)
    if secrets and not edits.force:
        raise PersonaError(secret_warning(secrets[0]), "remove it from the reason")
    proposal_id = store.propose(existing_persona(path), why, edits)
    if as_json:
        print_json({"id": proposal_id})
    else:
        print_text(proposal_id)


@click.command()
@path_argument
@json_option
def proposals(path: str | None, as_json: bool) -> None:
    """List the proposals, oldest first."""
    file = existing_persona(path)
    with file.history() as history:
        stored = store.proposals(file, history)
    if as_json:
        print_json([_as_json(proposal) for proposal in stored])
    elif stored:
        for proposal in stored:
            _print_proposal(proposal)
    else:
        notice("There are no proposals. `propose` files one.")


def _as_json(proposal: store.Proposal) -> dict[str, object]:
    changes = changes_between(masked_document(proposal.base), masked_document(proposal.result))
    return {
        "id": proposal.id,
        "status": proposal.status,
        "why": proposal.why,
        "changes": [change.as_json() for change in changes],
    }


def _print_proposal(proposal: store.Proposal) -> None:
    print_text(f"{proposal.id}  {proposal.status}  {describe(proposal.base, proposal.result)}")
    for risk in risks_between(proposal.base, proposal.result):
        print_text(f"  ⚠ {risk}")
    print_text(f"  {_reason_line(proposal.why)}")


@click.command()
@path_argument
@_id_option
@json_option
def apply(path: str | None, proposal_id: str, as_json: bool) -> None:
    """Review a proposal in a terminal, and apply it."""
    refuse_agents()
    file = existing_persona(path)
    with file.history() as history:
        proposal = store.find_proposal(file, history, proposal_id)
    proposal.require_pending()
    store.require_applicable(file, proposal)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise PersonaError("applying a proposal needs a person at a terminal", "run it in one, or in the app")
    diff = unified(proposal.base.text, proposal.result.text, file.path.name, f"proposal {proposal_id}")
    print_diff(diff, sys.stderr)
    notice(_reason_line(proposal.why))
    print_risks(proposal.base, proposal.result)
    warn_if_generated(file)
    print(f"Type {file.slug(proposal.base.values)} to apply it: ", end="", file=sys.stderr, flush=True)
    confirmation = sys.stdin.readline()
    report_save(file, store.apply(file, proposal, confirmation), as_json)


@click.command()
@path_argument
@_id_option
@json_option
def decline(path: str | None, proposal_id: str, as_json: bool) -> None:
    """Turn a proposal down."""
    store.decline(existing_persona(path), proposal_id)
    if as_json:
        print_json({"id": proposal_id, "status": store.DECLINED})
    else:
        print_text(f"Declined proposal {proposal_id}.")
